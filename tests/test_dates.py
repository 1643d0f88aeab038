from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.span import Span
from dealgraph.extractors.dates import find_dates

FRIDAY = date(2011, 6, 17)


def read(text, published=FRIDAY):
    return [(mention.span.of(text), mention.date and str(mention.date)) for mention in find_dates(text, published)]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Acme said on [Friday] it will buy Bolt.", "2011-06-17"),
        ("Acme said on [Tuesday] it will buy Bolt.", "2011-06-14"),
        ("Acme will buy Bolt, it said on [Tuesday].", "2011-06-14"),
        ("Acme will vote. On [Tuesday], Bolt agreed.", "2011-06-14"),
        ("On [Tuesday], Acme will vote.", "2011-06-21"),
        ("The deal will be signed on [Tuesday].", "2011-06-21"),
        ("It meets [next Friday].", "2011-06-24"),
        ("It met [last Friday].", "2011-06-10"),
        ("It met on [Tuesday last week].", "2011-06-07"),
        ("TOKYO - Acme said on [Saturday] it had sold Bolt.", "2011-06-18"),
        ("It closed [today].", "2011-06-17"),
        ("[Yesterday] it closed.", "2011-06-16"),
        ("It bought Bolt in [March].", "2011-03"),
        ("It bought Bolt in [July].", "2010-07"),
        ("In [July], it bought Bolt.", "2010-07"),
        ("It bought Bolt in [June].", "2011-06"),
        ("It bought Bolt in [May].", "2011-05"),
        ("It bought Bolt [last March].", "2011-03"),
        ("It bought Bolt [last June].", "2010-06"),
        ("It is expected to close in [March].", "2012-03"),
        ("It will sell the combined unit in [March].", "2012-03"),
        ("It could cut the rating put on watch in [April].", "2011-04"),
        ("Brent [July] crude fell.", "2011-07"),
        ("It closed on [March 8].", "2011-03-08"),
        ("It closed on [Dec. 8].", "2010-12-08"),
        ("It set the vote for [July 8].", "2011-07-08"),
        ("It named a chief, effective [Sept. 1].", "2011-09-01"),
        ("It closed on [Sept. 8, 2009].", "2009-09-08"),
        ("It closed on [Tuesday, September 8th, 2009].", "2009-09-08"),
        ("It closed on [8 March 2010].", "2010-03-08"),
        ("It closed on the [8th of March].", "2011-03-08"),
        ("It met on [March 8-10, 2009].", "2009-03-08"),
        ("It closed on [2010-03-08].", "2010-03-08"),
        ("It closed on [3/8/2010].", "2010-03-08"),
        ("It closed on [28/03/2010].", "2010-03-28"),
        ("It closed on [08.03.2010].", "2010-03-08"),
        ("It closed in [March 2009].", "2009-03"),
        ("It closed in [March of last year].", "2010-03"),
        ("It closed [last year].", "2010"),
        ("It closed [earlier this year].", "2011"),
        ("It closed [earlier this month].", "2011-06"),
        ("It closed [last month].", "2011-05"),
        ("It closed [last week].", "2011-06"),
        ("It closed [two years ago].", "2009"),
        ("It closed [18 months ago].", "2009-12"),
        ("It closed [three weeks ago].", "2011-05"),
        ("It closed [a decade ago].", "2001"),
        ("It closed in the [fourth quarter].", "2010"),
        ("It will close in the [fourth quarter].", "2011"),
        ("It closed in [Q3 2008].", "2008"),
        ("It closed in the [first half of 2008].", "2008"),
        ("It closed [last fall].", "2010"),
        ("It closed in the [summer of 2007].", "2007"),
        ("It closed in [2005].", "2005"),
        ("It regrets its [2005] purchase.", "2005"),
        ("It regrets Acme's [2005] purchase.", "2005"),
    ],
)
def test_dates_keep_their_precision(marked, expected):
    words = marked[marked.index("[") + 1 : marked.index("]")]
    assert read(marked.replace("[", "").replace("]", "")) == [(words, expected)]


@pytest.mark.parametrize(
    "text",
    [
        "Acme may buy Bolt.",
        "Acme May Buy Bolt",
        "May the best bid win, said Theresa May and Jan Novak.",
        "They march on.",
        "It costs $2005, or 1999 euros.",
        "It cut 2000 jobs as the Russell 2000 fell by 1900 GMT.",
        "Black Friday sales grew, USA Today said.",
        "It grew over the last year, after the fall of Bolt.",
        "It sold the first half of the stake.",
        "It was founded in the 1990s.",
        "It closed 2.5 years ago.",
        "",
    ],
)
def test_no_dates(text):
    assert read(text) == []


def test_a_year_serves_its_neighbours():
    assert [day for _, day in read("between November and March 2005")] == ["2004-11", "2005-03"]
    assert [day for _, day in read("It bid in 2004 and won in May of that year.")] == ["2004", "2004-05"]


def test_the_quarter_just_ended_is_not_next_years():
    assert read("It will report third-quarter results.", date(2011, 10, 20)) == [("third-quarter", "2011")]


def test_a_day_that_no_calendar_has_is_not_invented():
    assert read("on February 29, 2005") == [("February 29, 2005", None)]


def test_relative_words_are_unknown_without_a_publication_date():
    found = read("On Friday it said it bid last year, on March 8 and in May 2005.", None)
    assert found == [("Friday", None), ("last year", None), ("March 8", None), ("May 2005", "2005-05")]


def test_within_limits_the_scan_and_keeps_offsets():
    text = "It bid in 2004. It won in 2005. It sold in 2006."
    assert [mention.span for mention in find_dates(text, FRIDAY, Span(16, 31))] == [Span(26, 30)]


DAYS = st.dates(date(1900, 1, 1), date(2099, 12, 31))


@given(DAYS, st.sampled_from(["%B %d, %Y", "%b. %d, %Y", "%d %B %Y", "%A, %B %d, %Y", "%Y-%m-%d", "%m/%d/%Y"]))
def test_written_days_round_trip(day, form):
    words = day.strftime(form).replace("May.", "May")
    assert read(f"It closed on {words}.", None) == [(words, day.isoformat())]


@given(DAYS, st.integers(-5, 1))
def test_a_bare_weekday_is_near(published, days):
    day = published + timedelta(days)
    assert read(f"Acme said on {day:%A}.", published) == [(f"{day:%A}", day.isoformat())]


PIECES = "May |Feb. |29|31 |2011|, |last |next |year |week |Friday |999 |decades |ago |Q4 |will |of |-|/|İ|٣|\n|fall "


@given(
    st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=2), max_size=30).map("".join),
    st.none() | st.dates() | st.sampled_from([date.min, date.max]),
)
def test_any_text_gives_ordered_spans(text, published):
    end = 0
    for mention in find_dates(text, published):
        assert end <= mention.span.start < mention.span.end <= len(text)
        end = mention.span.end
