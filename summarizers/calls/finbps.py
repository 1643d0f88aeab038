"""FLAN-FinBPS: topics choose questions, questions retrieve sentences, and FLAN-T5 writes all the bullets at once."""

import importlib.util
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .call import Call, Statement
from .checks import match_facts
from .features import Candidate
from .hub import fetch
from .lines import Bullet
from .prompts import summary_prompt
from .settings import ModelMissing
from .trust import Trust
from .writer import Writer

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ENCODER_FILES = (
    "config.json", "model.safetensors", "modules.json", "sentence_bert_config.json", "tokenizer.json",
    "tokenizer_config.json", "1_Pooling/config.json",
)  # fmt: skip
_SENTENCES_A_QUESTION = 3
# The paper does not say how many questions a new call gets.
_QUESTIONS = 8
_MOST_WORDS = 170
# The model has learnt only the bullets that its sentences bear out, and left to itself stops too soon.
_SHORTEST_SUMMARY, _LONGEST_SUMMARY = 50, 100
_LEAST_TRUST = 0.8


@dataclass(frozen=True, slots=True)
class Topic:
    words: list[str]
    questions: list[str]


def load_topics(file: Path) -> list[Topic]:
    try:
        return [Topic(**topic) for topic in json.loads(file.read_bytes())]
    except (OSError, ValueError, TypeError) as error:
        raise ValueError(f"{file} holds no topics from `dealgraph train calls`: {error}") from error


def fetch_encoder() -> Path:
    if importlib.util.find_spec("sentence_transformers") is None:
        raise ModelMissing('the finbps method needs `pip install ".[finbps]"` in the project')
    return fetch(_ENCODER, _ENCODER_FILES)


class Retriever:
    """The extractive phase. It looks only at sentences with a figure, since no other bullet could be checked."""

    def __init__(self, topics: list[Topic]) -> None:
        folder = fetch_encoder()
        from sentence_transformers import SentenceTransformer
        from transformers import logging

        logging.disable_progress_bar()
        self._encoder = SentenceTransformer(str(folder), local_files_only=True)
        self._topics = topics
        questions = list(dict.fromkeys(question for topic in topics for question in topic.questions))
        self._questions = dict(zip(questions, self._embed(questions), strict=True))

    def context(self, call: Call) -> list[Statement]:
        """Each question's best sentence comes before any second best, as far as the model has room."""
        words = set(re.findall(r"\w+", call.text.lower()))
        covered = [topic for topic in self._topics if words.intersection(topic.words)]
        statements = [one for one in call.statements if any(fact.quantity.unit for fact in one.facts)]
        if not covered or not statements:
            return []
        sentences = self._embed([statement.sentence.text for statement in statements])
        unasked = {question: sentences @ vector for question, vector in self._questions.items()}
        likeness = []
        # The topics are stored by weight, the heaviest first.
        for topic in covered:
            if questions := [question for question in topic.questions if question in unasked]:
                likeness.append(unasked.pop(max(questions, key=lambda question: unasked[question].max())))
        best = np.argsort(-np.array(likeness[:_QUESTIONS]), axis=1, kind="stable")[:, :_SENTENCES_A_QUESTION]
        context, room = [], _MOST_WORDS
        for place in dict.fromkeys(best.T.ravel().tolist()):
            if (length := len(statements[place].sentence.text.split())) <= room:
                context.append(statements[place])
                room -= length
        return context

    def _embed(self, texts: Sequence[str]) -> NDArray:
        return np.asarray(self._encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False))


@dataclass(frozen=True, slots=True)
class FinBps:
    retriever: Retriever
    writer: Writer
    trust: Trust

    @classmethod
    def load(cls, file: Path, writer: Writer, trust: Trust) -> Self:
        retriever = Retriever(load_topics(file))
        import torch

        torch.set_num_threads(1)
        return cls(retriever, writer, trust)

    def draft(self, call: Call) -> tuple[list[str], list[Statement]]:
        """The bullets as the paper has them, unchecked, and the sentences that they were written from."""
        if not (statements := self.retriever.context(call)):
            return [], []
        [summary] = self.writer.write([summary_prompt(call, statements)], _LONGEST_SUMMARY, shortest=_SHORTEST_SUMMARY)
        return [bullet for bullet in re.split(r"(?<!u\.s)\.(?: |$)", summary) if bullet], statements

    def summarize(self, call: Call) -> list[Bullet]:
        """Unlike the paper, keeps only the bullets that one of the retrieved sentences bears out."""
        drafts, statements = self.draft(call)
        bullets: list[Bullet] = []
        for text in drafts:
            bullet = next(filter(None, (self._checked(call, statement, text) for statement in statements)), None)
            bullets += [bullet] if bullet and not any(map(bullet.repeats, bullets)) else []
        return bullets

    def _checked(self, call: Call, statement: Statement, text: str) -> Bullet | None:
        pairs = match_facts(text, statement, call.period)
        if isinstance(pairs, str):
            return None
        facts = tuple(fact for _, fact in pairs)
        figures = [Candidate(call.statements.index(statement), statement, fact) for fact in facts]
        is_trusted = max(self.trust.chances(call, figures), default=0) >= _LEAST_TRUST
        return Bullet(text, statement, facts) if is_trusted else None
