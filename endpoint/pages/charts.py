"""The geometry of the SVG charts. Across is in percent, so a chart fits any width and its text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...kg.browse_entity import Counterpart

MOST_YEARS = 16
_TOP, _PLOT = 18, 150
_ROW = 58


class Bar(NamedTuple):
    series: str
    x: float
    width: float
    y: float
    height: float


class Period(NamedTuple):
    """`year` is None for all the years before the chart's first, or after its last."""

    label: str
    year: int | None
    x: float
    values: dict[str, float]
    bars: list[Bar]


@dataclass(frozen=True, slots=True)
class YearChart:
    periods: list[Period]
    period_width: float
    gridlines: list[tuple[float, int]]
    baseline: int = _TOP + _PLOT


def year_chart(by_year: Mapping[int, Mapping[str, float]], stacks: Sequence[Sequence[str]]) -> YearChart | None:
    """Each year has one bar a stack, made of that stack's series. None if there is nothing to draw."""
    years = sorted(year for year, values in by_year.items() if any(values.values()))
    if not years:
        return None
    # A few stray years must not squeeze the rest, so those outside the fullest run share a bar on either side.
    runs = ([year for year in years if last - MOST_YEARS < year <= last] for last in reversed(years))
    run = max(runs, key=lambda run: sum(sum(by_year[year].values()) for year in run))
    groups = [
        (f"<{run[0]}", None, [year for year in years if year < run[0]]),
        *((str(year), year, [year] if year in run else []) for year in range(run[0], run[-1] + 1)),
        (f">{run[-1]}", None, [year for year in years if year > run[-1]]),
    ]
    sums = [
        (label, year, {series: sum(by_year[y].get(series, 0) for y in members) for stack in stacks for series in stack})
        for label, year, members in groups
        if year or members
    ]
    tallest = max(sum(values[series] for series in stack) for _, _, values in sums for stack in stacks)
    step = _round_step(tallest / 3)
    scale = _PLOT / (step * math.ceil(tallest / step))
    width = 100 / len(sums)
    bar = min(width * 0.72 / len(stacks), 9)
    periods = []
    for position, (label, year, values) in enumerate(sums):
        bars = []
        for number, stack in enumerate(stacks):
            x, y = (position + 0.5) * width + (number - len(stacks) / 2) * bar, _TOP + _PLOT
            for series in filter(values.get, stack):
                height = max(values[series] * scale, 1)
                y -= height
                bars.append(Bar(series, round(x, 2), round(bar, 2), round(y, 1), round(height, 1)))
        periods.append(Period(label, year, round(position * width, 2), values, bars))
    lines = [(step * n, round(_TOP + _PLOT - step * n * scale)) for n in range(1, math.ceil(tallest / step) + 1)]
    return YearChart(periods, round(width, 2), lines)


def _round_step(least: float) -> float:
    power = 10 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Node(NamedTuple):
    counterpart: Counterpart
    x: float
    y: float
    radius: float


@dataclass(frozen=True, slots=True)
class Network:
    height: int
    centre_y: float
    nodes: list[Node]
    ties: list[tuple[Node, Node]]


def network(counterparts: list[Counterpart], ties: list[tuple[str, str]]) -> Network:
    """Two arcs round the entity, with one name a row on each, so that names never collide."""
    rows = max(math.ceil(len(counterparts) / 2), 2)
    most = max((len(counterpart.deals) for counterpart in counterparts), default=1)
    nodes = {}
    for number, counterpart in enumerate(counterparts):
        row, side = divmod(number, 2)
        reach = 20 + 14 * math.sin(math.pi * row / (rows - 1))
        radius = 4 + 6 * math.sqrt(len(counterpart.deals) / max(most, 4))
        x = 50 + (reach if side else -reach)
        nodes[counterpart.key] = Node(counterpart, round(x, 1), 18 + row * _ROW, round(radius, 1))
    centre = 18 + (rows - 1) * _ROW / 2
    return Network(rows * _ROW, centre, list(nodes.values()), [(nodes[one], nodes[other]) for one, other in ties])
