"""The default method: rank the call's figures, word the best, check each wording, and keep what is worth its length."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...documents.figure import Basis
from .call import Call
from .checks import match_facts, quotation
from .facts import Fact, Role
from .features import Candidate
from .lines import Bullet
from .metrics import BY_PART
from .phrases import Phrase, count_phrases
from .prompts import bullet_prompt
from .ranker import Ranked, Ranker
from .speakers import remarks_end
from .topics import UNNAMED_PART, says_total
from .wordings import wordings
from .writer import Writer

LONGEST_BULLET = 48
_LEAST_CHANCE = 0.05
# By whether a figure is plainly stated: the chance that it needs at all, and to do without the model's agreement.
_CREDIBLE = {True: 0.1, False: 0.3}
_SURE = {True: 0.17, False: 0.5}
_FEWEST_DRAFTS, _MOST_DRAFTS = 4, 14
_MOST_QUOTED = 40
# Editors write two bullets at least. A whole transcript gets more than their cuttings of one would.
_FEWEST, _FEWEST_OF_WHOLE = 2, 5
_CHARACTERS_A_BULLET = 12_000
_STANDARD = BY_PART | {
    "EPS",
    "FFO per share",
    "net income",
    "free cash flow",
    "operating cash flow",
    "capital expenditure",
}
_USUAL_SCOPES = frozenset("organic constant local currency same store recurring international domestic".split())
# A word raises the expected F1 when its chance of being in a reference is above about half of that F1. So does a pair.
_WORD_PRICE = 0.28
_PAIR_PRICE = 0.13
_PAIR_WEIGHT = 0.7


def summarize(call: Call, ranker: Ranker, writer: Writer) -> list[Bullet]:
    ranked = ranker.rank(call)
    best = worth_drafting(ranked)
    drafts = writer.write([bullet_prompt(call, one.statement, one.fact) for one in best if one.fact], LONGEST_BULLET)
    written = dict(zip(best, drafts, strict=True))
    return choose(call, ranked, written, ranker.phrase_chances(call, ranked))


def worth_drafting(ranked: Ranked) -> list[Candidate]:
    return [
        one
        for place, (one, chance) in enumerate(ranked[:_MOST_DRAFTS])
        if one.fact and (chance >= _LEAST_CHANCE or place < _FEWEST_DRAFTS)
    ]


def choose(call: Call, ranked: Ranked, drafts: dict[Candidate, str], chances: dict[Phrase, float]) -> list[Bullet]:
    """Goes down the ranking, taking each candidate's best true wording if it adds enough. Results come first."""
    chosen: list[Bullet] = []
    used: Counter[str] = Counter()
    fewest = min(max(len(call.text) // _CHARACTERS_A_BULLET, _FEWEST), _FEWEST_OF_WHOLE)
    for candidate, chance in ranked:
        fact, draft = candidate.fact, drafts.get(candidate, "")
        is_standard = fact is not None and _is_standard(call, fact)
        is_wanted = (is_standard and len(chosen) < fewest) or (len(chosen) < _FEWEST and chance >= _CREDIBLE[True])
        is_wanted |= fact is not None and _is_followed(call, fact) and chance >= _LEAST_CHANCE
        if not (is_wanted or chance >= _LEAST_CHANCE):
            continue
        if fact and any(map(Bullet("", candidate.statement, (fact,)).repeats, chosen)):
            continue
        if fact and not is_standard and not _is_credible(call, candidate, fact, chance, draft):
            continue
        texts = [draft, *wordings(candidate.statement, fact)] if fact else [quotation(candidate.statement.sentence)]
        for gain, text in sorted(((_gain(text, used, chances), text) for text in texts if text), reverse=True):
            if gain <= 0 and not is_wanted:
                break
            bullet = _checked(call, candidate, text)
            if bullet and not any(map(bullet.repeats, chosen)):
                chosen.append(bullet)
                used += count_phrases(text)
                break
    chosen.sort(key=lambda bullet: not bullet.facts or bullet.facts[0].basis == Basis.GUIDANCE)
    wanted = fewest - 1
    return [*chosen, *islice(_quotations(call, ranked, chosen), max(wanted - len(chosen), 0))]


def _quotations(call: Call, ranked: Ranked, chosen: list[Bullet]) -> Iterator[Bullet]:
    """Prepared sentences that stand on their own, for a call with too few figures that the rules can read."""
    said = [Bullet("", bullet.statement, bullet.facts) for bullet in chosen]
    end = remarks_end(call.text)
    for (_, statement, fact), _ in ranked[:_MOST_QUOTED]:
        text = quotation(statement.sentence) if statement.span.end <= end else ""
        whole = Bullet(text, statement, statement.facts)
        stands_alone = fact is None or (fact.mention and fact.scope != UNNAMED_PART)
        if text and stands_alone and not any(one.statement is statement or whole.repeats(one) for one in said):
            said.append(whole)
            yield Bullet(text, statement, ())


def _is_standard(call: Call, fact: Fact) -> bool:
    """A common figure that is plainly the whole company's, and plainly said."""
    if fact.role != Role.LEVEL or fact.metric not in _STANDARD or fact.scope or not fact.period:
        return False
    is_distant = call.period and call.period.year and (fact.period.year or 0) > call.period.year + 1
    # A bare "loss" may be on anything.
    is_named = fact.metric != "net income" or "net" in fact.wording.split()
    return fact.is_direct and is_named and not is_distant and not _may_be_a_parts(fact)


def _may_be_a_parts(fact: Fact) -> bool:
    return fact.metric in BY_PART and not (fact.scope or fact.mention or says_total(fact))


def _is_followed(call: Call, fact: Fact) -> bool:
    """Revenue and its guidance are followed from call to call, whether or not an editor would give them."""
    is_revenue = fact.metric == "revenue" and fact.role == Role.LEVEL and not fact.scope
    return is_revenue and fact.period is not None and (fact.period == call.period or fact.basis == Basis.GUIDANCE)


def _is_credible(call: Call, candidate: Candidate, fact: Fact, chance: float, draft: str) -> bool:
    """An unlikely or oddly named figure is more often misread, so the language model must read it as the rules do."""
    if chance < _CREDIBLE[fact.is_direct]:
        return False
    if chance >= _SURE[fact.is_direct] and not call.ordinary.intersection(fact.scope) - _USUAL_SCOPES:
        return True
    is_doubtful = _may_be_a_parts(fact) and fact.basis == Basis.REPORTED
    return not is_doubtful and _checked(call, candidate, draft) is not None


def _gain(text: str, used: Counter[str], chances: dict[Phrase, float]) -> float:
    gain = 0.0
    for words, count in count_phrases(text).items():
        weight, price = (_PAIR_WEIGHT, _PAIR_PRICE) if " " in words else (1, _WORD_PRICE)
        gain += weight * sum(chances.get((words, used[words] + use), 0) - price for use in range(count))
    return gain


def _checked(call: Call, candidate: Candidate, text: str) -> Bullet | None:
    pairs = match_facts(text, candidate.statement, call.period)
    if isinstance(pairs, str) or (candidate.fact and all(fact is not candidate.fact for _, fact in pairs)):
        return None
    return Bullet(text, candidate.statement, tuple(fact for _, fact in pairs))
