"""Lists of organisations in the catalog, indexed by name and ticker so that matching never scans them."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ..extractors.names import parse_name
from .catalog import Catalog, pack, unpack


class Listed(NamedTuple):
    """One organisation of a list. `names[0]` is its main name; `identifiers` are written as "cik:47217"."""

    names: tuple[str, ...]
    tickers: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    same_as: tuple[str, ...] = ()
    list: str = ""


def name_handle(name: str) -> str:
    return parse_name(name).core


def ticker_handle(ticker: str) -> str:
    return f"${ticker}"


def store_list(catalog: Catalog, name: str, entries: Iterable[Listed]) -> int:
    if catalog.value("SELECT 1 FROM listed WHERE list = ?", name):
        catalog.execute("DELETE FROM listed_names WHERE listed IN (SELECT n FROM listed WHERE list = ?)", (name,))
        catalog.execute("DELETE FROM listed WHERE list = ?", (name,))
    first = catalog.value("SELECT ifnull(max(n), 0) + 1 FROM listed")
    numbered, count = enumerate(entries, first), 0
    while batch := list(islice(numbered, 100_000)):
        count += len(batch)
        catalog.executemany("INSERT INTO listed VALUES (?, ?, ?)", ((n, name, pack(entry)) for n, entry in batch))
        _index(catalog, batch)
    return count


def index_lists(catalog: Catalog) -> None:
    rows = catalog.execute("SELECT n, record FROM listed")
    while batch := rows.fetchmany(100_000):
        _index(catalog, [(n, unpack(record, Listed)) for n, record in batch])


def _index(catalog: Catalog, entries: list[tuple[int, Listed]]) -> None:
    handles = {(name_handle(known), n) for n, entry in entries for known in entry.names}
    handles |= {(ticker_handle(ticker), n) for n, entry in entries for ticker in entry.tickers}
    catalog.executemany("INSERT INTO listed_names VALUES (?, ?)", sorted(handles))


def entries_for(catalog: Catalog, handle: str) -> list[Listed]:
    rows = catalog.execute(
        "SELECT list, record FROM listed_names JOIN listed ON n = listed WHERE handle = ?", (handle,)
    )
    return [unpack(record, Listed)._replace(list=name) for name, record in rows]
