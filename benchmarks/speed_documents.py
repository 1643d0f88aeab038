"""For speed.py: the features that read documents."""

import runpy
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import speed_peers
from running import PROGRAM, Run, timed
from speed_peers import texts_of
from speed_trial import CORES, Timing, Trial, clocked, warm

from dealgraph import app

_WARM_ARTICLES = 50


class Peer(NamedTuple):
    name: str
    command: Callable[[Path, int], tuple[object, ...]]  # for a file and a number of processes
    seconds_of: Callable[[str], float]  # for a text, in this process


def library(name: str, key: str, *model: Path) -> Peer:
    return Peer(
        name,
        lambda file, processes: (sys.executable, speed_peers.__file__, key, file, processes, *model),
        lambda text: clocked(speed_peers.PEERS[key], [text], *model),
    )


def whole_parse(trial: Trial) -> Peer:
    return library("spaCy", "spacy", trial.peer_model)


def recipe(trial: Trial) -> Peer:
    script = trial.data.parent / "recipe_peer.py"
    parts = runpy.run_path(str(script))
    splitter = parts["spacy"].blank("en")
    splitter.add_pipe("sentencizer")

    def deals(text: str) -> list[object]:
        priced = (sentence.text for sentence in splitter(text).sents if parts["MONEY"].search(sentence.text))
        parsed = speed_peers.pipeline(trial.peer_model).pipe(priced)
        return [deal for one in parsed for deal in parts["deals_in"](one, {"id": "text", "published": None})]

    return Peer(
        "recipe", lambda *arguments: (sys.executable, script, trial.peer_model, *arguments), partial(clocked, deals)
    )


def one_by_command(trial: Trial, corpus: str, peer: Peer, run: Callable[[Path], Run]) -> Timing:
    files = trial.singles(corpus)
    turns = [(run(file).seconds, trial.once(*peer.command(file, 1)).seconds) for file in files]
    ours, theirs = map(median, zip(*turns, strict=True))
    return Timing("command", f"1 {corpus[:-1]}", ours, peer.name, theirs)


def one_by_python(trial: Trial, corpus: str, peer: Peer, work: Callable[[str], object]) -> Timing:
    size = min(_WARM_ARTICLES, trial.articles) if corpus == "articles" else trial.rounds
    texts = texts_of(trial.drawn(corpus, size + 1))
    ours, theirs = warm(partial(clocked, work), texts), warm(peer.seconds_of, texts)
    return Timing("Python", f"1 {corpus[:-1]}", ours, peer.name, theirs)


def many(trial: Trial, corpus: str, peer: Peer, through: str, seconds: float, megabytes: float | None = None) -> Timing:
    size = getattr(trial, corpus)
    theirs = trial.once(*peer.command(trial.drawn(corpus, size), CORES))
    return Timing(through, corpus, seconds, peer.name, theirs.seconds, size, megabytes)


def storeless(trial: Trial, corpus: str, peer: Peer, work: Callable[[str], object], *command: str) -> Iterator[Timing]:
    run = partial(timed, PROGRAM, *command)
    yield one_by_python(trial, corpus, peer, work)  # first, as it fetches what a first use needs
    yield one_by_command(trial, corpus, peer, run)
    whole = run(trial.drawn(corpus, getattr(trial, corpus)))
    yield many(trial, corpus, peer, "command", whole.seconds, whole.megabytes)


def start_up(trial: Trial) -> Iterator[Timing]:
    ours, theirs = (trial.short(program, "--help") for program in (PROGRAM, PROGRAM.with_name("spacy")))
    yield Timing("command", "`--help`", ours, "spaCy", theirs)
    imports = "from dealgraph.app import extract", "import spacy"
    ours, theirs = (trial.short(sys.executable, "-c", line) for line in imports)
    yield Timing("Python", "the import", ours, "spaCy", theirs)


def ingest_deals(trial: Trial) -> Iterator[Timing]:
    run = partial(trial.ingest, "--only", "deals")
    peer, file = recipe(trial), trial.drawn("articles", trial.articles)
    yield one_by_command(trial, "articles", peer, run)
    whole = run(file)
    yield many(trial, "articles", peer, "command", whole.seconds, whole.megabytes)
    seconds = clocked(app.open_store(trial.new_path()).ingest, file, only=["deals"])
    yield many(trial, "articles", peer, "Python", seconds)


def ingest(trial: Trial) -> Iterator[Timing]:
    peer, (store, whole) = whole_parse(trial), trial.ingested
    yield one_by_command(trial, "articles", peer, trial.ingest)
    yield many(trial, "articles", peer, "command", whole.seconds, whole.megabytes)
    again = timed(PROGRAM, "ingest", trial.drawn("articles", trial.articles), "--store", store)
    yield Timing("command", "articles, unchanged", again.seconds, size=trial.articles)
    print(f"The store takes {sum(f.stat().st_size for f in store.rglob('*') if f.is_file()) / 1e6:,.0f} MB.")


def extract(trial: Trial) -> Iterator[Timing]:
    return storeless(trial, "articles", recipe(trial), app.extract, "extract")


def relations(trial: Trial) -> Iterator[Timing]:
    return storeless(trial, "articles", whole_parse(trial), app.relations, "relations")


def summaries(trial: Trial, kind: str, peer: Peer) -> Iterator[Timing]:
    return storeless(trial, f"{kind}s", peer, partial(app.summarize, kind=kind), "summarize", "--kind", kind)


_TRANSFORMERS = library("transformers", "transformers")._replace(seconds_of=lambda text: speed_peers.generate([text]))
FEATURES: dict[str, Callable[[Trial], Iterator[Timing]]] = {
    "start-up": start_up,
    "ingest-deals": ingest_deals,
    "ingest": ingest,
    "extract": extract,
    "relations": relations,
    "reports": partial(summaries, kind="report", peer=library("sparse LexRank", "lexrank")),
    "calls": partial(summaries, kind="call", peer=_TRANSFORMERS),
}
