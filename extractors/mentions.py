"""From the encoder's scores for single words to whole names, each with the probability of each role."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..documents.language import Language
from ..documents.span import Span
from .amounts import AmountMention
from .encoder import Scores
from .names import CONNECTORS, LEGAL_FORMS
from .passage import Feature, Passage
from .places import is_nationality, place_called

# Low, because the mentions of one party are weighed together afterwards.
_IN_A_NAME = 0.25
# A capitalised word that touches a name needs less to be part of it.
_BESIDE_A_NAME = 0.1
_SEPARATORS = {
    Language.ENGLISH: re.compile(r"(?:[,;/]|\b(?:and|the)|['’]s)$"),
    Language.PORTUGUESE: re.compile(r"(?:[,;/]|\b(?:e|ou|[ao]s?|com|pel[ao]|para))$"),
}
# Portuguese words that have a capital only because they open a sentence or a headline: "A Vale", "Mineradora Vale".
_OPENING_WORDS = frozenset(
    "A O As Os Da Do Na No Em Pela Pelo Com Para Já Mineradora Varejista Estatal Petroleira Gestora "
    "Startup Fintech Montadora Operadora Fabricante Gigante Aérea Farmacêutica Seguradora Controladora".split()
)
# Legal forms elsewhere.
_PLAIN_WORDS = {Language.ENGLISH: (), Language.PORTUGUESE: ("na", "se", "as")}
_DESCRIBING = re.compile(r"(?i)(?:-(?:led|based|owned|backed|listed|run|controlled)| co-)$")
_REST_OF_NAME = re.compile(r" (?:de|do(?= Brasil)) [A-ZÀ-Þ]\w+(?: (?:e )?[A-ZÀ-Þ][a-zà-ÿ]+){0,2}")


@dataclass(slots=True)
class _Word:
    row: int
    start: int
    end: int
    is_capitalised: bool
    chance: float
    starts_name: bool


def find_mentions(
    text: str, passage: Passage, roles: Scores, name_starts: Scores, language: Language = Language.ENGLISH
) -> list[tuple[Span, Scores]]:
    words = _words(passage, roles.sum(axis=1).tolist(), (name_starts > 0).tolist())
    named = {word.row for word in words if word.chance > _IN_A_NAME}
    neighbours = [(a, b) for a, b in pairwise(words) if a.is_capitalised and b.is_capitalised and b.start - a.end == 1]
    for left, right in neighbours:
        if left.row in named and right.chance > _BESIDE_A_NAME and not right.starts_name:
            named.add(right.row)
    for left, right in reversed(neighbours):
        if right.row in named and left.chance > _BESIDE_A_NAME / 3 and not right.starts_name:
            named.add(left.row)

    runs: list[list[_Word]] = []
    for previous, word in pairwise([words[0], *words]):
        if word.row not in named:
            continue
        is_apart = word.start - previous.end > 2 or text.startswith(", the ", previous.start)
        if not runs or previous.row not in named or is_apart:
            runs.append([])
        elif word.starts_name and (previous.end < word.start or text[word.start - 1] == "/"):
            before = text[runs[-1][0].start : previous.end]
            if is_nationality(before, language) or place_called(before):
                runs[-1] = []
            # Two names in one role have a comma or "and" between them.
            elif _SEPARATORS[language].search(before) or roles[previous.row].argmax() != roles[word.row].argmax():
                runs.append([])
        runs[-1].append(word)
    spans = [(_trimmed(text, Span(run[0].start, run[-1].end), language), run) for run in runs]
    if language == Language.PORTUGUESE:
        starts = {span.start for span, _ in spans if span}
        spans = [(span and _completed(text, span, starts), run) for span, run in spans]
    return [
        (span, _mean_roles(span, run, roles))
        for span, run in spans
        if span and not is_nationality(span.of(text), language)
    ]


def _completed(text: str, span: Span, starts: set[int]) -> Span:
    """A long name goes on after "de", as "Norvex Exploração de Óleo e Gás" does, unless another name starts there."""
    rest = _REST_OF_NAME.match(text, span.end) if " " in span.of(text) else None
    return Span(span.start, rest.end()) if rest and starts.isdisjoint(range(*rest.span())) else span


def _words(passage: Passage, chances: list[float], starts: list[bool]) -> list[_Word]:
    words: list[_Word] = []
    for row, piece in enumerate(passage.pieces):
        if piece.shape == Feature.CONTINUATION:
            words[-1].end = piece.end if words[-1].end else 0
        else:
            is_text = piece.end and not isinstance(piece.value, AmountMention)
            words.append(
                _Word(row, piece.start, piece.end, bool(piece.word), chances[row] if is_text else 0, starts[row])
            )
    return words


def _mean_roles(span: Span, run: list[_Word], roles: Scores) -> Scores:
    sure = [word.row for word in run if word.chance > _IN_A_NAME and span.start <= word.start < span.end]
    return roles[sure or [word.row for word in run]].mean(axis=0)


def _trimmed(text: str, span: Span, language: Language) -> Span | None:
    """Without stray punctuation or common words at its ends, and not stopping inside "AT&T" or "U.S."."""
    start, end = span
    if describing := _DESCRIBING.search(text, start, end + (text[end : end + 1] == "-")):
        end = describing.start()
    while end + 1 < len(text) and text[end] in "&." and text[end + 1].isupper() and text[end - 1].isupper():
        end += 2
    while start > 1 and text[start - 1] in "&." and text[start - 2].isupper() and text[start].isupper():
        start -= 2
    while start < end:
        first, *_, last = text[start:end].split() * 2 or ["", ""]
        if not text[start].isalnum():
            start += 1
        elif not text[end - 1].isalnum() and text[end - 1] not in "+!" and not _closes(text[start:end]):
            end -= 1
        elif _is_common(last, language) and (last not in LEGAL_FORMS or last in _PLAIN_WORDS[language]):
            end -= len(last)
        elif _is_common(first, language) or (start + len(first) < end and _only_opens(first, language)):
            start += len(first)
        else:
            return Span(start, end + (text[end - 2 : end - 1] == "." and text[end : end + 1] == "."))
    return None


def _only_opens(word: str, language: Language) -> bool:
    return language == Language.PORTUGUESE and (word in _OPENING_WORDS or is_nationality(word, language))


def _is_common(word: str, language: Language) -> bool:
    """The company that speaks may be named by "we" or "our"."""
    if language == Language.PORTUGUESE:
        word = word.replace("-", "")  # "norte-americana", "ex-controladora"
    return word in CONNECTORS or (word.isalpha() and word.islower() and word not in ("we", "our"))


def _closes(name: str) -> bool:
    return name[-1] == ")" and "(" in name
