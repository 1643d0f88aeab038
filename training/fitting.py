"""The encoder's training loop."""

import random
from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..extractors import encoder
from ..extractors.passage import SHAPE, ZONE, Feature
from .descent import Descent, Schedule, batches, half_precision, padded
from .examples import IGNORED, Example
from .network import Network

BATCH = 16
_SWAP_SHARE = 0.35
_TITLE_CASE_SHARE = 0.15


def fit(network: Network, examples: list[Example], schedule: Schedule, after_epoch: Callable[[int], None]) -> None:
    chance = random.Random(schedule.seed)
    deals = [example for example in examples if example.kind[0] < 1]
    others = [example for example in examples if example.kind[0] == 1]
    # Roles are learnt from deals alone, so an epoch takes half of the other amounts: the unseen, then the hard.
    doubts = {id(example): 1.0 for example in others}
    descent = Descent(network, schedule.epochs * -(-(len(deals) + len(others) // 2) // BATCH), schedule.rate)
    names = NamePieces(examples)
    for epoch in range(1, schedule.epochs + 1):
        others.sort(key=lambda example: doubts[id(example)] + chance.uniform(0, 0.15))
        chosen = deals + others[len(others) - len(others) // 2 :]
        for members in batches(chosen, BATCH, lambda example: len(example.ids), chance):
            batch = stack([varied(example, names, chance) for example in members], descent.device)
            with half_precision(descent.device):
                scores = network(batch["ids"], batch["features"], batch["position"])
            at_anchors = scores[torch.arange(len(scores)), batch["position"]].float()
            no_deal = at_anchors[:, encoder.KIND].softmax(1)[:, 0].tolist()
            doubts.update((id(member), 0.8 * (1 - sure)) for member, sure in zip(members, no_deal, strict=True))
            descent.step(label_loss(scores.float(), batch))
        after_epoch(epoch)


class NamePieces:
    """The pieces that names are made of, leaving out the common ones ("Bank", "Corp") that say what a name is."""

    def __init__(self, examples: list[Example]) -> None:
        counts = np.bincount(np.concatenate([example.ids[_in_names(example)] for example in examples]))
        self.common = set(np.argsort(-counts)[:60].tolist())
        self.by_shape: dict[bool, list[int]] = {False: [], True: []}
        for example in examples:
            for index in np.flatnonzero(_in_names(example)):
                if example.ids[index] not in self.common:
                    self.by_shape[example.features[index, SHAPE] == Feature.CONTINUATION].append(example.ids[index])


def _in_names(example: Example) -> np.ndarray:
    shapes = example.features[:, SHAPE]
    word_starts = np.maximum.accumulate(np.where(shapes != Feature.CONTINUATION, np.arange(len(shapes)), 0))
    return (example.roles[word_starts] > 0) & np.isin(shapes[word_starts], (Feature.CAPITALISED, Feature.UPPER))


def varied(example: Example, names: NamePieces, chance: random.Random) -> Example:
    """With other names, so that roles are read and not remembered; or with its headline in title case."""
    ids, features = example.ids.copy(), example.features.copy()
    if chance.random() < _SWAP_SHARE:
        for index in np.flatnonzero(_in_names(example)):
            pool = names.by_shape[features[index, SHAPE] == Feature.CONTINUATION]
            if pool and ids[index] == example.ids[index] and ids[index] not in names.common:
                ids[(example.ids == example.ids[index]) & (features[:, SHAPE] != Feature.LOWER)] = chance.choice(pool)
    if chance.random() < _TITLE_CASE_SHARE:
        in_title = np.isin(features[:, ZONE], (Feature.TITLE, Feature.OWN_TITLE))
        features[in_title & (features[:, SHAPE] == Feature.LOWER), SHAPE] = Feature.CAPITALISED
    return replace(example, ids=ids, features=features)


def stack(members: list[Example], device: torch.device) -> dict[str, Tensor]:
    batch: dict[str, Tensor] = {}
    for name in (field.name for field in fields(Example)):
        values = [getattr(member, name) for member in members]
        if name == "dates":  # the two fixed options first, clear of the padding
            fixed = torch.from_numpy(np.stack([value[-2:] for value in values]))
            batch[name] = torch.cat([fixed, padded([value[:-2] for value in values], IGNORED)], 1).to(device)
        elif name == "kind":
            batch[name] = torch.from_numpy(np.stack(values)).to(device)
        elif isinstance(values[0], np.ndarray):
            padding = IGNORED if values[0].dtype == np.int64 and name not in ("ids", "features") else 0
            batch[name] = padded(values, padding).to(device)
        else:
            batch[name] = torch.tensor(values, dtype=torch.int64, device=device)
    return batch


def label_loss(scores: Tensor, batch: dict[str, Tensor]) -> Tensor:
    anchor, choose = scores[torch.arange(len(scores)), batch["position"]], functional.cross_entropy
    total = choose(anchor[:, encoder.KIND], batch["kind"], reduction="sum")
    total = total + 0.6 * choose(anchor[:, encoder.STATUS], batch["status"], reduction="sum")
    total = total + 0.5 * _yes_or_no(anchor[:, encoder.SUPERSEDED], batch["superseded"])
    roles = choose(scores[..., encoder.ROLE].flatten(0, 1), batch["roles"].flatten(), reduction="none")
    total = total + 0.25 * roles @ batch["role_weights"].flatten()
    total = total + 0.15 * _yes_or_no(scores[..., encoder.NAME_START], batch["name_starts"])
    total = total + 0.4 * _yes_or_no(scores[..., encoder.STAKE], batch["stakes"])
    total = total + 0.4 * _yes_or_no(scores[..., encoder.SHARE_PRICE], batch["share_prices"])
    dates = torch.cat([anchor[:, [encoder.DATE_OF_PUBLICATION, encoder.NO_DATE]], scores[..., encoder.DATE]], 1)
    offered, right = (dates.masked_fill(batch["dates"] < least, -1e4).logsumexp(1) for least in (0, 1))
    return (total + 0.6 * (offered - right).sum()) / len(scores)


def _yes_or_no(scores: Tensor, answers: Tensor) -> Tensor:
    known = answers != IGNORED
    return functional.binary_cross_entropy_with_logits(scores[known], answers[known].float(), reduction="sum")
