"""A document's findings as the rows that `extract`, `relations` and `summarize` give."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..documents.claim import Claim
from ..documents.document import Document
from ..documents.figure import Figure
from ..documents.rows import deal_row, evidence_row, plain
from ..documents.summary import Summary
from ..kg.records import Findings

RELATION_COLUMNS = (
    "document", "subject", "subject_type", "relation", "object", "object_type", "property", "stance", "confidence",
    "evidence",
)  # fmt: skip


def extracted_rows(document: Document, findings: Findings) -> Iterator[dict[str, Any]]:
    """One row a deal, with each sentence that gives its price."""
    for _, story in groupby(findings.claims, key=lambda claim: claim.deal_number):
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


def relation_rows(document: Document, findings: Findings) -> Iterator[dict[str, Any]]:
    for relation in findings.relations:
        subject, other, sentence = relation.subject, relation.object, relation.evidence
        values = (
            document.id, subject.name, subject.type.value, relation.phrase.of(document.text), other.name,
            other.type.value, relation.tie and relation.tie.value, relation.stance.value, relation.confidence,
            [evidence_row(document.id, *sentence, sentence.of(document.text))],
        )  # fmt: skip
        yield dict(zip(RELATION_COLUMNS, values, strict=True))


def _figure_row(figure: Figure) -> dict[str, Any]:
    return {
        "metric": figure.metric,
        "period": figure.period and str(figure.period),
        "value": plain(figure.value),
        "value_max": plain(figure.value_max),
        "unit": figure.unit,
        "basis": figure.basis.value,
        "adjusted": figure.adjusted,
    }


def summary_row(document: Document, summary: Summary, company: str | None) -> dict[str, Any]:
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
            "figures": list(map(_figure_row, line.figures)),
        }
        for line in summary.lines
    ]
    text = "\n".join(line.text for line in summary.lines)
    return {
        "id": document.id,
        "kind": document.kind.value,
        "method": summary.method,
        "company": company,
        "period": summary.period and str(summary.period),
        "date": document.published and document.published.isoformat(),
        "summary": text,
        "lines": lines,
    }
