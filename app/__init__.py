"""The command line, the ingest pipeline and the Python API: `extract`, `relations`, `summarize` and `open_store`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import Graph, extract, open_store, relations, summarize

__all__ = ["Graph", "extract", "open_store", "relations", "summarize"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `dealgraph --help` loads none of it."""
    if name not in __all__:
        raise AttributeError(name)
    from . import api

    return getattr(api, name)
