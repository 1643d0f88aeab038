"""An annual report in about 1,000 of its own words. See docs/reports.md."""

import hashlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..documents.document import Document
from ..documents.summary import Summary

if TYPE_CHECKING:
    from .annual.hulat import Hulat
    from .annual.network import Network

METHODS = ("sections", "hulat1", "hulat2")
SHIPPED_MODEL = Path(__file__).parent / "models" / "reports"
NETWORK_FILE = "network.npz"
HULAT_FILE = "hulat.npz"
# Goes up whenever the code would summarise the same text differently with the same weights.
_REVISION = 1


def summarize_report(
    document: Document,
    method: str = METHODS[0],
    words: int = 1000,
    model: Path | None = None,
    *,
    find_names: Callable[[str], Sequence[str]] | None = None,
) -> Summary:
    """At most `words` words, in reading order. A report without one whole sentence gives no lines.

    `hulat2` needs `find_names`, which lists a text's proper names, the most important first; the others ignore it.
    Raises `ValueError` for a wrong setting or model.
    """
    from .annual.narrative import narrate
    from .annual.outline import Outline

    weights = _weights(method, words, model)
    if method == "hulat2" and find_names is None:
        raise ValueError("hulat2 needs find_names, such as dealgraph.extractors.proper_names.leading_names")
    outline = Outline(document.text)
    if method == "sections":
        return Summary(method, tuple(narrate(document.text, outline, _network(*weights), words)))
    lines = _hulat(*weights).summarize(outline, words, find_names if method == "hulat2" else None)
    return Summary(method, tuple(lines))


def version(method: str = METHODS[0], words: int = 1000, model: Path | None = None) -> str:
    """Changes with the method, the length, the weights and the code's revision."""
    return f"{method}-{_REVISION}-{words}-{_digest(*_weights(method, words, model))}"


def _weights(method: str, words: int, model: Path | None) -> tuple[Path, tuple[int, int]]:
    """The method's file, and a stamp that lets the caches notice a retrained one."""
    if method not in METHODS:
        raise ValueError(f"{method!r} is no method for annual reports; choose from {', '.join(METHODS)}")
    if words < 1:
        raise ValueError(f"a summary needs at least one word, not {words}")
    file = (model or SHIPPED_MODEL) / (NETWORK_FILE if method == "sections" else HULAT_FILE)
    if not file.is_file():
        raise ValueError(f"{file.parent} has no {file.name}; give a folder that `dealgraph train reports` wrote")
    status = file.stat()
    return file, (status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8)
def _digest(file: Path, _stamp: tuple[int, int]) -> str:
    return hashlib.blake2b(file.read_bytes(), digest_size=6).hexdigest()


@lru_cache(maxsize=2)
def _network(file: Path, _stamp: tuple[int, int]) -> "Network":
    from .annual.network import Network

    return Network.load(file)


@lru_cache(maxsize=2)
def _hulat(file: Path, _stamp: tuple[int, int]) -> "Hulat":
    from .annual.hulat import Hulat

    return Hulat.load(file)
