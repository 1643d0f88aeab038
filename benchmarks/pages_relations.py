"""How fast the pages are for an entity with 50,000 relations, over HTTP from a real `dealgraph serve`.

python benchmarks/pages_relations.py STORE

The store is made up, and is written to the folder STORE unless that exists. One of its documents has 2,000 relations,
and one of its connections 5,000 reports.
"""

import argparse
import http.client
import random
import re
import statistics
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from pages import milliseconds

from dealgraph.documents.cleaning import make_document
from dealgraph.documents.document import Document
from dealgraph.documents.relation import EntityType, Named, Relation, Stance, Tie
from dealgraph.documents.span import Span
from dealgraph.kg.records import Findings, Stage, relation_key
from dealgraph.kg.store import Store

SYLLABLES = "ba ko ri mu ta ne so vi lu pe da go fi ze wa hy".split()
PHRASE = " has to do with "


def story(numbers: range) -> tuple[Document, Findings]:
    chance, title = random.Random(numbers.start), f"Story {numbers.start}"
    text, relations = "", list[Relation]()
    for number in numbers:
        word = "".join(SYLLABLES[number >> 4 * place & 15] for place in range(4)).title()
        options = [
            ("Twin Corp", EntityType.ORGANISATION, Tie.COMPETES_WITH),
            (f"{word} Inc", EntityType.ORGANISATION, None),
            (f"Ana {word}", EntityType.PERSON, Tie.EXECUTIVE_OF),
            (f"{word} Inc", EntityType.ORGANISATION, chance.choice(list(Tie))),
        ]
        name, kind, tie = chance.choices(options[1:], [65, 20, 15])[0] if number % 10 else options[0]
        ends = [(name, kind), ("Hub Corp", EntityType.ORGANISATION)]
        (one, one_type), (other, other_type) = ends if kind == EntityType.PERSON else chance.sample(ends, 2)
        sentence, start = f"{one}{PHRASE}{other}, the company said on Monday.", len(title) + 2 + len(text)
        phrase = Span(start + len(one), start + len(one + PHRASE))
        subject = Named(one_type, one, Span(start, phrase.start))
        target = Named(other_type, other, Span(phrase.end, phrase.end + len(other)))
        stance = chance.choices(list(Stance), [80, 8, 10, 2])[0]
        relations.append(Relation(subject, target, phrase, tie, stance, 0.9, Span(start, start + len(sentence))))
        text += f"{sentence} "
    document = make_document(text, title=title, published=date(2006, 1, 1) + timedelta(numbers.start // 24))
    return document, Findings({Stage.RELATIONS: "made-up"}, relations=tuple(relations))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    path, (long, found) = parser.parse_args().store, story(range(48_000, 50_000))
    if not path.exists():
        with Store(path).write(create=True) as writer:
            writer.shelf.put(long, found)
            for first in range(0, 48_000, 4):
                writer.shelf.put(*story(range(first, first + 4)))
    pages = {
        "the entity": "page/entity/hub-corp",
        "its largest heading, deep in": "page/entity/hub-corp/relations?under=other-relations&page=600",
        "a connection": "page/connection/hub-corp.competesWith.twin-corp",
        "the long document": f"page/document/{long.key}",
        "a relation in it": f"page/relation/{relation_key(long.key, found.relations[-1])}",
        "entities": "entities?page=400",
        "search": "search?q=inc",
        "home": "",
    }
    command = [sys.executable, "-m", "dealgraph.app", "serve", "--store", str(path), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            if not (ready := re.search(r"http://\S+", line := server.stderr.readline())):
                raise SystemExit(f"the server did not start: {line}")
            print("| page | median, ms | slowest after the first | the first |\n|---|--:|--:|--:|")
            with closing(http.client.HTTPConnection(urlsplit(ready[0]).netloc)) as connection:
                for name, page in pages.items():
                    first, *times = (milliseconds(connection, f"/{page}") for _ in range(21))
                    print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} | {first:.0f} |")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
