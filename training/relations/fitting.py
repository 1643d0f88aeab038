"""The relation model's training loop."""

import random
from collections.abc import Callable

from torch import Tensor
from torch.nn import functional

from ...extractors.relations import columns
from ..descent import Descent, Schedule, batches, half_precision
from ..examples import IGNORED
from .examples import Example, stack
from .network import Network, Output

_BATCH = 24
_BLANKED_WORDS = 0.03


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
            descent.step(_loss(output, tags, answers) / _BATCH)
        after_epoch(epoch)


def _loss(output: Output, tags: Tensor, answers: Tensor) -> Tensor:
    def choose(scores: Tensor, right: Tensor) -> Tensor:
        return functional.cross_entropy(scores, right, reduction="sum")

    def yes_or_no(scores: Tensor, right: Tensor) -> Tensor:
        known = right != IGNORED
        return functional.binary_cross_entropy_with_logits(scores[known], (right[known] > 0).float(), reduction="sum")

    verdicts, (link, stance, related) = output.verdicts, answers[:, :3].T
    return (
        0.5 * choose(output.tags.flatten(0, 1), tags.flatten())
        + 1.3 * choose(verdicts[:, columns.LINK], link)
        + 1.3 * choose(verdicts[:, columns.STANCE], stance)
        + 1.5 * yes_or_no(verdicts[:, columns.RELATED], related)
        + 0.4 * yes_or_no(output.affinities, link)
        + 0.4 * choose(output.edges, answers[:, 3:])
    )
