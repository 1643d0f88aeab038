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
from .hub import fetch
from .lines import Bullet
from .settings import ModelMissing
from .writer import Writer

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ENCODER_FILES = (
    "config.json", "model.safetensors", "modules.json", "sentence_bert_config.json", "tokenizer.json",
    "tokenizer_config.json", "1_Pooling/config.json",
)  # fmt: skip
_INSTRUCTION = "summarize this earnings call in bullet points:"
_SENTENCES_A_QUESTION = 3
# The paper does not say how many questions a new call gets; a training call has about four.
_QUESTIONS = 4
_LONGEST_SUMMARY = 60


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
        raise ModelMissing("the finbps method needs sentence-transformers: pip install 'dealgraph[finbps]'")
    return fetch(_ENCODER, _ENCODER_FILES)


class Retriever:
    def __init__(self) -> None:
        folder = fetch_encoder()
        import torch
        from sentence_transformers import SentenceTransformer

        torch.set_num_threads(1)
        self._encoder = SentenceTransformer(str(folder), local_files_only=True)

    def embed(self, texts: Sequence[str]) -> NDArray:
        return np.asarray(self._encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False))


def context(call: Call, likeness: NDArray) -> list[Statement]:
    """`likeness` has a row a question and a column a statement. Each question's best come before any second best."""
    best = np.argsort(-likeness, axis=1, kind="stable")[:, :_SENTENCES_A_QUESTION]
    return [call.statements[place] for place in dict.fromkeys(best.T.ravel().tolist())]


def summary_prompt(statements: Sequence[Statement]) -> str:
    return " ".join([_INSTRUCTION, *(statement.sentence.text for statement in statements)])


@dataclass(frozen=True, slots=True)
class FinBps:
    topics: list[Topic]
    writer: Writer
    retriever: Retriever
    questions: dict[str, NDArray]

    @classmethod
    def load(cls, file: Path, writer: Writer) -> Self:
        topics, retriever = load_topics(file), Retriever()
        questions = list(dict.fromkeys(question for topic in topics for question in topic.questions))
        return cls(topics, writer, retriever, dict(zip(questions, retriever.embed(questions), strict=True)))

    def draft(self, call: Call) -> tuple[list[str], list[Statement]]:
        """The bullets as the paper has them, unchecked, and the sentences that they were written from."""
        words = set(re.findall(r"\w+", call.text.lower()))
        covered = [topic.questions for topic in self.topics if words.intersection(topic.words)]
        if not covered or not call.statements:
            return [], []
        sentences = self.retriever.embed([statement.sentence.text for statement in call.statements])
        likeness = {question: sentences @ vector for question, vector in self.questions.items()}
        fit = {question: row.max() for question, row in likeness.items()}
        # The topics are stored by weight, the heaviest first.
        asked = list(dict.fromkeys(max(questions, key=fit.__getitem__) for questions in covered))[:_QUESTIONS]
        statements = context(call, np.array([likeness[question] for question in asked]))
        [summary] = self.writer.write([summary_prompt(statements)], _LONGEST_SUMMARY)
        return [bullet for bullet in re.split(r"(?<!u\.s)\.(?: |$)", summary) if bullet], statements

    def summarize(self, call: Call) -> list[Bullet]:
        """Unlike the paper, keeps only the bullets that one of the retrieved sentences bears out."""
        drafts, statements = self.draft(call)
        bullets: list[Bullet] = []
        for text in drafts:
            for statement in statements:
                if not isinstance(pairs := match_facts(text, statement, call.period), str):
                    bullet = Bullet(text, statement, tuple(fact for _, fact in pairs))
                    bullets += [] if any(map(bullet.repeats, bullets)) else [bullet]
                    break
        return bullets
