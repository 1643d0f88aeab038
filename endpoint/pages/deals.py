"""The list of deals, as a page and as CSV; one deal; one claim."""

from collections.abc import Iterator
from itertools import islice

from flask import Response, render_template

from ...documents.rows import FUSED_COLUMNS, csv_lines
from ...kg import browse
from ...kg.browse_search import find_entities
from ...kg.listing import count_deals, entities_called, find_deals, fused_row
from ..context import snapshot, store
from .filters import DealForm
from .links import require
from .marking import claim_marks, in_context
from .paging import Paging

CANDIDATES_A_PAGE = 25


def deals() -> tuple[str, int]:
    catalog, form = snapshot().catalog, DealForm.submitted()
    party = form.wanted.party
    parties = entities_called(catalog, party) if party else []
    paging = Paging.asked(0 if form.faults else count_deals(catalog, form.wanted), 50)
    page = render_template(
        "deals.html",
        form=form,
        paging=paging,
        deals=list(find_deals(catalog, form.wanted, form.sort, paging.size, paging.offset)) if paging.total else [],
        parties=parties,
        alike=find_entities(catalog, party, 5) if party and not parties else [],
    )
    return page, 400 if form.faults else 200


def deals_csv() -> Response:
    form, source = DealForm.submitted().checked(), store()

    def chunks() -> Iterator[str]:
        # The request's snapshot is closed before the body is sent.
        with source.read() as own:
            found = find_deals(own.catalog, form.wanted, form.sort)
            lines = csv_lines(FUSED_COLUMNS, (fused_row(own, deal) for deal in found))
            while chunk := "".join(islice(lines, 200)):
                yield chunk

    return Response(chunks(), mimetype="text/csv", headers={"Content-Disposition": 'attachment; filename="deals.csv"'})


def deal(key: str) -> str:
    require("deal", key)
    catalog = snapshot().catalog
    record = catalog.deal(key)
    assert record
    paging = Paging.asked(len(record.claims), CANDIDATES_A_PAGE)
    return render_template(
        "deal.html",
        deal=record,
        uri=snapshot().uris.deal(key).value,
        paging=paging,
        candidates=browse.candidates(catalog, paging.of(record.claims)),
        decisions=browse.decisions_on(catalog, claims=record.claims),
    )


def claim(key: str) -> str:
    require("claim", key)
    catalog = snapshot().catalog
    (candidate,) = browse.candidates(catalog, (key,))
    said, document = candidate.testimony.claim, catalog.document(candidate.testimony.document)
    assert document
    return render_template(
        "claim.html",
        candidate=candidate,
        uri=snapshot().uris.claim(key).value,
        deal=catalog.deal(candidate.deal),
        context=in_context(document.text, said.evidence, claim_marks(said), reach=400),
        page=document.page_at(said.evidence.start),
        decisions=browse.decisions_on(catalog, claims=(key,)),
    )
