"""The title and date that a text states at its top, for formats that have no fields for them."""

import re
from collections import Counter
from datetime import date

from ..document import Document, DocumentKind
from ..kind import CALL_TITLE, kind_of
from ..wrapping import runs_on, unwrap
from .dates import PORTUGUESE_MONTHS, date_or_none
from .furniture import clean_transcript
from .source import Source

_HEAD_LINES = 12
_LONGEST_TITLE = 200

_MONTH = rf"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{{0,6}}\.?|{'|'.join(PORTUGUESE_MONTHS)})"
_DAY = r"\d\d?(?:st|nd|rd|th|º)?"
_DATE = (
    rf"(?i:\b(?:{_MONTH} +{_DAY},? +\d{{4}}|{_DAY}(?: de |[ -]){_MONTH}(?: de |,? |-)\d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})(?!\d))"
)
_TIME = r"(?:[\s,/|·–-]*(?:at |às |T)?\d\d?[:h]\d\d[\w :.+-]{0,16})?"
_LABEL = r"(?:(?:posted|published|released?|dated?|publicado|data|by|por)\b[^\d]{0,50}?|\w+day,? )?"
_DATE_LINE = re.compile(rf"{_LABEL}({_DATE}){_TIME}\.?", re.I)
_DATELINE = re.compile(rf"[A-ZÀ-Þ][^\d]{{1,60}}?[,(–—-] ?({_DATE})\)?\s*(?:[–—:]|--?\s|/\w|\([A-Z])")
_CALL_DATE = re.compile(rf"(?i:call|transcript)[\s,–-]+({_DATE}){_TIME}$")
_BANNER = re.compile(r"(?:for immediate|news|press|media) release:?|fato relevante|comunicado ao mercado|\W*", re.I)
_TITLE_LABEL = re.compile(r"^(?:title|headline|título): +", re.I)
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\bInc)(?<!\bCorp)(?<!\bCo)(?<!\bLtd)[.:;,][\"”]?$")

_PERIOD = re.compile(r"\b(?:Q[1-4]|[1-4][QT]\d*|H[12]|FY|20\d\d|quarter|trimestre)\b", re.I)
_WELCOME = re.compile(r"[Ww]elcome to (?:the )?([A-Z0-9][^\n,?!]{3,100}? [Cc]all)\b")

_REGISTRANT = re.compile(r"([^\n\t]{3,80})\s{1,9}\(Exact name of ", re.I)
_AUDITED = re.compile(r"to the (?:members|shareholders) of\s+(\w[\w&'’(). -]{2,60}? (?:plc|limited|ltd))\b", re.I)
_COMPANY = re.compile(
    r"\b(?:[A-Z][\w&'’-]{0,30} ){1,4}(?:plc|PLC|Plc|Inc\.|Corporation|Limited|S\.A\.|N\.V\.|AG|SE)(?!\w)"
)
_REPORT_YEAR = re.compile(
    r"(?:year|period)\s+ended:?\s[\w\s,]{0,20}?\b((?:19|20)\d\d)\b|\b((?:19|20)\d\d)\s+annual\s+report"
    r"|annual\s+report(?:\s+(?:and|&)\s+accounts)?\s+((?:19|20)\d\d)\b",
    re.I,
)
_SIGNED = re.compile(
    rf"(?:duly\s+caused\s+this\s+(?:annual\s+)?report|approved\s+(?:and\s+authorised\s+for\s+issue\s+)?by\s+the\s+board)"
    rf"[\s\S]{{0,200}}?(?:\bon|dated?:?|\n)\s*({_DATE})",
    re.I,
)


def read_prose(
    source: Source,
    body: str | list[str],
    *,
    title: str | None = None,
    published: date | None = None,
    url: str | None = None,
) -> Document:
    """The document of a file that holds one. What the format itself gives comes before what the text suggests."""
    pages = [body.strip()] if isinstance(body, str) else list(body)
    text = "".join(pages)
    kind = kind_of(title, text)
    if kind is DocumentKind.CALL and isinstance(body, str):
        pages = [text := clean_transcript(text)]
    head = [line.strip() for line in text[:5_000].split("\n") if line.strip()][:_HEAD_LINES]
    if kind is DocumentKind.REPORT:
        title = _report_title(text) or title
        published = published or _signing_date(text)
    else:
        if kind is DocumentKind.CALL and not (title and CALL_TITLE.search(title)):
            title = _call_title(head, text, title)
        title = title or _headline(text)
        published = published or head_date(head, source.options.day_first)
    if title:
        # The stored text starts with the title, so the body need not repeat it.
        words = r"\s+".join(map(re.escape, title.split()))
        line = re.compile(rf"^(?:\w+: +)?[ \t]*{words}(?:[ \t]*(?:\n\s*|\Z)|[ ,–-]+(?={_DATE}))", re.M)
        if found := line.search(pages[0], 0, 1_500):
            pages[0] = pages[0][: found.start()] + pages[0][found.end() :]
    return source.document(pages[0] if isinstance(body, str) else pages, title, published, url)


def head_date(lines: list[str], day_first: bool | None = None) -> date | None:
    """A date that stands alone, opens a dateline or follows a call's name. One inside a sentence is not the text's."""
    for line in lines:
        found = _DATELINE.match(line[:200])
        if len(line) <= _LONGEST_TITLE:
            found = _DATE_LINE.fullmatch(line) or _CALL_DATE.search(line) or found
        if found and (day := date_or_none(found[1], day_first)):
            return day
    return None


def _headline(text: str) -> str | None:
    lines = [line.strip() for line in text[:3_000].split("\n")]
    start = next(
        (at for at, line in enumerate(lines) if not (_BANNER.fullmatch(line) or _DATE_LINE.fullmatch(line))), 0
    )
    line, *rest = lines[start:]
    if not any(rest) or len(line) > _LONGEST_TITLE or "\t" in line or _FULL_STOP.search(line):
        return None
    # With no blank line under it, it may be the first line of a wrapped paragraph.
    if rest[0] and (len(line.split()) < 3 or runs_on(line, rest[0]) or f"{line}\n" not in unwrap("\n".join(lines))):
        return None
    return _TITLE_LABEL.sub("", line)


def _call_title(head: list[str], text: str, heading: str | None) -> str | None:
    for above, line in zip(["", *head], head, strict=False):
        if len(line) <= _LONGEST_TITLE and CALL_TITLE.search(line) and _PERIOD.search(line) and line[-1] != ".":
            dated = _CALL_DATE.search(line)
            name = line[: dated.start(1)].rstrip(" ,–-") if dated else line
            # A cover sets the company in large type, over the name of the call.
            return f"{heading} {name}" if heading == above else heading or name
    welcome = _WELCOME.search(text, 0, 3_000)
    return heading or _headline(text) or (welcome[1] if welcome else None)


def _report_title(text: str) -> str | None:
    """Covers carry slogans, and often show the company's name only as a picture."""
    named = _REGISTRANT.search(text, 0, 30_000) or _AUDITED.search(text)
    names = [] if named else Counter(_COMPANY.findall(text)).most_common(1)
    company = named[1].strip() if named else names[0][0] if names and names[0][1] > 2 else None
    year = _REPORT_YEAR.search(text, 0, 60_000)
    return f"{company} Annual Report {year[year.lastindex or 0]}" if company and year else None


def _signing_date(text: str) -> date | None:
    """The last day on which the board signed or approved the report."""
    return max(filter(None, (date_or_none(found[1]) for found in _SIGNED.finditer(text))), default=None)
