import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.document import Document, DocumentKind
from dealgraph.documents.readers import read_documents
from dealgraph.extractors.issuer import fiscal_year_of, issuer_of
from dealgraph.extractors.proper_names import find_proper_names, leading_names


def found(kind, text, title=None):
    document = Document("any", f"{title}\n\n{text}" if title else text, title, kind=kind)
    return issuer_of(document), fiscal_year_of(document)


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Bolt & Nut Corp. (NYSE:BN) Q2 2020 Earnings Call", "Hello.", ("Bolt & Nut Corp.", 2020)),
        ("Q3 2019 Harbour Tools NV Earnings Call", "Hello.", ("Harbour Tools NV", 2019)),
        ("Harbour Tools FY24 results call", "Hello.", ("Harbour Tools", 2024)),
        (None, "Good day, and welcome to Harbour's third quarter fiscal 2021 earnings call.", ("Harbour", 2021)),
        (None, "Welcome to our first quarter earnings call.", (None, None)),
        (None, "Welcome to the Second Quarter 2021 Earnings Call.", (None, 2021)),
        ("Q1 2020 Earnings Call Transcript", "Hello.", (None, 2020)),
    ],
)
def test_calls(title, text, expected):
    assert found(DocumentKind.CALL, text, title) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("For the fiscal year ended June 30, 2022\nPump Co, Inc.\n(Exact name of registrant)", ("Pump Co, Inc.", 2022)),
        ("Annual Report 2011/12 Harbour Mining Corporation plc", ("Harbour Mining Corporation plc", 2012)),
        ("HARBOUR TOOLS PLC\nAbout Harbour Tools plc", ("Harbour Tools plc", None)),
        ("Report to the members of\nHarbour Limited\nWe own Quay plc. We run Quay plc.", ("Harbour Limited", None)),
        ("Annual Report 2015\nFor the 52 weeks ended 2 January 2016", (None, 2015)),
        ("The year ended 31 May 2009 beat the year ended 31 May 2008.", (None, 2009)),
        ("We bank with Quay plc and buy from Wharf plc.", (None, None)),
    ],
)
def test_reports(text, expected):
    assert found(DocumentKind.REPORT, text) == expected


def test_news_has_no_issuer():
    assert found(DocumentKind.NEWS, "Quay plc Annual Report 2015", "Quay plc Q1 2020 Earnings Call") == (None, None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("reports/us_example_10k.html", ("Galaxy Gaming, Inc.", 2021)),
        ("transcripts/seekingalpha_3m_q2_2020.txt", ("3M Company", 2020)),
        ("transcripts/streetevents_2020-Jan-28-AAPL.txt", ("Apple Inc", 2020)),
    ],
)
def test_real_files(data, name, expected):
    [document] = read_documents([data / "files" / name])
    assert (issuer_of(document), fiscal_year_of(document)) == expected


def test_proper_names_have_kinds():
    text = "In March the Board of Harbour Tools plc sent Dr Vesk to South Africa. Sales of Gripfast rose, as sales do."
    assert [(name.span.of(text), name.kind) for name in find_proper_names(text)] == [
        ("Harbour Tools plc", "organisation"),
        ("Vesk", "person"),
        ("South Africa", "place"),
        ("Gripfast", "other"),
    ]


def test_leading_names_join_their_spellings():
    assert leading_names("We left Peru when Quay plc bought us, and now Quay runs us.") == ["Quay", "Peru"]


@given(st.lists(st.sampled_from("Quay plc of & The Board Q1 2020 ( welcome to \n Mr. Annual Report , call".split(" "))))
def test_names_come_from_the_text(words):
    text = " ".join(words)
    for kind in DocumentKind:
        assert set((found(kind, text, text.partition("\n")[0])[0] or "").split()) <= set(text.split())
    assert all(name.span.of(text) == name.span.of(text).strip() != "" for name in find_proper_names(text))
