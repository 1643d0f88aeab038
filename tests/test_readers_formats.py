"""Pages, PDFs, Word files, mail, feeds, web archives and transcripts."""

import io
import zipfile
from datetime import date
from email.message import EmailMessage

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from dealgraph.documents import limits
from dealgraph.documents.document import Document, DocumentKind
from dealgraph.documents.readers import Failure, read_documents
from dealgraph.documents.readers.markup import html_to_text

TITLE = "Acme agrees to buy Bolt Labs"
FIRST = (
    "Acme Holdings agreed on Tuesday to buy Bolt Labs for €1.2 billion in cash, the largest purchase in its history, "
    "and told investors that the two companies would keep their separate brands for at least three more years."
)
SECOND = (
    "The sellers, a group of pension funds, had owned the laboratory since its founders retired. They will use the "
    "proceeds to repay loans, according to a letter that was sent to the members of the funds last week."
)
STORED = f"{TITLE}\n\n{FIRST}\n\n{SECOND}"
PAGE = f"""<!DOCTYPE html><html><head><meta charset="windows-1252"><title>{TITLE} | The Ledger</title>
<link rel="canonical" href="https://example.com/acme"><meta property="article:published_time" content="2021-03-04">
<script>var price = "$5 million";</script></head><body><nav><a href="/">Home</a> <a href="/m">Markets</a></nav>
<article><h1>{TITLE}</h1><p>{FIRST}</p><p>Related: Corvid pays $9 million fine</p><p>{SECOND}</p></article>
<footer>Copyright 2024 The Ledger</footer></body></html>"""


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        results = list(read_documents([tmp_path / name]))
        return [r for r in results if isinstance(r, Document)], [r.cause for r in results if isinstance(r, Failure)]

    return read


def facts(document):
    return document.text, document.published, document.url


def test_a_page_gives_its_article(read):
    (document,), failures = read("saved", PAGE.encode("cp1252"))
    assert facts(document) == (STORED, date(2021, 3, 4), "https://example.com/acme") and not failures


def test_a_page_without_a_date_has_none(read):
    (document,), _ = read(
        "a.html", PAGE.replace('property="article:published_time" content="2021-03-04"', "").encode("cp1252")
    )
    assert document.published is None


def test_a_cut_page_says_so(read):
    assert "cut short" in read("a.html", PAGE[: PAGE.index("They will")].encode("cp1252"))[1][0]


def test_markup_keeps_blocks_rows_and_figures_apart():
    html = (
        "<h2>Results</h2><p>Sales\n of <b>$5</b><sup>1</sup><br>rose<span style='display: none'>x</span>.</p>"
        "<ul><li>One<li>Two</ul><table><tr><td><p>Loss</p><td>$<td>(3<td>)<tr><td>Tax<td>1</table>"
    )
    assert html_to_text(html) == "Results\n\nSales of $5 [1]\nrose.\n\nOne\nTwo\n\nLoss\t$(3)\nTax\t1"


def test_a_filing_is_kept_whole_without_its_page_numbers(read):
    paragraphs = [
        "FORM 10-K", "For the fiscal year ended June 30, 2020", "Acme Holdings, Inc.", "(Exact name of registrant)",
        "We paid for the", "12", "laboratory in cash.", *[FIRST] * 100, "Executive Compensation",
        "The registrant has duly caused this report to be signed.", "Date: August 14, 2020",
    ]  # fmt: skip
    (document,), _ = read("k.htm", "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))
    assert (document.kind, document.title) == (DocumentKind.REPORT, "Acme Holdings, Inc. Annual Report 2020")
    assert document.published == date(2020, 8, 14) and "We paid for the laboratory in cash." in document.text


def test_markdown(read):
    body = FIRST.replace("Bolt Labs", "[**Bolt Labs**](https://example.com)").replace("cash, ", "cash,\n")
    (document,), _ = read("a.md", f"---\ndate: '2021-03-04'\n---\n# {TITLE}\n\n{body}\n\n{SECOND}\n")
    assert facts(document) == (STORED, date(2021, 3, 4), None)


def test_rich_text(read):
    content = r"{\rtf1\ansi\ansicpg1252 " + STORED.replace("\n\n", r"\par ").replace("€", r"\'80") + "}"
    assert read("a.rtf", content)[0][0].text == STORED


@pytest.mark.parametrize(
    ("text", "title", "published"),
    [
        ("Acme buys Bolt Inc.\n\nMarch 4, 2021\n\nIt paid.", "Acme buys Bolt Inc.", date(2021, 3, 4)),
        ("PRESS RELEASE\n\nAcme buys Bolt\nOSLO, Mar. 4, 2021 /Wire/ -- It paid.", "Acme buys Bolt", date(2021, 3, 4)),
        ("<Acme Corp> buys Bolt\n\nIt paid.", "<Acme Corp> buys Bolt", None),
        ("Acme paid on March 4, 2021 for Bolt.\n\nIt was cash.", None, None),
        ("Acme Holdings has agreed to buy the\nlaboratory for cash.", None, None),
        ("Acme buys Bolt\n\n03/04/2021\n\nIt paid.", "Acme buys Bolt", None),
        (
            "Acme Q1 2021 Earnings Call May 4, 2021 9:00 AM ET\nOperator\nHi.",
            "Acme Q1 2021 Earnings Call",
            date(2021, 5, 4),
        ),
        (
            "900 words\n4 May 2021\n\nOPERATOR: Welcome to the Acme Conference Call.",
            "Acme Conference Call",
            date(2021, 5, 4),
        ),
    ],
)
def test_title_and_date_of_a_text(read, text, title, published):
    (document,), _ = read("a.txt", text)
    assert (document.title, document.published) == (title, published)


def test_a_transcript_loses_its_rules(read):
    rule = "-" * 40
    (document,), _ = read(
        "a.txt", f"A Service\n\nQ1 2021 Acme Earnings Call\n{rule}\nOperator    [1]\n{rule}\nHello.\n1\nRate this\n"
    )
    assert (document.kind, document.text) == (
        DocumentKind.CALL,
        "Q1 2021 Acme Earnings Call\n\nA Service\n\nOperator\nHello.",
    )


def pdf(*pages, trailer=""):
    """Each page is a list of (x, y, size, text), drawn in that order."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    for page in pages:
        drawing = "".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, size, text in page)
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>"
        )
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")


def column(x, lines):
    return [(x, 650 - 12 * number, 10, line) for number, line in enumerate(lines)]


LEFT = [
    "Acme agreed to a long-term acqui-",
    "sition of the laboratories of the",
    "Bolt Group, to be closed on April",
    "9. It will pay for all of them in",
]
RIGHT = ["cash that it has raised in a long-", "term loan from three large banks,", "which have also agreed to take up"]
ONE_PARAGRAPH = (
    "Acme agreed to a long-term acquisition of the laboratories of the Bolt Group, to be closed on April 9. It will "
    "pay for all of them in cash that it has raised in a long-term loan from three large banks, which have also "
    "agreed to take up some of the new shares."
)


@pytest.mark.parametrize("drawn", ["left first", "right first", "row by row"])
def test_pdf_reading_order_hyphens_headers_and_pages(read, drawn):
    def page(number, lines):
        return [*lines, (50, 30, 8, "Acme Holdings news"), (500, 20, 8, f"Page {number} of 3")]

    lines = column(320, RIGHT) + column(50, LEFT) if drawn == "right first" else column(50, LEFT) + column(320, RIGHT)
    if drawn == "row by row":
        lines.sort(key=lambda line: -line[1])
    rows = [(50, 650, 10, "Sales"), (300, 650, 10, "12"), (50, 638, 10, "Costs"), (300, 638, 10, "7")]
    content = pdf(
        page(1, [*lines, (50, 690, 20, TITLE)]), page(2, column(50, ["some of the new shares."])), page(3, rows)
    )
    (document,), failures = read("a.pdf", content)
    assert document.text == f"{TITLE}\n\n{ONE_PARAGRAPH}\n\nSales\t12\nCosts\t7" and not failures
    assert [document.text[start : start + 4] for start in document.page_starts] == ["Acme", "some", "Sale"]


GARBLED = column(50, [r"\004\005\006\007\010 \016\017\020\021\022\023"] * 3)
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("content", "count", "cause"),
    [
        (pdf([], []), 0, "no text layer"),
        (pdf(GARBLED), 0, "text layer is garbled"),
        (pdf(column(50, LEFT), GARBLED), 1, "garbled on page 2"),
        (pdf(column(50, LEFT), [], []), 1, "no text layer on pages 2, 3"),
        (pdf(column(50, LEFT), trailer=LOCK), 0, "encrypted"),
        (pdf(column(50, LEFT))[:-100], 0, "cut short"),
        (b"%PDF-1.4\nnothing\n%%EOF", 0, "damaged"),
        (pdf(*[[]] * (limits.MAX_PDF_PAGES + 1)), 0, "more than the limit"),
    ],
    ids=range(8),
)
def test_unreadable_pdfs(read, content, count, cause):
    documents, (failure,) = read("a.pdf", content)
    assert len(documents) == count and cause in failure


def test_a_parser_is_stopped_at_its_time_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARSER_SECONDS", 0)
    assert read("a.pdf", pdf(column(50, LEFT))) == ([], ["parsing it takes longer than the limit of 0 seconds"])


def word_file(paragraphs, doctype=""):
    body = "".join(f"<w:p><w:r><w:t>{paragraph}</w:t></w:r></w:p>" for paragraph in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(
            "word/document.xml", f'{doctype}<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        )
    return out.getvalue()


def test_word(read):
    (document,), _ = read("a.docx", word_file([TITLE, FIRST, SECOND]))
    assert (document.title, document.text) == (TITLE, STORED)


def mail():
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "a@example.com", TITLE, "Thu, 04 Mar 2021 23:30:00 -0800"
    message.set_content(
        f"{FIRST}\n\n{SECOND}".replace("cash, ", "cash,\n").replace("since ", "since\n").replace("brands ", "brands\n")
    )
    return message


def test_mail_and_its_attachments(read):
    message = mail()
    message.add_attachment(word_file(["Attached."]), "application", "octet-stream", filename="terms.docx")
    message.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    (body, attachment), failures = read("message", message.as_bytes())
    assert facts(body) == (STORED, date(2021, 3, 4), None) and not failures
    assert (attachment.id, attachment.text) == ("terms.docx", "Attached.")


def test_a_bad_message_stops_no_other(read):
    messages = [
        mail().as_bytes(),
        b"Subject: " + b"x " * limits.MAX_MAIL_HEADER_CHARACTERS + b"\n\nHi\n",
        mail().as_bytes(),
    ]
    documents, (failure,) = read("a.mbox", b"\n".join(b"From a@example.com\n" + message for message in messages))
    assert [d.text for d in documents] == [STORED, STORED] and "header is longer" in failure


def test_a_page_saved_as_mhtml_is_not_dated_by_its_saving(read):
    message = mail()
    message.set_content(PAGE, "html", headers=["Content-Location: https://example.com/saved"])
    message.replace_header("Date", "Mon, 01 Jan 2024 10:00:00 +0000")
    assert facts(read("a.mhtml", message.as_bytes())[0][0]) == (STORED, date(2021, 3, 4), "https://example.com/saved")


ITEM = f"""<item><title>{TITLE}</title><link>https://example.com/acme</link><guid isPermaLink="false">n1</guid>
<pubDate>Thu, 04 Mar 2021 23:30:00 -0800</pubDate>
<description><![CDATA[<p>{FIRST}</p><p>{SECOND}</p>]]></description></item>"""
RSS = f'<rss version="2.0"><channel><title>Ledger</title>{ITEM}</channel></rss>'
ATOM = f"""<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><entry><id>n1</id><title>{TITLE}</title>
<link href="https://example.com/acme"/><updated>2021-03-04T23:30:00-08:00</updated><summary>Short</summary>
<content type="text">{FIRST}\n\n{SECOND}</content></entry></feed>"""


@pytest.mark.parametrize("feed", [RSS, ATOM], ids=["rss", "atom"])
def test_feeds(read, feed):
    (document,), failures = read("feed.xml", feed)
    assert facts(document) == (STORED, date(2021, 3, 4), "https://example.com/acme")
    assert document.id == "n1" and not failures


def test_a_cut_feed_gives_its_whole_entries(read):
    documents, failures = read("a.rss", RSS.replace("</channel></rss>", ITEM[:300]))
    assert [d.text for d in documents] == [STORED] and failures == ["the file is cut short"]


def test_no_external_entity_is_expanded(read, tmp_path):
    (tmp_path / "private").write_text("leaked")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    files = {
        "a.rss": doctype + RSS.replace(TITLE, "&e;"),
        "a.html": f"{doctype}<html><body><p>Text &e;</p></body></html>",
        "a.docx": word_file(["Text &e;"], doctype),
        "b.rss": str(tmp_path / "private"),
    }
    for name, content in files.items():
        documents, failures = read(name, content)
        assert (documents or failures) and "leaked" not in repr((documents, failures))


def test_web_archives(read):
    out = io.BytesIO()
    writer = WARCWriter(out)
    for status, media_type in (("404 Not Found", "text/html"), ("200 OK", "image/png"), ("200 OK", "text/html")):
        page = PAGE.encode("cp1252")
        headers = StatusAndHeaders(status, [("Content-Type", media_type)], protocol="HTTP/1.1")
        record = writer.create_warc_record(
            "https://example.com/a", "response", io.BytesIO(page), len(page), http_headers=headers
        )
        writer.write_record(record)
    (document,), failures = read("a.warc.gz", out.getvalue())
    assert facts(document) == (STORED, date(2021, 3, 4), "https://example.com/a") and not failures
    assert read("a.warc.gz", out.getvalue()[:-200]) == ([], ["the file is cut short"])


def test_real_files(data):
    kinds = {"reports": DocumentKind.REPORT, "transcripts": DocumentKind.CALL}
    for folder in ("feeds", "news", "releases", "reports", "transcripts"):
        for result in read_documents([data / "files" / folder]):
            if isinstance(result, Failure):
                assert "garbled" in result.source and "garbled" in result.cause
            else:
                assert result.kind == kinds.get(folder, DocumentKind.NEWS), result.id
                assert result.title and result.published, result.id
