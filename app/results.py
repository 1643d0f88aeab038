"""SPARQL results as rows of Python values."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions

from ..documents.rows import plain
from ..kg.sparql import Result

_XSD = "http://www.w3.org/2001/XMLSchema#"
_NUMBERS = {f"{_XSD}{name}" for name in ("integer", "decimal", "double", "float")}


def result_rows(result: Result) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """The columns, and the rows."""
    if isinstance(result, QueryBoolean):
        return ["boolean"], iter([{"boolean": bool(result)}])
    is_table = isinstance(result, QuerySolutions)
    columns = [variable.value for variable in result.variables] if is_table else ["subject", "predicate", "object"]
    return columns, (dict(zip(columns, map(_value, row), strict=True)) for row in result)


def _value(term: object) -> Any:
    if isinstance(term, Literal):
        if term.datatype.value == f"{_XSD}boolean":
            return term.value == "true"
        if term.datatype.value in _NUMBERS and term.value.lstrip("+-.")[:1].isdigit():
            try:
                return plain(Decimal(term.value))
            except ArithmeticError:  # a query may give any text a numeric type
                return term.value
    return term.value if isinstance(term, Literal | NamedNode) else term and str(term)
