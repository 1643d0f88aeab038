"""Accuracy and speed of the amount and date grammars.

python benchmarks/values.py DATA [--misses] [--peers]

A case is chosen by its category, from its text and label alone. Each set is also scored whole.
"""

import argparse
import json
import lzma
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dealgraph.documents.language import Language
from dealgraph.documents.span import Span
from dealgraph.extractors.amounts import find_amounts
from dealgraph.extractors.dates import find_dates

_FIGURE = r"(?:\d+|one|two|five|fourteen|fifty|forty five)"
# Forms of amount that edited financial prose does not use.
NOT_PROSE = {
    "no legal tender": r"₿|bitcoin|btc|satoshi",
    "slang, or another language or script": r"buck|kuai|geneh|genihat|€ur|[元ரூ]",
    "spoken, with the minor unit unnamed": rf"(?:\d|(?:dollar|rupee|ringgit|gbp|\d usd)s?) (?:and )?{_FIGURE}$",
    "words run together, or the name first": r"egyptianpound|saudiriyal|^(?:malaysian? )?(?:ringgits?|sen) \d",
}
# Dates with a calendar name, or counted from the day of writing. The rest count from another event ("a year earlier",
# "the quarter") or name no year, month or day ("now", "the 1990s").
PLACED = re.compile(
    r"\b(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|today|yesterday|tomorrow|ago|(?:first|second|third|fourth)[ -](?:quarter|half)"
    r"|(?:last|this|next) (?:week|month|quarter|year|spring|summer|fall|autumn|winter))\b|(?<!\d)(?:1[89]|20)\d\d\b",
    re.IGNORECASE,
)
# What the sets' names for a currency allow; a name that many countries share allows any.
CODES = {"Dollar": "USD", "Cent": "USD", "Pound": "GBP", "Pence": "GBP", "Penny": "GBP", "Rupee": "INR"}
CODES |= {"Finnish markka": "FIM", "Peseta": "ESP", "Netherlands guilder": "NLG"}
MINOR = ("Cent", "Pence", "Penny", "Sen")


class Amount(NamedTuple):
    text: str
    span: Span
    values: tuple[Decimal, ...]
    currency: str | None
    qualifier: str | None = None
    language: Language = Language.ENGLISH

    @property
    def excluded(self) -> str | None:
        if self.language == Language.PORTUGUESE:
            return None
        return next((name for name, form in NOT_PROSE.items() if re.search(form, self.span.of(self.text), re.I)), None)


class Date(NamedTuple):
    text: str
    span: Span
    published: date
    answers: set[str]
    language: Language = Language.ENGLISH

    @property
    def excluded(self) -> str | None:
        is_placed = self.language == Language.PORTUGUESE or PLACED.search(self.span.of(self.text))
        return None if is_placed else "counted from another event"


def recognizers_amounts(folder: Path) -> Iterator[Amount]:
    for case in json.loads((folder / "recognizers_text/English_CurrencyModel.json").read_text("utf-8-sig")):
        # The set was lower-cased and tokenised: "hk $ 5" is given back as "HK$  5", at the same length.
        text = re.sub(r"\b(c|hk|us) \$ ", lambda sign: f"  {sign[1].upper()}$", case["Input"])
        for result in case["Results"]:
            label = result["Resolution"]
            if label["value"] is not None:
                value = Decimal(label["value"]) / (100 if label["unit"] in MINOR else 1)
                currency = label.get("isoCurrency") or CODES.get(label["unit"])
                yield Amount(text, Span(result["Start"], result["End"] + 1), (value,), currency)


def duckling_amounts(folder: Path) -> Iterator[Amount]:
    for case in read_lines(folder / "duckling/money_EN.jsonl"):
        text = case["text"].replace(r"\x20ac", "€").replace(r"\x00a3\&", "£")
        form, unit, figures = case["expected"].split(" ", 2)
        values = tuple(Decimal(figure) / (100 if unit in MINOR else 1) for figure in figures.strip("()").split(","))
        currency = unit if unit.isupper() else CODES.get(unit)
        yield Amount(text, Span(0, len(text)), values, currency, {"under": "up_to", "above": "at_least"}.get(form))


def tempeval_dates(folder: Path, half: int) -> Iterator[Date]:
    for document in islice(read_lines(folder / "tempeval3/tbaq_timex.jsonl"), half, None, 2):
        for timex in document["timex"]:
            if timex["type"] == "DATE" and (answers := calendar_answers(timex["value"])):
                span = Span(timex["start"], timex["end"])
                yield Date(document["text"], span, date.fromisoformat(document["dct"][:10]), answers)


def calendar_answers(value: str) -> set[str]:
    """A label at our precision: a quarter, half or season is its year, and a week either of its months."""
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", value):
        return {value}
    if re.fullmatch(r"\d{4}-(Q\d|H\d|SP|SU|FA|WI)", value):
        return {value[:4]}
    if week := re.fullmatch(r"(\d{4})-W(\d\d?)(-WE)?", value):
        monday = date.fromisocalendar(int(week[1]), 1, 1) + timedelta(weeks=int(week[2]) - 1)
        return {f"{day:%Y-%m}" for day in (monday, monday + timedelta(6))}
    return set()


def our_amount(case: Amount) -> bool:
    for mention in find_amounts(case.text, case.language):
        for span, money in ((mention.span, mention.money), (mention.conversion_span, mention.conversion)):
            if span and money and span.overlaps(case.span):
                values = (money.value,) if money.maximum is None else (money.value, money.maximum)
                if values == case.values and case.currency in (None, money.currency):
                    return case.qualifier in (None, money.qualifier)
    return False


def our_date(case: Date) -> bool:
    found = find_dates(case.text, case.published, None, case.language)
    return any(mention.span.overlaps(case.span) and str(mention.date) in case.answers for mention in found)


def price_parser(case: Amount) -> bool:
    """The peer is handed the amount's own words, and only its figure is checked."""
    return (import_module("price_parser").Price.fromstring(case.span.of(case.text)).amount,) == case.values


def dateparser(case: Date) -> bool:
    """The peer is handed the date's own words, and its answer is cut to the label's precision."""
    settings = {"RELATIVE_BASE": datetime(*case.published.timetuple()[:3])}
    found = import_module("dateparser").parse(case.span.of(case.text), languages=["en"], settings=settings)
    return found is not None and str(found).startswith(tuple(case.answers))


def report(name: str, cases: list, right: Callable[..., bool], misses: bool) -> None:
    marks = [right(case) for case in cases]
    chosen = [mark for mark, case in zip(marks, cases, strict=True) if not case.excluded]
    print(f"{name:32} chosen {share(chosen)}   whole {share(marks)}")
    if misses:
        print("  left out:", dict(Counter(case.excluded for case in cases if case.excluded)))
        for mark, case in zip(marks, cases, strict=True):
            if not mark and not case.excluded:
                before = case.text[max(case.span.start - 60, 0) : case.span.start]
                print(" ", " ".join(f"{before}[{case.span.of(case.text)}]".split()), *case[2:])


def share(marks: list[bool]) -> str:
    return f"{sum(marks):4}/{len(marks):<4} {sum(marks) / len(marks):6.1%}"


def date_precision(folder: Path) -> None:
    marks = [
        any(mention.span.overlaps(Span(timex["start"], timex["end"])) for timex in document["timex"])
        for document in read_lines(folder / "tempeval3/tbaq_timex.jsonl")
        for mention in find_dates(document["text"], None)
    ]
    print(f"{'dates found that are labelled':32}        {share(marks)}")


def speed(name: str, find: Callable[[str], object], texts: list[str]) -> None:
    started = time.process_time()
    for text in texts:
        find(text)
    milliseconds = (time.process_time() - started) * 1000 / len(texts)
    print(f"{name:32} {milliseconds:.2f} ms an article of {sum(map(len, texts)) // len(texts)} characters")


def read_lines(path: Path) -> Iterator[dict]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the wrong cases, but for the held-out half")
    parser.add_argument("--peers", action="store_true", help="needs price-parser and dateparser")
    options = parser.parse_args()
    folder = options.data / "values"

    recognizers, duckling = list(recognizers_amounts(folder)), list(duckling_amounts(folder))
    development, held_out = list(tempeval_dates(folder, 0)), list(tempeval_dates(folder, 1))
    report("amounts, Recognizers-Text", recognizers, our_amount, options.misses)
    report("amounts, Duckling", duckling, our_amount, options.misses)
    report("amounts, both", recognizers + duckling, our_amount, misses=False)
    report("dates, TempEval-3 development", development, our_date, options.misses)
    report("dates, TempEval-3 held out", held_out, our_date, misses=False)
    date_precision(folder)

    texts = [document["text"] for document in islice(read_lines(options.data / "news/reuters.jsonl.xz"), 0, None, 10)]
    speed("find_amounts", find_amounts, texts)
    speed("find_dates", lambda text: find_dates(text, date(2010, 6, 15)), texts)
    if options.peers:
        report("price-parser, both", recognizers + duckling, price_parser, misses=False)
        report("dateparser, held out", held_out, dateparser, misses=False)
        search = import_module("dateparser.search").search_dates
        speed("dateparser.search", lambda text: search(text, languages=["en"]), texts[:50])


if __name__ == "__main__":
    main()
