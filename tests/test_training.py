import json
import lzma
from itertools import islice

import numpy as np
import pytest
import torch
from sklearn.ensemble import RandomForestRegressor
from tokenizers import Tokenizer

from dealgraph.app import extract
from dealgraph.documents.cleaning import make_document
from dealgraph.extractors.anchors import Outline
from dealgraph.extractors.encoder import Encoder
from dealgraph.extractors.model import SHIPPED_MODEL, ModelFolder
from dealgraph.extractors.passage import PassageMaker
from dealgraph.kg.forest import Forest
from dealgraph.training.fusion import as_arrays
from dealgraph.training.labels import DEAL_LABELS, WRITTEN_LABELS, own_labels
from dealgraph.training.onnx_encoder import load_encoder
from dealgraph.training.user_labels import read_labels
from tests.commands import rows, run, write_lines


def test_the_onnx_encoder_and_its_pytorch_twin_agree():
    folder = ModelFolder(SHIPPED_MODEL)
    outline = Outline(make_document("Norvex Corp agreed on Monday to buy Talon Systems for $450 million.", id="a"))
    passage = PassageMaker(outline, Tokenizer.from_file(str(folder.tokenizer))).passage(outline.priced_anchors()[0])
    inputs = (torch.tensor(np.array([value])) for value in (passage.ids, passage.features, passage.position))
    exact = load_encoder(folder.encoder).eval()(*inputs)[0].detach().numpy()
    assert np.corrcoef(exact.ravel(), Encoder(folder.encoder).score(passage).ravel())[0, 1] > 0.995


def test_a_forest_as_arrays_predicts_as_scikit_learn_does(tmp_path):
    table = np.random.default_rng(0).random((200, 5))
    model = RandomForestRegressor(10, random_state=0).fit(table, table[:, 0] > table[:, 3])
    as_arrays(model).save(tmp_path / "forest.npz")
    assert Forest.load(tmp_path / "forest.npz").predict(table.tolist()) == pytest.approx(model.predict(table))


def label(payer, payee, millions):
    event = {"kinds": ["contract"], "payers": [[payer]], "payees": [[payee]], "amounts": [[millions * 10**6, "USD"]]}
    return {"text": f"{payee} docked {payer} at ${millions} million.", "events": [event | {"statuses": ["completed"]}]}


def test_tuning_teaches_a_new_wording(tmp_path):
    names = ["Norvex Corp", "Talon Systems", "Pellam Inc", "Quarry Ltd", "Osprey Marine", "Hallam Works"]
    pairs = [(payer, payee) for payer in names for payee in names if payer != payee]
    file = write_lines(tmp_path / "labels.jsonl", [label(*pair, 3 + number) for number, pair in enumerate(pairs)])
    run("train", "deals", file, "--output", tmp_path / "model")
    unseen = label("Brandt Shipping", "Kestrel Yards", 77)
    assert "contract" not in [deal["kind"] for deal in extract(unseen["text"])]
    file = write_lines(tmp_path / "new.jsonl", [unseen, {"text": "Acme Corp agreed to buy Bolt Inc for $5 million."}])
    deal, known = rows("extract", file, "--deals-model", tmp_path / "model", "--min-confidence", 0.2)
    assert (known["kind"], known["payers"], known["targets"]) == ("acquisition", ["Acme Corp"], ["Bolt Inc"])
    assert (deal["kind"], deal["payers"], deal["payees"]) == ("contract", ["Brandt Shipping"], ["Kestrel Yards"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"payers": [["Nobody"]]}, "none of the names"),
        ({"amounts": [[1, "EUR"]]}, "no amount of 1 EUR"),
        ({"kinds": ["gift"]}, "gift"),
    ],
)
def test_a_label_that_the_text_does_not_bear_out_is_named_by_line(tmp_path, change, message):
    good = label("Norvex Corp", "Talon Systems", 5)
    file = write_lines(tmp_path / "labels.jsonl", [good, good | {"events": [good["events"][0] | change]}])
    said = run("train", "deals", file, "--output", tmp_path / "model", status=1).stderr
    assert "labels.jsonl:2: " in said and message in said


def test_the_written_labels_fit_their_texts():
    assert len(read_labels(WRITTEN_LABELS)) > 500


def test_the_labels_fit_the_corpus_and_avoid_the_measuring_sets(data):
    assert len(list(islice(own_labels(data), 500))) == 500
    with lzma.open(DEAL_LABELS) as lines:
        labelled = {json.loads(line)["id"] for line in lines}
    measured = {
        json.loads(line)["id"] for file in data.glob("deals/*.docs.jsonl") for line in file.read_bytes().splitlines()
    }
    assert measured and not labelled & measured
