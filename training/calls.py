"""Trains the earnings call summarisers on pairs of a call and its bullets.

python -m dealgraph.training.calls FILE OUTPUT [--method finbps] [--size base] [--epochs N]
"""

import argparse
import importlib.util
import json
import random
import shutil
import sys
from dataclasses import asdict
from pathlib import Path

import msgspec
from safetensors.numpy import save

from ..documents.cleaning import make_document
from ..documents.document import DocumentKind
from ..extractors.issuer import issuer_of
from ..summarizers.calls.call import read_call
from ..summarizers.calls.prompts import bullet_prompt, spaced
from ..summarizers.calls.settings import (
    METHODS,
    RANKER_FILE,
    SHIPPED_MODEL,
    SIZES,
    TOPICS_FILE,
    CallSettings,
    ModelMissing,
    adapter_file,
)
from .calls_targets import Example, make_example
from .json_lines import placed_lines

_EPOCHS = 3
_RANK = 4
_ALL_LAYERS = ("q", "k", "v", "o", "wi_0", "wi_1", "wo")
# With fewer calls whose bullets are found in them, a new ranker is worse than the shipped one.
_FEWEST_FOR_RANKER = 300
# Questions are slow to generate, and those of more calls only repeat them.
_MOST_ASKED = 600


class _Pair(msgspec.Struct):
    text: str
    summary: str
    title: str | None = None


def tune(file: Path, output: Path, epochs: int | None = None, size: str | None = None) -> None:
    """Reads JSON Lines of `{text, summary}`, a bullet a line, and writes a model that starts from the shipped one.

    Raises `ValueError`, with the file and the line, for bad input, and `ModelMissing`; then nothing is written.
    """
    size = size or CallSettings().size()
    examples = _read_examples(file, output, size)
    start = adapter_file(SHIPPED_MODEL, METHODS[0], size)
    _train_bullets(examples, output, size, epochs or _EPOCHS, start if start.is_file() else None)
    # So that the folder serves every method, as the shipped one does.
    for shipped in [SHIPPED_MODEL / TOPICS_FILE, *SHIPPED_MODEL.glob("finbps-*")]:
        shutil.copyfile(shipped, output / shipped.name)


def train(file: Path, output: Path, method: str, size: str, epochs: int) -> None:
    """Makes one method's files anew. `finbps` starts from the `bullets` adapter in `output`, if there is one."""
    examples = _read_examples(file, output, size)
    if method == "finbps":
        _train_finbps(examples, output, size, epochs)
    else:
        _train_bullets(examples, output, size, epochs, None)


def _read_examples(file: Path, output: Path, size: str) -> list[Example]:
    if size not in SIZES:
        raise ValueError(f"{size!r} is no model size; choose from {', '.join(SIZES)}")
    if output.exists() and not output.is_dir():
        raise ValueError(f"{output} is a file, and a model is a folder")
    if not all(map(importlib.util.find_spec, ("peft", "sklearn", "torch"))):
        raise ModelMissing('training needs `pip install ".[train]"` in the project')
    examples = []
    for place, line in placed_lines(file):
        try:
            pair = msgspec.json.decode(line, type=_Pair)
            document = make_document(pair.text, title=pair.title, kind=DocumentKind.CALL)
            examples.append(make_example(read_call(document, issuer_of(document)), pair.summary))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error
    if not any(target.text for example in examples for target in example.targets):
        raise ValueError(f"{file}: no bullet in it says what a sentence of its call says, so there is nothing to learn")
    return examples


def _train_bullets(examples: list[Example], output: Path, size: str, epochs: int, start: Path | None) -> None:
    from .calls_adapter import load_model, train_adapter
    from .calls_ranker import train_ranker

    pairs = {
        bullet_prompt(example.call, target.statement, target.fact): spaced(target.text)
        for example in examples
        for target in example.targets
        if target.fact and target.text
    }
    model = load_model(size, _RANK, _ALL_LAYERS, start)
    output.mkdir(parents=True, exist_ok=True)
    print(f"{len(pairs):,} passages of {len(examples):,} calls bear out a bullet.", file=sys.stderr)
    if sum(bool(example.targets) for example in examples) >= _FEWEST_FOR_RANKER:
        (output / RANKER_FILE).write_bytes(save(train_ranker(examples).arrays()))
    else:
        print(f"The shipped ranker is kept: a new one needs {_FEWEST_FOR_RANKER} calls.", file=sys.stderr)
        (output / RANKER_FILE).write_bytes((SHIPPED_MODEL / RANKER_FILE).read_bytes())
    file = adapter_file(output, METHODS[0], size)
    train_adapter(model, size, list(pairs.items()), file, epochs, learning_rate=1e-3 if start else 3e-3)


def _train_finbps(examples: list[Example], output: Path, size: str, epochs: int) -> None:
    from .calls_adapter import load_model, train_adapter
    from .calls_finbps import ask, finbps_pairs, find_topics

    asked = random.Random(0).sample(examples, min(len(examples), _MOST_ASKED))
    topics = find_topics(ask([example.summary for example in asked]))
    pairs = finbps_pairs(examples, topics)
    output.mkdir(parents=True, exist_ok=True)
    (output / TOPICS_FILE).write_text(json.dumps([*map(asdict, topics)], indent=0) + "\n", encoding="utf-8")
    # Whole summaries are too few for a small model to learn from them alone how a figure is worded.
    start = adapter_file(output, METHODS[0], size)
    model = load_model(size, _RANK, _ALL_LAYERS, start if start.is_file() else None)
    train_adapter(model, size, pairs, adapter_file(output, "finbps", size), epochs, learning_rate=3e-3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    parser.add_argument("--size", choices=SIZES, default=SIZES[0])
    parser.add_argument("--epochs", type=int, default=_EPOCHS)
    train(**vars(parser.parse_args()))
