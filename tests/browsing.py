"""A small world of hand-written claims, and a way to read its pages."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import lxml.html

from dealgraph.documents.cleaning import make_document
from dealgraph.documents.document import DocumentKind
from dealgraph.documents.figure import Basis, Figure, FiscalPeriod
from dealgraph.documents.span import Span
from dealgraph.documents.summary import Summary, SummaryLine
from dealgraph.endpoint.app import create_app
from dealgraph.endpoint.settings import ServerSettings
from dealgraph.kg.entity_lists import Listed
from dealgraph.kg.records import Findings, Stage
from tests.stores import Said, Told, put

ACME, BOLT = "Acme Corp=Acme@ACM", "Bolt Labs"
MARKUP = "<img src=x onerror=alert(1)>"
NEWS = (
    Said("2008-02-01", "Acme Corp bid $900 million for Bolt Labs.", ACME, BOLT, status="proposed"),
    Said("2008-03-03", "Acme Corp will buy Bolt Labs for $1 billion.", ACME, BOLT),
    Said("2008-03-04", "Acme agreed to take over Bolt Labs for $1 billion.", "Acme", BOLT),
    Said("2009-05-01", "Acme Corp and Crane Bank put $300 million into Dune Solar.", f"{ACME}; Crane Bank",
         payee="Dune Solar", kind="investment", status="completed"),
    Said("2010-06-01", "Crane Bank lent Acme Corp $50 million.", "Crane Bank", payee=ACME, kind="loan"),
    Said("2010-07-01", "Acme Corp may buy Elm Foods for $7 billion.", ACME, "Elm Foods", status="proposed"),
    Said("2011-01-05", "Fjord AS bought Gale Wind from Acme Corp for €200 million.", "Fjord AS", "Gale Wind", ACME),
    Said("2011-02-05", "Crane Bank once bought Heath Trust.", "Crane Bank", "Heath Trust", when=None, confidence=0.7),
    Said("2011-03-05", "Acme Corp is said to eye Ivy Media for $9 billion.", ACME, "Ivy Media", confidence=0.01),
    Said("2012-01-05", f"+SUM(A1) Ltd paid {MARKUP} Inc $5 million.", "+SUM(A1) Ltd",
         payee="<b>Kiln</b> Inc", kind="payment", title=f"{MARKUP} pays", url="javascript:alert(1)"),
)  # fmt: skip
OUTLOOK = "Margins will widen next year."
REPORT = make_document(
    "Sales rose by a tenth.\n\n" + "".join(f"Note {n} says little that is new.\n\n" for n in range(2500)) + OUTLOOK,
    title="Acme Corp Annual Report",
    published=date(2012, 4, 1),
    kind=DocumentKind.REPORT,
)


def world(path, base=None):
    store = put(path, *NEWS, base=base, selector="latest")  # the forest would make tests depend on its training
    lines = (
        SummaryLine(text, (Span(REPORT.text.index(words), REPORT.text.index(words) + len(words)),), "Review")
        for text, words in (("Sales are up 10%.", "Sales rose by a tenth."), ("Margins to widen.", OUTLOOK))
    )
    findings = Findings({Stage.SUMMARIES: "by-hand"}, summary=Summary("by-hand", tuple(lines)))
    with store.write() as writer:
        writer.shelf.put(REPORT, replace(findings, issuer="Acme Corp", fiscal_year=2011))
        writer.load_list("firms", [Listed(("Acme Corp",), same_as=("https://example.org/acme", "javascript:alert(1)"))])
    return store


ADA, BO = "person:Ada King", "person:Bo Lund"
TOLD = (
    Told("2008-03-04", ADA, "heads", ACME, "executiveOf"),
    Told("2009-06-01", ADA, "is chief executive of", ACME, "executiveOf"),
    Told("2010-01-01", ADA, "may stay on at", ACME, "executiveOf", "possible"),
    Told("2010-01-02", ADA, "founded", ACME, "founderOf"),
    Told("2006-01-05", BO, "runs", ACME, "executiveOf"),
    Told("2007-01-05", BO, "still runs", ACME, "executiveOf"),
    Told("2008-03-05", BO, "once ran", ACME, "executiveOf", "former"),
    Told("2008-03-06", "person:Cy Moor", "could lead", ACME, "executiveOf", "possible"),
    Told("2008-04-01", ACME, "works with", "Crane Bank", "partnerOf"),
    Told("2008-04-02", ACME, "has no pact with", "Crane Bank", "partnerOf", "denied"),
    Told("2008-04-03", "Elm Foods", "will not team up with", ACME, "partnerOf", "denied"),
    Told("2008-05-01", "Usina Sol", "fechou uma parceria de três anos com a", ACME, "partnerOf", title="Usina e Acme"),
    Told("2008-06-01", BOLT, "is a unit of", ACME, "subsidiaryOf"),
    Told("2008-06-02", ACME, "owns", BOLT, "owns"),
    Told(None, ACME, "is based in", "place:São Luís", "locatedIn"),
    Told("2008-07-01", "Fjord AS", f"might sue {MARKUP}", ACME, None, "possible", title=f"{MARKUP} sues"),
)  # fmt: skip


def call(year, quarter, *lines):
    """Each line is a sentence of the transcript, which is also its bullet, and the figures that it gives."""
    text = " ".join(["Good morning.", *(sentence for sentence, *_ in lines), "Thank you."])
    document = make_document(text, title=f"Acme call {year}/{quarter}", kind=DocumentKind.CALL)
    bullets = tuple(
        SummaryLine(sentence, (Span(start := document.text.index(sentence), start + len(sentence)),), None, tuple(own))
        for sentence, *own in lines
    )
    summary = Summary("by-hand", bullets, FiscalPeriod(year, quarter))
    return document, Findings({Stage.SUMMARIES: "by-hand"}, summary=summary, issuer="Acme Corp")


def figure(metric, period, value, most=None, unit="USD", adjusted=None):
    """A range is guidance."""
    basis = Basis.GUIDANCE if most else Basis.REPORTED
    return Figure(
        metric, period and FiscalPeriod(*period), Decimal(value), most and Decimal(most), unit, basis, adjusted
    )


CALLS = (
    call(2020, 4,
         ("Revenue was $1.25 billion.", figure("revenue", (2020, 4), "1.25e9")),
         ("We see $1.3 to $1.4 billion next quarter.", figure("revenue", (2021, 1), "1.3e9", "1.4e9")),
         ("For the year we see $5 to $6 billion.", figure("revenue", (2021,), "5e9", "6e9"))),
    call(2021, 1,
         ("Revenue was $1.42 billion.", figure("revenue", (2021, 1), "1.42e9")),
         ("We lost $0.40 a share, and earned $0.10 adjusted.",
          figure("EPS", (2021, 1), "-0.4", unit="USD/share", adjusted=False),
          figure("EPS", (2021, 1), "0.1", unit="USD/share", adjusted=True)),
         ("For the year we now see $5.5 to $6 billion.", figure("revenue", (2021,), "5.5e9", "6e9")),
         (f"=1+1 {MARKUP} has 4,500 stores.", figure(f"={MARKUP}", None, "4500", unit="stores"))),
)  # fmt: skip


def wider_world(path, base=None):
    """With relations and calls."""
    world(path, base)
    store = put(path, *TOLD)
    with store.write() as writer:
        for document, findings in CALLS:
            writer.shelf.put(document, findings)
    return store


def client_of(store, curate=False):
    return create_app(store, ServerSettings(curate=curate)).test_client()


def read(client, url, status=200):
    response = client.get(url, follow_redirects=True)
    assert (response.status_code, response.mimetype) == (status, "text/html"), url
    return lxml.html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def texts(page, path):
    return [words(element) for element in page.xpath(path)]


def listed(page):
    """The labels in the page's tables of deals."""
    return texts(page, "//table[@class='deals']//td[@class='name']")


def link(page, text):
    return page.xpath("//a[normalize-space() = $text]/@href", text=text)[0]
