"""Labelled documents: the project's own, kept as offsets into a corpus, and a user's, given by name and value."""

import hashlib
import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..documents.claim import Kind, Role, Status
from ..documents.document import Document
from ..documents.language import Language, reading_language
from ..documents.partial_date import PartialDate
from ..documents.span import Span

DEAL_LABELS = Path(__file__).parent / "labels" / "deals.jsonl.xz"
# Model-written documents about invented organisations, in the format of a user's labels.
WRITTEN_LABELS = DEAL_LABELS.with_name("written.jsonl")


@dataclass(frozen=True, slots=True)
class Event:
    """One transaction. With no `amounts`, it is an acquisition whose price the document does not give."""

    kind: Kind
    parties: tuple[tuple[Role, tuple[str, ...]], ...]
    amounts: tuple[Span, ...]
    superseded: tuple[Span, ...]
    status: Status
    date: PartialDate | None
    optional: bool = False
    stake_percent: Decimal | None = None
    price_per_share: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Labelled:
    """`judged` lists the amounts that the labeller saw; None when that is all of them."""

    document: Document
    events: tuple[Event, ...]
    judged: tuple[Span, ...] | None = None
    source: str = ""

    @property
    def language(self) -> Language:
        return reading_language(self.document.text) or Language.ENGLISH

    @property
    def held_out(self) -> bool:
        """One document in twelve, by its id, is kept from training to calibrate and to measure."""
        return int(digest(self.document.id), 16) % 12 == 0


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def corpus(data: Path, source: str) -> dict[str, dict[str, Any]]:
    plain = data / f"{source}.jsonl"
    with plain.open("rb") if plain.exists() else lzma.open(f"{plain}.xz") as lines:
        return {record["id"]: record for record in map(json.loads, lines)}


def excerpt(records: dict[str, dict[str, Any]], name: str) -> Document:
    """Offsets count in the text as the corpus has it. `id#start-end` names part of a call or a report."""
    record = records.get(name)
    if record is None:
        whole, _, part = name.rpartition("#")
        start, end = map(int, part.split("-"))
        return Document(name, "\n\n" + records[whole]["text"][start:end].replace("\n", " "))
    published = date.fromisoformat(record["published"][:10]) if record.get("published") else None
    title = record.get("title") or None
    return Document(name, f"{title or ''}\n\n{record['text']}", title, published)


def own_labels(data: Path) -> Iterator[Labelled]:
    """The shipped labels, joined with the text in the data folder."""
    corpora: dict[str, dict[str, dict[str, Any]]] = {}
    with lzma.open(DEAL_LABELS, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["source"] not in corpora:
                corpora[row["source"]] = corpus(data, row["source"])
            document = excerpt(corpora[row["source"]], row["id"])
            if digest(document.text) != row["digest"]:
                raise ValueError(f"{row['source']}: the text of {row['id']} is not the one that was labelled")
            events = tuple(_own_event(event, document.text) for event in row["events"])
            yield Labelled(document, events, tuple(map(Span._make, row["judged"])), row["source"])


def _own_event(event: dict[str, Any], text: str) -> Event:
    return Event(
        Kind(event["kind"]),
        tuple((role, tuple(text[start:end] for start, end in names)) for role in Role for names in event[f"{role}s"]),
        tuple(map(Span._make, event["amounts"])),
        tuple(map(Span._make, event["superseded"])),
        Status(event["status"]),
        PartialDate.parse(event["date"]) if event["date"] else None,
        event["optional"],
        Decimal(event["stake_percent"]) if event.get("stake_percent") else None,
        Decimal(event["price_per_share"]) if event.get("price_per_share") else None,
    )
