"""The types of resource that a store mints URIs for."""

from ..kg.browse_relations import relation_called, tie_called
from ..kg.catalog import Catalog
from ..kg.uris import tie_key

# In order of precedence. A deal also answers to each of its claims, and an entity to each of its names.
_LOOKUPS = {
    "deal": ("SELECT key FROM deals WHERE key = ?", "SELECT deal FROM claims WHERE key = ?"),
    "claim": ("SELECT key FROM claims WHERE key = ?",),
    "entity": ("SELECT key FROM entities WHERE key = ?", "SELECT entity FROM names WHERE slug = ? ORDER BY name"),
    "document": ("SELECT key FROM documents WHERE key = ?",),
    "decision": ("SELECT key FROM decisions WHERE key = ?",),
}
TYPES = (*_LOOKUPS, "relation", "tie")


def current_key(catalog: Catalog, type: str, key: str) -> str | None:
    """The key that the resource has today, or None if there is no such resource. Redirect when it differs."""
    if type == "relation":
        return key if relation_called(catalog, key) else None
    if type == "tie":
        tie = tie_called(catalog, key)
        return tie and tie_key(tie.ends)
    return next(filter(None, (catalog.value(sql, key) for sql in _LOOKUPS[type])), None)


def shown_on(type: str, key: str) -> tuple[str, str]:
    """The type and key of the page that shows the resource. A tie is a connection that some report bears out."""
    return "connection" if type == "tie" else type, key
