"""The lines of text on a PDF's pages, with their places and fonts, as PDFium finds them."""

import ctypes
import math
import re
from typing import Any, NamedTuple

from ..cleaning import BadInput
from ..limits import MAX_DOCUMENT_CHARACTERS, MAX_PDF_PAGES

_WORD = re.compile(r"[^ \xa0\t\r\n\x02]+\x02?")
_HYPHEN = "\x02"  # PDFium's mark for a hyphen at the end of a line
# A gap this many times the font's size parts two columns, of a table or of the page.
_COLUMN_GAP = 1.2


class Line(NamedTuple):
    """In points, as the line is read: `baseline` grows downwards. Tabs in `text` part a table's cells."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_font: str
    last_font: str
    # Quarter turns of the text against the page.
    turn: int
    # Where the baseline lies on the page: 0 at the top, 1 at the bottom.
    depth: float


def page_lines(content: bytes) -> list[list[Line]]:
    import pypdfium2
    from pypdfium2 import raw

    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise BadInput("the PDF is encrypted; save a copy without the password") from None
        raise BadInput("the PDF is damaged") from None
    if len(pdf) > MAX_PDF_PAGES:
        raise BadInput(f"the PDF has more than the limit of {MAX_PDF_PAGES:,} pages")
    pages, characters = [], 0
    for page in pdf:
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        if characters > MAX_DOCUMENT_CHARACTERS:
            raise BadInput(f"the text is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
        pages.append(_lines(_words(raw, text_page.raw, page.get_bbox())))
        page.close()
    return pages


def _words(raw: Any, page: Any, box: tuple[float, float, float, float]) -> list[Line]:
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    x, y = ctypes.c_double(), ctypes.c_double()
    matrix, end, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    words = []
    for word in _WORD.finditer(text):
        first = word.start()
        raw.FPDFText_GetCharOrigin(page, first, x, y)
        if not (box[0] - 5 <= x.value <= box[2] and box[1] - 5 <= y.value <= box[3]):
            continue  # printers' marks, and the other half of a cropped spread
        size = _size(raw, page, first, matrix)
        raw.FPDFText_GetLooseCharBox(page, word.end() - 1, end)
        raw.FPDFText_GetFontInfo(page, first, font, len(font), None)
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        left, baseline = _upright(x.value, y.value, turn)
        right = max(_upright(end.left, end.top, turn)[0], _upright(end.right, end.bottom, turn)[0])
        top, bottom = sorted((_upright(*box[:2], turn)[1], _upright(*box[2:], turn)[1]))
        name = font.value.decode("latin-1").rpartition("+")[2]
        depth = (baseline - top) / (bottom - top or 1)
        spelling = word[0].replace(_HYPHEN, "-")
        # A footnote's number must not become a digit of the figure before it.
        note = len(spelling)
        while note > 1 and spelling[note - 1].isdecimal() and _size(raw, page, first + note - 1, matrix) < 0.8 * size:
            note -= 1
        spelling = f"{spelling[:note]} [{spelling[note:]}]" if note < len(spelling) else spelling
        words.append(Line(spelling, left, right, baseline, size, name, name, turn, depth))
    return words


def _size(raw: Any, page: Any, index: int, matrix: Any) -> float:
    """A character's height on the page. Leaves its matrix in `matrix`."""
    raw.FPDFText_GetMatrix(page, index, matrix)
    return abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d) or 1


def _upright(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


def _lines(words: list[Line]) -> list[Line]:
    rows: list[list[list[Line]]] = []
    for word in words:
        last = rows[-1][-1][-1] if rows else None
        size = max(word.size, last.size) if last else 0
        if (
            not last
            or last.turn != word.turn
            or abs(word.baseline - last.baseline) > 0.6 * size
            or word.left < last.left
        ):
            rows.append([[word]])
        elif word.left - last.right > _COLUMN_GAP * size:
            rows[-1].append([word])
        else:
            rows[-1][-1].append(word)
    lines = []
    for row in rows:
        cells = [_joined(cell, " ") for cell in row]
        # Some programs draw two columns of prose row by row.
        side_by_side = all(sum(map(str.isalpha, cell.text)) >= 20 for cell in cells)
        lines += cells if side_by_side else [_joined(cells, "\t")]
    return lines


def _joined(parts: list[Line], separator: str) -> Line:
    main = max(parts, key=lambda part: len(part.text))  # not a bullet, a footnote mark or a drop capital
    return main._replace(
        text=separator.join(part.text for part in parts),
        left=parts[0].left,
        right=parts[-1].right,
        first_font=parts[0].first_font,
        last_font=parts[-1].last_font,
    )
