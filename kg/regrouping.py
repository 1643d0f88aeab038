"""Groups stories into deals, the strongest story first, and looks only at the deals that a change can reach.

A story joins the linked group that it fits best, as that group stands when its turn comes. So the stories of a
stored deal choose as they did before until a newcomer joins it, or one of them fits a changed group better. From that
turn on they choose anew. The result is that of grouping all stories from nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count

from .grouping import Group, Story, fit
from .records import Testimony

Stories = list[list[Testimony]]
# Given links: the key and the stories of each stored deal that has one of them, and that it has not yet given.
Neighbours = Callable[[set[str]], Iterable[tuple[str, Stories]]]


def group(stories: Stories) -> list[list[Testimony]]:
    """The claims of each deal."""
    return regroup(stories, lambda _: ())[0]


def regroup(stories: Stories, neighbours: Neighbours) -> tuple[list[list[Testimony]], set[str]]:
    """With `stories` among the stored deals: the claims of each deal that is new, and the deals that those replace."""
    return _Regrouping(neighbours).run(list(map(Story, stories)))


class _Regrouping:
    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self._waiting: list[tuple[object, int, Story, Group | None]] = []
        self._arrivals = count()
        self._linked: defaultdict[str, set[Group]] = defaultdict(set)
        self._asked: set[str] = set()
        # The stored deals that nothing has changed yet, each with its key and all its stories.
        self._settled: dict[Group, tuple[str, list[Story]]] = {}
        self._changed: list[Group] = []
        self._replaced: set[str] = set()

    def run(self, stories: list[Story]) -> tuple[list[list[Testimony]], set[str]]:
        for story in stories:
            heappush(self._waiting, (story.strength, next(self._arrivals), story, None))
        self._fetch(stories, None)
        while self._waiting:
            _, _, story, home = heappop(self._waiting)
            if home in self._settled:
                if not self._is_drawn_away(story, home):
                    self._add(story, home)
                    continue
                self._unsettle(home, story)
            best = _best(story, self._near(story))
            if best is None:
                self._changed.append(best := Group())
            elif best in self._settled:
                self._unsettle(best, story)
            self._add(story, best)
        claims = [[claim for story in one.stories for claim in story.claims] for one in self._changed]
        return list(filter(None, claims)), self._replaced

    def _near(self, story: Story) -> set[Group]:
        return set[Group]().union(*map(self._linked.__getitem__, story.links))

    def _is_drawn_away(self, story: Story, home: Group) -> bool:
        """It chose its home over every other settled group before, and would again."""
        near = self._near(story)
        rival = _best(story, near.difference(self._settled))
        return rival is not None and (home not in near or _best(story, [rival, home]) is rival)

    def _add(self, story: Story, chosen: Group) -> None:
        chosen.stories.append(story)
        for link in story.links:
            self._linked[link].add(chosen)

    def _unsettle(self, stored: Group, turn: Story) -> None:
        key, stories = self._settled.pop(stored)
        self._replaced.add(key)
        self._changed.append(stored)
        self._fetch(stories, turn)

    def _fetch(self, stories: list[Story], turn: Story | None) -> None:
        """Brings in the stored deals that share a link with these, as they stand at this turn."""
        links = {link for story in stories for link in story.links} - self._asked
        self._asked |= links
        for key, told in self._neighbours(links) if links else ():
            stored, members = Group(), sorted(map(Story, told), key=lambda story: story.strength)
            self._settled[stored] = key, members
            for story in members:
                if turn and story.strength < turn.strength:
                    self._add(story, stored)
                else:
                    heappush(self._waiting, (story.strength, next(self._arrivals), story, stored))


def _best(story: Story, groups: Iterable[Group]) -> Group | None:
    """By fit, then size, then the strength of the first story."""
    fitting = [(-round(value, 1), -len(one.stories), one) for one in groups if (value := fit(story, one)) > 0]
    return min(fitting, key=lambda row: (*row[:2], row[2].stories[0].strength))[2] if fitting else None
