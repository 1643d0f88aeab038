"""Holds a bullet against the passage that it cites. A bullet with a fault is never shown."""

import re
from dataclasses import replace
from decimal import Decimal

from ...documents.figure import Basis, FiscalPeriod
from .call import Statement
from .facts import Fact, Role
from .metrics import COMMON_NAMES, GRAMMAR
from .periods import resolve
from .quantities import fold
from .reading import read_facts
from .sentence import Sentence

_WORD = re.compile(r"[a-z][a-z&]*")
_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# Words that a bullet may bring of its own, since the rules for facts check what they claim.
_HOUSE_STYLE = frozenset(
    "a about adjusted an and anticipates approximately are as at basis be between by company compared decline decrease "
    "decreased down earnings excluding expected expects expenditures fell for forecasts from growth guidance in "
    "increase increased is items its least loss negative of on or outlook per range reports revenue rose s sales sees "
    "share the to up versus view was were will with".split()
)
# Words that it may bring if the passage says the same in its own way.
_SAME_CLAIM = {
    "raises": r"\b(?:rais|increas|boost|lift)\w+[^.]{0,80}(?:guid|outlook|range|forecast|dividend|expect|estimate)",
    "increases": r"\b(?:rais|increas)",
    "cuts": r"\b(?:lower|reduc|cut)\w*[^.]{0,80}(?:guid|outlook|range|forecast|dividend)",
    "reaffirms": r"affirm|reiterat|maintain|unchanged|confirm",
    "same": r"compar|comps?\b",
    "store": r"compar|comps?\b",
    "comparable": r"same[ -]store|comps?\b",
}
_FILLER = re.compile(
    r"^(?:(?:and|but|so|now|finally|lastly|also|additionally|therefore|as such|as a result(?! of)|however"
    r"|in addition(?! to)),? "
    r"|(?:first|second|third|fourth), )+"
)
_LONGEST_QUOTATION = 40
_POINTS_BACK = re.compile(
    r"^(?:this|that|these|those|it|they|which|of that|in fact|i|you|yes|yeah|well|because)\b"
    r"|\b(?:this|that|these|those) (?:area|business|segment|division|market|product|region)"
)
_COUNTED = re.compile(r" ([a-z]+)\b")
# A language model may stutter, or stop short.
_BROKEN = re.compile(r"\b([a-z]+(?: [a-z]+){0,3}) \1\b|\b(?:of|to|and|the|a|for|in)\.?$")
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|cannot|unable|unlikely|suspend\w*|withdr[ae]w\w*)\b|n't")
# "Assuming no change in rates, we expect" denies nothing that follows.
_PROVISO = re.compile(r"\bassuming [^#]*, (?=we )")
_CONDITION = re.compile(
    r"\b(?:if|would have(?! reported)|had it not|hypothetical\w*|every|for each|when (?:we|sales|revenues?)"
    r"|year plan)\b"
)


def read_bullet(bullet: str, call: FiscalPeriod | None) -> list[Fact]:
    """A result whose period goes unsaid is taken for the call's, as a reader would take it."""
    return [
        replace(fact, period=call) if not fact.mention and fact.basis == Basis.REPORTED else fact
        for fact in read_facts(Sentence(fold(bullet)), call)
    ]


def quotation(sentence: Sentence) -> str:
    """The sentence without its opening filler; nothing if it is too long, or leans on the one before."""
    words = _FILLER.sub("", sentence.text).rstrip(". ")
    return words if 4 <= len(words.split()) <= _LONGEST_QUOTATION and not _POINTS_BACK.search(words) else ""


def match_facts(bullet: str, statement: Statement, call: FiscalPeriod | None) -> list[tuple[Fact, Fact]] | str:
    """Each fact of the bullet with the passage's that bears it out, or else the fault in a word."""
    if not (claims := read_bullet(bullet, call)):
        # With no figure to check, only the passage's own words will do.
        return [] if bullet and bullet == quotation(statement.sentence) and not statement.facts else "word"
    pairs = []
    for claim in claims:
        same = [fact for fact in statement.facts if _same_number(claim, fact)]
        faults = [_fault(claim, fact, bullet) for fact in same]
        if None not in faults:
            return next((fault for fault in faults if fault), "number")
        pairs.append((claim, same[faults.index(None)]))
    if all(claim.role == Role.COMPARISON for claim, _ in pairs):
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
    if claim.values != fact.values:
        return "sign"
    if claim.terms != fact.terms:
        return "terms"
    if claim.qualifiers != fact.qualifiers and fact.role != Role.COMPARISON:
        return "qualifier"
    if claim.bound != fact.bound:
        return "bound"
    if bool(claim.adjusted) != bool(fact.adjusted) and fact.role != Role.COMPARISON:
        return "adjusted"
    if claim.adjusted is False and fact.adjusted is None:
        return "adjusted"
    if not _stems(" ".join(claim.scope)) <= _stems(" ".join(fact.scope)) <= _stems(fold(bullet)):
        return "scope"
    if fact.role == Role.COMPARISON:
        # A bare "versus" means the same period a year before.
        is_past = fact.mention is not None and fact.mention.is_last_year
        return None if (_same_period(claim, fact) if claim.mention else is_past) else "period"
    if claim.basis != fact.basis:
        return "basis"
    return None if _same_period(claim, fact) else "period"


def _same_period(claim: Fact, fact: Fact) -> bool:
    if claim.period is None or fact.period is None:
        stretches = [one.mention.stretch if one.mention else None for one in (claim, fact)]
        return claim.period == fact.period and stretches[0] == stretches[1]
    # Where the call's year is unknown, a dated result may be last year's, and so must keep its year.
    same_year = claim.period.year == fact.period.year or (claim.period.year is None and fact.basis == Basis.GUIDANCE)
    return same_year and (claim.period.quarter, claim.period.half) == (fact.period.quarter, fact.period.half)


def _wording_fault(
    bullet: Sentence, statement: Statement, pairs: list[tuple[Fact, Fact]], call: FiscalPeriod | None
) -> str | None:
    source = statement.sentence
    if not _numbers(bullet.masked) <= _numbers(source.text):
        return "number"
    words = _WORD.findall(bullet.masked)
    own = _HOUSE_STYLE.union(*(_WORD.findall(one) for _, fact in pairs for one in fact.qualifiers))
    for place, word in enumerate(words):
        is_implied = word in own or (word in _SAME_CLAIM and re.search(_SAME_CLAIM[word], source.text))
        is_named = any(fact.metric in COMMON_NAMES and word in (fact.metric or "").lower().split() for _, fact in pairs)
        if not (is_implied or is_named or _is_said(word, place, source)):
            return "word"
    # A count means nothing without the thing counted.
    counted = (_COUNTED.match(source.text, fact.quantity.end) for _, fact in pairs if not fact.quantity.unit)
    if any(thing and thing[1] not in GRAMMAR and thing[1] not in words for thing in counted):
        return "unit"
    if _BROKEN.search(bullet.masked):
        return "broken"
    said = source.masked[: max((fact.quantity.start for _, fact in pairs))]
    said = _PROVISO.sub("", said)
    if _CONDITION.search(source.masked) or (bool(_NEGATION.search(said)) != bool(_NEGATION.search(bullet.masked))):
        return "negation"
    # A period that belongs to no figure must be the passage's as well.
    if sum(not mention.is_near_comparison for mention in bullet.mentions) > len(pairs):
        return "period"
    bases = {one for _, fact in pairs for one in fact.qualifiers}
    used = {claim.mention for claim, _ in pairs} | {one for one in bullet.mentions if f"versus {one.year}" in bases}
    basis = Basis.GUIDANCE if source.looks_ahead else Basis.REPORTED
    given = {(resolve(mention, basis, call) or mention.stretch, mention.is_compared) for mention in source.mentions}
    for mention in set(bullet.mentions) - used:
        if (resolve(mention, basis, call) or mention.stretch, mention.is_compared) not in given:
            return "period"
    return None


def _is_said(word: str, place: int, source: Sentence) -> bool:
    """Only the verb that opens a bullet may change its form."""
    said = _WORD.findall(source.text)
    return _stem(word) in map(_stem, said) if place == 0 else word.rstrip("s") in (one.rstrip("s") for one in said)


def _numbers(text: str) -> set[Decimal]:
    return {Decimal(digits.replace(",", "")) for digits in _DIGITS.findall(text)}


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(text)} - {"s"}


def _stem(word: str) -> str:
    return re.sub(r"(?:ing|ed|es|s|e|ly)$", "", word) if len(word) > 3 else word
