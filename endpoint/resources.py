"""The five types of resource that a store mints URIs for."""

from ..kg.catalog import Catalog

# In order of precedence. A deal also answers to each of its claims, and an entity to each of its names.
_LOOKUPS = {
    "deal": ("SELECT key FROM deals WHERE key = ?", "SELECT deal FROM claims WHERE key = ?"),
    "claim": ("SELECT key FROM claims WHERE key = ?",),
    "entity": ("SELECT key FROM entities WHERE key = ?", "SELECT entity FROM names WHERE slug = ? ORDER BY name"),
    "document": ("SELECT key FROM documents WHERE key = ?",),
    "decision": ("SELECT key FROM decisions WHERE key = ?",),
}
TYPES = tuple(_LOOKUPS)


def current_key(catalog: Catalog, type: str, key: str) -> str | None:
    """The key that the resource has today, or None if there is no such resource. Redirect when it differs."""
    return next(filter(None, (catalog.value(sql, key) for sql in _LOOKUPS[type])), None)
