from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dealgraph.documents.claim import Terms
from dealgraph.documents.language import Language
from dealgraph.documents.money import Money
from dealgraph.documents.partial_date import PartialDate
from dealgraph.kg.rates import in_dollars
from dealgraph.kg.records import Action, Decision
from tests.stores import Said, deals, put, quads


def bid(published, price, status, note="", **more):
    sentence = f"On {published} Acme Corp, at {status} stage, put a price of {price} on Bolt Inc{note}."
    return Said(published, sentence, "Acme Corp", "Bolt Inc", status=status, **more)


def brief(store):
    return [(deal.amount and deal.amount.value / 10**9, deal.status, str(deal.date)) for deal in deals(store)]


CONTEST = [
    *(bid(f"2008-06-{day}", "$46 billion", "proposed") for day in (11, 12, 16, 20, 26)),
    bid("2008-07-14", "$52 billion", "agreed"),
    bid("2008-11-18", "$52 billion", "completed"),
]


def test_the_final_price_beats_a_more_often_repeated_bid(tmp_path):
    store = put(tmp_path, *CONTEST)
    assert brief(store) == [(52, "completed", "2008-07-14")]
    (deal,) = deals(store)
    assert len(deal.claims) == len(CONTEST)
    assert [(step.status, str(step.date)) for step in deal.timeline] == [
        ("proposed", "2008-06-11"), ("agreed", "2008-07-14"), ("completed", "2008-11-18"),
    ]  # fmt: skip


@pytest.mark.parametrize(("selector", "price"), [("earliest", 46), ("frequent", 46), ("latest", 52), ("forest", 52)])
def test_the_selector_is_a_setting_of_the_store(tmp_path, selector, price):
    put(tmp_path, *CONTEST)
    assert brief(put(tmp_path, selector=selector))[0][0] == price


def test_a_leaked_price_yields_to_the_agreed_one(tmp_path):
    leaks = [bid(day, "about $3 billion", "proposed", ", sources said") for day in ("2011-03-04", "2011-03-05")]
    store = put(tmp_path, *leaks, bid("2011-03-07", "$3.4 billion", "agreed"))
    assert brief(store) == [(Decimal("3.4"), "agreed", "2011-03-07")]


def test_one_price_in_two_currencies_is_no_conflict(tmp_path):
    store = put(tmp_path, bid("2008-07-14", "1 billion euros", "agreed"), bid("2008-07-15", "$1.59 billion", "agreed"))
    (deal,) = deals(store)
    assert len(deal.timeline) == 1
    assert deal.dollars.value == pytest.approx(Decimal("1.59e9"), rel=Decimal("0.01"))


def test_a_break_fee_is_not_the_price(tmp_path):
    fee = bid("2011-03-25", "$3 billion", "agreed", ", as a break-up fee", confidence=0.6)
    store = put(tmp_path, bid("2011-03-20", "$39 billion", "agreed"), bid("2011-03-21", "$39 billion", "agreed"), fee)
    assert brief(store) == [(39, "agreed", "2011-03-20")]


def test_a_stake_and_a_later_takeover_are_two_deals(tmp_path):
    stake = bid("2008-04-07", "$10 billion", "completed", ", for a stake", terms=Terms(stake_percent=Decimal(25)))
    store = put(tmp_path, stake, bid("2009-01-04", "$39 billion", "agreed"))
    assert brief(store) == [(39, "agreed", "2009-01-04"), (10, "completed", "2008-04-07")]


def test_the_same_target_sold_twice_is_two_deals(tmp_path):
    first = Said("2009-09-01", "Cask pays $2 billion.", "Cask LP", "Bolt Inc", "Acme Corp", status="completed")
    second = Said("2011-05-10", "Dyne pays $8 billion.", "Dyne Corp", "Bolt Inc", "Cask LP")
    assert brief(put(tmp_path, first, second)) == [(8, "agreed", "2011-05-10"), (2, "completed", "2009-09-01")]


def test_rival_bids_at_one_price_are_two_deals(tmp_path):
    rival = Said("2010-08-27", "Dyne bids $2 billion.", "Dyne Corp", "Bolt Inc", status="proposed")
    assert len(deals(put(tmp_path, bid("2010-08-27", "$2 billion", "proposed"), rival))) == 2


def test_two_rounds_from_one_investor_are_two_deals(tmp_path):
    rounds = [
        Said(
            day,
            f"Bolt raised {sum_}.",
            "Cask LP",
            payee="Bolt Inc",
            kind="investment",
            status="completed",
            terms=Terms(round=name),
        )
        for day, sum_, name in (("2020-01-10", "$10 million", "Series A"), ("2020-09-10", "$10 million", "Series B"))
    ]
    assert len(deals(put(tmp_path, *rounds))) == 2


def test_a_dead_deal_that_is_cited_for_years_stays_cancelled(tmp_path):
    cited = [
        bid(day, "$47 billion", status, when=when)
        for day, status, when in (
            ("2008-11-19", "cancelled", "2008-05"),
            ("2009-07-29", "proposed", "2008"),
            ("2010-02-18", "cancelled", "2008"),
            ("2011-09-07", "completed", None),
            ("2011-10-05", "proposed", "2008"),
        )
    ]
    store = put(
        tmp_path, bid("2008-02-01", "$45 billion", "proposed"), bid("2008-05-03", "$47 billion", "cancelled"), *cited
    )
    (deal,) = deals(store)
    assert (deal.status, str(deal.date)) == ("cancelled", "2008-02-01")
    assert "completed" not in [step.status for step in deal.timeline]


@pytest.mark.parametrize("selector", ["frequent", "forest"])
def test_twenty_reprints_are_one_voice(tmp_path, selector):
    reprints = [
        Said(
            "2012-01-02",
            f"CITY {n} (Wire) - Acme Corp buys Bolt Inc for $5 billion.",
            "Acme Corp",
            "Bolt Inc",
            title=f"Paper {n}",
        )
        for n in range(20)
    ]
    others = [bid(f"2012-01-0{day}", "$6 billion", "agreed") for day in (2, 3, 4)]
    assert brief(put(tmp_path, *reprints, *others, selector=selector))[0][0] == 6


def test_a_report_without_a_price_updates_the_status(tmp_path):
    done = Said(
        "2008-12-01", "Acme Corp has completed its purchase of Bolt Inc.", "Acme Corp", "Bolt Inc", status="completed"
    )
    assert brief(put(tmp_path, bid("2008-07-14", "$5 billion", "agreed"), done)) == [(5, "completed", "2008-07-14")]


def test_listed_only_hides_deals_of_unlisted_parties(tmp_path):
    assert deals(put(tmp_path, *CONTEST, listed_only=True)) == []
    assert len(deals(put(tmp_path, listed_only=False))) == 1


@pytest.mark.parametrize(
    ("currency", "when", "dollars", "rate_date"),
    [
        ("EUR", "2008-07-15", 1599, "2008-07-15"),
        ("EUR", "2008-07-13", 1584, "2008-07-11"),
        ("USD", None, 1000, "None"),
    ],
)
def test_dollar_values(currency, when, dollars, rate_date):
    found = in_dollars(Money(Decimal(1000), currency), when and PartialDate.parse(when))
    assert (found.value, str(found.rate_date)) == (dollars, rate_date)


@pytest.mark.parametrize(
    ("currency", "when"),
    [("EUR", None), ("GBP", "1987"), ("GBP", "0001"), ("AED", "2010"), (None, "2010"), ("EUR", "2999")],
)
def test_no_dollar_value_without_a_rate(currency, when):
    assert in_dollars(Money(Decimal(1000), currency), when and PartialDate.parse(when)) is None


def decide(store, action, minute, **anchors):
    decision = Decision(action, datetime(2024, 1, 1, 0, minute, tzinfo=UTC), "editor", **anchors)
    with store.write() as writer:
        writer.decide(decision)
    return decision


def test_decisions_outlive_new_reports_and_can_be_undone(tmp_path):
    store = put(tmp_path / "decided", *CONTEST[:-1])
    accepted = decide(store, Action.ACCEPT, 1, claims=(deals(store)[0].timeline[0].claim,))
    rejected = decide(store, Action.REJECT, 2, claims=deals(store)[0].claims)
    assert deals(put(store.path, *CONTEST)) == []
    with store.write() as writer:
        writer.undo(rejected.key)
    assert brief(store)[0][0] == 46
    with store.write() as writer:
        writer.undo(accepted.key)
    assert quads(store) == quads(put(tmp_path / "untouched", *CONTEST))


def test_merging_two_entities_fuses_their_deals_and_splitting_parts_them(tmp_path):
    store = put(
        tmp_path, bid("2008-07-14", "$5 billion", "agreed"), Said("2008-07-15", "It is $5 billion.", "Apex", "Bolt Inc")
    )
    decide(store, Action.MERGE, 1, names=("Acme Corp", "Apex"))
    assert len(deals(store)) == 1
    decide(store, Action.SPLIT, 2, names=("Apex",))
    assert len(deals(store)) == 2


PARTIES = st.sampled_from(
    ["Acme Corp=AC", "Acme", "AC", "Acme AG", "Bolt Inc", "Bolt", "Cask Dyne Ltd=Cask", "Cask", ""]
)
REPORTS = st.builds(
    Said,
    published=st.sampled_from(["2008-01-10", "2008-02-10", "2011-05-01", None]),
    sentence=st.sampled_from(
        ["It is $5 billion.", "It is $5.2 billion.", "A stake is 1 billion euros.", "Terms are secret."]
    ),
    payer=PARTIES.filter(bool),
    target=st.sampled_from(["Bolt Inc", "Bolt", "Cask Dyne Ltd=Cask", "Eddy Plc"]),
    payee=PARTIES,
    status=st.sampled_from(["proposed", "agreed", "completed", "cancelled"]),
    when=st.sampled_from(["published", None, "2007"]),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(REPORTS, min_size=2, max_size=9), st.data())
def test_any_order_and_batching_gives_the_same_graph(tmp_path_factory, reports, data):
    for number, said in enumerate(reports):
        said.title = f"Report {number}"
        said.payee = "" if said.payee.startswith((said.payer[:2], said.target[:2])) else said.payee
    shuffled = data.draw(st.permutations(reports))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(reports)), max_size=3)))
    path = tmp_path_factory.mktemp("batches")
    for start, end in zip([0, *cuts], [*cuts, len(reports)], strict=True):
        store = put(path, *shuffled[start:end])
    at_once = put(tmp_path_factory.mktemp("at-once"), *reports)
    assert quads(store) == quads(at_once)
    assert deals(store) == deals(at_once)


def test_a_lone_misreading_of_a_famous_takeover_is_not_shown(tmp_path):
    famous = [bid(f"2008-07-{day}", "$52 billion", "agreed") for day in range(14, 24)]
    stray = Said("2008-08-01", "The maker of Fizz agreed to a $52 billion takeover by Acme Corp.", "Acme Corp", "Fizz")
    assert brief(put(tmp_path, *famous, stray)) == [(52, "agreed", "2008-07-14")]


def test_a_deal_is_not_agreed_after_it_was_done_or_before_its_bidding(tmp_path):
    cited = [bid(f"200{n}-01-10", "$24 billion", "completed", when="2000") for n in (6, 7, 9)]
    assert brief(put(tmp_path / "old", *cited, bid("2008-09-04", "$24 billion", "agreed")))[0][2] == "2000"
    bids = [bid(f"2008-{month:02}-21", "$44 billion", "proposed") for month in range(8, 13)]
    early, final = bid("2008-07-21", "$44 billion", "agreed"), bid("2009-03-12", "$47 billion", "agreed")
    assert brief(put(tmp_path / "long", early, *bids, final))[0][2] == "2009-03-12"


@pytest.mark.parametrize(
    ("english", "portuguese"),
    [
        ("Petroleo Brasileiro SA@PETR4.SA", "Petróleo Brasileiro S.A."),
        ("Petroleo Brasileiro SA@PETR4.SA", "Petrobras@PETR3"),
        ("Petrobras@PETR4", "PETR4"),
        ("Acucar Guarani", "Açúcar Guarani S/A"),
    ],
)
def test_an_english_and_a_portuguese_report_of_one_deal_fuse(tmp_path, english, portuguese):
    dollars = Said(
        "2012-03-05", "It agreed to buy Sao Joao Energia SA for $1.16 billion.", english, "Sao Joao Energia SA"
    )
    reais = Said("2012-03-06", "Ela vai comprar a São João por R$ 2 bilhões.", portuguese, "São João Energia")
    reais.language = Language.PORTUGUESE
    (deal,) = deals(put(tmp_path, dollars, reais))
    assert (len(deal.claims), len(deal.parties), len(deal.timeline)) == (2, 2, 1)
