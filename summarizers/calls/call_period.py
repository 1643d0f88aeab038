"""The period that a call reports on."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...documents.figure import FiscalPeriod
from .periods import Mention, Stretch, find_periods, quarters_done
from .sentence import Sentence

_GUIDANCE = re.compile(r"\b(?:guidance|outlook|full.year|fiscal)\b")


def call_period(opening: str, sentences: Sequence[Sentence]) -> FiscalPeriod | None:
    """As the title and the welcome in `opening` have it; what they leave out, as the speakers clearly do."""
    named = [mention for mention in find_periods(opening) if mention.stretch != Stretch.PAST]
    year = next((mention.year for mention in named if mention.year), None)
    titled = next((mention for mention in named if mention.number), None)
    quarters, first_half = _part_votes(sentences)
    if titled and titled.stretch == Stretch.HALF:
        period = FiscalPeriod(None, half=titled.number)
    # Publishers title the call of a company that reports by halves "Q2".
    elif (not titled or titled.number == 2) and first_half > 2 * quarters.total() + 4:
        period = FiscalPeriod(None, half=1)
    elif quarter := titled.number if titled else _clear_winner(quarters):
        period = FiscalPeriod(None, quarter)
    else:
        return FiscalPeriod(year) if year and not quarters else None
    return replace(period, year=year or _voted_year(period, sentences))


def _part_votes(sentences: Sequence[Sentence]) -> tuple[Counter[int], int]:
    """For each quarter, and for the first half. Early sentences count most."""
    quarters: Counter[int] = Counter()
    first_half = 0
    for place, sentence in enumerate(sentences):
        weight = round(1 + 30 / (place + 5))
        # A line without a full stop is the publisher's heading.
        for mention in sentence.mentions if sentence.text.endswith(".") else ():
            if sentence.looks_ahead and not sentence.text.startswith((" results", " performance"), mention.end):
                continue
            if mention.stretch == Stretch.HALF:
                first_half += weight * (mention.number == 1)
            elif mention.number and (mention.stretch == Stretch.PAST or not mention.is_near_comparison):
                # "Last year's third quarter" is what a third quarter is set against.
                quarters[mention.number] += weight * (1 + (mention.stretch == Stretch.PAST))
            elif mention.number and mention.year:
                quarters[mention.number] += 1
    return quarters, first_half


def _voted_year(period: FiscalPeriod, sentences: Sequence[Sentence]) -> int | None:
    done = quarters_done(period)
    votes: Counter[int] = Counter()
    compared: Counter[int] = Counter()
    latest = 0
    for sentence in sentences:
        for mention in sentence.mentions:
            if mention.year and sentence.text.startswith(("re", "balance"), mention.start):
                # "The rest of 2021".
                votes[mention.year - (done == 4)] += 1
            if not mention.year or mention.stretch in (Stretch.PAST, Stretch.OTHER):
                continue
            is_year = mention.stretch == Stretch.YEAR
            if mention.is_near_comparison:
                compared[mention.year + 1] += _is_same_part(mention, period)
                # What results are set against is over, and seldom this year.
                compared[mention.year] -= 3 * (_is_same_part(mention, period) or is_year)
                latest = max(latest, 0 if sentence.looks_ahead else mention.year)
            elif not sentence.looks_ahead:
                is_past = sentence.tense_at(len(sentence.text)) is False
                votes[mention.year] += 3 if _is_same_part(mention, period) else is_year and done == 4 and is_past
                latest = max(latest, mention.year if is_past else 0)
            elif mention.stretch == Stretch.QUARTER and mention.number == done % 4 + 1:
                votes[mention.year - (done == 4)] += 2
            # A third quarter's call often looks to the year after.
            elif is_year and _GUIDANCE.search(sentence.text, *((mention.start, mention.end) if done == 3 else ())):
                votes[mention.year - (done == 4)] += 1
    # A comparison only supports a year, since it may be with the year before last.
    year = _clear_winner(Counter({year: count + compared[year] for year, count in votes.items() if count}))
    return year if year and year + (done == 4) >= latest else None


def _is_same_part(mention: Mention, period: FiscalPeriod) -> bool:
    return mention.number is not None and mention.number == (
        period.half if mention.stretch == Stretch.HALF else period.quarter
    )


def _clear_winner(votes: Counter[int]) -> int | None:
    (winner, most), (_, rival), *_ = [*votes.most_common(2), (None, 0), (None, 0)]
    return winner if most >= 2 and most >= 1.5 * rival + 0.5 else None
