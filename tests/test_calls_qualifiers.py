"""The words without which a figure would be taken for another."""

import pytest

from dealgraph.summarizers.calls.wordings import wordings
from tests.passages import call_of, line_of, verdict

CONTINUING = "Earnings from continuing operations were $20 million, or $0.40 per share."
MIDPOINT = "We are raising the midpoint of our full year EPS guidance to $2.10."
MOVED = "We are lifting our full year EPS guidance from $1.80 to $1.90, up to $2 to $2.10."
LIFTED = "We raised our full year FFO range from $4.10 to $4.20 per share to $4.50 to $4.60 per share."
NAMED = "Revenue from Pumps and Business Valves was $70 million."
RAISED = "We are lifting our adjusted EPS guidance and now expect earnings of $4 to $5 per share."
SPENT = "Margin widened 90 basis points on an adjusted basis, and net income was $30 million."


@pytest.mark.parametrize(
    ("passage", "bullet", "expected"),
    [
        (CONTINUING, "q3 earnings per share $0.40", "qualifier"),
        (CONTINUING, "q3 earnings per share $0.40 from continuing operations", "true"),
        ("EPS was $0.40.", "q3 earnings per share $0.40 from continuing operations", "qualifier"),
        (MIDPOINT, "sees fy earnings per share $2.10", "qualifier"),
        (MIDPOINT, "sees fy earnings per share $2.10 at the midpoint", "true"),
        ("Sales rose 9% compared with the third quarter of 2019.", "q3 sales rose 9 percent", "qualifier"),
        ("Sales rose 9% compared with the third quarter of 2019.", "q3 sales rose 9 percent versus 2019", "true"),
        ("Sales rose 9% compared with the third quarter of 2020.", "q3 sales rose 9 percent", "true"),
        ("Compared to 2019, sales rose 9%.", "q3 sales rose 9 percent", "qualifier"),
        ("Operating FFO was $0.30 per share.", "q3 ffo per share $0.30", "adjusted"),
        ("Cash EPS was $2.10.", "q3 earnings per share $2.10", "adjusted"),
        ("Our adjusted third quarter EPS was $2.10.", "q3 earnings per share $2.10", "adjusted"),
        ("EPS was $2.10 before restructuring charges.", "q3 earnings per share $2.10", "adjusted"),
        ("EPS was $0.20 for the quarter, adjusted EPS was $0.30.", "q3 earnings per share $0.20", "true"),
        (SPENT, "q3 adjusted net income $30 million", "adjusted"),
        (SPENT, "q3 net income $30 million", "true"),
        ("Excluding the boats that we sold off, sales rose 4%.", "q3 adjusted sales rose 4 percent", "role"),
        ("Earnings easily covered our $0.15 per share dividend.", "q3 earnings per share $0.15", "metric"),
        ("Sales fell 20%, with pallets shipped down 12%.", "q3 sales fell 12 percent", "metric"),
        ("Sales fell 20%, with pallets shipped down 12%.", "q3 sales fell 20 percent", "true"),
        (MOVED, "sees fy earnings per share $2 to $2.10", "true"),
        (MOVED, "sees fy earnings per share $1.80 to $1.90", "role"),
        ("In May we expected full year EPS of $3 to $4.", "sees fy earnings per share $3 to $4", "role"),
        ("We expect full year sales to grow by 6% to 9%.", "sees fy sales up 9%", "number"),
        ("We expect full year sales to grow by 6% to 9%.", "sees fy sales up 6% to 9%", "true"),
        ("We expect full year sales to rise six to 9%.", "sees fy sales up 9%", "role"),
        ("Gross margin this year will fall between 30% and 31%.", "sees fy gross margin 30% to 31%", "true"),
        ("We plan on capex of $2 billion through 2026.", "sees fy 2026 capex $2 billion", "period"),
        ("Third quarter EPS was $0.60 or $1.70 for the year.", "q3 earnings per share $0.60", "true"),
        (LIFTED, "sees fy ffo per share $4.10 to $4.20", "role"),
        (LIFTED, "sees fy ffo per share $4.50 to $4.60", "true"),
        ("We are raising the low end of our full year EPS guidance to $2.", "sees fy earnings per share $2", "role"),
        ("We expect fourth quarter EPS of $0.02 to $0.09.", "sees q4 earnings per share $0.09", "number"),
        ("We expect full year EPS of $4 a share to $5 a share.", "sees fy earnings per share $4 to $5", "true"),
        ("Sales were $1,204 billion.", "q3 sales $1,204 billion", "role"),
        ("Adjusted net income was $9 million, resulting in EPS of $0.30.", "q3 earnings per share $0.30", "adjusted"),
        ("For the 12 months ended in June, net income was $90 million.", "q3 net income $90 million", "period"),
        ("Turning to Marine Engines. Revenue was $70 million.", "q3 revenue $70 million", "scope"),
        ("Turning to the income statement. Revenue was $70 million.", "q3 revenue $70 million", "true"),
        ("Turning to the fourth quarter. We expect EPS of $1 to $2.", "sees q4 earnings per share $1 to $2", "true"),
        ("Our original guidance was for a revenue decline of 9%.", "q3 revenue fell 9 percent", "role"),
        (NAMED, "q3 pumps valves revenue $70 million", "scope"),
        (NAMED, "q3 pumps and business valves revenue $70 million", "true"),
        ("EPS of $3 in 2021 rose 30%.", "sees fy 2021 earnings per share $3", "basis"),
        ("Our prior adjusted earnings per share outlook of $1 to $2 is void.", "sees adjusted eps $1 to $2", "role"),
        ("Trailing four-quarter EBITDA was $2 billion.", "q4 ebitda $2 billion", "period"),
        ("EPS over the first six months was $2.20.", "q3 earnings per share $2.20", "period"),
        ("Net income was $31.5 or $0.20 per share.", "q3 earnings per share $31.5", "role"),
        ("We had sales of $90 million adjusted EBITDA of $9 million.", "q3 sales $90 million", "true"),
        (RAISED, "sees earnings per share $4 to $5", "adjusted"),
        ("The ratio was 90%, excluding storms, and net income was $30 million.", "q3 net income $30 million", "true"),
        ("As a result of rain, we expect delays.", "of rain, we expect delays", "word"),
        ("Assuming no new tariffs, we expect full year EPS of $2.", "sees fy earnings per share $2", "true"),
    ],
)
def test_a_bullet_keeps_what_qualifies_its_figure(passage, bullet, expected):
    assert verdict(passage, bullet) == expected


@pytest.mark.parametrize("passage", [CONTINUING, MIDPOINT, "Compared to 2019, sales rose 9%."])
def test_the_rules_word_a_figure_with_its_qualifier(passage):
    statement = call_of(passage).statements[-1]
    assert verdict(passage, wordings(statement, statement.facts[-1])[0]) == "true"


def test_earnings_of_continuing_operations_are_a_metric_of_their_own():
    [figure] = line_of(CONTINUING, "q3 earnings per share $0.40 from continuing operations").figures
    assert figure.metric == "EPS from continuing operations"


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("EPS was $2.40, compared to $2.10 in 2020.", "FY 2021"),
        ("Full year sales were $9 billion. EPS was $0.60, compared to $0.50 in the fourth quarter of 2020.", "Q4 2021"),
    ],
)
def test_a_result_is_of_the_period_that_it_is_set_against(passage, expected):
    call = call_of(passage, "Harbour Tools Q4 2021 Earnings Call")
    assert str(call.statements[-1].facts[0].period) == expected


def test_a_part_that_opens_its_sentence_keeps_its_capitals():
    line = line_of("Marine Engine revenue was $70 million in marine work.", "q3 marine engine revenue $70 million")
    assert line.text == "Q3 Marine Engine revenue $70 million."


def test_a_sentence_that_points_back_is_not_quoted():
    assert verdict("We expect growth in this area.", "we expect growth in this area") == "word"
