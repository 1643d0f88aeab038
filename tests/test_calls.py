"""Earnings calls, with the shipped model."""

import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dealgraph.documents.document import Document, DocumentKind
from dealgraph.documents.figure import Basis
from dealgraph.documents.readers import read_documents
from dealgraph.extractors.issuer import issuer_of
from dealgraph.summarizers.calls import SHIPPED_MODEL, CallSettings, prepare, summarize_calls
from dealgraph.summarizers.calls.call import read_call
from dealgraph.summarizers.calls.prompts import bullet_prompt
from dealgraph.summarizers.calls.writer import Writer, merged_model
from dealgraph.training.calls import tune
from dealgraph.training.calls_targets import find_targets

SAMPLES = Path(__file__).parent.parent / "app" / "samples" / "calls.jsonl"


@pytest.fixture(scope="module")
def calls():
    return [(document, issuer_of(document)) for document in read_documents([SAMPLES])]


@pytest.fixture(scope="module")
def summaries(calls):
    return summarize_calls(calls, CallSettings())


def run(script, **environment):
    command = [sys.executable, "-c", f"from dealgraph.summarizers.calls import *\n{script}"]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)


def output(process):
    text, _ = process.communicate()
    assert process.returncode == 0
    return text


def test_revenue_and_guidance_quarter_by_quarter(summaries):
    figures = [figure for summary in summaries for line in summary.lines for figure in line.figures]
    revenue = {
        (str(figure.period), figure.basis, figure.value / 100_000, figure.value_max and figure.value_max / 100_000)
        for figure in figures
        if figure.metric == "revenue" and figure.period.quarter
    }
    assert [str(summary.period) for summary in summaries] == ["Q1 2024", "Q2 2024", "Q3 2024", "Q4 2024"]
    assert revenue == {
        ("Q1 2024", Basis.REPORTED, 2124, None),
        ("Q2 2024", Basis.GUIDANCE, 2200, 2280),
        ("Q2 2024", Basis.REPORTED, 2310, None),
        ("Q3 2024", Basis.GUIDANCE, 2320, 2400),
        ("Q3 2024", Basis.REPORTED, 2197, None),
        ("Q4 2024", Basis.GUIDANCE, 2380, 2480),
        ("Q4 2024", Basis.REPORTED, 2513, None),
        ("Q1 2025", Basis.GUIDANCE, 2400, 2500),
    }


def test_the_years_revenue_is_given_at_its_end(summaries):
    assert "FY 2024 revenue" in "\n".join(line.text for line in summaries[3].lines)


def test_lines_name_the_company_cite_its_officers_and_repeat_nothing(calls, summaries):
    for (document, _), summary in zip(calls, summaries, strict=True):
        assert summary.lines[0].text.startswith("Quillwort Robotics Inc.")
        figures = [figure for line in summary.lines for figure in line.figures]
        assert len(set(figures)) == len(figures)
        assert all(span.end < document.text.index("\nAnalyst") for line in summary.lines for span in line.evidence)
    assert any("loss per share" in line.text and "$0.12" in line.text for line in summaries[2].lines)


def test_a_summary_is_the_same_alone_in_another_process_and_without_torch(summaries):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "sklearn", "sentence_transformers"]))
from dealgraph.documents.readers import read_documents
print(summarize_calls([([*read_documents([{str(SAMPLES)!r}])][2], "Quillwort Robotics Inc.")], CallSettings()))
try:
    prepare(CallSettings("finbps"))
except ModelMissing as error:
    print(error)
"""
    summary, message = output(run(script, PYTHONHASHSEED="7")).splitlines()
    assert summary == str([summaries[2]])
    assert 'pip install ".[finbps]"' in message


@pytest.mark.parametrize("text", ["Thank you all.", "Operator\n\nIs revenue $5 million?", "§ # $ % 1"])
def test_a_call_that_reports_nothing_has_no_lines(text):
    [summary] = summarize_calls([(Document("any", text, kind=DocumentKind.CALL), "Harbour")], CallSettings())
    assert summary.lines == ()


def test_the_adapter_writes_wire_style():
    call = read_call(Document("any", "Third quarter adjusted EPS came in at $1.37 on a good mix."))
    [statement] = call.statements
    writer = Writer(merged_model(CallSettings().size(), CallSettings().adapter))
    prompt = bullet_prompt(call, statement, statement.facts[0])
    assert writer.write([prompt], 48)[0] in ("q3 adjusted earnings per share $1.37", "q3 adjusted eps of $1.37")
    assert writer.write([prompt], 6) == [""]


def test_finbps_gives_checked_bullets(calls):
    summaries = summarize_calls(calls, CallSettings("finbps"))
    cited = [(line, call.text) for (call, _), summary in zip(calls, summaries, strict=True) for line in summary.lines]
    assert {summary.method for summary in summaries} == {"finbps"}
    assert all(any(line.figures for line in summary.lines) for summary in summaries)
    for line, text in cited:
        assert all(word.strip(".,") in line.evidence[0].of(text) for word in line.text.split() if "$" in word)


def test_two_processes_prepare_at_once_without_torch(tmp_path):
    script = "import sys; sys.modules['torch'] = None; prepare(CallSettings())"
    for process in [run(script, HF_ASSETS_CACHE=str(tmp_path)) for _ in range(2)]:
        output(process)
    [model] = tmp_path.rglob("model.bin")
    assert (
        model.read_bytes() == (merged_model(CallSettings().size(), CallSettings().adapter) / "model.bin").read_bytes()
    )


def test_a_hub_that_does_not_answer_is_asked_once_and_named(tmp_path):
    asked = []

    class HangsUp(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), HangsUp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        script = (
            "CallSettings().version()\ntry:\n prepare(CallSettings())\nexcept ModelMissing as error:\n print(error)"
        )
        address = f"http://127.0.0.1:{server.server_port}"
        message = output(run(script, HF_HOME=str(tmp_path), HF_ENDPOINT=address, NO_PROXY="127.0.0.1"))
        server.shutdown()
    assert "google/flan-t5-small" in message
    assert len(asked) == 1


def test_versions_follow_the_method_and_the_weights(tmp_path):
    copy = CallSettings(calls_model=shutil.copytree(SHIPPED_MODEL, tmp_path / "model"))
    assert copy.version() == CallSettings().version() != CallSettings("finbps").version()
    copy.selector.write_bytes(b"no model")
    assert copy.version() != CallSettings().version()
    with pytest.raises(ValueError, match=r"ranker\.safetensors is no model"):
        summarize_calls([(Document("any", "Sales rose 5%."), None)], copy)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"call_method": "sections"}, "choose from bullets, finbps"),
        ({"model_size": "huge"}, "choose from small"),
        ({"model_size": "large"}, "no bullets adapter of size large"),
        ({"calls_model": SAMPLES.parent}, "has no bullets adapter"),
    ],
)
def test_wrong_settings(change, message):
    with pytest.raises(ValueError, match=message):
        prepare(replace(CallSettings(), **change))


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("q3 revenue $310 million versus refinitiv ibes estimate of $305 million.", ["q3 revenue $310 million"]),
        ("compname reports qtrly revenue $310.4 mln.", ["q3 revenue $310 million"]),
        ("q3 revenue rose 7.9 percent to $310 million.", ["q3 revenue rose 8 percent to $310 million"]),
        ("q3 revenue rose 12 percent to $310 million.", ["q3 revenue $310 million"]),
        ("q2 revenue $310 million.", [None]),
        ("q3 earnings per share $0.99.", []),
    ],
)
def test_targets_keep_only_what_the_call_supports(reference, expected):
    call = read_call(Document("any", "Third quarter revenue was $310 million, up 8%."))
    assert [target.text for target in find_targets(call, reference)] == expected


def test_exported_trees_predict_as_scikit_learn_does():
    from dealgraph.training.calls_ranker import booster, flattened

    table = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    model = booster(0.2, 20).fit(table, table[:, 0] * table[:, 1] > 0)
    assert flattened(model).chances(table) == pytest.approx(model.predict_proba(table)[:, 1], abs=1e-5)


def test_a_ranker_learns_what_its_editor_prefers():
    from dealgraph.training.calls_ranker import train_ranker
    from dealgraph.training.calls_targets import make_example

    def call(n):
        return read_call(Document("any", f"Third quarter revenue was ${n + 500} million. Backlog was ${n} million."))

    ranker = train_ranker([make_example(call(n), f"q3 backlog ${n} million") for n in range(20, 220)])
    [(best, chance), (_, other)] = ranker.rank(call(300))
    assert best.fact.metric == "backlog"
    assert chance > 0.9 > 0.1 > other


def test_tuning_gives_a_model_that_a_setting_selects(calls, tmp_path):
    file, folder = tmp_path / "pairs.jsonl", tmp_path / "model"
    file.write_text(
        json.dumps({"text": calls[0][0].text, "summary": "Q1 gross margin came to 41.2%\nQ1 gross margin of 41.2%"})
    )
    tune(file, folder, 2, None)
    tuned = CallSettings(calls_model=folder)
    assert tuned.adapter.read_bytes() != CallSettings().adapter.read_bytes()
    assert replace(tuned, call_method="finbps").version() == CallSettings("finbps").version()
    script = f"""
from pathlib import Path
from dealgraph.documents.document import Document
call = Document("any", "First quarter revenue was $7 million.")
print(summarize_calls([(call, None)], CallSettings(calls_model=Path({str(folder)!r})))[0].lines[0].text)
"""
    assert "$7 million" in output(run(script, HF_ASSETS_CACHE=str(tmp_path / "cache")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('\n{"text": "Sales rose 5%."}', r"pairs\.jsonl, line 2: .*summary"),
        ("text,summary", r"pairs\.jsonl, line 1: JSON"),
        ('{"text": " ", "summary": "sales rose"}', "line 1: there is no text"),
        ('{"text": "Sales rose 5%.", "summary": "sales fell 9%"}', "nothing to learn"),
    ],
)
def test_bad_pairs_are_named_and_nothing_is_written(tmp_path, content, message):
    (tmp_path / "pairs.jsonl").write_text(content)
    with pytest.raises(ValueError, match=message):
        tune(tmp_path / "pairs.jsonl", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_real_transcripts(data):
    documents = list(read_documents([data / "files" / "transcripts"]))
    found = summarize_calls([(document, issuer_of(document)) for document in documents], CallSettings())
    assert [str(summary.period) for summary in found] == [
        "Q1 2020", "Q2 2019", "Q2 2020", "Q1 2021", "H1 2020", "Q1", "Q1 2026", "Q2 2020", "Q2 2016", "Q3 2020",
        "Q2 2019", "Q1 2020",
    ]  # fmt: skip
    assert all(summary.lines for summary in found)
