"""Trains the annual report summarisers on pairs of a report and its summaries.

python -m dealgraph.training.reports FILE OUTPUT
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..documents.cleaning import BadInput, make_document
from ..documents.document import DocumentKind
from ..summarizers.annual.outline import Outline
from ..summarizers.reports import HULAT_FILE, NETWORK_FILE
from .json_lines import placed_lines
from .reports_examples import Example, Terms, make_example
from .reports_hulat import train_hulat
from .reports_network import train_network


def train_reports(file: Path, output: Path) -> None:
    """Reads JSON Lines of `{text, summaries}` or `{text, summary}`, and writes a model for all three methods.

    Raises `ValueError`, with the file and the line, for bad input; then nothing is written.
    """
    if output.exists() and not output.is_dir():
        raise ValueError(f"{output} is a file, and a model is a folder")
    # A first reading finds a bad line in seconds, before minutes of work.
    references = [summaries for _, _, summaries in _pairs(file)]
    if not references:
        raise ValueError(f"{file}: there are no reports in it")
    terms = Terms()
    examples: list[Example] = []
    for place, record, summaries in _pairs(file):
        title = record.get("title")
        try:
            document = make_document(
                record["text"], title=title if isinstance(title, str) else None, kind=DocumentKind.REPORT
            )
        except BadInput as error:
            raise ValueError(f"{place}: {error}") from error
        pieces = Outline(document.text).pieces
        if not any(piece.readable for piece in pieces):
            raise ValueError(f'{place}: "text" holds no whole sentence')
        examples.append(make_example(pieces, summaries, terms))
    try:
        hulat = train_hulat([summary for summaries in references for summary in summaries])
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
    network = train_network(examples, terms)
    output.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(output / HULAT_FILE, allow_pickle=False, **hulat)
    np.savez_compressed(output / NETWORK_FILE, allow_pickle=False, **network)


def _pairs(file: Path) -> Iterator[tuple[str, dict, list[str]]]:
    for place, line in placed_lines(file):
        yield place, *_pair(line, place)


def _pair(line: bytes, place: str) -> tuple[dict, list[str]]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{place}: not JSON: {error}") from error
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError(f'{place}: needs an object with the report as a string in "text"')
    summaries = record["summaries"] if "summaries" in record else [record.get("summary")]
    texts = [summary for summary in summaries if isinstance(summary, str)] if isinstance(summaries, list) else []
    if texts != summaries or not any(map(str.strip, texts)):
        raise ValueError(f'{place}: needs a string in "summary", or a list of strings in "summaries"')
    return record, [summary for summary in texts if summary.strip()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("output", type=Path)
    train_reports(**vars(parser.parse_args()))
