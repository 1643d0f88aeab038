"""Ties each reference bullet to the passage that it came from, and takes out what the passage does not support."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..documents.figure import Basis
from ..summarizers.calls.call import Call, Statement
from ..summarizers.calls.checks import match_facts, read_bullet
from ..summarizers.calls.facts import Fact, Role
from ..summarizers.calls.prompts import period_words
from ..summarizers.calls.quantities import Quantity, fold

_WORD = re.compile(r"[a-z]{3,}")
_COMMON = frozenset("the and for our was were that with from will its are has have this compname".split())
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^\s*(?:[-*•]\s+)?", ""),
        (r"^[a-z][^$%\d]{1,45}?(?: -|- ) ?(?=[a-z\d])", ""),
        (r"^(?:compname|co|company)(?:'s)? (?:(?:reports?|posts|says|announces|delivers) )?", ""),
        (
            r"^(?!(?:sees|for|in|raises|reaffirms|expects|anticipates|fy|fiscal"
            r"|20\d\d)\b)(?:[\w&.,']+ ){1,4}(?:reports |posts )?(?<! in )(?<! for )(?=(?:q[1-4]"
            r"|qtrly) [a-z]{3,} (?!\$?\d+\.?\d*%))",
            "",
        ),
        (r",? (?:versus|vs\.?) (?:refinitiv|ibes|analysts?|consensus|est).*", ""),
        (r"\badj\b\.?", "adjusted"),
        (r"\bshr\b", "earnings per share"),
        (r"\bcont ops\b", "continuing operations"),
        (r"\$ (?=\d)", "$"),
        (r"\bnon gaap", "non-gaap"),
        (r"\bfcf\b", "free cash flow"),
        (r"\+(?=\d)", ""),
        (r"\bmln\b", "million"),
        (r"\bbln\b", "billion"),
        (r"(?<=\d) %", "%"),
        (r"\b(20\d\d)e\b", r"\1"),
        (r"(?<=[\d%n]) - (?=[$\d])", " to "),
        (r"\bcompname\b|\bco\b", "company"),
        (r"\s*\.?\s*$", ""),
    ]
]
_YEAR = re.compile(r"(?: ?\b(?:of|fy|fiscal(?: year)?|full[ -]year))* ?20\d\d\b")
_CLAUSE = re.compile(r"[,;]? (?:versus|vs\.?|compared (?:to|with))\b|[,;] |\.(?=\d{4} )| (?:and|with|or|on) ")


@dataclass(frozen=True, slots=True)
class Target:
    """`text` is the cleaned bullet; None if it has no figure, or the passage bears out no wording of it."""

    statement: Statement
    fact: Fact | None
    text: str | None


@dataclass(frozen=True, slots=True)
class Example:
    call: Call
    summary: str
    targets: tuple[Target, ...]


def make_example(call: Call, summary: str) -> Example:
    return Example(call, summary, tuple(find_targets(call, summary)))


def find_targets(call: Call, summary: str) -> Iterator[Target]:
    for line in filter(str.strip, summary.splitlines()):
        bullet = fold(line)
        for pattern, replacement in _REWORDINGS:
            bullet = pattern.sub(replacement, bullet, count=0)
        if call.period and call.period.quarter:
            bullet = re.sub(r"^(?:qtrly|quarterly)(?! (?:cash )?dividend)", f"q{call.period.quarter}", bullet)
        claims = [claim for claim in read_bullet(bullet, call.period) if claim.role != Role.COMPARISON]
        levels = [claim for claim in claims if claim.role == Role.LEVEL and claim.quantity.unit]
        found = next(filter(None, (_sources(call, bullet, claim) for claim in [*levels, *claims])), [])
        for statement, fact in found:
            yield Target(statement, fact, _supported(bullet, statement, fact, call))
        if not claims and (statement := _closest(call, bullet)):
            yield Target(statement, None, None)


def _words(text: str) -> set[str]:
    return {word[:5] for word in _WORD.findall(text) if word not in _COMMON}


def _is_rounded(said: Quantity, exact: Quantity) -> bool:
    """Speakers say "$804 million" for the release's $804.3 million."""
    if said.unit != exact.unit or (said.high is None) != (exact.high is None):
        return False
    step = max(10 ** (int(one.digits[0].as_tuple().exponent) + one.scale) for one in (said, exact))
    gap = float(max(abs(abs(said.low) - abs(exact.low)), abs(abs(said.high or 0) - abs(exact.high or 0))))
    return gap <= 0.5001 * step and (said.unit == "%" or gap <= 0.04 * float(abs(exact.low)))


def _sources(call: Call, bullet: str, claim: Fact) -> list[tuple[Statement, Fact]]:
    """Every place where the call gives this figure."""
    words = _words(bullet)
    found = []
    for statement in call.statements:
        for fact in statement.facts:
            if fact.role == Role.COMPARISON or not _is_rounded(fact.quantity, claim.quantity):
                continue
            is_exact = fact.quantity.size == claim.quantity.size
            shared = len(words & _words(statement.sentence.text)) / max(len(words), 1)
            same_metric = fact.metric is not None and fact.metric == claim.metric
            if fact.role != claim.role and not claim.quantity.is_money and not (is_exact and shared >= 0.6):
                continue
            if same_metric or (is_exact and (shared >= 0.6 or (claim.quantity.is_money and shared >= 0.25))):
                # A small percentage recurs by chance, so more has to agree.
                agrees = same_metric + (fact.period == claim.period) + (fact.scope == claim.scope) + shared
                found.append((2 * same_metric + (0 if claim.quantity.is_money else agrees), statement, fact))
    best = max((score for score, _, _ in found), default=0)
    return [(statement, fact) for score, statement, fact in found if score >= best - 0.6]


def _closest(call: Call, bullet: str) -> Statement | None:
    words = _words(bullet)
    best = max(call.statements, key=lambda statement: len(words & _words(statement.sentence.text)), default=None)
    return best if best and len(words & _words(best.sentence.text)) >= max(0.7 * len(words), 2) else None


def _supported(bullet: str, statement: Statement, fact: Fact, call: Call) -> str | None:
    """The longest form of the bullet that passes the checks and keeps the fact."""
    bullet = _with_spoken_numbers(bullet, statement, call)
    cuts = [0, *(cut.end() for cut in _CLAUSE.finditer(bullet) if cut[0] in ("; ", ".", ", "))]
    ends = [len(bullet), *(cut.start() for cut in _CLAUSE.finditer(bullet))]
    parts = sorted((bullet[start:end] for start in cuts for end in ends if start < end), key=len, reverse=True)
    for part in parts:
        for wording in _wordings(part, fact):
            pairs = match_facts(wording, statement, call.period)
            if not isinstance(pairs, str) and any(source is fact for _, source in pairs):
                return wording
    return None


def _with_spoken_numbers(bullet: str, statement: Statement, call: Call) -> str:
    for claim in reversed(read_bullet(bullet, call.period)):
        near = [fact.quantity for fact in statement.facts if _is_rounded(fact.quantity, claim.quantity)]
        if near and not any(quantity.digits == claim.quantity.digits for quantity in near):
            start, end = claim.quantity.start, claim.quantity.end
            spoken = statement.sentence.text[near[0].start : near[0].end]
            bullet = (
                bullet[:start]
                + (spoken.replace("%", " percent") if "percent" in bullet[start:end] else spoken)
                + bullet[end:]
            )
    return bullet


def _wordings(bullet: str, fact: Fact) -> Iterator[str]:
    """The bullet, then the bullet less each thing that a wire service adds from the release, or with what it omits."""
    yield bullet
    plain = re.sub(r" (?:rose|fell|up|down) [\d.]+(?: percent|%) to\b", "", bullet)
    yield plain
    for extra in (
        r" from continuing operations",
        r"(?<!non-)\bgaap |\bdiluted |\btotal |\bconsolidated ",
        r"non-gaap | including items",
    ):
        if (shorter := re.sub(extra, "", bullet)) != bullet:
            yield (bullet := shorter)
            yield (plain := re.sub(extra, "", plain))
    if fact.period and not fact.period.year:
        yearless = _YEAR.sub("" if fact.period.quarter else " fy", plain)
        yield (plain := yearless.strip())
    if not fact.adjusted:
        yield (plain := re.sub(r"adjusted | excluding items", "", plain))
    if (
        calm := re.sub(r"^(?:raises|reaffirms|cuts) (.*?) (?:view|guidance|outlook)(?: to)?", r"sees \1", plain)
    ) != plain:
        yield (plain := calm)
    if fact.period and not re.search(r"\b(?:q[1-4]|fy|20\d\d|quarter|year)\b", plain):
        verb = re.match(r"(?:sees|expects?) ", plain) if fact.basis == Basis.GUIDANCE else None
        yield f"{verb[0] if verb else ''}{period_words(fact.period)} {plain[verb.end() if verb else 0 :]}"
