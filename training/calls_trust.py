"""Fits the model that says how far to trust the rules' reading of a figure.

python -m dealgraph.training.calls_trust DATA/calls/train.jsonl.xz OUTPUT
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from ..documents.cleaning import make_document
from ..documents.document import DocumentKind
from ..summarizers.calls.call import Call, read_call
from ..summarizers.calls.checks import match_facts
from ..summarizers.calls.doubts import doubt_features
from ..summarizers.calls.features import Candidate, find_candidates
from ..summarizers.calls.settings import TRUST_FILE
from ..summarizers.calls.trust import Trust
from .calls_ranker import booster, fit_words, flattened
from .json_lines import placed_lines

# For each judged bullet: its `call`, the offset `at` of its figure, the `bullet`, the `verdict`, and any `correction`.
LABELS = Path(__file__).parent / "labels" / "bullets.jsonl.xz"
Judged = tuple[Call, dict[Candidate, bool]]


def judged_calls(file: Path, labels: Path = LABELS) -> list[Judged]:
    verdicts: dict[str, dict[int, list[dict]]] = defaultdict(lambda: defaultdict(list))
    for _, line in placed_lines(labels):
        label = json.loads(line)
        verdicts[label["call"]][label["at"]].append(label)
    judged = []
    for _, line in placed_lines(file):
        row = json.loads(line)
        if own := verdicts.get(row["id"]):
            call = read_call(make_document(row["text"], kind=DocumentKind.CALL))
            readings = {one: _is_right(call, one, own) for one in find_candidates(call)}
            judged.append((call, {one: is_right for one, is_right in readings.items() if is_right is not None}))
    return [one for one in judged if one[1]]


def _is_right(call: Call, candidate: Candidate, verdicts: dict[int, list[dict]]) -> bool | None:
    """A verdict holds for whichever reading lets its bullet pass, so it outlives changes to the rules."""
    _, statement, fact = candidate

    def passes(bullet: str | None) -> bool:
        return bool(bullet) and not isinstance(match_facts(bullet, statement, call.period), str)

    for label in reversed(verdicts.get(statement.span.start + fact.quantity.start, []) if fact else []):
        if passes(label["correction"]):
            return True
        if passes(label["bullet"]):
            return label["verdict"] == "ok"
    return None


def train_trust(judged: Sequence[Judged]) -> Trust:
    is_right = np.array([verdict for _, verdicts in judged for verdict in verdicts.values()])
    words, scores = fit_words([(call, list(verdicts)) for call, verdicts in judged], is_right)
    ends = pairwise(np.cumsum([0, *(len(verdicts) for _, verdicts in judged)]))
    table = np.vstack(
        [
            doubt_features(call, list(verdicts), scores[start:end])
            for (call, verdicts), (start, end) in zip(judged, ends, strict=True)
        ]
    )
    return Trust(words, flattened(booster(0.03, 250).set_params(max_features=0.15).fit(table, is_right)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    calls = judged_calls(arguments.file)
    print(f"{sum(len(verdicts) for _, verdicts in calls):,} judged figures of {len(calls):,} calls", file=sys.stderr)
    (arguments.output / TRUST_FILE).write_bytes(save(train_trust(calls).arrays()))
