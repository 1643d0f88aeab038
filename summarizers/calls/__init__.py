"""An earnings call in a few bullets, each checked against the passage that it cites. See docs/calls.md.

This module is the way in, and is light to import.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from ...documents.document import Document
from ...documents.summary import Summary
from .settings import DEFAULT_METHOD, METHODS, SHIPPED_MODEL, SIZES, TRUST_FILE, CallSettings, ModelMissing

if TYPE_CHECKING:
    from .call import Call
    from .lines import Bullet

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "SHIPPED_MODEL",
    "SIZES",
    "CallSettings",
    "ModelMissing",
    "prepare",
    "summarize_calls",
]


def summarize_calls(calls: Sequence[tuple[Document, str | None]], settings: CallSettings) -> list[Summary]:
    """A summary for each call and its company's name. Each is made alone, so its batch cannot change it.

    A call in which nothing passes the checks has no lines. Raises what `prepare` does.
    """
    from .call import read_call
    from .lines import make_lines

    summaries = []
    for document, company in calls:
        call = read_call(document, company)
        bullets = _summarizer(settings, settings.version())(call)
        summaries.append(Summary(settings.call_method, make_lines(bullets, call, company), call.period))
    return summaries


def prepare(settings: CallSettings) -> None:
    """Fetches and caches what the settings need, with progress on standard error; quick once that is done.

    Raises `ModelMissing` without a network or a needed extra, and `ValueError` for a wrong setting or model.
    """
    settings.version()
    from .writer import merged_model

    if settings.call_method == "finbps":
        from .finbps import fetch_encoder

        fetch_encoder()
    merged_model(settings.size(), settings.adapter)


@lru_cache(maxsize=2)
def _summarizer(settings: CallSettings, _version: str) -> Callable[["Call"], list["Bullet"]]:
    from .trust import Trust
    from .writer import Writer, merged_model

    prepare(settings)
    writer = Writer(merged_model(settings.size(), settings.adapter))
    trust = Trust.load(SHIPPED_MODEL / TRUST_FILE)
    if settings.call_method == "finbps":
        from .finbps import FinBps

        return FinBps.load(settings.selector, writer, trust).summarize
    from .bullets import summarize
    from .ranker import Ranker

    return partial(summarize, ranker=Ranker.load(settings.selector), trust=trust, writer=writer)
