"""The usual sections of an annual report, known by their headings."""

import re
from enum import IntEnum
from functools import lru_cache


class Section(IntEnum):
    UNKNOWN = 0
    HIGHLIGHTS = 1
    CHAIR = 2
    CHIEF_EXECUTIVE = 3
    OPERATIONS = 4
    FINANCE = 5
    PROFILE = 6
    RISKS = 7
    RESPONSIBILITY = 8
    GOVERNANCE = 9
    ACCOUNTS = 10
    CONTENTS = 11


_S = r"(?: ?['’] ?s|s)?"
_PIECE = r"(?:statement|review|report|letter|message|introduction|overview|q ?& ?a)"
_CHAIR = r"(?:(?:non-)?executive )?chair(?:man|woman|person)?"
_CHIEF = r"(?:group )?(?:chief executive(?: officer)?|ceo|managing director|president)"
_FROM = r"(?:a )?(?:letter|message|statement|report|review) (?:from|of|by) (?:the|our)"
_NAMES = {
    Section.HIGHLIGHTS: r"(?:(?:our|group|key|financial|operational|operating|business|corporate|performance|and"
    r"|&) ){0,4}"
    r"highlights(?: (?:of|for) the (?:year|period))?|financial summary|(?:the |our )?year in (?:brief|review|summary)"
    r"|key (?:points|achievements|financials)|headlines",
    Section.CHAIR: rf"{_CHAIR}{_S}(?: (?:and|&) {_CHIEF}{_S})? {_PIECE}|{_FROM} {_CHAIR}"
    r"|letter to (?:our )?(?:share|stock)(?:holders|owners)|(?:dear|to our) (?:fellow )?(?:share|stock)(?:holder"
    r"|owner)s?",
    Section.CHIEF_EXECUTIVE: rf"{_CHIEF}{_S} (?:(?:strategic|business|operating|operational) )?{_PIECE}"
    rf"|{_FROM} {_CHIEF}",
    Section.OPERATIONS: r"(?:operating|operational|operations|business|divisional"
    r"|performance)(?: and financial)? review"
    r"|review of (?:operations|the business|activities)|(?:investment )?manager['’]s (?:report|review)",
    Section.FINANCE: rf"(?:group )?(?:financial|finance|(?:finance|financial) director{_S}|chief financial officer{_S}"
    rf"|cfo{_S}) (?:review|report)",
    Section.PROFILE: r"(?:\w+ ){0,2}at a glance|who we are|what we do|about us|(?:our )?business model|company profile",
    Section.RISKS: r"principal risks(?: (?:and|&) uncertainties)?|risk factors|risks and uncertainties",
    Section.RESPONSIBILITY: r"corporate (?:and )?(?:social )?responsibility(?: report| review)?|sustainability report",
    Section.GOVERNANCE: r"board of directors|directors ?['’]? (?:remuneration )?report|report of the directors"
    r"|corporate governance (?:report|statement)|remuneration report|audit committee report"
    r"|directors and advis[eo]rs|statement of directors['’]? responsibilities",
    Section.ACCOUNTS: r"independent auditor['’s]{0,2} report|notes to (?:the )?(?:consolidated |group )?"
    r"(?:financial statements|accounts)|(?:consolidated|group) (?:income statement|balance sheet"
    r"|profit and loss account)"
    r"|notice of (?:annual general )?meeting",
    Section.CONTENTS: r"(?:table of )?contents",
}
_NAME = re.compile(r"\b(?:" + "|".join(f"(?P<{section.name}>{names})" for section, names in _NAMES.items()) + r")\b")
_AROUND = re.compile(r"continued|cont['’]?d|strategic report|overview|business review|for|[\W\d]")
_POINTER = re.compile(r"\b(?:see|read|pages?|p\d+|more|in the|in my)\b")
# Most lines hold none of these, and so spare the long pattern.
_CUE = re.compile(
    r"highl|headl|summ|year in|key |chair|holder|owner|chief|ceo|direc|presi|revi|report|glance|we |about|model"
    r"|profi|risk|respons|notes|conso|group [ibp]|notice|conte"
)


@lru_cache(maxsize=1024)  # running headers and the labels of tables come up again and again
def section_in(line: str) -> tuple[Section, str | None]:
    """The section that a line names, and that name as printed if the line says no more: then it is a heading."""
    line = " ".join(line.split())
    lower = line.lower().replace("ﬁ", "fi")
    names = list(_NAME.finditer(lower)) if _CUE.search(lower) else []
    if not names:
        return Section.UNKNOWN, None
    name = min(names, key=lambda name: Section[name.lastgroup or ""])
    rest = _AROUND.sub("", lower[: name.start()] + lower[name.end() :])
    section = Section[name.lastgroup or ""]
    if section in (Section.CHAIR, Section.CHIEF_EXECUTIVE) and len(names) == 1 and not _POINTER.search(lower):
        # A statement's heading often shares its line with a slogan or a running header.
        rest = "" if line[name.start()].isupper() else rest
    printed = line.replace("ﬁ", "fi")[name.start() : name.end()]
    return section, None if rest else printed
