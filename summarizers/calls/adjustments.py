"""Whether a figure is adjusted, GAAP, or not said to be either."""

import re

from .metrics import ADJUSTING, Metric
from .quantities import Quantity
from .sentence import Sentence

_ADJUSTED = re.compile(
    r"\b(?:(?:adjusted|non-gaap|core|comparable|operating|underlying|pro forma) basis|as[ -]adjusted|exclud(?:ing"
    r"|es)|absent(?! (?:of )?any)"
    r"|exclusive of|adjust(?:ed|ing) for|before (?:special|restruct\w+|(?:\w+ ){0,2}(?:charges|items)|changes in)"
    r"|ex-items|without (?:the|these|this)|per adjusted|core per share"
    r"|((?<!non-)(?:gaap|reported) basis))\b"
)
_JUST_AFTER_QUANTITY = re.compile(r"#(?: per (?:\w+ )?share)?,?(?: on an?| when)? $")
# "Adjusted net income was $9 million, resulting in EPS of".
_AFTER_ADJUSTED_EARNINGS = re.compile(
    r"\b(?:adjusted|non-gaap) (?:§+ )?(?:net |operating )?(?:income|earnings)(?: and |[^;]*(?:result\w+ in|yielding) )"
    r"(?:an? |diluted )*$|\badjusted (?:earnings per share|eps) guidance[^#]* and (?:now )?expect $"
)


def is_adjusted(sentence: Sentence, quantity: Quantity, metric: Metric, name: str) -> bool | None:
    words = set(metric.modifiers)
    if words & ADJUSTING - {"operating"} or ("cash" in words and name == "EPS"):
        return True
    if "operating" in words and name.startswith("FFO"):
        return True
    if words & {"gaap", "reported"}:
        return "operating" in words and name == "EPS"
    start, end = min(metric.start, quantity.start), max(metric.end, quantity.end)
    is_earnings = name in ("EPS", "net income", "FFO per share")
    clause = sentence.masked[: quantity.start].rpartition("#")[2]
    if is_earnings and re.search(r"\b(?:adjusted|non-gaap) (?:\w+ )?(?:$|earnings,|of $|was $)", clause):
        return True
    if is_earnings and _AFTER_ADJUSTED_EARNINGS.search(sentence.before(metric.start, 160)):
        return True
    rest = re.split(r"[#;]| and | or | compared| which", sentence.masked[end:])[0][:45]
    cues = [cue for cue in _ADJUSTED.finditer(sentence.masked[:end] + rest) if not _is_spent(sentence, cue, start)]
    # An adjustment named far before revenue is usually one to earnings.
    if cues and (name != "revenue" or start - 60 < cues[-1].start() < end):
        return not cues[-1][1]
    # Insurers and utilities call their adjusted earnings per share "operating".
    return True if name == "EPS" and "operating" in sentence.text[max(metric.start - 16, 0) : metric.end] else None


def _is_spent(sentence: Sentence, cue: re.Match[str], start: int) -> bool:
    """The cue belongs to an earlier figure of another metric: "margin rose 3 points on an adjusted basis, and EPS"."""
    return cue.end() < start and bool(_JUST_AFTER_QUANTITY.search(sentence.before(cue.start(), 40)))
