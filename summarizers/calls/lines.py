"""Turns a bullet that has passed the checks into a line of a summary: capitals, evidence and figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ...documents.figure import Figure
from ...documents.summary import SummaryLine
from .call import Call, Statement
from .facts import Fact, Role
from .metrics import PER_SHARE
from .qualifiers import MIDPOINT
from .quantities import CURRENCIES

_WORD = re.compile(r"[^\W\d_][\w&]*")
_SHORT_SCALE = re.compile(r"([$€£][\d.,-]*\d)(b|bn|m|mm)\b", re.I)
_CAPITALS = re.compile(r"(?:[qh][1-4]|fy)\d*|eps|gaap|a?ffo|ebitda|ebit")


@dataclass(frozen=True, slots=True)
class Bullet:
    """`facts` are the passage's own readings of the numbers in `text`. A quotation gives no figures."""

    text: str
    statement: Statement
    facts: tuple[Fact, ...]
    is_quotation: bool = False

    def repeats(self, other: "Bullet") -> bool:
        """Gives a figure that the other gives, or a second value for one."""
        if self.text == other.text or (self.statement is other.statement and (self.is_quotation or other.is_quotation)):
            return True
        # Growth alone adds little to the amount itself.
        if self.facts and all(one.role == Role.CHANGE for one in self.facts):
            return any(
                _slot(one)[:-1] == _slot(two)[:-1] and one.metric == two.metric
                for one in self.facts
                for two in other.facts
            )
        return any(_same_figure(one, two) for one in self.facts for two in other.facts)


def _same_figure(one: Fact, two: Fact) -> bool:
    if Role.COMPARISON in (one.role, two.role) or (one.metric, one.role) != (two.metric, two.role):
        return False
    if one.values == two.values and (one.quantity.unit != "%" or one.scope == two.scope):
        # Adjusted and GAAP earnings may be equal, and are two figures only if the call says so.
        return {one.adjusted, two.adjusted} != {True, False}
    return _slot(one) == _slot(two)


def _slot(fact: Fact) -> tuple:
    return fact.scope, fact.terms, fact.basis, fact.period, bool(fact.adjusted), fact.quantity.unit == "%"


def make_lines(bullets: Sequence[Bullet], call: Call, company: str | None) -> tuple[SummaryLine, ...]:
    """The first line opens with the company's name."""
    lines = []
    for bullet in bullets:
        statement = bullet.statement
        facts = () if bullet.is_quotation else bullet.facts
        inherits = statement.context and any(not fact.mention for fact in facts)
        evidence = (statement.span, statement.context) if statement.context and inherits else (statement.span,)
        figures = tuple(figure for fact in facts if (figure := _figure(fact)))
        lines.append(SummaryLine(_capitalised(bullet, call), evidence, figures=figures))
    if company and lines:
        first = lines[0].text
        opening = f" {first[0].lower()}" if first.startswith(("Reports ", "Sees ", "Raises ")) else f": {first[0]}"
        lines[0] = replace(lines[0], text=company + opening + first[1:])
    return tuple(lines)


def _capitalised(bullet: Bullet, call: Call) -> str:
    passage = bullet.statement.span.of(call.text)
    if bullet.is_quotation:
        start = bullet.statement.sentence.text.index(bullet.text)
        return f"{passage[start].upper()}{passage[start + 1 :]}"
    parts = {word for fact in bullet.facts for scope in fact.scope for word in _WORD.findall(scope)}
    spellings = {}
    for word in _WORD.finditer(passage):
        plain = word[0].lower()
        # A capital that opens the passage is a name's only if the name goes on.
        is_name = plain in parts and (word.start() or passage[word.end() + 1 : word.end() + 2].isupper())
        if plain not in call.ordinary or is_name or (word[0].isupper() and len(plain) > 1):
            spellings.setdefault(plain, word[0])

    def spelt(word: re.Match[str]) -> str:
        is_code = word[0] in CURRENCIES or _CAPITALS.fullmatch(word[0])
        return word[0].upper() if is_code else spellings.get(word[0], word[0])

    text = re.sub(r"\bu\.s\b", "U.S", _WORD.sub(spelt, bullet.text), flags=re.I).rstrip(". ")
    text = _SHORT_SCALE.sub(lambda amount: f"{amount[1]} {'million' if amount[2][0] in 'mM' else 'billion'}", text)
    return f"{text[0].upper()}{text[1:]}."


def _figure(fact: Fact) -> Figure | None:
    """None for a comparison, and for a mere limit such as "at least $2", which a figure cannot tell from $2."""
    quantity = fact.quantity
    if fact.role == Role.COMPARISON or fact.bound or not fact.metric:
        return None
    name = [*(term for term in fact.terms if term not in "-".join(fact.scope)), *fact.scope, fact.metric]
    if fact.role == Role.CHANGE:
        name.append("growth" if quantity.unit == "%" else "change")
    name += [words for words in fact.qualifiers if words != MIDPOINT]
    low, high = fact.values
    unit = quantity.unit
    if quantity.is_money and (quantity.says_per_share or fact.metric in PER_SHARE.values()):
        unit = f"{unit}/share"
    value_max = None if high is None else _plain(high)
    return Figure(" ".join(name), fact.period, _plain(low), value_max, unit, fact.basis, fact.adjusted)


def _plain(value: Decimal) -> Decimal:
    return Decimal(format(value, "f"))
