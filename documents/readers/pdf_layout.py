"""From a PDF's lines to paragraphs in reading order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ..wrapping import LIST_ITEM, SENTENCE_END, runs_on, starts_item
from .pdf_lines import Line

_MARGIN = 0.13
_PAGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$|(?<=page )\d+|\d+(?= ?(?:of|de|/) ?\d+$)|^[ivx]+$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_STOP = re.compile(r"""[.!?;:]["”’)]?(?: |$)|[a-z], [a-z]""")
_FIGURES = re.compile(r"\t[$£€(]? ?[\d—–-]")
_COMPOUND_STARTS = frozenset(
    ["non", "self", "well", "long", "short", "high", "low", "full", "half", "year", "third", "cross"]
)
# Ordering compares every two blocks. A page with more than this is a chart or a map, and stays as it was drawn.
_MOST_BLOCKS = 200


def without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops page numbers, and what repeats at one height in the margins. A section's heading stays once."""

    def mark(line: Line) -> tuple[str, int] | None:
        if not line.turn and _MARGIN < line.depth < 1 - _MARGIN:
            return None
        words = " ".join(_PAGE_NUMBER.sub("", line.text.lower().strip(" -–|")).split())
        return words, round(line.depth * 50)

    marks = [[mark(line) for line in lines] for lines in pages]
    places = Counter(found for page in marks for found in set(page) if found)
    seen: set[str] = set()
    kept: list[list[Line]] = []
    for number, (lines, page) in enumerate(zip(pages, marks, strict=True)):
        kept.append([])
        for line, found in zip(lines, page, strict=True):
            words, height = found or ("", 0)
            repeats = sum(places[words, height + step] for step in (-1, 0, 1)) if found else 0
            if repeats >= (3 if len(pages) > 3 else 2):
                heads_section = line.depth < 0.5 and (number == 0 or repeats < 0.3 * len(pages))
                if not words or words in seen or not heads_section:
                    continue
                seen.add(words)
            kept[-1].append(line)
    return kept


def in_reading_order(lines: list[Line]) -> list[list[Line]]:
    """Blocks of lines, in the order of drawing, except that a block waits for those above it and to its left."""
    blocks: list[list[Line]] = []
    for line in lines:
        block = next((block for block in blocks[:-5:-1] if _stands_under(line, block[-1])), None)
        # Only the lines of two columns side by side alternate; otherwise an earlier block is closed.
        last = blocks[-1][-1] if blocks else line
        beside = abs(last.baseline - line.baseline) < 2 * line.size and not _overlaps(last, line)
        if block and (block is blocks[-1] or beside):
            block.append(line)
        else:
            blocks.append([line])
    if len(blocks) > _MOST_BLOCKS:
        return blocks
    boxes = [(min(x.left for x in b), b[0].baseline, max(x.right for x in b), b[-1].baseline) for b in blocks]

    def precedes(one: int, other: int) -> bool:
        (left, top, right, bottom), (other_left, other_top, other_right, other_bottom) = boxes[one], boxes[other]
        if blocks[one][0].turn != blocks[other][0].turn:
            return False
        if left < other_right and other_left < right:
            return bottom < other_top
        columns = len(blocks[one]) > 2 and len(blocks[other]) > 2
        return columns and right <= other_left and top < other_bottom and other_top < bottom

    ordered: list[list[Line]] = []
    waiting = dict.fromkeys(range(len(blocks)))

    def place(index: int) -> None:
        del waiting[index]
        for earlier in list(waiting):
            if earlier in waiting and precedes(earlier, index):
                place(earlier)
        ordered.append(blocks[index])

    while waiting:
        place(next(iter(waiting)))
    return ordered


def _stands_under(line: Line, above: Line) -> bool:
    return (
        line.turn == above.turn
        and _same_size(line, above)
        and 0.5 * line.size < line.baseline - above.baseline < 3 * line.size
        and _overlaps(line, above)
    )


def _overlaps(one: Line, other: Line) -> bool:
    return one.left < other.right and other.left < one.right


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.08 * one.size


def page_texts(pages: list[list[list[Line]]]) -> list[str]:
    """Each page's text, ending in the white space that parts it from the next: a space where a sentence runs on."""
    lines = [line for page in pages for block in page for line in block]
    # The halves of broken words are no evidence of what is a word.
    unbroken = re.sub(r"(?<!\S)\S*[-\xad]\n\S+", " ", "\n".join(line.text for line in lines))
    vocabulary = set(_WORD.findall(unbroken.lower()))
    leading = _usual_leading(pages)
    pieces: list[list[str]] = [[] for _ in pages]
    previous: tuple[int, Line] | None = None
    for number, page in enumerate(pages):
        for block in page:
            for line, separator in zip(block, ("", *_separators(block, leading)), strict=True):
                if previous:
                    at, last = previous
                    separator = separator or (" " if _continues_elsewhere(last, line) else "\n\n")
                    pieces[at][-1] = _close(last.text, separator, line.text, vocabulary)
                pieces[number].append(line.text)
                previous = number, line
    return ["".join(page) for page in pieces]


def _usual_leading(pages: list[list[list[Line]]]) -> dict[int, float]:
    """For each font size, the commonest distance between two lines of one sentence."""
    steps: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for above, below in (pair for page in pages for block in page for pair in pairwise(block)):
        if runs_on(above.text, below.text):
            steps[round(above.size)][round(below.baseline - above.baseline)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _separators(block: list[Line], leading: dict[int, float]) -> Iterator[str]:
    # Without a full stop anywhere, the lines are a list, an address or a table of contents.
    prose = any(_STOP.search(line.text) for line in block)
    for index, (above, below) in enumerate(pairwise(block)):
        margin = max(line.right for line in block[max(index - 4, 0) : index + 5])
        next_word = (below.right - below.left) * (len(below.text.split()[0]) + 1) / len(below.text)
        full = above.right + next_word > margin - above.size and len(above.text) > 25
        spaced = below.baseline - above.baseline > 1.25 * leading.get(round(above.size), 1.3 * above.size)
        in_list = LIST_ITEM.match(above.text) or spaced or not full
        if _FIGURES.search(above.text) or starts_item("" if in_list else above.text, below.text):
            yield "\n"
        elif runs_on(above.text, below.text) and (not spaced or (full and not SENTENCE_END.search(above.text))):
            yield " "
        elif spaced:
            yield "\n\n"
        else:
            indented = below.left > above.left + above.size / 2 and SENTENCE_END.search(above.text)
            plain = above.last_font == below.first_font and not _FIGURES.search(below.text)
            yield " " if prose and full and plain and not indented else "\n"


def _continues_elsewhere(last: Line, line: Line) -> bool:
    """Whether a sentence goes on in the next column, or on the next page."""
    if not _same_size(last, line) or "\t" in last.text + line.text or SENTENCE_END.search(last.text):
        return False
    prose = len(last.text) > 30 and len(line.text) > 30 and sum(word.islower() for word in last.text.split()) > 3
    moves_up = line.baseline < last.baseline and last.last_font == line.first_font and not LIST_ITEM.match(line.text)
    return (len(last.text) > 20 and runs_on(last.text, line.text)) or (prose and moves_up)


def _close(text: str, separator: str, following: str, vocabulary: set[str]) -> str:
    """Ends a line. A hyphen stays if the document's other words show it to be part of a compound."""
    if separator != " " or not text.endswith(("-", "\xad")) or not text[-2:-1].isalnum():
        return text + separator
    start, end = _WORD.findall(text[-40:].lower())[-1:], _WORD.match(following.lower())
    if not start or not end or not text[-2].isalpha():
        return text
    if end[0] in ("and", "or", "e", "ou"):
        return text + " "
    if text[-1] == "\xad" or start[0] + end[0] in vocabulary:
        return text[:-1]
    compound = f"{start[0]}-{end[0]}" in vocabulary or "-" in start[0] + end[0] or following[0].isupper()
    return text if compound or start[0] in _COMPOUND_STARTS or {start[0], end[0]} <= vocabulary else text[:-1]
