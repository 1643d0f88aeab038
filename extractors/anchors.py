"""The places in a document that may state a transaction, and the sentences needed to read each."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..documents.claim import Kind
from ..documents.document import Document
from ..documents.language import Language, reading_language
from ..documents.sentences import split_sentences
from ..documents.span import Span
from .amounts import AmountMention, find_amounts
from .predicates import PredicateMention, find_predicates

# Smaller sums are nearly always the price of a share or a product.
SMALLEST_AMOUNT = 1000

_WORD = re.compile(r"[^\W\d]{2,}")


class _Cues(NamedTuple):
    funding: re.Pattern[str]
    backers: re.Pattern[str]
    # What stands between the prices of two purchases in a list.
    next_item: re.Pattern[str]
    of: tuple[str, ...]
    common_word: re.Pattern[str]


_CUES = {
    Language.ENGLISH: _Cues(
        re.compile(r"(?i)\b(?:rais|round|funding|financing|seed|series|invest|facility)"),
        re.compile(r"(?i)\b(?:(?:co-)?led (?:by|the)|participat|investors (?:includ|in|such|like)|backed by|lenders)"),
        re.compile(
            r"[^;]{0,50}?(?:,? and|,) (?P<name>[A-Z][\w&.'’-]*(?: (?:[A-Z][\w&.'’-]*|&|of)){0,6})(?: \([^()]{1,20}\))?"
            r"(?: in \d{4})? for (?:[a-z]+ ){0,2}"
        ),
        (" of ",),
        re.compile(r"\b(?![mb]illion|[mb]ln|bn)[a-z]{2,}"),
    ),
    Language.PORTUGUESE: _Cues(
        re.compile(r"(?i)\b(?:capt[aeo]|levant|rodada|ronda|aport|financiamento|seed|semente|série|invest|empréstimo)"),
        re.compile(
            r"(?i)\b(?:(?:co-?)?lider(?:ad[oa]s?|ou|aram)|particip(?:ação d|aram|ou|am)|acompanhad[oa] p"
            r"|(?:entre os|outros|os) investidores|investidores como|credores|sindicato de bancos)"
        ),
        re.compile(
            r"[^;]{0,50}?(?:,? e|,) (?:d?[ao]s? )?"
            r"(?P<name>[A-ZÀ-Þ][\w&.'’-]*(?: (?:[A-ZÀ-Þ][\w&.'’-]*|&|d[aeo]s?)){0,6})"
            r"(?: \([^()]{1,20}\))?,?(?: em \d{4},?)? por (?:[a-zà-ÿ]+ ){0,2}"
        ),
        (" de ", " da ", " do "),
        re.compile(r"\b(?![mb]ilh|mil\b|[mb]i\b)[a-zà-ÿ]{2,}"),
    ),
}


@dataclass(frozen=True, slots=True)
class Anchor:
    """An amount, or the acquisition word of news that gives no price."""

    span: Span
    sentence: int
    amount: AmountMention | None


class Outline:
    """A document's sentences and amounts. The head is its title and lead, which say what the news is."""

    def __init__(self, document: Document, language: Language | None = None) -> None:
        self.document = document
        self.text = document.text
        self.language = language or reading_language(self.text) or Language.ENGLISH
        self._cues = _CUES[self.language]
        self.sentences = split_sentences(self.text, self.language)
        self._starts = [sentence.start for sentence in self.sentences]
        self.amounts: dict[int, list[AmountMention]] = {}
        for amount in find_amounts(self.text, self.language):
            self.amounts.setdefault(self.sentence_at(amount.span.start), []).append(amount)
        self.title_sentences = self.sentence_at(len(document.title) - 1) + 1 if document.title else 0
        lead = self.title_sentences
        # A press release puts a subtitle, with no full stop, above its lead.
        if lead + 1 < len(self.sentences) and self.sentences[lead].of(self.text)[-1] not in '.!?"”':
            lead += 1
        self.head = range(min(lead + 1, len(self.sentences)))

    @property
    def head_sentences(self) -> list[Span]:
        return self.sentences[: len(self.head)]

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def priced_anchors(self) -> list[Anchor]:
        return [
            Anchor(amount.span, sentence, amount)
            for sentence, amounts in self.amounts.items()
            if self._is_prose(sentence)
            for amount in amounts
            if amount.per_unit is None and amount.money.value >= SMALLEST_AMOUNT
        ]

    def _is_prose(self, sentence: int) -> bool:
        """A table's row ("Cash $75,786") has too few words, and a whole table on one line too few common ones."""
        count = len(self.amounts[sentence])
        if count >= 4 and len(self._cues.common_word.findall(self.text, *self.sentences[sentence])) < count:
            return False
        least = 2 if sentence in self.head else 3
        return len(list(islice(_WORD.finditer(self.text, *self.sentences[sentence]), least))) == least

    def repeats_lead(self, anchor: Anchor) -> bool:
        """A headline's amount that the lead gives too has the same context, and need not be read twice."""
        if anchor.sentence >= self.title_sentences or anchor.amount is None:
            return False
        in_lead = [amount for n in self.head[self.title_sentences :] for amount in self.amounts.get(n, [])]
        sums = {(m.value, m.currency) for amount in in_lead for m in (amount.money, amount.conversion) if m}
        return (anchor.amount.money.value, anchor.amount.money.currency) in sums

    def unpriced_anchor(self) -> Anchor | None:
        """The first acquisition word of the lead, else of the title."""
        for sentence in reversed(self.head):
            for word in find_predicates(self.text, self.sentences[sentence], self.language):
                if _speaks_of_acquiring(word, self.text):
                    return Anchor(word.span, sentence, None)
        return None

    def earlier_items(self, anchor: Anchor) -> Span | None:
        """In "bought A for $1 million and B for $2 million", the words between the verb and B, for B's amount."""
        amounts = [amount for amount in self.amounts.get(anchor.sentence, []) if amount.span < anchor.span]
        item = self._cues.next_item.fullmatch(self.text, amounts[-1].span.end, anchor.span.start) if amounts else None
        if item:
            opening = Span(max(self.sentences[anchor.sentence].start, anchor.span.start - 400), amounts[-1].span.start)
            words = find_predicates(self.text, opening, self.language)
            verbs = [word.span for word in words if _speaks_of_acquiring(word, self.text)]
            if verbs:
                takes_of = self.text.startswith(self._cues.of, verbs[-1].end)
                return Span(verbs[-1].end + 3 * takes_of, item.start("name"))
        return None

    def context(self, anchor: Anchor) -> list[int]:
        """The head, the anchor's sentence, the one before it, and those that go on to name a round's backers."""
        own = anchor.sentence
        chosen = {*self.head, max(own - 1, 0), own}
        last = max(chosen)
        following = range(last + 1, min(last + 6, len(self.sentences)))
        if own in self.head:
            chosen.update(following[:1])
        if self._cues.funding.search(self.text, *self.sentences[own]):
            chosen.update([n for n in following if self._cues.backers.search(self.text, *self.sentences[n])][:2])
        return sorted(chosen)


def may_price_a_share(amount: AmountMention) -> bool:
    return amount.per_unit == "share" or (amount.per_unit is None and amount.money.value < SMALLEST_AMOUNT)


def _speaks_of_acquiring(word: PredicateMention, text: str) -> bool:
    """Verbs such as "get" and "pay" fit any kind of deal, and plurals such as "sales" name no single one."""
    kinds = word.predicate.frames
    is_plural = word.noun and text[word.span.end - 1] == "s"
    return Kind.ACQUISITION in kinds and Kind.LOAN not in kinds and Kind.PAYMENT not in kinds and not is_plural
