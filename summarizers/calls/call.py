"""A call as the summarisers see it: the company's statements, each with its facts, and the period reported on."""

import re
from dataclasses import dataclass, replace

from ...documents.document import Document
from ...documents.figure import Basis, FiscalPeriod
from ...documents.span import Span
from .facts import Fact, Role, Sentence
from .metrics import PER_SHARE
from .periods import Stretch, call_period, is_after, is_over, quarters_done, resolve
from .quantities import fold
from .speakers import company_sentences

_WELCOME = re.compile(r"\bwelcome\b[^.?!]{0,160}\b(?:call|results|webcast)\b")
_OPENING = 8_000
# How many sentences a period, or a part of the company, stays the subject once it is named.
_OUTLOOK_REACH = 12
_RESULTS_REACH = 6
_PART_REACH = 4
_TURNS_TO_PART = re.compile(
    r"\b(?:turn\w*|mov\w+|start\w*|begin\w*|look\w*|^now|^next|^in|^for|^within|^our)\b[^,#]{0,50}\b(?:segment|division|business unit)\b"
    r"|^(?:\w+ ){0,3}segment\b"
)
_WHOLE = re.compile(
    r"\b(?:consolidated|total company|company-?wide|enterprise|overall|guidance|outlook|balance sheet)\b"
)
_OUTLOOK = re.compile(r"\b(?:guid\w+|outlook|expectations|forecast)\b")
_OPENS_OUTLOOK = re.compile(
    r"\b(?:turn|mov)\w+ [^.]{0,40}(?:guidance|outlook)|(?:expect|guidance|outlook)[^.]{0,60}(?:follow\w+.|:)$"
)
_SEGMENT = ("segment",)


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    sentence: Sentence
    facts: tuple[Fact, ...]
    # The earlier sentence that names the period of those facts for which this one names none.
    context: Span | None = None


@dataclass(frozen=True, slots=True)
class Call:
    text: str
    period: FiscalPeriod | None
    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class _Topic:
    place: int
    span: Span
    period: FiscalPeriod | None


def read_call(document: Document, company: str | None = None) -> Call:
    spans = company_sentences(document.text)
    sentences = [Sentence(fold(span.of(document.text))) for span in spans]
    welcome = _WELCOME.search(fold(document.text[:_OPENING]))
    opening = f"{fold(document.title or '')} . {welcome[0] if welcome else ''}"
    period = call_period(opening, [(sentence.mentions, sentence.looks_ahead) for sentence in sentences])
    own_name = set(re.findall(r"[\w&-]+", fold(company or "")))
    # Guidance "per share" is for earnings, unless the company is a property trust.
    is_trust = any("ffo" in sentence.text.split() or "funds from op" in sentence.text for sentence in sentences)
    topics: dict[Basis, _Topic] = {}
    statements = []
    outlook = part = -_OUTLOOK_REACH
    for place, (span, sentence) in enumerate(zip(spans, sentences, strict=True)):
        if _WHOLE.search(sentence.text):
            part = -_PART_REACH
        elif _TURNS_TO_PART.search(sentence.masked):
            part = place
        facts, context = [], None
        for fact in sentence.facts(period, in_outlook=place - outlook <= 2):
            scope = tuple(word for word in fact.scope if word.removesuffix("'s") not in own_name)
            in_part = place - part < _PART_REACH and fact.metric not in PER_SHARE.values()
            fact = replace(fact, scope=scope or (_SEGMENT if in_part else ()))
            if fact.metric is None and fact.quantity.says_per_share and not is_trust and _OUTLOOK.search(sentence.text):
                fact = replace(fact, metric="EPS", adjusted="adjusted" in sentence.text or None)
            if fact.mention is None and fact.role != Role.COMPARISON:
                topic = topics.get(fact.basis)
                reach = _OUTLOOK_REACH if fact.basis == Basis.GUIDANCE else _RESULTS_REACH
                if topic and place - topic.place <= reach and topic.period != period:
                    fact, context = replace(fact, period=topic.period), topic.span
                elif fact.basis == Basis.REPORTED:
                    fact = replace(fact, period=period)
            facts.append(fact)
        statements.append(Statement(span, sentence, tuple(facts), context))
        if any(fact.basis == Basis.GUIDANCE for fact in facts) or _OPENS_OUTLOOK.search(sentence.text):
            outlook = place
        if context and Basis.GUIDANCE in topics and context == topics[Basis.GUIDANCE].span:
            topics[Basis.GUIDANCE] = replace(topics[Basis.GUIDANCE], place=place)
        topics |= {basis: _Topic(place, span, named) for basis, named in _topics(sentence, facts, period).items()}
    return Call(document.text, period, tuple(statements))


def _topics(sentence: Sentence, facts: list[Fact], call: FiscalPeriod | None) -> dict[Basis, FiscalPeriod | None]:
    """The period that the sentence sets for the results, or the guidance, that follow it."""
    named = [(fact.mention, fact.basis) for fact in facts if fact.mention and fact.role != Role.COMPARISON]
    if not named:
        basis = Basis.GUIDANCE if sentence.looks_ahead else Basis.REPORTED
        named = [
            (mention, Basis.REPORTED if is_over(mention, call) else basis)
            for mention in sentence.mentions
            if not mention.is_compared
        ]
    topics: dict[Basis, FiscalPeriod | None] = {}
    for mention, basis in named:
        period = resolve(mention, basis, call)
        if period and (is_after(period, call) or basis == Basis.GUIDANCE):
            is_ahead = is_after(period, call) or not (period.year and call and call.year)
            leads = re.match(r"(?:\w+,? ){0,3}?(?:for|in|to|at|into) (?:the |our )?§", sentence.masked)
            is_subject = (leads and leads.end() > mention.start) or _OUTLOOK.search(sentence.text)
            is_headline = any(fact.metric in ("revenue", "EPS") and fact.mention == mention for fact in facts)
            if is_ahead and not is_over(mention, call) and (is_subject or is_headline):
                topics.setdefault(Basis.GUIDANCE, period)
        elif period and call and period.quarter == call.quarter and period.half == call.half:
            if period.year == call.year or not call.year:
                topics[basis] = call
        elif period and call and period.year in (call.year, None) and quarters_done(period) == quarters_done(call):
            # The year or the half that ends with the call's quarter; a passing mention does not change the subject.
            is_headline = any(fact.metric in ("revenue", "EPS") and fact.mention == mention for fact in facts)
            if (facts and (mention.start < 30 or is_headline)) or re.search(
                r"\b(?:results|turn\w*|mov\w+|highlights|review|recap)\b", sentence.text
            ):
                topics.setdefault(basis, period)
        elif mention.stretch == Stretch.OTHER and re.match(
            r"year.to|(?:first )?(?:nine|9)", sentence.text[mention.start :]
        ):
            topics.setdefault(basis, None)
    return topics
