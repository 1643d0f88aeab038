"""The list of documents, and one document with its marks, its relations and its summary."""

import math
from functools import lru_cache

from flask import Response, render_template
from markupsafe import Markup
from werkzeug.exceptions import BadRequest

from ...documents.document import Document, DocumentKind
from ...documents.language import Language, reading_language
from ...documents.span import Span
from ...kg import browse, browse_relations, browse_search
from ...kg.records import Deal, Testimony
from ..context import snapshot
from .figures import Issued, issued_by
from .links import page_of, require, typed
from .marking import claim_marks, in_context, marked_text, relation_marks
from .paging import Paging

# A longer text is shown in parts of about this many characters.
PART = 60_000
_LONGEST_LINE = 3_000


def documents() -> str:
    catalog, text, kind = snapshot().catalog, typed("q"), typed("kind")
    if kind and kind not in list(DocumentKind):
        raise BadRequest(f"A document's kind is one of {', '.join(DocumentKind)}.")
    paging = Paging.asked(browse_search.count_documents(catalog, text, kind), 50)
    sources = browse_search.find_documents(catalog, text, kind, paging.size, paging.offset)
    return render_template("documents.html", sources=sources, paging=paging, kinds=list(DocumentKind))


def passage_url(document: str, span: Span) -> str:
    part = span.start // PART + 1
    return page_of("document", document, part=part if part > 1 else None, _anchor=f"at-{span.start}")


@lru_cache(maxsize=1 << 14)
def lang(document: str) -> Markup:
    """The attribute for an element that holds a document's words. A key names a text, so the answer never changes."""
    found = snapshot().catalog.document(document)
    assert found
    language = reading_language(found.text)
    return Markup() if language == Language.ENGLISH else Markup(' lang="{}"').format(language or "")


def _stored(key: str) -> Document:
    require("document", key)
    found = snapshot().catalog.document(key)
    assert found
    return found


def _window(text: str, part: int) -> Span:
    """Widened to whole lines, so that a passage is whole in the part where it starts. Neighbours share that line."""
    start, end = (part - 1) * PART, min(part * PART, len(text))
    line_end = text.find("\n", end, end + _LONGEST_LINE)
    return Span(
        text.rfind("\n", max(start - _LONGEST_LINE, 0), start) + 1 or start,
        line_end if line_end >= 0 else min(end + _LONGEST_LINE, len(text)),
    )


def document(key: str) -> str:
    record, catalog = _stored(key), snapshot().catalog
    paging = Paging.asked(math.ceil(len(record.text) / PART), 1, "part")
    window = _window(record.text, paging.number)
    testimonies, summary = catalog.testimonies(key), catalog.summary(key)
    lines = summary.lines if summary else ()
    passages = [*(t.claim.evidence for t in testimonies), *(span for line in lines for span in line.evidence)]
    marks = [mark for testimony in testimonies for mark in claim_marks(testimony.claim)]
    relations = catalog.relations(key)
    in_window = [relation for relation in relations if relation.evidence.overlaps(window)]
    # A deal's marks say more, so they keep their words.
    taken = {offset for mark in marks if window.holds(mark.span) for offset in range(*mark.span)}
    marks += {mark for one in in_window for mark in relation_marks(one) if taken.isdisjoint(range(*mark.span))}
    relation_paging = Paging.asked(len(relations), 25, "relations")
    issuer, fiscal_year = browse.issuer_and_year(catalog, key)
    return render_template(
        "document.html",
        key=key,
        document=record,
        uri=snapshot().uris.document(key).value,
        issuer=issuer,
        fiscal_year=fiscal_year,
        paging=paging,
        window=window,
        text=marked_text(record.text, window, passages, marks, (relation.evidence for relation in in_window)),
        summary=summary,
        lines=[(line, [(span, in_context(record.text, span)) for span in line.evidence]) for line in lines],
        claims=_with_deals([t for t in testimonies if t.claim.evidence.overlaps(window)]),
        claim_count=len(testimonies),
        relations=browse_relations.relations_in(catalog, key, relation_paging.size, relation_paging.offset),
        relation_paging=relation_paging,
        neighbours=_neighbours(issuer.key, key) if issuer and record.kind == DocumentKind.CALL else {},
    )


def _neighbours(company: str, key: str) -> dict[str, Issued]:
    """The company's calls for the periods before and after this one's."""
    issued = issued_by(snapshot().catalog, company)
    calls = [one for one in issued if one.source.kind == DocumentKind.CALL and one.period and one.period.year]
    keys = [call.source.key for call in calls]
    places = {"Earlier": keys.index(key) + 1, "Later": keys.index(key) - 1} if key in keys else {}
    return {name: calls[place] for name, place in places.items() if 0 <= place < len(calls)}


def _with_deals(testimonies: list[Testimony]) -> list[tuple[browse.Candidate, Deal | None]]:
    catalog = snapshot().catalog
    found = [browse.candidate(catalog, t) for t in sorted(testimonies, key=lambda t: t.claim.anchor)]
    return [(candidate, catalog.deal(candidate.deal)) for candidate in found]


def document_text(key: str) -> Response:
    return Response(_stored(key).text, mimetype="text/plain", headers={"X-Content-Type-Options": "nosniff"})
