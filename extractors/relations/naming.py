"""The fullest name that a document has for each organisation, person and place that it mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ...documents.document import Document
from ...documents.language import Language
from ...documents.relation import EntityType, Named
from ...documents.span import Span
from ..cast import Cast
from ..issuer import issuer_of
from ..names import CONNECTORS, name_words


class Naming:
    def __init__(
        self,
        document: Document,
        language: Language,
        mentions: dict[Span, EntityType],
        related: Iterable[tuple[Span, Span]],
    ) -> None:
        """`related` mentions stand at the two ends of a relation, so one is not short for the other."""
        self._text = text = document.text
        self._people = _People(span.of(text) for span, kind in mentions.items() if kind == EntityType.PERSON)
        self._types = dict(mentions)
        votes: defaultdict[str, Counter[EntityType]] = defaultdict(Counter)
        for span, kind in mentions.items():
            votes[span.of(text)][kind] += 1
        for span, kind in mentions.items():
            # A lone word is easily mistyped, and the document's other mentions of it know better.
            ((usual, most),) = votes[span.of(text)].most_common(1)
            self._types[span] = usual if most > votes[span.of(text)][kind] else kind
        organisations = {span for span, kind in self._types.items() if kind == EntityType.ORGANISATION}
        opposed = [pair for pair in related if organisations.issuperset(pair)]
        self._cast = Cast(
            text, len(document.title or ""), sorted(organisations), opposed, issuer_of(document), language
        )

    def named(self, mention: Span) -> Named | None:
        """None for a description that was taken for a name, and for a name that is cut short."""
        kind, written = self._types[mention], " ".join(mention.of(self._text).split())
        if written[-1] in ",;:(-" or written.split()[-1] in CONNECTORS:
            return None
        if kind == EntityType.ORGANISATION:
            if not self._cast.is_named(mention):
                return None
            member = self._cast.member(mention)
            return Named(kind, member.name, mention, tuple(sorted(member.aliases)), member.ticker)
        if written.islower() or not any(map(str.isalpha, written)):
            return None
        return Named(kind, self._people.fullest(written) if kind == EntityType.PERSON else written, mention)


class _People:
    def __init__(self, names: Iterable[str]) -> None:
        self._with_word: defaultdict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for name in names:
            words = tuple(name_words(name))
            for word in words:
                self._with_word[word].setdefault(words, " ".join(name.split()))

    def fullest(self, name: str) -> str:
        """A surname stays as it is where two people of the document share it."""
        words = name_words(name)
        near = min((self._with_word[word] for word in words), key=len)
        fuller = [other for other in near if set(words) < set(other)]
        longest = max(fuller, key=len, default=())
        return near[longest] if fuller and all(set(other) <= set(longest) for other in fuller) else name
