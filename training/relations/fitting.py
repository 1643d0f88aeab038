"""The relation model's training loop."""

import random
from collections.abc import Callable

from torch import Tensor
from torch.nn import functional

from ...extractors.relations import columns
from ..descent import Descent, Schedule, batches, half_precision
from ..examples import IGNORED
from .examples import Example, stack
from .network import Batch, Network, Output

_BATCH = 24
_BLANKED_WORDS = 0.06


def fit(
    network: Network, examples: list[Example], schedule: Schedule, after_epoch: Callable[[int], None] = lambda _: None
) -> None:
    chance = random.Random(schedule.seed)
    descent = Descent(network, schedule.epochs * -(-len(examples) // _BATCH), schedule.rate)
    for epoch in range(1, schedule.epochs + 1):
        for members in batches(examples, _BATCH, lambda example: len(example.pieces), chance):
            batch, tags, answers = stack(members, descent.device, chance)
            with half_precision(descent.device):
                output = network(batch, _BLANKED_WORDS)
            descent.step(_loss(output, batch, tags, answers) / _BATCH)
        after_epoch(epoch)


def _loss(output: Output, batch: Batch, tags: Tensor, answers: Tensor) -> Tensor:
    def choose(scores: Tensor, right: Tensor) -> Tensor:
        return functional.cross_entropy(scores, right, reduction="sum")

    def yes_or_no(scores: Tensor, right: Tensor) -> Tensor:
        known = right != IGNORED
        return functional.binary_cross_entropy_with_logits(scores[known], (right[known] > 0).float(), reduction="sum")

    first, (link, stance, related) = output.pairs[:, 0], answers[:, :3].T
    edges = output.pairs[..., columns.PHRASE.start :].masked_fill(~batch.mask[batch.sentences][..., None], -1e4)
    return (
        0.5 * choose(output.tags.flatten(0, 1), tags.flatten())
        + choose(first[:, columns.LINK], link)
        + choose(first[:, columns.STANCE], stance)
        + 1.5 * yes_or_no(first[:, columns.RELATED], related)
        + 0.4 * yes_or_no(output.affinities, link)
        + 0.4 * choose(edges, answers[:, 3:])
    )
