"""Reads what each quantity in a sentence measures. A passage and the bullet made from it are read by the same rules."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from ...documents.figure import Basis, FiscalPeriod
from .metrics import (
    ADJUSTING,
    COMMON_NAMES,
    GRAMMAR,
    NEUTRAL,
    PER_SHARE,
    RATIOS,
    Metric,
    find_metrics,
    modifiers_before,
)
from .periods import Mention, Stretch, find_periods, is_after, is_over, quarters_done, resolve
from .quantities import Quantity, find_quantities


class Role(StrEnum):
    LEVEL = "level"
    CHANGE = "change"
    # Last year's figure, or the guidance that a figure is set against.
    COMPARISON = "comparison"
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True)
class Fact:
    quantity: Quantity
    role: Role
    metric: str | None
    # The words that make it a part's figure, or a special measure: "cloud", "organic".
    scope: tuple[str, ...]
    adjusted: bool | None
    # A loss or a fall.
    negative: bool
    # 1 for "at least", -1 for "up to".
    bound: int
    basis: Basis
    period: FiscalPeriod | None
    # The sentence's own words for the period.
    mention: Mention | None
    # The metric as worded.
    wording: str = ""
    # How a change is counted, if not plainly against the year before: "sequential", "organic".
    terms: tuple[str, ...] = ()


# In masked text, "§" stands for a period and "#" for a quantity.
_ABOUT = r"(?:(?:an?|about|approximately|roughly|nearly|almost|around|over|just|more than|at least|between|another|\w+ly|strong|record|impressive|healthy|solid|in the range of|in a range of) ){0,3}"  # noqa: E501
_UP = r"up|increas\w+|gr[eo]w\w*|r[io]se|rising|improv\w+|expan\w+|climb\w+|jump\w+|surg\w+|higher|above|better|rais\w+"
_DOWN = r"down|decreas\w+|declin\w+|fell|fall\w*|drop\w*|reduc\w+|contract(?:ed|ion)|lower\w*|below|shr[ai]nk|worse"
_CHANGE_BEFORE = re.compile(
    rf"\b(?:(?:{_UP})|({_DOWN}))(?: (?:§+|year[ -]o\w+[ -]year|\w+ly|rate|guidance|outlook|for|in|the|is|was|were|expected to be|to be))*"
    rf"(?: (?:by|of))? {_ABOUT}$"
)
_BY = re.compile(rf"\b(?:(?:{_UP})|({_DOWN}))\b[^#]* by {_ABOUT}$")
_CHANGE_AFTER = re.compile(
    r"(?: per (?:\w+ )?share)? (?:(?:year[ -]o\w+[ -]year|sequential|organic|§+|revenue|sales|eps|earnings) ){0,2}"
    r"(?:increase|growth|improvement|expansion|higher|above|better|(decrease|decline|drop|reduction|contraction|lower|below))"
    rf"\b(?! (?:by|of|{_ABOUT}#))"
)
_COMPARISON = re.compile(
    r"\b(?:compar\w+(?: \w+ly)? (?:to|with)|versus|vs\.?|against|relative to|(?<!more )(?<!less )(?<!greater )than|ahead of|flat (?:to|with)|following(?= an? $)|lapping|rolling over|on top of"
    r"|(?:exceed\w+|beat\w*|above|below|within|line with|end of|midpoint of) (?:the|our)(?=.*(?:guid|outlook|range|expect|estimate|consensus))"
    r"|(?<!range )(?<!ranging )(?<!ranges )from(?= (?:$|an? |the |our |§|#|about|approx|just|negative|\w+ (?:loss|income|earnings) of))"
    r"|(?:previous|prior|original|initial|earlier)(?:ly)?(?= (?:\S+ ){0,3}(?:guid|outlook|range|expect|estimate|forecast)))"
    r"(?:(?! (?:to|was|were|is|are|we|and|with|but|driven|due)\b)[^#,;])*$"
)
_RESPECTIVELY = re.compile(r"(?:[^#]{0,30}(?:,|and) (?:\w+ )?#+){0,5}[^#]{0,60}respectively")
_GROWS = re.compile(rf"\b(?:(?:{_UP})|({_DOWN}))\b[^#,]*$")
_SAME_AGAIN = re.compile(r"(?: per (?:\w+ ){0,2}share)?(?:,? (?:or|and) | \(|, )(?:a loss of |about |approximately )?")
_OR = re.compile(r"[^#]{0,30}(?:\bor|\() ?(?:an? |about |approximately )?")
_OR_TO = re.compile(rf"{_OR.pattern}|(?: (?:for|in) (?:the )?§+)?,? to (?:a record |about )?")
_NAMED_AFTER = re.compile(r" (?:(?:(?:year-over-year |sequential )?(?:increase|decrease|growth|decline|improvement|reduction) |per (?:\w+ )?share )?(?:in|of) (?:our )?)?")  # fmt: skip
_PART_AFTER = re.compile(r"(?: growth| §+| (?:for|in|during) (?:the )?§+)* (?:in|for|from|at|of|within|on|per) ([^#,;§]{2,60}?),?(?= (?:was|were|is|are|of|to|grew|rose|fell|up|down|came|will|in|for|during|\w+ed)\b| [#§]|,)")  # fmt: skip
_PART_FIRST = re.compile(r"(?:(?:and|now|so|next|finally|lastly|first|second|§+),? )*(?:in|for|at|within|(?:turning|moving|looking|starting|beginning)(?: on| now)? (?:to|at|with)) ([^#,;]{2,60}),")  # fmt: skip
_PART_LAST = re.compile(r" (?:in|for|at|from) ((?:[\w&'-]+ ){1,4}(?:segment|division|business|region|brand)\b|(?:the )?(?:u\.s\.|us\b|(?:north |latin )?americas?|europe|emea|asia|china|canada|japan))")  # fmt: skip
_PART_ACTS = re.compile(r"^(?:our|the) ((?:[\w&'-]+ ){1,4}(?:segment|division|business))\b")
_NO_PART = frozenset("basis continuing operations summary short fact terms period particular whole detail details "
    "financial financials performance highlights numbers statement income p&l slide page line bottom top shareholders "
    "stockholders ended ending end comparison context reference perspective expectations months continued plan terms measure metrics mind".split())  # fmt: skip
_SUBJECT = re.compile(r"\b([a-z][\w&-]+)(?: (?:for|in|during) (?:the )?§+)?,? (?:of|was|were|is|are|totaled|reached|averaged|(?:in|de)creased|grew|rose|fell|declined|to be)(?: up| down| by| to)? " + _ABOUT + "$")  # fmt: skip
_NO_SUBJECT = GRAMMAR | NEUTRAL | frozenset("growth increase decrease decline improvement total level midpoint target view expectation expectations operations shareholders stockholders items amount rate plan plans ranges estimates targets share end year quarter".split())  # fmt: skip
_ASIDE = re.compile(
    r"\b(?:excluding|including|before|despite|net of|driven by|due to|as a percent\w* of|% of|# of|led by)(?: [\w'-]+){0,4} $"
)
AHEAD = re.compile(
    r"(?<!than )(?<!than-)(?<!as )(?<!than we )(?<!as we )\b(?:expect(?:s|ed|ing)?|anticipat(?:e|es|ed|ing)|forecast\w*|project(?:ed|ing|ions?)|sees)\b"
    r"|(?<!within our )(?<!above our )(?<!end of our )(?<!exceeded our )(?<!with our )(?<!ahead of our )"
    r"\b(?:guidance|outlook|guid(?:e|ing)|target(?:ing)?|will|should|(?<!our )plans? (?:to|for|on)|(?:rais|increas|narrow|lower|updat|tighten)\w+ (?:our|the) [^#]{0,40}range|on track|we(?: now| still)? (?:see|project|estimate|believe)"
    r"|we'll|view|goal|expectations? (?:is|for|of)|looking (?:ahead|forward)|(?:re)?affirm\w*|reiterat\w+|estimated to)\b"
)
PAST = re.compile(
    r"\b(?:was|were|had|grew|rose|fell|came|totaled|(?<!as )(?<!a )(?<!and )(?<!expect )reported(?! sales| revenue| basis)|we reported|led|delivered|generated|achieved|posted|earned|recorded|reached"
    r"|ended|finished|produced|exceed(?:ed|ing)|beat|resulted|announced|authorized|approved|declared|repurchased|paid|returned|declined|(?:in|de)creased(?! (?:our|the|its)))\b"
)
_ADJUSTED_NEARBY = re.compile(r"\b(?:(?:adjusted|non-gaap|core|comparable|operating|pro forma) basis|as[ -]adjusted|excluding|exclusive of|adjust(?:ed|ing) for|before special|absent|ex-items|without (?:the|these|this)|per adjusted)\b")  # fmt: skip
_GAAP_NEARBY = re.compile(r"(?<!non-)\b(?:gaap|reported) basis")
_BOUND = re.compile(r"\b(?:(at least|more than|over|above|exceed\w*|in excess of|greater than|north of|minimum of)|(?<!was )(?<!were )up to|less than|under|below|no more than),? $")  # fmt: skip
_WHOLE_YEAR = re.compile(r"full|the (?:fiscal )?year|annual")
# Said of a result, it only sets the period against last year's.
_THIS_YEAR = re.compile(r"(?!for ).{0,4}(?:this|current) (?:fiscal )?year")
_TERMS = {
    "sequential": re.compile(r"sequential|quarter[ -]o\w+[ -]quarter"),
    "organic": re.compile(r"organic|underlying"),
    "constant-currency": re.compile(r"(?:constant|local)[ -](?:currenc|dollar)|(?:currency|fx)[ -]neutral"),
    "multi-year": re.compile(r"(?:two|three|\d)[ -]year|cagr|compound"),
}
_OR_MORE = re.compile(r"(?: per share)? or (?:more|higher|better|greater)\b")
_LOSS = re.compile(r"\b(?:loss(?:es)?|lost|deficit)\b")
_PERIOD_AFTER = re.compile(r"(?: per (?:\w+ ){0,3}share|,? (?:or|and) #+(?: per (?:\w+ ){0,3}share)?)?(?: (?!and\b|or\b|to\b|with\b|as\b|which\b)[a-z-]+){0,5} ")  # fmt: skip


class Sentence:
    """A folded sentence, with its quantities and periods found."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.mentions = find_periods(text)
        self.quantities = find_quantities(_masked(text, self.mentions, "§"))
        self.masked = _masked(_masked(text, self.mentions, "§"), self.quantities, "#")
        self.looks_ahead = bool(AHEAD.search(self.masked)) and self._looks_ahead(len(text) // 2) is not False

    def facts(self, call: FiscalPeriod | None, in_outlook: bool = False) -> list[Fact]:
        """A fact whose period the sentence does not name has none. `in_outlook`: the sentences before give guidance."""
        metrics = find_metrics(self.masked) if self.quantities else []
        facts: list[Fact] = []
        claimed: set[Metric] = set()
        for quantity in self.quantities:
            last = facts[-1] if facts else None
            role, falls = self._role(quantity, last)
            metric = self._metric_after(quantity, metrics)
            if metric:
                claimed.add(metric)
            else:
                metric = self._metric_before(quantity, metrics, claimed)
            if role == Role.COMPARISON and metric and last and metric.start > last.quantity.end:
                claimed.add(metric)
            mention = self._mention(quantity, role, facts, self.mentions)
            basis = self._basis(quantity, mention, call, in_outlook)
            if basis == Basis.GUIDANCE and mention and role != Role.COMPARISON and is_over(mention, call):
                mention = self._mention(quantity, role, facts, [one for one in self.mentions if not is_over(one, call)])
            if (
                basis == Basis.REPORTED
                and mention
                and _THIS_YEAR.fullmatch(self.text, max(mention.start - 4, 0), mention.end)
            ):
                mention = None
            period = resolve(mention, basis, call) if mention else None
            bound = _BOUND.search(self._before(quantity.start, 20))
            negative = quantity.low < 0 or falls
            limit = (1 if bound[1] else -1) if bound else int(bool(_OR_MORE.match(self.masked, quantity.end)))
            if basis == Basis.GUIDANCE and period and period.year and call and call.year and not is_after(period, call):
                role = Role.UNCLEAR if period != call and role != Role.COMPARISON else role
            fact = Fact(quantity, role, None, (), None, negative, limit, basis, period, mention)
            fact = self._measured(fact, metric, last)
            facts.append(replace(fact, terms=self._terms(quantity, call)) if fact.role == Role.CHANGE else fact)
        return facts

    def _before(self, end: int, length: int = 120) -> str:
        return self.masked[max(end - length, 0) : end]

    def _role(self, quantity: Quantity, last: Fact | None) -> tuple[Role, bool]:
        before = self._before(quantity.start)
        is_half_range = re.search(
            r"(?:flat|even|minus|plus) (?:to|or) (?:up |down )?$", before
        ) or self.masked.startswith(" to flat", quantity.end)
        if is_half_range or _RESPECTIVELY.match(self.masked, quantity.end):
            return Role.UNCLEAR, False
        # "EPS of $1.10 above our guidance" is no change of $1.10.
        is_named = quantity.is_money and before.endswith((" of ", " to ", " at "))
        if change := _CHANGE_BEFORE.search(before) or (
            None if is_named else _CHANGE_AFTER.match(self.masked, quantity.end)
        ):
            is_bound = before.endswith(("above ", "below "))
            if not is_bound and not (_COMPARISON.search(before) and quantity.unit == "%" and " of " in change[0]):
                return Role.CHANGE, bool(change[1])
        if _COMPARISON.search(before):
            return Role.COMPARISON, False
        if (
            last
            and last.role != Role.LEVEL
            and not (quantity.high and quantity.is_money and last.role == Role.CHANGE)
            and _SAME_AGAIN.fullmatch(self.masked, last.quantity.end, quantity.start)
        ):
            return last.role, last.negative and last.role == Role.CHANGE
        change = _BY.search(before)
        return (Role.CHANGE, bool(change[1])) if change else (Role.LEVEL, False)

    def _terms(self, quantity: Quantity, call: FiscalPeriod | None) -> tuple[str, ...]:
        before = re.split(r"#| and ", self._before(quantity.start, 90))[-1]
        after = re.split(
            r"[#,;]| (?:and|or|with|driven|due|but|while)\b", self.masked[quantity.end : quantity.end + 70]
        )[0]
        end = quantity.end + len(after)
        terms = [name for name, cue in _TERMS.items() if cue.search(before + after)]
        for base in self.mentions:
            is_near = quantity.end <= base.start < end or quantity.start - len(before) <= base.start < quantity.start
            if not (is_near and base.is_compared):
                continue
            if re.match(r"(?:last|prior|previous|preceding|linked)[ -]quarter", self.text[base.start :]) or (
                base.stretch == Stretch.QUARTER and call and call.quarter and base.number == (call.quarter - 2) % 4 + 1
            ):
                terms.append("sequential")
            elif base.year and call and call.year and base.year < call.year - 1:
                terms.append(f"against {base.year}")
        return tuple(sorted(set(terms)))

    def _metric_after(self, quantity: Quantity, metrics: list[Metric]) -> Metric | None:
        """As in "$0.66 of adjusted earnings per share" and "a 4% increase in sales"."""
        link = _NAMED_AFTER.match(self.masked, quantity.end)
        metric = next((metric for metric in metrics if metric.start >= quantity.end), None)
        if not link or not metric or (quantity.unit == "%" and link[0].startswith(" of")):
            return None
        between = [word for word in self.masked[link.end() : metric.start].split() if word[0] != "§"]
        return metric if between == list(metric.modifiers) and "per" not in between else None

    def _metric_before(self, quantity: Quantity, metrics: list[Metric], claimed: set[Metric]) -> Metric | None:
        before = [metric for metric in metrics if metric.end <= quantity.start]
        subject = _SUBJECT.search(self.masked, max(quantity.start - 90, 0), quantity.start)
        nearest = None
        for metric in reversed(before):
            is_direct = subject is not None and subject.end(1) == metric.end and "," not in subject[0]
            is_aside = _ASIDE.search(self._before(metric.start, 60)) and not (is_direct and " of " in subject[0])  # pyright: ignore
            if (metric not in claimed and not is_aside) or _OR_TO.fullmatch(self.masked, metric.end, quantity.start):
                nearest = metric
                break
        if subject and subject[1] not in _NO_SUBJECT and not subject[1].endswith(("ed", "ly")):
            part = _PART_AFTER.match(self.masked, nearest.end) if nearest else None
            is_known = any(metric.start < subject.end(1) <= metric.end for metric in before)
            if not is_known and not (part and part.end() >= subject.end(1)):
                return Metric(*subject.span(1), subject[1], modifiers_before(self.masked, subject.start(1)))
        return nearest

    def _measured(self, fact: Fact, metric: Metric | None, last: Fact | None) -> Fact:
        quantity = fact.quantity
        if metric is None:
            return fact
        name, wording = metric.name, self.text[metric.start : metric.end]
        in_cents = quantity.is_money and quantity.scale <= 0 and abs(quantity.low) < 100
        if in_cents or quantity.says_per_share:
            name = PER_SHARE.get(name, name)
        elif name in PER_SHARE.values() and (quantity.scale > 0 or quantity.unit is None):
            return fact
        # A speaker may drop the "million", and a bullet must not.
        if name in COMMON_NAMES and name not in PER_SHARE.values() and quantity.is_money and abs(quantity.low) < 10_000:
            return fact
        start, end = min(metric.start, quantity.start), max(metric.end, quantity.end)
        own = self.masked[max(start, last.quantity.end if last else 0) : quantity.start]
        is_loss = _LOSS.search(own) or (_LOSS.search(wording) and not re.search(r"\b(?:income|earnings|profit)", own))
        is_loss = is_loss or (last and last.negative and last.role == fact.role and _OR.fullmatch(own))
        scope = metric.scope + self._part(_PART_AFTER.match(self.masked, metric.end), quantity.start)
        scope = scope or self._part(_PART_LAST.match(self.masked, quantity.end), len(self.masked))
        opening = self._part(_PART_FIRST.match(self.masked), start)
        scope = scope or (opening if name not in PER_SHARE.values() or "segment" in opening else ())
        scope = scope or self._part(_PART_ACTS.search(self.masked, 0, start), start)
        words = {*metric.modifiers, *(["operating"] if name == "EPS" and "operating" in wording else [])}
        adjusting = words & ADJUSTING - (set() if name in ("EPS", "net income") else {"operating"})
        nearby = self.masked[:end] + re.split(r"[#;]| and | compared| which", self.masked[end:])[0][:45]
        adjusted = True if adjusting else False if words & {"gaap", "reported"} else None
        if (adjusted is None or adjusting == {"operating"}) and name != "revenue":
            cues = [(cue.start(), True) for cue in _ADJUSTED_NEARBY.finditer(nearby)]
            cues += [(cue.start(), False) for cue in _GAAP_NEARBY.finditer(nearby)]
            cues += [(start, True)] if re.search(r"\b(?:adjusted|non-gaap) (?:of |was )?$", own) else []
            adjusted = max(cues)[1] if cues else adjusted
        if adjusted is None and last and _OR.fullmatch(own):
            adjusted = last.adjusted
        if fact.role == Role.LEVEL and quantity.unit == "%" and name in COMMON_NAMES and name not in RATIOS:
            # An amount's percentage is its change, or else its share of something.
            grows = _GROWS.search(self._before(quantity.start)) or _GROWS.match(
                self.masked[metric.end + 1 : metric.end + 8]
            )
            is_change = (grows or name == "comparable sales") and not self.masked.startswith(" of", quantity.end)
            falls = fact.negative or bool(grows and grows[1])
            fact = replace(fact, role=Role.CHANGE if is_change else Role.UNCLEAR, negative=falls)
        negative = fact.negative or (bool(is_loss) and fact.role != Role.CHANGE)
        scope = tuple(dict.fromkeys(scope))
        wording = " ".join([*metric.modifiers, wording])
        return replace(fact, metric=name, scope=scope, adjusted=adjusted, negative=negative, wording=wording)

    def _part(self, phrase: re.Match[str] | None, end: int) -> tuple[str, ...]:
        """The words of "in our cloud business" that name a part of the company."""
        words = re.findall(r"[a-z][\w&'.-]*", phrase[1]) if phrase and phrase.end() <= end else []
        if {"basis", "dollars", "terms"} & {*words}:
            words = [word for word in words if word in ("organic", "constant", "currency", "same-store")]
        return tuple(
            w for w in words if not (w in GRAMMAR or w in NEUTRAL or w in ADJUSTING or w in _NO_PART or w == "business")
        )

    def _mention(self, quantity: Quantity, role: Role, earlier: list[Fact], mentions: list[Mention]) -> Mention | None:
        own = [mention for mention in mentions if not mention.is_compared]
        after = next((mention for mention in own if mention.start >= quantity.end), None)
        follows = after is not None and _PERIOD_AFTER.fullmatch(self.masked, quantity.end, after.start)
        # In "up 5% last year's" and "up from $3 million last year", the period is not the sentence's.
        part = next(
            (
                mention
                for mention in reversed(own)
                if mention.number and mention.stretch != Stretch.PAST and mention.end <= quantity.start
            ),
            None,
        )
        # "First quarter sales were $1.8 billion in 2021" is no figure for the year.
        if (
            after
            and follows
            and part
            and after.stretch == Stretch.YEAR
            and not _WHOLE_YEAR.search(self.text, after.start, after.end)
        ):
            return replace(part, year=part.year or after.year)
        if after and follows and (role != Role.CHANGE or after.stretch != Stretch.PAST):
            return after
        if role == Role.COMPARISON:
            cue = _COMPARISON.search(self.masked, max(quantity.start - 120, 0), quantity.start)
            start = cue.start() if cue else earlier[-1].quantity.end
            return next((mention for mention in reversed(mentions) if start <= mention.start < quantity.start), None)
        compared = {fact.mention for fact in earlier if fact.role == Role.COMPARISON}
        before = [mention for mention in own if mention.end <= quantity.start and mention not in compared]
        if before:
            return before[-1]
        is_apart = after is None or after.stretch in (Stretch.PAST, Stretch.OTHER)
        return (
            None
            if is_apart
            or re.search(
                r"compar|versus|from|,.*,|which|reflect|driven|due to|given", self.masked[quantity.end : after.start]
            )
            else after
        )  # pyright: ignore

    def _looks_ahead(self, end: int) -> bool | None:
        """By the last telling word before `end`; None if there is none."""
        ahead = max((cue.end() for cue in AHEAD.finditer(self.masked, 0, end)), default=0)
        past = max((cue.end() for cue in PAST.finditer(self.masked, 0, end)), default=0)
        return ahead > past if ahead or past else None

    def _basis(self, quantity: Quantity, mention: Mention | None, call: FiscalPeriod | None, in_outlook: bool) -> Basis:
        ahead = self._looks_ahead(quantity.start)
        period = resolve(mention, Basis.REPORTED, call) if mention and mention.year else None
        if (
            period
            and is_after(period, call)
            and not re.search(r"\b(?:was|were|earn(?:ed|ing))\b", self._before(quantity.start, 30))
        ):
            ahead = True
        elif quantity.high is not None and not re.search(r"\b(?:was|were|ranged)\b(?! \w+ed)", self.masked):
            ahead = True
        elif mention and is_over(mention, call) and not re.search(r"\b(?:expect|anticipate|will)\b", self.masked):
            ahead = False
        elif ahead is None:
            is_open = mention is not None and mention.stretch == Stretch.YEAR and quarters_done(call) in (1, 2, 3)
            is_past = PAST.search(self.masked, quantity.end) or re.search(
                r"compar|\b(?:are|is) (?:up|down)|includes", self.masked
            )
            ahead = not is_past and (is_open or (in_outlook and not mention))
        return Basis.GUIDANCE if ahead else Basis.REPORTED


def _masked(text: str, spans: list[Mention] | list[Quantity], mark: str) -> str:
    letters = list(text.replace(mark, " "))
    for span in spans:
        letters[span.start : span.end] = mark * (span.end - span.start)
    return "".join(letters)
