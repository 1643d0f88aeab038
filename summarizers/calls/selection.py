"""Chooses among true wordings those that bring a summary closest to what an editor would write."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .features import Candidate
from .lines import Bullet
from .phrases import Phrase, count_phrases

_PAIR_WEIGHT = 0.4
# An editor's summary has about this many words, and this many more for each that the call is expected to supply.
_OWN_WORDS, _WORDS_A_MATCH = 14, 0.8


@dataclass(frozen=True)
class Offer:
    """One wording of a candidate. `price` is the score that it must add to be worth the risk of a misreading."""

    candidate: Candidate
    text: str
    price: float = 0

    @cached_property
    def phrases(self) -> Counter[str]:
        return count_phrases(self.text)


class Selection:
    """Its score is the expected F1 against an editor's words and pairs of words, given each one's chance."""

    def __init__(self, chances: dict[Phrase, float], check: Callable[[Offer], Bullet | None]) -> None:
        self.bullets: dict[Offer, Bullet] = {}
        self._chances, self._check = chances, check
        matches = sum(chance for (words, _), chance in chances.items() if " " not in words)
        self._editors_length = _OWN_WORDS + _WORDS_A_MATCH * matches

    def fill(self, offers: Sequence[Offer]) -> None:
        """Adds while that raises the score. Then each choice is made again, now that the others are known."""
        while self.add(offers):
            pass
        for offer in list(self.bullets):
            del self.bullets[offer]
            self.add(offers)
        while self.add(offers):
            pass

    def add(self, offers: Sequence[Offer], at_any_cost: bool = False) -> bool:
        """Adds the best offer that passes the checks and says something new; false if there is none."""
        used: Counter[str] = Counter()
        matches = length = 0.0
        for offer in self.bullets:
            more, longer = self._worth(offer, used)
            matches, length = matches + more, length + longer
            used += offer.phrases
        length += self._editors_length

        def gain(offer: Offer) -> float:
            more, longer = self._worth(offer, used)
            return (matches + more) / (length + longer) - matches / length - offer.price

        for best, offer in sorted(((gain(offer), offer) for offer in offers), key=lambda pair: -pair[0]):
            if best <= 0 and not at_any_cost:
                break
            bullet = self._check(offer)
            if bullet and not any(map(bullet.repeats, self.bullets.values())):
                self.bullets[offer] = bullet
                return True
        return False

    def _worth(self, offer: Offer, used: Counter[str]) -> tuple[float, int]:
        """The matches that the offer is expected to add, and its words."""
        matches, length = 0.0, 0
        for words, count in offer.phrases.items():
            expected = sum(self._chances.get((words, used[words] + use), 0) for use in range(count))
            matches += expected * (_PAIR_WEIGHT if " " in words else 1)
            length += 0 if " " in words else count
        return matches, length
