"""Varied copies of an analysed store's documents and findings, for a large archive without running a model.

Common words, countries and the most mentioned names stay as they are, so the busiest entities and their deals grow
with every copy. Other words of names, the tickers, the amounts and the years differ from copy to copy.
"""

import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import TypeVar

from dealgraph.documents.claim import Claim, Party
from dealgraph.documents.document import Document
from dealgraph.documents.money import Money
from dealgraph.documents.partial_date import PartialDate
from dealgraph.documents.relation import Named
from dealgraph.extractors.places import place_called
from dealgraph.kg.catalog import Catalog, unpack
from dealgraph.kg.records import Findings, Stage
from dealgraph.kg.senses import spoken

Bearer = TypeVar("Bearer", Party, Named)
_WORD = re.compile(r"[A-Z][A-Za-z]+")
_FAMOUS_NAMES = 300
# A word in this many names, such as "Bank" or "John", is common.
_COMMON = 40


class Replay:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._keys = catalog.column("SELECT key FROM documents ORDER BY n")
        names = list(map(spoken, catalog.column("SELECT name FROM mentions GROUP BY name ORDER BY count(*) DESC, 1")))
        uses = Counter(word for name in set(names) for word in _WORD.findall(name))
        self._kept = {word for word, count in uses.items() if count >= _COMMON}
        self._kept.update(_WORD.findall(" ".join([*names[:_FAMOUS_NAMES], *filter(place_called, names)])))

    def __len__(self) -> int:
        return len(self._keys)

    def articles(self, start: int, stop: int, stages: set[Stage]) -> Iterator[tuple[Document, Findings]]:
        """Numbered on from the store's own, which come first."""
        catalog, copies = self._catalog, cache(lambda number: _Copy(number, self._kept))
        for position in range(start, stop):
            number, place = divmod(position, len(self._keys))
            key = self._keys[place]
            document = catalog.document(key)
            assert document
            records = catalog.column("SELECT record FROM claims WHERE document = ? ORDER BY position", key)
            findings = Findings(
                dict.fromkeys(stages, "replayed"),
                tuple(unpack(record, Claim) for record in records),
                relations=tuple(catalog.relations(key)) if Stage.RELATIONS in stages else (),
            )
            yield copies(number).of(document, findings) if number else (document, findings)


class _Copy:
    """A word keeps its length and its initial, so that offsets and abbreviations still hold."""

    def __init__(self, number: int, kept: set[str]) -> None:
        self._number, self._kept = number, kept
        self._letters = _rotation(string.ascii_lowercase, number) | _rotation(string.ascii_uppercase, number)
        self._digits = _rotation(string.digits[1:], number)
        self._name = cache(lambda name: _WORD.sub(lambda word: self._word(word[0]), name))

    def of(self, document: Document, findings: Findings) -> tuple[Document, Findings]:
        ends = [end for relation in findings.relations for end in (relation.subject, relation.object)]
        names = {one.name for one in (*ends, *(party for claim in findings.claims for party in claim.parties))}
        text = f"{document.text.translate(self._digits)} {self._number}"
        for word in sorted(set(_WORD.findall(" ".join(names))) - self._kept):
            text = text.replace(word, self._word(word))
        varied = replace(
            document,
            id=f"{document.id}-{self._number}",
            text=text,
            title=document.title and text[: len(document.title)],
            published=document.published and document.published + timedelta(round(365.25 * self._number)),
            url=document.url and f"{document.url}-{self._number}",
        )
        relations = (
            replace(one, subject=self._bearer(one.subject), object=self._bearer(one.object))
            for one in findings.relations
        )
        return varied, replace(findings, claims=tuple(map(self._claim, findings.claims)), relations=tuple(relations))

    def _word(self, word: str) -> str:
        return word if word in self._kept else word[0] + word[1:].translate(self._letters)

    def _bearer(self, one: Bearer) -> Bearer:
        name = self._name(one.name)
        ticker = one.ticker and (one.ticker if name == one.name else f"{self._number}{one.ticker}")
        return replace(one, name=name, aliases=tuple(map(self._name, one.aliases)), ticker=ticker)

    def _claim(self, claim: Claim) -> Claim:
        when = claim.date
        return replace(
            claim,
            parties=tuple(map(self._bearer, claim.parties)),
            amount=self._money(claim.amount),
            conversion=self._money(claim.conversion),
            date=when and PartialDate(when.year + self._number, when.month, when.day and min(when.day, 28)),
        )

    def _money(self, money: Money | None) -> Money | None:
        factor = 1 + Decimal(self._number) / 5
        return money and replace(money, value=money.value * factor, maximum=money.maximum and money.maximum * factor)


def _rotation(signs: str, by: int) -> dict[int, int]:
    by %= len(signs)
    return str.maketrans(signs, signs[by:] + signs[:by])
