"""Finds the words of the ontology's predicate lexicon in text."""

import re
from dataclasses import dataclass
from functools import cache

from ..documents.claim import Kind
from ..documents.language import Language
from ..documents.span import Span
from ..ontology.lexicon import Predicate, general_predicate, predicates

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_FORM = 3


@dataclass(frozen=True, slots=True)
class PredicateMention:
    span: Span
    predicate: Predicate
    noun: bool


def find_predicates(text: str, within: Span, language: Language = Language.ENGLISH) -> list[PredicateMention]:
    """Every reading of every form, in order; the longest form wins, so "take over" is not also "take"."""
    words = list(_WORD.finditer(text, *within))
    lowered = [word[0].lower() for word in words]
    forms, openings = _forms(language)
    found: list[PredicateMention] = []
    for index, word in enumerate(lowered):
        if word not in openings:
            continue
        for length in range(min(_LONGEST_FORM, len(words) - index), 0, -1):
            if readings := forms.get(tuple(lowered[index : index + length])):
                span = Span(words[index].start(), words[index + length - 1].end())
                after_noun_marker = index > 0 and lowered[index - 1] in _NOUN_MARKERS[language]
                is_marked = after_noun_marker or text.startswith(_NOUN_COMPLEMENTS[language], span.end)
                for predicate, (as_verb, as_noun) in readings.items():
                    noun = as_noun and (not as_verb or is_marked)
                    found.append(PredicateMention(span, predicates()[predicate], noun))
                break
    return found


def choose_predicate(
    text: str, kind: Kind, anchor: Span, sentences: list[Span], language: Language = Language.ENGLISH
) -> tuple[Predicate, bool]:
    """The predicate of the first sentence that has one for this kind of deal, and whether it is a noun there.

    Near the amount is better, and so is a word of few kinds: "buy" says more than "get".
    """

    def cost(word: PredicateMention) -> int:
        is_plural = word.noun and text[word.span.end - 1] == "s"
        return word.span.gap(anchor) + 15 * len(word.predicate.frames) + 20 * word.noun + 100 * is_plural

    for sentence in sentences:
        if fitting := [word for word in find_predicates(text, sentence, language) if kind in word.predicate.frames]:
            word = min(fitting, key=cost)
            return word.predicate, word.noun
    return general_predicate(kind), True


# "Bid", "fine" and "purchase" are nouns after these words, and verbs elsewhere.
_NOUN_MARKERS = {
    Language.ENGLISH: frozenset(
        "a an the its their his her s this that million billion bln mln hostile takeover record unsolicited "
        "cash".split()
    ),
    Language.PORTUGUESE: frozenset(
        "a à as uma da das de na nas pela sua essa esta dessa desta nova maior possível eventual com por em sobre após "
        "para aprova anuncia conclui fecha acerta negocia avalia estuda faz recebe paga leva".split()
    ),
}
# "Compra da Acme" is a noun even where a headline drops its article.
_NOUN_COMPLEMENTS = {Language.ENGLISH: (), Language.PORTUGUESE: (" de ", " da ", " do ", " das ", " dos ")}


@cache
def _forms(language: Language) -> tuple[dict[tuple[str, ...], dict[str, tuple[bool, bool]]], frozenset[str]]:
    forms: dict[tuple[str, ...], dict[str, tuple[bool, bool]]] = {}
    for predicate in predicates().values():
        if predicate.frames:
            wording = predicate.wording(language)
            for form in (*wording.verb_forms, *wording.noun_forms):
                readings = forms.setdefault(tuple(_WORD.findall(form.lower())), {})
                readings[predicate.name] = (form in wording.verb_forms, form in wording.noun_forms)
    return forms, frozenset(form[0] for form in forms)
