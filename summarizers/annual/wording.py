"""What words alone say: whether they make a clause, whether they open one, and how they were spelt before printing."""

import re
from collections import Counter

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": None})
_TERM = re.compile(r"([a-z]++|\d+(?:[.,]\d+)*|[%£$€]) ?+")  # taking the space along spares a try at it

LINKING_WORDS = frozenset(
    "a an and as at by for from in into its of on or our that the their to with & is are was were has have".split()
)
OPENERS = frozenset(
    "The We I Our In This These It As During A An At On For With Following Despite There Since Over Although "
    "While Whilst After Last My".split()
)
# Headings start with the others too.
CLAUSE_OPENERS = OPENERS - {"Our", "The", "A"}
_VERBS = frozenset(
    """is are was were am be been has have had do does did will would shall should can could may might must
    became began bought brought built came drove fell gave grew held kept led left lost made met paid put ran
    rose said saw set sold spent stood took went won wrote aim aims allow allows anticipate become becomes
    believe believes bring brings comprise comprises consider considers consist consists continue continues
    create creates deliver delivers demonstrate demonstrates develop develops enable enables expect expects
    give gives help helps hope include includes intend intends know look looks make makes manage manages mean
    means offer offers operate operates provide provides recommend recommends reflect reflects remain remains
    represent represents see seek seeks sell sells serve serves show shows take takes thank think want welcome
    wish we go goes come comes work works employ employs need needs lead leads plans owns holds stands
    involves requires""".split()
)

_LOOSE_MARK = re.compile(r" (?=[,.;:%)®™](?:[ ”’\")]|$))|(?<=[(“]) |(?<=\w[’']) (?=s\b)")
_SPLIT_YEAR = re.compile(r"\b(?:20[012] \d|20 [012]\d|20 1 \d)\b(?![.,]\d|%)")
_SPLIT_FIGURE = re.compile(r"(?<=\d) (?=\.\d)|(?<=[£$€]\d\.) (?=\d)|(?<=[ \dk]m) (?=[23](?:[ .,]\D|\.?$))")
_SPLIT_LIGATURE = re.compile(r"\b(\w{0,30}[ﬀ-ﬄ]) ([a-z]+)")
_FOOTNOTE_MARK = re.compile(
    r"(?<=[a-z]{3}|[A-Z]{3}) ?(?:[*†‡]+|\(\d\)|\d(?= (?:up|down|increased|decreased|rose|fell|grew) ))(?=[ ,.]|$)"
    r"| ?\[\d\]"
)
_KERNED = re.compile(r"(?<![\w&’'./-])([B-HJ-Z]) ([a-z]+)")
_HYPHENATED = re.compile(r"\b([A-Za-z]{2,30})-( ?)([a-z]{2,30})\b")


def terms_of(text: str) -> list[str]:
    """Lower-case words, figures and currency signs."""
    return _TERM.findall((text if text.isascii() else _without_ligatures(text)).lower())


def _without_ligatures(text: str) -> str:
    return text.translate(_LIGATURES) if "ﬁ" in text or "ﬂ" in text or "ﬀ" in text or "ﬃ" in text else text


def has_verb(words: list[str]) -> bool:
    """Whether lower-case `words` hold a tensed verb: an auxiliary, a past form or a common verb of reporting."""
    return not _VERBS.isdisjoint(words) or any(len(word) > 4 and word.endswith("ed") for word in words[1:])


class Spelling:
    """The report as its own dictionary: it shows which words are names, and which pieces belong together."""

    def __init__(self, text: str) -> None:
        self._counts: Counter[str] = Counter()
        for word, count in Counter(text.split()).items():
            self._counts[_without_ligatures(word.strip(".,;:()“”‘’\"'"))] += count

    def opens_sentence(self, word: str) -> bool:
        """Whether `word` has its capital only because something starts with it."""
        word = word.strip('“‘",:')
        return word in OPENERS or (word[:1].isupper() and self._counts[word.lower()] > self._counts[word])

    def is_ordinary(self, word: str) -> bool:
        return self._counts[word.lower()] > 0

    def mend(self, text: str) -> str:
        """One line with single spaces, and with the words whole that a line end, kerning or a ligature broke."""
        text = " ".join(text.replace("\xad ", "").split())
        text = _SPLIT_LIGATURE.sub(self._close_ligature, text).translate(_LIGATURES)
        text = _HYPHENATED.sub(self._close_hyphen, _KERNED.sub(self._close_kerning, text))
        text = _SPLIT_YEAR.sub(lambda year: year[0].replace(" ", ""), text)
        return _LOOSE_MARK.sub("", _SPLIT_FIGURE.sub("", _FOOTNOTE_MARK.sub("", text)))

    def _count(self, word: str) -> int:
        return self._counts[word.lower()] + self._counts[word.capitalize()]

    def _close_ligature(self, match: re.Match[str]) -> str:
        # English words end in "ff", but hardly ever in "fi" or "fl".
        whole = match[1].endswith("ﬀ") and not self._count((match[1] + match[2]).translate(_LIGATURES))
        return match[0] if whole else match[1] + match[2]

    def _close_kerning(self, match: re.Match[str]) -> str:
        capital, rest = match.groups()
        # "T otal" is one word and "B shares" two: only a real word also turns up with a capital, or very often.
        is_word = len(rest) > 1 and (self._counts[rest.capitalize()] or rest in LINKING_WORDS or rest in _VERBS)
        return capital + rest if self._count(capital + rest) or (capital in "TVWY" and not is_word) else match[0]

    def _close_hyphen(self, match: re.Match[str]) -> str:
        head, space, tail = match.groups()
        if space and tail in ("and", "or", "to"):
            return match[0]  # "short- and long-term"
        if self._count(head + tail) > self._count(f"{head}-{tail}") and (space or not self._count(head)):
            return head + tail
        return f"{head}-{tail}"
