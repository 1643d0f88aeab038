"""The rules that read a call: who speaks, which period it is, and what each number means."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.summarizers.calls.checks import match_facts
from dealgraph.summarizers.calls.lines import Bullet, make_lines
from dealgraph.summarizers.calls.quantities import find_quantities, fold
from dealgraph.summarizers.calls.speakers import company_sentences
from dealgraph.summarizers.calls.wordings import wordings
from tests.passages import TITLE, call_of, line_of, verdict


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$4.2 billion", [("USD", 4_200_000_000, None)]),
        ("between $63 and $67 million", [("USD", 63_000_000, 67_000_000)]),
        ("$21-24b", [("USD", 21_000_000_000, 24_000_000_000)]),
        ("$950 million to $1.1 billion", [("USD", 950_000_000, 1_100_000_000)]),
        ("eur 2.5 billion and 45 cents", [("EUR", 2_500_000_000, None), ("USD", Decimal("0.45"), None)]),
        ("rose 5% to $8 million", [("%", 5, None), ("USD", 8_000_000, None)]),
        ("from $2 to $3", [("USD", 2, None), ("USD", 3, None)]),
        ("by $0.10 to $2.50 to $2.60", [("USD", Decimal("0.1"), None), ("USD", Decimal("2.5"), Decimal("2.6"))]),
        ("a margin of negative 3.5%", [("%", Decimal("-3.5"), None)]),
        ("covid-19 hit on march 31, 2020, see slide 4 of the 10-q", []),
    ],
)
def test_quantities(text, expected):
    assert [(one.unit, one.low, one.high) for one in find_quantities(text)] == expected


RESULTS = "Revenue was $310 million, up 8% from $287 million last year."
EARNINGS = "GAAP earnings per share were $0.41 and adjusted earnings per share were $0.55."
OUTLOOK = "For the fourth quarter, we expect revenue of $320 million to $330 million."


@pytest.mark.parametrize(
    ("passage", "bullet", "expected"),
    [
        (RESULTS, "q3 revenue rose 8 percent to $310 million", "true"),
        (RESULTS, "q3 revenue $310 million versus $287 million", "true"),
        (RESULTS, "q3 revenue $311 million", "number"),
        (RESULTS, "q3 revenue $310 billion", "number"),
        (RESULTS, "q3 revenue $287 million", "role"),
        (RESULTS, "q3 revenue fell 8 percent to $310 million", "sign"),
        (RESULTS, "q2 revenue $310 million", "period"),
        (RESULTS, "q3 2020 revenue $310 million", "period"),
        (RESULTS, "q3 net income $310 million", "metric"),
        (RESULTS, "sees q4 revenue $310 million", "basis"),
        (RESULTS, "q3 revenue $310 million versus estimate of $287 million", "word"),
        (RESULTS, "compname reports q3 revenue of $310 million", "word"),
        (EARNINGS, "q3 adjusted earnings per share $0.55", "true"),
        (EARNINGS, "q3 earnings per share $0.55", "adjusted"),
        (EARNINGS, "q3 adjusted earnings per share $0.41", "adjusted"),
        (EARNINGS, "q3 loss per share $0.41", "sign"),
        (OUTLOOK, "sees q4 revenue $320 million to $330 million", "true"),
        (OUTLOOK, "sees fy revenue $320 million to $330 million", "period"),
        (OUTLOOK, "sees q4 revenue $330 million", "number"),
        (OUTLOOK, "raises q4 revenue view to $320 million to $330 million", "word"),
        ("We had a net loss of $9 million, or $0.20 per share.", "q3 earnings per share $0.20", "sign"),
        ("We had a net loss of $9 million, or $0.20 per share.", "q3 loss per share $0.20", "true"),
        ("Adjusted EBITDA was a loss of $4 million.", "q3 adjusted ebitda $4 million", "sign"),
        ("The operating loss was $9 million, or a loss of $0.20 per share.", "q3 loss per share $0.20", "adjusted"),
        ("Sales rose 4% sequentially to $90 million.", "q3 sales rose 4 percent to $90 million", "terms"),
        ("Sales grew 4% in constant currency.", "q3 sales rose 4 percent", "terms"),
        ("Cloud revenue was $70 million.", "q3 revenue $70 million", "scope"),
        ("Storm-related sales were $70 million.", "q3 sales $70 million", "scope"),
        ("In Asia, we had revenue of $70 million.", "q3 revenue $70 million", "scope"),
        ("Turning to the Marine segment. Revenue was $70 million.", "q3 revenue $70 million", "scope"),
        ("Revenue was $310 million. Boats did well. Revenue was $70 million.", "q3 revenue $70 million", "scope"),
        ("Quayside generated net income of $7 million.", "q3 net income $7 million", "scope"),
        ("Excluding Quay Marine, EPS was $0.70.", "q3 adjusted earnings per share $0.70", "scope"),
        (
            "Cash flow from operations was $9 million as the Q1 tax was paid.",
            "q3 operating cash flow $9 million",
            "true",
        ),
        ("Production will be 9 million barrels, 50% oil.", "sees production 50%", "role"),
        ("We had record boatbuilding revenue of $70 million.", "q3 revenue $70 million", "scope"),
        ("We had $0.70 of EPS on an underlying basis.", "q3 earnings per share $0.70", "adjusted"),
        ("We will earn $2 per gallon in 2022.", "sees fy 2022 earnings per share $2", "role"),
        ("In 2022 we see a reduction in sales of $9 million.", "sees fy 2022 sales $9 million", "role"),
        ("Resin reduced our margin and EPS by over $0.30.", "q3 earnings per share at least $0.30", "role"),
        ("Sales were $9 million versus $8 million last quarter.", "q3 sales $9 million versus $8 million", "period"),
        ("Q3 EPS was $1. On to our Q4 outlook. We expect EPS of $4 to $5.", "sees q4 eps $4 to $5", "period"),
        ("Adjusted EPS was $0.70. We are proud of EPS of $0.70.", "q3 earnings per share $0.70", "role"),
        ("We had a loss of $1.10 in adjusted EPS.", "q3 adjusted earnings per share $1.10", "sign"),
        ("Revenue, including hedging losses, was $70 million.", "q3 revenue $70 million", "true"),
        ("Adjusted EPS was a loss of $0.30.", "q3 adjusted loss per share $0.30", "true"),
        ("We had an EPS loss of $0.30.", "q3 loss per share $0.30", "true"),
        ("EPS, after losses on sales, was $0.30.", "q3 earnings per share $0.30", "metric"),
        ("We moved 2021 EPS guidance from $1 to $2 to a range of $3 to $4.", "sees 2021 eps $2", "number"),
        ("Sales fell 20% or $50 million to $90 million.", "q3 sales $90 million", "true"),
        ("We had earnings of $1 25 per share.", "q3 earnings per share $1", "role"),
        ("EPS was $0.05 ahead of our plan.", "q3 earnings per share $0.05", "role"),
        ("Moving to boats; revenue was $70 million.", "q3 revenue $70 million", "scope"),
        ("Harbour's revenue was $310 million.", "q3 revenue $310 million", "true"),
        ("Year-to-date revenue was $900 million.", "q3 revenue $900 million", "period"),
        ("EPS for the quarter was $0.50 and $1.40 for the full year.", "q3 earnings per share $0.50", "true"),
        ("We expect full year EPS of at least $2.", "sees fy earnings per share $2", "bound"),
        ("We expect full year sales growth in the high 20% range.", "sees fy sales growth of 20%", "role"),
        ("We expect full year sales to be flat to down 3%.", "sees fy sales down 3%", "role"),
        ("Sales and EBITDA were $9 million and $2 million, respectively.", "q3 ebitda $9 million", "role"),
        ("We do not expect full year EPS of $2.", "sees fy earnings per share $2", "negation"),
        ("If rates double, we expect full year EPS of $2.", "sees fy earnings per share $2", "negation"),
        ("We are not giving guidance for now.", "we are not giving guidance for now", "true"),
        ("We are not giving guidance for now.", "giving guidance for now", "word"),
    ],
)
def test_a_bullet_must_say_what_its_passage_says(passage, bullet, expected):
    assert verdict(passage, bullet) == expected


@pytest.mark.parametrize(
    ("passage", "bullet", "expected"),
    [
        (
            OUTLOOK,
            "sees q4 revenue $320 million to $330 million",
            "revenue Q4 2021 320000000 330000000 USD guidance None",
        ),
        (EARNINGS, "q3 adjusted earnings per share $0.55", "EPS Q3 2021 0.55 None USD/share reported True"),
        (EARNINGS, "q3 earnings per share $0.41", "EPS Q3 2021 0.41 None USD/share reported False"),
        (
            "Cloud revenue was €7 million.",
            "q3 cloud revenue €7 million",
            "cloud revenue Q3 2021 7000000 None EUR reported None",
        ),
        ("Sales fell 6%.", "q3 sales fell 6 percent", "revenue growth Q3 2021 -6 None % reported None"),
        (
            "We expect a loss of $0.10 to $0.20 per share next quarter.",
            "sees q4 loss per share $0.10 to $0.20",
            "EPS Q4 2021 -0.20 -0.10 USD/share guidance None",
        ),
        (
            "We expect sales in 2022 to be down 1% to up 4%.",
            "sees fy 2022 sales down 1% to up 4%",
            "revenue growth FY 2022 -1 4 % guidance None",
        ),
    ],
)
def test_figures(passage, bullet, expected):
    [one] = line_of(passage, bullet).figures
    assert f"{one.metric} {one.period} {one.value} {one.value_max} {one.unit} {one.basis} {one.adjusted}" == expected


def passing(passage, title=TITLE):
    """The value of each figure of the last sentence that has a wording which passes the checks."""
    call = call_of(passage, title)
    statement = call.statements[-1]
    return [
        str(fact.values[0])
        for fact in statement.facts
        if any(not isinstance(match_facts(text, statement, call.period), str) for text in wordings(statement, fact))
    ]


@pytest.mark.parametrize("clause", ["excluding", "including", "before", "net of"])
@pytest.mark.parametrize(
    "passage",
    [
        "We had net income {} currency gains and losses of $8 million, or $0.31 per share.",
        "Net income {} severance, asset sales and hedging losses of $8 million, or $0.31 per share, set a record.",
        "Earnings were good, {} a loss of $8 million after tax, or $0.31 per share.",
        "EPS {} the warehouse loss was $0.31.",
        "Earnings {} all of our realized and unrealized gains and losses per share were $0.31.",
    ],
)
def test_a_loss_in_an_aside_gives_no_sign(passage, clause):
    assert passing(passage.format(clause)) == []


@pytest.mark.parametrize(
    "passage",
    [
        "Excluding severance, we had a loss of $0.31 per share.",
        "Including severance, the loss per share was $0.31.",
        "EPS before severance was a loss of $0.31.",
        "The loss per share excluding currency gains and losses was $0.31.",
    ],
)
def test_a_loss_outside_an_aside_is_a_loss(passage):
    assert passing(passage) == ["-0.31"]


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("We have seen analyst estimates for full year EPS of $3.10.", []),
        ("Analysts expect full year EPS of $3.10 and revenue of $900 million.", []),
        ("Consensus, as we see it, is for full year EPS of $3.10.", []),
        ("The Street expects fourth quarter revenue of $300 million to $310 million.", []),
        ("For the full year we expect to top the EPS of $3.10 that analysts project.", []),
        ("Full year EPS will be $3.10, according to the consensus.", []),
        ("Analysts have full year EPS of $3.10, but we expect full year EPS of $3.40.", ["3.40"]),
        ("EPS of $0.80 beat the consensus of $0.70.", ["0.80"]),
        ("As we said at our Analyst Day, full year EPS will be $3.40.", ["3.40"]),
    ],
)
def test_an_outsiders_estimate_is_not_the_companys(passage, expected):
    assert passing(passage) == expected


UNDATED = "Harbour Tools Third Quarter Earnings Call"


@pytest.mark.parametrize("title", [TITLE, UNDATED])
@pytest.mark.parametrize(
    "passage",
    [
        "In the third quarter of 2020, revenue was $70 million.",
        "In 2020, third quarter revenue was $70 million.",
        "Third quarter revenue was $70 million in 2020.",
        "A year ago, third quarter revenue was $70 million.",
        "Last year, revenue for the quarter was $70 million.",
        "Revenue was $70 million a year ago.",
        "That is far better than a year ago, when revenue was $70 million.",
        "We have come a long way from the third quarter of 2020, when revenue was $70 million.",
    ],
)
def test_last_years_quarter_is_not_this_years(passage, title):
    passage = f"Third quarter 2021 orders were good. {passage}"
    assert call_of(passage, UNDATED).period.year != 2020
    assert verdict(passage, "q3 revenue $70 million", title) in ("period", "role")
    assert verdict(passage, "revenue $70 million", title) in ("period", "role")


@pytest.mark.parametrize(
    ("passage", "bullet"),
    [
        ("Compared with a year ago, third quarter revenue rose to $70 million.", "q3 revenue $70 million"),
        ("Last year was hard, but third quarter revenue was $70 million.", "q3 revenue $70 million"),
        ("Revenue was $70 million versus $60 million a year ago.", "q3 revenue $70 million versus $60 million"),
    ],
)
def test_this_years_quarter_needs_no_year(passage, bullet):
    assert call_of(passage, UNDATED).period.year is None
    assert verdict(passage, bullet, UNDATED) == "true"


def test_a_dated_result_keeps_its_year_where_the_calls_is_unknown():
    passage = "Third quarter 2021 orders were good. In the third quarter of 2020, revenue was $70 million."
    assert call_of(passage, UNDATED).period.year is None
    assert verdict(passage, "q3 2020 revenue $70 million", UNDATED) == "true"
    statement = call_of(passage, UNDATED).statements[-1]
    assert wordings(statement, statement.facts[0])[0] == "q3 2020 revenue $70 million"


def test_a_limit_is_no_figure():
    assert line_of("We expect full year EPS of at least $2.", "sees fy earnings per share at least $2").figures == ()


def test_an_inherited_period_is_cited_too():
    passage = "Now to our outlook for 2022. We expect adjusted EBITDA in North America of $50 million."
    line = line_of(passage, "sees fy 2022 north america adjusted ebitda $50 million")
    assert line.text == "Sees FY 2022 North America adjusted EBITDA $50 million."
    assert [span.of(f"{TITLE}\n\n{passage}")[:10] for span in line.evidence] == ["We expect ", "Now to our"]


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Q1 2020 Harbour Tools Earnings Call", "Hello there.", "Q1 2020"),
        (None, "Welcome to our fiscal 2022 second quarter earnings call.", "Q2 2022"),
        (None, "Third quarter 2019 sales rose. We expect the fourth quarter to be slow.", "Q3 2019"),
        (None, "Third quarter sales rose from the third quarter of 2019.", "Q3"),
        ("Harbour Q2 2020 Call", "The first half was good. In the first six months, sales rose.", "H1 2020"),
        ("Harbour Tools FY24 results call", "Sales rose.", "FY 2024"),
        (None, "Fourth quarter 2021 sales rose. We expect to grow in 2022, and to be debt free in 2025.", "Q4 2021"),
        (None, "Third quarter sales rose. We expect a good 2022.", "Q3"),
        (None, "Sales rose.", "None"),
    ],
)
def test_the_period_of_a_call(title, text, expected):
    assert str(call_of(text, title).period) == expected


SPEECH, GUESS, ANSWER = "Sales were $5 million.", "I have sales of $9 million.", "Costs were $2 million."


@pytest.mark.parametrize(
    ("layout", "is_answer_known"),
    [
        (
            "Al Roe -- Chief Executive Officer\n{0}\nQuestions and Answers:\nBo Poe -- Bank -- Analyst\n{1}\nAl "
            "Roe\n{2}",
            True,
        ),
        ("Al Roe\n{0}\nQuestion-and-Answer Session\nOperator\nGo on.\nBo Poe\n{1}\nAl Roe\n{2}", True),
        ("Al Roe\nCEO, Harbour\n{0}\nBo Poe\nAnalyst, Bank\tQ\n{1}\nAl Roe\nCEO, Harbour\tA\n{2}", True),
        ("ROE: {0}\nPOE: {1} Is that right?\nROE: {2}", True),
        ("Analysts\nBo Poe - Bank\nAl Roe - CEO\n{0}\nQ&A\nBo Poe - Bank\n{1}\nAl Roe - CEO\n{2}", True),
        ("Operator - Welcome. Al Roe - Harbour. {0} Our first question comes from Bo Poe. {1} Al Roe. {2}", False),
    ],
)
def test_an_analyst_is_never_the_company(layout, is_answer_known):
    text = layout.format(SPEECH, GUESS, ANSWER)
    said = [span.of(text) for span in company_sentences(text) if "$" in span.of(text)]
    assert said == ([SPEECH, ANSWER] if is_answer_known else [SPEECH])


WORDS = st.sampled_from(
    "revenue EPS loss adjusted GAAP we expect was rose fell to of and or from versus per share Q3 2020 quarter full "
    "year "
    "last $1.25 $30 million 4% 1,200 negative between up down cloud segment in for , . \n : # § İ - ( ) Operator".split(
        " "
    )
)


@given(st.lists(WORDS, max_size=40).map(" ".join))
def test_any_words_are_read_and_no_wording_brings_a_number_of_its_own(text):
    call = call_of(text)
    for statement in call.statements:
        passage = statement.span.of(call.text)
        assert fold(passage) == statement.sentence.text
        for fact in statement.facts:
            for bullet in wordings(statement, fact)[:3]:
                pairs = match_facts(bullet, statement, call.period)
                if not isinstance(pairs, str):
                    assert all(claim.quantity.size == source.quantity.size for claim, source in pairs)
                    assert make_lines([Bullet(bullet, statement, tuple(source for _, source in pairs))], call, None)


@given(st.text(max_size=200))
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


@given(st.integers(1, 998), st.sampled_from(["million", "billion"]), st.integers(1, 9))
def test_a_changed_number_never_passes(amount, scale, step):
    passage = f"Revenue for the quarter was ${amount} {scale}."
    assert verdict(passage, f"q3 revenue ${amount} {scale}") == "true"
    assert verdict(passage, f"q3 revenue ${amount + step} {scale}") == "number"


def test_a_sentence_that_never_ends_is_read_in_pieces():
    text = "sales rose 5% and " * 400
    spans = company_sentences(text)
    assert max(span.end - span.start for span in spans) < 1000
    assert " ".join(span.of(text) for span in spans) == text.strip()
