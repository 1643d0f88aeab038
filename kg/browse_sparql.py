"""A deal filter as the SPARQL query that lists the same deals in the same order."""

from decimal import Decimal

from ..ontology.terms import prefixes
from .listing import DealFilter, entities_called
from .store import Snapshot

_SORTED_BY = {"amount": "?usd", "date": "?date", "confidence": "?confidence", "claims": "?claims"}


def deals_query(snapshot: Snapshot, wanted: DealFilter, sort: str) -> str:
    """Nothing that a user typed enters the text: a party becomes its URIs, and the rest are enums and numbers."""
    lines = []
    if wanted.party is not None:
        parties = (str(snapshot.uris.entity(entity.key)) for entity in entities_called(snapshot.catalog, wanted.party))
        lines += [f"VALUES ?party {{ {' '.join(parties)} }}", "?deal oee:payer|oee:payee|oee:target ?party ."]
    lines += [
        f"?deal a oee:{wanted.kind.capitalize() if wanted.kind else 'Deal'} ;",
        *([f"  oee:year {wanted.year} ;"] if wanted.year is not None else []),
        "  rdfs:label ?label ;",
        "  oee:status ?status ;",
        "  oee:confidence ?confidence .",
        "OPTIONAL { ?deal oee:amountUsd ?usd }",
        "OPTIONAL { ?deal oee:date ?date }",
    ]
    columns, variable = "?deal ?label ?usd ?date ?status ?confidence", _SORTED_BY[sort.removeprefix("-")]
    if variable == "?claims":
        columns += " ?claims"
        lines.append("{ SELECT ?deal (COUNT(*) AS ?claims) { ?deal oee:claim ?claim } GROUP BY ?deal }")
    if wanted.status:
        lines.append(f'FILTER (?status = "{wanted.status}")')
    bounds = {"?usd >=": wanted.min_amount, "?usd <=": wanted.max_amount, "?confidence >=": wanted.min_confidence}
    lines += [f"FILTER ({test} {Decimal(str(bound)):f})" for test, bound in bounds.items() if bound is not None]
    direction, declared = "DESC" if sort.startswith("-") else "ASC", prefixes(snapshot.base)
    return "\n".join(
        [
            *(f"PREFIX {prefix}: <{declared[prefix]}>" for prefix in ("oee", "rdfs")),
            "",
            f"SELECT DISTINCT {columns} WHERE {{",
            *(f"  {line}" for line in lines),
            "}",
            f"ORDER BY DESC(BOUND({variable})) {direction}({variable}) {direction}(STR(?deal))",
        ]
    )
