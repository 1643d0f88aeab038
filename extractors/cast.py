"""The parties of one document: which of its names stand for the same one, and the fullest name of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..documents.language import Language
from ..documents.span import Span
from .name_cues import NAME_CUES
from .names import (
    CONNECTORS,
    LEGAL_FORMS,
    TICKER,
    NameIndex,
    abbreviates,
    ends_with,
    parse_name,
    starts_with,
    ticker_in,
    unaccented,
)
from .places import place_called

_NAME_WORD = re.compile(r"(?:[A-ZÀ-Þ]|\d+[A-Z]|[ei][A-Z])[\w&.'’+-]*(?<!['’]s)|&")
_POSSESSIVE = re.compile(r"\.?(?:['’]s?)? ?")
_CAPITAL = re.compile(r"[A-ZÀ-Þ]|\w\.\w")
_COMMON_WORD = re.compile(r"(?<![\w'’])(?!with\b|from\b|into\b|[mb]illion)[a-z]{4}")
_MID_SENTENCE = re.compile(r"(?<=[a-zà-ÿ,] )[A-ZÀ-Þ]\w+")
_LETTERS = re.compile(r"\w+")
# Too long for an abbreviation such as "Bros." or "Wm.".
_ENDS_SENTENCE = re.compile(r"[^\W\d]{5,}\.")
_LONGEST_NAME = 8


@dataclass(eq=False, slots=True)
class Member:
    name: str
    ticker: str | None = None
    aliases: set[str] = field(default_factory=set[str])


@dataclass(frozen=True, slots=True)
class _Introduction:
    """One way to read the capitalised words before a legal form, ticker or short name."""

    span: Span
    name: str
    ticker: str | None
    short: str | None


class Cast:
    """Built from the names that the encoder pointed at; `member` gives the same object for every name of a party."""

    def __init__(
        self,
        text: str,
        body_start: int,
        mentions: Iterable[Span],
        opposed: Iterable[tuple[Span, Span]],
        issuer: str | None,
        language: Language = Language.ENGLISH,
    ) -> None:
        """`opposed` pairs stand on two sides of one deal, so they are not both short for one name."""
        self._text, self._body_start = text, body_start
        self._cues, self._is_portuguese = NAME_CUES[language], language == Language.PORTUGUESE
        self._introductions = NameIndex[_Introduction]()
        self._defined: defaultdict[str | None, list[str]] = defaultdict(list)
        for introduction in self._introduce():
            self._introductions.add(introduction.name, introduction)
            self._defined[introduction.short].append(introduction.name)
        self._admitted = NameIndex[str]()
        written = {span: self._with_legal_form(span).of(text) for span in mentions}
        self._opposed = {(written[one], written[other]) for one, other in opposed}
        self._names = dict(_whole_names(written, text, issuer, language))
        self._ending_at = {self._with_legal_form(span).end: name for span, name in self._names.items()}
        self._known_as: defaultdict[str, list[int]] = defaultdict(list)
        for match in self._cues.known_as.finditer(text):
            self._known_as[match["name"]].append(match.start())
        self._members: dict[str, Member] = {}
        for name in _longest_first(self._names.values()):
            self._admit(name)
        # Where every word of a headline has a capital, only the body can show that some are a name.
        if not _COMMON_WORD.search(text, 0, body_start) and len(text) > 3 * body_start:
            body = text[body_start:].casefold()
            for span in [span for span in self._names if span.end <= body_start]:
                if self._cues.legal_tail.sub("", self.member(span).name).casefold() not in body:
                    del self._names[span]

    def is_named(self, mention: Span) -> bool:
        """False for a description, and for "we" in a document whose author is unknown."""
        return mention in self._names

    def member(self, mention: Span) -> Member:
        return self._members[self._names[mention]]

    def _admit(self, name: str) -> None:
        member = self._known(name) or self._introduced(name) or Member(name)
        member = self._members.get(member.name, member)
        if any(self._are_opposed(name, other) for other in member.aliases):
            member = Member(name)
        for known in dict.fromkeys((name, member.name)):
            self._members[known] = member
            self._admitted.add(known, known)
        if name != member.name:
            member.aliases.add(name)

    def _are_opposed(self, name: str, other: str) -> bool:
        is_opposed = (name, other) in self._opposed or (other, name) in self._opposed
        return is_opposed and parse_name(name).core != parse_name(other).core and not abbreviates(name, other)

    def _with_legal_form(self, span: Span) -> Span:
        tail = self._cues.legal_tail.match(self._text, span.end)
        return Span(span.start, tail.end()) if tail else span

    def _known(self, name: str) -> Member | None:
        """The party that a longer mention has already brought in."""
        parts = parse_name(name)
        near = {known: self._members[known] for known in self._near(name)}
        for known, member in near.items():
            other = parse_name(known)
            if other.core == parts.core and (parts.family is None or other.family in (None, parts.family)):
                return member
        if place_called(name) or parts.family:
            return None
        for full in self._defined[name]:
            if full in self._members and (name.isupper() or (self._is_portuguese and _spells(name, full))):
                return self._members[full]
        for end in self._known_as[name]:
            if full := self._ending_at.get(end):
                return self._members.get(full)
            # "The company, known as SpaceX" renames one named before, and a nickname opens with a word of the name.
            earlier = {self._members.get(full) for at, full in self._ending_at.items() if at < end and full != name}
            renamed = [member for member in earlier if member and _opens_with_word_of(name, member.name)]
            if len(renamed) == 1:
                return renamed[0]
        fitting = [member for member in dict.fromkeys(near.values()) if self._shortens(name, member.name)]
        if len(fitting) == 1 and (self._abbreviates(name, fitting[0].name) or not self._has_own_introduction(name)):
            return fitting[0]
        return None

    def _near(self, name: str) -> list[str]:
        return self._admitted.near(name) + (self._admitted.near(name.upper()) if self._is_portuguese else [])

    def _abbreviates(self, short: str, full: str) -> bool:
        """Portuguese writes initials that can be said as a word with one capital: "Cade"."""
        is_word = self._is_portuguese and 3 < len(short) < 8 and short.isalpha()
        return abbreviates(short, full) or (is_word and abbreviates(short.upper(), full))

    def _has_own_introduction(self, name: str) -> bool:
        """Whether the name is introduced apart, and not only as the end of a longer one."""
        core, near = parse_name(name).core, self._introductions.near(name)
        longer = {i.span.end for i in near if i.name in self._members and len(i.name) > len(name)}
        return any(parse_name(i.name).core == core and i.span.end not in longer for i in near)

    def _introduced(self, name: str) -> Member | None:
        parts = parse_name(name)
        if place_called(name):
            return None
        near = self._introductions.near(name)
        same = [
            i
            for i in near
            if parse_name(i.name).core == parts.core and parts.family in (None, parse_name(i.name).family)
        ]
        if not same and parts.family is None:
            same = [i for i in near if not ends_with(name, i.name) and self._shortens(name, i.name)]
            if self._is_portuguese:  # "a Liquigás da Petrobras (PETR4)" names an owner
                same = [i for i in same if not i.name.startswith((f"{name} d", f"{name} e "))]
            if len({parse_name(i.name).core for i in same}) > 1:
                return None
        if not same:
            return None
        shorts = {i.short for i in same if i.short and (abbreviates(i.short, i.name) or starts_with(i.short, i.name))}
        return Member(same[0].name, next((i.ticker for i in same if i.ticker), None), shorts)

    def _shortens(self, short: str, full: str) -> bool:
        abbreviated = self._abbreviates(short, full)
        if abbreviated and not full.startswith(short):
            return True
        if not (abbreviated or starts_with(short, full) or ends_with(short, full)):
            return False
        # Writers give the full name first: "Google" before "Google Ventures", or "Vale" before "Valemax", is another.
        alone = next(_places_of(short, self._text, self._body_start), None)
        whole = self._text.find(self._cues.legal_tail.sub("", full), self._body_start)
        return alone is None or 0 <= whole <= alone

    def _introduce(self) -> Iterator[_Introduction]:
        text = self._text
        ends: dict[int, tuple[str | None, str | None]] = {}
        for match in self._cues.introduction.finditer(text):
            if match["short"]:
                ends[match.start()] = (None, match["short"])
            elif not self._cues.legal_tail.match(text, match.end()):
                ends[match.end()] = (None, None)
        for match in TICKER.finditer(text):
            before = text[max(match.start() - 5, 0) : match.start()]
            end = match.start() - next(len(before) - n for n in range(6) if _POSSESSIVE.fullmatch(before, n))
            end += self._is_portuguese and text.startswith("S.A.", end - 3)
            ends[end] = (ticker_in(match), ends.get(end, (None, None))[1])
        for end, (ticker, short) in sorted(ends.items()):
            for start in self._name_starts(end):
                yield _Introduction(Span(start, end), text[start:end], ticker, short)

    def _name_starts(self, end: int) -> Iterator[int]:
        """Each capitalised word to the left, up to the end of another name."""
        line = self._text[max(end - 120, 0) : end].rpartition("\n")[2]
        at, named = end, False
        for word in reversed(line.split(" ")[-_LONGEST_NAME:]):
            if named and _ENDS_SENTENCE.fullmatch(word):
                return
            at -= len(word)
            bare = word.replace(".", "").rstrip(",").lower()
            if bare in LEGAL_FORMS:
                if named:
                    return
            elif word not in CONNECTORS and word != "&":
                if not _NAME_WORD.fullmatch(word if named else word.rstrip(",")):
                    return
                named = True
                yield at
            at -= 1


def _places_of(words: str, text: str, start: int) -> Iterator[int]:
    """Where the words stand whole; compiling a pattern for each name takes longer."""
    at = text.find(words, start)
    while at >= 0:
        if not _LETTERS.search(text[at - 1 : at] + text[at + len(words) : at + len(words) + 1]):
            yield at
        at = text.find(words, at + 1)


def _opens_with_word_of(short: str, full: str) -> bool:
    return any(len(word) > 3 and short.startswith(word) for word in _LETTERS.findall(full))


def _spells(short: str, full: str) -> bool:
    """As "Anatel" and "Petrobras" take their letters, in order, from the full name."""
    few, many = unaccented(short).lower(), unaccented(full).lower()
    letters = iter(many)
    return few[0] == many[0] and all(letter in letters for letter in few)


def _longest_first(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (-len(name), name))


def _whole_names(
    written: dict[Span, str], text: str, issuer: str | None, language: Language
) -> Iterator[tuple[Span, str]]:
    """A mention that is part of a longer one's name takes that name; one that is no name is left out."""
    with_word: defaultdict[str, list[str]] = defaultdict(list)
    for name in _longest_first(written.values()):
        for word in set(_LETTERS.findall(name)):
            with_word[word].append(name)
    uses, cues = Counter(_LETTERS.findall(text)), NAME_CUES[language]
    # Portuguese gives a capital inside a sentence to names alone, and many are plain words too: "Caixa", "Vale".
    proper = set(_MID_SENTENCE.findall(text)) if language == Language.PORTUGUESE else ()
    for span, part in written.items():
        wholes = min((with_word[word] for word in _LETTERS.findall(part)), key=len, default=[])
        name = next((whole for whole in wholes if _lies_in(span, whole, text)), part)
        if cues.speaker.fullmatch(name.lower()):
            name = issuer or ""
        is_common_noun = name.istitle() and name.isalpha() and uses[name.lower()] > uses[name] and name not in proper
        if (
            _CAPITAL.search(name)
            and name.lower() not in LEGAL_FORMS
            and not (is_common_noun or cues.no_party.fullmatch(name))
        ):
            yield span, name


def _lies_in(span: Span, name: str, text: str) -> bool:
    """Whether the span is all or part of an occurrence of the name."""
    return text.find(name, max(span.end - len(name), 0), span.start + len(name)) >= 0
