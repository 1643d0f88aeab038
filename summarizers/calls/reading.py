"""Reads a sentence's facts. A passage and the bullet made from it are read by the same rules."""

from dataclasses import replace

from ...documents.figure import FiscalPeriod
from .facts import Fact, Role
from .measures import measured, metric_after, metric_before
from .metrics import COMMON_NAMES, Metric, find_metrics
from .qualifiers import qualifiers
from .roles import change_terms, read_role
from .sentence import Sentence
from .timing import timed


def read_facts(sentence: Sentence, call: FiscalPeriod | None, in_outlook: bool = False) -> list[Fact]:
    """One for each quantity. `in_outlook` says that the sentences just before give guidance."""
    metrics = find_metrics(sentence.masked) if sentence.quantities else []
    facts: list[Fact] = []
    # Metrics that belong to one quantity, and so to none of those after it.
    taken: set[Metric] = set()
    for quantity in sentence.quantities:
        last = facts[-1] if facts else None
        fact = timed(read_role(sentence, quantity, last), sentence, facts, call, in_outlook)
        metric = metric_after(sentence, quantity, metrics) or metric_before(sentence, quantity, metrics, taken)
        if metric:
            fact = measured(fact, sentence, metric, last)
            fact = replace(fact, qualifiers=qualifiers(fact, sentence, metric, call))
            is_rivals = fact.role == Role.COMPARISON and last and metric.start > last.quantity.end
            if is_rivals or metric.start >= quantity.end:
                taken.add(metric)
        # Of two amounts for one thing, the second is a part of it or something else.
        if fact.role == Role.LEVEL and any(_subject(other) == _subject(fact) for other in facts):
            fact = replace(fact, role=Role.UNCLEAR)
        facts.append(replace(fact, terms=change_terms(sentence, quantity, call)) if fact.role == Role.CHANGE else fact)
    return facts


def _subject(fact: Fact) -> tuple:
    per_share = fact.quantity.says_per_share and fact.metric not in COMMON_NAMES
    return fact.role, fact.metric, fact.scope, fact.adjusted, fact.basis, fact.mention, per_share
