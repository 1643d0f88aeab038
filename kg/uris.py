"""The URIs that a store mints. All lie under its base, and none depends on the order of ingest."""

from urllib.parse import quote

from pyoxigraph import NamedNode

from ..ontology.terms import ontology_iri


class Uris:
    """Parts of a resource (a claim's evidence, a deal's steps, a summary) are fragments of its URI."""

    def __init__(self, base: str) -> None:
        self.base = base

    def document(self, key: str) -> NamedNode:
        """Also the name of the document's graph."""
        return NamedNode(f"{self.base}document/{key}")

    def claim(self, key: str) -> NamedNode:
        return NamedNode(f"{self.base}claim/{key}")

    def deal(self, key: str) -> NamedNode:
        return NamedNode(f"{self.base}deal/{key}")

    def entity(self, key: str) -> NamedNode:
        return NamedNode(f"{self.base}entity/{quote(key)}")

    def relation(self, key: str) -> NamedNode:
        return NamedNode(f"{self.base}relation/{key}")

    def tie(self, key: str) -> NamedNode:
        """The key is that of `tie_key`."""
        return NamedNode(f"{self.base}tie/{quote(key)}")

    def decision(self, key: str) -> NamedNode:
        return NamedNode(f"{self.base}decision/{key}")


def tie_key(ends: tuple[str, str, str]) -> str:
    """No entity's key has a full stop."""
    return ".".join(ends)


def checked_base(url: str) -> str:
    """`url` with its closing slash; raises ValueError unless it can be a store's base."""
    base = url if url.endswith("/") else url + "/"
    if not base.startswith(("http://", "https://")) or not base.split("/")[2]:
        raise ValueError(f"the base {url!r} must be an http or https address, such as https://example.org/deals/")
    ontology_iri(base)
    return base
