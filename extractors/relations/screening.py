"""Spares the encoder the sentences that cannot hold two names, and those whose words promise no relation."""

import re
from itertools import pairwise

from ...documents.span import Span

# Capitalised for their place in the sentence, in the calendar or in the accounts.
_NO_NAME = frozenset(
    """The A An It Its He His She Her They Their We Our I You But And Or In On At As If That This These Those There
    Under While However Last Earlier For With When After Both Other Some Meanwhile By To Of From So Still Now What Many
    Most Shares Analysts Investors Revenue Sales Net Monday Tuesday Wednesday Thursday Friday Saturday Sunday January
    February March April May June July August September October November December O Os No Na Nos Nas Em Com Para Por
    De Do Da Mas Já E Ele Ela Um Uma Segundo Além Esse Essa Este Esta Isso Entre Desde Ainda Apesar Se Não R US CEO EPS
    GAAP EBITDA IPO""".split()
)
_WORD = re.compile(r"\w+(?:[.&]\w+)*|['’]s\b|[,(-]")
_NAME = "X"


def cues(text: str, sentence: Span, skipped: list[Span]) -> list[str]:
    """Words, and pairs of them with each run of capitals as one mark; none if two names cannot be there."""
    if text.count("\t", *sentence) > 1:  # a row of a table states nothing
        return []
    edges = [sentence.start, *(edge for cut in sorted(skipped) for edge in cut), sentence.end]
    words = [
        word for start, end in zip(edges[::2], edges[1::2], strict=True) for word in _WORD.findall(text, start, end)
    ]
    shape, runs, capitalised = ["^"], 0, 0
    for word in words:
        if word == word.lower() or word in _NO_NAME:
            shape.append("0" if word[0].isdigit() else word.lower())
            continue
        capitalised += 1
        if shape[-1] != _NAME:
            shape.append(_NAME)
            runs += 1
    # One long run may be "Acme Chairman Lee".
    if runs < 2 and capitalised < 3:
        return []
    pairs = [f"{one} {other}" for one, other in pairwise(shape) if _NAME in (one, other)]
    bridges = [
        f"X {word} X"
        for before, word, after in zip(shape, shape[1:], shape[2:], strict=False)
        if before == after == _NAME
    ]
    sizes = [f"runs {min(runs, 6)}", f"capitals {min(capitalised, 10)}", f"words {len(words).bit_length()}"]
    return list(
        dict.fromkeys([*sizes, *pairs, *bridges, *(word[:7].lower() for word in words if not word[0].isdigit())])
    )
