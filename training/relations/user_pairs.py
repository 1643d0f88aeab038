"""Reads a user's own labels: pairs of names in their sentences, each with its relation or none."""

import sys
from pathlib import Path

import msgspec

from ...documents.readers import Failure, ReadOptions
from ...documents.readers.pairs import read_pairs
from .labels import Pair, Sentence, link_of, paired_sentences

# Published corpora have a few slips; more than this share points to a wrong column or file.
_MOST_FAULTY = 0.05


def read_sentences(path: Path) -> list[Sentence]:
    """Names each pair whose words its sentence lacks, and raises ValueError if they are many."""
    pairs, faults = list[Pair](), list[str]()
    for entry in read_pairs([path], ReadOptions()):
        if isinstance(entry, Failure):
            raise ValueError(str(entry))
        place, fields = f"{path}:{entry[1].line}", {key: value for key, value in entry[1].values.items() if value != ""}
        try:
            pair = msgspec.convert(fields, Pair, strict=False)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error
        if link_of(pair):
            pairs.append(pair)
        else:
            faults.append(f"{place}: the sentence lacks the words of its subject, object or relation")
    if len(faults) > _MOST_FAULTY * (len(pairs) + len(faults)):
        raise ValueError(faults[0] + (f", as do {len(faults) - 1:,} more" if faults[1:] else ""))
    for fault in faults:
        print(f"{fault}; it is left out", file=sys.stderr)
    if not any(pair.relation for pair in pairs):
        raise ValueError(f"{path}: no pair has a relation, so there is nothing to learn")
    return paired_sentences(pairs)
