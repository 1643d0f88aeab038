"""Signs that a run of words is no prose.

These read every sentence of a report. `re` skips ahead only if a pattern begins with one set of characters, or each
of its branches with a plain character; so they do, and then look behind.
"""

import re

_NOTE = re.compile(r"Notes?:|(?:Further|More|Full) (?:details|information)\b")
# Addresses, printers' marks, forms, references to pages, and the heads of columns and of pages.
_FURNITURE = re.compile(
    r"www\.|https?:|\.(?:com/|indd|qx[dp]|\.{3})|@(?<=\w@)\w|☐|☑|☒|\||ages? (?:(?<=\b[Pp]age )|(?<=\b[Pp]ages ))\d"
    r"|£[‘’']?000\b|\$[‘’']?000\b|€[‘’']?000\b|"
    + "|".join(
        f"{tab} (?:Governance|Financial [Ss]tatements|Strategic)"
        for tab in ("Strategic [Rr]eport", "Governance", "Overview")
    )
)
_SPACED_LETTERS = re.compile(r" [A-Za-z] (?<=\b[A-Za-z] ..)(?:[A-Za-z] ){2}")
_INNER_CAPITAL = re.compile(r"[A-Z](?<=[a-z].)")
_SMALL_CAPITALS = re.compile(r"[a-z][A-Z]{2,}[a-z][A-Z]|\b[a-z]{2,}[A-Z][a-z]* [a-z]+[A-Z]")
_ROW = re.compile(r"(?:(?<!\S)(?!\((?:19|20)\d\d)[(£$€]{0,2}\d[\d,.]*[%)mp]{0,2}(?<![,.]) ){3}")


def is_debris(text: str, figures: int) -> bool:
    """`figures` counts the numbers in `text`."""
    return bool(
        _NOTE.match(text)
        or _FURNITURE.search(text)
        or _SPACED_LETTERS.search(text)
        or (_INNER_CAPITAL.search(text) and _SMALL_CAPITALS.search(text))
        or (figures >= 3 and _ROW.search(text))
    )
