"""The company that speaks in an earnings call or an annual report, and the fiscal year that it speaks of."""

import re
from collections import Counter

from ..documents.document import Document, DocumentKind
from .names import parse_name

_OPENING = 6_000
_LONGEST_NAME = 7
_JOINERS = frozenset({"&", "and", "of", "for", "de", "do", "da", "e", "+"})
# Words of covers, running headers and sentences that stand right before a name and are no part of it.
_NOT_IN_NAME = frozenset(
    "report reports accounts statements statement review overview governance contents annual strategic continued "
    "chairman chairman’s director directors secretary executive officer welcome about at in on to from by this our "
    "highlights information notes ended january february march april may june july august september october november "
    "december parent earnings fiscal quarter half year call conference transcript".split()
)

_LEGAL_FORM = re.compile(
    r"\s((?i:plc|p\.l\.c\.)|Limited|LIMITED|Ltd|Inc|INC|Corporation(?!\s+(?i:plc))|N\.V\.|S\.A\.|AG|SE|ASA|AB)(?!\w)"
)
_REGISTRANT = re.compile(r"\(\s*Exact\s+name\s+of", re.I)
_ADDRESSEE = re.compile(r"(?i)\bto\s+the\s+(?:members|shareholders|stockholders)\s+of((?:\s+\S+){1,7})\s*$")
_TITLED_REPORT = re.compile(r"(.{2,80}?)[\s:|–—-]+(?:\d{4}\s+)?(?i:annual\s+report|form\s+(?:10-k|20-f))")

_PERIOD = (
    r"(?:(?:Q[1-4]|[1-4]Q|H[12])(?:\s?(?:FY)?\s?'?\d{2,4})?|FY\s?'?\d{2,4}|(?:19|20)\d\d"
    r"|(?i:(?:first|second|third|fourth|1st|2nd|3rd|4th)[\s-](?:quarter|half)|fiscal|full[\s-]year|year[\s-]end))\b"
)
_EVENT = r"(?i:(?:quarterly|earnings|results|financial\s+results|conference\s+call|investor\s+call|transcript)\b)"
_TITLED_CALL = re.compile(
    rf"(?:(?i:(?:edited\s+)?transcript\s+of|transcript:)\s+)?(?:{_PERIOD}\s+)*(?!{_PERIOD}|{_EVENT})"
    rf"(.{{2,80}}?)(?:['’]s)?[\s,:|–—-]*(?:\(|\bCEO\b|\b{_PERIOD}|\b{_EVENT})"
)
_WELCOME = re.compile(
    rf"(?i:welcome)(?:,?\s+\w+,?){{0,2}}?\s+to\s+(?:the\s+)?(.{{2,60}}?)(?:['’]s?)?,?\s+(?:{_PERIOD}|{_EVENT})"
)

_YEAR_END = re.compile(
    r"(?:[Yy]ear|[Ww]eeks|[Pp]eriod|YEAR)\s+(?i:ended|to)\s+(?:\d{1,2}\w{0,2}\s+)?([A-Z][A-Za-z]+)\s+(?:\d{1,2},?\s+)?"
    r"((?:19|20) ?\d ?\d)\b"
)
_NAMED_YEAR = re.compile(
    r"(?i:report|accounts|statements|anual)\s+((?:19|20)\d\d)(?:[/–-](?:\d\d)?(\d\d))?\b|\b((?:19|20)\d\d)\s+(?i:annual\s+report)"
)
_CALL_YEAR = re.compile(
    r"(?i:\b(?:Q[1-4]|[1-4]Q|H[12]|quarter|half|fiscal|year|FY))\s*(?:of\s+)?(?:FY\s?)?((?:19|20)\d\d)\b"
    r"|\b((?:19|20)\d\d)\s+(?i:Q[1-4]|(?:first|second|third|fourth)[\s-]quarter)|\b(?:FY|[1-4]Q)\s?'?(\d\d)\b"
)


def issuer_of(document: Document) -> str | None:
    """The name as the document writes it; None for news, and where the document leaves it in doubt."""
    if document.kind == DocumentKind.CALL:
        titled = _TITLED_CALL.match(document.title or "")
        return _name_in(titled) or _name_in(_WELCOME.search(document.text, 0, _OPENING))
    if document.kind == DocumentKind.REPORT:
        titled = _name_in(_TITLED_REPORT.match(document.title or ""))
        return _registrant(document.text) or titled or _most_named(document.text)
    return None


def fiscal_year_of(document: Document) -> int | None:
    """The year by which the company names its financial year; of "2011/12", the later."""
    if document.kind == DocumentKind.REPORT:
        return _report_year(document.text)
    if document.kind == DocumentKind.CALL:
        welcome = _WELCOME.search(document.text, 0, _OPENING)
        greeting = document.text[welcome.start() : welcome.end() + 40] if welcome else ""
        if year := _CALL_YEAR.search(document.title or "") or _CALL_YEAR.search(greeting):
            return int(year[1] or year[2] or f"20{year[3]}")
    return None


def _name_in(match: re.Match[str] | None) -> str | None:
    words = match[1].split() if match else []
    is_name = words and len(words) <= _LONGEST_NAME and all(map(_fits_name, words))
    is_name = is_name and words[-1] not in _JOINERS and " ".join(words).lower() not in ("the", "company", "group")
    return " ".join(words).rstrip(",") if is_name else None


def _fits_name(word: str) -> bool:
    if word.lower() in _NOT_IN_NAME or word[-1] in ":;)”" or word[0] in "(“":
        return False
    # "3M" and "eBay" are names, and "2014" and "www.Acme.com" are not.
    return word in _JOINERS or word == "plc" or bool(re.match(r"\d{0,3}[a-z]?[A-ZÀ-Þ]|(?:\d|[a-z]-)[a-z]+$", word))


def _registrant(text: str) -> str | None:
    """The cover of a filing with the SEC has the name above a fixed caption."""
    caption = _REGISTRANT.search(text, 0, 20 * _OPENING)
    above = text[max(caption.start() - 200, 0) : caption.start()].rstrip(" \n\t_-") if caption else ""
    return _name_in(re.search(r"([^\n\t]+)$", above))


def _most_named(text: str) -> str | None:
    """The name with a legal form that the report repeats most, the auditor's addressee counting for several."""
    spellings: dict[str, Counter[str]] = {}
    votes: Counter[str] = Counter()
    for form in _LEGAL_FORM.finditer(text):
        before = text[max(form.start() - 120, 0) : form.start()]
        addressee = _ADDRESSEE.search(before)
        words = _name_before(addressee[1].replace("\n", " ") if addressee else before)
        if words:
            name = " ".join([*words, form[1]])
            core = parse_name(name).core
            # A group has many private subsidiaries, some under its own name, and one public parent.
            weight = 1 if form[1].lower() in ("limited", "ltd") else 3
            if addressee and len(words) == len(addressee[1].split()):
                weight = 60
            votes[core] += weight * (3 if form.start() < _OPENING else 1)
            spellings.setdefault(core, Counter())[name] += weight
    if not votes:
        return None
    (best, most), *others = votes.most_common(4)
    rival = next((count for core, count in others if core not in best and best not in core), 0)
    # Headers are often in capitals, and prose has the name as it is meant.
    spelling = max(spellings[best], key=lambda name: (_is_well_cased(name), spellings[best][name]))
    return spelling if most >= 9 and most >= 1.5 * rival else None


def _is_well_cased(name: str) -> bool:
    """Small capitals come out of a PDF as "HARbOUR pLC"."""
    return not name.rpartition(" ")[0].isupper() and not re.search(r"[a-z][A-Z]{2}", name)


def _name_before(text: str) -> list[str]:
    words: list[str] = []
    for word in reversed(text.rstrip().rpartition("\n")[2].split()[-_LONGEST_NAME:]):
        ends_clause = word[-1] == "," or (word[-1] == "." and len(word) > 4)
        if not _fits_name(word) or word.lower() == "plc" or (words and ends_clause):
            break
        words.insert(0, word)
    while words and words[0].lower() in _JOINERS:
        del words[0]
    return words


def _report_year(text: str) -> int | None:
    ends = Counter((int(end[2].replace(" ", "")), end[1].lower()) for end in _YEAR_END.finditer(text))
    names = Counter(_year_named(name) for name in _NAMED_YEAR.finditer(text, 0, 10 * _OPENING))
    named = names.most_common(1)[0][0] if names else None
    if not ends:
        return named
    # The year before comes up nearly as often, and the year ahead seldom.
    most = max(ends.values())
    year, month = max(end for end, count in ends.items() if count >= 0.4 * most)
    # Fifty-two weeks that end on 2 January 2016 may be the company's 2015.
    return named if named == year - 1 and month in ("january", "february") else year


def _year_named(name: re.Match[str]) -> int:
    year = int(name[1] or name[3])
    return year + 1 if name[2] and int(name[2]) == (year + 1) % 100 else year
