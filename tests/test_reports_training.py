import json
import random

import numpy as np
import pytest
import torch

from dealgraph.documents.cleaning import make_document
from dealgraph.summarizers.annual.network import Network
from dealgraph.summarizers.annual.outline import Outline
from dealgraph.summarizers.reports import summarize_report, version
from dealgraph.training.reports import train_reports
from dealgraph.training.reports_examples import Terms, make_example
from dealgraph.training.reports_network import Scorer, expected_rouge

NOUNS = "depot ferry kiln orchard quarry mill wharf dairy forge brewery".split()


def pair(seed):
    """A user who wants the sentences on emissions, wherever they stand."""
    draw = random.Random(seed)
    wanted = [f"Carbon emissions fell at the {noun} near {draw.choice(NOUNS)} lane." for noun in draw.sample(NOUNS, 2)]
    others = [f"Our {noun} sales were strong and {draw.choice(NOUNS)} profit rose." for noun in NOUNS]
    return {"text": " ".join(draw.sample(wanted + others, 12)), "summary": " ".join(wanted)}


def test_a_model_learns_what_its_user_wants(tmp_path):
    file, model = tmp_path / "pairs.jsonl", tmp_path / "model"
    file.write_text("\n".join(json.dumps(pair(seed)) for seed in range(12)))
    train_reports(file, model)
    unseen = make_document(pair(99)["text"])
    [line] = summarize_report(unseen, words=9, model=model).lines
    assert line.text.startswith("Carbon emissions")
    assert summarize_report(unseen, "hulat1", 40, model).lines
    assert version(model=model) != version()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{", "not JSON"),
        (b'{"text": "\xff"}', "not JSON"),
        (b"[]", "needs an object"),
        (b'{"text": "We grew fast."}', 'needs a string in "summary"'),
        (b'{"text": "We grew fast.", "summaries": "We grew."}', "list of strings"),
        (b'{"text": "", "summary": "We grew."}', "there is no text"),
        (b'{"text": "1 2 3", "summary": "We grew."}', "no whole sentence"),
    ],
)
def test_bad_input_is_named_by_file_and_line(tmp_path, line, message):
    file = tmp_path / "pairs.jsonl"
    file.write_bytes(json.dumps(pair(0)).encode() + b"\n\n" + line)
    with pytest.raises(ValueError, match=rf"pairs\.jsonl, line 3: .*{message}"):
        train_reports(file, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_missing_or_empty_file_is_refused(tmp_path):
    file = tmp_path / "pairs.jsonl"
    with pytest.raises(ValueError, match="cannot be read"):
        train_reports(file, tmp_path / "model")
    file.touch()
    with pytest.raises(ValueError, match="no reports"):
        train_reports(file, tmp_path / "model")


def test_numpy_computes_what_torch_trained():
    terms = Terms()
    example = make_example(Outline(pair(1)["text"]).pieces, [pair(1)["summary"]], terms)
    scorer = Scorer(len(terms.numbers), example.encoded.layout.shape[1]).eval()
    network = Network({}, {name: array[None] for name, array in scorer.arrays().items()})
    assert np.allclose(network.outputs(example.encoded)[0], scorer(example.encoded).detach().numpy(), atol=1e-4)


def test_the_smooth_rouge_is_the_real_one_for_a_firm_choice():
    pieces = Outline("We sold the mill. We sold the forge. Rain fell all year.").pieces
    example = make_example(pieces, ["We sold the mill. We kept the forge."], Terms())
    # Five of the seven word pairs on each side match.
    score = expected_rouge(torch.tensor([40.0, 40.0, -40.0]), example.contest, budget=8)
    assert float(score) == pytest.approx(5 / 7, abs=0.01)
