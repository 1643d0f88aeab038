"""A call as the summarisers see it: the company's statements, each with its facts, and the period reported on."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal

from ...documents.document import Document
from ...documents.figure import Basis, FiscalPeriod
from ...documents.span import Span
from .call_period import call_period
from .facts import Fact, Role
from .metrics import ADJUSTING, BY_PART, COMMON_NAMES, GRAMMAR, NEUTRAL
from .quantities import fold
from .reading import read_facts
from .sentence import Sentence
from .speakers import company_sentences
from .topics import OUTLOOK, UNNAMED_PART, Topics, says_total

_WELCOME = re.compile(r"\bwelcome\b[^.?!]{0,160}\b(?:call|results|webcast)\b")
_OPENING = 8_000
_NAME = re.compile(r"\b[A-Z][\w&-]*[A-Za-z]")
_LONG_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?:(?: and| &)? [A-Z][a-z]+){1,3}\b")
_ACTOR = re.compile(
    rf"({_NAME.pattern})(?:['’]s|(?:,| also)? (?:reported|generated|delivered|posted|achieved|had|earned|produced))\b"
)
# "Excluding Harbour Marine" leaves a part of the company, where "excluding charges" adjusts the whole.
_EXCLUDED = re.compile(rf"[Ee]xcluding {_NAME.pattern} [A-Z]")
_ORDINARY = GRAMMAR | NEUTRAL | {word for name in COMMON_NAMES for word in name.split() if word.islower()} | {"co"}
_NO_NAMES = frozenset("gaap non-gaap covid-related ebitda ebit eps ffo affo noi covid fx slide".split())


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
    # The words that the call writes in lower case somewhere, and so are no names.
    ordinary: frozenset[str]


def read_call(document: Document, company: str | None = None) -> Call:
    text = document.text
    spans = [span for span in company_sentences(text) if span.start >= len(document.title or "")]
    sentences = [Sentence(fold(span.of(text))) for span in spans]
    welcome = _WELCOME.search(fold(text[:_OPENING]))
    period = call_period(f"{fold(document.title or '')} . {welcome[0] if welcome else ''}", sentences)
    own_name = set(re.findall(r"[\w&-]+", fold(company or "")))
    # Guidance "per share" is for earnings, unless the company is a property trust.
    is_trust = any(re.search(r"\bffo|funds from op", sentence.text) for sentence in sentences)
    topics = Topics(text, period)
    statements = []
    for span, sentence in zip(spans, sentences, strict=True):
        facts = []
        for fact in read_facts(sentence, period, topics.in_outlook):
            if not fact.metric and fact.quantity.says_per_share and not is_trust and OUTLOOK.search(sentence.text):
                fact = replace(fact, metric="EPS", adjusted="adjusted" in sentence.text or None)
            scope = tuple(word for word in fact.scope if word.removesuffix("'s") not in own_name)
            facts.append(replace(fact, scope=_whole_name(scope, span.of(text)) if scope == fact.scope else scope))
        facts, context = topics.complete(span, sentence, facts)
        statements.append(Statement(span, sentence, tuple(facts), context))
    ordinary = frozenset(re.findall(r"\b[a-z]+\b", text)) | _ORDINARY
    names = Counter(
        name for name in map(str.lower, _NAME.findall(text)) if name not in ordinary and name not in _NO_NAMES
    )
    # Where nothing gives the company's name, it is among those said most.
    own_name = own_name or {name for name, _ in names.most_common(2)}
    statements = _without_unlikely_periods(_without_parts_as_whole(text, statements, names.keys() - own_name))
    return Call(text, period, tuple(_without_unmarked_adjusted(statements)), ordinary)


def _whole_name(scope: tuple[str, ...], passage: str) -> tuple[str, ...]:
    """A part's name may hold words that narrow nothing elsewhere, as "Other Business Services" does."""
    for name in _LONG_NAME.findall(passage) if scope else ():
        words = tuple(fold(name).split())
        if set(scope) < set(words) and words[-1] == scope[-1] and _NO_NAMES.isdisjoint(words):
            return words
    return scope


def _without_parts_as_whole(text: str, statements: list[Statement], others: set[str]) -> list[Statement]:
    """A figure is a part's if a name other than the company's reports it, or if it is well below the largest such."""
    largest: dict[tuple, Decimal] = {}
    for fact in (fact for statement in statements for fact in statement.facts if _is_sum(fact)):
        # A later amount that names no period may well be the year's.
        if fact.mention or says_total(fact) or _slot(fact) not in largest:
            largest[_slot(fact)] = max(largest.get(_slot(fact), Decimal()), fact.quantity.low)
    checked = []
    for statement in statements:
        actor = _ACTOR.search(statement.span.of(text)) if statement.facts else None
        is_other = actor and actor[1].lower() in others
        excluded = _EXCLUDED.search(statement.span.of(text)) if statement.facts else None
        facts = []
        for fact in statement.facts:
            is_part = _is_sum(fact) and 4 * fact.quantity.low < 3 * largest[_slot(fact)]
            is_part |= bool(actor and is_other and actor.end() <= fact.quantity.start and fact.metric != "EPS")
            is_part |= bool(excluded and fact.adjusted and ADJUSTING.isdisjoint(fact.wording.split()))
            facts.append(replace(fact, scope=UNNAMED_PART) if is_part and not fact.scope else fact)
        checked.append(replace(statement, facts=tuple(facts)))
    return checked


def _without_unlikely_periods(statements: list[Statement]) -> list[Statement]:
    """An inherited period is dropped if it would make a quarter look like a year, or a year like a quarter."""
    named: dict[tuple, Decimal] = {}
    for fact in (fact for statement in statements for fact in statement.facts):
        if _is_headline(fact) and fact.mention and fact.period:
            named.setdefault((fact.metric, bool(fact.period.quarter)), fact.quantity.low)

    def is_unlikely(fact: Fact) -> bool:
        if not (_is_headline(fact) and fact.period) or fact.mention or fact.period.half:
            return False
        quarter, year, amount = named.get((fact.metric, True)), named.get((fact.metric, False)), fact.quantity.low
        if fact.metric == "EPS" and fact.basis == Basis.REPORTED:
            # One quarter's earnings may be anything.
            return False
        if fact.period.quarter:
            return bool((quarter and amount > 3 * quarter) or (year and 4 * amount > 3 * year))
        return bool(quarter and 2 * amount < 3 * quarter)

    return [
        replace(one, facts=tuple(replace(fact, period=None) if is_unlikely(fact) else fact for fact in one.facts))
        for one in statements
    ]


def _without_unmarked_adjusted(statements: list[Statement]) -> list[Statement]:
    """Earnings per share that the call elsewhere says are adjusted may not be quoted as if they were plain."""
    marked = {
        (fact.values, fact.adjusted)
        for one in statements
        for fact in one.facts
        if (fact.metric, fact.role) == ("EPS", Role.LEVEL)
    }

    def checked(fact: Fact) -> Fact:
        is_unmarked = (fact.metric, fact.role, fact.adjusted) == ("EPS", Role.LEVEL, None)
        is_adjusted = (fact.values, True) in marked and (fact.values, False) not in marked
        return replace(fact, role=Role.UNCLEAR) if is_unmarked and is_adjusted else fact

    return [replace(one, facts=tuple(map(checked, one.facts))) for one in statements]


def _is_headline(fact: Fact) -> bool:
    return fact.metric in ("revenue", "EPS") and fact.role == Role.LEVEL and not fact.scope and not fact.negative


def _is_sum(fact: Fact) -> bool:
    return fact.metric in BY_PART and fact.role == Role.LEVEL and not fact.negative and fact.quantity.unit != "%"


def _slot(fact: Fact) -> tuple:
    return fact.metric, bool(fact.adjusted), fact.period, fact.basis, fact.quantity.unit or "USD"
