"""The written forms of Portuguese verbs and nouns, in the persons and tenses that news uses."""

import re
from collections.abc import Iterable

# Third persons and "we" of the present and the past; the imperfect; its subjunctive; the gerund; the form before "-lo".
_ENDINGS = {
    "ar": "a am amos ou aram ava avam asse assem ando á",
    "er": "e em emos eu eram ia iam esse essem endo ê",
    "ir": "e em imos iu iram ia iam isse issem indo",
    # "contribuir", "contrair"
    "ír": "i em ímos iu íram ía íam ísse íssem indo",
}
_PARTICIPLE = {"ar": "ad", "er": "id", "ir": "id", "ír": "íd"}
_SHORT_PARTICIPLES = {"pagar": "pag", "gastar": "gast", "ganhar": "ganh", "aceitar": "aceit", "subscrever": "subscrit"}
# By the ending that their compounds share: "obter", "propor", "desfazer".
_IRREGULAR = {
    "obter": ("ob", "ter tém têm temos teve tiveram tivemos tinha tinham tivesse tendo terá terão teria teriam", "tid"),
    "por": ("", "por põe põem pomos pôs puseram punha pusesse pondo porá porão poria poriam", "post"),
    "fazer": ("", "fazer faz fazem fazemos fez fizeram fazia fizesse fazendo fará farão faria fariam", "feit"),
}
_DAR: str = "dar dá dão damos deu deram dava desse dando dará darão daria dariam dado"
_PLURALS = {"ão$": "ões", "el$": "éis", "il$": "is", "l$": "is", "m$": "ns", "(?<=[rz])$": "es", "(?<!s)$": "s"}


def verb_forms(verbs: Iterable[str]) -> tuple[str, ...]:
    """Only a phrase's first word changes: "arcou com"."""
    phrases = (verb.partition(" ") for verb in verbs)
    return tuple(sorted({form + gap + rest for verb, gap, rest in phrases for form in _conjugated(verb)}))


def noun_forms(nouns: Iterable[str]) -> tuple[str, ...]:
    """Each noun and its plural; in a phrase, the first word takes it: "linhas de crédito"."""
    forms = set(nouns)
    for head, gap, rest in [noun.partition(" ") for noun in forms]:
        is_adjective = rest and " " not in rest
        forms.add(_plural(head) + gap + (_plural(rest) if is_adjective else rest))
    return tuple(sorted(forms))


def _conjugated(verb: str) -> list[str]:
    if verb == "dar":
        return _DAR.split()
    for ending, (prefix, forms, participle) in _IRREGULAR.items():
        if verb.endswith(ending):
            stem = verb.removesuffix(ending) + prefix
            return [stem + form for form in (*forms.split(), *_agreeing(participle))]
    stem, group = verb[:-2], "ír" if re.search(r"(?:a|(?<![gq])u)ir$", verb) else verb[-2:]
    forms = [stem + ending for ending in _ENDINGS[group].split()]
    forms += [verb + ending for ending in ("", "á", "ão", "emos", "ia", "iam")]
    if verb.endswith("ear"):  # "custeia"
        forms[:2] = [stem + "ia", stem + "iam"]
    participles = [stem + _PARTICIPLE[group]] if verb != "subscrever" else []
    participles += [_SHORT_PARTICIPLES[verb]] if verb in _SHORT_PARTICIPLES else []
    return forms + [form for participle in participles for form in _agreeing(participle)]


def _agreeing(participle: str) -> list[str]:
    return [participle + ending for ending in ("o", "a", "os", "as")]


def _plural(word: str) -> str:
    return next((re.sub(ending, plural, word) for ending, plural in _PLURALS.items() if re.search(ending, word)), word)
