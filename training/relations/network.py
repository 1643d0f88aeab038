"""The relation model in PyTorch: a BERT reads a sentence once, and two narrow layers then read it for each pair."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel
from transformers.models.bert.modeling_bert import BertLayer

from ...extractors.relations.columns import EDGES, TAGS, VERDICT
from ...extractors.relations.pieces import PAIR_FEATURE_ROWS
from ..network import SETTINGS

PAIR_WIDTH = 192
PAIR_HEADS = 4
_PAIR_LAYERS = 2
_AFFINITY_WIDTH = 32


class Batch(NamedTuple):
    """`ids` and `mask` have a row a sentence. The rest have a row a pair, and `sentences` says whose it is."""

    ids: Tensor
    mask: Tensor
    sentences: Tensor
    features: Tensor
    names: Tensor


class Output(NamedTuple):
    tags: Tensor
    affinities: Tensor
    verdicts: Tensor
    edges: Tensor


class Network(nn.Module):
    def __init__(self, shape: dict[str, Any]) -> None:
        super().__init__()
        self.shape = shape
        self.bert = BertModel(BertConfig.from_dict(shape | SETTINGS), add_pooling_layer=False)
        # Frozen, so that words unseen in training stay beside those that were seen.
        self.bert.embeddings.word_embeddings.weight.requires_grad = False
        width = self.bert.config.hidden_size
        self.tags = nn.Linear(width, len(TAGS))
        self.earlier, self.later = (nn.Linear(width, _AFFINITY_WIDTH) for _ in range(2))
        self.narrow = nn.Linear(width, PAIR_WIDTH)
        self.both = nn.Linear(2 * PAIR_WIDTH, PAIR_WIDTH)
        self.features = nn.Embedding(PAIR_FEATURE_ROWS, PAIR_WIDTH)
        nn.init.normal_(self.features.weight, std=0.15)
        self.entry = nn.ModuleDict({"LayerNorm": nn.LayerNorm(PAIR_WIDTH, eps=1e-12)})
        sizes = {"hidden_size": PAIR_WIDTH, "num_attention_heads": PAIR_HEADS, "intermediate_size": 2 * PAIR_WIDTH}
        self.layers = nn.ModuleList(BertLayer(BertConfig.from_dict(sizes | SETTINGS)) for _ in range(_PAIR_LAYERS))
        self.edges = nn.Linear(PAIR_WIDTH, EDGES)
        # Weighs the first piece, the two names, and the pieces at which the phrases are thought to start and end.
        self.summary = nn.Linear((3 + EDGES) * PAIR_WIDTH, 2 * PAIR_WIDTH)
        self.verdicts = nn.Linear(2 * PAIR_WIDTH, VERDICT)

    def forward(self, batch: Batch, noise: float = 0.0) -> Output:
        """`noise` is the share of words blanked, which regularises at less cost than dropout."""
        words = self.bert.embeddings.word_embeddings(batch.ids)
        if noise:
            words = words * (torch.rand(batch.ids.shape, device=words.device) > noise)[..., None]
        states = self.bert(inputs_embeds=words, attention_mask=batch.mask).last_hidden_state
        paired = self.narrow(states)[batch.sentences]
        at_names = torch.arange(len(paired))[:, None], batch.names
        names = paired[at_names].flatten(1)
        paired = self.entry["LayerNorm"](paired + self.both(names)[:, None] + self.features(batch.features).sum(2))
        padding = ~batch.mask[batch.sentences][:, None, None, :] * -1e4
        for layer in self.layers:
            paired = layer(paired, attention_mask=padding.to(paired.dtype))
        edges = self.edges(paired).float() + padding[:, 0, 0, :, None]
        parts = paired[:, :1], paired[at_names], edges.detach().softmax(1).mT @ paired
        verdicts = self.verdicts(nn.functional.gelu(self.summary(torch.cat(parts, 1).flatten(1))))
        ends = states[batch.sentences[:, None], batch.names]
        affinities = (self.earlier(ends[:, 0]) * self.later(ends[:, 1])).sum(1)
        return Output(self.tags(states).float(), affinities.float(), verdicts.float(), edges)
