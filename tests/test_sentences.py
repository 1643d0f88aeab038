import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme paid $1.5 billion.", "Bolt agreed."],
        ["Acme Inc. Chief Executive Ann Lee spoke.", "Did it help?", "No!"],
        ["It bought Bolt Inc.", "The deal closed."],
        ["The No. 2 U.S. Treasury dealer paid Rs. 500 crore on Sept. 8."],
        ["Mr. Lee met J.P. Morgan and John F. Smith."],
        ["It grew in the U.S.", "But Europe shrank."],
        ['"We are done."', '"It is over," he said.'],
        ["He said “we bought Bolt Inc.”", "Acme agreed."],
        ["Sales fell.", "eBay rose.", "$5 million is left."],
        ["It sold the unit (for cash).", "Émile Roy left."],
        ["Asked if it would sell, he said no.", "Acme declined to comment."],
        ["It sold a stake to Munich Re.", "The price was not given."],
        ["It bought the office on Main St.", "It paid cash."],
        ["It trades as ACME.N.", "Bolt is private."],
        ["Acme led the Series A.", "Bolt Ventures joined."],
    ],
)
def test_boundaries(sentences):
    text = " ".join(sentences)
    assert [span.of(text) for span in split_sentences(text)] == sentences


def test_a_line_break_ends_a_sentence():
    text = "  Acme buys Bolt Inc.\n\nAcme paid \n cash "
    assert [span.of(text) for span in split_sentences(text)] == ["Acme buys Bolt Inc.", "Acme paid", "cash"]


@given(
    st.lists(st.sampled_from(["Inc", "The", "a", "U.S", ".", "?", '"', " ", "\n"]) | st.text(max_size=2)).map("".join)
)
def test_sentences_hold_all_the_text_once(text):
    sentences = [span.of(text) for span in split_sentences(text)]
    assert all(sentence and sentence == sentence.strip() and "\n" not in sentence for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
