"""The ontology's predicates: the words that name an economic event, and the role of each party to it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal

from pyoxigraph import Triple

from ..documents.claim import Kind, Role
from ..documents.language import Language
from .terms import ontology_triples

Direction = Literal["increment", "decrement"]


@dataclass(frozen=True, slots=True)
class Arguments:
    """The PropBank argument ("ARG0") that holds each part of an event; None where the role set has none."""

    payer: str | None = None
    payee: str | None = None
    target: str | None = None
    price: str | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate's reading in one kind of deal: the roles of its subject, in the active voice, and its counterpart."""

    subject: Role
    object: Role
    arguments: Arguments


@dataclass(frozen=True, slots=True)
class Wording:
    """A predicate in one language. `labels` are its infinitives, or its nouns where it has no verb."""

    labels: tuple[str, ...] = ()
    verb_forms: tuple[str, ...] = ()
    noun_forms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Predicate:
    """`direction` is for the subject. `frames` is empty for a verb that names no deal, such as "earn"."""

    name: str
    definition: str
    parent: str | None
    direction: Direction
    synset: str
    roleset: str | None
    arguments: Arguments
    verb_forms: tuple[str, ...]
    noun_forms: tuple[str, ...]
    frames: dict[Kind, Frame] = field(hash=False)
    portuguese: Wording = Wording()

    def wording(self, language: Language) -> Wording:
        if language == Language.PORTUGUESE:
            return self.portuguese
        return Wording((self.label,), self.verb_forms, self.noun_forms)

    @property
    def term(self) -> str:
        """The local name of its individual."""
        return f"to_{self.name}"

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


def predicates() -> dict[str, Predicate]:
    """By name, in alphabetical order."""
    return _bundled()[0]


def general_predicate(kind: Kind) -> Predicate:
    """The predicate of a passage that has only a neutral word, such as "deal"."""
    return _bundled()[1][kind]


def predicate_for(name: str, kind: Kind) -> Predicate:
    """The predicate of a stored claim; the kind's general one if the ontology has since dropped that reading."""
    predicate = predicates().get(name)
    return predicate if predicate and kind in predicate.frames else general_predicate(kind)


def read_lexicon(triples: Iterable[Triple]) -> tuple[dict[str, Predicate], dict[Kind, Predicate]]:
    """The predicates of an OWL file, and each kind's general one."""
    # Whole IRIs would tie this to one base, so terms go by their local names.
    about: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    triple: Any
    for triple in triples:
        value = triple.object
        tag = "@pt" if getattr(value, "language", None) == "pt" else ""
        about[_local(triple.subject.value)][_local(triple.predicate.value) + tag].append(value.value)

    found = {}
    for term in sorted(term for term, facts in about.items() if "synset" in facts):
        facts = about[term]
        frames = {Kind(_local(about[_local(iri)]["dealKind"][0]).lower()): about[_local(iri)] for iri in facts["frame"]}
        found[_name(term)] = Predicate(
            name=_name(term),
            definition=facts["definition"][0],
            parent=next(map(_name, facts["broader"]), None),
            direction="increment" if "IncrementEventType" in map(_local, facts["type"]) else "decrement",
            synset=facts["synset"][0],
            roleset=next(iter(facts["roleset"]), None),
            arguments=_arguments(facts),
            verb_forms=tuple(sorted(facts["verbForm"])),
            noun_forms=tuple(sorted(facts["nounForm"])),
            frames={kind: _frame(frames[kind]) for kind in Kind if kind in frames},
            portuguese=Wording(*(tuple(sorted(facts[f"{part}@pt"])) for part in ("altLabel", "verbForm", "nounForm"))),
        )
    return found, {kind: found[_name(about[kind.title()]["generalPredicate"][0])] for kind in Kind}


@cache
def _bundled() -> tuple[dict[str, Predicate], dict[Kind, Predicate]]:
    return read_lexicon(ontology_triples())


def _frame(facts: dict[str, list[str]]) -> Frame:
    return Frame(Role(_local(facts["subjectRole"][0])), Role(_local(facts["objectRole"][0])), _arguments(facts))


def _arguments(facts: dict[str, list[str]]) -> Arguments:
    return Arguments(*(next(iter(facts[f"{part.name}Argument"]), None) for part in fields(Arguments)))


def _local(iri: str) -> str:
    return iri.rpartition("#")[2]


def _name(iri: str) -> str:
    return _local(iri).removeprefix("to_")
