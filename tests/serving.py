"""Starts the real `dealgraph serve` on a free port.

with serving(store.path, "--curate") as server:
    urlopen(server.url + "sparql?query=ASK{}")
"""

import http.client
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from email.message import Message
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from dealgraph.documents.cleaning import make_document
from dealgraph.documents.document import DocumentKind
from dealgraph.documents.figure import Basis, Figure, FiscalPeriod
from dealgraph.documents.span import Span
from dealgraph.documents.summary import Summary, SummaryLine
from dealgraph.kg.records import Action, Decision, Findings, Stage
from tests.stores import Said, Told, put

BROWSER = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
PROTEGE = "application/rdf+xml, application/xml; q=0.7, text/xml; q=0.6, text/plain; q=0.1, */*; q=0.09"

_BREWERS = "InBev NV", "Anheuser-Busch Companies Inc=Anheuser-Busch"
_NEWS = (
    Said("2008-06-11", "InBev NV bid $46 billion for Anheuser-Busch Companies Inc.", *_BREWERS, status="proposed"),
    Said("2008-07-14", "InBev NV will buy Anheuser-Busch Companies Inc for $52 billion.", *_BREWERS),
    Said("2008-05-03", "Microsoft Corp dropped its $47 billion bid for Yahoo Inc.", "Microsoft Corp=Microsoft",
         "Yahoo Inc", status="cancelled"),
    Said("2008-02-01", "InBev NV and Alcoa Inc paid $14 billion for Rio Tinto plc.", "InBev NV; Alcoa Inc",
         "Rio Tinto plc"),
    Said("2008-09-16", "Société Générale lent 中国铝业 $85 million.", "Société Générale", payee="中国铝业",
         kind="loan"),
    Said("2008-09-23", "Berkshire Hathaway put $5 billion into Goldman Sachs.", "Berkshire Hathaway",
         payee="Goldman Sachs", kind="investment"),
    Said("2009-05-13", "Intel Corp was fined $1.45 billion.", "Intel Corp", kind="penalty",
         title='=HYPERLINK("x") < &'),
)  # fmt: skip


_RELATIONS = (
    Told("2008-03-01", "Alcoa Inc", "works with", "InBev NV", "partnerOf"),
    Told("2008-03-02", "Intel Corp", "fez uma parceria com", "Alcoa Inc", "partnerOf"),
    Told("2008-03-03", "Alcoa Inc", "may team up with", "Yahoo Inc", "partnerOf", "possible"),
    Told("2008-03-04", "person:Ada King", "heads", "Alcoa Inc", "executiveOf"),
    Told("2008-03-05", "person:Bo Lund", "heads", "Alcoa Inc", "executiveOf"),
    Told("2009-03-05", "person:Bo Lund", "once headed", "Alcoa Inc", "executiveOf", "former"),
    Told("2008-03-06", "Alcoa Inc", "is leaving", "place:São Luís"),
)


def _call(quarter):
    """Revenue is as many billions as the quarter's number."""
    call = make_document(f"Revenue was ${quarter} billion. We expect more.", id=f"call-{quarter}", title="Call")
    now, then, billions = FiscalPeriod(2020, quarter), FiscalPeriod(2020, quarter + 1), Decimal(quarter * 10**9)
    figures = (
        Figure("revenue", now, billions, None, "USD", Basis.REPORTED),
        Figure("revenue", then, billions, 2 * billions, "USD", Basis.GUIDANCE, adjusted=False),
    )
    summary = Summary("by-hand", (SummaryLine("Revenue grew.", (Span(6, 29),), None, figures),), now)
    return replace(call, kind=DocumentKind.CALL), Findings({Stage.SUMMARIES: "by-hand"}, (), summary, "Alcoa Inc")


def small_store(path, base=None):
    """Hand-written claims of several kinds, relations, a report and two calls with their summaries, and a decision."""
    store = put(path, *_NEWS, *_RELATIONS, base=base, selector="latest")  # no trained model has a say
    report = replace(make_document("Sales rose. Costs fell.", id="report", title="Report"), kind=DocumentKind.REPORT)
    lines = SummaryLine("Sales rose.", (Span(8, 19),), "Results"), SummaryLine("Costs fell.", (Span(20, 31),))
    with store.write() as writer:
        writer.shelf.put(report, Findings({Stage.SUMMARIES: "by-hand"}, (), Summary("by-hand", lines), "Intel Corp"))
        writer.shelf.put(*_call(1))
        writer.shelf.put(*_call(2))
        fine = writer.catalog.value("SELECT key FROM claims WHERE sentence LIKE 'Intel%'")
        writer.decide(Decision(Action.ACCEPT, datetime(2020, 1, 1, tzinfo=UTC), "editor", (fine,)))
    return store


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def rows(self):
        """Of a SPARQL result in JSON, as text."""
        assert self.status == 200, self.text
        bindings = json.loads(self.body)["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in bindings]


def fetch(url, method="GET", body=None, **headers):
    """One request, with no redirect followed. An underscore in a header's name stands for a hyphen."""
    parts = urlsplit(url)
    with closing(http.client.HTTPConnection(parts.netloc, timeout=120)) as connection:
        target = f"{parts.path}?{parts.query}".removesuffix("?")
        connection.request(method, target, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


@dataclass
class Server:
    url: str  # ends in a slash
    process: subprocess.Popen
    log: Path

    def fetch(self, path, method="GET", body=None, **headers):
        return fetch(urljoin(self.url, path), method, body, **headers)

    def query(self, text, accept="application/sparql-results+json"):
        return self.fetch("sparql", "POST", text.encode(), Accept=accept, Content_Type="application/sparql-query")


@contextmanager
def serving(store, *options, command="serve"):
    """`store` is a store's folder. A `--port` among the options overrides the free one."""
    arguments = [sys.executable, "-m", "dealgraph.app", command, "--store", store, "--port", 0, *options]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(list(map(str, arguments)), stdin=subprocess.DEVNULL, stderr=log) as process,
    ):
        try:
            while not (ready := re.search(r" at (http://[^/]+/)\S*\s", Path(log.name).read_text())):
                if process.poll() is not None:
                    raise RuntimeError(f"the server ended:\n{Path(log.name).read_text()}")
                time.sleep(0.02)
            yield Server(ready[1], process, Path(log.name))
        finally:
            process.terminate()
