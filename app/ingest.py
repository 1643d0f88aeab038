"""The pipeline from files to a published store."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..documents.document import Document, DocumentKind
from ..documents.language import Language, language_of, reading_language
from ..documents.readers import Failure
from ..kg.records import Findings, Stage
from ..summarizers.calls import ModelMissing, prepare
from .analysis import Analyst
from .workers import Job, analyse_all

if TYPE_CHECKING:  # commands that use no store do without its code
    from ..kg.writer import Writer

# A crash loses the work since the last publication, and readers see a long run's progress this often.
_FIRST_GAP_SECONDS = 10
_USUAL_GAP_SECONDS = 40
_WORK_PER_PUBLISHING = 8
# A publication holds its documents' records in memory.
_MOST_UNPUBLISHED = 25_000


@dataclass(slots=True)
class Tally:
    """What a run did. `deals` counts those in the whole store afterwards."""

    new: int = 0
    replaced: int = 0
    redone: int = 0
    unchanged: int = 0
    other_languages: Counter[str] = field(default_factory=Counter[str])
    failures: list[Failure] = field(default_factory=list[Failure])
    deals: int = 0

    @property
    def documents(self) -> int:
        return self.new + self.replaced + self.redone + self.unchanged

    @property
    def skipped(self) -> str:
        return f"{self.other_languages.total():,} skipped for their language ({', '.join(self.other_languages)})"

    def __str__(self) -> str:
        counts = {"new": self.new, "replaced": self.replaced, "redone": self.redone, "unchanged": self.unchanged}
        detail = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
        parts = [counted(self.documents, "document") + (f" ({detail})" if detail else "")]
        if self.other_languages:
            parts.append(self.skipped)
        return "; ".join(
            [*parts, counted(len(self.failures), "failure"), f"{counted(self.deals, 'deal')} in the store"]
        )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@dataclass(slots=True)
class Run:
    """One pass over some input. `on_document` and `on_failure` are called as it goes."""

    workers: int | None = None
    on_document: Callable[[], None] = lambda: None
    on_failure: Callable[[Failure], None] = lambda _: None
    tally: Tally = field(default_factory=Tally)
    scheduler: str | None = None

    def readable(
        self, read: Iterable[Document | Failure], languages: Collection[Language] = Language
    ) -> Iterator[Document]:
        for document in read:
            if isinstance(document, Failure):
                self.fail(document)
            elif reading_language(document.text) in tuple(languages):
                yield document
            else:
                self.skip(document.text)

    def skip(self, text: str) -> None:
        self.tally.other_languages[reading_language(text) or language_of(text) or "unknown"] += 1

    def analysed(self, analyst: Analyst, jobs: Iterable[Job]) -> Iterator[tuple[Document, Findings]]:
        for document, findings in analyse_all(analyst, self._equipped(analyst, jobs), self.workers, self.scheduler):
            if isinstance(findings, Failure):
                self.fail(findings)
            else:
                yield document, findings
            self.on_document()

    def _equipped(self, analyst: Analyst, jobs: Iterable[Job]) -> Iterator[Job]:
        """Fetches the calls' base model when the first call needs it. Without it, calls get their other stages."""
        is_at_hand: bool | None = None
        for document, stages in jobs:
            if document.kind == DocumentKind.CALL and Stage.SUMMARIES in stages:
                if is_at_hand is None:
                    try:
                        prepare(analyst.calls)
                        is_at_hand = True
                    except ModelMissing as error:
                        is_at_hand = False
                        self.fail(Failure("earnings calls", None, f"not summarised, until you run this again: {error}"))
                stages = stages if is_at_hand else stages - {Stage.SUMMARIES}
            yield document, stages

    def ingest(self, writer: "Writer", read: Iterable[Document | Failure], stages: set[Stage]) -> Tally:
        from ..kg.shelf import Arrival

        analyst, shelf, tally = Analyst.of(writer.settings), writer.shelf, self.tally
        jobs = ((one, shelf.missing_stages(one, analyst.versions(stages, one.kind))) for one in self.readable(read))
        for document, findings in _publishing(writer, self.analysed(analyst, jobs)):
            was_done = not shelf.missing_stages(document, findings.versions)
            arrival = shelf.put(document, findings)
            tally.new += arrival == Arrival.NEW
            tally.replaced += arrival == Arrival.CHANGED
            tally.redone += arrival == Arrival.KNOWN and not was_done
            tally.unchanged += arrival == Arrival.KNOWN and was_done
        shelf.retire_replaced()
        self._redo(writer, only_redated=True)
        return tally

    def reextract(self, writer: "Writer", adding: Collection[Stage] = ()) -> Tally:
        self.tally.redone = self._redo(writer, only_redated=False, adding=adding)
        self.tally.unchanged = writer.catalog.value("SELECT count(*) FROM documents") - self.tally.redone
        return self.tally

    def _redo(self, writer: "Writer", only_redated: bool, adding: Collection[Stage] = ()) -> int:
        from ..kg.listing import DealFilter, count_deals

        analyst, count = Analyst.of(writer.settings), 0
        jobs = writer.shelf.outdated(lambda kind: analyst.versions(set(Stage), kind), only_redated, adding)
        for document, findings in _publishing(writer, self.analysed(analyst, jobs)):
            writer.shelf.update(document, findings)
            count += 1
        writer.publish()
        self.tally.deals = count_deals(writer.catalog, DealFilter())
        return count

    def fail(self, failure: Failure) -> None:
        self.tally.failures.append(failure)
        self.on_failure(failure)


def _publishing(writer: "Writer", results: Iterable[tuple[Document, Findings]]) -> Iterator[tuple[Document, Findings]]:
    """Publishes between documents: soon at first, then less often, as each publication fuses large deals again."""
    gap, waiting = _FIRST_GAP_SECONDS, 0
    due = time.monotonic() + gap
    for result in results:
        yield result
        waiting += 1
        if (started := time.monotonic()) >= due or waiting >= _MOST_UNPUBLISHED:
            writer.publish()
            ended, gap, waiting = time.monotonic(), min(2 * gap, _USUAL_GAP_SECONDS), 0
            due = ended + max(gap, _WORK_PER_PUBLISHING * (ended - started))
