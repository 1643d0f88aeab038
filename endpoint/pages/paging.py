"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from flask import request
from werkzeug.exceptions import BadRequest

Item = TypeVar("Item")


def whole_number(parameter: str, least: int) -> int | None:
    text = request.args.get(parameter)
    if text and not (text.isdecimal() and len(text) < 13 and int(text) >= least):
        raise BadRequest(f"The parameter “{parameter}” must be a whole number from {least} up.")
    return int(text) if text else None


@dataclass(frozen=True, slots=True)
class Paging:
    """`parameter` holds the page's number, from 1, so that one page can have several lists."""

    parameter: str
    number: int
    size: int
    total: int

    @classmethod
    def asked(cls, total: int, size: int, parameter: str = "page") -> Self:
        """Past the end is the last page: a list may have shrunk since the link was made."""
        return cls(parameter, min(whole_number(parameter, 1) or 1, max(-(-total // size), 1)), size, total)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.offset + self.size, self.total)

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.offset : self.end]
