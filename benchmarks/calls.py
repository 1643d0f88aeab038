"""Accuracy, consistency and speed of the earnings call summarisers, on ECTSum's validation calls.

python benchmarks/calls.py DATA accuracy [--systems bullets finbps] [--model FOLDER] [--size base]
python benchmarks/calls.py DATA consistency
python benchmarks/calls.py DATA speed
python benchmarks/calls.py DATA read [--calls 110 --skip 52]

Needs rouge-score and the `train` extra.
"""

# rouge-score is in the `benchmark` extra, which the tests do not install.
# pyright: reportMissingImports=false

import argparse
import json
import lzma
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from dealgraph.documents.document import Document, DocumentKind
from dealgraph.documents.readers import read_documents
from dealgraph.documents.summary import Summary
from dealgraph.extractors.issuer import issuer_of
from dealgraph.summarizers.calls import SHIPPED_MODEL, CallSettings, prepare, summarize_calls
from dealgraph.summarizers.calls.bullets import LONGEST_BULLET, choose, worth_drafting
from dealgraph.summarizers.calls.call import read_call
from dealgraph.summarizers.calls.finbps import FinBps
from dealgraph.summarizers.calls.prompts import bullet_prompt
from dealgraph.summarizers.calls.ranker import Ranker
from dealgraph.summarizers.calls.settings import TRUST_FILE
from dealgraph.summarizers.calls.trust import Trust
from dealgraph.summarizers.calls.writer import Writer, load_tokenizer, merged_model

SYSTEMS = ("bullets", "rules-only", "drafts-unchecked", "finbps", "finbps-unchecked")
NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")


def summarize(documents: Sequence[Document], settings: CallSettings) -> list[Summary]:
    return summarize_calls([(document, issuer_of(document)) for document in documents], settings)


def writer_for(settings: CallSettings) -> Writer:
    return Writer(merged_model(settings.size(), settings.adapter))


def system(name: str, settings: CallSettings) -> Callable[[Document], list[str]]:
    if name in ("bullets", "finbps"):
        return lambda one: [line.text for line in summarize([one], replace(settings, call_method=name))[0].lines]
    trust = Trust.load(SHIPPED_MODEL / TRUST_FILE)
    if name == "finbps-unchecked":
        paper = replace(settings, call_method="finbps")
        finbps = FinBps.load(paper.selector, writer_for(paper), trust)
        return lambda document: finbps.draft(read_call(document))[0]
    ranker, writer = Ranker.load(settings.selector), writer_for(settings)

    def ablated(document: Document) -> list[str]:
        call = read_call(document)
        ranked = ranker.rank(call)
        if name == "rules-only":
            return [bullet.text for bullet in choose(call, ranked, {}, ranker, trust)]
        best = [one for place, (one, chance) in enumerate(ranked) if chance >= 0.2 or place < 2]
        prompts = [bullet_prompt(call, one.statement, one.fact) for one in best if one.fact]
        return list(dict.fromkeys(writer.write(prompts, LONGEST_BULLET)))

    return ablated


def numbers(text: str) -> set[float]:
    """Years aside."""
    return {float(digits.replace(",", "")) for digits in NUMBER.findall(text)} - set(range(1990, 2041))


def accuracy(documents: list[Document], references: list[str], names: list[str], settings: CallSettings) -> None:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    print("| system | ROUGE-1 | ROUGE-2 | ROUGE-L | numbers in source | bullets |\n|---|---|---|---|---|---|")
    for name in names:
        rows = []
        for document, reference, bullets in zip(
            documents, references, map(system(name, settings), documents), strict=True
        ):
            one, two, longest = scorer.score(reference, "\n".join(bullets)).values()
            # ECTSum's authors used py-rouge, whose ROUGE-L has this exponent.
            precision, recall = longest.precision ** (1 / 1.2), longest.recall ** (1 / 1.2)
            used = numbers(" ".join(bullets))
            found = 1 - len(used - numbers(document.text)) / max(len(used), 1)
            rows.append(
                (one.fmeasure, two.fmeasure, 2 * precision * recall / (precision + recall or 1), found, len(bullets))
            )
        *scores, length = map(fmean, zip(*rows, strict=True))
        print(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} | {length:.1f} |", flush=True)


def consistency(documents: list[Document], references: list[str], settings: CallSettings) -> None:
    """BERTScore from roberta-base's tenth layer, unscaled; and whether each bullet's evidence entails it."""
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    summaries = summarize(documents, settings)
    tokenizer: Any = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    encoder = AutoModel.from_pretrained("FacebookAI/roberta-base", num_hidden_layers=10)

    def embedded(text: str) -> Any:
        states = encoder(**tokenizer(" ".join(text.lower().split()), return_tensors="pt", truncation=True))
        return torch.nn.functional.normalize(states.last_hidden_state[0], dim=1)

    scores = []
    for summary, reference in zip(summaries, references, strict=True):
        likeness = embedded(" ".join(line.text for line in summary.lines)) @ embedded(reference).T
        precision, recall = likeness.amax(1)[1:-1].mean(), likeness.amax(0)[1:-1].mean()
        scores.append(float(2 * precision * recall / (precision + recall)) if summary.lines else 0.0)
    print(f"BERTScore F1: {fmean(scores):.3f}", flush=True)

    tokenizer = AutoTokenizer.from_pretrained("facebook/bart-large-mnli")
    judge = AutoModelForSequenceClassification.from_pretrained("facebook/bart-large-mnli", dtype=torch.bfloat16)
    pairs = []
    for document, summary in zip(documents, summaries, strict=True):
        # A sentence seldom repeats the call's own period, and the judge does not know the wire services' "Sees".
        heading = f"These are the results for {summary.period}. " if summary.period else ""
        for line in summary.lines:
            passage = " ".join(span.of(document.text) for span in sorted(line.evidence))
            pairs.append((heading + passage, re.sub(r"^Sees\b", "We expect", line.text)))
    sample = random.Random(0).sample(pairs, min(len(pairs), 300))
    verdicts = torch.cat([judge(**tokenizer(*pair, return_tensors="pt")).logits.float().softmax(1) for pair in sample])
    for label in ("entailment", "contradiction"):
        column = judge.config.label2id[label]
        share = (verdicts.argmax(1) == column).float().mean()
        print(
            f"NLI {label}, of {len(sample)} bullets: mean {verdicts[:, column].mean():.3f}, likeliest for {share:.1%}"
        )


def speed(documents: list[Document], transcript: Path, settings: CallSettings) -> None:
    prepare(settings)
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "dealgraph.app", "summarize", transcript], check=True, capture_output=True)
    print(f"one full transcript from a cold start: {time.perf_counter() - start:.1f} s")
    summarize(documents[:1], settings)
    transcripts = [one for one in read_documents([transcript.parent]) if isinstance(one, Document)]
    for name, batch in (("ECTSum", documents[:60]), ("full transcripts", transcripts)):
        start = time.process_time()
        summarize(batch, settings)
        print(f"{name}, in a batch on one core: {(time.process_time() - start) / len(batch):.2f} s a call")
    writer, prompts = writer_for(settings), prompts_of(documents[:24], settings)
    start = time.process_time()
    ours = [draft for some in prompts for draft in writer.write(some, LONGEST_BULLET)]
    print(f"generation alone, CTranslate2: {(time.process_time() - start) / len(prompts):.2f} s a call")
    seconds, theirs = with_transformers([prompt for some in prompts for prompt in some], settings)
    print(f"generation alone, transformers: {seconds / len(prompts):.2f} s a call")
    print(f"drafts that are the same: {fmean(one == two for one, two in zip(ours, theirs, strict=True)):.0%}")


def prompts_of(documents: list[Document], settings: CallSettings) -> list[list[str]]:
    ranker = Ranker.load(settings.selector)
    return [
        [bullet_prompt(call, one.statement, one.fact) for one in worth_drafting(ranker.rank(call)) if one.fact]
        for call in map(read_call, documents)
    ]


def with_transformers(prompts: list[str], settings: CallSettings) -> tuple[float, list[str]]:
    """The same model with its adapter merged, on one thread, in batches of 32 sorted by length."""
    import torch

    from dealgraph.summarizers.calls.hub import fetch_base
    from dealgraph.training.calls_adapter import load_model

    torch.set_num_threads(1)
    model = load_model(settings.size(), 0, (), settings.adapter).merge_and_unload().eval()
    tokenizer = load_tokenizer(fetch_base(settings.size()))
    tokenizer.enable_padding()
    ordered, drafts = sorted(set(prompts), key=len), {}
    start = time.process_time()
    for first in range(0, len(ordered), 32):
        batch = ordered[first : first + 32]
        ids = torch.tensor([encoding.ids for encoding in tokenizer.encode_batch(batch)])
        answers = model.generate(input_ids=ids, attention_mask=ids != 0, max_new_tokens=LONGEST_BULLET)
        drafts |= dict(zip(batch, tokenizer.decode_batch(answers.tolist()), strict=True))
    return time.process_time() - start, [drafts[prompt].strip().replace(" %", "%") for prompt in prompts]


def read(documents: list[Document], settings: CallSettings) -> None:
    """Prints bullets beside their evidence, to be judged by reading."""
    for document, summary in zip(documents, summarize(documents, settings), strict=True):
        print(f"\n{document.id} ({summary.period})")
        for line in summary.lines:
            print(f"- {line.text}", *(f"    {span.of(document.text)}" for span in line.evidence), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["accuracy", "consistency", "speed", "read"])
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--size")
    parser.add_argument("--calls", type=int, help="a seeded sample of this many")
    parser.add_argument("--skip", type=int, default=0, help="without the first so many of the sample")
    arguments = parser.parse_args()
    file = arguments.data / "calls" / "val.jsonl.xz"
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        labels = {label["id"]: label["summary"] for label in map(json.loads, lines)}
    val = [replace(one, kind=DocumentKind.CALL) for one in read_documents([file]) if isinstance(one, Document)]
    val = random.Random(0).sample(val, arguments.calls)[arguments.skip :] if arguments.calls else val
    chosen = CallSettings(calls_model=arguments.model, model_size=arguments.size)
    match arguments.measure:
        case "accuracy":
            accuracy(val, [labels[one.id] for one in val], arguments.systems, chosen)
        case "consistency":
            consistency(val, [labels[one.id] for one in val], chosen)
        case "speed":
            speed(val, arguments.data / "files" / "transcripts" / "fool_helen_of_troy_q1_2021.html", chosen)
        case _:
            read(val, chosen)
