"""Makes the encoder that ships from a larger English one: thinner, so faster, and reading Portuguese too."""

import copy
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from ..extractors import encoder
from .descent import Descent, Schedule, batches, half_precision
from .examples import Example
from .fitting import BATCH, NamePieces, label_loss, stack, varied
from .network import Network
from .pruning import cost, prune

# Of the teacher's heads and neurons, after each round of pruning.
_SHARES = (0.7, 0.52, 0.4)
_WEIGHED_BATCHES = 30
_MENDING_BATCHES = 150
_SOFTENING = 2.0
_FINAL_SCALE = 0.56


def thinned(teacher: Network, examples: list[Example], schedule: Schedule) -> Network:
    """Prunes by rounds, and mends each by matching the teacher's states layer by layer."""
    chance, student = random.Random(schedule.seed), copy.deepcopy(teacher)

    def stacked(count: int, device: torch.device) -> Iterator[dict[str, Tensor]]:
        return (stack(members, device) for members in islice(_batches(examples, chance), count))

    def answer_loss(batch: dict[str, Tensor]) -> Tensor:
        with half_precision(batch["ids"].device):
            scores = student(batch["ids"], batch["features"], batch["position"])
        return _imitation_loss(scores.float(), batch)

    for share in _SHARES:
        prune(
            student.bert, map(answer_loss, stacked(_WEIGHED_BATCHES, student.bert.device)), share * cost(teacher.bert)
        )
        descent = Descent(student, _MENDING_BATCHES, 2 * schedule.rate)
        teacher.to(descent.device)
        for batch in stacked(_MENDING_BATCHES, descent.device):
            with half_precision(descent.device):
                with torch.no_grad():
                    aims = teacher.layers(batch["ids"], batch["features"])
                states = student.layers(batch["ids"], batch["features"])
                scores = student.scores(states[-1], batch["position"])
            real = batch["ids"] != 0
            gaps = sum(
                functional.mse_loss(s[real].float(), aim[real].float()) for s, aim in zip(states, aims, strict=True)
            )
            descent.step(_imitation_loss(scores.float(), batch) + 4 * gaps)
    return student


def mixed_epochs(
    labelled: list[Example], unjudged: list[Example], portuguese: list[Example], schedule: Schedule
) -> list[list[Example]]:
    """Each has every labelled deal, the Portuguese ones twice, and its share of the rest."""
    deals = [example for example in labelled + 2 * portuguese if example.kind[0] < 1]
    rest = [example for example in labelled + 3 * portuguese if example.kind[0] == 1] + unjudged
    random.Random(schedule.seed).shuffle(rest)
    return [deals + rest[epoch :: schedule.epochs] for epoch in range(schedule.epochs)]


def distil(
    student: Network,
    epochs: list[list[Example]],
    fixed_words: int,
    schedule: Schedule,
    after_epoch: Callable[[int], None],
) -> None:
    """Learns from the labels and from the teacher's scores, whichever an example has."""
    chance = random.Random(schedule.seed)
    table = student.bert.embeddings.word_embeddings.weight.requires_grad_()
    descent = Descent(student, sum(-(-len(examples) // BATCH) for examples in epochs), schedule.rate)
    names, earlier = NamePieces(epochs[0]), {}
    for epoch, examples in enumerate(epochs, 1):
        earlier = copy.deepcopy(student.state_dict())
        for members in _batches(examples, chance):
            batch = stack([varied(example, names, chance) for example in members], descent.device)
            with half_precision(descent.device):
                scores = student(batch["ids"], batch["features"], batch["position"]).float()
            descent.step(label_loss(scores, batch) + _imitation_loss(scores, batch), fixed=(table, fixed_words))
        after_epoch(epoch)
    table.requires_grad_(False)
    # The last epoch learns the training set too well; the mean with the state before it does better on new text.
    student.load_state_dict({name: (weight + earlier[name]) / 2 for name, weight in student.state_dict().items()})


def softened(student: Network) -> Network:
    """With less extreme scores, a doubtful word of a name or a second reading still counts."""
    for weight in student.output.parameters():
        weight.data *= _FINAL_SCALE
    return student


def taught(example: Example, teacher: encoder.Encoder) -> Example:
    return replace(example, teacher=teacher.run(example.ids, example.features, example.position))


def _batches(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    return batches(examples, BATCH, lambda example: len(example.ids), chance)


def _imitation_loss(scores: Tensor, batch: dict[str, Tensor]) -> Tensor:
    """Mirrors the label loss. What matters only of a deal is weighted by the teacher's belief that it is one."""
    mine, theirs = scores / _SOFTENING, batch["teacher"] / _SOFTENING
    at = torch.arange(len(mine)), batch["position"]
    is_taught = batch["teacher"][:, 0].any(1)
    is_deal = is_taught * (1 - theirs[at][:, encoder.KIND].softmax(1)[:, 0]).sqrt()

    def among(one: Tensor, other: Tensor) -> Tensor:
        return functional.kl_div(one.log_softmax(-1), other.log_softmax(-1), reduction="none", log_target=True).sum(-1)

    def yes_or_no(column: int) -> Tensor:
        return among(*(functional.pad(side[..., column, None], (0, 1)) for side in (mine, theirs)))

    def dates(side: Tensor) -> Tensor:
        options = torch.cat([side[at][:, [encoder.DATE_OF_PUBLICATION, encoder.NO_DATE]], side[..., encoder.DATE]], 1)
        return options.masked_fill(~functional.pad(batch["is_date"], (2, 0), value=True), -1e4)

    is_party = 1 - theirs[..., encoder.ROLE].softmax(-1)[..., 0]
    words = 0.3 * among(mine[..., encoder.ROLE], theirs[..., encoder.ROLE]) + 0.1 * is_party * yes_or_no(
        encoder.NAME_START
    )
    terms = batch["is_percent"] * yes_or_no(encoder.STAKE) + batch["is_price"] * yes_or_no(encoder.SHARE_PRICE)
    of_deal = (
        0.6 * among(mine[at][:, encoder.STATUS], theirs[at][:, encoder.STATUS])
        + 0.5 * yes_or_no(encoder.SUPERSEDED)[at]
        + 0.6 * among(dates(mine), dates(theirs))
        + (batch["is_word"] * words + 0.4 * terms).sum(1)
    )
    kinds = among(mine[at][:, encoder.KIND], theirs[at][:, encoder.KIND])
    return _SOFTENING**2 * (is_taught * kinds + is_deal * of_deal).mean()
