"""The period that a call reports on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...documents.figure import FiscalPeriod
from .periods import Mention, Stretch, find_periods, quarters_done
from .sentence import Sentence

# By how a year is named: the log odds that it lies two years before the call's, one before, in it, or one after. Fitted
# on ECTSum's training calls and rounded; there, seven calls in ten get a year, and 99 in 100 of those are right.
_SUPPORT = {
    "ahead": (0, -0.5, 2.5, 2),
    "compared": (2, 2.5, 0.5, -0.5),
    "same part": (1, 1, 4, 0.5),
    "past": (1, 1.5, 1.5, 0.5),
    "other": (1, 1, 1.5, 1),
}
_SUPPORT_AT_YEAR_END = {
    "ahead": (-0.5, 0.5, 0, 2),
    "compared": (0.5, 1.5, 0.5, -0.5),
    "same part": (0, 0, 3, -1.5),
    "past": (0, -0.5, 2, 0),
    "other": (-0.5, 0.5, 1, 2),
}
_CLEAR_LEAD = 3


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
    named = Counter(
        (_use(mention, sentence, period), mention.year)
        for sentence in sentences
        for mention in sentence.mentions
        if mention.year and mention.stretch != Stretch.OTHER
    )
    support = _SUPPORT_AT_YEAR_END if quarters_done(period) == 4 else _SUPPORT
    votes: dict[int, float] = defaultdict(float)
    for (use, year), count in named.items():
        for shift, weight in enumerate(support[use], -2):
            votes[year - shift] += weight * count**0.5
    best = max(votes, key=votes.__getitem__, default=0)
    rival = max([0, *(vote for year, vote in votes.items() if year != best)])
    return best if votes[best] - rival >= _CLEAR_LEAD else None


def _use(mention: Mention, sentence: Sentence, period: FiscalPeriod) -> str:
    if mention.is_compared or (mention.is_near_comparison and not sentence.looks_ahead):
        return "compared"
    if sentence.looks_ahead:
        return "ahead"
    if _is_same_part(mention, period):
        return "same part"
    return "past" if sentence.tense_at(len(sentence.text)) is False else "other"


def _is_same_part(mention: Mention, period: FiscalPeriod) -> bool:
    return mention.number is not None and mention.number == (
        period.half if mention.stretch == Stretch.HALF else period.quarter
    )


def _clear_winner(votes: Counter[int]) -> int | None:
    (winner, most), (_, rival), *_ = [*votes.most_common(2), (None, 0), (None, 0)]
    return winner if most >= 2 and most >= 1.5 * rival + 0.5 else None
