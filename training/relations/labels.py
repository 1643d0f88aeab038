"""Labelled sentences: the project's own, kept as offsets into a corpus, and pairs given by their words."""

import json
import lzma
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ...documents.relation import EntityType, Stance, Tie
from ...documents.span import Span
from ...extractors.relations.phrases import mention_pairs, mentions_of
from ..labels import DEAL_LABELS, corpus, digest, excerpt

RELATION_LABELS = DEAL_LABELS.with_name("relations.jsonl.xz")


class Link(NamedTuple):
    """With no `phrase`, the two are unrelated. With no `stance`, the label gives no direction and no tie."""

    subject: Span
    object: Span
    phrase: Span | None
    tie: Tie | None = None
    stance: Stance | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """With `names`, the sentence is labelled in full: a pair of them that has no link is unrelated."""

    text: str
    links: tuple[Link, ...]
    names: tuple[tuple[Span, EntityType], ...] | None = None
    source: str = ""

    @property
    def held_out(self) -> bool:
        """One sentence in twelve is kept from training, to set thresholds and to measure."""
        return int(digest(self.text), 16) % 12 == 0


class Pair(msgspec.Struct):
    """A line of a user's labels. `directed` says that the relation reads from subject to object."""

    sentence: str
    subject: str
    object: str
    relation: str | None
    directed: bool = False
    property: Tie | None = None
    stance: Stance | None = None


def own_sentences(data: Path) -> Iterator[Sentence]:
    """The shipped labels, joined with the text in the data folder."""
    corpora: dict[str, dict[str, dict[str, Any]]] = {}
    with lzma.open(RELATION_LABELS, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if source := row.get("source"):
                if source not in corpora:
                    corpora[source] = corpus(data, source)
                record = corpora[source][row["id"]]
                text = Span(*row["span"]).of(record.get("sentence") or excerpt(corpora[source], row["id"]).text)
                if digest(text) != row["digest"]:
                    raise ValueError(f"{source}: the text of {row['id']} is not the one that was labelled")
                yield _own_sentence(row, text, source)
    yield from written_sentences()


def written_sentences() -> list[Sentence]:
    """Model-written, about invented names, for what news has little of: denied and ended relations."""
    with lzma.open(RELATION_LABELS, "rt", encoding="utf-8") as lines:
        return [_own_sentence(row, row["text"], "written") for row in map(json.loads, lines) if "text" in row]


def _own_sentence(row: dict[str, Any], text: str, source: str) -> Sentence:
    links = (Link(Span(*s), Span(*o), Span(*p), tie and Tie(tie), Stance(how)) for s, o, p, tie, how in row["links"])
    names = ((Span(start, end), EntityType(kind)) for start, end, kind in row["names"])
    return Sentence(text, tuple(links), tuple(names), source)


def paired_sentences(pairs: Iterable[Pair], source: str = "") -> list[Sentence]:
    """Leaves out a pair whose words its sentence does not have."""
    links: dict[str, list[Link]] = {}
    for pair in pairs:
        if link := link_of(pair):
            links.setdefault(pair.sentence, []).append(link)
    return [Sentence(text, tuple(found), source=source) for text, found in links.items()]


def link_of(pair: Pair) -> Link | None:
    """The mentions and the phrase that stand closest together."""
    stance = pair.stance or (Stance.AFFIRMED if pair.directed or pair.property else None)
    phrases: list[Span] | list[None] = mentions_of(pair.relation, pair.sentence) if pair.relation else [None]
    links = (
        Link(*names, phrase, pair.property, stance)
        for names in mention_pairs(pair.subject, pair.object, pair.sentence)
        for phrase in phrases
    )
    return min(links, key=_spread, default=None)


def _spread(link: Link) -> tuple[bool, int, int]:
    spans = [span for span in (link.subject, link.object, link.phrase) if span]
    phrase = spans[-1]
    overlaps = link.phrase is not None and (phrase.overlaps(link.subject) or phrase.overlaps(link.object))
    return overlaps, max(span.end for span in spans) - min(span.start for span in spans), phrase.gap(link.object)
