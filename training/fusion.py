"""Trains the two forests of fusion on labelled deals, in a store of the corpus that they were labelled in.

python -m dealgraph.training.fusion STORE
"""

import json
import lzma
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.ensemble import RandomForestRegressor

from ..documents.claim import Role, Status
from ..extractors.names import parse_name
from ..kg.catalog import Catalog
from ..kg.features import Record, records_of
from ..kg.forest import Forest
from ..kg.grouping import closeness
from ..kg.records import Testimony
from ..kg.selection import CLAIM_FOREST, STATUS_FOREST
from ..kg.store import Store

FUSION_LABELS = Path(__file__).parent / "labels" / "fusion.jsonl.xz"


@dataclass(frozen=True, slots=True)
class LabelledDeal:
    """The claims that the store groups as one deal, and the truth about it. `label["kind"]` is None for no deal."""

    record: Record
    label: dict[str, Any]

    @property
    def company(self) -> str:
        """Cross-validation keeps one company's deals together."""
        return self.record.roles.most_common(1)[0][0][1]

    def is_right(self, testimony: Testimony) -> bool:
        """Whether the claim has the deal's kind, its final price, and parties in their roles."""
        claim, label = testimony.claim, self.label
        prices = [{currency: value} for value, currency in label["amounts"]]
        price = self.record.prices[testimony.key]
        is_priced_right = any((closeness(price, final) or 0) >= 0.97 for final in prices) if price else not prices
        known = {role: {parse_name(name).core for name in label[f"{role}s"]} for role in Role}
        if label["kind"] != "acquisition":
            known[Role.TARGET] = known[Role.PAYEE]
        are_parties_right = all(parse_name(party.name).core in known[party.role] for party in claim.parties)
        return claim.kind == label["kind"] and is_priced_right and are_parties_right


def labelled_deals(catalog: Catalog) -> list[LabelledDeal]:
    """A label names its claims by document and offset, so it outlives changes to the extractor and to grouping."""
    with lzma.open(FUSION_LABELS, "rt", encoding="utf-8") as lines:
        labels = [json.loads(line) for line in lines]
    keys = dict(catalog.execute("SELECT id, document FROM sources"))
    label_at = {(keys.get(name), start): n for n, label in enumerate(labels) for name, start in label["claims"]}
    found: dict[int, Record] = {}
    for record in records_of(catalog.stories("document", set(keys.values()))):
        votes = Counter(label_at.get((t.document, t.claim.anchor.start)) for t in record.claims)
        for number, count in votes.items():
            if number is not None and 2 * count > max(votes.total() - votes[None], len(labels[number]["claims"])):
                found[number] = record
    return [LabelledDeal(record, labels[number]) for number, record in sorted(found.items())]


def fit_forests(deals: list[LabelledDeal]) -> tuple[RandomForestRegressor, RandomForestRegressor]:
    """Of claims, and of statuses. A deal with a hundred claims weighs as ten with one."""
    claims = [
        (deal.record.claim_features(voice), deal.is_right(voice), len(deal.record.voices) ** -0.5)
        for deal in deals
        for voice in deal.record.voices
    ]
    statuses = [
        (deal.record.status_features(status), status == deal.label["status"], 1.0)
        for deal in deals
        for status in Status
        if deal.label["kind"] and len(deal.record.statuses) > 1 and status in deal.record.statuses
    ]
    return _fit(claims, leaf=10), _fit(statuses, leaf=4)


def _fit(rows: list[tuple[dict[str, float], bool, float]], leaf: int) -> RandomForestRegressor:
    features, answers, weights = zip(*rows, strict=True)
    model = RandomForestRegressor(120, min_samples_leaf=leaf, max_features=0.3, max_depth=12, random_state=0)  # pyright: ignore[reportArgumentType]
    return model.fit([list(row.values()) for row in features], answers, weights)


def as_arrays(model: RandomForestRegressor) -> Forest:
    trees: list[Any] = [estimator.tree_ for estimator in model.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [
        root + np.where(sides < 0, np.arange(tree.node_count)[:, None], sides)
        for root, tree in zip(roots, trees, strict=True)
        for sides in [np.stack([tree.children_left, tree.children_right], axis=1)]
    ]
    return Forest(
        roots.astype(np.int32),
        np.concatenate([np.maximum(tree.feature, 0) for tree in trees]).astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate(children).astype(np.int32),
        np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
    )


@click.command(help=__doc__)
@click.argument("store", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(store: Path) -> None:
    with Store(store).read() as snapshot:
        deals = labelled_deals(snapshot.catalog)
    for model, path in zip(fit_forests(deals), (CLAIM_FOREST, STATUS_FOREST), strict=True):
        as_arrays(model).save(path)
    click.echo(f"Trained on {len(deals)} deals.", err=True)


if __name__ == "__main__":
    main()
