"""Which language a text is in."""

import re
from enum import StrEnum

import pycld2


class Language(StrEnum):
    """The languages that the product reads."""

    ENGLISH = "en"
    PORTUGUESE = "pt"


# Below this, names outweigh words: one English headline in a thousand comes out as Danish or Scots.
_FEWEST_CHARACTERS = 120
_SAMPLE = 400
# The detector's codes that are not ISO 639-1, though one exists or the "language" is English to any reader.
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr", "sco": "en"}

# Words and endings that tell a language from its neighbours, where the detector has too little to go by.
_ENGLISH = re.compile(
    r"\b(?:the|of|to|in|on|and|with|from|by|at|is|its|has|will|was|says?|said|[mb]illion|[mb]ln|buys?|bought|for"
    r"|deal|stake|[a-z]{3,}(?:ed|ing(?<!holding)(?<!rating)(?<!shopping)))\b|['’]s\b"
)
_PORTUGUESE = re.compile(
    r"\b(?:em|uma?|com(?<!\.com)|nas?|nos|ao|aos|à|é|os|pel[oa]s?|mais|foi|vai|diz|até|após|seu|sua|tem|reais|bi|mi"
    r"|[a-z]{3,}ou)\b|[ãõ]|ç[aou]|[êô]|lh[aeo]"
)
_IBERIAN = re.compile(r"\b(?:de|d[oa]s?|[oe]|por|para|que|sobre|compra|vende|anuncia|lucro|fatia)\b|r\$ |[áíóú]")
_OTHER = re.compile(
    r"\b(?:el|l[oae]s|l[ae]|del|y|en|con|un[ae]?|unha|cunh?a?|coa|polas?|xa|non|du|des|et|pour|der|die|und|für|von"
    r"|il|di|della|het|een|voor|och|mill(?:ones|óns|ionen|iards?|iarden)|miliardi|milioni)\b|ción|[ñßè¿]"
)
_IN_NAME = re.compile(r"\b(?<!^)[A-Z]\w{1,30} (?:d[aeo]s?|e|del|la|von) (?=[A-Z])")
_LATIN = re.compile("[a-zà-ÿ]")


def reading_language(text: str) -> Language | None:
    """The language to read a text in, or None for any other. A text that shows no language is read as English."""
    code = language_of(text)
    if code in ("en", "pt"):
        return Language(code)
    if code not in (None, "gl"):
        return None
    sample = _sample(text)
    lowered = sample.lower()
    if 2 * len(_LATIN.findall(lowered)) < sum(map(str.isalpha, lowered)):
        return None
    # Names keep their own language ("Banco do Brasil", "Los Angeles"), so only words in lower case count.
    plain = " ".join(word for word in _IN_NAME.sub(" ", sample).split() if not word[0].isupper() or word == "R$") + " "
    english, portuguese, iberian, other = (
        len(words.findall(lowered if sample.isupper() else plain.lower()))
        for words in (_ENGLISH, _PORTUGUESE, _IBERIAN, _OTHER)
    )
    if code == "gl":
        return Language.PORTUGUESE if portuguese > other else None
    if english and 2 * english >= 2 * max(portuguese, other) + iberian:
        return Language.ENGLISH
    guess = pycld2.detect(sample, isPlainText=True, bestEffort=True)[2][0][1]
    if other > portuguese and guess not in ("en", "pt"):
        return None
    if guess == "pt" or portuguese + iberian > english:
        return Language.PORTUGUESE
    return Language.ENGLISH


def language_of(text: str) -> str | None:
    """An ISO 639-1 code, or None when the text is too short or too mixed to tell."""
    # A letter of an East Asian script says as much as three of ours, and takes three bytes.
    if len(text[:_FEWEST_CHARACTERS].encode(errors="ignore")) < _FEWEST_CHARACTERS:
        return None
    reliable, letters, ((_, code, _, _), *_) = pycld2.detect(_sample(text), isPlainText=True)
    code = _ISO_CODES.get(code) or str(code)
    return code if reliable and letters >= _FEWEST_CHARACTERS and len(code) == 2 and code != "un" else None


def _sample(text: str) -> str:
    # Covers and headers are full of names, so the sample also takes from further in.
    step = max(len(text) // 3, _SAMPLE)
    sample = " ".join(" ".join(text[start : start + _SAMPLE] for start in (0, step, 2 * step)).split())
    # The detector refuses control characters.
    return sample if sample.isprintable() else "".join(filter(str.isprintable, sample))
