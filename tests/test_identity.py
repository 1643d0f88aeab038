import json
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.app import open_store
from dealgraph.documents.readers import ReadOptions
from dealgraph.extractors.names import abbreviates, parse_name
from dealgraph.kg.catalog import Catalog
from dealgraph.kg.changes import Touched
from dealgraph.kg.derive import derive
from dealgraph.kg.fusion import FusionSettings
from dealgraph.kg.list_files import read_list
from dealgraph.kg.listing import entities_called
from dealgraph.kg.senses import slug_of
from dealgraph.kg.usage import Use, Uses
from tests.stores import Said, put, quads


def entities(*mentions, aliases=()):
    """A mention is a name, or a name with its ticker and count; an alias comes with its name and count."""
    rows = [(name, None, 1) if isinstance(name, str) else name for name in mentions]
    uses = Uses({Use(name, ticker or "", True): count for name, ticker, count in rows}, Counter())
    for alias, name, count in aliases:
        uses.aliases[Use(name, alias, True)] += count
    with closing((catalog := Catalog(Path(":memory:"))).connection):
        catalog.create()
        catalog.clear_derived()
        derive(catalog, Touched(uses=uses), FusionSettings())
        return {name: catalog.entity_named(name) for name, _, _ in rows}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hewlett-Packard Co", "Hewlett Packard"),
        ("Yahoo! Inc.", "Yahoo Inc"),
        ("JPMorgan Chase & Co", "JP Morgan Chase"),
        ("Nestlé S.A.", "Nestle"),
        ("The Goldman Sachs Group, Inc.", "Goldman Sachs"),
        ("U.S. Department of Justice", "Justice Department"),
        ("U.S.", "United States"),
        ("Procter & Gamble Co", "Procter and Gamble"),
        ("Tyco International Ltd", "Tyco International Inc"),
    ],
)
def test_spellings_of_one_name_are_one_entity(one, other):
    named = entities(one, other)
    assert named[one] == named[other]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Merck & Co", "Merck KGaA"),
        ("Time Warner Inc", "Time Warner Cable Inc"),
        ("Prudential Plc", "Prudential Financial Inc"),
        ("China", "China Investment Corp"),
        ("Bank of America Corp", "Bank of China Ltd"),
    ],
)
def test_like_names_of_two_firms_stay_apart(one, other):
    named = entities(one, other)
    assert named[one].key != named[other].key


def test_a_documents_short_name_serves_other_documents():
    named = entities(("Hewlett-Packard Co", "HPQ", 2), "HP", aliases=[("HP", "Hewlett-Packard Co", 1)])
    assert named["HP"] == named["Hewlett-Packard Co"]
    assert (named["HP"].label, named["HP"].aliases) == ("Hewlett-Packard Co", ("HP",))
    assert named["HP"].identifiers == ("ticker:HPQ",)


def test_an_ambiguous_name_takes_its_commonest_sense():
    named = entities(("Merck & Co", "MRK", 9), ("Merck KGaA", "MRCG.DE", 2), "Merck")
    assert named["Merck"].label == "Merck & Co"


def test_an_evenly_shared_short_name_stands_alone():
    aliases = [("Delta", "Delta Air Lines Inc", 3), ("Delta", "Delta Lloyd NV", 3)]
    named = entities("Delta Air Lines Inc", "Delta Lloyd NV", "Delta", aliases=aliases)
    assert len({entity.key for entity in named.values()}) == 3


def test_one_stray_alias_does_not_capture_a_common_name():
    named = entities(("YouTube", None, 40), "YouTube Music", aliases=[("YouTube", "YouTube Music", 1)])
    assert named["YouTube"].label == "YouTube"


def test_a_ticker_joins_like_names_but_not_a_symbol_used_again():
    named = entities(
        ("Toyota Motor Corp", "7203.T", 3),
        ("Toyota Corp", "7203.T", 1),
        ("Gillette Co", "G", 2),
        ("Genpact Ltd", "G", 2),
    )
    assert named["Toyota Corp"] == named["Toyota Motor Corp"]
    assert named["Gillette Co"] != named["Genpact Ltd"]


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("HP", "Hewlett-Packard Co", True),
        ("BofA", "Bank of America Corp", True),
        ("J&J", "Johnson & Johnson", True),
        ("StanChart", "Standard Chartered Plc", True),
        ("GSK", "GlaxoSmithKline Plc", True),
        ("Citi", "Citigroup Inc", True),
        ("SEC", "Securities and Exchange Commission", True),
        ("GE", "General Motors Corp", False),
        ("AIA", "American International Group", False),
    ],
)
def test_abbreviations(short, full, expected):
    assert abbreviates(short, full) is expected


NAMES = st.lists(st.sampled_from("Acme Bolt Inc AG Ltd & Co of The Group A. B é".split()), min_size=1, max_size=4).map(
    " ".join
)


@given(st.lists(NAMES, min_size=1, max_size=8, unique=True), st.data())
def test_resolution_is_free_of_order_and_keys_are_unique(names, data):
    rows = [(name, data.draw(st.sampled_from([None, "A", "B"])), data.draw(st.integers(1, 3))) for name in names]
    aliases = data.draw(st.lists(st.tuples(NAMES, st.sampled_from(names), st.integers(1, 3)), max_size=5))
    named = entities(*rows, aliases=aliases)
    assert named == entities(*data.draw(st.permutations(rows)), aliases=aliases[::-1])
    assert len({entity.key for entity in named.values()}) == len(set(named.values()))


@given(st.text(min_size=1))
def test_any_text_has_a_core_and_a_slug(name):
    assert parse_name(name).core
    assert slug_of(name) and "/" not in slug_of(name)


REPORTS = [
    Said("2010-04-28", "It pays $1.2 billion.", "Hewlett-Packard Co@HPQ", "Palm Inc"),
    Said("2010-03-01", "It pays $7.2 billion.", "Merck KGaA", "Millipore Corp"),
    Said("2009-03-09", "It pays $41 billion.", "Merck & Co", "Schering-Plough Corp"),
    Said("2009-03-10", "It will pay $41 billion.", "Merck & Co", "Schering-Plough Corp"),
    Said("2009-07-28", "It pays $1.2 billion.", "Big Blue", "SPSS Inc"),
    Said("2007-11-12", "It pays $5 billion.", "International Business Machines Corp", "Cognos"),
]
LISTS = {
    "sec.json": json.dumps(
        {
            "0": {"cik_str": 310158, "ticker": "MRK", "title": "Merck & Co., Inc."},
            "1": {"cik_str": 310158, "ticker": "MRK-B", "title": "Merck & Co., Inc."},
        }
    ),
    "crunchbase.csv": "permalink,name,status\r/company/palm,Palm,acquired\r/company/merck,Merck,ipo\r",
    "cvm.csv": "CNPJ_CIA;DENOM_SOCIAL;DENOM_COMERC;CD_CVM\n11.111.111/0001-11;COGNOS S.A.;COGNOS;12\n",
    "mine.csv": "Our watch list\n\nName,Aliases\nInternational Business Machines,IBM; Big Blue\n",
    "wikidata.ttl": "<http://www.wikidata.org/entity/Q80978> <http://www.w3.org/2000/01/rdf-schema#label> "
    '"Hewlett-Packard"@en, "ヒューレット"@ja ; <http://www.w3.org/2004/02/skos/core#altLabel> "HP"@en .',
}


def load_lists(graph, folder):
    for name, content in LISTS.items():
        (folder / name).write_text(content, encoding="utf-8", newline="")
        assert graph.load_entities(folder / name)[1] == []


def test_lists_give_links_and_aliases_before_or_after_ingest_alike(tmp_path):
    load_lists(open_store(tmp_path / "before"), tmp_path)
    before, after = put(tmp_path / "before", *REPORTS), put(tmp_path / "after", *REPORTS)
    load_lists(open_store(tmp_path / "after"), tmp_path)
    assert quads(before) == quads(after)
    with after.read() as snapshot:
        merck, german, ibm, hp, cognos = (
            entities_called(snapshot.catalog, name)[0] for name in ("Merck & Co", "Merck KGaA", "ibm", "HPQ", "Cognos")
        )
    assert merck.identifiers == ("cik:310158", "crunchbase:merck", "ticker:MRK", "ticker:MRK-B")
    assert "https://www.crunchbase.com/organization/merck" in merck.same_as
    assert german.same_as == ()
    assert {"Big Blue", "International Business Machines Corp"} <= {ibm.label, *ibm.aliases}
    assert (hp.same_as, hp.aliases) == (("http://www.wikidata.org/entity/Q80978",), ("HP", "Hewlett-Packard"))
    assert "cnpj:11.111.111/0001-11" in cognos.identifiers


def test_two_listed_firms_of_one_name_link_to_neither(tmp_path):
    store = put(tmp_path / "store", REPORTS[0])
    (tmp_path / "list.csv").write_text("name,uri\nPalm,http://example.org/1\nPalm,http://example.org/2\n")
    open_store(store.path).load_entities(tmp_path / "list.csv")
    assert not any("example.org" in quad for quad in quads(store))


def test_a_listed_name_is_cleaned_as_a_documents_is(tmp_path):
    (tmp_path / "list.csv").write_text("name,uri\n\x1b[1mCafe\u0301  Norte\x1b[0m,http://example.org/1\n")
    (entry,) = read_list(tmp_path / "list.csv", ReadOptions())
    assert entry.names == ("Café Norte",)


def test_a_broken_list_does_not_replace_the_loaded_one(tmp_path):
    graph, file = open_store(put(tmp_path / "store", *REPORTS).path), tmp_path / "wikidata.ttl"
    load_lists(graph, tmp_path)
    whole = quads(graph.store)
    file.write_text(LISTS["wikidata.ttl"][:60])
    with pytest.raises(ValueError, match=r"wikidata\.ttl: it is not valid Turtle"):
        graph.load_entities(file)
    assert quads(graph.store) == whole


def test_a_bad_row_is_named_and_the_rest_is_loaded(tmp_path):
    (tmp_path / "list.csv").write_text("name,uri\nAcme,not a uri\nBolt,http://example.org/bolt\n")
    count, failures = open_store(tmp_path / "store").load_entities(tmp_path / "list.csv")
    assert (count, [failure.line for failure in failures]) == (1, [2])


@pytest.mark.parametrize(
    ("name", "least"),
    [("sec_company_tickers.json", 7000), ("crunchbase-companies.csv", 17000), ("cvm_cad_cia_aberta.csv", 2000)],
)
def test_published_lists_are_read_whole(data, name, least):
    entries = list(read_list(data / "entities" / name, ReadOptions()))
    assert len(entries) > least
    assert all(getattr(entry, "identifiers", None) for entry in entries)
