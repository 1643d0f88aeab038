"""Which names are one entity. A wrong merge is worse than a missed one, so every merge rests on evidence.

The result depends only on the counts of names, tickers and aliases, on the lists and on the decisions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ..extractors.names import NameParts, abbreviates, ends_with, name_words, parse_name, starts_with
from ..extractors.places import is_government, place_called
from .entity_lists import Listed, name_handle, ticker_handle
from .records import Action, Decision, Entity

Choice = TypeVar("Choice")
# Words that writers drop from the end of a firm's name, and that seldom mark a unit of it.
_DESCRIPTORS = frozenset(
    "airlines airways brewery capital communications development energy enterprises financial foods industries "
    "international investments laboratories management markets mining networks partners pharmaceuticals resources "
    "services software steel studios systems technologies technology therapeutics trust worldwide".split()
)


@dataclass(frozen=True, slots=True)
class NameEvidence:
    """Counts of documents: by name and ticker, and by a document's own short name and the name that it stands for."""

    mentions: list[tuple[str, str | None, int]]
    aliases: list[tuple[str, str, int]]


class Sense(NamedTuple):
    """A core under one family of legal forms, or under none."""

    core: str
    family: str = ""


@lru_cache(maxsize=1 << 17)
def slug_of(name: str) -> str:
    return "-".join(name_words(name))


@lru_cache(maxsize=1 << 17)
def _sense_of(name: str) -> Sense:
    if place := place_called(name):
        return Sense(parse_name(place).core, "place")
    parts = parse_name(name)
    words = list(parts.words)
    if is_government(name) and len(words) > 1:
        # "U.S. Department of Justice", "Justice Department"
        words = words[words[0] == "us" :]
        if words[:2] == ["department", "of"]:
            words = [word for word in words[2:] if word != "the"] + ["department"]
        if words == ["treasury", "department"]:
            words.pop()
    if len(words) == 3 and len(words[1]) == 1 and ". " in name:
        del words[1]  # a person's middle initial
    return Sense(_core(words), parts.family or "")


def _core(words: Sequence[str]) -> str:
    """In a long name, plurals come and go: "Kraft Food", "Kraft Foods"."""
    is_long = sum(map(len, words)) > 8
    return NameParts(tuple(word.removesuffix("s") if is_long and len(word) > 4 else word for word in words), None).core


def resolve(
    evidence: NameEvidence, lookup: Callable[[str], list[Listed]], decisions: list[Decision]
) -> dict[str, Entity]:
    """The entity of each mentioned name."""
    senses = _Senses(evidence)
    groups = _Groups()
    entries: dict[Sense, list[Listed]] = {}
    holders: dict[object, Sense] = {}
    for sense in sorted(senses.uses):
        groups.join(sense, senses.meaning(sense))
        if senses.meaning(sense) == sense and sense.family != "place":
            entries[sense] = _listed(sense, senses, lookup)
            for entry in entries[sense]:
                groups.join(sense, holders.setdefault(entry, sense))
    for one, other in senses.same_firms():
        groups.join(one, other)

    group_of = {slug_of(name): groups.find(_sense_of(name)) for name in senses.counts}
    members: defaultdict[object, list[str]] = defaultdict(list)
    decided = _decided(group_of, decisions)
    for name in senses.counts:
        members[decided[slug_of(name)]].append(name)
    split = {slug_of(name) for decision in decisions if decision.action == Action.SPLIT for name in decision.names}
    owners = {slug: decided[slug] for slug in split if slug in decided}
    named: dict[str, Entity] = {}
    for group, names in members.items():
        shorts = {
            alias for name in names for alias in senses.shorts[name] if owners.get(slug_of(alias), group) == group
        }
        named |= dict.fromkeys(names, _entity(names, shorts, senses, entries))
    return named


def _most(counts: Counter[Choice]) -> Choice:
    """Ties go by value, never by arrival."""
    return min(counts, key=lambda choice: (-counts[choice], choice))


class _Senses:
    def __init__(self, evidence: NameEvidence) -> None:
        self.counts = Counter[str]()
        self.uses = Counter[Sense]()
        self.names: defaultdict[Sense, Counter[str]] = defaultdict(Counter)
        self.shorts: defaultdict[str, set[str]] = defaultdict(set)
        self._tickers: defaultdict[Sense, Counter[str]] = defaultdict(Counter)
        self._formal: defaultdict[str, Counter[Sense]] = defaultdict(Counter)
        self._shortened: defaultdict[str, Counter[Sense]] = defaultdict(Counter)
        for name, ticker, count in evidence.mentions:
            sense = _sense_of(name)
            self.counts[name] += count
            self.uses[sense] += count
            self.names[sense][name] += count
            if ticker:
                self._tickers[sense][ticker] += count
            if ticker or len(name_words(name)) > len(parse_name(name).words):
                self._formal[sense.core][sense] += count
        self._longer: defaultdict[str, set[str]] = defaultdict(set)
        for name in self.counts:
            words = parse_name(name).words
            for length in range(1, len(words)):
                self._longer[_core(words[:length])].add(name)
        for alias, name, count in evidence.aliases:
            self.shorts[name].add(alias)
            short, full = _sense_of(alias), _sense_of(name)
            if len(short.core) < len(full.core):
                self._shortened[short.core][full] += count

    def name(self, sense: Sense) -> str:
        return _most(self.names[sense])

    def ticker(self, sense: Sense) -> str | None:
        tickers = self._tickers.get(sense)
        return _most(tickers) if tickers else None

    def main_sense(self, core: str) -> Sense:
        """The commonest firm with this core."""
        firms = Counter({sense: count for sense, count in self._formal.get(core, {}).items() if sense.family})
        return _most(firms) if firms else Sense(core)

    def meaning(self, sense: Sense) -> Sense:
        """A short name means what documents most often show it to mean."""
        if sense.family == "place":
            return sense
        votes = Counter[Sense]()
        for full, count in self._shortened.get(sense.core, {}).items():
            votes[self.meaning(full)] += count
        best = _most(votes) if votes else sense
        formal = sum(self._formal.get(sense.core, {}).values())
        short, full = self.name(sense), self.name(best)
        # "Acme Exploration" may be a unit of "Acme", or another firm; "Acme Systems" seldom is.
        is_plain = not starts_with(short, full) or _only_describes(full, short)
        if sense.family:  # a rare "Disney Co" among many a "Disney" for "Walt Disney Co"
            return best if is_plain and votes[best] >= 4 * formal and best.family in ("", sense.family) else sense
        # One document that shortens "YouTube Music" says little about a hundred that write "YouTube".
        reach = 12 if abbreviates(short, full) else 4 if is_plain else 1.5
        if votes and 3 * votes[best] >= 2 * (votes.total() + formal) and reach * votes[best] >= self.uses[sense]:
            return best
        return self.main_sense(sense.core) if formal else self._completed(sense)

    def _completed(self, sense: Sense) -> Sense:
        """Takes "Siebel" for "Siebel Systems", if every longer name that begins so is that firm's."""
        longer = self._longer.get(sense.core, set())
        if longer:
            fullest = max(longer, key=lambda name: (len(_sense_of(name).core), self.counts[name], name))
            full = _sense_of(fullest)
            is_one_firm = all(full.core.startswith(_sense_of(name).core) for name in longer)
            if is_one_firm and len(full.core) > len(sense.core) and _only_describes(fullest, self.name(sense)):
                return self.meaning(full)
        return sense

    def same_firms(self) -> Iterable[tuple[Sense, Sense]]:
        """Like names under one ticker, and one long name under two families of legal form."""
        by_ticker: defaultdict[str, list[Sense]] = defaultdict(list)
        for sense in sorted(self._tickers, key=lambda sense: (-self.uses[sense], sense)):
            ticker = _most(self._tickers[sense])
            # A unit is now and then followed by its parent's ticker; a listed firm mostly by its own.
            if self.meaning(sense) == sense and 2 * self._tickers[sense][ticker] >= self.uses[sense]:
                by_ticker[ticker].append(sense)
        for first, *others in by_ticker.values():
            for other in others:
                usual, rare = self.name(first), self.name(other)
                is_unit = starts_with(usual, rare) and not _only_describes(rare, usual)
                if _alike(usual, rare) and not is_unit:
                    yield first, other
        for core, firms in self._formal.items():
            main = self.main_sense(core)
            for sense in firms if main in self.uses else ():
                tickers = {self.ticker(sense), self.ticker(main)} - {None}
                # "BYD Co" is "BYD Co Ltd" cut short.
                short, full = sorted(slug_of(self.name(one)) for one in (sense, main))
                is_telling = len(parse_name(self.name(sense)).words) > 1 or full.startswith(f"{short}-")
                if sense.family and is_telling and len(tickers) < 2:
                    yield main, sense


def _alike(name: str, other: str) -> bool:
    short, full = sorted((name, other), key=lambda name: len(parse_name(name).core))
    is_same = parse_name(short).core == parse_name(full).core
    return is_same or starts_with(short, full) or abbreviates(short, full) or ends_with(short, full)


def _only_describes(full: str, short: str) -> bool:
    return _DESCRIPTORS.issuperset(parse_name(full).words[len(parse_name(short).words) :])


class _Groups:
    """Union-find, whose roots do not depend on the order of joining."""

    def __init__(self) -> None:
        self._parents: dict[Sense, Sense] = {}

    def find(self, sense: Sense) -> Sense:
        while sense in self._parents:
            sense = self._parents[sense]
        return sense

    def join(self, one: Sense, other: Sense) -> None:
        low, high = sorted((self.find(one), self.find(other)))
        if low != high:
            self._parents[high] = low


def _listed(sense: Sense, senses: _Senses, lookup: Callable[[str], list[Listed]]) -> list[Listed]:
    """From each list, the one entry that fits best; none where two fit alike."""
    name, ticker = senses.name(sense), senses.ticker(sense)
    core, is_main = parse_name(name).core, senses.main_sense(sense.core) == sense
    fits: defaultdict[str, dict[Listed, tuple[bool, ...]]] = defaultdict(dict)
    for entry in lookup(name_handle(name)) + (lookup(ticker_handle(ticker)) if ticker else []):
        has_ticker = ticker in entry.tickers
        for position, known in enumerate(entry.names):
            parts = parse_name(known)
            family = parts.family or ""
            form_fits = family == sense.family or not sense.family or (not family and is_main)
            if (parts.core == core and form_fits) or (has_ticker and _alike(name, known)):
                fit = has_ticker, parts.core == core, family == sense.family != "", position == 0
                fits[entry.list][entry] = max(fit, fits[entry.list].get(entry, fit))
    best = [[entry for entry, fit in found.items() if fit == max(found.values())] for found in fits.values()]
    return [entries[0] for entries in best if len(entries) == 1]


def _decided(group_of: dict[str, Sense], decisions: list[Decision]) -> dict[str, object]:
    decided: dict[str, object] = dict(group_of)
    for decision in decisions:
        slugs = [slug for slug in map(slug_of, decision.names) if slug in decided]
        if decision.action == Action.MERGE:
            merged = {decided[slug] for slug in slugs}
            slugs = [slug for slug, group in decided.items() if group in merged]
        decided |= dict.fromkeys(slugs, decision.key)
    return decided


def _entity(names: list[str], shorts: set[str], senses: _Senses, entries: dict[Sense, list[Listed]]) -> Entity:
    own = {_sense_of(name) for name in names}
    heads = {sense for sense in own if senses.meaning(sense) == sense} or own
    label = _most(Counter({name: senses.counts[name] for name in names if _sense_of(name) in heads}))
    listed = {entry for sense in heads for entry in entries.get(sense, [])}
    tickers = {senses.ticker(sense) for sense in heads} | {ticker for entry in listed for ticker in entry.tickers}
    aliases = {*names, *shorts, *(name for entry in listed for name in entry.names)} - {label}
    identifiers = {f"ticker:{t}" for t in tickers if t} | {known for entry in listed for known in entry.identifiers}
    same_as = {uri for entry in listed for uri in entry.same_as}
    return Entity(
        slug_of(label), label, tuple(sorted(aliases)), tuple(sorted(identifiers)), tuple(sorted(same_as)), bool(listed)
    )
