"""The two HULAT systems of Baldeón, Martínez and Martínez (FNS 2020), which differ in one of three features."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...documents.summary import SummaryLine
from .outline import Outline, Piece
from .weights import read_arrays, read_words
from .wording import has_verb, terms_of

_OPENING_SENTENCES = 50
_LEADING_NAMES = 10

# Given a text, its names of organisations, people and places, the most important first.
NameFinder = Callable[[str], Sequence[str]]


def narrative(pieces: Iterable[Piece]) -> list[Piece]:
    """The paper screens out whatever has no tensed verb."""
    return [piece for piece in pieces if piece.readable and has_verb(piece.terms)]


@dataclass(frozen=True)
class Hulat:
    """`rows` maps each word but the stop words to its embedding; `gold` is the sum over the reference summaries."""

    rows: dict[str, int]
    embeddings: NDArray
    gold: NDArray
    keywords: list[str]

    @classmethod
    def load(cls, file: Path) -> Self:
        arrays = read_arrays(file, ("words", "embeddings", "scales", "gold", "keywords"))
        rows = {word: row for row, word in enumerate(read_words(arrays["words"]))}
        embeddings = arrays["embeddings"] * arrays["scales"][:, None]
        return cls(rows, embeddings, arrays["gold"], read_words(arrays["keywords"]))

    def summarize(self, outline: Outline, words: int, find_names: NameFinder | None) -> list[SummaryLine]:
        """HULAT-2 with `find_names`, and HULAT-1 without."""
        sentences = narrative(outline.pieces)
        if not sentences:
            return []
        if find_names is None:
            hits = _shares(self.keywords, [self._content(piece) for piece in sentences], sentences)
        else:
            opening = "\n".join(piece.text for piece in sentences[:_OPENING_SENTENCES])
            hits = _shares(find_names(opening)[:_LEADING_NAMES], [piece.terms for piece in sentences], sentences)
        # The paper gives no formula for the position, only that it favours the start.
        position = 1 / np.sqrt(np.arange(len(sentences)) + _OPENING_SENTENCES)
        scores = sum(map(_normalised, (hits, position, self._similarities(sentences))))
        taken, spent = [], 0
        for index in np.argsort(-np.asarray(scores), kind="stable"):
            if spent >= 0.9 * words:
                break
            line = outline.line(sentences[index])
            if spent + (length := len(line.text.split())) <= words:
                taken.append(line)
                spent += length
        return sorted(taken, key=lambda line: line.evidence)

    def vector(self, piece: Piece) -> NDArray:
        return self.embeddings[[self.rows[term] for term in self._content(piece)]].sum(axis=0)

    def _content(self, piece: Piece) -> list[str]:
        return [term for term in piece.terms if term in self.rows]

    def _similarities(self, sentences: Sequence[Piece]) -> NDArray:
        vectors = np.array([self.vector(piece) for piece in sentences])
        return vectors @ self.gold / np.maximum(np.linalg.norm(vectors, axis=1) * np.linalg.norm(self.gold), 1e-9)


def _shares(phrases: Sequence[str], terms: Sequence[list[str]], sentences: Sequence[Piece]) -> NDArray:
    """How often the phrases occur in each sentence, over its number of words."""
    padded = [f" {'  '.join(words)} " for phrase in phrases if (words := terms_of(phrase))]
    texts = (f" {'  '.join(words)} " for words in terms)
    return np.array([sum(map(text.count, padded)) for text in texts]) / [piece.words for piece in sentences]


def _normalised(values: NDArray) -> NDArray:
    return (values - values.min()) / (np.ptp(values) or 1)
