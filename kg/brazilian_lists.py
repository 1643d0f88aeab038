"""The names that news uses for a company that the CVM or B3 lists in capitals and abbreviations."""

import re

from ..extractors.places import place_called

_WHOLE_WORDS = {"BCO": "BANCO", "CIA": "COMPANHIA", "PART": "PARTICIPAÇÕES", "PARTIC": "PARTICIPAÇÕES"}
_ABBREVIATION = re.compile(rf"\b({'|'.join(_WHOLE_WORDS)})\b\.? ?")
# B3 leaves the article out: "BCO BRASIL".
_NO_ARTICLE = re.compile(r"^BANCO (?=BRASIL\b|ESTADO\b|NORDESTE\b)")
# "PETRÓLEO BRASILEIRO S.A. - PETROBRAS", "EDP - ENERGIAS DO BRASIL S.A."
_TWO_NAMES = re.compile(r"(?P<legal>.+ S[./]?A\b\.?) ?-? (?P<short>\w{3,})|(?P<first>\w{3,}) - (?P<second>.+ .+)")
_STANDING = re.compile(r"(?i)(?: ?[-–] ?| \(?)(?:em (?:recupera[cç][aã]o|liquida[cç][aã]o)|falida\b|massa falida).*")


def brazilian_names(names: list[str]) -> list[str]:
    """The listed names, then what they stand for. A trading name that is a place, as "BRASIL" is, is left out."""
    found = [names[0], *(name for name in names[1:] if not place_called(name))]
    for name in tuple(found):
        name = _STANDING.sub("", name) or name
        parts = [name]
        if two := _TWO_NAMES.fullmatch(name):
            parts += [two["legal"] or two["second"]]
            # After the legal form may come a line of business as well as a short name, which shares its initial.
            parts += [short for short in (two["short"], two["first"]) if short and short[0] == parts[1][0]]
        for part in parts:
            whole = _ABBREVIATION.sub(lambda word: _WHOLE_WORDS[word[1]] + " ", part).rstrip()
            whole = _NO_ARTICLE.sub("BANCO DO ", whole)
            found += [known for known in (part, whole, whole.removeprefix("GRUPO ")) if not place_called(known)]
    return found
