"""Fills a word budget with the best-scored pieces, so that they still read well in the report's order."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .outline import Piece

# Such a sentence makes no sense without the one before it.
_LEANS_BACK = re.compile(
    r"(?:This|These|That|Those)\b(?! (?:year|financial year|report|has been an? \w+ year|is my|was an? \w+ year))"
    r"|(?:He|She|His|Her|They|Their|However|Nevertheless|Nonetheless|Consequently|Accordingly|But|And|So|Such|Both"
    r"|Conversely|Similarly|Therefore|Thus|Of (?:this|these)|As a result,|As such|By contrast|Within this"
    r"|Despite this|The (?:latter|former))\b"
    r"|(?:Also|Additionally|Lastly),|(?:The|For (?:fiscal )?\d{4}, the) (?:in|de)creases? (?:was|were)\b"
)
# A pointer to the rest of the report and the name under a quotation say nothing.
_POINTER = re.compile(
    r"(?:is|are) (?:\w+ed|set out|given) (?:in (?:more|greater|further) detail|(?:more fully )?(?:below|overleaf)\.)"
)
_SPEAKER = re.compile(
    r"(?:Dr|Prof|Professor|Mr|Mrs|Ms)\.? [A-Z][\w ]{1,30},(?: (?:[A-Z][\w’]*,?|at|of|for|the|and))+\.$"
)
_LONGEST_CHAIN = 3
# A sentence with this share of its word pairs already in the summary says nothing new.
_REPEATED = 0.6


class Budget:
    """Remembers what it has taken, so that several parts of one report may fill it in turn."""

    def __init__(self) -> None:
        self.spent = 0
        self._said: set[tuple[str, str]] = set()
        self._figures: set[str] = set()

    def fill(self, pieces: Sequence[Piece], scores: NDArray, words: int) -> list[Piece]:
        """Takes the best of `pieces` until `words` are spent in all. A piece scored minus infinity is never taken."""
        passages = _passages(pieces, scores)
        lengths = [piece.words for piece in pieces]
        weighted = (scores * lengths).tolist()
        worth = [sum(weighted[n] for n in passage) / sum(lengths[n] for n in passage) for passage in passages]
        taken: set[int] = set()
        refused = 0
        for rank in np.argsort(-np.array(worth), kind="stable").tolist():
            new = [n for n in passages[rank] if n not in taken]
            length = sum(lengths[n] for n in new)
            if self.spent + length > words:
                refused += 1
                # The last few words are better left empty than filled with whatever is short enough.
                if refused > 3 and self.spent >= 0.95 * words:
                    break
            elif new and not any(self._repeats(pieces[n]) for n in new):
                taken.update(new)
                self.spent += length
                self._said.update(pair for n in new for pair in pairwise(pieces[n].terms))
                self._figures.update(term for n in new for term in pieces[n].terms if "." in term)
        return [pieces[n] for n in sorted(taken)]

    def _repeats(self, piece: Piece) -> bool:
        pairs = set(pairwise(piece.terms))
        # Each segment's results come in the same words, with other figures.
        has_news = any("." in term and term not in self._figures for term in piece.terms)
        return len(pairs & self._said) > _REPEATED * len(pairs) and not has_news


def _passages(pieces: Sequence[Piece], scores: NDArray) -> list[list[int]]:
    """Each readable piece, behind the sentences that it leans on."""
    passages: dict[int, list[int]] = {}
    for index, piece in enumerate(pieces):
        if not piece.readable or scores[index] == -np.inf or _POINTER.search(piece.text) or _SPEAKER.match(piece.text):
            continue
        if not _LEANS_BACK.match(piece.text):
            passages[index] = [index]
        elif index - 1 in passages and len(passages[index - 1]) <= _LONGEST_CHAIN:
            passages[index] = [*passages[index - 1], index]
    return list(passages.values())
