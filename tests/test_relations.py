"""The shipped relation model on wordings that it must handle, and the code around it."""

from itertools import islice
from operator import length_hint

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from dealgraph.app import open_store, relations
from dealgraph.documents.document import Document
from dealgraph.documents.language import Language
from dealgraph.documents.span import Span
from dealgraph.extractors.relations.extractor import RelationExtractor
from dealgraph.extractors.relations.model import SHIPPED_RELATIONS, RelationFolder, RelationSettings
from dealgraph.extractors.relations.pieces import MOST_PIECES, Pieces
from dealgraph.extractors.relations.reader import Reader
from dealgraph.extractors.runtime import in_floats, in_runs
from tests.commands import rows, run, write_lines

FOLDER = RelationFolder(SHIPPED_RELATIONS)
EXTRACTOR = RelationExtractor(RelationSettings())
TOKENIZER = Tokenizer.from_file(str(FOLDER.tokenizer))


def brief(text, **options):
    found = relations(text, **options)
    return [(r["subject"], r["property"] or r["relation"], r["object"], r["stance"]) for r in found]


@pytest.mark.parametrize(
    ("text", "subject", "link", "other"),
    [
        ("Norvex Corp has signed a partnership with Talon Systems.", "Norvex Corp", "partnerOf", "Talon Systems"),
        ("A Norvex firmou parceria com a Talon Sistemas.", "Norvex", "partnerOf", "Talon Sistemas"),
        ("Talon Systems, a unit of Norvex Corp, makes valves.", "Talon Systems", "subsidiaryOf", "Norvex Corp"),
        ("A Talon, controlada pela Norvex, fabrica válvulas.", "Talon", "subsidiaryOf", "Norvex"),
        ("Norvex Corp owns Talon Systems.", "Norvex Corp", "owns", "Talon Systems"),
        ("Norvex Corp buys its valves from Talon Systems.", "Talon Systems", "supplies", "Norvex Corp"),
        ("A Talon fornece válvulas para a Norvex.", "Talon", "supplies", "Norvex"),
        ("Norvex Corp, which competes with Talon Systems, cut prices.", "Norvex Corp", "competesWith", "Talon Systems"),
        ("Sales are good, Norvex Chief Executive Jane Doe said.", "Jane Doe", "executiveOf", "Norvex"),
        ("O presidente da Norvex, Fulano de Tal, não comentou.", "Fulano de Tal", "executiveOf", "Norvex"),
        ("Dallas-based Norvex Corp raised its forecast.", "Norvex Corp", "locatedIn", "Dallas"),
        ("Norvex Corp sued Talon Systems on Monday.", "Norvex Corp", "sued", "Talon Systems"),
    ],
)
def test_a_stated_relation_has_its_direction_and_property(text, subject, link, other):
    assert brief(text) == [(subject, link, other, "affirmed")]


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Talon Systems is not a subsidiary of Norvex Corp.", "denied"),
        ("Norvex Corp denied any partnership with Talon Systems.", "denied"),
        ("A Norvex não é acionista da Talon.", "denied"),
        ("Norvex Corp hopes to partner with Talon Systems.", "possible"),
        ("A Norvex negocia uma parceria com a Talon.", "possible"),
        ("Jane Doe, the former chief executive of Norvex Corp, spoke.", "former"),
        ("Fulano de Tal, ex-presidente da Norvex, não comentou.", "former"),
    ],
)
def test_what_is_denied_hoped_for_or_over_is_not_affirmed(text, stance):
    assert [found[3] for found in brief(text)] == [stance]


@pytest.mark.parametrize(
    "text",
    [
        "Shares of Norvex Corp and Talon Systems fell 3 percent.",
        "As ações da Norvex e da Talon caíram 3%.",
        "Norvex Corp told Reuters that demand was weak.",
    ],
)
def test_names_that_only_stand_together_are_unrelated(text):
    assert brief(text) == []


def test_short_names_lead_to_the_fullest_and_a_repeat_counts_once():
    text = (
        "Norvex Holdings Inc ( NVX.N ) Chief Executive Jane Doe spoke in Dallas. "
        "Doe, the chief executive of Norvex, also founded Talon Systems."
    )
    assert sorted(brief(text)) == [
        ("Jane Doe", "executiveOf", "Norvex Holdings Inc", "affirmed"),
        ("Jane Doe", "founderOf", "Talon Systems", "affirmed"),
    ]


def test_a_name_is_not_taken_for_short_of_a_later_one_that_begins_alike():
    text = "A Norva firmou parceria com a Talon. A Norvamax, controlada pela Pellam, tem dez navios."
    assert brief(text)[0] == ("Norva", "partnerOf", "Talon", "affirmed")


def test_the_end_of_a_very_long_sentence_is_read():
    text = "Prices rose and fell and rose again, " * 80 + "said Talon Systems, a unit of Norvex Corp."
    assert brief(text) == [("Talon Systems", "subsidiaryOf", "Norvex Corp", "affirmed")]
    assert "unit of" in EXTRACTOR.pair(text, "Talon Systems", "Norvex Corp")[1].of(text)


FRAGMENTS = [
    "Norvex Corp",
    "Talon",
    "São Paulo",
    " owns ",
    ", a unit of ",
    " da ",
    "'s ",
    ". ",
    "\n",
    " ",
    "(",
    "<s>",
    "ﬁ",
    "😀",
    "́",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=25).map("".join)


@settings(max_examples=60)
@given(texts)
def test_a_relation_lies_in_its_sentence_with_a_phrase_clear_of_both_names(text):
    for relation in EXTRACTOR.relations(Document("a", text), Language.ENGLISH):
        ends = relation.subject.span, relation.object.span
        assert all(map(relation.evidence.holds, (*ends, relation.phrase)))
        assert not any(map(relation.phrase.overlaps, ends)) and relation.subject.name != relation.object.name


@given(texts, st.integers(1, 40))
def test_windows_cover_every_piece_and_fit_the_encoder(text, times):
    text *= times
    pieces = Pieces.of(TOKENIZER, text, Span(0, len(text)))
    windows = pieces.windows()
    assert max(map(len, windows)) <= MOST_PIECES
    assert {start for window in windows for start in window.starts} == set(pieces.starts)


def test_the_form_for_a_gpu_scores_as_the_int8_one_does():
    pieces = Pieces.of(TOKENIZER, "Norvex Corp owns Talon Systems.", Span(0, 31))
    exact = onnxruntime.InferenceSession(in_floats(FOLDER.encoder)).run(None, {"ids": pieces.ids})[1]
    assert np.corrcoef(exact.ravel(), Reader(FOLDER).encode(pieces).states.ravel())[0, 1] > 0.99


PAIRS = [
    {"id": 1, "sentence": "A Norvex firmou parceria com a Talon em São Paulo.", "subject": "Talon", "object": "Norvex"},
    {"id": "b", "sentence": "As ações de Norvex, Talon e Pellam caíram.", "subject": "Norvex", "object": "Pellam"},
    {"id": "c", "sentence": "A Norvex comprou a Talon.", "subject": "Norvex", "object": "Pellam"},
]


def test_every_pair_is_answered_with_a_phrase_either_way(tmp_path):
    file = write_lines(tmp_path / "pairs.jsonl", PAIRS)
    related, unrelated, absent = rows("relations", "--pairs", file)
    assert (related["id"], related["related"]) == (1, True) and related["relation"].startswith("firmou parceria com")
    assert unrelated["related"] is False and unrelated["relation"] in PAIRS[1]["sentence"]
    assert absent == {"id": "c", "related": None, "relation": None}
    assert "pairs.jsonl:3: the sentence does not have both" in run("relations", "--pairs", file).stderr


def test_pairs_in_a_spreadsheets_csv_give_the_same_answers(tmp_path):
    lines = ["Pares", "ID;Sentence;Subject;Object", *(";".join(map(str, pair.values())) for pair in PAIRS[1:])]
    (tmp_path / "pairs.csv").write_text("\r\n".join(lines), encoding="utf-16")
    clean = write_lines(tmp_path / "pairs.jsonl", PAIRS[1:])
    assert rows("relations", "--pairs", tmp_path / "pairs.csv") == rows("relations", "--pairs", clean)


def test_pairs_are_cleaned_like_documents(tmp_path):
    expected = rows("relations", "--pairs", write_lines(tmp_path / "clean.jsonl", PAIRS[:1]))
    sentence = PAIRS[0]["sentence"].replace("parceria", "parc&#101;ria")
    file = write_lines(tmp_path / "pairs.jsonl", [PAIRS[0] | {"sentence": f"\x1b[31m{sentence}\x1b[0m"}])
    file.write_text(f"// exported on Monday\n{file.read_text()}")
    assert rows("relations", "--pairs", file) == expected


def test_a_table_of_pairs_with_no_rows_is_a_failure(tmp_path):
    (tmp_path / "pairs.csv").write_text("sentence,subject,object\n")
    assert "the file holds no records" in run("relations", "--pairs", tmp_path / "pairs.csv", status=1).stderr


def test_a_pair_without_its_object_is_named_by_line(tmp_path):
    file = write_lines(tmp_path / "pairs.jsonl", [PAIRS[0], {"sentence": "A Norvex cresceu.", "subject": "Norvex"}])
    result = run("relations", "--pairs", file, status=1)
    assert "pairs.jsonl:2" in result.stderr and "'object'" in result.stderr and len(result.stdout.splitlines()) == 1


def test_another_language_is_reported_and_not_mined(tmp_path):
    text = (
        "Die Talon Systeme GmbH ist eine Tochter der Norvex AG und hat ihren Sitz seit vielen Jahren in Hamburg. " * 2
    )
    result = run("relations", write_lines(tmp_path / "a.jsonl", [{"text": text}]))
    assert (result.stdout, result.stderr) == ("", "1 skipped for their language (de)\n")


def test_reports_in_both_languages_meet_in_one_graph(tmp_path):
    reports = [
        {"published": "2021-03-09", "text": "Norvex SA agreed on Tuesday to buy Talon Sistemas for 2.315 billion "
         "reais. Norvex has a partnership with Pellam Inc."},
        {"published": "2021-03-09", "text": "A Norvex (NRVX3) fechou nesta terça-feira (9) acordo para comprar a "
         "Talon Sistemas por R$ 2,315 bilhões. A Norvex firmou parceria com a Quarry."},
    ]  # fmt: skip
    graph = open_store(tmp_path / "store")
    graph.ingest(write_lines(tmp_path / "news.jsonl", reports))
    (deal,) = graph.deals()
    assert (deal["amount"], deal["currency"], deal["date"], len(deal["documents"])) == (2315e6, "BRL", "2021-03-09", 2)
    partners = graph.query("SELECT ?name { [] oee:payer/oee:partnerOf/rdfs:label ?name } ORDER BY ?name")
    assert [row["name"] for row in partners] == ["Pellam Inc", "Quarry"]


def test_a_name_does_not_run_on_into_the_next_sentence():
    found = brief("Norvex Corp owns Brandt Shipping. Acme Corp owns Bolt Inc.")
    assert [(subject, other) for subject, _, other, _ in found] == [
        ("Norvex Corp", "Brandt Shipping"),
        ("Acme Corp", "Bolt Inc"),
    ]


@pytest.mark.parametrize("count", [0, 1, 64, 65, 200])
def test_runs_keep_the_order_and_hold_few_inputs_at_once(count):
    inputs = iter(range(count))
    outputs = in_runs(inputs, str)
    first = list(islice(outputs, 1))
    assert length_hint(inputs) >= count - 64
    assert [*first, *outputs] == [(number, str(number)) for number in range(count)]
