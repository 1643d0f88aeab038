"""Reads lists of organisations: the SEC's, the CVM's and B3's files, tables, JSON Lines and RDF."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat

from ..documents.cleaning import BadInput, clean_line
from ..documents.readers import Failure, ReadOptions
from ..documents.readers.columns import ColumnFinder, missing_column, with_named
from ..documents.readers.source import Source, read_path
from ..documents.readers.tables import table_rows
from ..extractors.names import B3_SYMBOL
from .brazilian_lists import brazilian_names
from .entity_lists import Listed

COLUMNS = {
    "name": ["name", "company_name", "company", "organization", "organisation", "denom_social",
             "razao_social", "nome", "title", "label"],
    "aliases": ["aliases", "alias", "other_names", "short_name", "aka", "denom_comerc", "nome_pregao",
                "label_from_uri"],
    "tickers": ["tickers", "ticker", "symbol"],
    "same_as": ["same_as", "uri", "iri", "wikidata", "dbpedia"],
    "crunchbase": ["permalink"],
    "cik": ["cik", "cik_str"],
    "cnpj": ["cnpj", "cnpj_cia"],
    "cvm": ["cd_cvm"],
    "lei": ["lei"],
    "isin": ["isin"],
}  # fmt: skip
_IDENTIFIERS = ("crunchbase", "cik", "cnpj", "cvm", "lei", "isin")
_WIKIDATA = "http://www.wikidata.org/prop/direct/"
_PROPERTIES = {
    "name": ["http://www.w3.org/2000/01/rdf-schema#label", "http://www.w3.org/2004/02/skos/core#prefLabel",
             "http://schema.org/name", "https://schema.org/name", "http://xmlns.com/foaf/0.1/name"],
    "aliases": ["http://www.w3.org/2004/02/skos/core#altLabel", "http://schema.org/alternateName",
                "https://schema.org/alternateName", "http://dbpedia.org/ontology/formerName", f"{_WIKIDATA}P1448",
                f"{_WIKIDATA}P1813"],
    "tickers": [f"{_WIKIDATA}P249", "http://dbpedia.org/property/symbol", "http://schema.org/tickerSymbol",
                "https://schema.org/tickerSymbol"],
    "same_as": ["http://www.w3.org/2002/07/owl#sameAs"],
    "cik": [f"{_WIKIDATA}P5531"],
    "lei": [f"{_WIKIDATA}P1278"],
    "isin": [f"{_WIKIDATA}P946"],
}  # fmt: skip
_SEVERAL = re.compile(r"\s*[;|\n]\s*")
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")
_NO_VALUE = re.compile(r"|-|#.*[!?]|#?[Nn]/[Aa]|NaN|nan|null|NULL|None")
# All zeros stands for none.
_CNPJ = re.compile(r"cnpj:(?=.*[1-9])[\d./-]{14,18}")
_B3_SYMBOL = re.compile(B3_SYMBOL)

Fields = Mapping[str, list[str]]


def read_list(path: Path, options: ReadOptions) -> Iterator[Listed | Failure]:
    """One bad row is a `Failure` with its line; one without a line means that the file could not be read through."""
    return read_path(path, options, _entries)


def _entries(source: Source) -> Iterator[Listed | Failure]:
    rdf = RdfFormat.from_extension(source.suffix.lstrip(".")) if source.suffix not in (".json", ".txt") else None
    if rdf or source.suffix == ".owl":
        rows = _rdf_rows(source, rdf or RdfFormat.RDF_XML)
    elif source.opening.lstrip().startswith(("{", "[")):
        rows = _json_rows(source)
    else:
        rows = (
            row if isinstance(row, Failure) else (row.line, {field: [text] for field, text in row.values.items()})
            for row in table_rows(source, COLUMNS, ["name"])
        )
    # The CVM gives a company one row for each time that it registered.
    by_cnpj: dict[str, Listed] = {}
    for row in rows:
        if isinstance(row, Failure):
            yield row
            continue
        try:
            entry = _entry(row[1])
        except ValueError as error:
            yield source.failure(str(error), row[0])
            continue
        if cnpj := next((code for code in entry.identifiers if _CNPJ.fullmatch(code)), None):
            by_cnpj[cnpj] = _joined(by_cnpj[cnpj], entry) if cnpj in by_cnpj else entry
        else:
            yield entry
    yield from by_cnpj.values()


def _joined(one: Listed, other: Listed) -> Listed:
    return one._replace(
        **{
            part: tuple(dict.fromkeys(getattr(one, part) + getattr(other, part)))
            for part in ("names", "tickers", "identifiers", "same_as")
        }
    )


def _entry(fields: Fields) -> Listed:
    def several(field: str) -> list[str]:
        parts = (_tidy(part) for text in fields.get(field, ()) for part in _SEVERAL.split(text))
        return [part for part in parts if not _NO_VALUE.fullmatch(part)]

    names = [_DISAMBIGUATION.sub("", name) for name in map(_tidy, fields.get("name", ())) if name]
    if not names:
        raise ValueError("it has no name")
    codes = [(kind, code) for kind in _IDENTIFIERS if kind in fields for code in several(kind)]
    codes = [(kind, _cik(code) if kind == "cik" else code.rpartition("/company/")[2]) for kind, code in codes]
    same_as = several("same_as") + [_address(kind, code) for kind, code in codes if kind in ("cik", "crunchbase")]
    for uri in same_as:
        try:
            NamedNode(uri)
        except ValueError:
            raise ValueError(f"{uri!r} is not a URI") from None
    names += several("aliases")
    tickers = [ticker.upper() for text in several("tickers") for ticker in text.replace(",", " ").split()]
    symbols = [ticker for ticker in tickers if _B3_SYMBOL.fullmatch(ticker)]
    if symbols or any(kind in ("cnpj", "cvm") for kind, _ in codes):
        # Brazilian news calls a company by its symbol too.
        names = brazilian_names(names) + symbols
    return Listed(
        tuple(dict.fromkeys(names)),
        tuple(tickers),
        tuple(f"{kind}:{code}" for kind, code in codes),
        tuple(same_as),
    )


def _tidy(text: str) -> str:
    return " ".join(clean_line(text).split())


def _cik(code: str) -> str:
    """A spreadsheet may have grouped its digits, or given it a decimal point."""
    digits = re.sub(r"[.,]0{1,2}$|[.,\s']", "", code)
    if not digits.isdecimal():
        raise ValueError(f"the CIK {code!r} is not a number")
    return str(int(digits))


def _address(kind: str, code: str) -> str:
    if kind == "cik":
        return f"https://www.sec.gov/cgi-bin/browse-edgar?action=getcompany&CIK={code:0>10}"
    return f"https://www.crunchbase.com/organization/{code.rpartition('/')[2]}"


def _json_rows(source: Source) -> Iterator[tuple[int, Fields] | Failure]:
    columns = with_named(COLUMNS, source.options.columns)
    finder = ColumnFinder(columns)
    companies: dict[str, dict[str, list[str]]] = {}
    for line, record in _json_records(source):
        if not isinstance(record, dict):
            yield source.failure("it is not a JSON object", line)
            continue
        values = list(record.values())
        fields = {field: _texts(values[at]) for field, at in finder.find(list(record)).items()}
        if "name" not in fields:
            yield source.failure(missing_column("name", columns, list(record)), line)
        elif fields.get("cik"):
            # The SEC gives a company one record for each class of its shares.
            first = companies.setdefault(fields["cik"][0], fields | {"tickers": []})
            first["tickers"] += fields.get("tickers", [])
        else:
            yield line, fields
    yield from ((1, fields) for fields in companies.values())


def _json_records(source: Source) -> Iterator[tuple[int, Any]]:
    if source.suffix in (".jsonl", ".ndjson"):
        for number, line in enumerate(source.lines(), 1):
            if line.strip():
                try:
                    yield number, json.loads(line)
                except ValueError:
                    yield number, None
        return
    whole = json.load(source.text())
    if isinstance(whole, dict) and "fields" in whole and "data" in whole:  # the SEC's file with exchanges
        whole = [dict(zip(whole["fields"], row, strict=True)) for row in whole["data"]]
    yield from ((1, record) for record in (whole.values() if isinstance(whole, dict) else whole))


def _texts(value: Any) -> list[str]:
    return [str(one).strip() for one in (value if isinstance(value, list) else [value]) if one not in (None, "")]


def _rdf_rows(source: Source, rdf_format: RdfFormat) -> Iterator[tuple[int, Fields]]:
    """Every labelled resource is taken for an organisation. Labels in English, Portuguese or no language count."""
    field_of = {iri: field for field, iris in _PROPERTIES.items() for iri in iris}
    resources: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    if b"<!ENTITY" in source.head and re.search(rb"<!ENTITY[^>]*&\w+;[^>]*&", source.head):
        raise BadInput("its XML entities nest; save it as Turtle or N-Triples")
    try:
        for quad in pyoxigraph.parse(source, rdf_format):  # pyright: ignore[reportArgumentType]
            field, subject, value = field_of.get(quad.predicate.value), quad.subject, quad.object
            if field and isinstance(subject, NamedNode) and isinstance(value, Literal | NamedNode):
                language = (value.language or "en")[:2] if isinstance(value, Literal) else "en"
                if language in ("en", "mu", "pt"):
                    values = resources[subject.value][field]
                    values.insert(len(values) if language == "pt" else 0, value.value)
    except SyntaxError as error:
        raise BadInput(f"it is not valid {rdf_format.name}: {error.msg}") from error
    for uri, fields in resources.items():
        # Wikidata's dumps also label its properties, and the Wikipedia pages about each item.
        if "name" in fields and not re.search(r"/entity/P\d+$|\.wikipedia\.org/", uri):
            yield 1, {**fields, "same_as": list(chain([uri], fields["same_as"]))}
