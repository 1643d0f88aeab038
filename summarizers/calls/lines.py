"""Turns a bullet that has passed the checks into a line of a summary: capitals, evidence and figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ...documents.figure import Figure
from ...documents.summary import SummaryLine
from .call import Call, Statement
from .facts import Fact, Role
from .metrics import GRAMMAR, NEUTRAL, PER_SHARE
from .quantities import CURRENCIES

_WORD = re.compile(r"[^\W\d_][\w&]*")
_CAPITALS = re.compile(r"(?:[qh][1-4]|fy)\d*|eps|gaap|a?ffo|ebitda|ebit")


@dataclass(frozen=True, slots=True)
class Bullet:
    """`facts` are the passage's own readings of the numbers in `text`."""

    text: str
    statement: Statement
    facts: tuple[Fact, ...]

    def repeats(self, other: "Bullet") -> bool:
        """Gives a figure that the other gives, or a second value for one."""
        if not self.facts or not other.facts:
            return self.text == other.text or self.statement is other.statement
        return any(_same_figure(one, two) for one in self.facts for two in other.facts)


def _same_figure(one: Fact, two: Fact) -> bool:
    if Role.COMPARISON in (one.role, two.role) or (one.metric, one.role) != (two.metric, two.role):
        return False
    if one.quantity.size == two.quantity.size and (one.quantity.is_money or one.scope == two.scope):
        # Adjusted and GAAP earnings may be equal, and are two figures only if the call says so.
        return {one.adjusted, two.adjusted} != {True, False}
    return _slot(one) == _slot(two)


def _slot(fact: Fact) -> tuple:
    return fact.scope, fact.terms, fact.basis, fact.period, bool(fact.adjusted), fact.quantity.unit


def make_lines(bullets: Sequence[Bullet], call: Call, company: str | None) -> tuple[SummaryLine, ...]:
    """The first line opens with the company's name."""
    ordinary = set(re.findall(r"\b[a-z]+\b", call.text)) | GRAMMAR | NEUTRAL
    lines = []
    for bullet in bullets:
        statement = bullet.statement
        inherits = statement.context and any(not fact.mention for fact in bullet.facts)
        evidence = (statement.span, statement.context) if statement.context and inherits else (statement.span,)
        figures = tuple(figure for fact in bullet.facts if (figure := _figure(fact)))
        lines.append(SummaryLine(_capitalised(bullet, call, ordinary), evidence, figures=figures))
    if company and lines:
        lines[0] = replace(lines[0], text=f"{company}: {lines[0].text}")
    return tuple(lines)


def _capitalised(bullet: Bullet, call: Call, ordinary: set[str]) -> str:
    parts = {word for fact in bullet.facts for scope in fact.scope for word in _WORD.findall(scope)}
    spellings = {}
    for word in _WORD.finditer(bullet.statement.span.of(call.text)):
        plain = word[0].lower()
        if plain not in ordinary or (word.start() and (plain in parts or word[0].isupper()) and len(plain) > 1):
            spellings.setdefault(plain, word[0])

    def spelt(word: re.Match[str]) -> str:
        is_code = word[0] in CURRENCIES or _CAPITALS.fullmatch(word[0])
        return word[0].upper() if is_code else spellings.get(word[0], word[0])

    text = re.sub(r"\bu\.s\b", "U.S", _WORD.sub(spelt, bullet.text), flags=re.I).rstrip(". ")
    return f"{text[0].upper()}{text[1:]}."


def _figure(fact: Fact) -> Figure | None:
    """None for a comparison, and for a mere limit such as "at least $2", which a figure cannot tell from $2."""
    quantity = fact.quantity
    if fact.role == Role.COMPARISON or fact.bound or not fact.metric:
        return None
    name = [*fact.terms, *(word for word in fact.scope if word not in fact.terms), fact.metric]
    if fact.role == Role.CHANGE:
        name.append("growth" if quantity.unit == "%" else "change")
    low, high = quantity.low, quantity.high
    if fact.negative and low > 0:
        low, high = -low, high if high is None or quantity.ends_up else -abs(high)
    if high is not None and high < low:
        low, high = high, low
    unit = quantity.unit
    if quantity.is_money and (quantity.says_per_share or fact.metric in PER_SHARE.values()):
        unit = f"{unit}/share"
    value_max = None if high is None else _plain(high)
    return Figure(" ".join(name), fact.period, _plain(low), value_max, unit, fact.basis, fact.adjusted)


def _plain(value: Decimal) -> Decimal:
    return Decimal(format(value, "f"))
