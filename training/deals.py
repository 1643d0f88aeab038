"""Trains the transaction model: from a pretrained encoder on the project's labels, or onward on a user's.

python -m dealgraph.training.deals DATA_FOLDER MODEL_FOLDER
"""

import shutil
from pathlib import Path

import click
import torch
from tokenizers import Tokenizer

from ..extractors.gate import Gate
from ..extractors.model import ExtractorSettings, ModelFolder
from ..extractors.transactions import TransactionExtractor
from .calibration import calibrate, outcomes
from .examples import examples
from .fitting import Schedule, fit
from .gate import train_gate, widen_gate
from .labels import WRITTEN_LABELS, Labelled, digest, own_labels
from .network import Network
from .onnx_encoder import load_encoder, save_encoder
from .user_labels import read_labels

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
_FEWEST_DOCUMENTS = 120


def train(
    documents: list[Labelled], output: Path, schedule: Schedule, base: str = BASE, most: int | None = None
) -> None:
    """`most` limits the encoder to that many of the corpus's documents, to plot accuracy against data."""
    folder = ModelFolder(output)
    output.mkdir(parents=True, exist_ok=True)
    seen = sorted((one for one in documents if not one.held_out), key=lambda one: digest(one.document.text))
    gate = train_gate(seen, folder.gate)
    tokenizer = Tokenizer.from_pretrained(base)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder.tokenizer), pretty=False)
    # Wire news is most of the corpus; the deals of other styles are shown twice.
    again = [one for one in seen[:most] if one.source == "news/modern" and one.events]
    torch.manual_seed(schedule.seed)
    checkpoints = _fit(Network.pretrained(base), seen[:most] + again, tokenizer, gate, schedule, folder)
    if most is None:
        balance_styles(seen, output)
        # The last epochs learn the training set too well; the mean with an earlier state finds more in new text.
        final, earlier = load_encoder(folder.encoder), checkpoints[max(2 * schedule.epochs // 3, 1)]
        final.load_state_dict({name: (weight + earlier[name]) / 2 for name, weight in final.state_dict().items()})
        save_encoder(final, folder.encoder)
    recalibrate(documents + read_labels(WRITTEN_LABELS), output)


def balance_styles(seen: list[Labelled], model: Path) -> None:
    """A short last stage on the written documents and the other scarce styles, with some wire news to remember."""
    folder = ModelFolder(model)
    wire = [one for one in seen if one.source == "news/reuters"]
    written = [one for one in read_labels(WRITTEN_LABELS) if not one.held_out]
    mixed = written + [one for one in seen if one.source != "news/reuters"] + wire[: len(wire) // 4]
    gate = train_gate(seen + written, folder.gate)
    tokenizer = Tokenizer.from_file(str(folder.tokenizer))
    _fit(load_encoder(folder.encoder), mixed, tokenizer, gate, Schedule(2, rate=6e-5), folder)


def recalibrate(documents: list[Labelled], model: Path) -> None:
    path = ModelFolder(model).calibration
    path.write_text("{}", encoding="utf-8")
    extractor = TransactionExtractor(ExtractorSettings(model))
    calibrate(outcomes(extractor, (one for one in documents if one.held_out)), path)


def tune(documents: list[Labelled], start: Path, output: Path, epochs: int) -> None:
    """The calibration stays as it is, and the gate only opens: a few documents would make either worse."""
    source, folder = ModelFolder(start), ModelFolder(output)
    output.mkdir(parents=True, exist_ok=True)
    for file in source.files:
        shutil.copyfile(file, output / file.name)
    tokenizer, gate = Tokenizer.from_file(str(folder.tokenizer)), widen_gate(documents, folder.gate)
    # A few documents are repeated until they can teach, beside written ones that keep what the encoder knew.
    repeated = documents * -(-_FEWEST_DOCUMENTS // len(documents))
    reminders = sorted(read_labels(WRITTEN_LABELS), key=lambda one: digest(one.document.text))[: len(repeated) // 3]
    _fit(load_encoder(source.encoder), repeated + reminders, tokenizer, gate, Schedule(epochs, rate=1e-4), folder)


def _fit(
    network: Network, documents: list[Labelled], tokenizer: Tokenizer, gate: Gate, schedule: Schedule, to: ModelFolder
) -> dict[int, dict[str, torch.Tensor]]:
    """Saves the encoder after each epoch, and returns those states."""
    lessons = [example for one in documents for example in examples(one, tokenizer, gate)]
    checkpoints = {}

    def save(epoch: int) -> None:
        save_encoder(network, to.encoder)
        checkpoints[epoch] = load_encoder(to.encoder).state_dict()

    fit(network, lessons, schedule, save)
    return checkpoints


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output", type=click.Path(file_okay=False, path_type=Path))
@click.option("--base", default=BASE, show_default=True, help="A BERT model on the Hugging Face hub.")
@click.option("--epochs", default=6, show_default=True)
@click.option("--documents", type=int, help="Train the encoder on this many documents only.")
def main(data: Path, output: Path, base: str, epochs: int, documents: int | None) -> None:
    train(list(own_labels(data)), output, Schedule(epochs), base, documents)


if __name__ == "__main__":
    main()
