"""Deals that give one party one price. The lesser known of two may be a misreading of the other."""

from collections.abc import Iterable
from typing import NamedTuple


class Rival(NamedTuple):
    """`years` are those that its reports give, and None unless it is a takeover."""

    deal: str
    reports: int
    years: frozenset[int] | None


class Shadow(NamedTuple):
    """`reports` are those of the best-known rival."""

    reports: int = 0
    is_echo: bool = False

    @staticmethod
    def deepest(shadows: "Iterable[Shadow]") -> "Shadow":
        reports, echoes = zip(Shadow(), *shadows, strict=True)
        return Shadow(max(reports), any(echoes))


def shadows_among(rivals: list[Rival]) -> dict[str, Shadow]:
    """By deal, for those of one party and price."""
    if len(rivals) < 2:
        return {rival.deal: Shadow() for rival in rivals}
    largest, *others = sorted(rivals, key=lambda rival: (-rival.reports, rival.deal))
    shadows = {other.deal: Shadow(largest.reports, _echoes(other, largest)) for other in others}
    return shadows | {largest.deal: Shadow(others[0].reports)}


def _echoes(rival: Rival, known: Rival) -> bool:
    """A few reports that give a well-known takeover's price to one of its parties and a stranger have misread it."""
    if rival.years is None or known.years is None:
        return False
    return known.reports >= 8 * rival.reports and rival.years <= known.years
