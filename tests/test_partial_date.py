from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.partial_date import PartialDate


@pytest.mark.parametrize(
    ("text", "precision", "earliest", "latest"),
    [
        ("2008", "year", date(2008, 1, 1), date(2008, 12, 31)),
        ("2008-02", "month", date(2008, 2, 1), date(2008, 2, 29)),
        ("2008-02-09", "day", date(2008, 2, 9), date(2008, 2, 9)),
    ],
)
def test_precision_and_bounds(text, precision, earliest, latest):
    parsed = PartialDate.parse(text)
    assert (str(parsed), parsed.precision, parsed.earliest, parsed.latest) == (text, precision, earliest, latest)


@pytest.mark.parametrize(
    "text",
    ["", "08", "2008-", "March", "2008-1-2-3", "0000", "2008-00", "2008-13", "2009-02-29", "2008-" + "9" * 30],
)
def test_a_bad_date_is_named(text):
    with pytest.raises(ValueError, match=repr(text)):
        PartialDate.parse(text)


def test_a_day_needs_a_month():
    with pytest.raises(ValueError, match="needs a month"):
        PartialDate(2008, None, 9)


@given(st.dates(), st.integers(1, 3))
def test_round_trip_holds_its_day(day, parts):
    partial = PartialDate(*(day.year, day.month, day.day)[:parts])
    assert PartialDate.parse(str(partial)) == partial
    assert partial.earliest <= day <= partial.latest
    assert (partial == PartialDate.of(day)) == (parts == 3)
