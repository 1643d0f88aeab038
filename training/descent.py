"""The optimiser, its pace and its progress line, for every encoder that we train."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Item = TypeVar("Item")

_LENGTH_STEP = 8


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    rate: float = 2.5e-4
    seed: int = 0


class Descent:
    """Trains on a GPU when there is one. Weights outside `network.bert` are new, and learn four times as fast."""

    def __init__(self, network: nn.Module, steps: int, rate: float) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._network, self._steps = network.to(self.device).train(), steps
        weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        tuned = [weight for name, weight in weights.items() if name.startswith("bert.")]
        added = [weight for name, weight in weights.items() if not name.startswith("bert.")]
        groups = [{"params": tuned}, {"params": added, "lr": 4 * rate}]
        self._optimizer = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
        warm = max(steps // 20, 1)
        self._pace = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer, lambda step: min((step + 1) / warm, 1 - step / steps)
        )
        self._started, self._losses = time.monotonic(), list[float]()

    def step(self, loss: Tensor, fixed: tuple[Tensor, int] | None = None) -> None:
        """`fixed` is a table, and how many of its first rows do not learn."""
        loss.backward()
        if fixed and (slopes := fixed[0].grad) is not None:
            slopes[: fixed[1]] = 0
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 2.0, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self._pace.step()
        self._losses.append(loss.item())
        done = len(self._losses)
        if done % 100 == 0 or done == self._steps:
            minutes = (time.monotonic() - self._started) / 60
            print(
                f"step {done}/{self._steps}, loss {fmean(self._losses[-100:]):.3f}, {minutes:.1f} min", file=sys.stderr
            )


def half_precision(device: torch.device) -> torch.autocast:
    is_fast = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=is_fast)


def padded(rows: Sequence[np.ndarray], padding: int = 0) -> Tensor:
    """To one of a few lengths, since PyTorch compiles its processor kernels anew for each shape."""
    length = -(-max(map(len, rows)) // _LENGTH_STEP) * _LENGTH_STEP
    table = np.full((len(rows), length, *rows[0].shape[1:]), padding, rows[0].dtype)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return torch.from_numpy(table)


def batches(items: Sequence[Item], size: int, length: Callable[[Item], int], chance: random.Random) -> list[list[Item]]:
    """Of like length, so that little is padding."""
    ordered = sorted(items, key=lambda item: -(-length(item) // _LENGTH_STEP) + chance.random())
    made = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    chance.shuffle(made)
    return made
