"""The default method: rank the call's figures, word the best, check each wording, and keep what is worth its length."""

from collections.abc import Iterator
from functools import cache, partial

from ...documents.figure import Basis
from .call import Call
from .checks import match_facts, quotation
from .facts import Fact, Role
from .features import Candidate
from .lines import Bullet
from .metrics import BY_PART
from .phrases import SHORTLIST
from .prompts import bullet_prompt
from .ranker import Ranked, Ranker
from .selection import Offer, Selection
from .speakers import remarks_end
from .topics import UNNAMED_PART
from .trust import Trust
from .wordings import wordings
from .writer import Writer

LONGEST_BULLET = 48
_LEAST_CHANCE = 0.05
_FEWEST_DRAFTS = 4
# The trust that any figure needs, and one that is given for the reader's sake where an editor would not give it.
_LEAST_TRUST, _SURE = 0.5, 0.85
# What doubt costs in expected F1, beyond the doubt that the plainest figures have too.
_PRICE_OF_DOUBT, _USUAL_DOUBT = 0.2, 0.03
# Below this chance of its best figure, a call is one whose editors quote sentences.
_NO_HEADLINE = 0.7
_MOST_CONSIDERED = 80
# A whole transcript gets more bullets than editors write for their cuttings of one.
_CUTTING, _CHARACTERS_A_BULLET, _MOST_FILLED = 20_000, 6_000, 7
_STANDARD = BY_PART | {
    "EPS",
    "FFO per share",
    "net income",
    "free cash flow",
    "operating cash flow",
    "capital expenditure",
    "dividend per share",
}


def summarize(call: Call, ranker: Ranker, trust: Trust, writer: Writer) -> list[Bullet]:
    ranked = ranker.rank(call)
    best = worth_drafting(ranked)
    drafts = writer.write([bullet_prompt(call, one.statement, one.fact) for one in best if one.fact], LONGEST_BULLET)
    return choose(call, ranked, dict(zip(best, drafts, strict=True)), ranker, trust)


def worth_drafting(ranked: Ranked) -> list[Candidate]:
    return [
        one
        for place, (one, chance) in enumerate(ranked[:SHORTLIST])
        if one.fact and (chance >= _LEAST_CHANCE or place < _FEWEST_DRAFTS)
    ]


def choose(call: Call, ranked: Ranked, drafts: dict[Candidate, str], ranker: Ranker, trust: Trust) -> list[Bullet]:
    """What an editor would write, then what a reader follows from call to call. Results come before guidance."""
    ranked = ranked[:_MOST_CONSIDERED]
    figures = [one for one, _ in ranked if one.fact]
    trusted = dict(zip(figures, trust.chances(call, figures), strict=True))

    def offers(candidate: Candidate) -> list[Offer]:
        if not candidate.fact or trusted[candidate] < _LEAST_TRUST:
            return []
        price = _PRICE_OF_DOUBT * (1 - _USUAL_DOUBT - trusted[candidate])
        texts = [drafts.get(candidate), *wordings(candidate.statement, candidate.fact)]
        return [Offer(candidate, text, price) for text in texts if text]

    selection = Selection(ranker.phrase_chances(call, ranked), cache(partial(_checked, call)))
    has_headline = any(chance >= _NO_HEADLINE for _, chance in ranked[:1])
    shortlist = [one for one, _ in ranked[:SHORTLIST]]
    quotations = {offer.candidate: offer for offer in _quotations(call, [one for one, _ in ranked])}
    quoted = [quotations[one] for one in shortlist if one in quotations and not (one.fact and has_headline)]
    selection.fill([*(offer for one in shortlist for offer in offers(one)), *quoted])

    fewest = min(max((len(call.text) - _CUTTING) // _CHARACTERS_A_BULLET, 1), _MOST_FILLED)
    sure = [(one, one.fact, chance) for one, chance in ranked if one.fact and trusted[one] >= _SURE]
    for candidate, fact, chance in sure:
        # Revenue and its guidance are followed from call to call, whether or not an editor would give them.
        if _is_standard(fact) and fact.metric == "revenue" and (chance >= _LEAST_CHANCE or fact.mention):
            selection.add(offers(candidate), at_any_cost=True)
    for candidate, fact, _ in sorted(sure, key=lambda one: not _is_standard(one[1])):
        if len(selection.bullets) < fewest and _is_plain(fact):
            selection.add(offers(candidate), at_any_cost=True)
    for offer in quotations.values():
        if len(selection.bullets) >= max(fewest - 2, 1):
            break
        selection.add([offer], at_any_cost=True)

    places = {one: place for place, (one, _) in enumerate(ranked)}
    chosen = sorted(selection.bullets, key=lambda offer: places[offer.candidate])
    return sorted(map(selection.bullets.__getitem__, chosen), key=_section)


def _section(bullet: Bullet) -> int:
    return 2 if bullet.is_quotation else bullet.facts[0].basis == Basis.GUIDANCE


def _quotations(call: Call, candidates: list[Candidate]) -> Iterator[Offer]:
    """Prepared sentences that stand on their own."""
    end = remarks_end(call.text)
    for candidate in candidates:
        _, statement, fact = candidate
        stands_alone = fact is None or (fact.mention and fact.scope != UNNAMED_PART)
        if stands_alone and statement.span.end <= end and (text := quotation(statement.sentence)):
            yield Offer(candidate, text)


def _is_standard(fact: Fact) -> bool:
    """A common figure of the whole company."""
    return fact.role == Role.LEVEL and fact.metric in _STANDARD and not fact.scope and fact.period is not None


def _is_plain(fact: Fact) -> bool:
    """Of a part, only revenue is; and a bare "loss" may be on anything."""
    is_named = fact.metric != "net income" or "net" in fact.wording.split()
    is_common = fact.metric == "revenue" if fact.scope else fact.metric in _STANDARD
    return fact.is_direct and is_common and is_named and not fact.terms


def _checked(call: Call, offer: Offer) -> Bullet | None:
    _, statement, fact = offer.candidate
    if offer.text == quotation(statement.sentence):
        return Bullet(offer.text, statement, statement.facts, is_quotation=True)
    pairs = match_facts(offer.text, statement, call.period)
    if isinstance(pairs, str) or all(source is not fact for _, source in pairs):
        return None
    return Bullet(offer.text, statement, tuple(source for _, source in pairs))
