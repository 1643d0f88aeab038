"""The period that a sentence gives a quantity, and whether that is a result or guidance."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...documents.figure import Basis, FiscalPeriod
from .facts import Fact, Role
from .periods import Mention, Stretch, is_after, is_over, quarters_done, resolve
from .quantities import Quantity
from .roles import COMPARISON
from .sentence import PAST, Sentence

_PER_SHARE = r"(?: per (?:\w+ ){0,3}share)?"
_UNTIL_PERIOD = re.compile(
    rf"{_PER_SHARE}(?:,? (?:or|(and)) #+{_PER_SHARE})?(?: (?!(?:and|or|to|with|as|which)\b)[a-z-]+){{0,5}} "
)
_NEW_CLAUSE = re.compile(
    r"compar|versus|\bvs|flat|than|against|from|,.*,|, with|which|reflect| as |related|offset|driven|due to|given|assum"
)
_WHOLE_YEAR = re.compile(r"full|the (?:fiscal )?year|annual")
# Said of a result, it only sets the period against last year's.
_THIS_YEAR = re.compile(r"(?!for ).{0,4}(?:this|current) (?:fiscal )?year")
_WAS = re.compile(r"\b(?:was|were|ranged|earned|earning)\b(?! \w+ed)")
_HAS_MOVED = re.compile(rf"{_PER_SHARE}(?: in §+)? (?:(?:in|de)creased|grew|rose|fell|declined|was|were)\b")
_WILL = re.compile(r"\b(?:expect|anticipate|will)\b")
_LOOKS_BACK = re.compile(r"compar|\b(?:are|is) (?:up|down)|as reported|includes|generates|results in")
_WHEN = re.compile(r",? (?:when|where|(?:in|during) which)\b[^;]*")
_SAME_CLAUSE = re.compile(r"(?:(?!\b(?:was|were|is|are|and|but|with|while|so)\b)[^#;])*")


def timed(fact: Fact, sentence: Sentence, earlier: Sequence[Fact], call: FiscalPeriod | None, in_outlook: bool) -> Fact:
    """A fact whose period the sentence does not name gets none."""
    mention = _mention(fact, sentence, earlier, sentence.mentions)
    basis = Basis.GUIDANCE if _is_guidance(fact, sentence, mention, call, in_outlook) else Basis.REPORTED
    is_forecast = basis == Basis.GUIDANCE and fact.role != Role.COMPARISON
    if mention and is_forecast and is_over(mention, call):
        mention = _mention(fact, sentence, earlier, [one for one in sentence.mentions if not is_over(one, call)])
    elif mention and not is_forecast and _THIS_YEAR.fullmatch(sentence.text, max(mention.start - 4, 0), mention.end):
        mention = None
    period = resolve(mention, basis, call) if mention else None
    is_late = is_forecast and period and period.year and call and call.year and not is_after(period, call)
    is_early = not is_forecast and fact.role != Role.COMPARISON and _is_of_another_year(fact, sentence, mention, call)
    role = Role.UNCLEAR if is_late or is_early else fact.role
    # A bare year that comes after the figure may be the one that it is set against.
    is_dated = bool(mention and mention.year and (mention.end <= fact.quantity.start or mention.number))
    needs_year = is_dated and basis == Basis.REPORTED and not (call and call.year)
    return replace(fact, basis=basis, period=period, mention=mention, role=role, needs_year=needs_year)


def _is_of_another_year(fact: Fact, sentence: Sentence, mention: Mention | None, call: FiscalPeriod | None) -> bool:
    """The year stands apart: "a year ago, third quarter sales were", or "unlike 2019, when sales were"."""
    if mention and (mention.year or mention.stretch == Stretch.PAST):
        return False
    masked, start = sentence.masked, fact.quantity.start
    for other in sentence.mentions:
        if other.end > start or not (other.is_last_year or (other.year and other.year != (call and call.year))):
            continue
        if _WHEN.fullmatch(masked, other.end, start):
            return True
        if mention and not other.is_compared:
            first, second = sorted((mention, other), key=lambda one: one.start)
            if _SAME_CLAUSE.fullmatch(masked, first.end, second.start):
                return True
    return False


def _mention(fact: Fact, sentence: Sentence, earlier: Sequence[Fact], mentions: list[Mention]) -> Mention | None:
    quantity = fact.quantity
    compared = {other.mention for other in earlier if other.role == Role.COMPARISON}
    own = [mention for mention in mentions if not mention.is_compared and mention not in compared]
    said = [mention for mention in own if mention.end <= quantity.start]
    # A bare year after a quarter is seldom the subject: "fourth quarter sales to come close to 2019 and reach".
    if any(mention.number for mention in said):
        said = [mention for mention in said if not sentence.text[mention.start : mention.end].isdigit()]
    # In "2018's record annual earnings", the year is the one that is named.
    if len(said) > 1 and said[-2].year and not said[-1].year and said[-1].stretch == said[-2].stretch == Stretch.YEAR:
        said.pop()
    before = said[-1] if said else None
    after = next((mention for mention in own if mention.start >= quantity.end), None)
    link = _UNTIL_PERIOD.fullmatch(sentence.masked, quantity.end, after.start) if after else None
    # In "for the quarter was $2 and $9 for the year", the later period is the later figure's alone.
    if after and link and not (before and (link[1] or _is_alike(sentence, quantity, after))):
        is_bare_year = after.stretch == Stretch.YEAR and not _WHOLE_YEAR.search(sentence.text, after.start, after.end)
        # "First quarter sales were $1.8 billion in 2021" is no figure for the year.
        if is_bare_year and before and before.number and before.stretch != Stretch.PAST:
            return replace(before, year=before.year or after.year)
        if fact.role != Role.CHANGE or after.stretch != Stretch.PAST:
            return after
    if fact.role == Role.COMPARISON:
        cue = COMPARISON.search(sentence.masked, max(quantity.start - 120, 0), quantity.start)
        start = cue.start() if cue else earlier[-1].quantity.end if earlier else quantity.start
        return next((mention for mention in reversed(mentions) if start <= mention.start < quantity.start), None)
    if before or not after or after.stretch in (Stretch.PAST, Stretch.OTHER):
        return before
    return None if _NEW_CLAUSE.search(sentence.masked, quantity.end, after.start) else after


def _is_alike(sentence: Sentence, quantity: Quantity, mention: Mention) -> bool:
    """The amounts on both sides of "or" are of one size, so the second is no restatement of the first."""
    between = (one for one in sentence.quantities if quantity.end <= one.start < mention.start)
    return any((one.unit, one.scale) == (quantity.unit, quantity.scale) for one in between)


def _is_guidance(
    fact: Fact, sentence: Sentence, mention: Mention | None, call: FiscalPeriod | None, in_outlook: bool
) -> bool:
    quantity, masked = fact.quantity, sentence.masked
    dated = resolve(mention, Basis.REPORTED, call) if mention and mention.year else None
    has_happened = _WAS.search(sentence.before(quantity.start, 30)) or _HAS_MOVED.match(masked, quantity.end)
    if dated and is_after(dated, call) and not has_happened:
        return True
    if quantity.high is not None and not _WAS.search(masked):
        return True
    if mention and is_over(mention, call) and not _WILL.search(masked):
        return False
    if (ahead := sentence.tense_at(quantity.start)) is not None:
        return ahead
    if PAST.search(masked, quantity.end) or _LOOKS_BACK.search(masked):
        return False
    return mention.stretch == Stretch.YEAR and quarters_done(call) in (1, 2, 3) if mention else in_outlook
