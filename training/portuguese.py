"""Gives an English encoder a Portuguese vocabulary: each new word starts as a blend of its nearest English ones."""

import json
import re
from collections import Counter
from collections.abc import Iterable

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from .network import Network

# Trained so that a text and its translation lie close together.
_TRANSLATOR = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WORD = re.compile(r"[^\W\d_]+")
_NEW_WORDS = 7000
_ENGLISH_WORDS = 12_000
_NEAREST = 5


def add_portuguese(
    network: Network, tokenizer: Tokenizer, english: Iterable[str], portuguese: Iterable[str]
) -> Tokenizer:
    """The new tokenizer shares the English pieces, but a word of both languages ("a", "do") gets its own row."""
    vocabulary = tokenizer.get_vocab()
    known = [word for word in _common_words(english) if word in vocabulary][:_ENGLISH_WORDS]
    new: dict[str, str] = {}
    for word in _common_words(portuguese):
        new.setdefault(tokenizer.normalizer.normalize_str(word), word)
    pieces = list(new)[:_NEW_WORDS]
    meanings = _meanings([*(new[piece] for piece in pieces), *known])
    nearest = (meanings[: len(pieces)] @ meanings[len(pieces) :].T).topk(_NEAREST)
    embeddings = network.bert.embeddings
    table = embeddings.word_embeddings.weight.detach().cpu()
    sources = table[[vocabulary[word] for word in known]][nearest.indices]
    blends = ((30 * nearest.values).softmax(1)[..., None] * sources).sum(1)
    blends *= sources.norm(dim=2).mean(1, keepdim=True) / blends.norm(dim=1, keepdim=True)
    embeddings.word_embeddings = nn.Embedding.from_pretrained(torch.cat([table, blends]))
    network.bert.config.vocab_size = len(table) + len(pieces)
    plan = json.loads(tokenizer.to_str())
    plan["model"]["vocab"] |= {piece: len(table) + row for row, piece in enumerate(pieces)}
    return Tokenizer.from_str(json.dumps(plan))


def _common_words(texts: Iterable[str]) -> list[str]:
    """By the number of texts that have them in lower case. Names stay in pieces, to be read and not remembered."""
    uses = Counter(word for text in texts for word in sorted(set(_WORD.findall(text))) if word.islower())
    return [word for word, _ in uses.most_common()]


@torch.no_grad()
def _meanings(words: list[str]) -> Tensor:
    tokenizer, model = AutoTokenizer.from_pretrained(_TRANSLATOR), AutoModel.from_pretrained(_TRANSLATOR)
    found = []
    for start in range(0, len(words), 256):
        inputs = tokenizer(words[start : start + 256], padding=True, return_tensors="pt")
        found.append((model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1))
    return nn.functional.normalize(torch.cat(found))
