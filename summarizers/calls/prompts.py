"""What the language model is asked. Training and summarising share these words."""

from collections.abc import Sequence

from ...documents.figure import Basis, FiscalPeriod
from .call import Call, Statement
from .facts import Fact

# Characters kept on either side of the marked quantity.
_BEFORE, _AFTER = 220, 130


def period_words(period: FiscalPeriod | None) -> str:
    """As the wire services write it: the year goes unsaid but for a whole year."""
    if period is None:
        return ""
    return str(
        period if not (period.quarter or period.half) else FiscalPeriod(None, period.quarter, period.half)
    ).lower()


def bullet_prompt(call: Call, statement: Statement, fact: Fact) -> str:
    """The call's period, what earlier sentences say of the fact's period, and the passage with the fact marked."""
    text = statement.sentence.text
    heading = str(call.period or "call").lower()
    if statement.context and not fact.mention:
        heading += f", {_subject(fact)}"
    start, end = fact.quantity.start, fact.quantity.end
    before = text[:start] if start <= _BEFORE else text[start - _BEFORE : start].partition(" ")[2]
    after = text[end:] if len(text) - end <= _AFTER else text[end : end + _AFTER].rpartition(" ")[0]
    return spaced(f"{heading}: {before}[ {text[start:end]} ]{after}")


def summary_prompt(call: Call, statements: Sequence[Statement]) -> str:
    """An instruction and the passages, each after what earlier sentences say of its period."""
    passages = []
    for statement in statements:
        heir = next((fact for fact in statement.facts if statement.context and not fact.mention), None)
        passages.append(f"{_subject(heir)}: {statement.sentence.text}" if heir else statement.sentence.text)
    return spaced(f"summarize in bullet points, {str(call.period or 'call').lower()}: {' '.join(passages)}")


def _subject(fact: Fact) -> str:
    return f"{'outlook' if fact.basis == Basis.GUIDANCE else 'results'} for {period_words(fact.period)}"


def spaced(text: str) -> str:
    """FLAN-T5 has single tokens such as "35%", and would lose a digit on the way to "35 percent"."""
    return text.replace("%", " %")
