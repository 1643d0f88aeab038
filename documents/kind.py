"""Tells earnings calls and annual reports from news. News is also the kind of whatever is neither."""

import re

from .document import DocumentKind

_SHORTEST_CALL = 1_000
_LONGEST_RELEASE = 8_000
_SHORTEST_REPORT = 5_000
_LONG_REPORT = 20_000
_OPENING = 20_000

CALL_TITLE = re.compile(
    r"\b(?:earnings|results|conference|analysts?|investors?) call\b|\btranscript\b|teleconferência|transcrição", re.I
)
_TURN = re.compile(r"^ ?(?:Operator|OPERATOR|Operador|Operadora|Moderator)\b *(?:[:\[–-]|$)", re.M)
_REPORT_NAME = re.compile(
    r"annual\s+(?:financial\s+)?report|form\s+(?:10-k|20-f|40-f)|report\s+(?:and|&)\s+(?:accounts|financial)"
    r"|relatório\s+(?:anual|da\s+administração)"
)
_REPORT_PARTS = (
    ("directors’ report", "directors' report", "report of the directors", "relatório da administração"),
    ("chairman’s statement", "chairman's statement", "letter to shareholders", "strategic report"),
    ("independent auditor", "independent registered public accounting firm", "auditores independentes"),
    ("notes to the financial", "notes to the consolidated", "notes to consolidated", "notas explicativas"),
    ("corporate governance", "governança corporativa"),
    ("remuneration report", "remuneration committee", "executive compensation"),
    ("annual general meeting", "annual meeting of", "assembleia geral ordinária"),
)


def kind_of(title: str | None, body: str) -> DocumentKind:
    opening = body[:_OPENING]
    if ("perador" in opening or "rator" in opening or "RATOR" in opening) and _TURN.search(opening):
        return DocumentKind.CALL
    spoken = _is_speech(title, opening)
    if _is_report(title or "", body, spoken):
        return DocumentKind.REPORT
    return DocumentKind.CALL if spoken else DocumentKind.NEWS


def _is_speech(title: str | None, opening: str) -> bool:
    """Says "we" all through, of a quarter, and quotes nobody."""
    announced = bool(title and CALL_TITLE.search(title))
    # Press releases and analysts' notes say "we" too, but they are short and have a headline.
    if len(opening) < (_SHORTEST_CALL if announced or not title else _LONGEST_RELEASE):
        return False

    def per_thousand(*words: str) -> float:
        return 1000 * sum(map(opening.count, words)) / len(opening)

    if per_thousand(" said", '"', "“", "”", " disse") > 0.6:
        return False
    we = per_thousand(" we ", "We ", " our ", "Our ", " we'", " we’", "We'", "We’", " noss", "Noss", "amos ")
    return we >= 2 and (announced or per_thousand("quarter", "Q1", "Q2", "Q3", "Q4", "trimestre") >= 0.2)


def _is_report(title: str, body: str, spoken: bool) -> bool:
    """Goes by the report's name at the top, which is worth three of its usual parts."""
    if len(body) < _SHORTEST_REPORT:
        return False
    text = body.lower()
    named = bool(_REPORT_NAME.search(f"{title.lower()}\n{text[:1_500]}"))
    if len(body) < _LONG_REPORT:
        # News of a report is as long as this and mentions its parts too, but does not have them as headings.
        lines = text.split("\n") if named else []
        return sum(any(line.startswith(names) for line in lines) for names in _REPORT_PARTS) >= 3
    parts = sum(any(name in text for name in names) for names in _REPORT_PARTS)
    # A chairman's letter also reads like speech, and a call names the annual report in its safe harbour statement.
    return parts + 3 * named >= (5 if spoken else 4)
