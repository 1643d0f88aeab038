"""Finds what the company itself says in a transcript: no operator, no analyst, no legal notice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...documents.sentences import split_sentences
from ...documents.span import Span

_LINE = re.compile(r"\S[^\n]*")
_NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}(?: (?:[A-ZÀ-Þ(][\w.'’()-]{0,30}|van|von|de|der|da|la|of|and|&)){0,5}"
_SPEAKER_LINE = re.compile(rf"(?:[QA] [-–] )?({_NAME})(?:(?:,|\t| [-–—]{{1,2}} | ?[(\[]).{{0,150}})?:?\s*")
_SPEAKER_LABEL = re.compile(rf"(?:[QA] [-–] )?({_NAME})(?:(?:,| [-–—]{{1,2}}| \() ?[A-Z][^:\n]{{0,80}})?: +(?=\S)")
_SENTENCE_END = re.compile(r"(?<!Inc)(?<!Co)(?<!Corp)(?<!Ltd)(?<![A-Z])(?<!Jr)\.[\"”’)\]]?\s*$|[?!]\s*$|[$%€£]")
_HOST = re.compile(r"(?i)(?:conference )?(?:operator|moderator|coordinator)\b")
_ANALYST = re.compile(r"(?i)\banalyst\b|research division|^q(?:uestion)?(?::| [-–] )|\tq\s*$|\bunidentified\b")
_OFFICER = re.compile(r"(?i)\b(?:chief \w+ officer|ceo|cfo|coo)\b|^a(?:nswer)?(?::| [-–] )")
_QUESTIONS = re.compile(
    r"(?im)^[ \t]*(?:questions?[ -](?:and|&)[ -]answers?|q ?& ?a)(?: se[cs][st]ion)?:?[ \t]*$"
    r"|\b(?:first|next) question(?: today)?,? (?:is |will |today )?(?:comes? |coming |be )?from\b"
    r"|\b(?:take|have|go to) (?:our|the) first question\b"
)
_NOTICE = re.compile(
    r"(?i)forward[- ]looking (?:statement|information)|safe harbo|differ materially|litigation reform|risk factors"
    r"|operator instructions|\breplay\b|listen-only|reconciliations? (?:of|to|between)\b|all rights reserved"
)
# Some transcripts have lost the space after a full stop. The second branch cuts a sentence that never ends.
_SENTENCE = re.compile(r"\S.{0,900}?(?:(?<=[a-z]{2})\.(?=[A-Z][a-z])|$)|\S.{0,899}(?=\s)|\S.{0,899}", re.S)
# A turn with more characters is a speech, and its question marks are rhetorical.
_LONGEST_QUESTION = 2_000


@dataclass(slots=True)
class _Turn:
    speaker: str
    label: str
    lines: list[Span] = field(default_factory=list)


def company_sentences(text: str) -> list[Span]:
    """The prepared remarks, and the answers of those speakers who are surely the company's."""
    turns = _turns(text)
    questions = _questions_start(text, turns)
    presenters = {turn.speaker for turn in turns if turn.speaker and turn.lines[-1].end <= questions}
    sentences = []
    for turn in turns:
        if _HOST.match(turn.label) and any(other and not _HOST.match(other) for other in presenters):
            continue
        answers = (turn.speaker in presenters or _OFFICER.search(turn.label)) and not (
            _ANALYST.search(turn.label) or _HOST.match(turn.label)
        )
        for sentence in _sentences(text, turn):
            # A turn that runs on into the questions has speakers' names inside it, where they were not found.
            is_theirs = sentence.end <= questions or (answers and turn.lines[0].start >= questions)
            words = sentence.of(text)
            if is_theirs and "?" not in words and not _NOTICE.search(words) and len(words) > 4:
                sentences.append(sentence)
    return sentences


def remarks_end(text: str) -> int:
    """Where the prepared remarks give way to questions."""
    return _questions_start(text, _turns(text))


def _turns(text: str) -> list[_Turn]:
    turns = [_Turn("", "")]
    for line in _LINE.finditer(text):
        alone = _SPEAKER_LINE.fullmatch(line[0]) if not _SENTENCE_END.search(line[0][-200:]) else None
        if label := _SPEAKER_LABEL.match(line[0]):
            turns.append(_Turn(label[1].lower(), label[0], [Span(line.start() + label.end(), line.end())]))
        elif (
            alone and not turns[-1].lines and turns[-1].speaker and re.search(r"[,\t]", line[0]) and _is_name(turns[-1])
        ):
            turns[-1].label += f"\n{line[0]}"
        elif alone:
            turns.append(_Turn(alone[1].lower(), line[0]))
        else:
            turns[-1].lines.append(Span(*line.span()))
    return [turn for turn in turns if turn.lines]


def _is_name(turn: _Turn) -> bool:
    """The label is a bare name, whose role may stand on the next line."""
    return turn.label.strip().lower() == turn.speaker and not _QUESTIONS.match(turn.label) and not turn.label.isupper()


def _questions_start(text: str, turns: list[_Turn]) -> int:
    """Where the first outsider speaks or is announced; the text's end if none does."""
    # A table of contents names the questions too, before anybody has spoken.
    speech = next(
        (line.start for turn in turns for line in turn.lines if _SENTENCE_END.search(line.of(text)[-200:])), 0
    )
    announced = _QUESTIONS.search(text, speech)
    known: set[str] = set()
    for turn in turns:
        start, end = turn.lines[0].start, turn.lines[-1].end
        if announced and start >= announced.start():
            break
        is_new = bool(known) and turn.speaker not in known and not _OFFICER.search(turn.label)
        asks = is_new and end - start < _LONGEST_QUESTION and "?" in text[start:end] and not _HOST.match(turn.label)
        if end > speech and (asks or _ANALYST.search(turn.label)):
            return start
        if end > speech and not _HOST.match(turn.label):
            known.add(turn.speaker)
    return announced.start() if announced else len(text)


def _sentences(text: str, turn: _Turn) -> Iterator[Span]:
    for line in turn.lines:
        for sentence in split_sentences(line.of(text)):
            for part in _SENTENCE.finditer(text, line.start + sentence.start, line.start + sentence.end):
                yield Span(*part.span())
