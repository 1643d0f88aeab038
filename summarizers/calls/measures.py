"""The metric that a quantity gives, for which part of the company, and whether it is adjusted."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .adjustments import is_adjusted
from .facts import Fact, Role
from .metrics import ADJUSTING, AMOUNTS, COMMON_NAMES, GRAMMAR, NEUTRAL, NO_PART, PER_SHARE, Metric, modifiers_before
from .quantities import MONTH, Quantity
from .roles import ABOUT, GROWS
from .sentence import Sentence

_NAMED_AFTER = re.compile(
    r" (?:(?:(?:year-over-year |sequential )?(?:increase|decrease|growth|decline|improvement|reduction) "
    r"|per (?:\w+ )?share )?(?:in|of|for) (?:our )?)?"
)
_PER_SHARE_RESULTS = ("EPS", "net income", "operating income", "FFO", "AFFO")
_OR = re.compile(r"[^#]{0,30}(?:\bor|\() ?(?:an? |about |approximately )?(?:(?:net )?loss of )?")
_OR_TO = re.compile(rf"{_OR.pattern}|(?: (?:for|in) (?:the )?§+)?,? to (?:a record |about )?")
_SUBJECT = re.compile(
    r"\b([a-z][\w&-]+)(?: (?:for|in|during) (?:the )?§+)?,? "
    r"(?:of|was|were|is|are|totaled|reached|averaged|(?:in|de)creased|grew|rose|fell|declined|to be)"
    rf"(?: up| down| by| to)? {ABOUT}$"
)
# "With tons sold down 4%" has a subject of its own, and no verb.
_WITH_SUBJECT = re.compile(rf"\bwith ((?:[a-z][\w&-]* ){{1,3}}?)(?:up|down) {ABOUT}$")
# All that stands between a metric and its quantity in a plain statement of it.
_LINKS = frozenset(
    "a about adjusted amounted an and anticipated approximately are around as at attributable average basic basis be "
    "between came climbed common company continuing decline declined decrease decreased diluted down dropped during "
    "estimated expect expected fell for forecast from fully gaap grew grow growth guidance improved in increase "
    "increased is least loss negative net new non-gaap now of on operations or our outlook per projected range reached "
    "record rose roughly share shareholders stockholders the to total totaled up was we were will within "
    "year-over-year".split()
)
_LEADS_TO_AMOUNT = re.compile(
    r"(?:\b(?:deliver\w*|generat\w+|report\w+|post\w+|achiev\w+|expect|with|and|or|on|an?)|,)"
    rf" {ABOUT}$"
)
_NO_SUBJECT = (GRAMMAR | NEUTRAL) | frozenset(
    "amount attributable decline decrease end estimates expectation expectations growth improvement increase "
    "items loss midpoint operations plan plans ranges rate shareholders stockholders view".split()
)
_ASIDE = re.compile(
    r"\b(?:exclud\w+|including|before|despite|net of|driven by|due to|as a percent\w* of|# of|led by)"
    r"(?: [\w'-]+){0,4} $"
)

_PART_AFTER = re.compile(
    r"(?: growth| guidance| outlook| §+| (?:for|in|during) (?:the )?§+){0,4} (?:in|for|from|at|of|within|on|per) "
    r"([^#,;§]{2,60}?),?(?= (?:was|were|is|are|of|to|grew|rose|fell|up|down|came|will|in|for|during|\w+ed)\b| [#§]|,)"
)
_PART_FIRST = re.compile(
    r"(?:(?:and|now|so|next|finally|lastly|first|second|§+),? ){0,4}"
    r"(?:in|for|at|within|as for|regarding|relative to|with respect to|(?:turning|moving|looking|starting"
    r"|beginning)(?: on| now)? (?:to|at|with)) ([^#,;:]{2,60})[,;:]"
)
_UNIT = r"(?:[\w&'.-]+ ){1,4}(?:segment|division|business|region|brand)\b"
_PART_LAST = re.compile(
    rf"(?: (?:\w+ ){{0,3}}?)(?:in|for|at|from) ({_UNIT}"
    r"|(?:the )?(?:u\.s\.|us\b|(?:north |latin )?americas?|europe|emea|asia|china|canada|japan))"
)
_PART_CAUSE = re.compile(
    r" (?:related to|associated with|at(?= [a-z]+ and #)|through|from(?= (?:our|its) (?!prev"
    r"|prior))) ((?:[\w&'-]+ ?){1,4})"
)
_PART_ACTS = re.compile(
    rf"(?:(?:^|, )(?:our|the) (?={_UNIT})|\bexpect (?=(?:[\w&'-]+ ){{1,4}}to (?:generate|deliver|contribute|add)))"
    rf"({_UNIT}|.+?(?= to ))"
)

_NEVER_ADJUSTED = ("revenue", "comparable sales", "orders", "backlog")
_PER_UNIT = re.compile(r" per (?!(?:\w+ ){0,3}(?:share|unit)\b|diluted|§)")
_MOVE_IN = re.compile(
    r"\b(?:reduction|increase|decrease|decline|impact|headwind|benefit|growth) (?:in|to|on) (?:our )?(?:§+ )?$"
)
_ADJUSTED_SOMETHING = re.compile(r"\b(?:adjusted|non-gaap)(?: (?!and |was |were )[\w-]+){1,2} $")
# A second figure of the same part of the company.
_WITH = re.compile(r",? with (?:an? )?(?:\w+ ){0,3}(?:margin|loss|income|profit) of #")
_LOSS = re.compile(r"\b(?:loss(?:es)?|lost|deficit)\b")
_LOSS_OF = re.compile(
    rf"\ban? (?:\w+ ){{0,2}}loss(?: per (?:\w+ )?share)?(?: of| to be| between)? {ABOUT}$|\bloss (?:of|was) $"
)
# "Excluding gains and losses". The clause ends at a verb, or at a comma that is no list's.
_ASIDE_TO_LOSS = re.compile(
    r"\b(?:(?:ex|in)clud(?:ing|es)|(?:ex|in)clusive of|before|net of)\b"
    r"(?:(?!\b(?:was|were|is|are|be|we|had|totaled|came)\b)[^,;)])*"
    r"(?:(?:, [\w-]+(?: [\w-]+){0,2}){1,4},? (?:and|or) (?:[\w-]+ ){0,3})?$"
)
_GAIN = re.compile(r"\b(?:income|earnings|profit)")


def metric_after(sentence: Sentence, quantity: Quantity, metrics: Sequence[Metric]) -> Metric | None:
    """As in "$0.66 of adjusted earnings per share" and "a 4% increase in sales"."""
    link = _NAMED_AFTER.match(sentence.masked, quantity.end)
    metric = next((metric for metric in metrics if metric.start >= quantity.end), None)
    if not link or not metric or (quantity.unit == "%" and link[0].startswith(" of")):
        return None
    # In "sales of $9 million adjusted EBITDA of", a comma is missing.
    if link[0] == " " and any(sentence.masked[one.end : quantity.start] == " of " for one in metrics):
        return None
    # In "GAAP EPS of $1 for adjusted EPS of $2", the later name has an amount of its own.
    if link[0] == " for " and sentence.masked.startswith(" of #", metric.end):
        return None
    between = [word for word in sentence.masked[link.end() : metric.start].split() if word.strip("§")]
    if between[:2] == ["per", "share"] and metric.name not in (*_PER_SHARE_RESULTS, "revenue"):
        # "Our $0.16 per share dividend".
        return metric if between[2:] == [word for word in metric.modifiers if word not in ("per", "share")] else None
    return metric if between == list(metric.modifiers) and "per" not in between else None


def metric_before(
    sentence: Sentence, quantity: Quantity, metrics: Sequence[Metric], taken: set[Metric]
) -> Metric | None:
    """The nearest that is no aside and no other quantity's, unless an unlisted noun is plainly the subject."""
    masked = sentence.masked
    before = [metric for metric in metrics if metric.end <= quantity.start]
    subject = _SUBJECT.search(masked, max(quantity.start - 90, 0), quantity.start)

    def fits(metric: Metric) -> bool:
        is_direct = subject and subject.end(1) == metric.end and " of " in subject[0]
        is_free = metric not in taken and (is_direct or not _ASIDE.search(sentence.before(metric.start, 60)))
        return bool(is_free or _OR_TO.fullmatch(masked, metric.end, quantity.start))

    nearest = next(filter(fits, reversed(before)), None)
    own = _WITH_SUBJECT.search(masked, max(quantity.start - 90, 0), quantity.start)
    if own and not (before and before[-1].end > own.start()):
        return Metric(own.start(1), own.end(1) - 1, own[1].strip(), ())
    if subject and subject[1] not in _NO_SUBJECT and not subject[1].endswith(("ed", "ly")):
        part = _PART_AFTER.match(masked, nearest.end) if nearest else None
        is_listed = any(metric.start < subject.end(1) <= metric.end for metric in before)
        if not is_listed and not (part and part.end() >= subject.end(1)):
            return Metric(*subject.span(1), subject[1], modifiers_before(masked, subject.start(1)))
    return nearest


def measured(fact: Fact, sentence: Sentence, metric: Metric, last: Fact | None) -> Fact:
    """The fact with the metric, if its unit suits that."""
    quantity = fact.quantity
    name = _name(metric, quantity)
    if name is None:
        return fact
    said = sentence.text[metric.start : metric.end] + " loss" * sentence.masked.startswith(" loss", metric.end)
    # The words since the quantity before, or since the metric.
    lead = sentence.masked[max(min(metric.start, quantity.start), last.quantity.end if last else 0) : quantity.start]
    same = (
        last
        if last and last.role == fact.role and _OR.fullmatch(sentence.masked, last.quantity.end, quantity.start)
        else None
    )
    adjusted = is_adjusted(sentence, quantity, metric, name)
    if fact.role == Role.LEVEL and quantity.unit == "%" and (name in AMOUNTS or name in PER_SHARE.values()):
        fact = _as_growth(fact, sentence, metric)
    elif fact.role != Role.CHANGE:
        is_loss = (
            _LOSS_OF.search(sentence.before(quantity.start, 60))
            or (_LOSS.search(said) and not _GAIN.search(lead.removeprefix(said)))
            or (same and same.negative)
        )
        # A loss named in an aside, as in "earnings, after a loss on sale, were", leaves the sign in doubt.
        is_open = _LOSS.search(lead) and not (is_loss or fact.negative) and name != "revenue"
        if _follows_loss_in_aside(sentence, quantity, metric, last, bool(is_loss)):
            is_loss, is_open = False, True
        fact = replace(fact, negative=fact.negative or bool(is_loss), role=Role.UNCLEAR if is_open else fact.role)
    return replace(
        fact,
        role=Role.UNCLEAR
        if _is_doubtful(fact, sentence, metric, name, adjusted or (same and same.adjusted))
        else fact.role,
        metric=name,
        wording=" ".join([*metric.modifiers, said]),
        is_direct=_is_direct(sentence, quantity, metric),
        scope=_scope(sentence, quantity, metric, name)
        or (last.scope if last and _WITH.match(sentence.masked, last.quantity.end) else ()),
        adjusted=same.adjusted if same and adjusted is None else adjusted,
    )


def _follows_loss_in_aside(
    sentence: Sentence, quantity: Quantity, metric: Metric, last: Fact | None, is_loss: bool
) -> bool:
    """In "income excluding losses of $5 million, or $0.10 a share", both amounts may be the income or the losses."""
    masked = sentence.masked
    is_restated = last and last.role == Role.UNCLEAR and _OR.fullmatch(masked, last.quantity.end, quantity.start)
    if not (is_loss or is_restated):
        return False
    losses = [*_LOSS.finditer(masked, metric.start, metric.end + len(" loss"))]
    losses = losses or [*_LOSS.finditer(masked, 0, quantity.start)][-1:]
    return any(_ASIDE_TO_LOSS.search(sentence.before(loss.start(), 160)) for loss in losses)


def _is_doubtful(fact: Fact, sentence: Sentence, metric: Metric, name: str, adjusted: bool | None) -> bool:
    """It looks like the metric's level, and a word nearby says that it may be something else."""
    if name in _NEVER_ADJUSTED and adjusted and {*ADJUSTING, "organic"}.isdisjoint(metric.modifiers):
        # "Adjusted" would not tell a reader what is left out of sales.
        return fact.role != Role.COMPARISON and "exclu" in sentence.masked
    if fact.role != Role.LEVEL or name not in COMMON_NAMES:
        return False
    start = metric.start - len(" ".join(metric.modifiers)) - bool(metric.modifiers)
    return bool(
        _PER_UNIT.match(sentence.masked, fact.quantity.end)
        or (_MOVE_IN.search(sentence.before(start, 40)) and sentence.masked.endswith(" of ", 0, fact.quantity.start))
        or any(mention.is_compared and mention.end + 1 == start for mention in sentence.mentions)
        or (name == "EPS" and adjusted is None and _ADJUSTED_SOMETHING.search(sentence.before(metric.start, 40)))
    )


def _is_direct(sentence: Sentence, quantity: Quantity, metric: Metric) -> bool:
    if metric.start >= quantity.end:
        is_told = sentence.tense_at(quantity.start) is not None
        return is_told and bool(_LEADS_TO_AMOUNT.search(sentence.before(quantity.start, 60)))
    between = sentence.masked[metric.end : quantity.start]
    return len(re.findall("#+", between)) <= 2 and _LINKS.issuperset(re.findall(r"[a-z][a-z-]*", between))


def _name(metric: Metric, quantity: Quantity) -> str | None:
    is_small = quantity.scale <= 0 and abs(quantity.low) < 100
    if metric.name in PER_SHARE and (quantity.says_per_share or (quantity.is_money and is_small)):
        return PER_SHARE[metric.name]
    if quantity.unit == "%":
        return metric.name
    if metric.name in PER_SHARE.values():
        return metric.name if quantity.is_money and quantity.scale <= 0 else None
    # A speaker may drop the "million", and a bullet must not.
    is_sum = abs(quantity.low) >= (10_000 if quantity.is_money else 1_000_000)
    return metric.name if is_sum or metric.name not in AMOUNTS else None


def _as_growth(fact: Fact, sentence: Sentence, metric: Metric) -> Fact:
    """An amount's percentage is its change, or else its share of something."""
    grows = GROWS.search(sentence.before(fact.quantity.start)) or GROWS.match(sentence.before(metric.end + 7, 6))
    is_change = (grows or metric.name == "comparable sales") and not sentence.masked.startswith(
        " of", fact.quantity.end
    )
    return replace(
        fact, role=Role.CHANGE if is_change else Role.UNCLEAR, negative=fact.negative or bool(grows and grows[1])
    )


def _scope(sentence: Sentence, quantity: Quantity, metric: Metric, name: str) -> tuple[str, ...]:
    masked, start = sentence.masked, min(metric.start, quantity.start)
    opening = _part(_PART_FIRST.match(masked), start)
    words = [
        *(opening if name not in PER_SHARE.values() or "segment" in opening else ()),
        *_part(_PART_ACTS.search(masked, 0, start), start),
        *metric.scope,
        *_part(_PART_AFTER.match(masked, metric.end), quantity.start),
        *_part(_PART_CAUSE.match(masked, max(metric.end, quantity.end)), len(masked)),
        *_part(_PART_LAST.match(masked, max(metric.end, quantity.end)), len(masked)),
    ]
    return tuple(word for word in dict.fromkeys(words) if word not in sentence.text[metric.start : metric.end].split())


def _part(phrase: re.Match[str] | None, end: int) -> list[str]:
    """The words of "in our cloud business" that name a part of the company, if the phrase is over by `end`."""
    words = re.findall(r"[a-z][\w&'.-]*", phrase[1]) if phrase and phrase.end() <= end else []
    return (
        []
        if {"basis", "dollars", "terms"} & {*words}
        else [word for word in words if word not in NO_PART and not re.fullmatch(MONTH, word)]
    )
