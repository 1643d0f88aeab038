"""The words of each language that introduce a name in a document, or stand in for one."""

import re
from typing import NamedTuple

from ..documents.language import Language
from .names import LEGAL_FORMS


class NameCues(NamedTuple):
    legal_tail: re.Pattern[str]
    # A name is introduced where a legal form, a ticker or a bracketed short name follows it.
    introduction: re.Pattern[str]
    known_as: re.Pattern[str]
    # A law, or what is left of a name when its own words are gone.
    no_party: re.Pattern[str]
    # What the author of a release or a report calls itself, in lower case.
    speaker: re.Pattern[str]


def _english() -> NameCues:
    forms = "|".join(sorted(LEGAL_FORMS, key=len, reverse=True))
    form = rf"(?=[A-Z]|plc)(?!As\b)(?i:{forms})\b(?![-’'](?!s\b))"
    short = r"""\((?:the |or )?["“]?(?P<short>[A-Z][\w&.-]*(?: [A-Z][\w&.-]*){0,2}),?["”]?(?:\)| or )"""
    return NameCues(
        re.compile(rf"(?: Group| Holdings?)*(?:,| &| and)? {form}(?:\.?,? {form})*"),
        re.compile(rf" (?:{form}|{short})"),
        re.compile(
            r"\.?, (?:which (?:is )?)?(?:also |better )?(?:known|trades|trading|doing business) as "
            r"(?P<name>[A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3})"
        ),
        re.compile(r".* Act|(?:Holdings?|Group|Bank|Capital|Partners)(?: (?:Inc|Corp|Co|Ltd|LLC|LP))?"),
        re.compile(r"(?:the )?(?:we|our|group|company|corporation)"),
    )


def _portuguese() -> NameCues:
    forms = "|".join(sorted(LEGAL_FORMS, key=len, reverse=True))
    form = rf"(?:S\.A\b\.?|S/A\b|(?=[A-Z]|plc)(?!(?:As|Na|Se)\b)(?i:{forms})\b(?![-’']))"
    word = r"[A-ZÀ-Þ][\w&.-]*"
    short = rf"""\( ?(?:[ao] |ou )?["“]?(?P<short>{word}(?: {word}){{0,2}}),?["”]?(?: ?\)| ou )"""
    return NameCues(
        re.compile(rf"(?: Group| Holdings?| Participações)*(?:,| &)? {form}(?:\.?,? {form})*"),
        re.compile(rf" (?:{form}|{short})"),
        re.compile(
            r"\.?, (?:que (?:é|opera|atua) )?(?:também |mais )?(?:conhecid[oa] como|sob a marca) "
            r"(?P<name>[A-ZÀ-Þ][\w&-]*(?: [A-ZÀ-Þ][\w&-]*){0,3})"
        ),
        re.compile(r"Lei .*|(?:Holdings?|Banco|Fundo|Capital|Participações|Cia|S[./]A)\.?(?: (?:S[./]?A|Ltda)\.?)?"),
        re.compile(r"(?:[ao] )?(?:nós|grupo|companhia|empresa|sociedade|emissora)"),
    )


NAME_CUES = {Language.ENGLISH: _english(), Language.PORTUGUESE: _portuguese()}
