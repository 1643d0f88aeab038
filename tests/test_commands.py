import csv
import gzip
import io
import json
import lzma
import shutil
from pathlib import Path

import pyshacl
import pytest
import rdflib

from dealgraph.app.commands.output import DEAL_TABLE, print_rows
from dealgraph.documents.rows import EXTRACTED_COLUMNS, FUSED_COLUMNS
from dealgraph.extractors.model import SHIPPED_MODEL, ExtractorSettings
from dealgraph.kg.store import Store
from dealgraph.ontology.terms import shapes_turtle
from tests import owlapi
from tests.commands import SAMPLES, rows, run, samples, write_lines
from tests.stores import Said, put, quads

PURCHASE = {
    "id": "a1",
    "title": "Acme to buy Bolt Labs",
    "published": "2011-03-08",
    "text": "Acme Holdings Inc said on Tuesday it had agreed to buy Bolt Labs for $1.2 billion in cash.",
}


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    path = tmp_path_factory.mktemp("samples") / "store"
    assert f"({len(samples())} new); 0 failures" in run("ingest", SAMPLES, "--store", path).stderr
    return path


@pytest.fixture
def store(ingested, tmp_path):
    return Path(shutil.copytree(ingested, tmp_path / "store"))


def test_extract_gives_the_documented_record(tmp_path):
    (deal,) = rows("extract", write_lines(tmp_path / "a.jsonl", [PURCHASE]))
    assert tuple(deal) == EXTRACTED_COLUMNS
    assert deal.pop("confidence") > 0.7
    assert {key: value for key, value in deal.items() if value} == {
        "document": "a1", "kind": "acquisition", "predicate": "buy", "payers": ["Acme Holdings Inc"],
        "targets": ["Bolt Labs"], "amount": 1_200_000_000, "currency": "USD", "date": "2011-03-08", "status": "agreed",
        "paid_in": "cash", "evidence": [{"document": "a1", "start": 23, "end": 113, "text": PURCHASE["text"]}],
    }  # fmt: skip


@pytest.mark.parametrize("compress", [gzip, lzma, None])
def test_compressed_files_and_standard_input(tmp_path, compress):
    plain = write_lines(tmp_path / "a.jsonl", [PURCHASE])
    if compress:
        packed = tmp_path / f"a.jsonl.{'gz' if compress is gzip else 'xz'}"
        packed.write_bytes(compress.compress(plain.read_bytes()))
    assert (rows("extract", packed) if compress else rows("extract", "-", stdin=plain.read_text())) == rows(
        "extract", plain
    )


@pytest.mark.parametrize("command", ["extract", "relations"])
@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_no_break_spaces_change_no_finding_and_stay_in_the_evidence(tmp_path, command, space):
    plain = samples()[:6]
    spaced = [sample | {"text": sample["text"].replace(" ", space)} for sample in plain]
    expected, found = (rows(command, write_lines(tmp_path / "a.jsonl", records)) for records in (plain, spaced))
    assert any(space in row["evidence"][0]["text"] for row in found)
    assert json.loads(json.dumps(found, ensure_ascii=False).replace(space, " ")) == expected


def test_plain_text_without_a_date_has_no_date(tmp_path):
    (tmp_path / "note.txt").write_text(PURCHASE["text"])
    (deal,) = rows("extract", tmp_path / "note.txt")
    assert (deal["document"], deal["amount"], deal["date"]) == ("note.txt", 1_200_000_000, None)


def test_conflicting_reports_are_one_deal_with_their_sentences(ingested):
    (deal,) = rows("deals", "--store", ingested, "--party", "inbev")
    assert tuple(deal) == FUSED_COLUMNS
    assert (deal["amount"], deal["status"], deal["date"][:7]) == (52_000_000_000, "completed", "2008-07")
    assert len(deal["documents"]) == 5
    texts = {sample["id"]: f"{sample['title']}\n\n{sample['text']}" for sample in samples()}
    for evidence in deal["evidence"]:
        assert texts[evidence["document"]][evidence["start"] : evidence["end"]] == evidence["text"]
    assert "$52 billion" in deal["evidence"][0]["text"]


def test_filters_sorting_and_formats(ingested):
    def listed(*options):
        return rows("deals", "--store", ingested, *options)

    assert [deal["targets"] for deal in listed("--status", "CANCELLED", "--party", "Microsoft")] == [["Yahoo Inc"]]
    large = listed("--kind", "acquisition", "--year", 2008, "--min-amount", "20bn", "--sort", "amount")
    amounts = [deal["amount_usd"] for deal in large]
    assert len(amounts) > 3 and amounts == sorted(amounts) and amounts[0] >= 20e9
    assert listed("--party", 'no "such" firm*') == []
    table = list(csv.DictReader(io.StringIO(run("deals", "--store", ingested, "--format", "csv").stdout)))
    assert [row["uri"] for row in table] == [deal["uri"] for deal in listed()]
    assert "52,000,000,000" in run("deals", "--store", ingested, "--format", "table").stdout


@pytest.mark.parametrize("width", [40, 80, 100, 120, 130, 200])
def test_a_table_keeps_every_word_whole_on_any_terminal(ingested, width, monkeypatch, capsys):
    deals = rows("deals", "--store", ingested)
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    print_rows(deals, DEAL_TABLE, "table")
    printed = capsys.readouterr().out
    names = [name for deal in deals for role in ("payers", "payees", "targets") for name in deal[role]]
    words = [word for name in names for word in name.split() if len(word) < 13]
    assert [word for word in [*DEAL_TABLE, "52,000,000,000", *words] if word not in printed] == []


def test_help_cuts_no_description_short():
    assert "...\n" not in run("--help").stdout.partition("Commands:")[2]


def test_text_stays_text_in_csv_and_tables(tmp_path):
    put(tmp_path, Said("2020-01-01", "=SUM(A1) is $5 million.", "+cmd|x", "[bold]Bolt\x9b[/bold]"))
    (row,) = csv.DictReader(io.StringIO(run("deals", "--store", tmp_path, "--format", "csv").stdout))
    assert (row["payers"], row["evidence"]) == ("'+cmd|x", "'=SUM(A1) is $5 million.")
    assert "[bold]Bolt [/bold]" in run("deals", "--store", tmp_path, "--format", "table").stdout


def test_query_takes_text_a_file_or_standard_input(ingested, tmp_path):
    text = "SELECT (COUNT(*) AS ?n) { ?d a oee:NewsArticle }"
    (tmp_path / "count.rq").write_text(text)
    for given in (text, tmp_path / "count.rq", "-"):
        assert rows("query", given, "--store", ingested, stdin=text) == [{"n": len(samples())}]
    assert "not valid SPARQL" in run("query", "SELECT {", "--store", ingested, status=1).stderr
    assert "absent.rq" in run("query", "absent.rq", "--store", ingested, status=1).stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
@pytest.mark.parametrize(
    ("name", "parser"),
    [("turtle", "turtle"), ("rdfxml", "xml"), ("jsonld", "json-ld"), ("nquads", "nquads"), ("trig", "trig")],
)
def test_every_export_reads_back(ingested, name, parser):
    dataset = rdflib.Dataset().parse(data=run("export", "--store", ingested, "--format", name).stdout, format=parser)
    (count,) = rows("query", "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", "--store", ingested)
    assert len({quad[:3] for quad in dataset}) == count["n"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_real_ingest_conforms_to_the_shapes(tmp_path):
    run("ingest", SAMPLES.parent, "--store", tmp_path)
    graph = rdflib.Graph().parse(data=run("export", "--store", tmp_path).stdout, format="turtle")
    conforms, _, report = pyshacl.validate(
        graph, shacl_graph=rdflib.Graph().parse(data=shapes_turtle(), format="turtle")
    )
    assert conforms, report


@pytest.mark.system
def test_an_export_is_owl_2_dl_and_coherent(tmp_path):
    run("ingest", SAMPLES.parent, "--store", tmp_path / "store")
    run("export", "--store", tmp_path / "store", "-o", tmp_path / "graph.owl")
    checked = owlapi.check(tmp_path / "graph.owl")
    assert not checked.violations
    assert checked.individuals > 200
    assert owlapi.is_coherent(tmp_path / "graph.owl")


def test_ingesting_again_changes_nothing(store):
    before = quads(Store(store))
    assert f"({len(samples())} unchanged)" in run("ingest", SAMPLES, "--store", store).stderr
    assert quads(Store(store)) == before


def test_the_closing_count_tells_of_replacements_failures_and_other_languages(tmp_path):
    file = write_lines(tmp_path / "a.jsonl", [PURCHASE])
    run("ingest", file, "--store", tmp_path / "store")
    german = {
        "text": "Die Gesellschaft hat am Dienstag mitgeteilt, dass sie den kleineren Wettbewerber übernehmen wird. " * 3
    }
    write_lines(file, [PURCHASE | {"text": PURCHASE["text"].replace("1.2", "1.3")}, german])
    with file.open("a") as lines:
        lines.write("{broken\n" + json.dumps({"text": "Nothing happened."}))
    said = run("ingest", file, "--store", tmp_path / "store", status=1).stderr
    assert "a.jsonl:3: " in said
    assert "2 documents (1 new, 1 replaced); 1 skipped for their language (de); 1 failure; 1 deal in the store" in said
    assert [deal["amount"] for deal in rows("deals", "--store", tmp_path / "store")] == [1_300_000_000]


def test_one_id_in_two_files_is_two_documents_and_one_text_is_one(tmp_path):
    for folder, text in (
        ("x", PURCHASE["text"]),
        ("y", "Cask Ltd bought Dyne Corp for $5 million."),
        ("z", PURCHASE["text"]),
    ):
        (tmp_path / folder).mkdir()
        run(
            "ingest",
            write_lines(tmp_path / folder / "a.jsonl", [PURCHASE | {"text": text}]),
            "--store",
            tmp_path / "store",
        )
    assert rows("query", "SELECT (COUNT(*) AS ?n) { ?d a oee:Document }", "--store", tmp_path / "store") == [{"n": 2}]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_reprint_takes_the_earliest_date_in_any_order(tmp_path, order):
    copies = [PURCHASE, PURCHASE | {"id": "a2", "published": "2012-06-05"}]
    run("ingest", write_lines(tmp_path / "a.jsonl", [copies[n] for n in order]), "--store", tmp_path / "store")
    assert [(deal["date"], deal["documents"]) for deal in rows("deals", "--store", tmp_path / "store")] == [
        ("2011-03-08", ["a1"])
    ]


def test_a_corrected_date_is_followed(tmp_path):
    for published in ("2011-03-08", "2012-06-05"):
        run(
            "ingest",
            write_lines(tmp_path / "a.jsonl", [PURCHASE | {"published": published}]),
            "--store",
            tmp_path / "store",
        )
    assert [deal["date"] for deal in rows("deals", "--store", tmp_path / "store")] == ["2012-06-05"]


def test_a_rerun_does_only_the_missing_stage(ingested, tmp_path):
    assert "0 deals" in run("ingest", SAMPLES, "--store", tmp_path, "--only", "summaries").stderr
    assert f"({len(samples())} redone)" in run("ingest", SAMPLES, "--store", tmp_path).stderr
    assert quads(Store(tmp_path)) == quads(Store(ingested))


def test_reextract_follows_the_settings_from_the_stored_text(ingested, store):
    assert "redone" not in run("reextract", "--store", store).stderr
    assert (
        f"({len(samples())} redone); 0 failures; 0 deals"
        in run("reextract", "--store", store, "--min-confidence", 1).stderr
    )
    run("reextract", "--store", store, "--min-confidence", ExtractorSettings().min_confidence)
    assert quads(Store(store)) == quads(Store(ingested))


def test_one_process_notices_a_model_that_changed_in_its_folder(tmp_path):
    model, store = shutil.copytree(SHIPPED_MODEL, tmp_path / "model"), tmp_path / "store"
    run("ingest", write_lines(tmp_path / "a.jsonl", [PURCHASE]), "--store", store, "--deals-model", model)
    weights = json.loads((model / "calibration.json").read_text())
    (model / "calibration.json").write_text(json.dumps(weights | {"constant": -50}))
    assert "(1 redone); 0 failures; 0 deals" in run("reextract", "--store", store).stderr


def test_remove_equals_never_ingesting(store, tmp_path):
    first, *others = samples()
    run("remove", first["id"], "--store", store)
    run("ingest", write_lines(tmp_path / "others.jsonl", others), "--store", tmp_path / "fresh")
    assert quads(Store(store)) == quads(Store(tmp_path / "fresh"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["ingest"],
        ["ingest", "x", "--only", "everything"],
        ["ingest", "x", "--column", "colour=red"],
        ["ingest", "x", "--base", "example.org"],
        ["extract", "x", "--encoding", "klingon"],
        ["extract", "x", "--min-confidence", "7"],
        ["deals", "--min-amount", "much"],
        ["export", "--format", "pdf"],
    ],
)
def test_wrong_usage_is_status_2(arguments):
    assert "Usage:" in run(*arguments, status=2).stderr


def test_a_missing_store_or_file_is_named(tmp_path):
    assert "absent: no store here" in run("deals", "--store", tmp_path / "absent", status=1).stderr
    assert "absent.txt: no such file" in run("extract", tmp_path / "absent.txt", status=1).stderr
