"""The words that a figure cannot be quoted without, such as "from continuing operations"."""

import re

from ...documents.figure import Basis, FiscalPeriod
from .facts import Fact, Role
from .metrics import Metric
from .periods import Stretch
from .sentence import Sentence

CONTINUING = "from continuing operations"
MIDPOINT = "at the midpoint"
_EARNINGS = ("EPS", "net income")
_CLAUSE_END = re.compile(r"[#;]|, (?!at )|(?<!compared) (?:and|or|with|which|driven|due|but|while)\b|$")
_CONTINUING = re.compile(r"continu(?:ing|ed) op")
_CONTINUING_BEFORE = re.compile(
    r"^from continuing op"
    r"|\b(?:income|earnings|loss) from continu\w+ op(?!.*(?:discontinued|\bnet (?:income|earn)|total))"
)
_MIDPOINT = re.compile(r"\bmid-? ?point")
_AFTER_TAX = re.compile(r"\bafter[ -]?tax")
_TWO_YEARS = re.compile(r"\b(?:two|2) years ago|\blly\b|pre-(?:pandemic|covid)")


def qualifiers(fact: Fact, sentence: Sentence, metric: Metric, call: FiscalPeriod | None) -> tuple[str, ...]:
    """Each as a bullet words it, after the figure."""
    masked, quantity = sentence.masked, fact.quantity
    clause_end = _CLAUSE_END.search(masked, quantity.end)
    end = clause_end.start() if clause_end else quantity.end
    near = " ".join([*metric.modifiers, masked[min(metric.start, quantity.start) : end]])
    since_last = masked[: quantity.start].rpartition("#")[2] + masked[quantity.start : end]
    found = []
    if fact.metric in _EARNINGS and (_CONTINUING.search(near) or _CONTINUING_BEFORE.search(masked, 0, quantity.start)):
        found.append(CONTINUING)
    is_point = (
        fact.basis == Basis.GUIDANCE and quantity.high is None and not fact.bound and fact.role != Role.COMPARISON
    )
    if is_point and (_MIDPOINT.search(since_last) or _MIDPOINT.search(masked.partition("#")[0])):
        found.append(MIDPOINT)
    if fact.metric == "net investment income" and _AFTER_TAX.search(near):
        found.append("after tax")
    if fact.role == Role.CHANGE and (base := _distant_base(fact, sentence, end, call)):
        found.append(base)
    return tuple(found)


def _distant_base(fact: Fact, sentence: Sentence, end: int, call: FiscalPeriod | None) -> str | None:
    """What a change is counted from, unless that is known to be the year before."""
    start = fact.quantity.start
    year = (fact.period and fact.period.year) or (call.year if call and fact.basis == Basis.REPORTED else None)
    first = sentence.quantities[0].start
    for base in sentence.mentions:
        # One that opens the sentence holds for all its figures.
        is_own = base.is_compared and (start < base.start < end or base.end < first)
        is_year_before = year is not None and base.year in (year, year - 1)
        if is_own and base.year and base.stretch != Stretch.PAST and not is_year_before:
            return f"versus {base.year}"
    if words := _TWO_YEARS.search(sentence.text, start, end):
        return "versus pre-pandemic levels" if words[0].startswith("pre") else "versus two years ago"
    return None
