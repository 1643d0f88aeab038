import csv
from urllib.parse import parse_qs, urldefrag, urlsplit

import pytest

from dealgraph.endpoint.pages.wording import stated
from dealgraph.kg.sparql import run_query
from tests.browsing import CALLS, MARKUP, call, client_of, figure, link, read, texts, wider_world, words
from tests.stores import put


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return wider_world(tmp_path_factory.mktemp("calls"))


@pytest.fixture(scope="module")
def client(store):
    return client_of(store)


def grid(page):
    return [texts(row, "*") for row in page.xpath("//table[@class='periods']//tr")]


def test_a_call_has_its_company_period_bullets_figures_and_marked_evidence(client):
    page = read(client, f"/page/document/{CALLS[1][0].key}")
    bullets = [line.text for line in CALLS[1][1].summary.lines]
    assert link(page, "Acme Corp") == "/page/entity/acme-corp"
    assert texts(page, "//*[@id='period']") == ["Q1 2021"]
    assert texts(page, "//summary") == texts(page, "//div[@class='text']/span[@class='passage']") == bullets
    assert texts(page, "//*[@id='line-2']//li") == [
        "EPS GAAP · Q1 2021 · −$0.40 reported",
        "EPS adjusted · Q1 2021 · $0.10 reported",
    ]
    earlier = read(client, link(page, "Earlier call: Q4 2020"))
    assert link(earlier, "Later call: Q1 2021").endswith(CALLS[1][0].key) and "Earlier call" not in words(earlier)


def test_guidance_is_told_from_results_and_adjusted_from_gaap(client):
    page = read(client, "/page/entity/acme-corp")
    assert grid(page) == [
        ["Metric", "FY 2021", "Q1 2021", "Q4 2020"],
        [
            "Revenue",
            "$5.5bn to $6bn guidance, Q1 2021 call $5bn to $6bn guidance, Q4 2020 call",
            "$1.42bn $1.3bn to $1.4bn guidance, Q4 2020 call",
            "$1.25bn",
        ],
        ["EPS GAAP", "–", "−$0.40", "–"],
        ["EPS adjusted", "–", "$0.10", "–"],
    ]
    assert texts(page, "//*[@id='summaries']//strong") == ["Q1 2021", "Q4 2020", "FY 2011"]
    assert "also has 1 figure with no stated year" in words(page)
    url, anchor = urldefrag(link(page, "$1.25bn"))
    assert texts(read(client, url).get_element_by_id(anchor), "summary") == ["Revenue was $1.25 billion."]


def test_the_list_the_csv_and_the_sparql_have_every_figure(client, store):
    page = read(client, link(read(client, "/page/entity/acme-corp"), "All 8 figures, with CSV"))
    rows = list(csv.DictReader(client.get(link(page, "Download CSV")).text.splitlines()))
    (query,) = parse_qs(urlsplit(link(page, "Show as SPARQL")).query)["query"]
    with store.read() as snapshot:
        values = [float(row["value"].value) for row in run_query(snapshot, query)]
    assert len(page.xpath("//tbody/tr")) == len(rows) == 8
    assert sorted(values) == sorted(float(row["value"]) for row in rows)
    assert texts(page, "//tbody/tr[last()]/td")[:3] == [f"={MARKUP}", "period not stated", "4,500 stores"]
    assert rows[-1]["metric"].startswith("'=") and rows[-1]["text"].startswith("'=")
    narrowed = read(client, "/page/entity/acme-corp/figures?metric=EPS")
    rows = csv.DictReader(client.get(link(narrowed, "Download CSV")).text.splitlines())
    assert [(row["value"], row["adjusted"]) for row in rows] == [("-0.4", "false"), ("0.1", "true")]


def test_periods_come_in_pages_and_rows_left_out_are_counted(tmp_path):
    store = put(tmp_path)
    with store.write() as writer:
        for year, quarter in ((year, quarter) for year in (2019, 2020) for quarter in (2, 4, 1, 3)):
            own = (figure(f"line {n} sales", (year, quarter), n) for n in range(12))
            writer.shelf.put(*call(year, quarter, ("Sales rose.", *own)))
    client = client_of(store)
    page = read(client, "/page/entity/acme-corp")
    older = read(client, page.xpath("//*[@id='figures']//a[@rel='next']/@href")[0])
    assert grid(page)[0][1:] + grid(older)[0][1:] == [f"Q{n} {year}" for year in (2020, 2019) for n in (4, 3, 2, 1)]
    assert "the fullest 10 of 12 rows" in words(page)
    assert not page.xpath("//*[@id='paid'] | //figure")


@pytest.mark.parametrize(
    ("value", "most", "unit", "text"),
    [
        ("33055000000", None, "USD", "$33.055bn"),
        ("-2.5e6", "1e6", "EUR", "−€2.5m to €1m"),
        ("2", None, "USD/share", "$2.00"),
        ("0.2825", None, "USD/share", "$0.2825"),
        ("1234.5", None, "CHF", "CHF\N{NO-BREAK SPACE}1,234.50"),
        ("-3", "0", "%", "−3% to 0%"),
        ("120000", None, "seats", "120,000 seats"),
        ("1.50", None, None, "1.5"),
    ],
)
def test_a_figure_is_never_rounded(value, most, unit, text):
    assert stated(figure("any", None, value, most, unit)) == text
