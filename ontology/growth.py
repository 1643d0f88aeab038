"""Grows the predicate hierarchy from seed verbs, through WordNet's hypernyms and sister terms."""

import re
from typing import Any, cast

from nltk.corpus.reader.wordnet import Synset, WordNetError

from ..documents.claim import Kind, Role
from . import inflection_pt
from .inflection import noun_forms, verb_forms
from .lexicon import Arguments, Direction, Frame, Predicate, Wording
from .seeds import BuildError, Entry, Seeds, Translation
from .wordnet import POSSESSION, WordNet

_ROOTS = ("increment", "decrement")
# A sister term joins when its gloss is about money and the word has too few other senses to mislead the extractor.
_ABOUT_MONEY = re.compile(r"\b(pay|money|sell|buy|spend|invest|financ|earn|expens|subsid)")
_MOST_SENSES = 3


def grow(seeds: Seeds, wordnet: WordNet) -> dict[str, Predicate]:
    """Every predicate by name, each after its parent."""
    hierarchy = _Hierarchy(seeds, wordnet)
    entries = seeds.grown | seeds.seeds
    predicates: dict[str, Predicate] = {}
    for name in sorted(hierarchy.senses, key=hierarchy.path):
        root, *_ = hierarchy.path(name)
        entry, sense = entries.get(name, Entry()), hierarchy.senses[name]
        parent = predicates.get(hierarchy.parents[name])
        predicates[name] = Predicate(
            name=name,
            definition=entry.definition or cast(str, sense.definition()),
            parent=parent.name if parent else None,
            direction=cast(Direction, root),
            synset=cast(str, sense.name()),
            roleset=entry.roleset or (parent.roleset if parent and not entry.arguments else None),
            arguments=_arguments(entry.arguments) if entry.arguments or not parent else parent.arguments,
            verb_forms=verb_forms(name, wordnet.irregular_forms),
            noun_forms=noun_forms(entry.nouns),
            frames=_frames(name, entry, parent),
            portuguese=_wording(seeds.portuguese.get(name, Translation())),
        )
    for kind, name in seeds.general.items():
        if name not in predicates or kind not in predicates[name].frames:
            raise BuildError(f"[general] names {name!r}, which is no predicate with the kind {kind}")
    return predicates


class _Hierarchy:
    """The first verb of a synset stands for it, and its synonyms are that verb's children."""

    def __init__(self, seeds: Seeds, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self.dropped = {self._synset(name, "drop") for name in seeds.drop}
        self.parents = dict(seeds.parents)
        self.senses: dict[str, Synset] = {}
        self.heads: dict[Synset, str] = {}
        for name, entry in seeds.seeds.items():
            if name in _ROOTS:
                raise BuildError(f"{name!r} names a root of the hierarchy, so it cannot be a seed")
            self._add(name, self._sense_of(name, entry))
        hypernyms = [self._climb(name) for name in seeds.seeds]
        for hypernym in filter(None, hypernyms):
            self._add_sisters(hypernym)
        # A user's file may drop a sense that the bundled files describe.
        known = set(self.senses).union(*(sense.lemma_names() for sense in self.dropped))
        uses = {"[parents] places": seeds.parents, "[grown] describes": seeds.grown}
        for use, names in (uses | {"[portuguese] translates": seeds.portuguese}).items():
            if unknown := sorted(names.keys() - known):
                raise BuildError(f"{use} {', '.join(unknown)}, which no seed grows")

    def path(self, name: str) -> list[str]:
        """From the root down to the verb."""
        path = [name]
        while path[0] not in _ROOTS:
            parent = self.parents[path[0]]
            if parent in path:
                raise BuildError(f"[parents] makes a circle: {' > '.join([parent, *path])}")
            if parent not in self.senses and parent not in _ROOTS:
                raise BuildError(f"[parents] puts {path[0]} under {parent!r}, which is no predicate")
            path.insert(0, parent)
        return path

    def _add(self, name: str, sense: Synset) -> None:
        self.senses[name] = sense
        if self.heads.setdefault(sense, name) != name:
            self.parents.setdefault(name, self.heads[sense])

    def _climb(self, seed: str) -> Synset | None:
        """Adds hypernyms up to one that has a place, and returns the nearest."""
        name, nearest = seed, None
        while name not in self.parents:
            hypernym = next(filter(self._fits, sorted(self.senses[name].hypernyms())), None)
            parent = hypernym and (self.heads.get(hypernym) or next(iter(self._free_names(hypernym)), None))
            if not hypernym or not parent:
                raise BuildError(f'WordNet gives {seed} no place: add one under [parents], such as {seed} = "pay"')
            self._add(parent, hypernym)
            self.parents[name] = parent
            name, nearest = parent, nearest or hypernym
        return nearest

    def _add_sisters(self, hypernym: Synset) -> None:
        for sister in sorted(hypernym.hyponyms()):
            name = sister.lemma_names()[0]
            if (
                self._fits(sister)
                and sister not in self.heads
                and name in self._free_names(sister)
                and _ABOUT_MONEY.search(sister.definition())
                and len(self.wordnet.synsets(name, "v")) <= _MOST_SENSES
            ):
                self._add(name, sister)
                self.parents.setdefault(name, self.heads[hypernym])

    def _fits(self, sense: Synset) -> bool:
        return sense.lexname() == POSSESSION and sense not in self.dropped

    def _free_names(self, sense: Synset) -> list[str]:
        names = cast(list[str], sense.lemma_names())
        return [name for name in names if name not in self.senses and re.fullmatch("[a-z_]+", name)]

    def _sense_of(self, name: str, entry: Entry) -> Synset:
        if entry.synset:
            return self._synset(entry.synset, f"seed {name}")
        senses: Any = self.wordnet.synsets(name, "v")
        choices = "".join(f"\n  {sense.name()}: {sense.definition()}" for sense in senses)
        raise BuildError(f"seed {name} needs a synset{choices or '; WordNet lacks the verb, so take a near synonym’s'}")

    def _synset(self, name: str, user: str) -> Synset:
        try:
            if re.fullmatch(r"[^.]+\.v\.(?!00)\d\d", name):
                return cast(Synset, self.wordnet.synset(name))
        except WordNetError:
            pass
        raise BuildError(f"{user}: {name!r} is no verb sense of WordNet 3.0, like 'buy.v.01'")


def _wording(words: Translation) -> Wording:
    labels = tuple(sorted(words.verbs or words.nouns))
    return Wording(labels, inflection_pt.verb_forms(words.verbs), inflection_pt.noun_forms(words.nouns))


def _arguments(written: str | None) -> Arguments:
    return Arguments(**{word: f"ARG{n}" for n, word in enumerate((written or "").split()) if word != "-"})


def _frames(name: str, entry: Entry, parent: Predicate | None) -> dict[Kind, Frame]:
    inherited = parent.frames if parent else {}
    kinds = inherited.keys() if entry.kinds is None else entry.kinds
    if stray := entry.arguments_in.keys() - kinds:
        raise BuildError(f"{name} has arguments_in.{min(stray)}, but not that kind")
    frames = {}
    for kind in (kind for kind in Kind if kind in kinds):
        if written := entry.arguments_in.get(kind, entry.arguments):
            frames[kind] = _frame(name, kind, written.split())
        elif kind in inherited:
            frames[kind] = inherited[kind]
        else:
            raise BuildError(f"{name} needs arguments, since its parent has no frame for {kind}")
    return frames


def _frame(name: str, kind: Kind, arguments: list[str]) -> Frame:
    """The subject is the first party among the arguments. Only an acquisition has a target, and that is its object."""
    if kind != Kind.ACQUISITION:
        arguments = ["-" if word == Role.TARGET else word for word in arguments]
    subject = next((Role(word) for word in arguments if word in tuple(Role)), None)
    if subject is None:
        raise BuildError(f"{name} needs a payer or a payee among its arguments for {kind}")
    if kind == Kind.ACQUISITION and subject != Role.TARGET:
        counterpart = Role.TARGET
    else:
        counterpart = Role.PAYEE if subject == Role.PAYER else Role.PAYER
    return Frame(subject, counterpart, _arguments(" ".join(arguments)))
