"""The TOML files that the predicates grow from."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from ..documents.claim import Kind

BUNDLED = tuple(Path(__file__).with_name(f"{name}.toml") for name in ("seeds", "grown", "revisions", "portuguese"))

_VERB = re.compile(r"[a-z]+(_[a-z]+)*")
_NOUN = re.compile(r"\w+([ '-]\w+)*")
_INFINITIVE = re.compile(r"[a-zà-ÿ]+[aeio]r( [a-zà-ÿ]+){0,2}")
_ROLESET = re.compile(r"[a-z_-]+\.\d\d")
_ARGUMENTS = ("payer", "payee", "target", "price")


class BuildError(Exception):
    """A fault in the build's input; the message says what to change."""


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is written down about a verb. Without `arguments` or `kinds` it takes its parent's."""

    synset: str | None = None
    definition: str | None = None
    nouns: tuple[str, ...] = ()
    roleset: str | None = None
    arguments: str | None = None
    kinds: tuple[Kind, ...] | None = None
    arguments_in: dict[Kind, str] = {}

    def __post_init__(self) -> None:
        for arguments in (self.arguments, *self.arguments_in.values()):
            if arguments is None:
                continue
            named = [word for word in arguments.split() if word != "-"]
            if not set(named) <= set(_ARGUMENTS) or len(set(named)) < len(named) or not set(named) - {"price"}:
                raise ValueError(f"arguments {arguments!r} must name a party, and each of {_ARGUMENTS} at most once")
        if self.roleset is not None and not _ROLESET.fullmatch(self.roleset):
            raise ValueError(f"roleset {self.roleset!r} is not like 'buy.01'")
        if self.roleset is not None and self.arguments is None:
            raise ValueError(f"roleset {self.roleset!r} needs its arguments")
        if self.definition is not None and not (self.definition.strip() and self.definition.isprintable()):
            raise ValueError("a definition must be one line of text")
        _check_nouns(self.nouns)


class Translation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A predicate's Portuguese words."""

    verbs: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for verb in self.verbs:
            if not _INFINITIVE.fullmatch(verb):
                raise ValueError(f"verb {verb!r} is not a lower-case infinitive like 'comprar' or 'arcar com'")
        _check_nouns(self.nouns)


def _check_nouns(nouns: Iterable[str]) -> None:
    for noun in nouns:
        if not _NOUN.fullmatch(noun):
            raise ValueError(f"noun {noun!r} is not a word or a phrase")


class Seeds(msgspec.Struct, forbid_unknown_fields=True):
    seeds: dict[str, Entry] = {}
    grown: dict[str, Entry] = {}
    drop: set[str] = set()
    parents: dict[str, str] = {}
    general: dict[Kind, str] = {}
    portuguese: dict[str, Translation] = {}

    def __post_init__(self) -> None:
        for name in self.seeds:
            if not _VERB.fullmatch(name):
                raise ValueError(f"seed {name!r} is not a lower-case verb like 'buy' or 'take_over'")


def read_seeds(paths: Iterable[Path]) -> Seeds:
    """A later file's entry replaces an earlier one of the same name."""
    merged = Seeds()
    for path in paths:
        try:
            part = msgspec.toml.decode(path.read_bytes(), type=Seeds)
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise BuildError(f"{path}: {error}") from error
        for table in Seeds.__struct_fields__:
            getattr(merged, table).update(getattr(part, table))
    return merged
