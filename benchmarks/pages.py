"""How fast the pages are, over HTTP from a real `dealgraph serve`, one request at a time.

python benchmarks/pages.py STORE

STORE is a store's folder, such as that of `dealgraph ingest DATA/news/reuters.jsonl.xz`. It is only read.
"""

import argparse
import http.client
import random
import re
import statistics
import subprocess
import sys
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from dealgraph.documents.claim import Kind, Status
from dealgraph.kg.catalog import Catalog
from dealgraph.kg.listing import SORTS
from dealgraph.kg.store import Store

TARGET_MS = 100


def addresses(catalog: Catalog, count: int) -> dict[str, list[str]]:
    """By page. People open the big deals and entities most, so the heaviest ten are measured on their own too."""
    chance = random.Random(0)

    def drawn(sql: str) -> list[str]:
        """All different, or each as often as any other."""
        values = catalog.column(sql)
        return [quote(str(value)) for value in islice(cycle(chance.sample(values, min(count, len(values)))), count)]

    def filtered() -> str:
        options = {
            "party": catalog.entity(chance.choice(parties)).label,  # pyright: ignore[reportOptionalMemberAccess]
            "kind": chance.choice(list(Kind)),
            "status": chance.choice(list(Status)),
            "year": chance.randint(2006, 2012),
            "min_amount": chance.choice(["10m", "1bn"]),
            "min_confidence": 0.8,
            "page": chance.randint(1, 200),
        }
        sort = chance.choice(["", "-"]) + chance.choice(list(SORTS))
        return urlencode([*chance.sample(list(options.items()), chance.randint(0, 3)), ("sort", sort)])

    parties = catalog.column("SELECT entity FROM deal_parties")
    busiest = "SELECT entity FROM deal_parties GROUP BY 1 ORDER BY count(*) DESC LIMIT 10"
    most_named = "SELECT key FROM entity_ranks JOIN entities USING (n) ORDER BY mentions DESC LIMIT 10"
    entity_pages = catalog.value("SELECT count(*) FROM entities") // 50 + 1
    keyed = {
        "deal": ("page/deal/", "SELECT key FROM deals WHERE shown"),
        "deal, heaviest": ("page/deal/", "SELECT key FROM deals ORDER BY claims DESC LIMIT 10"),
        "claim": ("page/claim/", "SELECT key FROM claims"),
        "entity": ("page/entity/", "SELECT key FROM entities"),
        "entity, heaviest": ("page/entity/", busiest),
        "entity, most named": ("page/entity/", most_named),
        "candidates": ("candidates?party=", "SELECT key FROM entities"),
        "candidates, heaviest": ("candidates?party=", busiest),
        "document": ("page/document/", "SELECT key FROM documents"),
        "document, heaviest": (
            "page/document/",
            "SELECT document FROM claims GROUP BY 1 ORDER BY count(*) DESC LIMIT 10",
        ),
        "search": ("search?q=", "SELECT substr(label, 1, 1 + n % 8) FROM entities"),
        "suggestions": ("suggestions?q=", "SELECT substr(label, 1, 1 + n % 4) FROM entities"),
    }
    if catalog.value("SELECT 1 FROM connections"):
        connected = "SELECT object || '/relations' FROM connections GROUP BY object ORDER BY count(*) DESC LIMIT 10"
        reported = "SELECT subject || '.' || tie || '.' || object FROM connections ORDER BY reports DESC LIMIT 10"
        keyed["relations, heaviest"] = "page/entity/", connected
        keyed["connection, heaviest"] = "page/connection/", reported
    return {
        "home": [""] * count,
        "deals": [f"deals?{filtered()}" for _ in range(count)],
        **{name: [path + key for key in drawn(sql)] for name, (path, sql) in keyed.items()},
        "documents": [f"documents?page={chance.randint(1, 500)}" for _ in range(count)],
        "entities": [f"entities?page={chance.choice([1, chance.randint(1, entity_pages)])}" for _ in range(count)],
        "ontology": ["page/ontology"] * count,
        "query": ["query"] * count,
    }


def milliseconds(connection: http.client.HTTPConnection, path: str) -> float:
    start = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}")
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--requests", type=int, default=100, help="for each page")
    parser.add_argument("--curate", action="store_true", help="measure the editor's pages, which have more on them")
    options = parser.parse_args()

    with Store(options.store).read() as snapshot:
        pages = addresses(snapshot.catalog, options.requests)
        tables = ("documents", "claims", "deals", "entities")
        print(", ".join(f"{snapshot.catalog.value(f'SELECT count(*) FROM {table}'):,} {table}" for table in tables))
    command = [sys.executable, "-m", "dealgraph.app", "serve", "--store", str(options.store), "--port", "0"]
    with subprocess.Popen(command + ["--curate"] * options.curate, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            if not (ready := re.search(r"http://\S+", line := server.stderr.readline())):
                raise SystemExit(f"the server did not start: {line}")
            url = urlsplit(ready[0])
            print(f"| page | median ms | 95th percentile (target {TARGET_MS}) | slowest |\n|---|--:|--:|--:|")
            with closing(http.client.HTTPConnection(url.netloc)) as connection:
                for name, paths in pages.items():
                    times = [milliseconds(connection, url.path + path) for path in paths]
                    median, high = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
                    print(f"| {name} | {median:.0f} | {high:.0f} | {max(times):.0f} |", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
