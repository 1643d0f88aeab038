"""What a party's name is made of: a core, a legal form and perhaps a ticker; and when one name shortens another."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

# "( HPQ.N )", "(NASDAQ: AAPL)", and the bare "MER.N" or "[CBS.UL]" that wire text leaves for delisted firms.
_RIC = r"[A-Z0-9][A-Za-z0-9_]{0,7}\.[A-Z]{1,2}\b"
TICKER = re.compile(
    rf"\( ?(?P<ric>{_RIC})(?:[:,][^()\n]{{0,60}})? ?\)"
    r"|\((?:NYSE|NASDAQ|Nasdaq|OTC|TSX|CSE|LSE|ASX|NSE|BSE|AIM)[\w .-]{0,16}: ?"
    r"(?P<listed>[A-Z][A-Z0-9.]{0,9})[^()\n]{0,60}\)"
    rf"|(?<= )[\[<]?(?P<bare>(?=[A-Z0-9]{{2}}){_RIC})(?!\.[A-Z]\b)[\]>]?"
)

# Two firms may share a core, as Merck & Co and Merck KGaA do; forms of one family are used loosely for one firm.
_FAMILIES = {
    "us": "na inc incorporated corp corporation co cos company companies llc lp llp",
    "uk": "ltd limited plc pvt pte pty bhd pcl",
    "eu": "ag se kgaa gmbh sa sas sca nv bv spa ab asa as oyj oy oao ojsc pjsc jsc ltda cie sab",
}
LEGAL_FORMS = {form: family for family, forms in _FAMILIES.items() for form in forms.split()}
_TRAILING = frozenset({"group", "holding", "holdings", "groep", "and", "the"})
CONNECTORS = frozenset({"of", "and", "the", "for", "de", "del", "da", "do", "du", "di", "des", "la", "van", "von"})
_WORD = re.compile(r"[^\W_]+")
_DOT_COM = re.compile(r"\.com\b")
_INITIALS = re.compile(r"of|[A-Za-z]")
_CAPITALS = re.compile(r"[A-Z][a-z]*|[a-z]+|\d+")


Item = TypeVar("Item")


class NameParts(NamedTuple):
    words: tuple[str, ...]
    family: str | None

    @property
    def core(self) -> str:
        """Equal for spellings that differ in case, accents, spacing, punctuation or legal form."""
        return "".join(word for word in self.words if word != "and") or "and"


def name_words(name: str) -> list[str]:
    """In lower case, without accents or punctuation; never empty."""
    if not name.isascii():
        name = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    plain = _DOT_COM.sub(" com", name.casefold()).replace("a/s", "as").replace("&", " and ")
    return _WORD.findall(plain.replace(".", "").replace("'", "").replace("’", "")) or [name.encode().hex()]


@lru_cache(maxsize=1 << 17)
def parse_name(name: str) -> NameParts:
    words = name_words(name)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    family = None
    while len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] in _TRAILING or words[-1] == "private"):
        family = family or LEGAL_FORMS.get(words[-1])
        words.pop()
    return NameParts(tuple(words), family)


def ticker_in(match: re.Match[str]) -> str:
    """A US listing is its bare symbol, as in the SEC's list; any other keeps its exchange."""
    return match["listed"] or re.sub(r"[a-z]?\.(?:N|O|OQ|A|PK|OB)$", "", match["ric"] or match["bare"])


def starts_with(short: str, full: str) -> bool:
    """As "Goldman" starts "Goldman Sachs Group Inc"."""
    few, many = parse_name(short).words, parse_name(full).words
    return len(few) < len(many) and many[: len(few)] == few


def ends_with(short: str, full: str) -> bool:
    """As "Lilly" ends "Eli Lilly and Co"; "America" does not end "Bank of America"."""
    few, many = parse_name(short).words, parse_name(full).words
    return len(few) < len(many) and many[-len(few) :] == few and many[-len(few) - 1] not in CONNECTORS


def abbreviates(short: str, full: str) -> bool:
    """Initials, as "HP", "J&J" and "BofA" are; or clipped words, as "StanChart", "Citi" and "Glaxo" are."""
    few, many = parse_name(short), parse_name(full)
    if len(few.core) < 2 or len(few.core) >= len(many.core) or few.core[0] != many.core[0]:
        return False
    chunks = [chunk.lower() for chunk in _CAPITALS.findall(short)]
    if len(chunks) == 1:
        return len(few.core) >= 4 and len(many.words) == 1 and many.core.startswith(few.core)
    words = [word.lower() for word in _CAPITALS.findall(full)]
    return _clips(chunks, words) or _clips([chunk.lower() for chunk in _INITIALS.findall(short)], words)


def _clips(chunks: list[str], words: list[str]) -> bool:
    """Each chunk begins the next word; connectors and legal forms may be passed over."""
    if not words:
        return not chunks
    if chunks and words[0].startswith(chunks[0]) and _clips(chunks[1:], words[1:]):
        return True
    return (words[0] in CONNECTORS or words[0] in LEGAL_FORMS or words[0] in _TRAILING) and _clips(chunks, words[1:])


def _initial_pairs(name: str) -> list[str]:
    """What an abbreviation of the name may begin with: its first letter, and that of one of the next words."""
    first, *others = [chunk[0].lower() for chunk in _CAPITALS.findall(name)] or [""]
    return [f"{first} {other}" for other in others[:3]]


class NameIndex(Generic[Item]):
    """Finds the items whose name a given one could equal or shorten, so that a long list of deals stays linear."""

    def __init__(self) -> None:
        self._items: defaultdict[str, list[tuple[int, Item]]] = defaultdict(list)
        self._count = 0

    def add(self, name: str, item: Item) -> None:
        parts = parse_name(name)
        self._count += 1
        for handle in {
            parts.core[:3],
            parts.words[0],
            parts.words[-1],
            "-".join(parts.words[-2:]),
            *_initial_pairs(name),
        }:
            self._items[handle].append((self._count, item))

    def near(self, name: str) -> list[Item]:
        """In the order of adding."""
        parts = parse_name(name)
        handles = {parts.core[:3], parts.words[0], "-".join(parts.words[-2:]), *_initial_pairs(name)[:1]}
        found = dict(pair for handle in handles for pair in self._items.get(handle, ()))
        return [found[number] for number in sorted(found)]
