"""Sums of money in English or Portuguese prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from ..documents.language import Language
from ..documents.money import Money, Qualifier
from ..documents.span import Span
from .currencies import Senses
from .numbers import figure_starts, fold, times
from .sums import Sum, SumReader


@dataclass(frozen=True, slots=True)
class AmountMention:
    """`span` holds the figure with its currency and scale, but no qualifier and no bracketed conversion.

    `per_unit` is "share" for a share's price, the unit's word for another price, and None for a plain sum.
    """

    span: Span
    money: Money
    per_unit: str | None = None
    conversion: Money | None = None
    conversion_span: Span | None = None


def find_amounts(text: str, language: Language = Language.ENGLISH) -> list[AmountMention]:
    """Every amount of a whole document, in order and without overlaps."""
    return _Reader(text, language).mentions()


class _Reader:
    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.folded = fold(text)
        self.reader = SumReader(text, self.folded, language)
        self.words = self.reader.words
        self.senses = Senses(text, self.folded)

    def mentions(self) -> list[AmountMention]:
        sums = list(self.sums())
        pairs: list[tuple[Sum, Sum | None]] = []
        for found in sums:
            if pairs and pairs[-1][1] is None and self.converts(pairs[-1][0], found):
                pairs[-1] = (pairs[-1][0], found)
            else:
                pairs.append((found, None))
        stated = {self.senses.code(found.unit) for found, _ in pairs if found.unit and found.unit != "cent"}
        # Cents are those of the document's own currency, when it has just one that has cents.
        cents = stated & self.words.HAS_CENTS
        cent = cents.pop() if len(cents) == 1 else self.words.USUAL_CENTS
        mentions = (self.mention(found, conversion, cent) for found, conversion in pairs)
        return [mention for mention in mentions if mention]

    def sums(self) -> Iterator[Sum]:
        done = 0
        for start in figure_starts(self.folded, self.words.NUMERALS):
            if start < done or (first := self.reader.at(start, done)) is None:
                continue
            done = first.end
            for found in self.with_partner(first) or (first,):
                done = found.end
                if found.unit and not self.is_exchange_rate(found):
                    yield found

    def with_partner(self, first: Sum) -> tuple[Sum, ...] | None:
        """A range as one sum, or the two sides of a change, which may share a currency and a scale."""
        joint = self.words.RANGE_JOINT.match(self.folded, first.end)
        second = joint and self.reader.after(joint.end())
        if not joint or not second or not (first.unit or second.unit) or not first.value or not second.value:
            return None
        if not second.unit and self.words.NOT_MONEY_AFTER.match(self.folded, second.end):
            return None
        if not first.unit and (second.signed or first.could_be_year):
            return None
        word = joint.lastgroup
        if word == "change" and not self.before(self.words.FROM_BEFORE, first):
            return None
        if word == "and" and not self.before(self.words.BETWEEN_BEFORE, first):
            return None
        if first.unit and second.unit and not self.same_currency(first.unit, second.unit):
            return None
        if word == "from":
            alike = not second.unit and second.scale > 1 and _near(first.value, second.value, 10)
            return (first, second._replace(unit=first.unit)) if alike else None
        if word == "to" and self.before(self.words.MOVE_BEFORE, first):
            return None
        low = first.value if first.unit or not second.in_cents else times(first.value, Decimal("0.01"))
        if first.scale == 1 and second.scale > 1 and _near(scaled := times(low, second.scale), second.value, 20):
            low = scaled
        if not (first.unit and second.unit):
            if not _near(low, second.value, 20):
                return None
            # "$5 to 10 charities"
            open_ended = word in ("to", "or", "change") and not second.unit and second.scale == 1
            if open_ended and not self.words.PER_UNIT.match(self.folded, second.end):
                return None
        unit = second.unit if first.unit in (None, "cent") and second.unit else first.unit
        if word == "change" or (word == "to" and self.is_change(first, low, second.value)):
            return first._replace(value=low, unit=unit), second._replace(unit=unit)
        if low >= second.value or (word == "or" and not _near(low, second.value, 2)):
            return None
        return (first._replace(end=second.end, value=low, maximum=second.value, unit=unit, scale=second.scale),)

    def is_change(self, first: Sum, low: Decimal, high: Decimal) -> bool:
        if self.before(self.words.FROM_BEFORE, first):
            return not self.before(self.words.SPREAD_BEFORE, first)
        # "cut costs by $2 billion to $3 billion" is a range; "raised its bid by $1 billion to $9 billion" is not.
        return self.before(self.words.BY_BEFORE, first) and not _near(low, high, 2)

    def same_currency(self, one: str, other: str) -> bool:
        codes = {self.senses.code(unit) for unit in (one, other)}
        return len(codes) == 1 or other == "dollar" or (one == "cent" and other in self.words.HAS_CENTS)

    def is_exchange_rate(self, found: Sum) -> bool:
        """The note at a story's foot: "($1 = 0.75 euro)"."""
        if found.value == 1 and self.text.startswith(("=", " ="), found.end):
            return True
        return self.text.endswith(("1=", "1= ", "1 =", "1 = "), 0, found.start)

    def converts(self, found: Sum, other: Sum) -> bool:
        return (
            other.start - found.end < 70
            and self.words.CONVERSION_OPENS.fullmatch(self.folded, found.end, other.start) is not None
            and self.words.CONVERSION_CLOSES.match(self.folded, other.end) is not None
            and found.unit != other.unit
            and (found.unit == "dollar" or self.senses.code(found.unit or "") != self.senses.code(other.unit or ""))
            and _near(found.value, other.value, 100_000)
        )

    def mention(self, found: Sum, conversion: Sum | None, cent: str | None) -> AmountMention | None:
        per_unit = self.per_unit(found, conversion)
        if conversion is None and per_unit != "share" and self.is_weight(found):
            return None
        money = self.money(found, cent)
        span = Span(found.start, found.end)
        if conversion is None:
            return AmountMention(span, money, per_unit)
        converted = self.money(conversion, cent)
        if found.unit == "dollar" and money.currency == converted.currency:
            money = replace(money, currency=self.senses.local_dollar())
        return AmountMention(span, money, per_unit, converted, Span(conversion.start, conversion.end))

    def money(self, found: Sum, cent: str | None) -> Money:
        code = cent if cent and found.unit == "cent" else self.senses.code(found.unit or "")
        return Money(found.value, code, found.maximum, self.qualifier(found))

    def qualifier(self, found: Sum) -> Qualifier | None:
        before = self.folded[max(found.start - 40, 0) : found.start].replace("(", " ").rpartition("\n")[2].split()
        for length in (4, 3, 2, 1) if before and before[-1] in self.words.QUALIFIER_ENDS else ():
            phrase = " ".join(before[-length:])
            if phrase in self.words.QUALIFIERS:
                owned = len(before) > length and before[-length - 1] in self.words.OWNERS.get(phrase, ())
                return None if owned else self.words.QUALIFIERS[phrase]
        after = self.words.QUALIFIER_AFTER.match(self.folded, found.end)
        return Qualifier(after.lastgroup) if after else None

    def per_unit(self, found: Sum, conversion: Sum | None) -> str | None:
        match = self.words.PER_UNIT.match(self.folded, found.end)
        if match is None and conversion:
            match = self.words.PER_UNIT.match(self.folded, conversion.end + 1)
        if match is None:
            return "share" if found.scale == 1 and self.before(self.words.PER_SHARE_BEFORE, found) else None
        if match.lastgroup in ("measure", "other"):
            return match[match.lastgroup].split()[-1]
        if match.lastgroup == "share":
            return "share"
        if match.lastgroup == "each" and found.value >= 5000:
            # "fined $50,000 each" is a plain sum, but "shares at 50,000 won each" is a price.
            return (
                "share"
                if found.scale == 1 and self.words.SHARES in self.folded[max(found.start - 60, 0) : found.start]
                else None
            )
        return "share" if found.scale == 1 else None

    def is_weight(self, found: Sum) -> bool:
        if found.unit not in ("pound", "pounds"):
            return False
        if self.words.WEIGHT_AFTER.match(self.folded, found.end) or self.before(self.words.WEIGHT_BEFORE, found):
            return True
        if self.words.MONEY_OF.match(self.folded, found.end):
            return False
        doubtful = found.scale == 1 or self.folded.startswith(" of ", found.end)
        return doubtful and not self.senses.knows_pounds

    def before(self, pattern: re.Pattern[str], found: Sum) -> bool:
        return pattern.search(self.folded, max(found.start - 40, 0), found.start) is not None


def _near(one: Decimal, other: Decimal, factor: int) -> bool:
    return max(one, other) <= times(min(one, other), factor)


def dollars_in(text: str) -> Decimal:
    """A sum as a user types it into a filter: "2500000", "1e9", "1.5bn" or "$30 million"."""
    typed = text.strip().removeprefix("$")
    if re.fullmatch(r"\d{1,30}(?:\.\d{1,30})?(?:[eE]\+?\d{1,2})?", typed):
        return Decimal(typed)
    found = find_amounts(f"${typed}")
    if len(found) != 1 or found[0].span != (0, len(typed) + 1) or found[0].money.maximum:
        raise ValueError(f"{text!r} is not a sum in dollars, such as 2500000 or 1.5bn")
    return found[0].money.value
