import textwrap
import xml.etree.ElementTree as ET
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.cleaning import BadInput, make_document
from dealgraph.documents.document import DocumentKind
from dealgraph.documents.language import language_of
from dealgraph.documents.limits import MAX_DOCUMENT_CHARACTERS, MAX_SENTENCE_CHARACTERS
from dealgraph.documents.wrapping import unwrap

PARAGRAPH = (
    "Acme Holdings Inc. agreed on March 9. It will buy Bolt Labs from the U.S. Steel Pension Trust for $1.2 billion "
    "in cash, and expects the purchase to add to its earnings by the end of next year, the company told investors."
)
PIECES = ["&amp;", "&", "amp;", "lt;", "&#13;", "&#0;", "\r", "\n", "\n", "\n\n", " ", "-", "\x0c", "\0", "\ud800", "e",
          "\u0301", "1. ", "the", "Acme", ",", ".", "agreed to buy the whole of the company"]  # fmt: skip
messy_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map(
    lambda parts: "".join(parts) + "x"
)


def test_stored_text_is_title_blank_line_body():
    assert make_document("Body.\n", title=" A title ").text == "A title\n\nBody."
    assert make_document("Body.").text == "Body."
    assert make_document("", title="Only a headline").text == "Only a headline"


@pytest.mark.parametrize(
    "text",
    [
        " Two  spaces,\xa0a no-break space and a\ttab. \n\n\nA heading\nThen a sentence.\nAnd another.",
        "R&D at AT&T; see ?a=1&copy=2 and BM&FBovespa; 3 < 5",
        "Buyers:\n- the first of the two bidding companies\n- the second of the two bidding companies",
    ],
)
def test_clean_text_stays_as_given(text):
    assert make_document(text).text == text


@pytest.mark.parametrize(
    ("given_text", "stored"),
    [
        ("a\r\nb\rc\x0cd", "a\nb\nc\nd"),
        ("a\0b\ud800c\uffffd", "a b c d"),
        ("Q&amp;A &amp;amp; &#8364;5 &#x27;x&#146;", "Q&A & €5 'x’"),
        ("Sa\u0303o", "São"),
        ("\x1b[32mgreen\x1b[0m", "green"),
    ],
)
def test_what_is_cleaned(given_text, stored):
    assert make_document(given_text).text == stored


def test_title_is_one_plain_line():
    assert make_document("x", title="<b>Q&amp;A</b>\xa0with\nAcme").title == "Q&A with Acme"


@given(messy_text)
def test_cleaning_is_idempotent_and_safe_for_xml(text):
    once = make_document(text).text
    assert make_document(once).text == once
    assert ET.fromstring(f"<a>{escape(once)}</a>").text == once


@given(messy_text)
def test_unwrapping_keeps_the_length_and_the_letters(text):
    assert len(unwrap(text)) == len(text)
    assert "".join(unwrap(text).split()) == "".join(text.split())


@pytest.mark.parametrize("width", range(40, 111, 5))
def test_wrapped_paragraphs_are_joined(width):
    wrapped = textwrap.fill(PARAGRAPH, width)
    text = make_document(f"Outlook\n{wrapped}\n\n{wrapped}\n- One item\n- Another").text
    assert text == f"Outlook\n{PARAGRAPH}\n\n{PARAGRAPH}\n- One item\n- Another"


def test_a_compound_broken_at_its_hyphen_closes_up():
    assert unwrap("The purchase should be complete by year-\nend at the latest.").split()[-4] == "year-end"


def test_pages_start_where_their_text_does():
    document = make_document(["Q&amp;A one ", "two\n\n", "", "four"], title="T")
    assert [document.text[start:] for start in document.page_starts[1:]] == ["two\n\nfour", "four", "four"]
    assert document.page_starts[0] == 0


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///notes.txt", "example.com/a", "http://", "http://a\nb"])
def test_only_web_addresses_are_kept(url):
    assert make_document("x", url=url).url is None
    assert make_document("x", url=" https://example.com/a?b=1 ").url == "https://example.com/a?b=1"


def test_limits():
    with pytest.raises(BadInput, match="no text"):
        make_document(" \0\n")
    with pytest.raises(BadInput, match="a sentence is longer"):
        make_document("word " * (MAX_SENTENCE_CHARACTERS // 4))
    with pytest.raises(BadInput, match="the text is longer"):
        make_document("x" * (MAX_DOCUMENT_CHARACTERS + 1))
    assert make_document("One more sentence. " * (MAX_SENTENCE_CHARACTERS // 4)).text.endswith("sentence.")


SPEECH = "We grew our sales this quarter, and we expect more of the same next year.\n" * 30
REPORT_PARTS = "Chairman's Statement\nDirectors' Report\nIndependent Auditor\nCorporate Governance\n"


@pytest.mark.parametrize(
    ("title", "body", "kind"),
    [
        (None, "Operator\nGood morning.", DocumentKind.CALL),
        (None, SPEECH, DocumentKind.CALL),
        ("Acme Q1 Earnings Call Transcript", SPEECH, DocumentKind.CALL),
        ("Acme reports its first quarter", SPEECH, DocumentKind.NEWS),
        ("Five lessons from Acme's earnings call", '"We grew this quarter," its chief said. ' * 50, DocumentKind.NEWS),
        ("Operator buys rival", "Operator Acme bought a rival.", DocumentKind.NEWS),
        ("Acme files annual report", REPORT_PARTS, DocumentKind.NEWS),
        (None, REPORT_PARTS + "Turnover rose in the year.\n" * 1000, DocumentKind.REPORT),
        (None, "Annual Report 2020\n" + SPEECH * 10 + REPORT_PARTS, DocumentKind.REPORT),
        ("Acme Annual Report 2020", REPORT_PARTS + SPEECH * 4, DocumentKind.REPORT),
        ("Acme Annual Report 2020", REPORT_PARTS + "Turnover rose in the year.\n" * 200, DocumentKind.REPORT),
        ("Acme meets investors", REPORT_PARTS + "Turnover rose in the year.\n" * 200, DocumentKind.NEWS),
        ("Acme files annual report", REPORT_PARTS.replace("\n", " and ") * 70, DocumentKind.NEWS),
    ],
    ids=range(13),
)
def test_kind(title, body, kind):
    assert make_document(body, title=title).kind == kind


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (PARAGRAPH, "en"),
        (PARAGRAPH.replace(" ", " \x85\x7f", 3), "en"),
        ("A empresa anunciou nesta terça-feira a compra de sua maior concorrente por trinta milhões de reais, e disse "
         "que a operação ainda depende da aprovação dos acionistas.", "pt"),
        ("Das Unternehmen hat am Dienstag den Kauf seines größten Wettbewerbers bekannt gegeben und erwartet, dass "
         "die Behörden der Übernahme bis zum Herbst zustimmen werden.", "de"),
        ("Skandinaviska Enskilda buys Den Norske Kreditbank", None),
        ("1,200 3,400 " * 50, None),
        ("", None),
    ],
)  # fmt: skip
def test_language(text, language):
    assert language_of(text) == language


@given(st.text(st.characters(), min_size=130))
def test_language_never_raises(text):
    assert len(language_of(text) or "xx") == 2
