"""Tells a level from a change, and both from what they are compared with."""

import re

from ...documents.figure import FiscalPeriod
from .facts import Fact, Role
from .periods import Stretch
from .quantities import Quantity
from .sentence import Sentence

ABOUT = (
    r"(?:(?:an?|about|around|almost|over|just|more than|at least|between|another|\w+ly|strong|record|impressive|healthy"
    r"|solid|in (?:the|a) range of) ){0,3}"
)
# Its one group matches for a fall.
_MOVES = (
    r"\b(?:up|increas\w+|gr[eo]w\w*|r[io]se|rising|improv\w+|expan\w+|climb\w+|jump\w+|surg\w+|higher|better|rais\w+"
    r"|(down|decreas\w+|declin\w+|fell"
    r"|fall(?! between| within| in )\w*|drop\w*|reduc\w+|contract(?:ed|ion)|lower\w*|shr[ai]nk|worse))\b"
)
GROWS = re.compile(rf"{_MOVES}[^#,]*$")
_CHANGE_BEFORE = re.compile(
    rf"{_MOVES}(?: (?:§+|year[ -]o\w+[ -]year|\w+ly|rate|guidance|outlook|for|in|the|is|was|were|(?:expected )?to be))"
    rf"{{0,8}}(?: (?:by|of))? {ABOUT}$"
)
_BY = re.compile(rf"{_MOVES}[^#]* by {ABOUT}(?:up to )?$")
_BY_SOMETHING = re.compile(rf"\b(?:by|add(?:s|ed|ing)?|defer\w*|contribut\w+|includ(?:es|ed)) {ABOUT}$")
_CHANGE_AFTER = re.compile(
    r"(?: per (?:\w+ )?share)? (?:(?:year[ -]o\w+[ -]year|sequential|organic|§+|revenue|sales|eps|earnings) ){0,2}"
    r"(?:increase|growth|improvement|expansion|higher|above|better|ahead of"
    rf"|(decrease|decline|drop|reduction|contraction|lower|below))\b(?! (?:by|of|{ABOUT}#))"
)
COMPARISON = re.compile(
    r"\b(?:compar\w+(?: \w+ly)? (?:to|with)|versus|vs\.?|against|relative to|(?<!more )(?<!less )(?<!greater )than"
    r"|ahead of|flat (?:to|with)|over our(?= (?:record |prior )?§)|following(?= an? $)|lapping|rolling over|on top of"
    r"|(?:exceed\w+|beat\w*|above|below|(?<!be )within|line with|end of|midpoint of) (?:the|our)"
    r"(?=.*(?:guid|outlook|range|expect|estimate|consensus))"
    r"|(?<!range )(?<!ranging )(?<!ranges )from"
    r"(?= (?:$|an? |the |our |§|#|about|approx|around|roughly|just|negative|\w+ (?:loss|income|earnings) of))"
    r"|(?:previous|prior|original|(?<!providing )(?<!issuing )initial|earlier)(?:ly)?"
    r"(?= (?:\S+ ){0,5}(?:guid|outlook|range|expect|estim|forecast))"
    r")(?:(?! (?:to|was|were|is|are|we|and|with|but|driven|due|at(?= $))\b)[^#,;])*$"
)
_SAME_AGAIN = re.compile(r"(?: per (?:\w+ ){0,2}share)?(?:,? (?:or|and) | \(|, )(?:a loss of |about |approximately )?")
# One end of a range whose other end is in words, a rough band, a doubt of the transcriber's, or one of a pair.
_UNCLEAR_BEFORE = re.compile(
    r"(?:(?:flat|even|minus|plus|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)) (?:to|or) (?:up |down )?"
    r"|\b(?:high|mid|low)[ -]|# to |## )$"
)
_UNCLEAR_AFTER = re.compile(
    # "$1 25 per share" has lost its point.
    r" (?:##|\d\d) per (?:\w+ )?share|"
    r" to (?:flat|break)| ?\((?:ph|phonetic|sic)\)|(?:(?: (?:per|a) (?:\w+ )?share)?(?:,"
    r"|,? and) (?:about )?#+){0,5}[^#]{0,90}respectively"
)
# Guidance that is no longer held, or held only in part, and an amount that something else adds or takes away.
_NOT_ITS_LEVEL = re.compile(
    r"(?:\b(?:(?:we|had|originally|previously|initially) (?:expected|guided|outlined|anticipated|projected|forecasted)"
    r"|(?:high|top|upper|low|lower|bottom)(?:er)?[ -](?:end|half) of(?: (?:the|our|that|a))?(?= $)"
    r"|did call for|(?:original|previous|prior|initial) (?:guidance|outlook) (?:was|had)"
    r"|historically|(?:impacted|affected|benefit(?:t?ed)?|offset) by(?= #+ to $))[^#;]*(?:#+ to )?)$"
)
_ONE_END = re.compile(r"\b(?:rais|increas|lower)\w+ the (?:low|lower|bottom|high|upper|top)[ -]end of[^#]* to $")
_OR_PER_SHARE = re.compile(r",? or #+ per (?:\w+ ){0,2}share(?! (?:for|on|ex|as|when|after|before))")
_LARGE_UNITS = ("USD", "EUR", "GBP")
# The end of the old range in "raising the range from $1 to $2 to $3 to $4".
_TO_ANOTHER = re.compile(r"(?: per (?:\w+ )?share)?,? (?:up |down )?to (?:#|between|a (?:new )?range)")
_OUTSIDERS = (
    r"\b(?:analysts?(?!'?s?'? (?:and investor )?(?:day|meeting|conference|call))|consensus|(?:the|wall) street"
    r"|street(?:'s)? (?:estimate|expectation|number|model|forecast)s?|sell[ -]side|first call (?:estimate|mean)s?)\b"
)
# What follows is the outsiders' until a new clause gives the company's own figure.
_OUTSIDERS_BEFORE = re.compile(
    rf"{_OUTSIDERS}(?!.*(?:[,;]| but| and| while) (?:our (?:own )?(?:guidance|outlook|forecast) (?:is|remains|calls)"
    r"|we(?: now| still| are)? (?:expect|anticipat|guid|rais|reported|delivered|earned|generated|posted)))"
)
# "The $2 consensus" and "the $2 that analysts expect", but not "$2 beat the consensus".
_OUTSIDERS_AFTER = re.compile(
    r"(?: (?:per|a) (?:\w+ )?share)?(?: (?:in|of))?(?: eps| earnings| revenues?| sales)?(?: (?:for|in) (?:the )?§+)?"
    r"(?:,? (?:that|which|is|was|what|current|average|(?:as )?(?:expected|estimated|forecast|projected|modell?ed) by"
    rf"|according to|per))*(?: the)? {_OUTSIDERS}"
)
_BOUND = re.compile(
    r"\b(?:(at least|more than|over|above|exceed\w*|surpass\w*|in[ -]excess of|greater than|north of|minimum of)"
    r"|(?<!was )(?<!were )(?<!, )up to|less than|under|below|no more than),? (?:an? )?$"
)
_MOVED_UP = re.compile(r"(?:guidance|outlook|range|#,?) up to $")
_OR_MORE = re.compile(r"(?: per share)? or (?:more|higher|better|greater)\b")
_TERMS = {
    "sequential": re.compile(r"sequential|quarter[ -]o\w+[ -]quarter"),
    "organic": re.compile(r"organic|underlying|\bcore\b|operational"),
    "constant-currency": re.compile(r"(?:constant|local)[ -](?:currenc|dollar)|(?:currency|fx)[ -](?:neutral|adjust)"),
    "multi-year": re.compile(r"(?:two|three|\d)[ -]year|cagr|compound"),
}
_CLAUSE_END = re.compile(r"[#,;]| (?:and|or|with|driven|due|but|while)\b|$")
_LAST_QUARTER = re.compile(r"(?:last|prior|previous|preceding|linked)[ -]quarter")


def read_role(sentence: Sentence, quantity: Quantity, last: Fact | None) -> Fact:
    """A fact with its role, sign and bound. `last` is the sentence's fact before."""
    role, falls = _role(sentence, quantity, last)
    limit = _BOUND.search(sentence.before(quantity.start, 20))
    # "Moving our guidance up to $3" names the new guidance.
    if limit and limit[0].startswith("up to") and _MOVED_UP.search(sentence.before(quantity.start)):
        limit = None
    bound = (1 if limit[1] else -1) if limit else int(bool(_OR_MORE.match(sentence.masked, quantity.end)))
    return Fact(quantity, role, negative=falls or quantity.low < 0, bound=bound)


def _role(sentence: Sentence, quantity: Quantity, last: Fact | None) -> tuple[Role, bool]:
    before = sentence.before(quantity.start)
    unclear = _UNCLEAR_BEFORE.search(before)
    # "Rose 5% to $3 million" and "from $2 to $3" are no ranges with an end unread.
    if unclear and unclear[0] == "# to " and last and last.role != Role.LEVEL:
        is_cut_range = last.role == Role.UNCLEAR and last.quantity.unit == quantity.unit and quantity.high is None
        unclear = unclear if is_cut_range and " from " not in sentence.before(last.quantity.start, 12) else None
    if _is_slip(sentence, quantity):
        return Role.UNCLEAR, False
    if quantity.high is not None and _TO_ANOTHER.match(sentence.masked, quantity.end) and "from " in before[-20:]:
        return Role.COMPARISON, False
    is_half_range = quantity.high is None and before.endswith((" between ", " range of "))
    # "From $1 to $2 to a new range", where the old range's end looks like a new level.
    is_half_range |= (
        quantity.high is None and before.endswith("# to ") and sentence.masked.startswith(" to ", quantity.end)
    )
    if unclear or is_half_range or _UNCLEAR_AFTER.match(sentence.masked, quantity.end):
        return Role.UNCLEAR, False
    is_one_end = quantity.high is None and _ONE_END.search(before)
    if (is_one_end or _NOT_ITS_LEVEL.search(before)) and not COMPARISON.search(before):
        return Role.UNCLEAR, False
    if _OUTSIDERS_BEFORE.search(sentence.masked, 0, quantity.start) or _OUTSIDERS_AFTER.match(
        sentence.masked, quantity.end
    ):
        return Role.UNCLEAR, False
    # "EPS of $1.10 above our guidance" is no change of $1.10.
    is_named = quantity.is_money and before.endswith((" of ", " to ", " at "))
    change = _CHANGE_BEFORE.search(before) or (None if is_named else _CHANGE_AFTER.match(sentence.masked, quantity.end))
    if COMPARISON.search(before) and (not change or " of " in change[0] or change.re is _CHANGE_AFTER):
        return Role.COMPARISON, bool(change and change[1])
    if change:
        return Role.CHANGE, bool(change[1])
    if last and last.role != Role.LEVEL and _SAME_AGAIN.fullmatch(sentence.masked, last.quantity.end, quantity.start):
        is_target = quantity.high is not None and quantity.is_money and last.role == Role.CHANGE
        return (Role.LEVEL, False) if is_target else (last.role, last.negative and last.role == Role.CHANGE)
    change = _BY.search(before)
    if change:
        return Role.CHANGE, bool(change[1])
    is_unclear = _BY_SOMETHING.search(before) or (
        quantity.is_money and sentence.masked.startswith(" to #", quantity.end)
    )
    return Role.UNCLEAR if is_unclear else Role.LEVEL, False


def _is_slip(sentence: Sentence, quantity: Quantity) -> bool:
    """The scale is lost, as in "$48.9 or $0.32 per share", or impossible, as in "$2,669 billion"."""
    if quantity.is_money and not quantity.scale:
        return quantity.low < 1000 and _OR_PER_SHARE.match(sentence.masked, quantity.end) is not None
    return quantity.scale == 9 and quantity.unit in _LARGE_UNITS and quantity.digits[0] >= 1000


def change_terms(sentence: Sentence, quantity: Quantity, call: FiscalPeriod | None) -> tuple[str, ...]:
    start = quantity.start - len(re.split(r"#| and ", sentence.before(quantity.start, 90))[-1])
    clause = _CLAUSE_END.search(sentence.masked, quantity.end, quantity.end + 70)
    end = clause.start() if clause else quantity.end
    shared = re.search(r", (?:both|all) (?:on|in) .*", sentence.masked)
    words = sentence.masked[start:end] + (shared[0] if shared else "")
    terms = {name for name, cue in _TERMS.items() if cue.search(words)}
    previous = (call.quarter - 2) % 4 + 1 if call and call.quarter else 0
    for base in sentence.mentions:
        if base.is_compared and start <= base.start < end:
            is_previous = base.stretch == Stretch.QUARTER and base.number == previous
            if is_previous or _LAST_QUARTER.match(sentence.text, base.start):
                terms.add("sequential")
            elif base.stretch == Stretch.QUARTER and base.number and not base.year and not previous:
                terms.add("unknown")
    return tuple(sorted(terms))
