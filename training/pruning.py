"""Thins an encoder by whole attention heads and neurons, the least useful for their cost first."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

# In ONNX Runtime, a head takes as long as this many neurons of the feed-forward layer.
_HEAD_COST = 150
_FEWEST_HEADS = 1
_NEURON_STEP = 32


def sizes(bert: Any) -> list[list[int]]:
    """Each layer's heads and neurons."""
    return [
        [layer.attention.self.query.out_features // _head_size(layer), layer.intermediate.dense.out_features]
        for layer in bert.encoder.layer
    ]


def cost(bert: Any) -> int:
    return sum(_HEAD_COST * heads + neurons for heads, neurons in sizes(bert))


def keep(layer: Any, heads: Sequence[int], neurons: Sequence[int]) -> None:
    attention, size = layer.attention, _head_size(layer)
    columns = [size * head + offset for head in heads for offset in range(size)]
    for linear in (attention.self.query, attention.self.key, attention.self.value):
        _keep_outputs(linear, columns)
    _keep_inputs(attention.output.dense, columns)
    _keep_outputs(layer.intermediate.dense, neurons)
    _keep_inputs(layer.output.dense, neurons)


def prune(bert: Any, losses: Iterable[Tensor], budget: float) -> None:
    """A part's worth is how much each of the losses would move without it, by the gradient."""
    layers = list(bert.encoder.layer)
    outlets = [linear for layer in layers for linear in (layer.attention.output.dense, layer.output.dense)]
    groups = [size for layer in layers for size in (_head_size(layer), 1)]
    worths = [torch.zeros(linear.in_features // size) for linear, size in zip(outlets, groups, strict=True)]
    for loss in losses:
        slopes = torch.autograd.grad(loss, [linear.weight for linear in outlets])
        for worth, linear, slope in zip(worths, outlets, slopes, strict=True):
            worth += (linear.weight.detach() * slope).sum(0).view(len(worth), -1).sum(1).abs().cpu()
    # Heads compete with heads and neurons with neurons, as their worths are not on one scale.
    share = budget / cost(bert)
    heads, neurons = (_best(worths[kind::2], share, step) for kind, step in enumerate((_FEWEST_HEADS, _NEURON_STEP)))
    for layer, *kept in zip(layers, heads, neurons, strict=True):
        keep(layer, *kept)


def _best(worths: list[Tensor], share: float, step: int) -> list[list[int]]:
    least = torch.cat(worths).quantile(1 - share)
    counts = (max(round(int((worth > least).sum()) / step), 1) * step for worth in worths)
    return [sorted(worth.topk(count).indices.tolist()) for worth, count in zip(worths, counts, strict=True)]


def _head_size(layer: Any) -> int:
    return layer.attention.self.attention_head_size


def _keep_outputs(linear: nn.Linear, rows: Sequence[int]) -> None:
    linear.weight, linear.bias = (nn.Parameter(part.detach()[list(rows)]) for part in (linear.weight, linear.bias))
    linear.out_features = len(rows)


def _keep_inputs(linear: nn.Linear, columns: Sequence[int]) -> None:
    linear.weight, linear.in_features = (
        nn.Parameter(linear.weight.detach()[:, list(columns)].contiguous()),
        len(columns),
    )
