"""Holds a bullet against a passage of a call."""

from dealgraph.documents.document import Document, DocumentKind
from dealgraph.summarizers.calls.call import read_call
from dealgraph.summarizers.calls.checks import match_facts
from dealgraph.summarizers.calls.lines import Bullet, make_lines

TITLE = "Harbour Tools Q3 2021 Earnings Call"


def call_of(text, title=TITLE):
    document = Document("any", f"{title}\n\n{text}" if title else text, title, kind=DocumentKind.CALL)
    return read_call(document, "Harbour Tools")


def verdict(passage, bullet, title=TITLE):
    call = call_of(passage, title)
    found = match_facts(bullet, call.statements[-1], call.period)
    return found if isinstance(found, str) else "true"


def line_of(passage, bullet):
    call = call_of(passage)
    pairs = match_facts(bullet, call.statements[-1], call.period)
    assert not isinstance(pairs, str), pairs
    return make_lines([Bullet(bullet, call.statements[-1], tuple(fact for _, fact in pairs))], call, None)[0]
