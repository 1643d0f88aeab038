"""The transaction encoder in PyTorch: a BERT with the passage's features added to its embeddings, and one head."""

from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from ..extractors.encoder import COLUMNS
from ..extractors.passage import FEATURE_ROWS
from .pruning import keep, sizes

# Dropout costs a third of a step on a CPU; swapping names regularises in its place.
SETTINGS = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
SHAPE = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")


class Network(nn.Module):
    def __init__(self, bert: BertModel) -> None:
        super().__init__()
        width = bert.config.hidden_size
        self.bert = bert
        self.features = nn.Embedding(FEATURE_ROWS, width, padding_idx=0)
        nn.init.normal_(self.features.weight[1:], std=0.01)
        self.piece = nn.Linear(width, width)
        self.anchor = nn.Linear(width, width)
        self.output = nn.Linear(width, COLUMNS)
        # Frozen, so that names unseen in training stay beside those that were seen.
        bert.embeddings.word_embeddings.weight.requires_grad = False

    @classmethod
    def pretrained(cls, base: str) -> Self:
        return cls(BertModel.from_pretrained(base, add_pooling_layer=False, **SETTINGS))

    @classmethod
    def untrained(cls, shape: dict[str, Any]) -> Self:
        bert = BertModel(BertConfig.from_dict({key: shape[key] for key in SHAPE} | SETTINGS), add_pooling_layer=False)
        for layer, (heads, neurons) in zip(bert.encoder.layer, shape.get("layers", ()), strict=False):
            keep(layer, range(heads), range(neurons))
        return cls(bert)

    @property
    def shape(self) -> dict[str, Any]:
        return {key: getattr(self.bert.config, key) for key in SHAPE} | {"layers": sizes(self.bert)}

    def forward(self, ids: Tensor, features: Tensor, anchors: Tensor) -> Tensor:
        return self.scores(self.layers(ids, features)[-1], anchors)

    def layers(self, ids: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """The states after each layer."""
        embedded = self.bert.embeddings.word_embeddings(ids) + self.features(features).sum(2)
        return self.bert(inputs_embeds=embedded, attention_mask=ids != 0, output_hidden_states=True).hidden_states[1:]

    def scores(self, states: Tensor, anchors: Tensor) -> Tensor:
        at_anchor = states[torch.arange(len(states)), anchors]
        return self.output(nn.functional.gelu(self.piece(states) + self.anchor(at_anchor)[:, None]))
