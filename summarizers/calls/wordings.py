"""The ways to word a figure by rule. They compete with the language model's draft, and face the same checks."""

import re
from itertools import product

from ...documents.figure import Basis
from .call import Statement
from .facts import Fact, Role
from .metrics import ADJUSTING, COMMON_NAMES
from .periods import Stretch
from .prompts import period_words
from .topics import UNNAMED_PART

_NAMES = {"EPS": "earnings per share", "capital expenditure": "capital expenditures"}
# A repurchase may be made or only authorised, which takes more than a name to tell.
_NAMES |= {"share repurchases": ""}
_LOSSES = {"EPS": "loss per share", "net income": "net loss", "operating income": "operating loss"}
_LONGEST_PART = 4
_BOUNDS = {1: "at least ", -1: "up to ", 0: ""}
_KEPT_MODIFIERS = frozenset("diluted net total consolidated gaap".split())
_REVISIONS = {
    "raises {} view to {}": re.compile(r"\b(?:rais|increas)(?:ed|ing) (?:our|the) (?!.*\bend\b).*(?:guidance|outlook)"),
    "reaffirms {} view {}": re.compile(r"\b(?:reaffirm|reiterat|maintain)\w+ (?:our|the) .*(?:guidance|outlook)"),
}
_MINUS = re.compile(r"negative |minus |(?:^|(?<= ))-")
_SCALE_SAID_ONCE = re.compile(r"(\$[\d.,]+) to (\$[\d.,]+) ([mb]illion)")
_WHOLE_DOLLARS = re.compile(r"\$\d\d?(?= |$)")
_ROUGHLY = re.compile(r"\b(?:about|approximately|around|roughly|nearly|almost) $")


def wordings(statement: Statement, fact: Fact) -> list[str]:
    """The plainest comes first. There are none for a period that has no short name."""
    periods = _periods(fact)
    subjects = [f"{period} {name}".strip() for period in periods for name in _names(statement, fact)]
    verbs = ["sees "] if fact.basis == Basis.GUIDANCE else ["", "reports "]
    predicates = _changes(statement, fact) if fact.role == Role.CHANGE else _levels(statement, fact)
    return [
        f"{verb}{subject} {predicate}"
        for verb, subject, predicate in product(verbs, subjects, predicates)
        if verb != "reports " or predicate.startswith("of ")
    ] + [
        revision.format(subject, _amount(statement, fact) + _qualified(fact))
        for subject in subjects
        for revision in _revisions(statement, fact)
    ]


def _revisions(statement: Statement, fact: Fact) -> list[str]:
    if fact.basis != Basis.GUIDANCE or fact.role != Role.LEVEL or fact.negative:
        return []
    clause = statement.sentence.before(fact.quantity.start).rpartition("#")[2]
    return [wording for wording, cue in _REVISIONS.items() if cue.search(clause)]


def _periods(fact: Fact) -> list[str]:
    if (fact.metric or "").startswith("dividend") and not fact.mention:
        return ["quarterly" if "quarterly" in fact.wording else ""]
    if fact.period:
        words = str(fact.period).lower() if fact.needs_year else period_words(fact.period)
        is_year_ahead = words.startswith("fy ") and fact.basis == Basis.GUIDANCE
        return [words, *words.split()] if is_year_ahead else [words]
    if fact.mention:
        return ["quarterly"] if fact.mention.stretch == Stretch.QUARTER and fact.basis == Basis.REPORTED else []
    return [""]


def _names(statement: Statement, fact: Fact) -> list[str]:
    said, metric = fact.wording.split(), fact.metric or ""
    name = "sales" if metric == "revenue" and "sales" in said else _NAMES.get(metric, metric.lower())
    if metric == "comparable sales" and "same" in fact.wording:
        name = "same store sales"
    if _is_loss(fact):
        name = _LOSSES[metric]
    if not name or metric not in COMMON_NAMES or fact.scope == UNNAMED_PART or len(fact.scope) > _LONGEST_PART:
        return []
    adjusting = [word for word in said if word in {*ADJUSTING, "cash"} and word not in name] or ["adjusted"]
    kind = [*fact.scope, *(adjusting if fact.adjusted else [])]
    kept = [word for word in said if word in _KEPT_MODIFIERS and word not in name and (word, metric) != ("net", "EPS")]
    if metric == "EPS" and "diluted" not in kept and "diluted" in statement.sentence.text:
        kept.append("diluted")
    gaap = ["gaap"] if fact.adjusted is False and re.search(r"(?<!non-)gaap", statement.sentence.text) else []
    forms = [[*kind, name], [*gaap, *kind, name], [*kind, *kept, name]]
    forms += [["adjusted", name]] if kind == ["non-gaap"] else []
    forms += [[*kind, "revenue"]] if name == "sales" else []
    return list(dict.fromkeys(" ".join(form) for form in forms))


def _qualified(fact: Fact) -> str:
    return "".join(f" {words}" for words in fact.qualifiers)


def _is_loss(fact: Fact) -> bool:
    return fact.negative and fact.role == Role.LEVEL and fact.metric in _LOSSES


def _amount(statement: Statement, fact: Fact) -> str:
    text, quantity = statement.sentence.text, fact.quantity
    amount = text[quantity.start : quantity.end].replace(" and to ", " to ").replace(" and ", " to ")
    amount = re.sub(r" to (?:an?|down) ", " to ", amount)
    amount = re.sub(r" (?:per|a) (?:diluted )?share", "", amount).replace(" through ", " to ")
    amount = f"${amount}" if amount[0].isdigit() and "$" in amount else amount
    amount = amount.removesuffix(" dollars") if "$" in amount else amount
    if ends := _SCALE_SAID_ONCE.fullmatch(amount):
        is_shared = quantity.low == quantity.digits[0].scaleb(quantity.scale)
        amount = f"{ends[1]} {ends[3]} to {ends[2]} {ends[3]}" if is_shared else amount
    if (fact.metric or "").endswith(("EPS", "per share")):
        amount = _WHOLE_DOLLARS.sub(r"\g<0>.00", amount)
    is_rough = _ROUGHLY.search(text, max(quantity.start - 16, 0), quantity.start) and quantity.high is None
    return f"{_BOUNDS[fact.bound] or ('about ' if is_rough else '')}{amount}"


def _levels(statement: Statement, fact: Fact) -> list[str]:
    amount = _amount(statement, fact)
    if _is_loss(fact) and (fact.quantity.high or 0) * fact.quantity.low < 0:
        # In "negative $0.09 to $0.08", the second end may be a loss or a profit.
        return []
    if _is_loss(fact):
        amount = _MINUS.sub("", amount)
    elif fact.negative and fact.quantity.low > 0:
        return [f"loss {amount}", f"loss of {amount}"]
    if fact.quantity.says_per_share and fact.metric not in COMMON_NAMES:
        amount += " per share"
    amount += _qualified(fact)
    heads = [amount, f"of {amount}", *([f"in range of {amount}"] if fact.quantity.high is not None else [])]
    text = statement.sentence.text
    tails = ["", *([" excluding items"] if fact.adjusted and "exclud" in text else [])]
    moves = []
    place = statement.facts.index(fact)
    for other in statement.facts[max(place - 1, 0) : place + 3]:
        if (other.metric, other.scope) != (fact.metric, fact.scope):
            continue
        if other.role == Role.COMPARISON and other.quantity.unit == fact.quantity.unit and not other.negative:
            tails += [f" versus {_amount(statement, other)}"]
        elif (other.role, other.quantity.unit, other.terms, other.period) == (Role.CHANGE, "%", (), fact.period):
            tails += [f", {'down' if other.negative else 'up'} {_amount(statement, other)}"]
            moves += [f"{_changes(statement, other)[0]} to {amount}"] if fact.basis == Basis.REPORTED else []
    if fact.metric == "net income" and (share := _per_share(statement, fact)):
        tails += [f", or {_amount(statement, share)} per {'diluted ' * ('diluted' in text)}share"]
    return [*(head + tail for tail in tails for head in heads), *moves]


def _per_share(statement: Statement, fact: Fact) -> Fact | None:
    """The second figure of "$9 million, or $0.30 per share"."""
    after = statement.facts[statement.facts.index(fact) + 1 :]
    return after[0] if after and (after[0].metric, after[0].role) == ("EPS", Role.LEVEL) else None


def _changes(statement: Statement, fact: Fact) -> list[str]:
    amount = _MINUS.sub("", _amount(statement, fact))
    unsaid = ", ".join(term for term in fact.terms if term not in "-".join(fact.scope))
    terms = (f" on {'an' if unsaid[0] in 'aeiou' else 'a'} {unsaid} basis" if unsaid else "") + _qualified(fact)
    if fact.basis == Basis.GUIDANCE:
        verbs = ("down", "decline of") if fact.negative else ("up", "growth of")
        in_words = re.sub(r"%(?= to )", "", amount).replace("%", " percent")
        return [*(f"{verb} {amount}{terms}" for verb in verbs), f"{verbs[0]} {in_words}{terms}"]
    verbs = ("fell", "decreased") if fact.negative else ("rose", "increased")
    return [f"{verbs[0]} {amount.replace('%', ' percent')}{terms}", f"{verbs[1]} {amount}{terms}"]
