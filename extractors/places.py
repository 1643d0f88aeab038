"""Countries and states as parties: a government is not the company whose name begins with it."""

import re
from functools import lru_cache

from ..documents.language import Language
from . import place_words_pt
from .names import name_words, parse_name

_SAME = {
    "United States": ("U.S.", "US", "USA", "United States of America"),
    "United Kingdom": ("UK", "U.K.", "Britain", "Great Britain"),
    "European Union": ("EU",),
    "United Arab Emirates": ("UAE",),
}
_OTHERS = """
Abu_Dhabi Afghanistan Alabama Alaska Algeria America Angola Argentina Arizona Australia Austria Bahrain Bangladesh
Beijing Belarus Belgium Berlin Bolivia Boston Brazil Brussels Bulgaria California Canada Chicago Chile China Colombia
Colorado Connecticut Croatia Cuba Cyprus Delaware Delhi Denmark Detroit Dubai Ecuador Egypt Ethiopia Europe Finland
Florida France Georgia Germany Ghana Greece Gujarat Hong_Kong Hungary Iceland Illinois India Indiana Indonesia Iran
Iraq Ireland Israel Italy Japan Jordan Kazakhstan Kentucky Kenya Korea Kuwait Latvia Lebanon Libya London Louisiana
Luxembourg Maharashtra Malaysia Maryland Massachusetts Mexico Michigan Minnesota Mississippi Missouri Morocco Moscow
Nepal Netherlands Nevada New_Jersey New_York New_Zealand Nigeria North_Carolina Norway Ohio Oklahoma Oman Ontario
Oregon Pakistan Panama Pennsylvania Peru Philippines Poland Portugal Qatar Quebec Romania Russia Saudi_Arabia Scotland
Serbia Shanghai Singapore Slovenia South_Africa South_Korea Spain Sri_Lanka Sweden Switzerland Taiwan Texas Thailand
Tokyo Tunisia Turkey Uganda Ukraine Utah Venezuela Vietnam Virginia Washington Wisconsin Zambia Zimbabwe
"""
_NATIONALITIES = """
African American Argentine Asian Australian Austrian Belgian Brazilian British Canadian Chilean Chinese Czech Danish
Dutch Egyptian European Finnish French German Greek Hungarian Icelandic Indian Indonesian Iranian Iraqi Irish Israeli
Italian Japanese Korean Kuwaiti Latin Malaysian Mexican Nigerian North Norwegian Polish Portuguese Qatari Russian Saudi
Scottish South Spanish Swedish Swiss Taiwanese Thai Turkish Ukrainian Venezuelan
"""
_ADJECTIVES = frozenset(_NATIONALITIES.split())
_AGENCY_WORDS = frozenset(
    "administration agency army attorney bureau commission comptroller congress department fed federal force "
    "government ministry navy office pentagon program reserve revenue treasury "
    "agencia comissao exercito governo marinha ministerio prefeitura procuradoria secretaria tesouro".split()
)
_PLACES = {parse_name(name).core: name.replace("_", " ") for name in _OTHERS.split()} | {
    parse_name(name).core: usual for usual, others in _SAME.items() for name in (usual, *others)
}
_PLACES |= {
    "".join(name_words(name)): usual
    for usual, others in place_words_pt.NAMES.items()
    for name in (usual, *others)
    if name not in place_words_pt.SPELLED_EXACTLY
}
_SPELLED_EXACTLY = {
    name.casefold(): usual
    for usual, others in place_words_pt.NAMES.items()
    for name in (usual, *others)
    if name in place_words_pt.SPELLED_EXACTLY
}
_GOVERNMENT_OF = re.compile(r"(?i)(?:governo d[aeo]s? )?(?:estado d[aeo] )?")


def place_called(name: str) -> str | None:
    """The usual English name of the country, state or big city, if that is all that `name` says, in either language."""
    name = _GOVERNMENT_OF.sub("", name, count=1) or name
    if exact := _SPELLED_EXACTLY.get(name.casefold()):
        return exact
    words = name_words(name)
    return _PLACES.get("".join(words[words[0] == "the" : -1 if words[-1] == "government" else None]))


def is_nationality(words: str, language: Language = Language.ENGLISH) -> bool:
    """As "Swiss", "South Korean" and "norte-americana" are."""
    if language == Language.PORTUGUESE:
        # Only a sentence's first word has a capital, and "Americanas" is a retailer.
        return words.lower() in place_words_pt.NATIONALITIES and (words.islower() or not words.endswith("as"))
    return _ADJECTIVES.issuperset(words.replace("-", " ").split())


@lru_cache(maxsize=1 << 16)
def is_government(name: str) -> bool:
    """A country, or what reads as the name of one of its bodies."""
    parts = parse_name(name)
    return bool(place_called(name)) or (parts.family is None and not _AGENCY_WORDS.isdisjoint(parts.words))
