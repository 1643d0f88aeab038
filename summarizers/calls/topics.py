"""Follows what a speaker is talking about, for the sentences that name no period or part of the company themselves."""

import re
from dataclasses import dataclass, replace

from ...documents.figure import Basis, FiscalPeriod
from ...documents.span import Span
from .facts import Fact, Role
from .metrics import PER_SHARE
from .periods import Mention, Stretch, is_after, is_over, quarters_done, resolve
from .sentence import Sentence

# The scope of a figure that belongs to some part of the company, which its sentence does not name.
UNNAMED_PART = ("segment",)
OUTLOOK = re.compile(r"\b(?:guid\w+|outlook|expectations|forecast)\b")
# For how many sentences a subject lasts once it is named.
_REACH = {Basis.GUIDANCE: 12, Basis.REPORTED: 6}
_SURE_REACH = 2
_PART_REACH = 3
_OUTLOOK_REACH = 2
_TURNS_TO_PART = re.compile(
    r"\b(?:turn\w*|mov\w+|start\w*|begin\w*|look\w*|^now|^next|^in|^for|^within|^our)\b[^,#]{0,50}"
    r"\b(?:segment|division|business unit)\b|^(?:\w+ ){0,3}segment\b"
)
# A heading such as "Turning to Marine Systems." or "Now on to the plumbing business."
_HEADING = re.compile(
    r"(?:(?:and|now|so|next|finally|lastly|first|let's|let me|i'll|i will),? )*"
    r"(?:(?:turn|mov|start|switch|beginn?)(?:e|ing)?(?: on| now| over)* (?:to|with)"
    r"|looking(?: now)? at|on ?to) ([^#]{2,70})\.$"
)
# A capital within a sentence, but for those of measures, slides and months.
NAME = re.compile(
    r"(?<=[a-z,] )(?!(?:GAAP|EBIT|EPS|A?FFO|NOI|COVID|FX|P&L|SG&A|Slide|Page|Non|Q\d|Q&A|FY|I\b|Cash|Jan|Feb|March|Apr"
    r"|May|Ju[nl]|Aug|Sept|Oct|Nov|Dec))[A-Z]"
)
_UNIT = re.compile(r"\w (?:business|region|brand|sector)\b")
_PART = re.compile(r"\b(?:the|this|that) (?:segment|division)\b")
_REVISES = re.compile(
    r"\b(?:previous\w*|(?:prior|original) guidance|rais\w+|updat\w+|narrow\w+|upp(?:ed|ing)|reaffirm\w*|reiterat\w+)\b"
)
_TURNS_TO_WHOLE = re.compile(
    r"\b(?:consolidated|total company|company-?wide|enterprise|overall|guidance|outlook|balance sheet)\b"
)
_TURNS_TO_OUTLOOK = re.compile(
    r"\b(?:turn|mov)\w+ [^.]{0,40}(?:guidance|outlook)|(?:expect|guidance|outlook)[^.]{0,60}(?:follow\w+.|:)$"
)
_TURNS_TO_RESULTS = re.compile(r"\b(?:results|turn\w*|mov\w+|highlights|review|recap|accomplishments|looking back)\b")
_OPENS_WITH_PERIOD = re.compile(r"(?:\w+,? ){0,3}?(?:for|in|to|at|into) (?:the |our )?§")
_YEAR_TO_DATE = re.compile(r"year.to|(?:first )?(?:nine|9)")


@dataclass(frozen=True, slots=True)
class _Topic:
    place: int
    span: Span
    period: FiscalPeriod | None


def says_total(fact: Fact) -> bool:
    return not {"total", "consolidated"}.isdisjoint(fact.wording.split())


class Topics:
    """Takes a call's sentences in order."""

    def __init__(self, text: str, call: FiscalPeriod | None) -> None:
        self._text = text
        self._call = call
        self._periods: dict[Basis, _Topic] = {}
        self._place = 0
        self._part = self._outlook = -_PART_REACH - _OUTLOOK_REACH

    @property
    def in_outlook(self) -> bool:
        return self._place - self._outlook <= _OUTLOOK_REACH

    def complete(self, span: Span, sentence: Sentence, facts: list[Fact]) -> tuple[list[Fact], Span | None]:
        """The facts with what they inherit, and the sentence that they inherit a period from."""
        heading = _HEADING.fullmatch(sentence.masked)
        names_part = heading and (NAME.search(span.of(self._text)) or _UNIT.search(heading[1]))
        if _TURNS_TO_WHOLE.search(sentence.text):
            self._part = -_PART_REACH - 1
        elif names_part or _TURNS_TO_PART.search(sentence.masked):
            self._part = self._place
        completed, context = [], None
        is_revision = _REVISES.search(sentence.text)
        for fact in facts:
            is_whole = fact.metric in PER_SHARE.values() or says_total(fact)
            in_part = self._place - self._part <= _PART_REACH or _PART.search(sentence.masked, 0, fact.quantity.start)
            if in_part and not fact.scope and not is_whole:
                fact = replace(fact, scope=UNNAMED_PART)
            topic = self._periods.get(fact.basis)
            if fact.mention or fact.role == Role.COMPARISON:
                pass
            elif fact.basis == Basis.REPORTED and (period := self._as_compared(sentence)):
                fact = replace(fact, period=period)
            elif fact.basis == Basis.GUIDANCE and topic and topic.period and topic.period.quarter and is_revision:
                # The next quarter seldom has earlier guidance to revise.
                del self._periods[fact.basis]
            elif topic and self._place - topic.place <= _REACH[fact.basis] and topic.period != self._call:
                # Speakers drift back from the year's results to the quarter's without saying so.
                is_sure = fact.basis == Basis.GUIDANCE or self._place - topic.place <= _SURE_REACH
                fact, context = replace(fact, period=topic.period if is_sure else None), topic.span
                if fact.basis == Basis.GUIDANCE:
                    self._periods[fact.basis] = replace(topic, place=self._place)
            elif fact.basis == Basis.REPORTED:
                fact = replace(fact, period=self._call)
            completed.append(fact)
        if any(fact.basis == Basis.GUIDANCE for fact in facts) or _TURNS_TO_OUTLOOK.search(sentence.text):
            self._outlook = self._place
        for mention, basis in reversed(self._named(sentence, facts)):
            if subject := self._subject(sentence, facts, mention, basis):
                self._periods[subject[0]] = _Topic(self._place, span, subject[1])
        self._place += 1
        return completed, context

    def _as_compared(self, sentence: Sentence) -> FiscalPeriod | None:
        """A result that is set against a quarter is the quarter's, and one set against a bare year is the year's."""
        bases = [mention for mention in sentence.mentions if mention.is_near_comparison]
        if any(base.stretch == Stretch.QUARTER or "quarter" in sentence.text[base.start : base.end] for base in bases):
            return self._call
        is_year_end = self._call and self._call.quarter == 4
        is_yearly = any(
            base.stretch == Stretch.YEAR and base.year and sentence.masked.endswith(("# in ", "# for "), 0, base.start)
            for base in bases
        )
        return FiscalPeriod(self._call.year) if self._call and is_year_end and is_yearly else None

    def _named(self, sentence: Sentence, facts: list[Fact]) -> list[tuple[Mention, Basis]]:
        named = [(fact.mention, fact.basis) for fact in facts if fact.mention and fact.role != Role.COMPARISON]
        return named or [
            (mention, Basis.GUIDANCE if self._lies_ahead(sentence, mention) else Basis.REPORTED)
            for mention in sentence.mentions
            if not mention.is_compared
        ]

    def _lies_ahead(self, sentence: Sentence, mention: Mention) -> bool:
        is_next = mention.stretch == Stretch.QUARTER and mention.number == quarters_done(self._call) % 4 + 1
        is_heading = self._call is not None and is_next and _HEADING.fullmatch(sentence.masked) is not None
        return (sentence.looks_ahead or is_heading) and not is_over(mention, self._call)

    def _subject(
        self, sentence: Sentence, facts: list[Fact], mention: Mention, basis: Basis
    ) -> tuple[Basis, FiscalPeriod | None] | None:
        """The period that a mention sets for the results, or the guidance, after it. One in passing sets none."""
        call, period = self._call, resolve(mention, basis, self._call)
        if period is None:
            is_to_date = mention.stretch == Stretch.OTHER and _YEAR_TO_DATE.match(sentence.text, mention.start)
            return (basis, None) if is_to_date else None
        is_headline = any(fact.metric in ("revenue", "EPS") and fact.mention == mention for fact in facts)
        if basis == Basis.GUIDANCE or is_after(period, call):
            is_ahead = is_after(period, call) or not (period.year and call and call.year)
            is_titled = not period.half and OUTLOOK.search(sentence.text, max(mention.start - 45, 0), mention.end + 45)
            opening = _OPENS_WITH_PERIOD.match(sentence.masked)
            # A target years away is named in passing.
            is_near = not (period.year and call and call.year) or period.year <= call.year + 1
            is_subject = is_near and (is_headline or (opening and opening.end() > mention.start) or is_titled)
            return (Basis.GUIDANCE, period) if is_ahead and is_subject and not is_over(mention, call) else None
        if call is None or (call.year and period.year != call.year) or quarters_done(period) != quarters_done(call):
            return None
        if (period.quarter, period.half) == (call.quarter, call.half):
            return basis, call
        # The year, or the half, that ends with the call's quarter.
        is_subject = is_headline or (facts and mention.start < 30) or _TURNS_TO_RESULTS.search(sentence.text)
        return (basis, period) if is_subject else None
