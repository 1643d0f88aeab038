"""RDF terms and statements as N-Triples text, which is several times quicker to make and to load than objects."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal

from pyoxigraph import Literal

from ..documents.document import Document
from ..documents.span import Span
from ..ontology.terms import prefixes

# A subject, a predicate and an object, with spaces between them.
Statement = str


def _borrowed(prefix: str, names: str) -> Iterator[str]:
    return (f"<{prefixes()[prefix]}{name}>" for name in names.split())


(TYPE,) = _borrowed("rdf", "type")
(LABEL,) = _borrowed("rdfs", "label")
(ALT_LABEL,) = _borrowed("skos", "altLabel")
(SAME_AS,) = _borrowed("owl", "sameAs")
TITLE, IDENTIFIER, ISSUED = _borrowed("dcterms", "title identifier issued")
DERIVED_FROM, ENDED_AT = _borrowed("prov", "wasDerivedFrom endedAtTime")
DECIMAL, INTEGER, BOOLEAN, DATE_TIME, ANY_URI = _borrowed("xsd", "decimal integer boolean dateTime anyURI")
PASSAGE, QUOTE, POSITION = _borrowed("oa", "SpecificResource TextQuoteSelector TextPositionSelector")
HAS_SOURCE, HAS_SELECTOR, EXACT, START, END = _borrowed("oa", "hasSource hasSelector exact start end")


def about(subject: str, *facts: tuple[str, str | None]) -> list[Statement]:
    return [f"{subject} {predicate} {value}" for predicate, value in facts if value]


def part(whole: str, name: str) -> str:
    return f"{whole[:-1]}{'-' if '#' in whole else '#'}{name}>"


def string(value: str | None) -> str | None:
    return None if value is None else str(Literal(value))


def integer(value: int | None) -> str | None:
    return None if value is None else f'"{value}"^^{INTEGER}'


def decimal(value: Decimal | float | None) -> str | None:
    """Written out, since "1E+9" is no xsd:decimal."""
    return None if value is None else f'"{Decimal(str(value)).normalize():f}"^^{DECIMAL}'


def boolean(value: bool | None) -> str | None:
    return None if value is None else f'"{"true" if value else "false"}"^^{BOOLEAN}'


def day(value: date | str | None, time: str = "00:00:00") -> str | None:
    return None if value is None else f'"{value}T{time}"^^{DATE_TIME}'


def instant(value: datetime) -> str:
    return f'"{value.isoformat(timespec="seconds").replace("+00:00", "Z")}"^^{DATE_TIME}'


def passage(node: str, span: Span, document: Document, source: str, page: str) -> list[Statement]:
    """`page` is the property for the page's number."""
    quote, position = f"{node[:-1]}-quote>", f"{node[:-1]}-position>"
    statements = [
        f"{node} {TYPE} {PASSAGE}",
        f"{node} {HAS_SOURCE} {source}",
        f"{node} {HAS_SELECTOR} {quote}",
        f"{node} {HAS_SELECTOR} {position}",
        f"{quote} {TYPE} {QUOTE}",
        f"{quote} {EXACT} {Literal(span.of(document.text))}",
        f"{position} {TYPE} {POSITION}",
        f'{position} {START} "{span.start}"^^{INTEGER}',
        f'{position} {END} "{span.end}"^^{INTEGER}',
    ]
    if document.page_starts:
        statements.append(f"{node} {page} {integer(document.page_at(span.start))}")
    return statements
