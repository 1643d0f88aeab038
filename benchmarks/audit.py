"""Prints random deals or relations of a store beside their sources, to be read and judged.

python benchmarks/audit.py STORE [--partial | --relations]
"""

import random
from pathlib import Path

import click

from dealgraph.app import open_store
from dealgraph.kg.catalog import Catalog
from dealgraph.kg.listing import DealFilter, find_deals
from dealgraph.kg.records import Deal
from dealgraph.kg.store import Store


@click.command(help=__doc__)
@click.argument("store", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--partial", is_flag=True, help="Only deals with one named role or no price.")
@click.option("--relations", is_flag=True, help="Relations in place of deals.")
@click.option("--seed", default=0)
def main(store: Path, partial: bool, relations: bool, seed: int) -> None:
    if relations:
        print_relations(store, seed)
        return
    with Store(store).read() as snapshot:
        deals = [deal for deal in find_deals(snapshot.catalog, DealFilter()) if is_partial(deal) or not partial]
        for number, deal in enumerate(random.Random(seed).sample(deals, 100), 1):
            parties = "; ".join(f"{party.role} {party.label}" for party in deal.parties)
            price = deal.amount and f"{deal.amount.value:,f} {deal.amount.currency}"
            print(f"@{number} {deal.kind}: {parties}; amount {price}; date {deal.date}; {deal.status}")
            print(*passages(snapshot.catalog, deal), "", sep="\n")


def print_relations(store: Path, seed: int) -> None:
    rows = open_store(store).query(
        """SELECT * { ?relation a oee:Relation ; oee:subject/rdfs:label ?subject ; oee:object/rdfs:label ?object ;
             oee:phrase ?phrase ; oee:stance ?stance ; oee:evidence/oa:hasSelector/oa:exact ?sentence
           OPTIONAL { ?relation oee:relationType ?type } } ORDER BY ?relation"""
    )
    for number, row in enumerate(random.Random(seed).sample(rows, 100), 1):
        tie, stance = ((row[key] or "open").rpartition("#")[2] for key in ("type", "stance"))
        print(f"@{number} {row['subject']} | {tie} «{row['phrase']}» | {row['object']} | {stance}\n  {row['sentence']}")


def is_partial(deal: Deal) -> bool:
    return deal.amount is None or len({party.role for party in deal.parties}) == 1


def passages(catalog: Catalog, deal: Deal) -> list[str]:
    """The best claim with its article's opening, and the first and last two reports."""
    claims = list(filter(None, map(catalog.testimony, deal.claims)))
    by_date = sorted(claims, key=lambda testimony: testimony.order)
    lines = []
    for testimony in {t.key: t for t in (claims[0], by_date[0], *by_date[-2:])}.values():
        text, document, span = testimony.sentence, catalog.document(testimony.document), testimony.claim.evidence
        if document and testimony is claims[0]:
            start = max(span.start - 200, 0)
            text = (f"{document.text[:330]} … " if start > 330 else "") + document.text[
                start * (start > 330) : span.end
            ]
        lines.append(
            f"  {testimony.published} «{testimony.title}» {' '.join(text.removeprefix(testimony.title).split())}"
        )
    return lines


if __name__ == "__main__":
    main()
