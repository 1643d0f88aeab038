"""Cuts a pretrained multilingual encoder down to the word pieces and layers that we keep."""

import json
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...extractors.relations.pieces import MOST_PIECES
from ..network import SHAPE
from .network import Network

VOCABULARY = 28_000
# Latin letters, and the punctuation and currency signs that go with them.
_SIGNS = frozenset(map(chr, (*range(0x250), *range(0x2010, 0x2027), *range(0x20A0, 0x20C0), 0x2122, 0x2581)))


def pruned_tokenizer(base: str, texts: Sequence[str]) -> tuple[Tokenizer, list[int]]:
    """With the pieces that the texts use most, and every Latin letter. With no texts, with all.

    Also gives each piece's id in the base.
    """
    whole = AutoTokenizer.from_pretrained(base).backend_tokenizer
    whole.no_padding()
    whole.no_truncation()
    uses = Counter(piece for text in texts for piece in set(whole.encode(text).ids))
    plan, vocabulary = json.loads(whole.to_str()), whole.get_vocab()
    marks = whole.encode("")
    needed = {number for piece, number in vocabulary.items() if piece.removeprefix("##").lstrip("▁") in _SIGNS | {""}}
    needed |= {token["id"] for token in plan["added_tokens"]}
    common = [number for number, _ in uses.most_common() if number not in needed]
    kept = sorted([*needed, *common[: VOCABULARY - len(needed)]] if texts else vocabulary.values())
    renumbered = {number: row for row, number in enumerate(kept)}
    model = plan["model"]
    if model["type"] == "Unigram":
        model |= {"vocab": [model["vocab"][number] for number in kept], "unk_id": renumbered[model["unk_id"]]}
    elif model["type"] == "WordPiece":
        model["vocab"] = {piece: renumbered[number] for piece, number in vocabulary.items() if number in renumbered}
    else:
        raise ValueError(f"{base} splits words by {model['type']}; the base must use WordPiece or Unigram")
    first, last = ([piece, renumbered[number]] for piece, number in zip(marks.tokens, marks.ids, strict=True))
    # With no added tokens, "<s>" in a document is plain text.
    plan |= {"added_tokens": [], "post_processor": {"type": "BertProcessing", "cls": first, "sep": last}}
    return Tokenizer.from_str(json.dumps(plan)), kept


def pretrained(base: str, pieces: list[int], layers: int | None) -> Network:
    config = AutoConfig.from_pretrained(base)
    config.num_hidden_layers = layers or config.num_hidden_layers
    weights = AutoModel.from_pretrained(base, config=config, add_pooling_layer=False).state_dict()
    # The RoBERTa family counts positions from after its padding piece.
    first = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    for table, rows in (("word", pieces), ("position", slice(first, first + MOST_PIECES)), ("token_type", slice(1))):
        weights[f"embeddings.{table}_embeddings.weight"] = weights[f"embeddings.{table}_embeddings.weight"][rows]
    sizes = {"vocab_size": len(pieces), "max_position_embeddings": MOST_PIECES, "type_vocab_size": 1}
    network = Network({key: getattr(config, key) for key in SHAPE} | sizes)
    network.bert.load_state_dict(weights)
    return network
