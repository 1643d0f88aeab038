"""The transaction encoder in PyTorch: a BERT with the passage's features added to its embeddings, and one head."""

from typing import Self

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from ..extractors.encoder import COLUMNS
from ..extractors.passage import FEATURE_ROWS

# Dropout costs a third of a step on a CPU; swapping names regularises in its place.
_SETTINGS = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}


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
        return cls(BertModel.from_pretrained(base, add_pooling_layer=False, **_SETTINGS))

    @classmethod
    def untrained(cls, shape: dict[str, int]) -> Self:
        return cls(BertModel(BertConfig.from_dict(shape | _SETTINGS), add_pooling_layer=False))

    def forward(self, ids: Tensor, features: Tensor, anchors: Tensor) -> Tensor:
        embedded = self.bert.embeddings.word_embeddings(ids) + self.features(features).sum(2)
        states = self.bert(inputs_embeds=embedded, attention_mask=ids != 0).last_hidden_state
        at_anchor = states[torch.arange(len(ids)), anchors]
        return self.output(nn.functional.gelu(self.piece(states) + self.anchor(at_anchor)[:, None]))
