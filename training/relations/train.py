"""Trains the relation model: from a pretrained encoder on the project's labels, or on a user's pairs.

python -m dealgraph.training.relations.train DATA_FOLDER MODEL_FOLDER
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec
import torch
from tokenizers import Tokenizer

from ...documents.span import Span
from ...extractors.gate import Gate
from ...extractors.passage import asides
from ...extractors.relations.model import SHIPPED_RELATIONS, RelationFolder
from ...extractors.relations.screening import cues
from ..calibration import calibrate
from ..descent import Schedule
from ..gate import Case, train_gate, widen_gate
from ..labels import corpus
from .base import pretrained, pruned_tokenizer
from .calibration import outcomes
from .examples import Example, example
from .files import load_network, save_network
from .fitting import fit
from .labels import Pair, Sentence, own_sentences, paired_sentences, written_sentences
from .network import Network
from .user_pairs import read_sentences

BASE = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
LAYERS = 6
_RATE = 2e-4
# The share of the sentences with a relation that the gate lets through.
_GATE = 0.96
_TEXTS = {"news/reuters": 5, "news/reuters_other": 3, "news/modern": 1, "news/pt": 1}
_FEWEST_SENTENCES = 300


def corpus_sentences(data: Path) -> list[Sentence]:
    pairs = (msgspec.convert(row, Pair) for row in corpus(data, "relations/pt_train").values())
    return [*own_sentences(data), *paired_sentences(pairs, "pairs")]


def train(
    sentences: list[Sentence], texts: list[str], output: Path, epochs: int, base: str, layers: int | None
) -> None:
    """`texts` choose the vocabulary; with none, it is kept whole. `layers` keeps the base's lowest."""
    folder = RelationFolder(output)
    tokenizer, pieces = pruned_tokenizer(base, texts)
    tokenizer.save(str(folder.tokenizer), pretty=False)
    torch.manual_seed(0)
    network = pretrained(base, pieces, layers)
    # Wider encoders need smaller steps.
    _fit(network, sentences, Schedule(epochs, _RATE * (384 / network.shape["hidden_size"]) ** 2), folder)


def tune(file: Path, output: Path, epochs: int, base: str | None = None) -> None:
    """Goes on from the shipped model, or starts anew from `base`. The written sentences teach names and directions."""
    own, written = read_sentences(file), written_sentences()
    repeated = own * -(-_FEWEST_SENTENCES // len(own))
    shutil.copytree(SHIPPED_RELATIONS, output, copy_function=shutil.copyfile, dirs_exist_ok=True)
    folder = RelationFolder(output)
    widen_gate(gate_cases(own), folder.gate)
    if base:
        train(repeated + written, [], output, epochs, base, None)
    else:
        _fit(
            load_network(folder),
            repeated + written[:: max(3 * len(written) // len(repeated), 1)],
            Schedule(epochs, 5e-5),
            folder,
        )


def gate_cases(sentences: list[Sentence]) -> list[Case]:
    found = ((one, _cues(one)) for one in sentences)
    return [Case(own, any(link.phrase for link in one.links), number) for number, (one, own) in enumerate(found) if own]


def worth_reading(sentences: list[Sentence], gate: Gate) -> list[Sentence]:
    """Of the sentences that the encoder will seldom meet, a quarter."""
    return [one for number, one in enumerate(sentences) if one.links or gate.admits(_cues(one)) or number % 4 == 0]


def _cues(sentence: Sentence) -> list[str]:
    whole = Span(0, len(sentence.text))
    return cues(sentence.text, whole, asides(sentence.text, whole))


def recalibrate(sentences: list[Sentence], folder: RelationFolder) -> None:
    """On real text alone, as the written sentences are easier."""
    unseen = (one for one in sentences if one.held_out and one.source not in ("pairs", "written"))
    calibrate(outcomes(folder, unseen), folder.calibration)


def lessons(sentences: Iterable[Sentence], tokenizer: Tokenizer) -> list[Example]:
    return [made for sentence in sentences if (made := example(sentence, tokenizer))]


def _fit(network: Network, sentences: list[Sentence], schedule: Schedule, folder: RelationFolder) -> None:
    examples = lessons(sentences, Tokenizer.from_file(str(folder.tokenizer)))
    fit(network, examples, schedule, lambda _: save_network(network, folder))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output", type=click.Path(file_okay=False, path_type=Path))
@click.option("--base", default=BASE, show_default=True, help="A BERT or XLM-R model on the Hugging Face hub.")
@click.option("--layers", default=LAYERS, show_default=True, help="How many of its layers to keep.")
@click.option("--epochs", default=6, show_default=True)
def main(data: Path, output: Path, base: str, layers: int, epochs: int) -> None:
    labelled = corpus_sentences(data)
    sentences = [sentence for sentence in labelled if not sentence.held_out]
    texts = [
        row["text"][:2500] for source, step in _TEXTS.items() for row in list(corpus(data, source).values())[::step]
    ]
    output.mkdir(parents=True, exist_ok=True)
    gate = train_gate(
        gate_cases([one for one in sentences if one.names is not None]), RelationFolder(output).gate, _GATE
    )
    texts += [one.text for one in sentences if one.source == "pairs"]
    train(worth_reading(sentences, gate), texts, output, epochs, base, layers)
    recalibrate(labelled, RelationFolder(output))


if __name__ == "__main__":
    main()
