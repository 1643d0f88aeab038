"""Finds the names of organisations, people and places by their capitals and their company."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ..documents.span import Span
from .names import LEGAL_FORMS, parse_name
from .places import place_called

_WORD = r"(?:\d?[A-ZÀ-Þ][\w&-]{0,30}(?:['’](?!s\b)\w{1,20})?|(?:[A-Z]\.){1,3})"
_RUN = re.compile(rf"(?<![\w.])(?:(?:[A-Z]\.){{1,3}}|{_WORD})(?:(?: (?:&|of|de|van|von))? {_WORD}){{0,7}}(?: plc\b)?")
_HONORIFICS = frozenset("mr mrs ms miss dr sir dame lord lady professor".split())
_ORGANISATION_WORDS = frozenset(
    "group holdings bank trust fund partners university institute authority agency council exchange association "
    "commission laboratories systems technologies airlines capital".split()
)
# Reports capitalise these, but they name nobody.
_COMMON = frozenset(
    "the a an our we i in on at as for with this these it its my and but during following board group company "
    "chairman chair chief executive officer director directors finance financial non-executive managing president "
    "annual general meeting report accounts statement review committee january february march april may june july "
    "august september october november december agm ebitda ebit eps ceo cfo ifrs gaap usd gbp eur".split()
)
_OFFICE = re.compile(
    r",? (?:our |the |who )?(?:[\w-]+ )?(?:Chair|Chief|Director|President|CEO|CFO|joined|retired|was appointed)"
)


class NameKind(StrEnum):
    ORGANISATION = "organisation"
    PERSON = "person"
    PLACE = "place"
    # A brand, a product, or a name that nothing near it explains.
    OTHER = "other"


class ProperName(NamedTuple):
    span: Span
    kind: NameKind


def find_proper_names(text: str) -> Iterator[ProperName]:
    """In reading order. A word that the text also writes in lower case is no name on its own."""
    lower_case = set(re.findall(r"\b[a-z]+\b", text))
    for run in _RUN.finditer(text):
        words = run[0].split(" ")
        start = run.start()
        titled = text.endswith(("Mr. ", "Mrs. ", "Ms. ", "Dr. "), 0, start)
        # "Sales of Gripfast", but "Bank of Ireland".
        if words[1:2] == ["of"] and words[0].lower() in lower_case and words[0].lower() not in _ORGANISATION_WORDS:
            start += len(words.pop(0)) + 1
        while words and (words[0].lower() in _COMMON | _HONORIFICS or words[0] in ("of", "&")):
            titled = words[0].lower() in _HONORIFICS
            start += len(words.pop(0)) + 1
        end = run.end()
        while words and words[-1].lower() in _COMMON - {"group", "company"} | {"of", "&"}:
            end -= len(words.pop()) + 1
        if not words:
            continue
        kind = _kind(words, titled or bool(1 < len(words) < 4 and _OFFICE.match(text, end)))
        ordinary = all(word.lower() in lower_case or word.lower() in _COMMON for word in words)
        opens = start == 0 or text[start - 1] == "\n" or text.endswith((". ", "? ", "“"), 0, start)
        if kind != NameKind.OTHER or not (
            ordinary or (opens and len(words) == 1 and text.count(words[0], 0, 20_000) < 2)
        ):
            yield ProperName(Span(start, end), kind)


def leading_names(text: str, most: int = 10) -> list[str]:
    """The names that `text` mentions most, each in its shortest spelling; those of a known kind count double."""
    weights: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for span, kind in find_proper_names(text):
        name = span.of(text)
        core = parse_name(name).core
        weights[core] += 1 if kind == NameKind.OTHER else 2
        spellings[core] = min(spellings.get(core, name), name, key=len)
    return [spellings[core] for core, _ in weights.most_common(most)]


def _kind(words: list[str], personal: bool) -> NameKind:
    if place_called(" ".join(words)):
        return NameKind.PLACE
    lower = [word.lower() for word in words]
    if len(words) > 1 and (lower[-1] in LEGAL_FORMS or not _ORGANISATION_WORDS.isdisjoint(lower)):
        return NameKind.ORGANISATION
    return NameKind.PERSON if personal else NameKind.OTHER
