"""The particulars of a deal that fixed wordings give: stake, debt, cash or stock, and the funding round."""

import re
from decimal import Decimal
from typing import NamedTuple

from ..documents.language import Language
from ..documents.span import Span

# In either language; a comma is a decimal one, unless it reads as the thousands of "1,200%".
_PERCENT = re.compile(r"(?i)(?<![\d.,])(\d{1,3}(?:(?:\.|,(?!\d\d0\b))\d+)?)[ -]?(?:%|per ?cent|pct|por cento)")
_EARLY_ROUNDS = {"preseed": "pre-seed", "pré-seed": "pre-seed", "pré-semente": "pre-seed", "semente": "seed"}
_EARLY_ROUNDS |= {"anjo": "angel"}
_DIFFERENCE_BEFORE = re.compile(
    r"(?i)\b(?:by|(?:premium|gap|difference|increase|discount) of|an (?:extra|additional)) $"
)
_DIFFERENCE_AFTER = re.compile(
    r"(?i)(?: (?:a|per|por) \w+)? (?:apart|more|less|higher|lower|above|below|short|premium"
    r"|a mais|a menos|acima|abaixo)\b"
)


class _Wordings(NamedTuple):
    debt_after: re.Pattern[str]
    debt_before: re.Pattern[str]
    mixed: re.Pattern[str]
    stock: re.Pattern[str]
    cash: re.Pattern[str]
    round: re.Pattern[str]


_WORDINGS = {
    Language.ENGLISH: _Wordings(
        re.compile(
            r"(?i)\)?,? ?\(?(?:deal,? |in cash,? |in stock,? )?(?:(?P<with>including|inclusive of)|excluding"
            r"|not including|plus|and (?:the )?assum\w+)(?: [\w$€£.]+){0,7}? (?:debt|liabilities)"
        ),
        re.compile(
            r"(?i)(?:(?P<with>(?<!not )including(?: [\w$.]+){0,6}? debt|enterprise value)"
            r"|excluding(?: \w+){0,3}? debt|equity value)[^$€£\d]{0,50}$"
        ),
        re.compile(
            r"(?i)\b(?:cash[ -]and[ -](?:\w+ )?(?:stock|shares?|equity)|(?:stock|shares?)[ -]and[ -]cash"
            r"|in cash,? (?:and|plus) [^;]{0,60}?\b(?:stock|shares?))\b"
        ),
        re.compile(r"(?i)\b(?:all[ -](?:stock|share)|(?:stock|share)[ -](?:swap|deal|for-stock)|in stock)\b"),
        re.compile(
            r"(?i)\b(?:all[ -]cash|in cash(?! (?:and|plus) (?!assum|the assum))"
            r"|cash (?:deal|offer|bid|transaction|consideration))\b"
        ),
        re.compile(
            r"(?i:\b(?P<early>pre-?seed|seed|angel)\b(?= ?(?:round|fund|financ|invest|capital|led|from|[,.]|$)))"
            r"|\b(?P<pre>[Pp]re-)?(?i:series)[ -](?P<letter>[A-K])\b(?! (?i:preferred|convertible|shares))"
        ),
    ),
    Language.PORTUGUESE: _Wordings(
        re.compile(
            r"(?i)\)?,? ?\(?(?:em dinheiro,? |em ações,? )?(?:(?:valor |montante )?que |já )?"
            r"(?:(?P<with>incluindo|inclui|incluíd[oa]s?|considerando|contando)|excluindo|exclui|não inclui(?:ndo)?"
            r"|sem (?:contar|considerar|incluir)|mais|além d[aeo]s?|e (?:a )?assun\w+|e assum\w+)"
            r"(?: [\w$€£.,]+){0,7}? (?:dívidas?|passivos?|endividamento)"
        ),
        re.compile(
            r"(?i)(?:(?P<with>(?<!não )incluindo(?: [\w$.,]+){0,6}? dívidas?|enterprise value|valor d[ae] firma)"
            r"|(?:excluindo|sem contar)(?: \w+){0,3}? dívidas?|equity value)[^$€£\d]{0,50}$"
        ),
        re.compile(
            r"(?i)\b(?:dinheiro e (?:\w+ ){0,2}ações|ações e (?:em )?dinheiro"
            r"|em dinheiro,? (?:e|mais|além) [^;]{0,60}?\bações|em ações,? (?:e|mais) [^;]{0,60}?\bem dinheiro)\b"
        ),
        re.compile(
            r"(?i)\b(?:(?:troca|permuta|incorporação) de ações"
            r"|(?:pag\w+|\w+mente|ões|hão|[mb]i) (?:em|com) ações)\b"
        ),
        re.compile(r"(?i)\b(?:em dinheiro|em espécie|em numerário)\b"),
        re.compile(
            r"(?i:\b(?:rodada|ronda|aporte|investimento|capital|captação)[ -](?:de (?:\w+ )?|do tipo )?"
            r"(?P<early>pr[eé]-seed|pré-semente|seed|semente|anjo)\b)"
            r"|\b(?P<pre>[Pp]r[eé]-)?(?i:s[ée]ries?)[ -](?P<letter>[A-K])\b(?! d[oa] (?i:campeonato|brasileir))"
        ),
    ),
}


def percent_at(text: str, offset: int) -> Decimal | None:
    match = _PERCENT.match(text, offset)
    percent = match and Decimal(match[1].replace(",", "."))
    return percent if percent and percent <= 100 else None


def includes_debt(text: str, amount: Span, sentence: Span, language: Language = Language.ENGLISH) -> bool | None:
    wordings = _WORDINGS[language]
    match = wordings.debt_after.match(text, amount.end, sentence.end) or wordings.debt_before.search(
        text, max(sentence.start, amount.start - 120), amount.start
    )
    return bool(match["with"]) if match else None


def paid_in(sentence: str, language: Language = Language.ENGLISH) -> str | None:
    wordings = _WORDINGS[language]
    cash, stock = wordings.cash.search(sentence), wordings.stock.search(sentence)
    if wordings.mixed.search(sentence):
        return "cash_and_stock"
    return None if cash and stock else "cash" if cash else "stock" if stock else None


def funding_round(text: str, amount: Span, sentence: Span, language: Language = Language.ENGLISH) -> str | None:
    """The round named nearest to the amount in its sentence, by its English name."""
    rounds = _WORDINGS[language].round.finditer(text, *sentence)
    match = min(rounds, key=lambda match: amount.gap(Span(*match.span())), default=None)
    if match is None:
        return None
    if match["early"]:
        return _EARLY_ROUNDS.get(match["early"].lower(), match["early"]).capitalize()
    return f"{'Pre-' if match['pre'] else ''}Series {match['letter']}"


def is_difference(text: str, amount: Span) -> bool:
    """As in "$4 a share apart" and "raised by $2 a share", which are no prices."""
    before = _DIFFERENCE_BEFORE.search(text, max(amount.start - 20, 0), amount.start)
    return bool(before or _DIFFERENCE_AFTER.match(text, amount.end))
