"""The default method: rank the call's figures, rewrite a passage for each of the best, check, and choose."""

from collections.abc import Iterator
from itertools import chain

from ...documents.figure import Basis
from .call import Call
from .checks import match_facts
from .features import Candidate, find_candidates
from .lines import Bullet
from .plain import plain_bullets
from .prompts import bullet_prompt
from .ranker import Ranker
from .writer import Writer

_MOST_DRAFTS = 12
_LONGEST_BULLET = 48
_LEAST_CHANCE = 0.2
_FEWEST = 2


def summarize(call: Call, ranker: Ranker, writer: Writer) -> list[Bullet]:
    best = shortlist(call, ranker)
    drafts = writer.write([bullet_prompt(call, one.statement, one.fact) for one, _ in best], _LONGEST_BULLET)
    chosen: list[Bullet] = []
    for (candidate, chance), draft in zip(best, drafts, strict=True):
        bullet = next(checked(call, candidate, draft), None)
        if bullet and (chance >= _LEAST_CHANCE or len(chosen) < _FEWEST) and not any(map(bullet.repeats, chosen)):
            chosen.append(bullet)
    return sorted(chosen, key=lambda bullet: not bullet.facts or bullet.facts[0].basis == Basis.GUIDANCE)


def shortlist(call: Call, ranker: Ranker) -> list[tuple[Candidate, float]]:
    candidates = find_candidates(call)
    ranked = sorted(zip(candidates, ranker.chances(call, candidates).tolist(), strict=True), key=lambda pair: -pair[1])
    return ranked[:_MOST_DRAFTS]


def checked(call: Call, candidate: Candidate, draft: str) -> Iterator[Bullet]:
    statement, fact = candidate.statement, candidate.fact
    for text in chain([draft], plain_bullets(statement, fact) if fact else []):
        pairs = match_facts(text, statement, call.period)
        if not isinstance(pairs, str) and (fact is None or any(source is fact for _, source in pairs)):
            yield Bullet(text, statement, tuple(source for _, source in pairs))
