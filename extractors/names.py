"""What a party's name is made of: a core, a legal form and perhaps a ticker; and when one name shortens another."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

# "( HPQ.N )", "(NASDAQ: AAPL)", and the bare "MER.N" or "[CBS.UL]" that wire text leaves for delisted firms.
_RIC = r"[A-Z0-9][A-Za-z0-9_]{0,7}\.[A-Z]{1,2}\b"
# São Paulo's symbols end in the class of share: "PETR4", "SANB11", "B3SA3".
B3_SYMBOL = r"[A-Z][A-Z0-9][A-Z]{2}(?:11|3[1-59]|[3-8])"
TICKER = re.compile(
    r"(?=[(\[<A-Z0-9])(?:"  # one test spares most letters the four branches
    rf"\( ?(?P<ric>{_RIC})(?:[:,][^()\n]{{0,60}})? ?\)"
    r"|\((?:NYSE|NASDAQ|Nasdaq|OTC|TSX|CSE|LSE|ASX|NSE|BSE|AIM)[\w .-]{0,16}: ?"
    r"(?P<listed>[A-Z][A-Z0-9.]{0,9})[^()\n]{0,60}\)"
    rf"|\( ?(?:(?:SA|BVMF|BOV|B3|BDR|(?:BM&F ?)?B(?:OVESPA|ovespa)) ?: {{0,2}})?(?P<b3>{B3_SYMBOL})B?"
    rf"(?: {{0,2}}[;,/][^()\n]{{0,60}}|(?: e)? {B3_SYMBOL})? ?\)"
    rf"|(?<= )[\[<]?(?P<bare>(?=[A-Z0-9]{{2}}){_RIC})(?!\.[A-Z]\b)[\]>]?)"
)

# Two firms may share a core, as Merck & Co and Merck KGaA do; forms of one family are used loosely for one firm.
_FAMILIES = {
    "us": "na inc incorporated corp corporation co cos company companies llc lp llp",
    "uk": "ltd limited plc pvt pte pty bhd pcl",
    "eu": "ag se kgaa gmbh sa sas sca nv bv spa ab asa as oyj oy oao ojsc pjsc jsc ltda eireli cie sab",
}
LEGAL_FORMS = {form: family for family, forms in _FAMILIES.items() for form in forms.split()}
_TRAILING = frozenset({"group", "holding", "holdings", "groep", "participacoes", "and", "the"})
CONNECTORS = frozenset("of and the for de del da das do dos du di des la van von".split())
_PASSED_OVER = CONNECTORS | LEGAL_FORMS.keys() | _TRAILING | {"e"}
_WORD = re.compile(r"[^\W_]+")
_DOT_COM = re.compile(r"\.com\b")
_SOCIEDADE_ANONIMA = re.compile(r"\bs/a\b|(?<= )s\. a\.?$")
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


def unaccented(name: str) -> str:
    if name.isascii():
        return name
    return "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))


def name_words(name: str) -> list[str]:
    """In lower case, without accents or punctuation; never empty."""
    plain = _DOT_COM.sub(" com", unaccented(name).casefold()).replace("a/s", "as").replace("&", " and ")
    if "s/a" in plain or "s. a" in plain:
        plain = _SOCIEDADE_ANONIMA.sub("sa", plain)
    return _WORD.findall(plain.replace(".", "").replace("'", "").replace("’", "")) or [unaccented(name).encode().hex()]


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
    """A US or Brazilian listing is its bare symbol, as in the SEC's and B3's lists; any other keeps its exchange."""
    symbol = match["listed"] or match["b3"]
    return symbol or re.sub(r"[a-z]?\.(?:N|O|OQ|A|PK|OB)$|(?<=\d)\.SA$", "", match["ric"] or match["bare"])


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
    short, full = unaccented(short), unaccented(full)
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
    return words[0] in _PASSED_OVER and _clips(chunks, words[1:])


def _initial_pairs(name: str) -> list[str]:
    """What an abbreviation of the name may begin with: its first letter, and that of one of the next words."""
    first, *others = [chunk[0].lower() for chunk in _CAPITALS.findall(unaccented(name))] or [""]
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
