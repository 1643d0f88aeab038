"""What each name most likely means. A wrong merge is worse than a missed one, so every join rests on evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TypeVar

from ..extractors.names import abbreviates, ends_with, name_words, parse_name, starts_with
from .entity_lists import Listed, name_handle, ticker_handle
from .senses import Sense, is_b3_ticker, sense_of, slug_of
from .usage import Evidence

Choice = TypeVar("Choice", str, Sense)
# Words that writers drop from the end of a firm's name, and that seldom mark a unit of it.
_DESCRIPTORS = frozenset(
    "airlines airways brewery capital communications development energy enterprises financial foods industries "
    "international investments laboratories management markets mining networks partners pharmaceuticals resources "
    "services software steel studios systems technologies technology therapeutics trust worldwide".split()
)


def most(counts: dict[Choice, int]) -> Choice:
    """Ties go by value, never by arrival."""
    return next(iter(counts)) if len(counts) == 1 else min(counts, key=lambda choice: (-counts[choice], choice))


class Tally:
    """How often documents use one sense: in all, by name, by ticker, and with a ticker or a legal form."""

    __slots__ = ("formal", "listings", "names", "tickers", "uses")

    def __init__(self) -> None:
        self.uses = self.formal = 0
        self.names: defaultdict[str, int] = defaultdict(int)
        self.tickers: defaultdict[str, int] = defaultdict(int)
        self.listings: defaultdict[str, int] = defaultdict(int)


class Meanings:
    """By the evidence of deals alone, or by that of relations too."""

    def __init__(self, evidence: Evidence, lookup: Callable[[str], list[Listed]] | None, with_relations: bool) -> None:
        self._evidence, self._lookup, self._with_relations = evidence, lookup, with_relations
        self._senses: dict[str, dict[Sense, Tally]] = {}
        self._meanings: dict[Sense, Sense] = {}
        self._entries: dict[Sense, list[Listed]] = {}
        self._leaders: dict[str, Sense] = {}

    def senses(self, core: str) -> dict[Sense, Tally]:
        if core not in self._senses:
            found = self._senses[core] = {}
            for name, ticker, listing, deals, relations in self._evidence.names(core):
                if count := deals + relations * self._with_relations:
                    sense = sense_of(name)
                    tally = found.get(sense) or found.setdefault(sense, Tally())
                    tally.uses += count
                    tally.names[name] += count
                    if ticker:
                        tally.tickers[ticker] += count
                    if listing:
                        tally.listings[listing] += count
                    if ticker or (not name.endswith("›") and len(name_words(name)) > len(parse_name(name).words)):
                        tally.formal += count
        return self._senses[core]

    def tally(self, sense: Sense) -> Tally:
        return self.senses(sense.core)[sense]

    def name(self, sense: Sense) -> str:
        return most(self.tally(sense).names)

    def count(self, name: str) -> int:
        sense = sense_of(name)
        tally = self.senses(sense.core).get(sense)
        return tally.names.get(name, 0) if tally else 0

    def ticker(self, sense: Sense) -> str | None:
        tickers = self.tally(sense).tickers
        return most(tickers) if tickers else None

    def _listing(self, sense: Sense) -> str | None:
        listings = self.tally(sense).listings
        return most(listings) if listings else None

    def main_sense(self, core: str) -> Sense:
        """The commonest firm with this core."""
        firms = {sense: tally.formal for sense, tally in self.senses(core).items() if sense.family and tally.formal}
        return most(firms) if firms else Sense(core)

    def meaning(self, sense: Sense) -> Sense:
        """A short name means what documents most often show it to mean."""
        if sense.is_place or sense.is_person:
            return sense
        return self._meanings.get(sense) or self._meanings.setdefault(sense, self._meaning(sense))

    def _meaning(self, sense: Sense) -> Sense:
        formal = sum(tally.formal for tally in self.senses(sense.core).values())
        votes: defaultdict[Sense, int] = defaultdict(int)
        for name, deals, relations in self._evidence.shortened(sense.core):
            if count := deals + relations * self._with_relations:
                votes[self.meaning(sense_of(name))] += count
        if votes:
            best = most(votes)
            short, full = self.name(sense), self.name(best)
            # "Acme Exploration" may be a unit of "Acme", or another firm; "Acme Systems" seldom is.
            is_plain = not starts_with(short, full) or _only_describes(full, short)
            if sense.family:  # a rare "Disney Co" among many a "Disney" for "Walt Disney Co"
                return best if is_plain and votes[best] >= 4 * formal and best.family in ("", sense.family) else sense
            # One document that shortens "YouTube Music" says little about a hundred that write "YouTube".
            reach = 12 if abbreviates(short, full) else 4 if is_plain else 1.5
            if 3 * votes[best] >= 2 * (sum(votes.values()) + formal) and reach * votes[best] >= self.tally(sense).uses:
                return best
        return sense if sense.family else self.main_sense(sense.core) if formal else self._completed(sense)

    def _completed(self, sense: Sense) -> Sense:
        """Takes "Siebel" for "Siebel Systems", if every longer name that begins so is that firm's."""
        longer, longest = list[str](), ""
        for name in filter(self.count, self._evidence.longer(sense.core)):
            shorter, longest = sorted((longest, sense_of(name).core), key=len)
            if not longest.startswith(shorter):
                return sense
            longer.append(name)
        if len(longest) > len(sense.core):
            fullest = max(longer, key=lambda name: (len(sense_of(name).core), self.count(name), name))
            if _only_describes(fullest, self.name(sense)):
                return self.meaning(sense_of(fullest))
        return sense

    def same_as(self, sense: Sense) -> Iterator[Sense]:
        """Its meaning, a like name under its ticker, and its long name under another family of legal form."""
        if (meaning := self.meaning(sense)) != sense:
            yield meaning
        elif (listing := self._own_listing(sense)) and (leader := self._leader(listing)) != sense:
            usual, rare = self.name(leader), self.name(sense)
            is_unit = starts_with(usual, rare) and not _only_describes(rare, usual)
            if is_b3_ticker(rare) or (_alike(usual, rare) and not is_unit):
                yield leader
        if sense.family and self.tally(sense).formal and (main := self.main_sense(sense.core)) != sense:
            # "BYD Co" is "BYD Co Ltd" cut short.
            short, full = sorted(slug_of(self.name(one)) for one in (sense, main))
            is_telling = len(parse_name(self.name(sense)).words) > 1 or full.startswith(f"{short}-")
            if is_telling and len({self._listing(sense), self._listing(main)} - {None}) < 2:
                yield main

    def _own_listing(self, sense: Sense) -> str | None:
        """A unit is now and then followed by its parent's ticker; a listed firm mostly by its own."""
        listing, tally = self._listing(sense), self.tally(sense)
        return (
            listing if listing and 2 * tally.listings[listing] >= tally.uses and self.meaning(sense) == sense else None
        )

    def _leader(self, listing: str) -> Sense:
        if listing not in self._leaders:
            cores = self._evidence.listed_as(listing)
            self._leaders[listing] = min(
                (sense for core in cores for sense in self.senses(core) if self._own_listing(sense) == listing),
                key=lambda sense: (is_b3_ticker(self.name(sense)), -self.tally(sense).uses, sense),
            )
        return self._leaders[listing]

    def entries(self, sense: Sense) -> list[Listed]:
        """From each list, the one entry that fits best; none where two fit alike."""
        if self._lookup is None or sense.is_place or sense.is_person or self.meaning(sense) != sense:
            return []
        if sense not in self._entries:
            name = self.name(sense)
            ticker = self.ticker(sense) or (name if is_b3_ticker(name) else None)
            tickers = {ticker, ticker.removesuffix(".SA")} if ticker else set[str]()
            core, is_main = parse_name(name).core, self.main_sense(sense.core) == sense
            fits: defaultdict[str, dict[Listed, tuple[bool, ...]]] = defaultdict(dict)
            for handle in (name_handle(name), *map(ticker_handle, tickers)):
                for entry in self._lookup(handle):
                    has_ticker = not tickers.isdisjoint(entry.tickers)
                    for position, known in enumerate(entry.names):
                        parts = parse_name(known)
                        family = parts.family or ""
                        form_fits = family == sense.family or not sense.family or (not family and is_main)
                        is_ticker_enough = has_ticker and (name == ticker or _alike(name, known))
                        if (parts.core == core and form_fits) or is_ticker_enough:
                            fit = has_ticker, parts.core == core, family == sense.family != "", position == 0
                            fits[entry.list][entry] = max(fit, fits[entry.list].get(entry, fit))
            best = [[entry for entry, fit in found.items() if fit == max(found.values())] for found in fits.values()]
            self._entries[sense] = [entries[0] for entries in best if len(entries) == 1]
        return self._entries[sense]


def _alike(name: str, other: str) -> bool:
    short, full = sorted((name, other), key=lambda name: len(parse_name(name).core))
    is_same = parse_name(short).core == parse_name(full).core
    return (
        is_same
        or starts_with(short, full)
        or abbreviates(short, full)
        or ends_with(short, full)
        or _blends(short, full)
    )


def _blends(short: str, full: str) -> bool:
    """As "Petrobras" blends "Petróleo Brasileiro"."""
    core, (first, *others) = parse_name(short).core, parse_name(full).words
    cuts = range(3, len(core) - 2)
    return bool(others) and any(first.startswith(core[:cut]) and others[0].startswith(core[cut:]) for cut in cuts)


def _only_describes(full: str, short: str) -> bool:
    return _DESCRIPTORS.issuperset(parse_name(full).words[len(parse_name(short).words) :])
