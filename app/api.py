"""Dealgraph for notebooks and programs. Rows are plain dicts, which go straight into a data frame."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ..documents.claim import Kind, Status
from ..documents.cleaning import make_document
from ..documents.document import Document, DocumentKind
from ..documents.readers import Failure, ReadOptions, read_documents
from ..extractors.issuer import issuer_of
from ..kg.export import FORMATS, export
from ..kg.listing import SORTS, DealFilter, find_deals, fused_row
from ..kg.records import Findings, Stage
from ..kg.sparql import run_query
from ..kg.store import Store
from ..kg.writer import Writer
from .analysis import Analyst
from .answers import extracted_rows, relation_rows, summary_row
from .ingest import Run, Tally
from .results import result_rows
from .settings import checked, kind_for_method

Row = dict[str, Any]
FileName = str | PathLike[str]
_DEFAULTS = ReadOptions()


def extract(text: str, *, title: str | None = None, published: date | str | None = None, **settings: Any) -> list[Row]:
    """The deals in one text. Without `published`, relative dates stay unknown."""
    return list(extracted_rows(*_analysed(text, title, published, Stage.DEALS, settings)))


def relations(text: str, *, title: str | None = None, **settings: Any) -> list[Row]:
    """The relations that one text states between organisations, people and places."""
    return list(relation_rows(*_analysed(text, title, None, Stage.RELATIONS, settings)))


def summarize(text: str, *, title: str | None = None, kind: str | None = None, **settings: Any) -> Row:
    """The bullets of an earnings call. Any other text is summarised as an annual report."""
    if kind not in (None, DocumentKind.CALL, DocumentKind.REPORT):
        raise ValueError(f"kind must be call or report, not {kind!r}")
    document, given = make_document(text, id="text", title=title), checked(settings)
    detected = DocumentKind.CALL if document.kind == DocumentKind.CALL else DocumentKind.REPORT
    document = replace(document, kind=DocumentKind(kind or kind_for_method(given) or detected))
    issuer = issuer_of(document)
    return summary_row(document, Analyst.of(given).summary(document, issuer), issuer)


def _analysed(
    text: str, title: str | None, published: date | str | None, stage: Stage, settings: dict[str, Any]
) -> tuple[Document, Findings]:
    day = datetime.fromisoformat(str(published)).date() if published else None
    document, run = make_document(text, id="text", title=title, published=day), Run()
    if not list(run.readable([document])):
        raise ValueError(f"the text is not English or Portuguese ({', '.join(run.tally.other_languages)})")
    return document, Analyst.of(checked(settings)).analyse(document, {stage})


def open_store(path: FileName = "dealgraph-data") -> "Graph":
    """The first `ingest` or `load_entities` makes the store if it is not there."""
    return Graph(Store(Path(path)))


class Graph:
    """A store. Each call reads its latest snapshot, or takes its writer's lock until the call ends."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def ingest(
        self,
        *paths: FileName,
        only: Iterable[str] = Stage,
        base: str | None = None,
        options: ReadOptions = _DEFAULTS,
        run: Run | None = None,
        **settings: Any,
    ) -> Tally:
        """Bad input is listed in the result's `failures`, and the rest is kept. The store remembers `settings`."""
        stages = set(map(Stage, only))
        with self._writing(settings, create=True, base=base) as writer:
            return (run or Run()).ingest(writer, read_documents([fspath(path) for path in paths], options), stages)

    def reextract(self, run: Run | None = None, *, add: Iterable[str] = (), **settings: Any) -> Tally:
        """Redoes, from the stored text, what another model or other settings made. `add` names stages never run."""
        stages = set(map(Stage, add))
        with self._writing(settings) as writer:
            return (run or Run()).reextract(writer, stages)

    def load_entities(self, path: FileName, options: ReadOptions = _DEFAULTS) -> tuple[int, list[Failure]]:
        """The number of organisations, and the rows that failed. Loading a file again replaces its entries."""
        from ..kg.list_files import read_list

        failures: list[Failure] = []

        def entries() -> Iterator[Any]:
            for entry in read_list(Path(path), options):
                if not isinstance(entry, Failure):
                    yield entry
                elif entry.line is None:
                    raise ValueError(str(entry))  # half a list must not replace a whole one
                else:
                    failures.append(entry)

        with self.store.write(create=True) as writer:
            return writer.load_list(str(Path(path).resolve()), entries()), failures

    def remove(self, *names: str) -> int:
        """Erases documents, given by id, URL or URI. If a name fits none, or is the id of several, nothing goes."""
        with self.store.write() as writer:
            keys = {key for name in names for key in writer.shelf.documents_called(name)}
            for key in keys:
                writer.remove(key)
            return len(keys)

    def rebase(self, url: str) -> None:
        with self.store.write() as writer:
            writer.rebase(url)

    def deals(
        self,
        *,
        party: str | None = None,
        kind: str | None = None,
        status: str | None = None,
        year: int | None = None,
        min_amount: float | Decimal | None = None,
        max_amount: float | Decimal | None = None,
        min_confidence: float | None = None,
        sort: str = "-amount",
        limit: int | None = None,
    ) -> list[Row]:
        """The fused deals. Amounts are filtered and sorted in US dollars."""
        if sort.removeprefix("-") not in SORTS:
            raise ValueError(f"sort must be one of {', '.join(SORTS)}, with a leading minus to reverse it")
        low, high = (None if bound is None else Decimal(bound) for bound in (min_amount, max_amount))
        wanted = DealFilter(
            party, Kind(kind) if kind else None, Status(status) if status else None, year, low, high, min_confidence
        )
        with self.store.read() as snapshot:
            return [fused_row(snapshot, deal) for deal in find_deals(snapshot.catalog, wanted, sort, limit)]

    def query(self, sparql: str) -> list[Row]:
        """A row a solution, with Python values; `subject`, `predicate` and `object` for a graph; `boolean` for ASK."""
        with self.store.read() as snapshot:
            return list(result_rows(run_query(snapshot, sparql))[1])

    def export(self, path: FileName, format: str = "turtle") -> None:
        if format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}")
        with self.store.read() as snapshot, Path(path).open("wb") as output:
            export(snapshot, output, FORMATS[format])

    @contextmanager
    def _writing(self, settings: dict[str, Any], create: bool = False, base: str | None = None) -> Iterator[Writer]:
        settings = checked(settings)
        with self.store.write(create, base) as writer:
            writer.configure(settings)
            yield writer
