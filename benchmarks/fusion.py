"""Accuracy of fusion in a store of news/reuters: the measuring set, and the selectors cross-validated by company.

python benchmarks/fusion.py DATA STORE
"""

from pathlib import Path
from statistics import fmean

import click
from running import PROGRAM, score, table, timed
from sklearn.model_selection import GroupKFold

from dealgraph.kg.fusion import FusionSettings
from dealgraph.kg.selection import Selection, Selector, by_forests, select
from dealgraph.kg.store import Store
from dealgraph.training.fusion import LabelledDeal, as_arrays, fit_forests, labelled_deals

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("store", type=FOLDER)
def main(data: Path, store: Path) -> None:
    scores = score(data, "fused", data / "deals/fused.labels.jsonl", timed(PROGRAM, "deals", "--store", store).output)
    table(list(scores), [list(scores.values())])

    with Store(store).read() as snapshot:
        deals = labelled_deals(snapshot.catalog)
    chosen = {s: [(deal, select(deal.record, s)) for deal in deals] for s in Selector if s != Selector.FOREST}
    chosen[Selector.FOREST] = cross_validated(deals)
    rows = []
    for selector, pairs in chosen.items():
        contested = [(deal, selection) for deal, selection in pairs if is_contested(deal)]
        shown = [
            pair for pair in pairs if pair[1].confidence >= FusionSettings().deal_threshold or selector != "forest"
        ]
        real = [(deal, selection) for deal, selection in pairs if deal.label["kind"]]
        status = fmean(selection.status == deal.label["status"] for deal, selection in real)
        rows.append([selector, share_right(contested), status, len(shown), share_right(shown)])
    count = sum(map(is_contested, deals))
    table(("selector", f"right of {count} contested", "status right", f"shown of {len(deals)}", "right of shown"), rows)

    names = list(deals[0].record.claim_features(deals[0].record.claims[0]))
    importances = sorted(zip(fit_forests(deals)[0].feature_importances_, names, strict=True), reverse=True)
    table(("feature", "importance"), ([name, float(value)] for value, name in importances[:8]))


def cross_validated(deals: list[LabelledDeal]) -> list[tuple[LabelledDeal, Selection]]:
    pairs = []
    for seen, unseen in GroupKFold(5).split(deals, groups=[deal.company for deal in deals]):
        forests = [as_arrays(model) for model in fit_forests([deals[n] for n in seen])]
        pairs += [(deals[n], by_forests(deals[n].record, *forests)) for n in unseen]
    return pairs


def is_contested(deal: LabelledDeal) -> bool:
    """Some of its claims are right and some are wrong."""
    return len(set(map(deal.is_right, deal.record.claims))) == 2


def share_right(pairs: list[tuple[LabelledDeal, Selection]]) -> float:
    return fmean(deal.is_right(selection.ranked[0]) for deal, selection in pairs)


if __name__ == "__main__":
    main()
