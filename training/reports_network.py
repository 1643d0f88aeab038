"""Fits the networks that score a report's pieces, both to the references' text and to ROUGE-2 itself."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from ..summarizers.annual.features import Encoded
from ..summarizers.annual.network import ARRAYS, DILATIONS, MIXTURE
from ..summarizers.annual.weights import pack_words
from .reports_examples import WORDS, Contest, Example, Terms

_MEMBERS = 3
_VOCABULARY = 3_000
_EMBEDDING = 16
_CHANNELS = 32
_EPOCHS = 14
_FEWEST_STEPS = 150
_RATE = 3e-3
_ROUGE_WEIGHT = 4
_WORD_DROPOUT = 0.3
_CHANNEL_DROPOUT = 0.15
# Some steps also see a stretch from the rest of the report, which is long and seldom wanted.
_BACK_CHANCE = 0.3
_BACK_PIECES = 600


class Scorer(nn.Module):
    """`summarizers.annual.network` runs the same sums in NumPy."""

    def __init__(self, words: int, features: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(words + 1, _EMBEDDING, mode="sum", include_last_offset=True)
        nn.init.normal_(self.embedding.weight, std=0.02)
        self.first = nn.Linear(_EMBEDDING + features, _CHANNELS)
        self.layers = nn.ModuleList(nn.Linear(3 * _CHANNELS, _CHANNELS) for _ in DILATIONS)
        self.last = nn.Linear(_CHANNELS, len(MIXTURE))

    def forward(self, encoded: Encoded) -> Tensor:
        terms, bounds, layout = map(torch.from_numpy, encoded)
        kept = nn.functional.dropout(torch.ones(len(terms)), _WORD_DROPOUT, self.training)
        words = self.embedding(terms, bounds, per_sample_weights=kept) / bounds.diff().clamp(min=1).sqrt()[:, None]
        hidden = self.first(torch.cat([words, layout], 1)).relu()
        for reach, layer in zip(DILATIONS, self.layers, strict=True):
            padded = pad(hidden, (0, 0, reach, reach))
            change = layer(torch.cat([padded[: -2 * reach], hidden, padded[2 * reach :]], 1)).relu()
            hidden = hidden + change * nn.functional.dropout(torch.ones(_CHANNELS), _CHANNEL_DROPOUT, self.training)
        return self.last(hidden)

    def arrays(self) -> dict[str, NDArray]:
        state = self.state_dict()
        layers = [
            torch.stack([state[f"layers.{n}.{part}"] for n in range(len(DILATIONS))]) for part in ("weight", "bias")
        ]
        tensors = [state["embedding.weight"], state["first.weight"], state["first.bias"], *layers]
        tensors += state["last.weight"], state["last.bias"]
        return {name: tensor.numpy() for name, tensor in zip(ARRAYS, tensors, strict=True)}


def train_network(examples: Sequence[Example], terms: Terms) -> dict[str, NDArray]:
    words = [word for word, _ in terms.reports.most_common(_VOCABULARY)]
    rows = np.zeros(len(terms.numbers) + 1, dtype=np.int64)
    rows[[terms.numbers[word] for word in words]] = np.arange(1, len(words) + 1)
    examples = [
        example._replace(encoded=example.encoded._replace(terms=rows[example.encoded.terms])) for example in examples
    ]
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the sums are too small to share out
    try:
        members = [_fit(examples, len(words), seed).arrays() for seed in range(_MEMBERS)]
    finally:
        torch.set_num_threads(threads)
    arrays = {name: np.stack([member[name] for member in members]).astype(np.float16) for name in ARRAYS}
    return {"words": pack_words(words), **arrays}


def _fit(examples: Sequence[Example], words: int, seed: int) -> Scorer:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    scorer = Scorer(words, examples[0].encoded.layout.shape[1])
    epochs = max(_EPOCHS, _FEWEST_STEPS // len(examples))
    order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
    optimizer = torch.optim.AdamW(scorer.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(order), pct_start=0.15)

    def read(example: Example, start: int, end: int) -> tuple[Tensor, Tensor]:
        terms, bounds, layout = example.encoded
        bounds = bounds[start : end + 1]
        outputs = scorer(Encoded(terms[bounds[0] : bounds[-1]], bounds - bounds[0], layout[start:end]))
        worth = torch.from_numpy(example.worth[start:end])
        return outputs, binary_cross_entropy_with_logits(outputs[:, 1], worth, reduction="sum") / example.front

    for example in (examples[index] for index in order):
        outputs, loss = read(example, 0, example.front)
        loss = loss - _ROUGE_WEIGHT * expected_rouge(outputs @ torch.tensor(MIXTURE), example.contest)
        if example.front < len(example.worth) and random.random() < _BACK_CHANCE:
            start = int(random.integers(example.front, len(example.worth)))
            loss = loss + read(example, start, start + _BACK_PIECES)[1]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return scorer


def expected_rouge(scores: Tensor, contest: Contest, budget: int = WORDS) -> Tensor:
    """Mean ROUGE-2 F1 when each candidate is taken by chance: smooth, and exact once every chance is 0 or 1."""
    candidates, words, pairs, owners, joints, counts, lengths = map(torch.from_numpy, contest)
    taken = _chances(scores[candidates], words, budget)
    grams, chances = torch.cat([pairs, joints]), torch.cat([taken[owners], taken[1:] * taken[:-1]])
    zeros = torch.zeros(counts.shape[1])
    once = 1 - zeros.index_add(0, grams, torch.log1p(-0.999 * chances)).exp()
    again = (zeros.index_add(0, grams, chances) - once).clamp(min=0)
    matches = ((counts > 0) * once + torch.minimum(again, (counts - 1).clamp(min=0))).sum(1)
    return (2 * matches / (taken[owners].sum() + taken.sum() - 1 + lengths).clamp(min=1)).mean()


def _chances(scores: Tensor, words: Tensor, budget: int) -> Tensor:
    """A sigmoid about the threshold at which the expected length is the budget."""
    plain, lengths = scores.detach().numpy(), words.numpy()
    low, high = float(plain.min()) - 10, float(plain.max()) + 10
    for _ in range(14):
        middle = (low + high) / 2
        too_long = (lengths / (1 + np.exp((middle - plain).clip(-30, 30)))).sum() > budget
        low, high = (middle, high) if too_long else (low, middle)
    # The threshold moves with the scores: raising them all alike gains nothing.
    slope = words * (scores.detach() - low).sigmoid() * (low - scores.detach()).sigmoid() + 1e-9
    shift = (slope * scores).sum() / slope.sum()
    return (scores - low - (shift - shift.detach())).sigmoid()
