"""HULAT's knowledge of the reference summaries: skip-gram embeddings, their gold-standard vector, and keywords."""

from collections.abc import Sequence

import numpy as np
from gensim.models import Word2Vec
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from ..documents.cleaning import clean_text
from ..documents.wrapping import unwrap
from ..summarizers.annual.hulat import narrative
from ..summarizers.annual.outline import Outline
from ..summarizers.annual.weights import pack_words

_DIMENSIONS = 300
_VOCABULARY = 6_000
_KEYWORDS = 50


def train_hulat(summaries: Sequence[str]) -> dict[str, NDArray]:
    texts = [_sentences(summary) for summary in summaries]
    sentences = [sentence for text in texts for sentence in text]
    if not sentences:
        raise ValueError("no summary holds a whole English sentence")
    vectors = Word2Vec(
        sentences, sg=1, vector_size=_DIMENSIONS, min_count=1, max_final_vocab=_VOCABULARY, epochs=3, workers=1, seed=0
    ).wv
    counts = np.array([vectors.get_vecattr(word, "count") for word in vectors.index_to_key], dtype=np.float32)
    scales = np.abs(vectors.vectors).max(axis=1) / 127
    return {
        "words": pack_words(map(str, vectors.index_to_key)),
        "embeddings": np.round(vectors.vectors / scales[:, None]).astype(np.int8),
        "scales": scales,
        # Words add up to sentences, sentences to summaries, and summaries to one vector.
        "gold": counts @ vectors.vectors,
        "keywords": pack_words(_keywords([" ".join(word for sentence in text for word in sentence) for text in texts])),
    }


def _sentences(summary: str) -> list[list[str]]:
    pieces = narrative(Outline(unwrap(clean_text(summary))).pieces)
    words = ([term for term in piece.terms if term.isalpha() and len(term) > 1] for piece in pieces)
    return [content for sentence in words if (content := [word for word in sentence if word not in ENGLISH_STOP_WORDS])]


def _keywords(texts: Sequence[str]) -> list[str]:
    """The words and pairs of words with the highest TF-IDF over all summaries."""
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), max_features=20_000)
    totals = np.asarray(vectorizer.fit_transform(texts).sum(axis=0)).ravel()  # pyright: ignore[reportAttributeAccessIssue]
    return [str(word) for word in vectorizer.get_feature_names_out()[np.argsort(-totals, kind="stable")[:_KEYWORDS]]]
