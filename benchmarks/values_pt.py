"""Accuracy and speed of the amount and date grammars in Portuguese.

python benchmarks/values_pt.py DATA [--misses]

Even cases are for development, and odd ones are held out.
"""

import argparse
import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from values import Amount, Date, calendar_answers, our_amount, our_date, read_lines, report, share, speed

from dealgraph.documents.language import Language, reading_language
from dealgraph.documents.span import Span
from dealgraph.extractors.amounts import find_amounts
from dealgraph.extractors.dates import find_dates

PORTUGUESE = Language.PORTUGUESE
# The sets' names for a currency; any other name is checked by its value alone.
CODES = {"Dólar": "USD", "Dollar": "USD", "Euro": "EUR", "Real": "BRL", "Libra": "GBP", "Pound": "GBP", "PTS": "ESP"}
MINOR = ("Centavo", "Cêntimo", "Cent", "Pêni", "Pence")
WEEKDAY_AND_DAY = re.compile(r"((?:segunda|terça|quarta|quinta|sexta)-feira) \((\d\d?)\)")
WEEKDAYS = ["segunda", "terça", "quarta", "quinta", "sexta"]


def recognizers(folder: Path, model: str, half: int) -> Iterator[tuple[dict, dict, Span]]:
    for case in json.loads((folder / f"recognizers_text/Portuguese_{model}Model.json").read_text("utf-8-sig"))[half::2]:
        for result in case["Results"]:
            start = result.get("Start", case["Input"].lower().find(result["Text"]))
            yield case, result, Span(start, start + len(result["Text"]))


def amounts(folder: Path, half: int) -> Iterator[Amount]:
    for case, result, span in recognizers(folder, "Currency", half):
        label = result["Resolution"]
        if label["value"] is not None:
            value = Decimal(label["value"].replace(",", ".")) / (100 if label["unit"] in MINOR else 1)
            currency = label.get("isoCurrency") or CODES.get(label["unit"])
            yield Amount(case["Input"], span, (value,), currency, None, PORTUGUESE)
    for case in list(read_lines(folder / "duckling/money_PT.jsonl"))[half::2]:
        _, unit, figure = case["expected"].split(" ", 2)
        value = Decimal(figure) / (100 if unit in MINOR else 1)
        currency = CODES.get(unit) or (unit if unit.isupper() else None)
        yield Amount(case["text"], Span(0, len(case["text"])), (value,), currency, None, PORTUGUESE)


def dates(folder: Path, half: int) -> Iterator[Date]:
    """Labels of one day, week, month or year. Where the words leave the year open, the set accepts either side."""
    for case, result, span in recognizers(folder, "DateTime", half):
        answers: set[str] = set()
        for label in (result.get("Resolution") or {}).get("values", []):
            if label["type"] == "date":
                answers |= calendar_answers(label.get("value", ""))
            elif label["type"] == "daterange":
                is_month = re.fullmatch(r"XXXX-\d\d", label.get("timex", ""))
                answers |= calendar_answers(label.get("start", "")[:7] if is_month else label.get("timex", ""))
        if answers:
            written = date.fromisoformat(case["Context"]["ReferenceDateTime"][:10])
            yield Date(case["Input"], span, written, answers, PORTUGUESE)


def weekdays(articles: list[dict]) -> Iterator[Date]:
    """News labels its own weekdays, "terça-feira (9)". The grammar is given the text without the brackets."""
    for article in articles:
        published = date.fromisoformat(article["published"][:10])
        near = [published + timedelta(days) for days in range(-13, 14)]
        for match in WEEKDAY_AND_DAY.finditer(article["text"]):
            weekday = WEEKDAYS.index(match[1].removesuffix("-feira"))
            if answers := {str(day) for day in near if (day.day, day.weekday()) == (int(match[2]), weekday)}:
                before, after = article["text"][: match.end(1)][-300:], article["text"][match.end() :][:200]
                span = Span(len(before) - len(match[1]), len(before))
                yield Date(before + after, span, published, answers, PORTUGUESE)


def signs_read(text: str) -> list[bool]:
    found = find_amounts(text, PORTUGUESE)
    spans = [span for mention in found for span in (mention.span, mention.conversion_span) if span]
    return [any(span.holds(Span(*sign.span())) for span in spans) for sign in re.finditer(r"[$€£]\s?\d", text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the wrong cases, but for the held-out halves")
    options = parser.parse_args()
    folder = options.data / "values"
    measured = {document["id"] for document in read_lines(options.data / "deals/pt.docs.jsonl")}
    news = [article for article in read_lines(options.data / "news/pt.jsonl.xz") if article["id"] not in measured]

    for half, name in enumerate(("development", "held out")):
        misses = options.misses and not half
        report(f"amounts, {name}", list(amounts(folder, half)), our_amount, misses)
        report(f"dates, {name}", list(dates(folder, half)), our_date, misses)
        report(f"weekdays in news, {name}", list(weekdays(news[half::2])), our_date, misses)
    texts = [article["text"] for article in news[1::2]]
    print(f"{'signs in news that are read':32}        {share([read for text in texts for read in signs_read(text)])}")
    for part in ("title", "text"):
        placed = [reading_language(article[part]) == PORTUGUESE for article in news[1::2]]
        print(f"{part + 's taken for Portuguese':32}        {share(placed)}")
    speed("find_amounts", lambda text: find_amounts(text, PORTUGUESE), texts[:1000])
    speed("find_dates", lambda text: find_dates(text, date(2020, 6, 15), None, PORTUGUESE), texts[:1000])


if __name__ == "__main__":
    main()
