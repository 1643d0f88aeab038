import html
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.money import Money, Qualifier
from dealgraph.documents.span import Span
from dealgraph.endpoint.pages.charts import MOST_YEARS, year_chart
from dealgraph.endpoint.pages.marking import Mark, in_context, marked_text
from dealgraph.endpoint.pages.wording import dollars, money, when

SPANS = st.tuples(st.integers(0, 30), st.integers(0, 30)).map(lambda ends: Span(*sorted(ends)))


def plain(markup):
    return html.unescape(re.sub(r"</?(?:span|mark)\b[^>]*>", "", str(markup)))


@given(st.text("a <>&\"'\n😀", min_size=30, max_size=30), SPANS, st.lists(SPANS), st.lists(SPANS))
def test_marking_keeps_the_text_whatever_the_spans(text, window, passages, marks):
    markup = marked_text(text, window, passages, [Mark(span, "payer") for span in marks])
    assert plain(markup) == window.of(text)
    anchors = re.findall(r'id="at-(\d+)"', markup)
    assert sorted(map(int, anchors)) == sorted({span.start for span in passages if span.overlaps(window)})


def test_context_is_cut_between_words_and_says_so():
    assert plain(in_context("one two <three> four five", Span(8, 15), reach=6)) == "… two <three> four …"


@given(st.dictionaries(st.integers(1, 9999) | st.integers(2000, 2020), st.floats(0.01, 1e30), min_size=1))
def test_a_chart_holds_every_dollar_and_stays_in_its_frame(by_year):
    chart = year_chart({year: {"paid": value} for year, value in by_year.items()}, [["paid"], ["received"]])
    assert len(chart.periods) <= MOST_YEARS + 2
    assert sum(period.values["paid"] for period in chart.periods) == pytest.approx(sum(by_year.values()))
    bars = [bar for period in chart.periods for bar in period.bars]
    assert all(bar.x >= 0 and bar.x + bar.width <= 100 and 0 <= bar.y < chart.baseline for bar in bars)


@pytest.mark.parametrize(
    ("value", "text"), [(0, "$0"), (950, "$950"), (1.65e9, "$1.65bn"), (999_600_000, "$1bn"), (2.5e15, "$2,500tn")]
)
def test_dollars(value, text):
    assert dollars(value) == text


def test_money_and_dates_keep_what_the_text_says():
    assert money(Money(Decimal(44_625_000_000), "USD", qualifier=Qualifier.UP_TO)) == "up to $44.625bn"
    assert money(Money(Decimal(10**6), "CHF", Decimal(2 * 10**6))) == "CHF\N{NO-BREAK SPACE}1m–2m"
    assert money(Money(Decimal(5000), None)) == "5k (currency unknown)"
    assert [when(text) for text in ("2008", "2008-03", "2008-03-04")] == ["2008", "Mar 2008", "4 Mar 2008"]
