"""Which names are one entity. The result depends only on the counts of uses, on the lists and on the decisions.

The parties of deals are resolved by the evidence of deals alone. The names that only relations use then join them,
but never join two of them to each other, and never change a party's label. So no relation alters a deal.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from ..documents.relation import EntityType
from .catalog import Catalog, pack
from .entity_lists import Listed, entries_for
from .meanings import Meanings, most
from .records import Action, Decision, Entity, short_hash
from .senses import Sense, is_b3_ticker, may_be_person, sense_of, slug_of, spoken
from .usage import Evidence

Join = tuple[Sense, Sense]


class Resolved(NamedTuple):
    entity: Entity
    names: list[str]
    mentions: int


class _Groups:
    """Union-find that knows which groups hold a party to a deal."""

    def __init__(self) -> None:
        self._parents: dict[Sense, Sense] = {}
        self.dealing: set[Sense] = set()

    def find(self, sense: Sense) -> Sense:
        while sense in self._parents:
            sense = self._parents[sense]
        return sense

    def join(self, one: Sense, other: Sense) -> None:
        """Leaves two dealing groups apart."""
        root, child = sorted((self.find(one), self.find(other)), key=lambda root: (root not in self.dealing, root))
        if root != child and child not in self.dealing:
            self._parents[child] = root


class Resolver:
    """Resolves some cores, with all those that are or were joined to them, and notes the joins in the catalog."""

    def __init__(self, catalog: Catalog, evidence: Evidence, decisions: list[Decision]) -> None:
        self._catalog, self._evidence = catalog, evidence
        self._decisions = [decision for decision in decisions if decision.names]
        self._decided: defaultdict[str, list[str]] = defaultdict(list)
        for decision in self._decisions:
            for name in decision.names:
                self._decided[slug_of(name)].append(f"decision {decision.key}")
        split = [name for made in self._decisions if made.action == Action.SPLIT for name in made.names]
        self._split = {(slug_of(name), sense_of(name).core) for name in split}
        lookup = cache(partial(entries_for, catalog)) if catalog.value("SELECT 1 FROM listed") else None
        self._deals = Meanings(evidence, lookup, with_relations=False)
        has_relations = catalog.value("SELECT 1 FROM relations")
        self._all = Meanings(evidence, lookup, with_relations=True) if has_relations else self._deals
        self._firm: list[Join] = []
        self._loose: list[Join] = []
        self.cores: set[str] = set()

    def resolve(self, cores: Iterable[str]) -> Iterator[Resolved]:
        self._reach(cores)
        senses = {sense: tally for core in self.cores for sense, tally in self._all.senses(core).items()}
        groups = _Groups()
        for join in self._firm:
            groups.join(*join)
        groups.dealing = {groups.find(sense) for sense in senses if sense in self._deals.senses(sense.core)}
        for join in sorted(self._loose):
            groups.join(*join)
        self._join_people(senses, groups)

        names = sorted((self._deals.count(name) > 0, name) for tally in senses.values() for name in tally.names)
        decided = _decided({slug_of(name): groups.find(sense_of(name)) for _, name in names}, self._decisions)
        members: defaultdict[object, list[str]] = defaultdict(list)
        for _, name in names:
            members[decided[slug_of(name)]].append(name)
        for group, own in members.items():
            aliases = self._aliases(set(own), lambda slug, group=group: decided.get(slug) == group)
            yield Resolved(self._entity(own, aliases), own, sum(map(self._all.count, own)))

    def _reach(self, cores: Iterable[str]) -> None:
        catalog, waiting = self._catalog, set(cores)
        while waiting:
            self.cores |= waiting
            listed, names = pack(sorted(waiting)), [row.name for core in waiting for row in self._evidence.names(core)]
            new = {(core, other) for core in waiting for other in self._bonds(core) if other != core}
            old = set(catalog.execute("SELECT core, other FROM json_each(?) JOIN bonds ON core = value", (listed,)))
            waiting = {other for _, other in old | new}
            waiting.update(catalog.column("SELECT core FROM json_each(?) JOIN bonds ON other = value", listed))
            waiting |= cores_alike(catalog, names)
            waiting -= self.cores
            catalog.executemany("DELETE FROM bonds WHERE core = ? AND other = ?", old - new)
            catalog.executemany("INSERT INTO bonds VALUES (?, ?)", sorted(new - old))

    def _bonds(self, core: str) -> Iterator[str]:
        for sense, tally in self._all.senses(core).items():
            is_party = sense in self._deals.senses(core)
            views = [(self._deals, self._firm)] if is_party else []
            # A party that deals take for another name must not bring a third name along.
            if self._all is not self._deals and not (is_party and self._deals.meaning(sense) != sense):
                views.append((self._all, self._loose))
            for meanings, joins in views:
                for other in (*meanings.same_as(sense), *map(_sense_of_entry, meanings.entries(sense))):
                    joins.append((sense, other))
                    yield other.core
            for name in tally.names:
                yield from self._decided.get(slug_of(name), ())

    def _join_people(self, senses: Iterable[Sense], groups: _Groups) -> None:
        """A deal's party is the person of its name, unless there are signs that it is an organisation."""
        people = [sense for sense in senses if sense.is_person and Sense(sense.core) in self._deals.senses(sense.core)]
        namesakes: dict[Sense, list[Sense]] = {groups.find(Sense(person.core)): [] for person in people}
        for sense in senses if people else ():
            if (root := groups.find(sense)) in namesakes:
                namesakes[root].append(sense)
        for person in sorted(people):
            party = Sense(person.core)
            group = namesakes[groups.find(party)]
            as_organisation = sum(
                row.relations for one in group for row in self._evidence.names(one.core) if sense_of(row.name) == one
            )
            is_firm = any(one.family or self._all.ticker(one) for one in group)
            is_mostly_person = self._all.tally(person).uses > 2 * as_organisation
            if is_mostly_person and not is_firm and may_be_person(self._deals.name(party), person):
                groups.join(person, party)

    def _aliases(self, names: set[str], is_own: Callable[[str], bool]) -> set[str]:
        """Without the short names that an editor has split off."""
        rows = [row for core in {sense_of(name).core for name in names} for row in self._evidence.aliases(core)]
        return {
            row.alias
            for row in rows
            if row.name in names
            and (not self._split or (slug := slug_of(row.alias), row.short) not in self._split or is_own(slug))
        }

    def _entity(self, names: list[str], shorts: set[str]) -> Entity:
        parties = [name for name in names if self._deals.count(name)]
        meanings, naming = (self._deals, parties) if parties else (self._all, names)
        own = set(map(sense_of, naming))
        heads = {sense for sense in own if meanings.meaning(sense) == sense} or own
        head = most(
            {name: meanings.count(name) * (not is_b3_ticker(name)) for name in naming if sense_of(name) in heads}
        )
        listed = {entry for sense in heads for entry in meanings.entries(sense)}
        tickers = {*map(meanings.ticker, heads), *(ticker for entry in listed for ticker in entry.tickers)}
        aliases = {*map(spoken, names), *shorts, *(name for entry in listed for name in entry.names)} - {spoken(head)}
        identifiers = {f"ticker:{t}" for t in tickers if t} | {known for entry in listed for known in entry.identifiers}
        kind = self._type(sense_of(head), names)
        return Entity(
            slug_of(head),
            spoken(head),
            tuple(sorted(aliases)),
            tuple(sorted(identifiers)),
            tuple(sorted({uri for entry in listed for uri in entry.same_as})),
            bool(listed),
            kind,
            is_agent=bool(parties) or kind != EntityType.PLACE,
        )

    def _type(self, head: Sense, names: list[str]) -> EntityType | None:
        """None for a party that nothing shows to be a firm, a person or a place."""
        senses = set(map(sense_of, names))
        if head.is_place:
            return EntityType.PLACE
        if any(self._all.tally(sense).formal for sense in senses):
            return EntityType.ORGANISATION
        if any(sense.is_person for sense in senses):
            return EntityType.PERSON
        is_related = any(self._all.count(name) > self._deals.count(name) for name in names)
        return EntityType.ORGANISATION if is_related else None


def cores_alike(catalog: Catalog, names: Iterable[str]) -> set[str]:
    """Those of the stored names that have these names' slugs: a slug is one entity's, however it is spelt."""
    sql = "SELECT name FROM json_each(?) JOIN names ON slug = value"
    return {sense_of(name).core for name in catalog.column(sql, pack(sorted(map(slug_of, names))))}


def _sense_of_entry(entry: Listed) -> Sense:
    return Sense(f"entry {short_hash(repr(entry))}", "listed")


def _decided(group_of: dict[str, Sense], decisions: list[Decision]) -> dict[str, object]:
    decided: dict[str, object] = dict(group_of)
    for decision in decisions:
        slugs = [slug for slug in map(slug_of, decision.names) if slug in decided]
        if slugs and decision.action == Action.MERGE:
            merged = {decided[slug] for slug in slugs}
            slugs = [slug for slug, group in decided.items() if group in merged]
        decided |= dict.fromkeys(slugs, decision.key)
    return decided
