import re
import subprocess
import sys
from bisect import bisect_right
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.cleaning import make_document
from dealgraph.documents.document import Document
from dealgraph.documents.readers import read_documents
from dealgraph.extractors.proper_names import leading_names
from dealgraph.summarizers.annual.debris import is_debris
from dealgraph.summarizers.annual.outline import Outline
from dealgraph.summarizers.reports import METHODS, summarize_report, version

REPORT = """Harbour Tools plc Annual Report 2014
Contents
1 Highlights
2 Chairman’s Statement
5 Directors’ Report
9 Notes to the Financial Statements
Highlights
• Revenue up 12% to £84.1m (2013: £75.0m)
• Net debt reduced to £3.2m (2013: £6.9m)
Chairman’s Statement
I am pleased to report a year of strong growth for the Group. Profit before tax rose by 18% to £7.4m.
This was the best result in our history. Our new depot in Leeds opened in May and has traded ahead of plan.
Outlook
The new year has started well and the Board looks forward to further progress.
Chairman
12 March 2015
Directors’ Report
The auditors have indicated their willingness to continue in office.
Suppliers are paid in accordance with the terms that were agreed with each of them.
Notes to the Financial Statements
Depreciation is charged on a straight line basis over the useful life of each asset.
Deferred tax is recognised on all timing differences that have not reversed.
Revenue 84,100 75,000 71,250
"""

FORM = """SECURITIES AND EXCHANGE COMMISSION
Washington, D.C.

Indicate by check mark whether the registrant is a shell company.

Item 1. Business 3
Item 1A. Risk Factors 7
Item 7. Management’s Discussion and Analysis 20

Item 1. Business

We are a manufacturer of pumps for farms and water utilities. {business}

Item 1A. Risk Factors

A drought could reduce our revenue by 20% in any year.

Item 7. Management’s Discussion and Analysis

This discussion should be read in conjunction with our financial statements for 2022.

Net sales increased 9% to $410 million in 2022. The increase was due to higher prices in the spring.

Net sales decreased 2% in 2021 compared to 2020. Net income rose to $31 million in 2022. {discussion}

Item 8. Financial Statements

Inventories are stated at the lower of cost and market value.
""".format(
    business="Dealers keep spare parts for the older models in their own yards. " * 30,
    discussion="Managers review the order book at the end of each week. " * 30,
)


def texts(summary):
    return [line.text for line in summary.lines]


def readable(text):
    outline = Outline(text)
    return [outline.line(piece) for piece in outline.pieces if piece.readable]


def test_the_narrative_comes_under_its_headings_and_the_accounts_stay_out():
    summary = summarize_report(make_document(REPORT), words=72)
    headings = {line.text: line.heading for line in summary.lines}
    assert headings["Revenue up 12% to £84.1m (2013: £75.0m)"] == "Highlights"
    assert headings["Profit before tax rose by 18% to £7.4m."] == "Chairman’s Statement"
    assert not any("Depreciation" in text or "auditors" in text for text in headings)


def test_contents_signatures_and_tables_are_never_lines():
    lines = readable(REPORT)
    assert len(lines) == 11
    assert lines[6].heading == "Chairman’s Statement: Outlook"
    assert lines[7].heading == "Directors’ Report"


@pytest.mark.parametrize("words", range(5, 80, 7))
def test_a_sentence_that_leans_on_another_never_comes_alone(words):
    lines = texts(summarize_report(make_document(REPORT), words=words))
    assert "This was the best result in our history." not in lines or "Profit before tax rose by 18% to £7.4m." in lines


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("T otal proﬁ t was higher than last year , we said .", ["Total profit was higher than last year, we said."]),
        ("The B shares were sold in 201 1.", ["The B shares were sold in 2011."]),
        ("Our develop- ment is on plan. It is a development.", ["Our development is on plan.", "It is a development."]),
        ("We have short- and long- term loans.", ["We have short- and long-term loans."]),
        (
            "Sales for the year ended\n31 March 2016 rose by a tenth.",
            ["Sales for the year ended 31 March 2016 rose by a tenth."],
        ),
        ("Outlook We expect a better year.", ["We expect a better year."]),
        ("Last year I said that we would grow.", ["Last year I said that we would grow."]),
        ("We have bought The Paint Shop this year.", ["We have bought The Paint Shop this year."]),
        ("The shed now has 900m\n2\nof floor space.", ["The shed now has 900m2 of floor space."]),
        ("Our aims are:\n• to grow; and\n• to repay debt.", ["Our aims are: to grow; and to repay debt."]),
        (
            "Sales up 4% to £9.1m (2003: £8.7m) Dividend up 5% to 2.1p (2003: 2.0p)\nThe dividend is safe.",
            ["Sales up 4% to £9.1m (2003: £8.7m)", "Dividend up 5% to 2.1p (2003: 2.0p)", "The dividend is safe."],
        ),
        ("Comparable sales increase 7.0% 6.4%\nDividends paid in the period (295) (276)", []),
        ("Our risks are listed on page 14.", []),
    ],
)
def test_printing_is_undone(printed, read):
    assert [line.text for line in readable(printed)] == read


def test_pointers_and_attributions_are_left_out():
    text = "We bought a mill. The mill is described in more detail later. Dr Ann Vesk, Head of Research at Quay."
    assert texts(summarize_report(make_document(text))) == ["We bought a mill."]


def test_a_sentence_goes_on_behind_a_running_header_which_its_evidence_leaves_out():
    text = "We opened four new depots during the\nHarbour Tools plc Annual Report 2014 07\nsecond half of the year."
    [line] = readable(text)
    assert line.text == "We opened four new depots during the second half of the year."
    assert [span.of(text) for span in line.evidence] == [
        "We opened four new depots during the",
        "second half of the year.",
    ]


def test_a_form_10k_is_summarised_from_its_business_and_its_discussion():
    summary = summarize_report(make_document(FORM), words=42)
    assert [(line.heading, line.text) for line in summary.lines] == [
        ("Business", "We are a manufacturer of pumps for farms and water utilities."),
        ("Management’s discussion", "Net sales increased 9% to $410 million in 2022."),
        ("Management’s discussion", "The increase was due to higher prices in the spring."),
        ("Management’s discussion", "Net income rose to $31 million in 2022."),
    ]


def test_a_discussion_in_an_exhibit_is_found():
    head, rest = FORM.split("\nItem 7. Management’s Discussion and Analysis\n")
    discussion, tail = rest.split("\nItem 8.")
    text = f"{head}\nItem 7. Management’s Discussion\n\nSee the exhibit.\n\nItem 8.{tail}"
    text += f"\nManagement’s Discussion and Analysis\n{discussion}"
    assert "Net income rose to $31 million in 2022." in texts(summarize_report(make_document(text), words=42))


def test_hulat2_follows_the_names_that_it_is_given():
    filler = "The year was a steady one for the business. "
    document = make_document(
        filler * 3 + "We opened a depot in Leeds for Orla. We opened a depot in Leeds for Vesk. " + filler * 60
    )
    for name in ("Orla", "Vesk"):
        summary = summarize_report(document, "hulat2", 8, find_names=lambda _, name=name: [name])
        assert texts(summary) == [f"We opened a depot in Leeds for {name}."]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "lead"}, "choose from sections"),
        ({"words": 0}, "at least one word"),
        ({"method": "hulat2"}, "find_names"),
    ],
)
def test_a_wrong_setting_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        summarize_report(make_document(REPORT), **settings)


def test_a_missing_or_damaged_model_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"has no network\.npz"):
        version(model=tmp_path)
    (tmp_path / "network.npz").write_text("not an archive")
    with pytest.raises(ValueError, match=r"network\.npz is no model"):
        summarize_report(make_document(REPORT), model=tmp_path)


def test_the_version_follows_the_settings_and_the_weights(tmp_path):
    versions = [version(method, words) for method in METHODS for words in (500, 1000)]
    for weights in (b"one", b"other"):
        (tmp_path / "network.npz").write_bytes(weights)
        versions.append(version(model=tmp_path))
    assert len(set(versions)) == len(versions)


def test_importing_and_asking_the_version_load_no_numpy():
    code = "import sys, dealgraph.summarizers.reports as r; r.version(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


SCRAPS = [
    *REPORT.splitlines(),
    *"\n \n\n • : . ( ) “ 2 * ® - ﬁ and We Item 1. İ I x".split(" "),
    " ",
    "\t",
    "Annual Report 2014",
]


@given(
    st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=40), st.sampled_from(METHODS), st.integers(1, 90)
)
def test_any_text_gives_lines_in_order_within_the_budget_and_from_their_evidence(scraps, method, words):
    text = "".join(scrap + " \n"[len(scrap) % 2] for scrap in scraps)
    summary = summarize_report(Document("any", text), method, words, find_names=leading_names)
    assert sum(len(line.text.split()) for line in summary.lines) <= words
    spans = [span for line in summary.lines for span in line.evidence]
    assert all(left.end <= right.start for left, right in pairwise(spans))
    for line in summary.lines:
        source = iter("".join(span.of(text) for span in line.evidence).replace("ﬁ", "fi"))
        assert line.text
        assert all(letter in source for letter in line.text if letter.isalnum())


@pytest.mark.parametrize(
    ("name", "heading", "figure"),
    [
        ("uk_ai_claim_solutions_2007.pdf", "Chairman’s Statement", "£1.635m"),
        ("us_example_10k.html", "Management’s discussion", "$19,984,378"),
    ],
)
def test_real_reports(data, name, heading, figure):
    [document] = read_documents([data / "files" / "reports" / name])
    for method in reversed(METHODS):
        summary = summarize_report(document, method, find_names=leading_names)
        assert 900 <= sum(len(text.split()) for text in texts(summary)) <= 1000
    assert any(figure in line.text and line.heading.startswith(heading) for line in summary.lines)
    assert not any(re.search(r"(?i)check mark|\t|page \d", text) for text in texts(summary))
    assert bisect_right(document.page_starts, summary.lines[-1].evidence[0].start) < 20


@pytest.mark.parametrize(
    ("text", "figures", "expected"),
    [
        ("Write to desk@acme for a copy", 0, True),
        ("Shares were sold @ par", 0, False),
        ("See pages 12 for the rest", 1, True),
        ("The mortgage 12 months on", 1, False),
        ("Our r e s u l t s improved", 0, True),
        ("Plan a b c was dropped", 0, False),
        ("The HarBOuR team grew", 0, True),
        ("The iPhone sold well", 0, False),
        ("Revenue 12.1 14.3 15.0 in all", 3, True),
        ("Revenue was 12.1, 14.3 and 15.0 in turn", 3, False),
    ],
)
def test_debris_is_told_from_prose(text, figures, expected):
    assert is_debris(text, figures) is expected
