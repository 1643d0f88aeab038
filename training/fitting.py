"""The encoder's training loop."""

import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..extractors import encoder
from ..extractors.passage import SHAPE, ZONE, Feature
from .examples import IGNORED, Example
from .network import Network

_BATCH = 16
_SWAP_SHARE = 0.35
_TITLE_CASE_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    rate: float = 2.5e-4
    seed: int = 0


def fit(network: Network, examples: list[Example], schedule: Schedule, after_epoch: Callable[[int], None]) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    chance = random.Random(schedule.seed)
    tuned = [weight for weight in network.bert.parameters() if weight.requires_grad]
    added = [weight for name, weight in network.named_parameters() if not name.startswith("bert.")]
    optimizer = torch.optim.AdamW(
        [{"params": tuned}, {"params": added, "lr": 4 * schedule.rate}], schedule.rate, betas=(0.9, 0.98), fused=True
    )
    deals = [example for example in examples if example.kind[0] < 1]
    others = [example for example in examples if example.kind[0] == 1]
    # Roles are learnt from deals alone, so an epoch takes half of the other amounts: the unseen, then the hard.
    doubts = {id(example): 1.0 for example in others}
    steps = schedule.epochs * -(-(len(deals) + len(others) // 2) // _BATCH)
    warm = max(steps // 20, 1)
    pace = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / warm, 1 - step / steps))
    names = _NamePieces(examples)
    started, losses = time.monotonic(), list[float]()
    for epoch in range(1, schedule.epochs + 1):
        others.sort(key=lambda example: doubts[id(example)] + chance.uniform(0, 0.15))
        for members in _batches(deals + others[len(others) - len(others) // 2 :], chance):
            batch = _stack([_varied(example, names, chance) for example in members], device)
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
                scores = network(batch["ids"], batch["features"], batch["position"])
            at_anchors = scores[torch.arange(len(scores)), batch["position"]].float()
            no_deal = at_anchors[:, encoder.KIND].softmax(1)[:, 0].tolist()
            doubts.update((id(member), 0.8 * (1 - sure)) for member, sure in zip(members, no_deal, strict=True))
            loss = _loss(scores.float(), at_anchors, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            pace.step()
            losses.append(loss.item())
            if len(losses) % 100 == 0 or len(losses) == steps:
                minutes = (time.monotonic() - started) / 60
                print(
                    f"step {len(losses)}/{steps}, loss {np.mean(losses[-100:]):.3f}, {minutes:.1f} min", file=sys.stderr
                )
        after_epoch(epoch)


def _has_bfloat16(device: torch.device) -> bool:
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()


def _batches(examples: list[Example], chance: random.Random) -> Iterator[list[Example]]:
    """Of like length, so that little is padding."""
    ordered = sorted(examples, key=lambda example: len(example.ids) + chance.uniform(0, 6))
    starts = list(range(0, len(ordered), _BATCH))
    chance.shuffle(starts)
    return (ordered[start : start + _BATCH] for start in starts)


class _NamePieces:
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


def _varied(example: Example, names: _NamePieces, chance: random.Random) -> Example:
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


def _stack(members: list[Example], device: torch.device) -> dict[str, Tensor]:
    batch: dict[str, Tensor] = {}
    for name in (field.name for field in fields(Example)):
        values = [getattr(member, name) for member in members]
        if name == "dates":
            values = [np.roll(value, 2) for value in values]  # the two fixed options first, clear of the padding
        if isinstance(values[0], np.ndarray):
            padding = 0 if name in ("ids", "features") else IGNORED
            batch[name] = pad_sequence([torch.from_numpy(value) for value in values], True, padding).to(device)
        else:
            batch[name] = torch.tensor(values, dtype=torch.int64, device=device)
    return batch


def _loss(scores: Tensor, anchor: Tensor, batch: dict[str, Tensor]) -> Tensor:
    choose = functional.cross_entropy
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
