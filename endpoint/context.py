"""What a view needs of its request: the store, one consistent snapshot of it, and links that work here."""

from contextlib import ExitStack
from urllib.parse import quote

from flask import current_app, g, request
from pyoxigraph import NamedNode

from ..kg.store import Snapshot, Store
from .settings import ServerSettings


def store() -> Store:
    return current_app.config["STORE"]


def settings() -> ServerSettings:
    return current_app.config["SETTINGS"]


def snapshot() -> Snapshot:
    """The latest at its first use, and the same until the request ends."""
    if "snapshot" not in g:
        stack = ExitStack()
        g.snapshot, g.snapshot_stack = stack.enter_context(store().read()), stack
    return g.snapshot


def close_snapshot(error: BaseException | None = None) -> None:
    """Done at teardown. A view that writes may call it to read the newer snapshot."""
    if g.pop("snapshot", None):
        g.pop("snapshot_stack").close()


def local_url(uri: NamedNode | str) -> str:
    """A minted URI as a path on the address being served. Any other URI stays as it is."""
    text, base = uri.value if isinstance(uri, NamedNode) else uri, snapshot().base
    return f"{quote(request.script_root)}/{text.removeprefix(base)}" if text.startswith(base) else text
