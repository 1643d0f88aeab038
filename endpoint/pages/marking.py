"""A document's words as HTML, with spans marked. Whatever the spans, the text of the HTML is exactly the words."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from markupsafe import Markup, escape

from ...documents.claim import Claim
from ...documents.relation import Relation
from ...documents.span import Span
from ...kg.browse_relations import Reported
from ...kg.records import Testimony


class Mark(NamedTuple):
    span: Span
    style: str


def claim_marks(claim: Claim) -> Iterator[Mark]:
    yield Mark(claim.anchor, "amount" if claim.amount else "predicate")
    yield from (Mark(party.span, party.role) for party in claim.parties)


def sentence(testimony: Testimony) -> Markup:
    return marked(testimony.sentence, claim_marks(testimony.claim), testimony.claim.evidence.start)


def relation_marks(relation: Relation) -> list[Mark]:
    return [Mark(relation.subject.span, "name"), Mark(relation.phrase, "phrase"), Mark(relation.object.span, "name")]


def reported_sentence(report: Reported) -> Markup:
    return marked(report.sentence, relation_marks(report.relation), report.relation.evidence.start)


def marked(words: str, marks: Iterable[Mark], start: int = 0) -> Markup:
    """`words` begin at `start` of their document. Of marks that overlap, the one that ends first is shown."""
    whole, position, pieces = Span(start, start + len(words)), 0, []
    for span, style in sorted(marks, key=lambda mark: (mark.span.end, -mark.span.start, mark.style)):
        first, last = span.start - start, span.end - start
        if whole.holds(span) and position <= first < last:
            pieces += [escape(words[position:first]), _opening(style), escape(words[first:last]), "</mark>"]
            position = last
    # Joined as plain strings, all escaped above: a part may have thousands of marks.
    return Markup("".join([*pieces, escape(words[position:])]))


@cache
def _opening(style: str) -> Markup:
    return Markup('<mark class="{0}" title="{0}">').format(style)


def marked_text(
    text: str, window: Span, passages: Iterable[Span], marks: Iterable[Mark], unshaded: Iterable[Span] = ()
) -> Markup:
    """A stretch of the text. Each passage gets the anchor `at-START`; passages that overlap share one element.

    `unshaded` are more passages, which stand out only when a link leads to them.
    """
    shaded = set(passages)
    shaded_starts = {span.start for span in shaded}
    waiting = sorted((mark for mark in marks if window.holds(mark.span)), reverse=True)

    def stretch(start: int, end: int) -> Markup:
        own = []
        while waiting and waiting[-1].span.start < end:
            own.append(waiting.pop())
        return marked(text[start:end], own, start)

    position, pieces = window.start, []
    for span, starts in _joined(span for span in shaded.union(unshaded) if span.overlaps(window)):
        first, last = max(span.start, window.start), min(span.end, window.end)
        anchors = Markup().join(Markup('<span id="at-{}"></span>').format(start) for start in starts)
        style = "passage unshaded" if shaded_starts.isdisjoint(starts) else "passage"
        pieces += [
            stretch(position, first),
            Markup('<span class="{}">{}{}</span>').format(style, anchors, stretch(first, last)),
        ]
        position = last
    return Markup().join([*pieces, stretch(position, window.end)])


def _joined(spans: Iterable[Span]) -> list[tuple[Span, list[int]]]:
    joined: list[tuple[Span, list[int]]] = []
    for span in sorted(set(spans)):
        if joined and span.start < joined[-1][0].end:
            last, starts = joined[-1]
            starts += [span.start] if span.start != starts[-1] else []
            joined[-1] = Span(last.start, max(last.end, span.end)), starts
        else:
            joined.append((span, [span.start]))
    return joined


def in_context(text: str, span: Span, marks: Iterable[Mark] = (), reach: int = 160) -> Markup:
    """A passage between the whole words on either side of it."""
    before, after = text[max(span.start - reach, 0) : span.start], text[span.end : span.end + reach]
    if span.start > reach:
        before = "… " + before.partition(" ")[2]
    if span.end + reach < len(text):
        after = after.rpartition(" ")[0] + " …"
    return (
        escape(before)
        + Markup('<span class="passage">{}</span>').format(marked(span.of(text), marks, span.start))
        + after
    )
