"""Sentence boundaries in financial prose, where "Inc.", "U.S." and "No. 2" rarely end a sentence."""

import re
from typing import NamedTuple

from .language import Language
from .span import Span

# Begins with one set of characters, to which `re` can skip ahead.
_ENDING = re.compile(r"""[\n.!?](?:(?<=\n)\s*|["'”’)\]]*\s+(?=["'“‘(\[]?[A-ZÀ-Þ0-9$€£]|[ei][A-Z]))""")
_LAST_WORD = re.compile(r"[\w.&]+$")
_NEXT_WORD = re.compile(r"""["'“‘(\[]?(\w*)""")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")


class _Abbreviations(NamedTuple):
    never_final: frozenset[str]
    seldom_final: frozenset[str]
    # After an abbreviation, only a word that is capitalised for its position shows a new sentence.
    openers: frozenset[str]
    # These name the letter after them, which is then no initial.
    lettered: tuple[str, ...]


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ABBREVIATIONS = {
    Language.ENGLISH: _Abbreviations(
        _words("mr mrs ms dr prof sen rep gov gen lt col mt ft vs v rs approx messrs rev hon"),
        _words(
            "inc corp co cos ltd plc llc lp bros jr sr pvt pte pty bhd cie mfg intl dept ph.d calif mass fla ill conn "
            "st re jan feb mar apr jun jul aug sep sept oct nov dec"
        ),
        _words(
            "The It Its He His She They Their We Our But And In On At As If That This These Those There Under While "
            "However Last Earlier Shares Analysts For With When After Both Other Some Meanwhile Terms An"
        ),
        ("Series ",),
    ),
    Language.PORTUGUESE: _Abbreviations(
        _words(
            "sr sra srs sras srta dr dra drs prof profa eng exmo exma av rod al sta sto gen cel dep sen art arts "
            "nº n.º núm pág págs tel aprox vs mr mrs st"
        ),
        _words("ltda lda cia inc corp co ltd plc llc bros jr ind adm part jan fev abr mai jun jul ago set out nov"),
        _words(
            "O A Os As Um Uma Ele Ela Eles Elas Em No Na Nos Nas Ao Aos Com Por Pelo Pela Para De Do Da Segundo "
            "Mas E Já Além Após Ainda Assim Também Este Esta Esse Essa Isso Neste Nesta Nesse Nessa Entre Desde Até "
            "Se Não Há É Quando Como Apesar Porém Contudo Entretanto Enquanto Agora Hoje Ontem Seu Sua Outro Outra "
            "Conforme"
        ),
        ("Série ", "série ", "classe ", "Classe ", "plano "),
    ),
}


def split_sentences(text: str, language: Language = Language.ENGLISH) -> list[Span]:
    """Spans in order, without the white space around them. A line break always ends a sentence."""
    sentences: list[Span] = []
    start = len(text) - len(text.lstrip())
    for ending in _ENDING.finditer(text, start):
        if ending[0][0] == "." and "\n" not in ending[0] and _continues(text, ending, _ABBREVIATIONS[language]):
            continue
        end = start + len(text[start : ending.end()].rstrip())
        if end > start:
            sentences.append(Span(start, end))
        start = ending.end()
    end = len(text.rstrip())
    if end > start:
        sentences.append(Span(start, end))
    return sentences


def _continues(text: str, ending: re.Match[str], known: _Abbreviations) -> bool:
    last = _LAST_WORD.search(text, max(ending.start() - 12, 0), ending.start())
    if last is None or ending[0][1] in '"”':
        return False
    word = last[0].lower()
    if word in known.never_final:
        return True
    if len(word) == 1 and text.endswith(known.lettered, 0, last.start()):
        return False
    if word in ("no", "nos"):
        return text[ending.end()].isdigit()
    if word in known.seldom_final or _INITIALS.fullmatch(word):
        following = _NEXT_WORD.match(text, ending.end())
        return following is None or following[1] not in known.openers
    return False
