import json
import lzma
import random
import re

import numpy as np
import pytest
import torch
from tokenizers import BertWordPieceTokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from dealgraph.app import relations
from dealgraph.extractors.relations.model import SHIPPED_RELATIONS, RelationFolder
from dealgraph.extractors.relations.reader import Reader
from dealgraph.training.relations.examples import example, stack
from dealgraph.training.relations.files import load_network
from dealgraph.training.relations.labels import RELATION_LABELS, own_sentences, written_sentences
from tests.commands import rows, run, write_lines

NAMES = ["Norvex Corp", "Talon Systems", "Pellam Inc", "Quarry Ltd", "Osprey Marine"]


def label(supplier, customer):
    sentence = f"{customer} moors with {supplier}."
    return {
        "sentence": sentence,
        "subject": supplier,
        "object": customer,
        "relation": "moors with",
        "property": "supplies",
    }


LABELS = [label(one, other) for one in NAMES for other in NAMES if one != other]


def test_the_onnx_files_and_their_pytorch_twin_agree():
    folder = RelationFolder(SHIPPED_RELATIONS)
    reader = Reader(folder)
    made = example(written_sentences()[0], reader.tokenizer)
    batch, _, _ = stack([made], torch.device("cpu"), random.Random(0))
    exact = load_network(folder).eval()(batch).verdicts.detach().numpy()[: len(made.pairs)]
    quick, _ = reader.pairs(reader.encode(made.pieces), list(made.pairs))
    assert np.corrcoef(exact.ravel(), quick.ravel())[0, 1] > 0.99


def test_tuning_teaches_a_new_wording_and_its_direction(tmp_path):
    run("train", "relations", write_lines(tmp_path / "labels.jsonl", LABELS), "-o", tmp_path / "model", "--epochs", 2)
    unseen = "Kestrel Yards moors with Brandt Shipping."
    assert "supplies" not in [found["property"] for found in relations(unseen)]
    new, known = relations(f"{unseen} Acme Corp owns Bolt Inc.", relations_model=tmp_path / "model")
    assert (new["subject"], new["property"], new["object"]) == ("Brandt Shipping", "supplies", "Kestrel Yards")
    assert (known["subject"], known["property"], known["object"]) == ("Acme Corp", "owns", "Bolt Inc")


def test_a_wordpiece_bert_can_be_the_base(tmp_path):
    """As BERTimbau is; this one is tiny and untrained, so it learns only its own examples."""
    words = BertWordPieceTokenizer(lowercase=False)
    words.train_from_iterator([one.text for one in written_sentences()] + [one["sentence"] for one in LABELS], 2000)
    marks = {"cls": ["[CLS]", words.token_to_id("[CLS]")], "sep": ["[SEP]", words.token_to_id("[SEP]")]}
    plan = json.loads(words.to_str()) | {"post_processor": {"type": "BertProcessing", **marks}}
    (tmp_path / "words.json").write_text(json.dumps(plan))
    PreTrainedTokenizerFast(tokenizer_file=str(tmp_path / "words.json")).save_pretrained(tmp_path / "base")
    shape = {"hidden_size": 384, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=words.get_vocab_size(), **shape)).save_pretrained(tmp_path / "base")
    file = write_lines(tmp_path / "labels.jsonl", LABELS)
    run("train", "relations", file, "-o", tmp_path / "model", "--base", tmp_path / "base", "--epochs", 1)
    answers = rows("relations", "--pairs", file, "--relations-model", tmp_path / "model")
    assert {(answer["related"], answer["relation"]) for answer in answers} == {(True, "moors with")}


@pytest.mark.parametrize(
    ("change", "message"), [({"subject": "Nobody"}, "lacks the words"), ({"property": "likes"}, "likes")]
)
def test_a_label_that_the_sentence_does_not_bear_out_is_named_by_line(tmp_path, change, message):
    file = write_lines(tmp_path / "labels.jsonl", [LABELS[0], LABELS[1] | change])
    said = run("train", "relations", file, "--output", tmp_path / "model", status=1).stderr
    assert "labels.jsonl:2: " in said and message in said


def test_the_labels_fit_the_corpus_and_avoid_the_measuring_sets(data):
    def lines(pattern):
        return [json.loads(line) for file in data.glob(pattern) for line in file.read_bytes().splitlines()]

    def letters(text):
        return "".join(re.findall(r"[^\W\d]", text.lower()))

    measured = {letters(row["sentence"]) for row in lines("relations/pt_dev.jsonl")}
    assert measured and measured.isdisjoint(letters(sentence.text) for sentence in own_sentences(data))
    with lzma.open(RELATION_LABELS) as labels:
        assert {json.loads(line).get("id") for line in labels}.isdisjoint(
            row["id"] for row in lines("deals/*.docs.jsonl")
        )
