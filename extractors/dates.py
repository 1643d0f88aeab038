"""Dates in prose, absolute or relative to the day of publication, each with its own precision."""

import calendar
import datetime
import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..documents.language import Language
from ..documents.partial_date import PartialDate
from ..documents.sentences import split_sentences
from ..documents.span import Span
from . import date_words, date_words_pt
from .numbers import fold, read_figure
from .sums import SumReader

# How far around a date its cues are looked for.
_REACH = 120

Match = re.Match[str]


@dataclass(frozen=True, slots=True)
class DateMention:
    """`date` is None for relative words with nothing to count from, and for a day such as February 30."""

    span: Span
    date: PartialDate | None


def find_dates(
    text: str, published: datetime.date | None, within: Span | None = None, language: Language = Language.ENGLISH
) -> list[DateMention]:
    """The dates of `text`, or of its part `within`, in order and without overlaps. Offsets count in `text`."""
    start, end = within or (0, len(text))
    found = _Reader(text[start:end], published, language).mentions()
    return [DateMention(Span(start + span.start, start + span.end), date) for span, date in found]


class _NoDate(Exception):
    """The words have a date's form and another meaning."""


class _Unsettled(Exception):
    """The words are a date, and do not tell which."""


class _Reader:
    def __init__(self, text: str, published: datetime.date | None, language: Language) -> None:
        self.text = text
        self.folded = fold(text)
        self.published = published
        self.language = language
        self.words = date_words_pt if language == Language.PORTUGUESE else date_words
        self.found: list[tuple[Span, PartialDate | None]] = []
        self.readers: dict[str, Callable[[Match], PartialDate]] = {
            name: getattr(self, name) for name in self.words.RULES
        }

    @property
    def today(self) -> datetime.date:
        if self.published is None:
            raise _Unsettled
        return self.published

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.text, self.language)

    def mentions(self) -> list[tuple[Span, PartialDate | None]]:
        done = 0
        for token in self.words.OPENER.finditer(self.folded):
            if token.start() >= done:
                done = self.read(token.start())
        return self.found

    def read(self, start: int) -> int:
        """Records the date that begins at `start`, if one does; returns where to go on."""
        for name, rule in self.words.RULES.items():
            if match := rule.match(self.folded, start):
                try:
                    date = self.readers[name](match)
                except _Unsettled:
                    date = None
                except (_NoDate, ValueError, OverflowError):  # The last two: a day that no calendar has.
                    continue
                self.found.append((Span(*match.span()), date))
                return match.end()
        return start

    def iso(self, match: Match) -> PartialDate:
        return PartialDate(int(match["year"]), int(match["month"]), int(match["day"]))

    def numeric(self, match: Match) -> PartialDate:
        month, day = int(match["one"]), int(match["other"])
        if self.words.DAY_FIRST or month > 12 or match["gap"] == ".":
            month, day = day, month
        return PartialDate(self.full_year(match["year"]), month, day)

    def month_day(self, match: Match) -> PartialDate:
        month = self.words.MONTHS[match["month"]]
        day = self.day_number(match)
        year = self.stated_year(match)
        if day > calendar.monthrange(year or 2000, month)[1]:
            raise _Unsettled
        if year:
            return PartialDate(year, month, day)
        if match["month"] in ("may", "march", "mar") and self.text[match.start("month")].islower():
            raise _NoDate
        ahead = (month, day) > (self.today.month, self.today.day)
        behind = (month, day) < (self.today.month, self.today.day)
        direction = self.direction(match)
        if self.step(match) is None:
            # A writer who means the same weeks of another year says so.
            days = (month - self.today.month) * 30.4 + day - self.today.day
            days_ahead = days % 365
            if not direction or min(days_ahead, 365 - days_ahead) < 60:
                direction = 1 if days_ahead < 120 else -1
        return PartialDate(self.today.year + (behind if direction > 0 else -ahead), month, day)

    day_month = month_day

    def day_alone(self, match: Match) -> PartialDate:
        """As in "terça-feira (9)", "no dia 9": the nearest such day, on the side that the words give."""
        number, weekday = self.day_number(match), self.words.WEEKDAYS.get(match["weekday"])
        days = [self.today + datetime.timedelta(away) for away in sorted(range(-31, 32), key=abs)]
        days = [day for day in days if day.day == number and weekday in (None, day.weekday())]
        if not days:
            raise _NoDate
        direction = self.direction(match) or -1
        return PartialDate.of(next((day for day in days if (day - self.today).days * direction >= 0), days[0]))

    def day_number(self, match: Match) -> int:
        return self.words.ORDINALS.get(match["day"]) or int(match["day"].rstrip("stndrhoº°."))

    def step(self, match: Match) -> int | None:
        """-1 for "last" and "passado", 0 for "this", 1 for "next"."""
        groups = match.groupdict()
        return self.words.STEPS.get(groups.get("step") or groups.get("step_after") or "")

    def month(self, match: Match) -> PartialDate:
        name, start = match["month"], match.start("month")
        month = self.words.MONTHS[name]
        lower = self.words.CAPITAL_MONTHS and self.text[start].islower()
        if year := self.stated_year(match):
            if lower and name in ("may", "march") and match["year_step"]:
                raise _NoDate
            return PartialDate(year, month)
        if lower or (name in self.words.DOUBTFUL_MONTHS and self.is_name_or_verb(match)):
            raise _NoDate
        if (
            self.words.CAPITAL_MONTHS
            and len(name) == 3
            and name != "may"
            and not self.before(self.words.TIME_BEFORE, start)
        ):
            raise _NoDate
        return PartialDate(self.year_of(match, month, month), month)

    def is_name_or_verb(self, match: Match) -> bool:
        """As in "Theresa May", "Acme May Buy Bolt" and "Jan Smith"."""
        if match["step"]:
            return False
        after = self.text[match.end() : match.end() + 2]
        if after[:1] == " " and after[1:].isupper():
            return not self.folded.endswith(("in ", "since ", "until ", "mid-", "early ", "late "), 0, match.start())
        if self.before(self.words.TIME_BEFORE, match.start()):
            return False
        return match["month"] in ("may", "jan", "mar") or self.follows_name(match.start())

    def weekday(self, match: Match) -> PartialDate:
        if self.before(self.words.NICKNAME_BEFORE, match.start()):
            raise _NoDate
        days = self.words.WEEKDAYS[match["weekday"]] - self.today.weekday()
        step = self.step(match)
        if match["week_step"]:
            days += 7 * self.words.STEPS[match["week_step"]]
        elif step:
            days = step * (step * days % 7 or 7)
        elif self.direction(match) > 0 or (step == 0 and self.direction(match) == 0):
            days %= 7
        else:
            # Six days back is "last Tuesday". A bare "Tuesday" on a Monday comes from a time zone further east.
            days = 1 - (1 - days) % 7
        return PartialDate.of(self.today + datetime.timedelta(days))

    def near_day(self, match: Match) -> PartialDate:
        if self.before(self.words.NICKNAME_BEFORE, match.start()):
            raise _NoDate
        return self.shifted("day", self.words.DAYS_AWAY[match["word"]])

    def ago(self, match: Match) -> PartialDate:
        figure = read_figure(self.folded, match.start("count"), self.words.NUMERALS) if match["count"] else None
        if self.before(self.words.FRACTION_BEFORE, match.start()):
            raise _NoDate
        count = int(figure.value) if figure else 2 if "couple" in match[0] else 1
        return self.shifted(match["unit"], -count)

    def part_of_year(self, match: Match) -> PartialDate:
        if year := self.stated_year(match):
            return PartialDate(year)
        half = (match["part"] or match["letter"]) in self.words.HALVES
        if (
            half
            and self.folded.startswith(" of ", match.end())
            and not self.folded.startswith(" of the year", match.end())
        ):
            raise _NoDate
        months = 6 if half else 3
        ordinal = match["number"] or match["ordinal"]
        number = int(ordinal[0]) if ordinal[0].isdigit() else self.words.ORDINALS.get(ordinal, 12 // months)
        if number * months > 12:
            raise _NoDate
        return PartialDate(self.year_of(match, (number - 1) * months + 1, number * months))

    def season(self, match: Match) -> PartialDate:
        placed = match["step"] or self.before(self.words.SEASON_BEFORE, match.start())
        # "the fall of Lehman", "a fall in 2008", "prices will fall next year"
        if match["season"] == "fall" and not (placed and not self.folded.startswith((" of ", " in "), match.end())):
            raise _NoDate
        if year := self.stated_year(match):
            return PartialDate(year)
        if not placed:
            raise _NoDate
        first = self.words.SEASONS[match["season"]]
        return PartialDate(self.year_of(match, first, first + 2))

    def period(self, match: Match) -> PartialDate:
        step = self.step(match) or 0
        if step and self.before(self.words.STRETCH_BEFORE, match.start()):
            raise _NoDate
        return self.shifted(match["unit"], step)

    def earlier_in(self, match: Match) -> PartialDate:
        return self.shifted(match["unit"], 0)

    def year(self, match: Match) -> PartialDate:
        start = match.start()
        if self.words.COUNTED_AFTER.match(self.folded, match.end()) or self.text.endswith(("#", "No. "), 0, start):
            raise _NoDate
        around = self.text[max(start - 2, 0) : start]
        if around[:1].isdigit() and around[1:] in (".", ",", ":"):
            raise _NoDate
        if (found := SumReader(self.text, self.folded, self.language).at(start, 0)) and found.unit:
            raise _NoDate
        if self.follows_name(start) and not self.before(self.words.TIME_BEFORE, start):
            raise _NoDate  # "Russell 2000"
        return PartialDate(int(match["year"]))

    def stated_year(self, match: Match) -> int | None:
        if digits := match["year"] or match["short_year"]:
            return self.full_year(digits)
        if match["year_step"] in self.words.STEPS:
            return self.today.year + self.words.STEPS[match["year_step"]]
        if match["year_step"]:
            earlier = self.found[-1][1] if self.found else None
            if earlier is None:
                raise _Unsettled
            return earlier.year
        return self.shared_year(match)

    def shared_year(self, match: Match) -> int | None:
        joint = self.words.SHARED_YEAR.match(self.folded, match.end())
        if joint is None or "month" not in match.re.groupindex:
            return None
        for name in ("month_day", "day_month", "month"):
            later = self.words.RULES[name].match(self.folded, joint.end()) if name in self.words.RULES else None
            if later and later["year"]:
                return int(later["year"]) - (self.words.MONTHS[later["month"]] < self.words.MONTHS[match["month"]])
        return None

    def full_year(self, digits: str) -> int:
        if len(digits) == 4:
            return int(digits)
        latest = self.today.year + 20
        return latest - (latest - int(digits)) % 100

    def year_of(self, match: Match, first: int, last: int) -> int:
        """The year of the months `first` to `last`: the latest that have begun, or the next under a cue."""
        year, month = self.today.year, self.today.month
        step = self.step(match)
        if step == 0:
            return year
        if step:
            return year - (last >= month) if step < 0 else year + (first <= month)
        direction = self.direction(match)
        if 0 < (month - last) % 12 <= 2:
            direction = -1  # "will report third-quarter results" means the quarter just ended.
        elif not direction and (first - month) % 12 <= 2:
            direction = 1
        return year + (last < month) if direction > 0 else year - (first > month)

    def shifted(self, unit: str, count: int) -> PartialDate:
        unit = self.words.UNITS.get(unit, unit)
        if unit == "day":
            return PartialDate.of(self.today + datetime.timedelta(count))
        if unit == "week":
            day = self.today + datetime.timedelta(weeks=count)
            return PartialDate(day.year, day.month)
        months = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120}[unit] * count
        year, month = divmod(self.today.year * 12 + self.today.month - 1 + months, 12)
        return PartialDate(year, month + 1 if unit == "month" else None)

    def direction(self, match: Match) -> int:
        """1 when the words around the date place it ahead, -1 when behind, 0 when they do not say."""
        if step := self.step(match):
            return step
        if self.words.AHEAD_AFTER.match(self.folded, match.end()):
            return 1
        start, end = match.span()
        if self.before(self.words.EITHER_WAY_BEFORE, start):
            return 0
        sentence = self.sentences[bisect_right(self.sentences, start, key=lambda span: span.start) - 1]
        cues = list(self.words.TENSE.finditer(self.folded, max(start - _REACH, sentence.start), start))
        cue = cues[-1] if cues else self.words.TENSE.search(self.folded, end, min(end + _REACH, sentence.end))
        if cue and cue.lastgroup == "future":
            return 1
        if cues:
            return -1
        return 1 if self.before(self.words.AHEAD_BEFORE, start) else -1 if cue else 0

    def follows_name(self, start: int) -> bool:
        previous = self.text[max(start - 30, 0) : start].rpartition("\n")[2].split(" ")
        return len(previous) > 1 and not previous[-1] and previous[-2].isalpha() and previous[-2][0].isupper()

    def before(self, pattern: re.Pattern[str], start: int) -> bool:
        return pattern.search(self.folded, max(start - 24, 0), start) is not None
