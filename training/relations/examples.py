"""Turns a labelled sentence into what the model should answer for it, and examples into batches."""

import random
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from ...documents.span import Span
from ...extractors.passage import asides
from ...extractors.relations.columns import LINKS, STANCES, TAGS
from ...extractors.relations.pieces import MOST_PIECES, Pieces, Rows, pair_inputs
from ..descent import padded
from ..examples import IGNORED
from .labels import Link, Sentence
from .network import Batch

_MOST_UNRELATED = 4
_PAIR_STEP = 16


class Answer(NamedTuple):
    """Each edge of a phrase is the row of a piece."""

    link: int = IGNORED
    stance: int = IGNORED
    related: int = IGNORED
    start: int = IGNORED
    last: int = IGNORED
    loose_start: int = IGNORED
    loose_last: int = IGNORED


@dataclass(frozen=True, slots=True)
class Example:
    pieces: Pieces
    tags: NDArray[np.int64]
    pairs: dict[tuple[Rows, Rows], Answer]


def example(sentence: Sentence, tokenizer: Tokenizer) -> Example | None:
    """None for a sentence that is too long for the encoder."""
    whole = Span(0, len(sentence.text))
    pieces = Pieces.of(tokenizer, sentence.text, whole, () if sentence.names is None else asides(sentence.text, whole))
    if len(pieces) > MOST_PIECES:
        return None
    tags = np.full(len(pieces), IGNORED if sentence.names is None else 0)
    named: dict[Rows, str] = {}
    for span, kind in sentence.names or ():
        if rows := pieces.rows(span):
            tags[slice(*rows)] = TAGS.index((kind, False))
            tags[rows.start] = TAGS.index((kind, True))
            named[rows] = span.of(sentence.text)
    tags[~pieces.opens] = IGNORED
    # Of two names that are linked, other mentions are neither right nor wrong.
    linked = [{link.subject.of(sentence.text), link.object.of(sentence.text)} for link in sentence.links]
    pairs = {(a, b): Answer(0) for a, b in combinations(sorted(named), 2) if {named[a], named[b]} not in linked}
    for link in sentence.links:
        subject, other = pieces.rows(link.subject), pieces.rows(link.object)
        if subject and other:
            pairs[min(subject, other), max(subject, other)] = _answer(link, pieces, sentence.names is None)
    return Example(pieces, tags, pairs)


def _answer(link: Link, pieces: Pieces, is_given: bool) -> Answer:
    rows = link.phrase and pieces.rows(link.phrase)
    start, last = (rows.start, rows.stop - 1) if rows else (IGNORED, IGNORED)
    answer = Answer(related=rows is not None, loose_start=start, loose_last=last) if is_given else Answer()
    if link.stance is None:
        return answer
    if rows is None:
        return answer._replace(link=0)
    forward = link.subject < link.object or bool(link.tie and link.tie.is_symmetric)
    return answer._replace(
        link=LINKS.index((link.tie, forward)), stance=STANCES.index(link.stance), start=start, last=last
    )


def stack(members: list[Example], device: torch.device, chance: random.Random) -> tuple[Batch, Tensor, Tensor]:
    """The inputs, the tags and the answers. A sentence with many names gives only some of its unrelated pairs."""
    chosen: list[tuple[int, tuple[Rows, Rows], Answer]] = []
    for number, member in enumerate(members):
        unrelated = [pair for pair, answer in member.pairs.items() if answer == Answer(0)]
        left_out = set(chance.sample(unrelated, max(len(unrelated) - _MOST_UNRELATED, 0)))
        chosen += [(number, pair, answer) for pair, answer in member.pairs.items() if pair not in left_out]
    # Padded as the lengths are, with pairs whose empty answers teach nothing.
    chosen += [(0, (Rows(0, 1), Rows(1, 2)), Answer())] * (-len(chosen) % _PAIR_STEP if chosen else _PAIR_STEP)
    sentences, pairs, answers = zip(*chosen, strict=True)
    ids = padded([member.pieces.ids for member in members])
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(member.pieces) for member in members])[:, None]
    tags = padded([member.tags for member in members], IGNORED)
    inputs = (ids, mask, torch.tensor(sentences), *map(torch.from_numpy, pair_inputs(ids.shape[1], pairs)))
    return (
        Batch(*(tensor.to(device) for tensor in inputs)),
        tags.to(device),
        torch.tensor(answers, device=device).long(),
    )
