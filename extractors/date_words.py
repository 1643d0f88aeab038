"""The English words of dates. The patterns read folded text; those named BEFORE end at the date."""

import re

from . import number_words
from .number_words import any_of

NUMERALS = number_words.ENGLISH
DAY_FIRST = False
CAPITAL_MONTHS = True
# The reader's name for each unit of time that has another here.
UNITS = {"weekend": "week"}
HALVES = ("half", "h")
_MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTHS = {form: number for number, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
WEEKDAYS = {name: n for n, name in enumerate("monday tuesday wednesday thursday friday saturday sunday".split())}
DAYS_AWAY = {"today": 0, "tonight": 0, "yesterday": -1, "last night": -1, "tomorrow": 1}
DAYS_AWAY |= {"day before yesterday": -2, "day after tomorrow": 2}
DAYS_AWAY |= {f"this {part}": 0 for part in ("morning", "afternoon", "evening")}
STEPS = {"last": -1, "this past": -1, "this": 0, "current": 0, "next": 1, "this coming": 1, "coming": 1}
# The first month of each, in the north; only the year is kept.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
ORDINALS = {word: number for number, word in enumerate(_ORDINALS, 1)} | {"thirtieth": 30}
ORDINALS |= {f"twenty{gap}{word}": 20 + n for n, word in enumerate(_ORDINALS[:9], 1) for gap in " -"}
ORDINALS |= {"thirty first": 31, "thirty-first": 31}
# Months that are also plain words or first names.
DOUBTFUL_MONTHS = frozenset("may march august april june jan mar".split())

_MONTH = rf"(?P<month>{any_of(MONTHS)})\b(?:(?<=\b\w{{3}})(?<!may)\.|(?<=sept)\.)?"
_NOT_A_DAY = r"(?![.,:]\d(?!\d{3}\b)|,000| ?%| (?:percent|[mb]illion))"
_DAY = rf"(?P<day>(?:0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?|{any_of(ORDINALS)})\b{_NOT_A_DAY}"
_YEAR = r"(?P<year>(?:1[89]|20)\d\d)\b(?![.,]\d)"
_STEP = rf"(?P<step>{any_of(STEPS)})"
_YEAR_STEP = r"(?P<year_step>last|this|next|that|the same) year\b"
_IN_YEAR = rf"(?:(?:,? |,|-)(?:of |in )?(?:{_YEAR}|{_YEAR_STEP})| '(?P<short_year>\d\d)\b)"
_WEEKDAY = rf"(?P<weekday>{any_of(WEEKDAYS)})\b"
_ON = rf"(?:{any_of(WEEKDAYS)},? (?:the )?)?"
_UNIT = r"(?P<unit>day|week|month|quarter|year|decade)"

# Tried in order wherever OPENER matches.
RULES = {
    name: re.compile(pattern, re.ASCII)
    for name, pattern in {
        "iso": rf"{_YEAR}(?P<gap>[-/])(?P<month>[01]?\d)(?P=gap)(?P<day>[0-3]?\d)(?!\d)",
        "numeric": r"(?P<one>[0-3]?\d)(?P<gap>[-/.])(?P<other>[0-3]?\d)(?P=gap)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)\b",
        "month_day": rf"{_ON}(?:{_STEP} )?{_MONTH}[ -]?(?:the )?{_DAY}(?![ -](?:quarter|half))"
        rf"(?:(?:[-–]| to | and )[0-3]?\d(?=,? \d{{4}}))?{_IN_YEAR}?",
        "day_month": rf"{_ON}{_DAY}[ -](?:of )?{_MONTH}{_IN_YEAR}?",
        "month": rf"(?:{_STEP} )?{_MONTH}{_IN_YEAR}?",
        "weekday": rf"(?:{_STEP} )?{_WEEKDAY}(?: (?:of )?(?P<week_step>last|this|next) week\b)?",
        "near_day": rf"(?P<word>{any_of(DAYS_AWAY)})\b",
        "ago": rf"(?:(?P<count>\d{{1,3}}|{NUMERALS.small_count}|an?|a couple of)[ -]|(?=year-))"
        rf"{_UNIT}s?(?: or so)?[ -]ago\b",
        "part_of_year": r"(?:(?P<ordinal>first|second|third|fourth|1st|2nd|3rd|4th|final|last(?= \w+ of))"
        rf"[ -](?P<part>quarter|half)|(?P<letter>[qh])(?P<number>[1-4]))\b{_IN_YEAR}?",
        "season": rf"(?:{_STEP} )?(?P<season>{any_of(SEASONS)})\b{_IN_YEAR}?",
        "period": rf"(?:(?:earlier|later|early|late) )?{_STEP} (?:fiscal |financial |calendar )?"
        r"(?P<unit>weekend|week|month|quarter|year)\b(?! of\b)",
        "earlier_in": r"(?:earlier|later) in the (?P<unit>day|week|month|year)\b",
        "year": rf"(?:fy ?)?{_YEAR}",
    }.items()
}
_OPENERS = frozenset(
    [*MONTHS, *WEEKDAYS, *SEASONS, *NUMERALS.counts, *(phrase.split()[0] for phrase in [*DAYS_AWAY, *STEPS, *ORDINALS])]
) | {"earlier", "later", "early", "late", "final", "year", "q", "h", "fy"}
# The article opens only "a year ago" and its like, and is too common to try every rule on.
OPENER = re.compile(rf"(?<![^\W_])(?:{any_of(_OPENERS)}(?![a-z])|an?(?=[ -][cdwmqy])|[0-9]+)")

# The last of these before a date in its sentence, or else the first after it, tells whether it lies ahead.
TENSE = re.compile(
    r"\b(?:(?P<future>(?:will|would|shall|could|should|must|might|(?:expected|scheduled|slated|due|set|plans?|planned|"
    r"planning|expects?|aims?|hopes?|intends?|likely|is|are|going) to)\b"
    r"(?: (?:not |still |also |now |then |\w+ly )?(?:be|have) \w+)?"
    r"|to be \w+|(?:is|are) (?:expected|planned)|due(?! to| dil)|(?:scheduled|slated|set|planned) for|scheduled|"
    r"expires?|expiring|matures?|maturing|deadline|upcoming|payable|as (?:soon|early) as|plans(?= in| for)|"
    r"(?:postponed|delayed|extended|adjourned) (?:to|until))"
    r"|(?P<past>said|says|told|was|were|had|since|began|took|made|sold|bought|paid|won|lost|rose|fell|met|left|came|"
    r"went|gave|held|hit|saw|than|after|agreed"
    # Not "the combined company" or "Texas-based".
    r"|(?<!-)(?<!\bthe )(?<!\bits )(?<!\ba )(?<!\ban )(?<!\bis )(?<!\bare )[a-z]{2,20}[a-df-z]ed))\b"
)
AHEAD_BEFORE = re.compile(r"\b(?:by|until|till)(?: the end of| early| late| mid| end)?[ -]\Z")
EITHER_WAY_BEFORE = re.compile(r"\beffective (?:on |from |as of )?\Z")
AHEAD_AFTER = re.compile(r" (?:deadline|maturity|delivery|expiry|futures|crude)\b")
_PREPOSITIONS = (
    "in on of since by until till from to through during between and or before after for early late mid end "
    "as around into while last this that next its their the a an his her fiscal calendar year ended ending than"
)
TIME_BEFORE = re.compile(rf"(?:\b{any_of(_PREPOSITIONS.split())}|'s|s')[ -]\Z")
SEASON_BEFORE = re.compile(r"\b(?:in|during|over|since|by|until)(?: the)?(?: early| late)? \Z")
# "over the last year" and "its last quarter" are stretches of time, with no place in the calendar.
STRETCH_BEFORE = re.compile(r"\b(?:the|its|their|his|her) \Z")
NICKNAME_BEFORE = re.compile(r"\b(?:black|cyber|good|super|usa|every|each|ruby) \Z")
FRACTION_BEFORE = re.compile(r"(?:\d[.,/]|half[ -])\Z")
COUNTED_AFTER = re.compile(
    r" ?%|[ -](?:percent|jobs|people|employees|workers|staff|shares|stores|units|points|tonnes|tons|barrels|miles|"
    r"feet|square|acres|megawatts|mw|customers|gmt|[ecp][sd]?t|hours|index|[mb]illion|crore|lakh)\b"
)
# "March and April 2005": the later date's year serves both.
SHARED_YEAR = re.compile(r" ?[-–/] ?| (?:and|to|or|through|until) ")
