"""Accuracy of names and relations.

python benchmarks/relations.py DATA [--model DIR]
"""

import json
import lzma
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import click
from running import PROGRAM, score, table, timed

from dealgraph.documents.language import Language
from dealgraph.documents.relation import EntityType
from dealgraph.documents.span import Span
from dealgraph.extractors.relations.extractor import RelationExtractor
from dealgraph.extractors.relations.model import SHIPPED_RELATIONS, RelationSettings

ORGANISATION, PERSON, PLACE = EntityType
HAREM = {"ORGANIZACAO": ORGANISATION, "PESSOA": PERSON, "LOCAL": PLACE}
FIRE = {"Company": ORGANISATION, "Person": PERSON, "Location": PLACE, "GeopoliticalEntity": PLACE}

Named = tuple[str, set[tuple[Span, EntityType]]]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", type=Path, default=SHIPPED_RELATIONS)
def main(data: Path, model: Path) -> None:
    def paired(name: str) -> bytes:
        return timed(
            PROGRAM, "relations", "--pairs", data / f"relations/{name}.jsonl", "--relations-model", model
        ).output

    scores = score(data, "relations", data / "relations/pt_dev.jsonl", paired("pt_dev"))
    table(("set", *scores), [["pt_dev", *scores.values()]])

    labels = map(json.loads, (data / "relations/en_mesquita.jsonl").read_bytes().splitlines())
    answers = [json.loads(line) for line in paired("en_mesquita").splitlines()]
    held = [
        words(label["relation"]) <= words(answer["relation"]) for label, answer in zip(labels, answers, strict=True)
    ]
    length = fmean(len(words(answer["relation"])) for answer in answers)
    table(("set", "holds the trigger", "words a phrase"), [["en_mesquita", fmean(held), length]])

    extractor = RelationExtractor(RelationSettings(model))
    sets = {"MiniHAREM": (harem(data), Language.PORTUGUESE), "FIRE test": (fire(data), Language.ENGLISH)}
    table(("set", "precision", "recall", "F1"), ([name, *name_scores(extractor, *one)] for name, one in sets.items()))


def words(text: str | None) -> set[str]:
    return set(re.findall(r"\w+", (text or "").lower()))


def name_scores(extractor: RelationExtractor, texts: Iterator[Named], language: Language) -> list[float]:
    """A name is right with the same type and the same bounds, a final full stop aside."""
    right = found = wanted = 0
    for text, names in texts:
        mine, theirs = (
            {(span.start, span.of(text).rstrip(" ."), kind) for span, kind in side}
            for side in (extractor.names(text, language).items(), names)
        )
        right, found, wanted = right + len(mine & theirs), found + len(mine), wanted + len(theirs)
    return [right / found, right / wanted, 2 * right / (found + wanted)]


def harem(data: Path) -> Iterator[Named]:
    for document in json.loads(lzma.decompress((data / "entities/miniharem.json.xz").read_bytes())):
        names = (name for name in document["entities"] if name["label"] in HAREM)
        yield document["doc_text"], {(Span(n["start_offset"], n["end_offset"]), HAREM[n["label"]]) for n in names}


def fire(data: Path) -> Iterator[Named]:
    """Its sentences come as tokens, which are joined by spaces."""
    for sentence in json.loads((data / "deals/fire/fire_test.json").read_bytes()):
        starts = [0, *accumulate(len(token) + 1 for token in sentence["tokens"])]
        names = (name for name in sentence["entities"] if name["type"] in FIRE)
        yield (
            " ".join(sentence["tokens"]),
            {(Span(starts[n["start"]], starts[n["end"]] - 1), FIRE[n["type"]]) for n in names},
        )


if __name__ == "__main__":
    main()
