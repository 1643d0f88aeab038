"""The cells of Excel and OpenDocument workbooks."""

import io

from ..cleaning import BadInput
from .isolation import run_isolated

Sheet = tuple[str, list[tuple[int, list[str]]]]


def read_sheets(content: bytes) -> list[Sheet]:
    """Each visible sheet's name, and its rows that are not empty, with their numbers."""
    return run_isolated(_sheets, content)


def _sheets(content: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        raise BadInput("the workbook is encrypted; save it without a password") from None
    sheets: list[Sheet] = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            rows = enumerate(workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False), 1)
            sheets.append((sheet.name, [(number, [_text(cell) for cell in row]) for number, row in rows if any(row)]))
    return sheets


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
