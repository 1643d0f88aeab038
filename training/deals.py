"""Trains the transaction model: from a pretrained encoder on the project's labels, or onward on a user's.

python -m dealgraph.training.deals DATA_FOLDER MODEL_FOLDER
"""

import shutil
from pathlib import Path

import click
import torch
from tokenizers import Tokenizer

from ..documents.language import Language
from ..extractors.encoder import Encoder
from ..extractors.gate import Gate
from ..extractors.model import ExtractorSettings, ModelFolder
from ..extractors.transactions import TransactionExtractor
from .calibration import calibrate, outcomes
from .descent import Schedule
from .distilling import distil, mixed_epochs, softened, taught, thinned
from .examples import Example, examples, unjudged_examples
from .fitting import fit
from .gate import amount_cases, train_gate, widen_gate
from .labels import WRITTEN_LABELS, Labelled, digest, own_labels
from .network import Network
from .onnx_encoder import load_encoder, save_encoder
from .portuguese import add_portuguese
from .unlabelled import unlabelled
from .user_labels import read_labels

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
_FEWEST_DOCUMENTS = 120
# The share of the deals' amounts that a gate lets through. The narrow one spares the encoder a quarter of its work.
_WIDE_GATE = 0.98
_NARROW_GATE = 0.94
_STUDENT = Schedule(4, rate=3e-4)


def train_teacher(
    documents: list[Labelled], output: Path, schedule: Schedule, base: str = BASE, most: int | None = None
) -> None:
    """The full-size English model. `most` limits it to that many documents, to plot accuracy against data."""
    folder = ModelFolder(output)
    output.mkdir(parents=True, exist_ok=True)
    seen = sorted(_seen(documents, Language.ENGLISH), key=lambda one: digest(one.document.text))
    gate = train_gate(amount_cases(seen), folder.gate, _WIDE_GATE)
    tokenizer = Tokenizer.from_pretrained(base)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder.tokenizer), pretty=False)
    # Wire news is most of the corpus; the deals of other styles are shown twice.
    again = [one for one in seen[:most] if one.source == "news/modern" and one.events]
    torch.manual_seed(schedule.seed)
    lessons = _lessons(seen[:most] + again, tokenizer, gate)
    checkpoints = _fit(Network.pretrained(base), lessons, schedule, folder)
    written = _seen(read_labels(WRITTEN_LABELS), Language.ENGLISH)
    if most is None:
        # A short last stage on the scarce styles, with some wire news to remember.
        wire = [one for one in seen if one.source == "news/reuters"]
        mixed = written + [one for one in seen if one.source != "news/reuters"] + wire[: len(wire) // 4]
        gate = train_gate(amount_cases(seen + written), folder.gate, _WIDE_GATE)
        _fit(load_encoder(folder.encoder), _lessons(mixed, tokenizer, gate), Schedule(2, rate=6e-5), folder)
        # The last epochs learn the training set too well; the mean with an earlier state finds more in new text.
        final, earlier = load_encoder(folder.encoder), checkpoints[max(2 * schedule.epochs // 3, 1)]
        final.load_state_dict({name: (weight + earlier[name]) / 2 for name, weight in final.state_dict().items()})
        save_encoder(final, folder.encoder)
    recalibrate(documents + read_labels(WRITTEN_LABELS), output, [Language.ENGLISH])


def train_student(
    documents: list[Labelled], others: list[Labelled], start: Path, output: Path, schedule: Schedule
) -> None:
    """The model that ships. The teacher in `start` reads the English documents, `others` too, which have no labels."""
    source, folders = ModelFolder(start), {language: ModelFolder(output, language) for language in Language}
    output.mkdir(parents=True, exist_ok=True)
    documents = documents + read_labels(WRITTEN_LABELS)
    english, portuguese = (_seen(documents, language) for language in Language)
    tokenizer, wide, teacher = (
        Tokenizer.from_file(str(source.tokenizer)),
        Gate.load(source.gate),
        Encoder(source.encoder),
    )
    shutil.copyfile(source.tokenizer, folders[Language.ENGLISH].tokenizer)
    gate = train_gate(amount_cases(english), folders[Language.ENGLISH].gate, _NARROW_GATE)
    labelled = [taught(example, teacher) for example in _lessons(english, tokenizer, wide)]
    unjudged = [
        taught(example, teacher) for one in english + others for example in unjudged_examples(one, tokenizer, gate)
    ]
    student = thinned(load_encoder(source.encoder), labelled, schedule)
    texts = ([one.document.text for one in part] for part in (english, portuguese))
    second = add_portuguese(student, tokenizer, next(texts), next(texts))
    second.save(str(folders[Language.PORTUGUESE].tokenizer), pretty=False)
    gate = train_gate(amount_cases(portuguese), folders[Language.PORTUGUESE].gate, _WIDE_GATE)
    epochs = mixed_epochs(labelled, unjudged, _lessons(portuguese, second, gate), schedule)
    distil(
        student,
        epochs,
        tokenizer.get_vocab_size(),
        schedule,
        lambda _: save_encoder(student, ModelFolder(output).encoder),
    )
    save_encoder(softened(student), ModelFolder(output).encoder)
    recalibrate(documents, output, list(Language))


def recalibrate(documents: list[Labelled], model: Path, languages: list[Language]) -> None:
    path = ModelFolder(model).calibration
    path.write_text("{}", encoding="utf-8")
    found = []
    for language in languages:
        extractor = TransactionExtractor(ExtractorSettings(model), language)
        found += outcomes(extractor, (one for one in documents if one.held_out and one.language == language))
    calibrate(found, path)


def tune(documents: list[Labelled], start: Path, output: Path, epochs: int) -> None:
    """The calibration stays as it is, and the gates only open: a few documents would make either worse."""
    shutil.copytree(start, output, copy_function=shutil.copyfile, dirs_exist_ok=True)
    # A few documents are repeated until they can teach, beside written ones that keep what the encoder knew.
    repeated = documents * -(-_FEWEST_DOCUMENTS // len(documents))
    reminders = sorted(read_labels(WRITTEN_LABELS), key=lambda one: digest(one.document.text))[: len(repeated) // 3]
    lessons = []
    for language in Language:
        folder = ModelFolder(output, language)
        gate = widen_gate(amount_cases([one for one in documents if one.language == language]), folder.gate)
        chosen = [one for one in repeated + reminders if one.language == language]
        lessons += _lessons(chosen, Tokenizer.from_file(str(folder.tokenizer)), gate)
    _fit(load_encoder(ModelFolder(start).encoder), lessons, Schedule(epochs, rate=1e-4), ModelFolder(output))


def _seen(documents: list[Labelled], language: Language) -> list[Labelled]:
    return [one for one in documents if not one.held_out and one.language == language]


def _lessons(documents: list[Labelled], tokenizer: Tokenizer, gate: Gate) -> list[Example]:
    return [example for one in documents for example in examples(one, tokenizer, gate)]


def _fit(
    network: Network, lessons: list[Example], schedule: Schedule, to: ModelFolder
) -> dict[int, dict[str, torch.Tensor]]:
    """Saves the encoder after each epoch, and returns those states."""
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
@click.option("--documents", type=int, help="Train only the English teacher, on this many documents.")
def main(data: Path, output: Path, base: str, epochs: int, documents: int | None) -> None:
    labelled = list(own_labels(data))
    if documents:
        train_teacher(labelled, output, Schedule(epochs), base, documents)
    else:
        train_teacher(labelled, output / "teacher", Schedule(epochs), base)
        train_student(labelled, list(unlabelled(data, labelled)), output / "teacher", output, _STUDENT)


if __name__ == "__main__":
    main()
