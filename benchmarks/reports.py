"""Accuracy and speed of the annual report summarisers, beside the lead baseline and sumy's LexRank.

python benchmarks/reports.py DATA accuracy [--methods sections hulat1]
python benchmarks/reports.py DATA speed

Needs rouge-score and sumy.
"""

# The peers are in the `benchmark` extra, which the tests do not install.
# pyright: reportMissingImports=false

import argparse
import json
import lzma
import math
import re
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from nltk.tokenize.punkt import PunktSentenceTokenizer
from rouge_score.rouge_scorer import RougeScorer
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from dealgraph.documents.document import Document
from dealgraph.documents.readers import read_documents
from dealgraph.extractors.proper_names import leading_names
from dealgraph.summarizers.reports import METHODS, summarize_report

WORDS = 1000


class Tokenizer:
    """sumy's own needs NLTK's data, which pip does not install."""

    to_sentences = PunktSentenceTokenizer().tokenize
    to_words = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall


class SparseLexRank(LexRankSummarizer):
    """sumy's two quadratic loops as sparse products. `speed` checks that it picks what sumy picks."""

    @staticmethod
    def _compute_idf(sentences: list[list[str]]) -> dict[str, float]:
        counts = Counter(term for sentence in sentences for term in set(sentence))
        return {term: math.log(len(sentences) / (1 + count)) for term, count in counts.items()}

    def _create_matrix(self, sentences: list, threshold: float, tf_metrics: list, idf_metrics: dict) -> Any:
        rows = [{term: tf * idf_metrics[term] for term, tf in row.items()} for row in tf_metrics]
        vectors: Any = normalize(DictVectorizer().fit_transform(rows))
        links = (vectors @ vectors.T > threshold).toarray()
        return links / np.maximum(links.sum(axis=1, keepdims=True), 1)


def lexrank(document: Document, kind: type[LexRankSummarizer] = SparseLexRank) -> str:
    def within_budget(ranked: list) -> list:
        taken, spent = [], 0
        for item in ranked:
            if spent + (length := len(str(item.sentence).split())) <= WORDS:
                taken.append(item)
                spent += length
        return taken

    summarizer = kind(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return "\n".join(map(str, summarizer(PlaintextParser(document.text, Tokenizer()).document, within_budget)))


def ours(method: str) -> Callable[[Document], str]:
    return lambda document: "\n".join(
        line.text for line in summarize_report(document, method, WORDS, find_names=leading_names).lines
    )


def accuracy(file: Path, documents: list[Document], methods: list[str]) -> None:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        labels = {label["id"]: label for label in map(json.loads, lines)}
    systems = {"lead": lambda document: labels[document.id]["text"], "lexrank": lexrank}
    scorer = RougeScorer(["rouge1", "rouge2"])
    lead = None
    print("| method | ROUGE-1 | ROUGE-2 | over lead |\n|---|---|---|---|")
    for method in ["lead", *methods]:
        system = systems.get(method) or ours(method)
        scores = []
        for document in documents:
            summary = " ".join(system(document).split()[:WORDS])
            scores.append([scorer.score(reference, summary) for reference in labels[document.id]["summaries"]])
        one, two = (fmean(fmean(score[key].fmeasure for score in row) for row in scores) for key in scorer.rouge_types)
        lead = lead or two
        print(f"| {method} | {one:.3f} | {two:.3f} | {two / lead:.2f} |", flush=True)


def timed(system: Callable[[Document], str], document: Document) -> tuple[float, str]:
    start = time.process_time()
    summary = system(document)
    return time.process_time() - start, summary


def speed(documents: list[Document]) -> None:
    report, *others = sorted(documents, key=lambda document: abs(len(document.text.split()) - 60_000))
    tenfold = replace(report, text="\n".join(document.text for document in [report, *others[:9]]))
    print("| method | words | CPU seconds | peak MB |\n|---|---|---|---|")
    for method, document in [*((method, report) for method in METHODS), (METHODS[0], tenfold)]:
        system = ours(method)
        seconds = min(timed(system, document)[0] for _ in range(2))
        tracemalloc.start()
        system(document)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {method} | {len(document.text.split()):,} | {seconds:.2f} | {peak / 1e6:.0f} |", flush=True)
    seconds, summary = timed(lambda document: lexrank(document, LexRankSummarizer), report)
    print(f"| sumy's LexRank | {len(report.text.split()):,} | {seconds:.2f} | |")
    print("The sparse LexRank picks the same sentences:", summary == lexrank(report))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("--methods", nargs="+", choices=[*METHODS, "lexrank"], default=[*METHODS, "lexrank"])
    arguments = parser.parse_args()
    dev = arguments.data / "reports" / "dev.jsonl.xz"
    reports = [document for document in read_documents([dev]) if isinstance(document, Document)]
    if arguments.measure == "speed":
        speed(reports)
    else:
        accuracy(dev, reports, arguments.methods)
