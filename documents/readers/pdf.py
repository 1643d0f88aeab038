"""PDFs with a text layer."""

import re
from collections.abc import Iterator

from ..cleaning import BadInput
from ..document import Document
from ..language import language_of
from .front_matter import read_prose
from .isolation import run_isolated
from .pdf_layout import in_reading_order, page_texts, without_running_lines
from .pdf_lines import Line, page_lines
from .source import Failure, Source

_UNMAPPED = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SYMBOL_BULLET = re.compile("^[\x00-\x1f\x7f-\x9f\ue000-\uf8ff](?=\\s|$)")
_DOT_LEADER = re.compile(r"(?: ?[._]){5,} ?")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
# Browsers print some fonts' ligatures with no character behind them. The letters around one tell which it was.
_LOST_LIGATURES = [
    (re.compile(context.replace("_", "\0"), re.I), letters)
    for context, letters in (
        (
            r"(?:(?<=\b[oe])|(?<=su|di)|(?<=tra|ine|coe))_(?=c)|(?<=\ba)_(?=l|rm|x)|(?<=\brea)_(?=rm)|(?<=sta)_(?=n)",
            "ffi",
        ),
        (r"(?:(?<=\b[oae])|(?<=su|di|bu)|(?<=sta|ine|una))_(?=[aeoshl])|(?<=[a-z])_(?=s?(?![a-z]))", "ff"),
        (r"(?<!i)_(?=[aouy]|e[cex]|i[cgp])", "fl"),
        (r"_(?=[a-z])", "fi"),
    )
]
_OCR = "run OCR on it first"


def read(source: Source) -> Iterator[Document | Failure]:
    content = source.whole()
    # PDFium would read the first pages of a broken download, and say nothing of the rest.
    if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:
        raise BadInput("the PDF is cut short")
    pages = [[Line(*line) for line in lines] for lines in run_isolated(page_lines, content)]
    garbled = [number for number, lines in enumerate(pages, 1) if _is_garbled(lines)]
    pages = [[] if number in garbled else _mended(lines) for number, lines in enumerate(pages, 1)]
    body = without_running_lines(pages)
    blank = [number for number, lines in enumerate(body, 1) if not lines and number not in garbled]
    if len(garbled) + len(blank) == len(pages):
        cause = "the PDF's text layer is garbled" if garbled else "the PDF has no text layer, like a scan"
        raise BadInput(f"{cause}; {_OCR}")
    texts = page_texts([in_reading_order(lines) for lines in body])
    yield read_prose(source, texts, title=_largest_words(pages[0]))
    if garbled:
        yield source.failure(f"the text layer is garbled on {_listed(garbled)}; the rest is read")
    # Any report has a few pages of photographs.
    if len(blank) > max(0.3 * len(pages), 1):
        yield source.failure(f"there is no text layer on {_listed(blank)}; the rest is read")


def _is_garbled(lines: list[Line]) -> bool:
    """A font without a map to Unicode gives control characters, or letters that make no language."""
    text = " ".join(line.text.replace("\t", " ") for line in lines)
    if len(_UNMAPPED.findall(text)) > max(0.1 * len(text), 5):
        return True
    letters = re.findall("[A-Za-z]", text)
    return (
        len(letters) > 300
        and sum(map("aeiouyAEIOUY".__contains__, letters)) < 0.25 * len(letters)
        and not language_of(text)
    )


def _mended(lines: list[Line]) -> list[Line]:
    mended = []
    for line in lines:
        text = _SYMBOL_BULLET.sub("•", line.text).translate(_LIGATURES)
        for context, letters in _LOST_LIGATURES if "\0" in text else ():
            text = context.sub(letters, text)
        text = _DOT_LEADER.sub("\t", text).replace("$\t", "$")
        text = re.sub(r"\s*\t\s*", "\t", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).strip()
        if any(map(str.isalnum, text)):
            mended.append(line._replace(text=text))
    return mended


def _largest_words(lines: list[Line]) -> str | None:
    """The first page's headline, where one stands out from the text."""
    blocks = [block for block in in_reading_order(lines) if sum(len(line.text.split()) for line in block) > 2]
    if not blocks:
        return None
    largest = max(blocks, key=lambda block: round(block[0].size))
    title = " ".join(line.text for line in largest).replace("\t", " ")
    stands_out = any(block[0].size < 0.9 * largest[0].size for block in blocks)
    return title if stands_out and len(title) <= 200 else None


def _listed(pages: list[int]) -> str:
    shown = ", ".join(map(str, pages[:10])) + (f" and {len(pages) - 10} more" if len(pages) > 10 else "")
    return f"page{'s' * (len(pages) > 1)} {shown}"
