"""What FLAN-FinBPS learns from: questions about the reference bullets, their topics, and what they retrieve."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from tqdm import tqdm

from ..summarizers.calls.finbps import Retriever, Topic
from ..summarizers.calls.prompts import spaced, summary_prompt
from ..summarizers.calls.writer import Writer, merged_model
from .calls_adapter import quick_precision
from .calls_targets import Example

_TOPICS = 30
_KEYWORDS = 2
_QUESTIONS_A_TOPIC = 20
_LONGEST_QUESTION = 24
_ASKER = "base"
_PROMPT = (
    "Turn the statement into a question. Statement: q1 backlog $5 million. Question: what is q1 backlog? "
    "Statement: {} Question:"
)
_PERIOD = re.compile(r"\b(?:q[1-4]|fy)\b")
_NUMBER = re.compile(r"(?<![a-z\d])\d[\d.,]*")


def ask(summaries: Sequence[str]) -> list[list[str]]:
    """A question for each bullet, by FLAN-T5 as it comes. Bullets that differ only in numbers share one."""
    bullets = [[line.strip().lower() for line in summary.splitlines() if line.strip()] for summary in summaries]
    kinds = {_NUMBER.sub("0", bullet): bullet for lines in bullets for bullet in lines}
    prompts = [_PROMPT.format(bullet) for bullet in kinds.values()]
    # Left to itself, the model asks "how many" of something else.
    openings = [f"what is {''.join(_PERIOD.findall(bullet)[:1])}".strip() for bullet in kinds.values()]
    questions = Writer(merged_model(_ASKER, None)).write(prompts, _LONGEST_QUESTION, openings)
    by_kind = {kind: question.lower() for kind, question in zip(kinds, questions, strict=True)}
    return [list(filter(None, dict.fromkeys(by_kind[_NUMBER.sub("0", one)] for one in lines))) for lines in bullets]


def find_topics(questions: Sequence[Sequence[str]]) -> list[Topic]:
    """A question belongs to every topic that has one of its words as a keyword. The heaviest topic comes first."""
    counts = Counter(question for some in questions for question in some if not _NUMBER.search(question))
    counts = Counter({question: count for question, count in counts.items() if count > 1})
    if not counts:
        raise ValueError("the summaries are too few: no question comes up twice")
    vectorizer = CountVectorizer(stop_words=[*ENGLISH_STOP_WORDS, "compname"], token_pattern=r"\b[a-z]{3,}\b")
    words = vectorizer.fit_transform(counts.elements())
    weights = LatentDirichletAllocation(n_components=_TOPICS, random_state=0).fit(words).components_
    names = vectorizer.get_feature_names_out()
    topics = []
    for row in weights[np.argsort(-weights.sum(axis=1), kind="stable")]:
        keywords = [str(names[column]) for column in np.argsort(-row)[:_KEYWORDS]]
        members = [question for question, _ in counts.most_common() if {*re.findall(r"\w+", question)} & {*keywords}]
        topics += [Topic(keywords, members[:_QUESTIONS_A_TOPIC])] if members else []
    return topics


def finbps_pairs(examples: Sequence[Example], topics: list[Topic]) -> list[tuple[str, str]]:
    """The prompt that each call would get if it were new, and those of its bullets that the prompt bears out."""
    retriever = Retriever(topics)
    pairs = []
    for example in tqdm(examples, desc="retrieving", disable=None):
        with quick_precision():
            context = retriever.context(example.call)
        bullets: dict[Hashable, str] = {}
        for statement in context:
            for target in example.targets:
                if target.statement is statement and target.fact and target.text:
                    # A figure that the reference repeats under a headline is learnt once, in its plainer form.
                    figure = target.fact.quantity.size, bool(target.fact.adjusted)
                    bullets[figure] = min(bullets.get(figure, target.text), target.text, key=len)
        if bullets:
            answer = " ".join(f"{bullet}." for bullet in dict.fromkeys(bullets.values()))
            pairs.append((summary_prompt(example.call, context), spaced(answer)))
    return pairs
