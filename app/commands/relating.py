"""The command that finds relations, with no store."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .analysing import finish, print_findings
from .output import print_rows, say

if TYPE_CHECKING:
    from ...documents.readers import ReadOptions
    from ..analysis import Analyst

_TABLE = ("document", "subject", "relation", "object", "property", "stance", "confidence")


@click.command()
@shared.paths
@click.option("--pairs", is_flag=True, help="Read {id, sentence, subject, object}; write {id, related, relation}.")
@shared.output_format
@shared.workers
@shared.read_options(("text", "title", "published", "url", "id", "sentence", "subject", "object"))
@shared.settings("relations")
def relations(
    paths: tuple[str, ...],
    pairs: bool,
    output_format: str | None,
    workers: int | None,
    options: "ReadOptions",
    **settings: Any,
) -> None:
    """Print each document's relations. They link organisations, people and places."""
    from ...kg.records import Stage
    from ..analysis import Analyst
    from ..answers import RELATION_COLUMNS, relation_rows
    from ..settings import checked

    analyst = Analyst.of(checked(settings))
    if pairs:
        _print_pairs(analyst, paths, options, output_format)
    else:
        shown = RELATION_COLUMNS, output_format, _TABLE
        print_findings(analyst, Stage.RELATIONS, paths, options, workers, relation_rows, shown)


def _print_pairs(analyst: "Analyst", paths: tuple[str, ...], options: "ReadOptions", output_format: str | None) -> None:
    """A pair that cannot be judged gets nulls."""
    from ...documents.language import reading_language
    from ...documents.readers import Failure
    from ...documents.readers.pairs import NEEDED, read_pairs
    from ..ingest import Run

    run, extractor = Run(on_failure=say), analyst.relation_extractor()

    def answers() -> Iterator[dict[str, Any]]:
        for entry in read_pairs(paths, options):
            if isinstance(entry, Failure):
                run.fail(entry)
                continue
            file, row = entry
            sentence, one, other = (row.values[field] for field in NEEDED)
            answer = {"id": row.values.get("id", row.line), "related": None, "relation": None}
            try:
                if reading_language(sentence) is None:
                    run.skip(sentence)
                else:
                    related, phrase = extractor.pair(sentence, one, other)
                    answer |= {"related": related, "relation": phrase and phrase.of(sentence)}
            except ValueError as error:
                say(Failure(file, row.line, f"{error}; its answer is null"))
            yield answer

    print_rows(answers(), ("id", "related", "relation"), output_format)
    finish(run.tally)
