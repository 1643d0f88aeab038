"""SPARQL results as rows of Python values."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions

from ..documents.rows import plain
from ..kg.sparql import Result

_XSD = "http://www.w3.org/2001/XMLSchema#"
_BOOLEAN = f"{_XSD}boolean"
_NUMBERS = {f"{_XSD}{name}" for name in ("integer", "decimal", "double", "float")}


def result_rows(result: Result) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """The columns, and the rows."""
    if isinstance(result, QueryBoolean):
        return ["boolean"], iter([{"boolean": bool(result)}])
    is_table = isinstance(result, QuerySolutions)
    columns = [variable.value for variable in result.variables] if is_table else ["subject", "predicate", "object"]
    return columns, (dict(zip(columns, map(_value, row), strict=True)) for row in result)


def _value(term: object) -> Any:
    if not isinstance(term, Literal):
        return term.value if isinstance(term, NamedNode) else term and str(term)
    text, datatype = term.value, term.datatype.value
    if datatype in _NUMBERS and text.lstrip("+-.")[:1].isdigit():
        try:
            return plain(Decimal(text))
        except ArithmeticError:  # a query may give any text a numeric type
            return text
    return text == "true" if datatype == _BOOLEAN else text
