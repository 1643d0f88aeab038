"""What a name says of its bearer before any other name is looked at."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..documents.relation import EntityType, Named
from ..extractors.names import B3_SYMBOL, CONNECTORS, NameParts, name_words, parse_name
from ..extractors.places import is_government, place_called

_TYPED = re.compile(r"(.*) ‹(person|place)(?: in ([0-9a-f]+))?›", re.DOTALL)
_TITLES = frozenset("mr mrs ms miss dr dra prof sir lord lady dame sr sra senhor senhora dom dona".split())
_GENERATIONS = frozenset("jr sr junior ii iii filho neto".split())
# PETR3 and PETR4 are two classes of one firm's shares. Reuters adds ".SA".
_B3 = re.compile(rf"{B3_SYMBOL}(?:\.SA)?")


class Sense(NamedTuple):
    """A core under one family of legal forms, or under none; or that of a place, or of a person."""

    core: str
    family: str = ""

    @property
    def is_place(self) -> bool:
        return self.family == "place"

    @property
    def is_person(self) -> bool:
        return self.family.startswith("person")


def stored_name(named: Named, document: str) -> str:
    """The name of a person or a place says so, and one that could be anybody's also says whose document it is."""
    if named.type == EntityType.ORGANISATION:
        return named.name
    is_bare = named.type == EntityType.PERSON and _is_bare(named.name)
    return f"{named.name} ‹{named.type}{f' in {document}' if is_bare else ''}›"


def spoken(name: str) -> str:
    """A stored name as the document has it."""
    typed = _typed(name)
    return typed[1] if typed else name


def _typed(name: str) -> re.Match[str] | None:
    return _TYPED.fullmatch(name) if name.endswith("›") else None


@lru_cache(maxsize=1 << 17)
def slug_of(name: str) -> str:
    """No word has an underscore, so a person's or a place's slug is never an organisation's."""
    if typed := _typed(name):
        return "_".join(filter(None, (slug_of(typed[1]), typed[2], typed[3])))
    return "-".join(name_words(name))


@lru_cache(maxsize=1 << 17)
def sense_of(name: str) -> Sense:
    if typed := _typed(name):
        plain = sense_of(typed[1])
        if typed[2] == EntityType.PLACE:
            return plain if plain.is_place else Sense("".join(name_words(typed[1])) + "_place", "place")
        # A full name shares its core with a deal's party of that name, which may be this person.
        words = _person_words(typed[1])
        return Sense(slug_of(name) if typed[3] else _core(words), f"person {''.join(words)}")
    if place := place_called(name):
        return Sense(parse_name(place).core, "place")
    parts = parse_name(name)
    words = list(parts.words)
    if is_government(name) and len(words) > 1:
        # "U.S. Department of Justice", "Justice Department"
        words = words[words[0] == "us" :]
        if words[:2] == ["department", "of"]:
            words = [word for word in words[2:] if word != "the"] + ["department"]
        if words == ["treasury", "department"]:
            words.pop()
    if len(words) == 3 and len(words[1]) == 1 and ". " in name:
        del words[1]  # a person's middle initial
    return Sense(_core(words), parts.family or "")


def may_be_person(name: str, person: Sense) -> bool:
    return person.family == f"person {''.join(_person_words(name))}"


def openings_of(name: str) -> list[str]:
    """The cores of the shorter names that an organisation's name begins with."""
    words = () if _typed(name) else parse_name(name).words
    return [_core(words[:length]) for length in range(1, len(words))]


def short_core(alias: str, name: str) -> str:
    """The core of an organisation's alias if it is the shorter, which is when it shows what a name means."""
    if _typed(name):
        return ""
    short = sense_of(alias).core
    return short if len(short) < len(sense_of(name).core) else ""


def is_b3_ticker(text: str) -> bool:
    return bool(_B3.fullmatch(text))


def listing_of(name: str, ticker: str) -> str:
    """What all tickers of one firm have in common; empty if there is none. A name may itself be a B3 ticker."""
    b3 = _B3.fullmatch(ticker or name)
    return f"{b3[0][:4]}.SA" if b3 else ticker


def _core(words: Sequence[str]) -> str:
    """In a long name, plurals come and go: "Kraft Food", "Kraft Foods"."""
    is_long = sum(map(len, words)) > 8
    return NameParts(tuple(word.removesuffix("s") if is_long and len(word) > 4 else word for word in words), None).core


def _person_words(name: str) -> list[str]:
    """Without titles and a middle initial."""
    words = name_words(name)
    while len(words) > 1 and words[0] in _TITLES:
        del words[0]
    if len(words) == 3 and len(words[1]) == 1:
        del words[1]
    return words


@lru_cache(maxsize=1 << 16)
def _is_bare(name: str) -> bool:
    return (
        sum(len(word) > 1 and word not in CONNECTORS and word not in _GENERATIONS for word in _person_words(name)) < 2
    )
