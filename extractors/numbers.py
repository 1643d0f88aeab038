"""Figures in digits or English words, with their scale: "1,20,000", "1.2bn", "two and a half million"."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from itertools import groupby
from typing import NamedTuple

_UNITS = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
COUNTS = {word: value for value, word in enumerate(_UNITS + _TEENS, 1)}
COUNTS |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)}

_POWERS = {
    3: "thousand",
    5: "lakh lakhs lac lacs",
    6: "million millions millon mln mn mm mil mio",
    7: "crore crores cr crs",
    9: "billion billions billon bln bn bil",
    12: "trillion trillions trln tln trn tn",
}
_SCALE_WORDS = {word: 10**power for power, words in _POWERS.items() for word in words.split()}
_SCALES = _SCALE_WORDS | {"hundred": 100, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25"), "quarters": Decimal("0.25")}

# Wide enough for the longest figure below, whatever the caller's own context is.
EXACT = Context(prec=80)


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of the words, the longest first. It branches letter by letter, so that a miss is quick."""
    branches = [
        re.escape(letter) + any_of(word[1:] for word in group) if letter else ""
        for letter, group in groupby(sorted(set(words), reverse=True), key=lambda word: word[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def fold(text: str) -> str:
    """Lower case with plain spaces and hyphens, at the same offsets."""
    if not text.isascii():
        # "İ" is the one letter whose lower case is longer.
        for odd, plain in zip("İ\xa0\u2009\u202f\u2010\u2011’", "i   --'", strict=True):
            text = text.replace(odd, plain)
    return text.lower()


_SCALE = rf"{any_of([*_SCALE_WORDS, 'hundred'])}(?![a-z])"
_DIGITS = re.compile(
    r"(?:(?P<grouped>\d{1,3}(?:(?:,\d{3}){1,6}|(?:,\d\d){1,7},\d{3}|(?:'\d{3}){1,6})(?:\.\d{1,12})?)"
    r"|(?P<continental>\d{1,3}(?:(?:\.\d{3}){2,6}|(?: \d{3}){0,4} 000|\.\d{3}(?=,\d\d\b))(?:,\d\d)?"
    rf"|\d{{1,3}},\d\d?(?= ?(?:{_SCALE}|€|eur)))"
    r"|(?P<plain>\d{1,18}(?:\.\d{1,12})?|\.\d{1,12}))(?!\d|[.,]\d)"
    r"(?:[ -](?P<over>[1357])/(?P<under>[248])(?!\d)|[ -]and[ -]a[ -](?P<half>half))?"
    # A letter apart from its digits may open a name: "$5 M&A fee", "$30 B shares". A loss is "($4.4) million".
    rf"(?P<scales>(?:\)? {{0,2}}|-){_SCALE}(?:[ -]{_SCALE}){{0,2}}|\)?[kmbt]\b"
    r"| [kmb]\b(?![&'-]|\.\w| shares?\b))?",
    re.ASCII,
)
SMALL_COUNT = rf"(?:{any_of(_TENS)}(?:[ -]{any_of(_UNITS)})?|{any_of(_UNITS + _TEENS)})\b"
_WORD = re.compile(r"[ -]?([a-z]+)\b")
_AFTER_A = "hundred thousand million billion trillion lakh crore quarter dollar euro penny cent".split()
# "sold for a dollar" and "a penny a share", but not "a dollar bond" or "94 yen a dollar".
_ONE_COIN = re.compile(
    r"(?:(?<![a-z] )|(?<=\b(?:by|at|of) )|(?<=\bfor )|(?<=\b(?:than|just|only|over) )|(?<=\b(?:about|above|under) ))"
    r"a (?:dollar|euro|penny|cent)(?![\w-]| (?!(?:a|per|and|each|in|to|from|on)\b))"
)
_SPELLED_START = re.compile(
    rf"""[ \n("“'$—-]{any_of([*COUNTS, "half", "quarter", "a"])}\b(?:(?<!a)|(?=[ -]{any_of(_AFTER_A)}))"""
)
# Percentages are the commonest figures that are no money.
_DIGITS_START = re.compile(r"[0-9](?<![0-9].)(?<![0-9][.,].)[0-9.,]*+(?!%| percent)")
_PART = re.compile(rf"(?:(a|one|three)[ -])?(half|quarters?)(?:[ -]of)?(?:[ -]an?)?(?=[ -](?:{_SCALE}|(?<=a )cent))")
_AND_PART = re.compile(r"[ -]and[ -](a|one|three)[ -](half|quarters?)\b")
_POINT = re.compile(rf" point((?: {any_of([*_UNITS, 'zero'])}\b){{1,6}})")


class Figure(NamedTuple):
    """`scale` is what the closing words multiply by: 1 for "1,200", a million for "1.2 mln"."""

    start: int
    end: int
    value: Decimal
    scale: int

    def scaled(self, scale: int) -> "Figure":
        return self if scale == 1 else self._replace(value=times(self.value, scale), scale=self.scale * scale)


def figure_starts(folded: str) -> list[int]:
    """Where a figure may begin, in order."""
    starts = [match.start() for match in _DIGITS_START.finditer(folded)]
    return sorted(starts + [match.start() for match in _SPELLED_START.finditer(" " + folded)])


def read_figure(folded: str, start: int) -> Figure | None:
    match = _DIGITS.match(folded, start)
    if match is None:
        return _read_words(folded, start)
    grouped, continental, plain, over, under, half, scales = match.groups()
    if continental:
        plain = continental.replace(".", "").replace(" ", "").replace(",", ".")
    value = Decimal(plain or grouped.replace(",", "").replace("'", ""))
    if over or half:
        value = EXACT.add(value, _FRACTIONS[half] if half else EXACT.divide(int(over), int(under)))
    scale = 1
    if scales:
        for word in scales.lstrip(")").replace("-", " ").split():
            # "lakh crore" and "thousand million" multiply; "$5 million million" is a slip.
            if _SCALES[word] > scale:
                scale *= _SCALES[word]
        value = times(value, scale)
    return Figure(start, match.end(), value, scale)


def read_scale(folded: str, figure: Figure, at: int) -> Figure:
    """Takes in a scale that stands apart from its figure, as in "75 USD million"."""
    word = _WORD.match(folded, at)
    if figure.scale > 1 or word is None or word[1] not in _SCALE_WORDS:
        return figure._replace(end=at)
    return figure.scaled(_SCALE_WORDS[word[1]])._replace(end=word.end())


def times(value: Decimal, factor: int | Decimal) -> Decimal:
    """The exact product; a whole number has no decimals and no exponent."""
    product = EXACT.multiply(value, factor)
    return Decimal(int(product)) if product == int(product) else product


def _read_words(folded: str, start: int) -> Figure | None:
    # Falling terms to be summed: "two million | three hundred | five".
    terms: list[Decimal] = []
    end, scale, room = start, 1, 100
    if part := _PART.match(folded, start):
        terms, end, room = [_fraction(part)], part.end(), 0
    elif folded.startswith(("a ", "a-"), start):
        terms, end, room = [Decimal(1)], start + 1, 0
    at = end
    while (match := _WORD.match(folded, at)) and at - start < 200:
        word = match[1]
        if terms and room < 100 and (part := _AND_PART.match(folded, at)):
            terms[-1], room, match = EXACT.add(terms[-1], _fraction(part)), 0, part
        elif scale > 1 and at == end and (part := _AND_PART.match(folded, at)):
            terms[-1], room, match = EXACT.add(terms[-1], times(_fraction(part), scale)), 0, part
        elif terms and room < 100 and (point := _POINT.match(folded, at)):
            decimals = "".join(str(COUNTS.get(digit, 0)) for digit in point[1].split())
            terms[-1], room, match = EXACT.add(terms[-1], Decimal(f"0.{decimals}")), 0, point
        elif COUNTS.get(word, room) < room:
            terms.append(Decimal(COUNTS[word]))
            scale, room = 1, 10 if COUNTS[word] >= 20 else 0
        elif (word in _SCALE_WORDS or word == "hundred") and terms and at == end and terms[-1] < _SCALES[word]:
            scale, room, group = _SCALES[word], 100, Decimal(0)
            while terms and terms[-1] < scale:
                group = EXACT.add(group, terms.pop())
            terms.append(times(group, scale))
        elif word == "and" and scale > 1 and at == end and not folded.endswith("between ", 0, start):
            at = match.end()
            continue
        else:
            break
        at = end = match.end()
    if not terms or (end == start + 1 and not _ONE_COIN.match(folded, start)):
        return None
    total = Decimal(0)
    for term in terms:
        total = EXACT.add(total, term)
    return Figure(start, end, total, scale)


def _fraction(part: re.Match[str]) -> Decimal:
    return times(_FRACTIONS[part[2]], COUNTS.get(part[1], 1))
