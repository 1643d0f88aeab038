"""A company's calls and reports in order, and the figures that its calls give: by period, as a list and as CSV."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from flask import Response, render_template

from ...documents.figure import Basis, Figure, FiscalPeriod
from ...documents.rows import csv_lines, plain
from ...documents.summary import Summary
from ...kg import browse, browse_entity
from ...kg.browse_entity import Source
from ...kg.catalog import Catalog
from ..context import snapshot
from . import questions
from .links import require, typed
from .paging import Paging

_PERIODS, _MEASURES = 6, 10
_COLUMNS = (
    "metric", "period", "fiscal_year", "basis", "value", "value_max", "unit", "adjusted", "text", "call_period",
    "published", "call",
)  # fmt: skip


class Issued(NamedTuple):
    """A call or a report, with the period that it is about."""

    source: Source
    summary: Summary
    period: FiscalPeriod | None


class Stated(NamedTuple):
    """`line` is the place of the figure's line in the summary, from 1."""

    figure: Figure
    call: Issued
    line: int

    @property
    def text(self) -> str:
        return self.call.summary.lines[self.line - 1].text

    @property
    def year(self) -> int | None:
        return self.figure.period.year if self.figure.period else None


class Measure(NamedTuple):
    """Figures that differ in any of these cannot be compared, so they never share a row."""

    metric: str
    adjusted: bool | None
    unit: str | None


@dataclass(frozen=True, slots=True)
class Grid:
    """`measures` is the number of rows that these periods have, of which the fullest are given."""

    paging: Paging
    periods: list[FiscalPeriod]
    rows: list[tuple[Measure, list[list[Stated]]]]
    measures: int


def _order(period: FiscalPeriod | None) -> tuple[int, int, int]:
    """By its end; a year follows its second half, and that its fourth quarter."""
    if period is None:
        return 0, 0, 0
    end, quarters = (period.quarter, 1) if period.quarter else (2 * period.half, 2) if period.half else (4, 4)
    return period.year or 0, end, quarters


def issued_by(catalog: Catalog, entity: str) -> list[Issued]:
    """The latest period first."""
    found = []
    for source in browse_entity.summarised_for(catalog, entity):
        summary = catalog.summary(source.key)
        assert summary
        year = None if summary.period else browse.issuer_and_year(catalog, source.key)[1]
        found.append(Issued(source, summary, FiscalPeriod(year) if year else summary.period))
    return sorted(found, key=lambda one: _order(one.period), reverse=True)


def stated_in(calls: Iterable[Issued]) -> list[Stated]:
    """The latest period first; in a period, results before guidance, and else in the order of the calls."""
    found = (
        Stated(figure, call, number)
        for call in calls
        for number, line in enumerate(call.summary.lines, 1)
        for figure in line.figures
    )
    return sorted(found, key=lambda one: (_order(one.figure.period), one.figure.basis == Basis.REPORTED), reverse=True)


def grid(stated: list[Stated]) -> Grid | None:
    """Of the figures whose year is known. A value that several calls repeat is there once, from the latest."""
    dated = [(one, period) for one in stated if (period := one.figure.period) and period.year]
    periods = list(dict.fromkeys(period for _, period in dated))
    paging = Paging.asked(len(periods), _PERIODS, "periods")
    shown = list(paging.of(periods))
    cells = defaultdict[Measure, dict[FiscalPeriod, dict[Figure, Stated]]](dict)
    for one, period in dated:
        if period in shown:
            measure = Measure(one.figure.metric, one.figure.adjusted, one.figure.unit)
            cells[measure].setdefault(period, {}).setdefault(one.figure, one)
    fullest = sorted(cells, key=lambda measure: (measure.metric != "revenue", -len(cells[measure])))[:_MEASURES]
    metrics = [measure.metric for measure in fullest]
    rows = [
        (measure, [list(cells[measure].get(period, {}).values()) for period in shown])
        for measure in sorted(fullest, key=lambda measure: metrics.index(measure.metric))
    ]
    return Grid(paging, shown, rows, len(cells)) if rows else None


def _asked(key: str) -> tuple[list[Stated], Counter[str]]:
    require("entity", key)
    stated, metric = stated_in(issued_by(snapshot().catalog, key)), typed("metric")
    return [one for one in stated if metric in ("", one.figure.metric)], Counter(one.figure.metric for one in stated)


def figures(key: str) -> str:
    stated, metrics = _asked(key)
    paging = Paging.asked(len(stated), 50)
    return render_template(
        "figures.html",
        entity=snapshot().catalog.entity(key),
        metrics=sorted(metrics.items(), key=lambda pair: pair[0].casefold()),
        stated=paging.of(stated),
        paging=paging,
        question=questions.figures_of(key),
    )


def figures_csv(key: str) -> Response:
    def row(one: Stated) -> dict[str, object]:
        figure, call = one.figure, one.call
        values = (
            figure.metric, figure.period, one.year, figure.basis, figure.value,
            figure.value_max, figure.unit, figure.adjusted, one.text, call.period, call.source.published,
            snapshot().uris.document(call.source.key).value,
        )  # fmt: skip
        return dict(zip(_COLUMNS, map(plain, values), strict=True))

    text = "".join(csv_lines(_COLUMNS, map(row, _asked(key)[0])))
    return Response(text, mimetype="text/csv", headers={"Content-Disposition": 'attachment; filename="figures.csv"'})
