"""Figures in digits or words, with their scale: "1,20,000", "1.2bn", "two and a half million", "1,4 bi"."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from .number_words import FRACTIONS, Numerals

# Wide enough for the longest figure below, whatever the caller's own context is.
EXACT = Context(prec=80)


def fold(text: str) -> str:
    """Lower case with plain spaces and hyphens, at the same offsets."""
    if not text.isascii():
        # "İ" is the one letter whose lower case is longer.
        for odd, plain in zip("İ\xa0\u2009\u202f\u2010\u2011’", "i   --'", strict=True):
            text = text.replace(odd, plain)
    return text.lower()


class Figure(NamedTuple):
    """`scale` is what the closing words multiply by: 1 for "1,200", a million for "1.2 mln"."""

    start: int
    end: int
    value: Decimal
    scale: int

    def scaled(self, scale: int) -> "Figure":
        return self if scale == 1 else self._replace(value=times(self.value, scale), scale=self.scale * scale)


def figure_starts(folded: str, numerals: Numerals) -> list[int]:
    """Where a figure may begin, in order."""
    starts = [match.start() for match in numerals.digits_start.finditer(folded)]
    return sorted(starts + [match.start() for match in numerals.spelled_start.finditer(" " + folded)])


def read_figure(folded: str, start: int, numerals: Numerals) -> Figure | None:
    figure = _read_digits(folded, start, numerals)
    if figure is None:
        return _read_words(folded, start, numerals)
    if figure.scale > 1 and numerals.joins_counts and not EXACT.remainder(figure.value, figure.scale):
        # "2 milhões e meio", "1 bilhão e 200 milhões"
        if part := numerals.and_part.match(folded, figure.end):
            return figure._replace(end=part.end(), value=EXACT.add(figure.value, figure.scale // 2))
        joint = numerals.and_digits.match(folded, figure.end)
        rest = joint and _read_digits(folded, joint.end(), numerals)
        if rest and rest.value < figure.scale:
            return figure._replace(end=rest.end, value=EXACT.add(figure.value, rest.value))
    return figure


def _read_digits(folded: str, start: int, numerals: Numerals) -> Figure | None:
    match = numerals.digits.match(folded, start)
    if match is None:
        return None
    grouped, continental, plain, over, under, half, scales = match.groups()
    if continental:
        plain = continental.replace(".", "").replace(" ", "").replace(",", ".")
    value = Decimal(plain or grouped.replace(",", "").replace("'", ""))
    if over or half:
        value = EXACT.add(value, FRACTIONS[half] if half else EXACT.divide(int(over), int(under)))
    scale = 1
    if scales:
        for word in scales.lstrip(")").replace("-", " ").split():
            # "lakh crore" and "thousand million" multiply; "$5 million million" is a slip.
            if numerals.scales[word] > scale:
                scale *= numerals.scales[word]
        value = times(value, scale)
    return Figure(start, match.end(), value, scale)


def read_scale(folded: str, figure: Figure, at: int, numerals: Numerals) -> Figure:
    """Takes in a scale that stands apart from its figure, as in "75 USD million"."""
    word = numerals.word.match(folded, at)
    if figure.scale > 1 or word is None or word[1] not in numerals.scale_words:
        return figure._replace(end=at)
    return figure.scaled(numerals.scale_words[word[1]])._replace(end=word.end())


def times(value: Decimal, factor: int | Decimal) -> Decimal:
    """The exact product; a whole number has no decimals and no exponent."""
    product = EXACT.multiply(value, factor)
    return Decimal(int(product)) if product == int(product) else product


def _read_words(folded: str, start: int, numerals: Numerals) -> Figure | None:
    counts, scales = numerals.counts, numerals.scales
    # Falling terms to be summed: "two million | three hundred | five". `room` is what the next count must be under.
    terms: list[Decimal] = []
    end, scale, room = start, 1, 1000
    if part := numerals.part.match(folded, start):
        terms, end, room = [_fraction(part, counts)], part.end(), 0
    elif one := numerals.implied_one.match(folded, start):
        terms, end, room = [Decimal(1)], one.end(), 0
    at = end
    while (match := numerals.word.match(folded, at)) and at - start < 200:
        word = match[1]
        if terms and room < 100 and (part := numerals.and_part.match(folded, at)):
            terms[-1], room, match = EXACT.add(terms[-1], _fraction(part, counts)), 0, part
        elif scale > 1 and at == end and (part := numerals.and_part.match(folded, at)):
            terms[-1], room, match = EXACT.add(terms[-1], times(_fraction(part, counts), scale)), 0, part
        elif terms and room < 100 and (point := numerals.point.match(folded, at)):
            decimals = "".join(str(counts.get(digit, 0)) for digit in point[1].split())
            terms[-1], room, match = EXACT.add(terms[-1], Decimal(f"0.{decimals}")), 0, point
        elif counts.get(word, room) < room:
            terms.append(Decimal(counts[word]))
            scale, room = 1, 100 if counts[word] >= 100 else 10 if counts[word] >= 20 else 0
        elif len(word) > 1 and word in scales and terms and at == end and terms[-1] < scales[word]:
            scale, room, group = scales[word], 1000, Decimal(0)
            while terms and terms[-1] < scale:
                group = EXACT.add(group, terms.pop())
            terms.append(times(group, scale))
        elif word == numerals.joint and at == end and (scale > 1 or (numerals.joins_counts and terms and room)):
            if folded.endswith(numerals.between, 0, start):
                break
            at = match.end()
            continue
        else:
            break
        at = end = match.end()
    if not terms or (end <= start + 1 and not numerals.one_coin.match(folded, start)):
        return None
    total = Decimal(0)
    for term in terms:
        total = EXACT.add(total, term)
    return Figure(start, end, total, scale)


def _fraction(part: re.Match[str], counts: dict[str, int]) -> Decimal:
    return times(FRACTIONS[part[2]], counts.get(part[1], 1))
