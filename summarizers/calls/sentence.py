"""A sentence with its periods and quantities found, and masked so that rules can read around them."""

import re

from .periods import Mention, find_periods
from .quantities import Quantity, find_quantities

_AHEAD = re.compile(
    r"\b(?:(?<!than[ -])(?<!as )(?<!than we )(?<!as we )"
    r"(?:expect(?:s|ed|ing)?|anticipat(?:e|es|ed|ing)|forecast\w*|project(?:ed|ing|ions?)|sees|estimating)"
    r"|(?<!within our )(?<!above our )(?<!end of our )(?<!exceeded our )(?<!with our )(?<!ahead of our )"
    r"(?<!range of our )(?<!within )(?<!using our )"
    r"(?:guidance|outlook|guid(?:e|ing)|target(?:ing)?|view|goal|expectations? (?:is|for|of|to))"
    r"|will|we'll|should|(?<!our )plans? (?:to|for|on)|on track|looking (?:ahead|forward)|(?:re)?affirm\w*|reiterat\w+"
    r"|(?:rais|increas|narrow|lower|updat|tighten)\w+ (?:our|the) [^#]{0,40}range"
    r"|to (?:raise|increase) our|path to|opportunity|on (?:our|the) way to|ambition"
    r"|we(?: now| still)? (?:see|project|estimate|believe)|(?:is"
    r"|are) (?:now )?estimated)\b"
)
PAST = re.compile(
    r"\b(?:was|were|had|grew|rose|fell|came|led|totaled|delivered|generated|achieved|posted|earned|recorded|reached"
    r"|(?<!as )(?<!a )(?<!and )(?<!expect )reported(?! sales| revenue| basis)|we reported|ended|finished|produced"
    r"|did \w+|exceed(?:ed|ing)|beat|resulted|announced|authorized|approved|declared|repurchased|paid|returned|declined"
    r"|(?:in|de)creased(?! (?:our|the|its)))\b"
)


class Sentence:
    """`text` is folded. In `masked`, a run of "§" stands for each period and a run of "#" for each quantity."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.mentions = find_periods(text)
        undated = _masked(text, self.mentions, "§")
        self.quantities = find_quantities(undated)
        self.masked = _masked(undated, self.quantities, "#")
        self._cues = sorted(
            (cue.end(), cues is _AHEAD) for cues in (_AHEAD, PAST) for cue in cues.finditer(self.masked)
        )
        self.looks_ahead = any(ahead for _, ahead in self._cues) and self.tense_at(len(text) // 2) is not False

    def before(self, end: int, length: int = 120) -> str:
        return self.masked[max(end - length, 0) : end]

    def tense_at(self, place: int) -> bool | None:
        """Whether the last telling word before `place` looks ahead; None if there is none."""
        return next((ahead for end, ahead in reversed(self._cues) if end <= place), None)


def _masked(text: str, spans: list[Mention] | list[Quantity], mark: str) -> str:
    letters = list(text.replace(mark, " "))
    for span in spans:
        letters[span.start : span.end] = mark * (span.end - span.start)
    return "".join(letters)
