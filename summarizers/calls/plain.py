"""A bullet worded by rule, for a figure whose rewriting failed the checks."""

from collections.abc import Iterator

from ...documents.figure import Basis
from .call import Statement
from .facts import Fact, Role
from .metrics import ADJUSTING, COMMON_NAMES
from .prompts import period_words

_NAMES = {"EPS": "earnings per share", "capital expenditure": "capital expenditures"}
_LOSSES = {"EPS": "loss per share", "net income": "net loss", "operating income": "operating loss"}
_BOUNDS = {1: "at least ", -1: "up to ", 0: ""}


def plain_bullets(statement: Statement, fact: Fact) -> Iterator[str]:
    """The fullest wording first."""
    if fact.metric not in COMMON_NAMES or fact.metric is None or (fact.mention and not fact.period):
        return
    said = fact.wording.split()
    name = "sales" if fact.metric == "revenue" and "sales" in said else _NAMES.get(fact.metric, fact.metric.lower())
    is_loss = fact.negative and fact.role == Role.LEVEL and fact.metric in _LOSSES
    adjusting = [word for word in said if word in ADJUSTING and word not in name] or ["adjusted"]
    words = [
        "sees" if fact.basis == Basis.GUIDANCE else "",
        period_words(fact.period),
        *fact.scope,
        *(adjusting if fact.adjusted else ["gaap"] if "gaap" in said else []),
        _LOSSES[fact.metric] if is_loss else name,
    ]
    subject = " ".join(filter(None, words))
    if fact.role == Role.CHANGE:
        yield f"{subject} {_change(statement, fact)}"
        return
    amount = _BOUNDS[fact.bound] + _spoken(statement, fact)
    if is_loss:
        amount = amount.removeprefix("negative ").removeprefix("minus ").removeprefix("-")
    elif fact.negative and fact.quantity.low > 0:
        amount = f"loss {amount}"
    changes = [
        other
        for other in statement.facts
        if (other.role, other.quantity.unit, other.terms) == (Role.CHANGE, "%", ())
        and (other.metric, other.scope, other.period) == (fact.metric, fact.scope, fact.period)
    ]
    if changes and fact.metric == "revenue" and fact.basis == Basis.REPORTED:
        yield f"{subject} {_change(statement, changes[0])} to {amount}"
    yield f"{subject} {amount}"


def _spoken(statement: Statement, fact: Fact) -> str:
    return statement.sentence.text[fact.quantity.start : fact.quantity.end].replace(" and ", " to ")


def _change(statement: Statement, fact: Fact) -> str:
    verbs = ("up", "down") if fact.basis == Basis.GUIDANCE else ("rose", "fell")
    amount = _spoken(statement, fact)
    amount = amount.replace("%", " percent") if fact.quantity.high is None else amount
    return f"{verbs[fact.negative]} {_BOUNDS[fact.bound]}{amount}"
