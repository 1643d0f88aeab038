"""A document's findings as the rows that `extract` and `summarize` give."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..documents.claim import Claim
from ..documents.document import Document
from ..documents.rows import deal_row, evidence_row
from ..documents.summary import Summary


def extracted_rows(document: Document, claims: tuple[Claim, ...]) -> Iterator[dict[str, Any]]:
    """One row a deal, with each sentence that gives its price."""
    for _, story in groupby(claims, key=lambda claim: claim.deal_number):
        lead, *others = story
        same = [claim for claim in others if _same_price(claim, lead)]
        spans = dict.fromkeys(claim.evidence for claim in (lead, *same))
        yield {
            "document": document.id,
            **deal_row(lead, [(party.role, party.name) for party in lead.parties]),
            "evidence": [evidence_row(document.id, *span, span.of(document.text)) for span in spans],
        }


def _same_price(claim: Claim, lead: Claim) -> bool:
    prices = [(money.value, money.currency) for money in (claim.amount, claim.conversion) if money]
    return lead.amount is not None and (lead.amount.value, lead.amount.currency) in prices


def summary_row(document: Document, summary: Summary) -> dict[str, Any]:
    lines = [
        {
            "text": line.text,
            "heading": line.heading,
            "evidence": [
                {
                    "start": span.start,
                    "end": span.end,
                    "text": span.of(document.text),
                    "page": document.page_at(span.start),
                }
                for span in line.evidence
            ],
        }
        for line in summary.lines
    ]
    text = "\n".join(line.text for line in summary.lines)
    return {"id": document.id, "kind": document.kind.value, "method": summary.method, "summary": text, "lines": lines}
