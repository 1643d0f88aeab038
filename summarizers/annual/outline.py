"""A report as a row of pieces (sentences, list items, headings and debris), each in its section."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ...documents.sentences import split_sentences
from ...documents.span import Span
from ...documents.summary import SummaryLine
from .debris import is_debris
from .lines import BULLETS, CLOSED, ITEM_MARK, reflow
from .sections import Section, section_in
from .wording import CLAUSE_OPENERS, LINKING_WORDS, OPENERS, Spelling, has_verb, terms_of

_LONGEST_HEADING = 9
_LONGEST_SENTENCE = 110
# After this many pieces of debris in a row, the text is no longer known to be under its subheading.
_MOST_DEBRIS = 6
_GLUED = re.compile(
    r"\s(?<=[\w?’)]\s)\s*(?=[“A-Z\"])(?=[“\"]?(?:(?:We|Our|This|These|It|During|Following|Despite|There|Although|Whilst|While|In|As"
    r"|On|At|For|With|Since|Over|After|Last|I|An?)\s+[a-z\d]|The\s+(?:[a-z]|Group|Company|Board|Directors)))"
)
# Highlights that lost their bullets, and lower-case headings, run on after a comparative or a full stop.
_SEAM = re.compile(
    r"[(\d*.](?:"
    r"(?:(?<=\()(?:FY ?)?(?:19|20)?\d\d[:/ ][^()]{1,40}\)|(?<=\d)(?:%|m|p|bn| million| pence)|(?<=\*))"
    r"(\s+)(?=([A-Z][a-z][\w-]*)\s)"
    r"|(?<=[a-z]{5}\.)(\s+)(?=[a-z]))"
)
_RESULT = re.compile(
    r"(?i)\b(?:up|down|of|to|at|by|was|were|from|increased?|decreased?|rose|fell|grew)\s+(?:US)?[£$€¤]?\s?\d"
    r"|\d[\w%]*(?: \w+)? \((?:FY ?)?(?:19|20)\d\d\W"
)
_COLUMNS = re.compile(r"\d(?:\.\d+|,\d{3}| ?%)[)mp%]? [(£$€+-]{0,2}\d+(?:[.,]\d| ?%)|\(\d+\) \(?\d+\)?$")
_GLUED_NAME = re.compile(r"Ch(?:airman|ief\s+Executive)['’]s\s+(?i:statement|review|report|letter)(\s+)(?=[A-Z“])")
_LAST_IN_HEADING = frozenset(
    "introduction overview results outlook people employees staff board dividend summary statement review".split()
)
_UNITS = frozenset("million billion pence cent share".split())
_ROLE = re.compile(
    r"(?i)(?:[\w.’-]+,? ){0,4}(?:chairman|chair|chief executive(?: officer)?|ceo|managing director|finance director)"
    r"(?: \d{1,2}\w{0,2} \w+ \d{4})?"
)
_DATE = re.compile(r"\d{1,2}(?:st|nd|rd|th)? [A-Z][a-z]{2,8},? \d{4}")
# Captions, and running headers with their page numbers.
_NOT_HEADING = re.compile(
    r"(?i)^(?:image|photo|picture|source|above|below|left|right|notes?\b|dear |figure|table)|\s\d{1,3}$|\bplc$"
    r"|continued$|:$"
    r"|^(?:strategic report|governance|financial statements)|^\S{1,2}$"
)
_MARKS = re.compile(rf"[{BULLETS}]")


class Form(IntEnum):
    SENTENCE = 0
    ITEM = 1
    HEADING = 2
    FRAGMENT = 3
    DEBRIS = 4
    # The writer's office or the date, above or below a statement.
    SIGNATURE = 5
    # No sentence and no bullet: an item among the highlights, and anywhere else most likely a caption.
    PHRASE = 6


@dataclass(slots=True)
class Piece:
    span: Span
    text: str
    terms: list[str]
    words: int
    form: Form
    opens_paragraph: bool
    # The section that the piece names, whether as its heading or not.
    names: Section = Section.UNKNOWN
    section: Section = Section.UNKNOWN
    title: str | None = None
    subheading: str | None = None

    @property
    def readable(self) -> bool:
        return self.form <= Form.ITEM


class Outline:
    def __init__(self, text: str) -> None:
        self._spelling = Spelling(text)
        self._flat, self._gaps, self._furniture = reflow(text, self._spelling)
        self.pieces = [self._piece(span) for span in self._spans()]
        self._find_sections()

    def line(self, piece: Piece, title: str | None = None) -> SummaryLine:
        """The piece as a reader should see it. Its evidence leaves out the page furniture that interrupted it."""
        evidence: list[Span] = []
        start, end = piece.span
        for gap in self._gaps[bisect_left(self._gaps, (start,)) : bisect_left(self._gaps, (end,))]:
            evidence.append(Span(start, gap.start))
            start = gap.end
        evidence.append(Span(start, end))
        names = [self._heading(name) for name in (title or piece.title, piece.subheading) if name]
        if len(names) == 2 and all(a == b for a, b in zip(*map(terms_of, names), strict=False)):
            del names[1]
        text = self._spelling.mend(_MARKS.sub("", piece.text))
        return SummaryLine(_balance_quotes(text), tuple(evidence), ": ".join(names) or None)

    def _heading(self, name: str) -> str:
        name = self._spelling.mend(name).strip(" :.")
        # Small capitals come out of a PDF in any case at all.
        return name.capitalize() if name[:1].islower() or re.search(r"[a-z][A-Z]{2}", name) else name

    def _spans(self) -> Iterator[Span]:
        flat = self._flat
        spans = [part for sentence in split_sentences(flat) for part in self._unpicked(sentence)]
        index = 0
        while index < len(spans):
            start, end = spans[index]
            index += 1
            if flat[end - 1] == ":":
                end, index = self._with_list(spans, index)
            elif end - start > 20 and (glued := self._glued_heading(start, end)):
                yield Span(start, glued.start)
                start = glued.end
            yield Span(start, end)

    def _unpicked(self, sentence: Span) -> Iterator[Span]:
        start, end = sentence
        for seam in _SEAM.finditer(self._flat, start, end):
            if seam[3] or self._is_new_item(seam):
                gap = seam.span(3 if seam[3] else 1)
                yield Span(start, gap[0])
                start = gap[1]
        yield Span(start, end)

    def _is_new_item(self, seam: re.Match[str]) -> bool:
        # "£9m Group profit" and "a £5m Revolving Credit Facility" go on, and "up 2% Gross margin" does not.
        goes_on = seam[2] in ("Group", "Company", "Board")
        following = self._flat[seam.end() + len(seam[2]) : seam.end() + len(seam[2]) + 4].lstrip()
        goes_on = goes_on or not following[:1].islower()
        return self._spelling.opens_sentence(seam[2]) if goes_on else self._spelling.is_ordinary(seam[2])

    def _with_list(self, spans: list[Span], index: int) -> tuple[int, int]:
        """Items that start in lower case finish the sentence that leads into them."""
        end = spans[index - 1].end
        while index < len(spans) and (mark := ITEM_MARK.match(self._flat, *spans[index])):
            if not self._flat[mark.end() : mark.end() + 1].islower():
                break
            end = spans[index].end
            index += 1
        return end, index

    def _glued_heading(self, start: int, end: int) -> Span | None:
        """Joined lines give "Outlook We expect…": the place where such a heading ends."""
        if "Ch" in self._flat[start : start + 2] and (named := _GLUED_NAME.match(self._flat, start, end)):
            return Span(*named.span(1))
        glued = _GLUED.search(self._flat, start, min(end, start + 110))
        if glued is None:
            return None
        words = self._flat[start : glued.start()].split()
        if words[-1] in LINKING_WORDS or words[-1] in ("Phase", "Class", "Series", "Part", "Tier", "Type"):
            return None
        # "I" has its capital anywhere, as in "Last year I said".
        if self._flat.startswith("I", glued.end()) and self._flat[glued.end() + 1].isspace():
            is_heading = len(words) <= 3 and (words[-1].lower() in _LAST_IN_HEADING or words[-1].isdecimal())
            is_heading = is_heading and words[0] not in OPENERS - {"The", "Our"}
        else:
            is_heading = len(words) <= 3 or not has_verb(words)
        return Span(*glued.span()) if is_heading else None

    def _piece(self, span: Span) -> Piece:
        start, end = span
        mark = ITEM_MARK.match(self._flat, start, end)
        if mark and mark.end() < end:
            start = mark.end()
        words = self._flat[start:end].split()
        text = " ".join(words)
        terms = terms_of(text)
        opens = span.start == 0 or "\n" in self._flat[max(span.start - 3, 0) : span.start]
        form = self._form(text, words, terms, bool(mark), span.start in self._furniture)
        return Piece(Span(start, end), text, terms, len(words), form, opens)

    def _form(self, text: str, words: list[str], terms: list[str], marked: bool, furniture: bool) -> Form:
        count = len(words)
        lower = len([word for word in words if word[0].islower()])
        figures = len([term for term in terms if term[0].isdigit()])
        closed = bool(CLOSED.search(text[-5:]))

        def is_result() -> bool:
            """So "Turnover up 14% to £141m (2004: £124m)" needs neither a verb nor a full stop."""
            return bool(figures and 4 < count < 40 and text[0].isupper() and _RESULT.search(text))

        if not closed and figures > 1 and _COLUMNS.search(text):
            return Form.DEBRIS
        if count <= _LONGEST_HEADING and not closed and (_ROLE.fullmatch(text) or _DATE.fullmatch(text)):
            return Form.SIGNATURE
        if not terms or (figures > 0.55 * count and not is_result()) or (count > 3 and is_debris(text, figures)):
            return Form.DEBRIS
        first = text.lstrip("“‘\"' ")[:2]
        starts = not first.islower() or not first[0].isalpha()
        starts = starts and (first[:1].isalnum() or first[:1] in ("£", "$", "€"))
        whole = starts and text.count("(") == text.count(")") and words[-1] not in LINKING_WORDS
        if (
            whole
            and 3 <= count <= _LONGEST_SENTENCE
            and (lower >= 0.3 * count or (lower >= 0.1 * count and is_result()))
            and text[-1] not in ":,-"
        ):
            if closed and has_verb(terms):
                return Form.ITEM if marked else Form.SENTENCE
            if marked or (
                (closed or words[-1][0] in "£$€" or not words[-1].isalpha() or words[-1] in _UNITS) and is_result()
            ):
                return Form.ITEM
            if (closed and count > 4) or (6 < count < 30 and not furniture and (figures or has_verb(terms))):
                return Form.PHRASE
        if count <= _LONGEST_HEADING and whole and not closed and not furniture and text[0].isupper():
            return Form.HEADING if figures <= 1 and "%" not in terms and text[-1] not in ",;" else Form.DEBRIS
        return Form.FRAGMENT if lower > 2 else Form.DEBRIS

    def _find_sections(self) -> None:
        pieces = self.pieces
        section, title, subheading = Section.UNKNOWN, None, None
        prose = debris = 0
        is_certain = False
        for index, piece in enumerate(pieces):
            name = None
            if piece.form == Form.PHRASE and _stands_alone(pieces, index):
                if index and pieces[index - 1].readable and CLOSED.search(piece.text[-5:]):
                    piece.form = pieces[index - 1].form
                elif section == Section.HIGHLIGHTS:
                    piece.form = Form.ITEM
            debris = debris + 1 if piece.form == Form.DEBRIS else 0
            if debris == _MOST_DEBRIS and not is_certain:
                subheading = None
            if not piece.readable and piece.words <= 2 * _LONGEST_HEADING:
                piece.names, name = section_in(piece.text)
                if not piece.names and index and piece.words <= 2 and pieces[index - 1].words <= 3:
                    piece.names, name = section_in(f"{pieces[index - 1].text} {piece.text}")
            if name and piece.names == Section.HIGHLIGHTS and _is_statement(section) and 0 < prose < 600:
                subheading = name
            elif name:
                if piece.names != section or section == Section.HIGHLIGHTS:
                    section, title, subheading, prose = piece.names, name, None, 0
                if section == Section.CONTENTS or _in_contents(pieces, index):
                    section, title = Section.CONTENTS, None
            elif piece.form == Form.SIGNATURE and _is_statement(section) and prose > 200 and _DATE.search(piece.text):
                section, title, subheading = Section.UNKNOWN, None, None
            elif piece.form == Form.HEADING and not piece.names and not _NOT_HEADING.search(piece.text):
                if (set_off := self._is_set_off(index)) or _heads_prose(pieces, index):
                    subheading, is_certain = piece.text, set_off
            elif piece.readable:
                prose += piece.words
                if section == Section.CONTENTS:
                    section = Section.UNKNOWN
                # Highlights are short and impersonal, so a statement has begun whose heading the text lacks.
                if section in (Section.HIGHLIGHTS, Section.PROFILE) and (prose > 700 or " I " in f" {piece.text}"):
                    section, title = Section.UNKNOWN, None
            piece.section, piece.title, piece.subheading = section, title, subheading

    def _is_set_off(self, index: int) -> bool:
        """In title case and a paragraph to itself, after prose: a heading, even if a table comes next."""
        piece, around = self.pieces[index], self.pieces[max(index - 1, 0) : index + 2]
        start, end = piece.span
        alone = self._flat.endswith("\n\n", 0, start) and self._flat.startswith("\n\n", end)
        titled = all(word[0].isupper() for word in piece.text.split() if len(word) > 3)
        return alone and titled and around[0].form <= Form.HEADING and around[-1].form != Form.SIGNATURE


def _is_statement(section: Section) -> bool:
    return section in (Section.CHAIR, Section.CHIEF_EXECUTIVE)


def _stands_alone(pieces: list[Piece], index: int) -> bool:
    """Neither the head nor the tail of a broken sentence."""
    near = pieces[max(index - 1, 0) : index + 2]
    return all(piece.form != Form.FRAGMENT for piece in near) and not section_in(pieces[index].text)[0]


def _in_contents(pieces: list[Piece], index: int) -> bool:
    """An entry has a page number, and so have its neighbours."""
    near = pieces[max(index - 2, 0) : index + 3]
    numbered = [not piece.readable and bool(re.search(r"^\d{1,3} \D|\D \d{1,3}$", piece.text)) for piece in near]
    return sum(numbered) >= 3 and numbered[min(index, 2)]


def _heads_prose(pieces: list[Piece], index: int) -> bool:
    """A chart's label or a person's name may look like a heading, but no sentence follows it."""
    first, *_ = pieces[index].text.split()
    if (first in CLAUSE_OPENERS and pieces[index].words > 4) or index + 1 == len(pieces):
        return False
    return pieces[index + 1].readable or (pieces[index + 1].form == Form.FRAGMENT and pieces[index + 1].words > 9)


def _balance_quotes(text: str) -> str:
    """One sentence of a longer quotation would keep half a pair of marks."""
    if text.count("“") != text.count("”"):
        return text.removeprefix("“") if text.count("“") > text.count("”") else text.removesuffix("”")
    return text
