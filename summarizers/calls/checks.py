"""Holds a bullet against the passage that it cites. A bullet with a fault is never shown."""

import re
from dataclasses import replace
from decimal import Decimal

from ...documents.figure import Basis, FiscalPeriod
from .call import Statement
from .facts import Fact, Role, Sentence
from .metrics import COMMON_NAMES
from .periods import Stretch, resolve
from .quantities import fold

_WORD = re.compile(r"[a-z][a-z&]*")
_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# Words that a bullet may bring of its own, since the rules for facts check what they claim.
_HOUSE_STYLE = frozenset(
    "a an the of to in for and or on at is was were are be by its s from with as per share earnings loss revenue sales "
    "rose fell up down versus compared about sees expects expected view range between adjusted items excluding net "
    "income quarterly dividend capital expenditures ffo growth increase decrease decline company will guidance outlook "
    "negative approximately anticipates forecasts".split()
)
# Words that it may bring if the passage says the same in its own way.
_SAME_CLAIM = {
    "raises": r"\b(?:rais|increas|boost|lift)\w+[^.]{0,80}(?:guid|outlook|range|forecast|dividend|expect|estimate)",
    "increases": r"\b(?:rais|increas)",
    "cuts": r"\b(?:lower|reduc|cut)\w*[^.]{0,80}(?:guid|outlook|range|forecast|dividend)",
    "reaffirms": r"affirm|reiterat|maintain|unchanged|confirm",
    "sets": r"declar|approv|dividend",
    "same": r"compar|comps?\b",
    "store": r"compar|comps?\b",
    "comparable": r"same[ -]store|comps?\b",
}
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|cannot|unable|unlikely|suspend\w*|withdr[ae]w\w*)\b|n't")
_CONDITION = re.compile(r"\b(?:if|had it not|hypothetical\w*|for every|for each)\b")


def read_bullet(bullet: str, call: FiscalPeriod | None) -> list[Fact]:
    """A result whose period goes unsaid is taken for the call's, as a reader would take it."""
    return [
        replace(fact, period=call) if not fact.mention and fact.basis == Basis.REPORTED else fact
        for fact in Sentence(fold(bullet)).facts(call)
    ]


def match_facts(bullet: str, statement: Statement, call: FiscalPeriod | None) -> list[tuple[Fact, Fact]] | str:
    """Each fact of the bullet with the passage's that bears it out, or else the fault in a word."""
    pairs = []
    for claim in read_bullet(bullet, call):
        same = [fact for fact in statement.facts if _same_number(claim, fact)]
        faults = [_fault(claim, fact, bullet) for fact in same]
        if None not in faults:
            return next((fault for fault in faults if fault), "number")
        pairs.append((claim, same[faults.index(None)]))
    if pairs and all(claim.role == Role.COMPARISON for claim, _ in pairs):
        return "role"
    if len({fact.quantity for _, fact in pairs}) < len(pairs):
        return "repeat"
    return _wording_fault(Sentence(fold(bullet)), statement, pairs, call) or pairs


def _same_number(claim: Fact, fact: Fact) -> bool:
    return claim.quantity.size == fact.quantity.size and claim.quantity.digits == fact.quantity.digits


def _fault(claim: Fact, fact: Fact, bullet: str) -> str | None:
    if claim.role != fact.role or fact.role == Role.UNCLEAR:
        return "role"
    if fact.metric is None or _stem(claim.metric or "") != _stem(fact.metric):
        return "metric"
    if claim.negative != fact.negative or ((claim.quantity.high or 0) < 0) != ((fact.quantity.high or 0) < 0):
        return "sign"
    if claim.quantity.ends_up != fact.quantity.ends_up and fact.negative:
        return "sign"
    if claim.terms != fact.terms:
        return "terms"
    if claim.bound != fact.bound:
        return "bound"
    if bool(claim.adjusted) != bool(fact.adjusted) and fact.role != Role.COMPARISON:
        return "adjusted"
    if not _stems(" ".join(claim.scope)) <= _stems(" ".join(fact.scope)) <= _stems(fold(bullet)):
        return "scope"
    if fact.role == Role.COMPARISON:
        # A bare "versus" means the same period a year before.
        stretch = fact.mention.stretch if fact.mention else None
        return (
            None
            if _same_period(claim, fact) and claim.mention or (stretch == Stretch.PAST and not claim.mention)
            else "period"
        )
    if claim.basis != fact.basis:
        return "basis"
    return None if _same_period(claim, fact) else "period"


def _same_period(claim: Fact, fact: Fact) -> bool:
    if claim.period is None or fact.period is None:
        stretches = [one.mention.stretch if one.mention else None for one in (claim, fact)]
        return claim.period == fact.period and stretches[0] == stretches[1]
    # A call whose year is unknown leaves it out of one side.
    same_year = claim.period.year == fact.period.year or claim.period.year is None
    return same_year and (claim.period.quarter, claim.period.half) == (fact.period.quarter, fact.period.half)


def _wording_fault(
    bullet: Sentence, statement: Statement, pairs: list[tuple[Fact, Fact]], call: FiscalPeriod | None
) -> str | None:
    source = statement.sentence
    if not _numbers(bullet.masked) <= _numbers(source.text):
        return "number"
    words, known = _WORD.findall(bullet.masked), _stems(source.text)
    for word in words:
        is_implied = word in _HOUSE_STYLE or (word in _SAME_CLAIM and re.search(_SAME_CLAIM[word], source.text))
        is_named = any(fact.metric in COMMON_NAMES and word in (fact.metric or "").lower().split() for _, fact in pairs)
        if not (is_implied or is_named or _stem(word) in known):
            return "word"
    triples = list(zip(words, words[1:], words[2:], strict=False))
    if (
        len(set(triples)) < len(triples) - 1
        or not words
        or words[-1] in ("of", "to", "and", "the", "a")
        and bullet.masked.rstrip(".").endswith(words[-1])
    ):
        return "broken"
    said = source.masked[: max((fact.quantity.start for _, fact in pairs), default=len(source.text))]
    if _CONDITION.search(source.masked) or (bool(_NEGATION.search(said)) != bool(_NEGATION.search(bullet.masked))):
        return "negation"
    # A period that belongs to no figure must be the passage's as well.
    used = {claim.mention for claim, _ in pairs}
    basis = Basis.GUIDANCE if source.looks_ahead else Basis.REPORTED
    given = {(resolve(mention, basis, call) or mention.stretch, mention.is_compared) for mention in source.mentions}
    for mention in set(bullet.mentions) - used:
        if (resolve(mention, basis, call) or mention.stretch, mention.is_compared) not in given:
            return "period"
    return None if pairs or _is_extract(words, source) else "word"


def _is_extract(words: list[str], source: Sentence) -> bool:
    """With no figure to check, a bullet must keep one unbroken run of the passage's telling words."""

    def telling(all_words: list[str]) -> str:
        return " ".join(_stem(word) for word in all_words if word not in _FILLERS)

    return len(words) >= 3 and f" {telling(words)} " in f" {telling(_WORD.findall(source.masked))} "


_FILLERS = frozenset("a an the our its we company s re ve ll is are be has have that for in of to".split())


def _numbers(text: str) -> set[Decimal]:
    return {Decimal(digits.replace(",", "")) for digits in _DIGITS.findall(text)}


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(text)} - {"s"}


def _stem(word: str) -> str:
    return re.sub(r"(?:ing|ed|es|s|e|ly)$", "", word) if len(word) > 3 else word
