"""Garbage collection in the product's own processes. A program that imports the API keeps its own settings."""

import atexit
import gc


def collect_seldom() -> None:
    """Imports and documents make many objects and few cycles, and an ending process need not look for any."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
