"""Which bullets a call gets: what an editor would write, as far as its reading is trusted."""

import json

from hypothesis import given
from hypothesis import strategies as st

from dealgraph.summarizers.calls import SHIPPED_MODEL
from dealgraph.summarizers.calls.features import find_candidates
from dealgraph.summarizers.calls.lines import Bullet
from dealgraph.summarizers.calls.phrases import count_phrases
from dealgraph.summarizers.calls.selection import Offer, Selection
from dealgraph.summarizers.calls.settings import TRUST_FILE
from dealgraph.summarizers.calls.trust import Trust
from dealgraph.training.calls_trust import judged_calls, train_trust
from tests.passages import call_of

CALL = call_of("Revenue was $310 million. EPS was $0.40. Backlog was $90 million.")
REVENUE, EPS, BACKLOG = find_candidates(CALL)
OFFERS = [
    Offer(REVENUE, "q3 revenue $310 million"),
    Offer(REVENUE, "reports q3 revenue of $310 million"),
    Offer(EPS, "q3 earnings per share $0.40"),
    Offer(BACKLOG, "q3 backlog $90 million"),
]


def selected(offers, reference):
    chances = {(words, use): 1.0 for words, count in count_phrases(reference).items() for use in range(count)}
    selection = Selection(chances, lambda one: Bullet(one.text, one.candidate.statement, (one.candidate.fact,)))
    selection.fill(offers)
    return {offer.text for offer in selection.bullets}


@given(st.permutations(OFFERS), st.sets(st.sampled_from([0, 2, 3]), min_size=1))
def test_a_known_reference_is_matched_whatever_the_order_of_offers(offers, places):
    wanted = {OFFERS[place].text for place in places}
    assert selected(offers, "\n".join(sorted(wanted))) == wanted


def test_a_figure_is_given_once():
    assert len(selected(OFFERS[:2], f"{OFFERS[0].text}\n{OFFERS[1].text}")) == 1


def test_doubt_can_cost_more_than_a_bullet_is_worth():
    assert selected([Offer(EPS, OFFERS[2].text, price=1)], OFFERS[2].text) == set()


def test_a_figure_among_talk_of_a_segment_is_trusted_less():
    call = call_of(
        "Third quarter revenue was $900 million. Adjusted EPS was $1.10. Our pumps had a fine quarter in Europe. "
        "Orders for the pumps business rose. Revenue was up 4% there."
    )
    whole, *_, part = Trust.load(SHIPPED_MODEL / TRUST_FILE).chances(call, find_candidates(call))
    assert whole > 0.9 > part


def test_trust_is_learnt_from_verdicts_that_still_fit_the_reading(tmp_path):
    calls, labels = [], []
    for n in range(100, 300):
        text = f"Third quarter revenue was ${n + 500} million. We guess that backlog was ${n} million. EPS was $1."
        calls.append({"id": str(n), "text": text})
        for figure, bullet, verdict in [
            (f"${n + 500}", f"q3 revenue ${n + 500} million", "ok"),
            (f"${n} ", f"q3 backlog ${n} million", "basis"),
            ("$1.", "q2 earnings per share $1", "period"),
        ]:
            at = text.index(figure)
            labels.append({"call": str(n), "at": at, "bullet": bullet, "verdict": verdict, "correction": None})
    for name, rows in (("calls", calls), ("labels", labels)):
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
    judged = judged_calls(tmp_path / "calls", tmp_path / "labels")
    call, verdicts = judged[0]
    assert [(one.fact.metric, is_right) for one, is_right in verdicts.items()] == [
        ("revenue", True),
        ("backlog", False),
    ]
    right, wrong = train_trust(judged).chances(call, list(verdicts))
    assert right > 0.9 > 0.1 > wrong
