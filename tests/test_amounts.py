import decimal
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.extractors.amounts import find_amounts


def only(text):
    (mention,) = find_amounts(text)
    return mention


def values(text):
    return [(mention.money.value, mention.money.maximum) for mention in find_amounts(text)]


@pytest.mark.parametrize(
    ("words", "value", "currency"),
    [
        ("$1.2 billion", "1.2e9", "USD"),
        ("$ 1,250,000.50", "1250000.5", "USD"),
        ("$.75", "0.75", "USD"),
        ("$5-billion", "5e9", "USD"),
        ("$3.5M", "3.5e6", "USD"),
        ("$2B", "2e9", "USD"),
        ("$750K", "750e3", "USD"),
        ("$40MM", "40e6", "USD"),
        ("$1.5 bln", "1.5e9", "USD"),
        ("$12 Million", "12e6", "USD"),
        ("$12\xa0million", "12e6", "USD"),
        ("$2-1/2 billion", "2.5e9", "USD"),
        ("$five million", "5e6", "USD"),
        ("$5 million dollars", "5e6", "USD"),
        ("US$4 mn", "4e6", "USD"),
        ("C$80 million", "80e6", "CAD"),
        ("CAD $80 million", "80e6", "CAD"),
        ("$80 million CAD", "80e6", "CAD"),
        ("$80 million (CAD)", "80e6", "CAD"),
        ("$80 million Canadian dollars", "80e6", "CAD"),
        ("A$1bn", "1e9", "AUD"),
        ("HK$9.9 billion", "9.9e9", "HKD"),
        ("S$3 million", "3e6", "SGD"),
        ("NZ$3 million", "3e6", "NZD"),
        ("NT$3 billion", "3e9", "TWD"),
        ("R$ 3 billion", "3e9", "BRL"),
        ("R3 billion", "3e9", "ZAR"),
        ("RM450 million", "450e6", "MYR"),
        ("£7m", "7e6", "GBP"),
        ("7 mln stg", "7e6", "GBP"),
        ("7 million pounds sterling", "7e6", "GBP"),
        ("€1,5 million", "1.5e6", "EUR"),
        ("EUR 250 000", "250e3", "EUR"),
        ("1.250.000 €", "1.25e6", "EUR"),
        ("CHF 1'200'000", "1.2e6", "CHF"),
        ("2 bln sfr", "2e9", "CHF"),
        ("EUR30m", "30e6", "EUR"),
        ("30 million EUR", "30e6", "EUR"),
        ("30 EUR million", "30e6", "EUR"),
        ("45 MSEK", "45e6", "SEK"),
        ("KEUR 600", "600e3", "EUR"),
        ("1.1 billion-euro", "1.1e9", "EUR"),
        ("2 Billion Euros", "2e9", "EUR"),
        ("6 billion Swedish crowns", "6e9", "SEK"),
        ("6 billion Swiss francs", "6e9", "CHF"),
        ("1.3 trillion won", "1.3e12", "KRW"),
        ("900 million ringgit", "900e6", "MYR"),
        ("4 billion rand", "4e9", "ZAR"),
        ("4 billion reais", "4e9", "BRL"),
        ("¥20 billion", "20e9", "JPY"),
        ("Rs 1,20,000", "120000", "INR"),
        ("Rs.45 cr", "45e7", "INR"),
        ("₹2.5 lakh", "2.5e5", "INR"),
        ("Rs 1.7 lakh crore", "1.7e12", "INR"),
        ("Rs 9,000-crore", "9e10", "INR"),
        ("half a billion dollars", "5e8", "USD"),
        ("two and a half million euros", "2.5e6", "EUR"),
        ("a million and a half dollars", "1.5e6", "USD"),
        ("three quarters of a million pounds", "750e3", "GBP"),
        ("a quarter of a billion yen", "250e6", "JPY"),
        ("one point two five billion dollars", "1.25e9", "USD"),
        ("a hundred and twenty-five thousand dollars", "125e3", "USD"),
        ("five dollars and thirty cents", "5.3", "USD"),
        ("one euro", "1", "EUR"),
        ("30 cents", "0.3", "USD"),
        ("30 euro cents", "0.3", "EUR"),
        ("30 Canadian cents", "0.3", "CAD"),
        ("45p", "0.45", "GBP"),
        ("1,435 pence", "14.35", "GBP"),
        ("2000 pence", "20", "GBP"),
        ("310-1/2p", "3.105", "GBP"),
    ],
)
def test_forms(words, value, currency):
    text = f"Acme paid {words} for Bolt."
    mention = only(text)
    assert (mention.span.of(text), mention.money.value, mention.money.currency) == (words, Decimal(value), currency)
    assert mention.money.maximum is mention.money.qualifier is mention.per_unit is mention.conversion is None


@pytest.mark.parametrize(
    "text",
    [
        "It recalled 5 million pounds of beef.",
        "The British mine yields 40 million pounds of copper.",
        "The British jet carries 9,000 to 11,000 pounds (4,100-5,000 kg).",
        "The laptop is light at 3 pounds.",
        "The Boeing 787 won approval, and two won prizes.",
        "All 17 euro zone states agreed.",
        "Its 2022 dollar bonds fell.",
        "It lists 5 million real estate agents.",
        "Users passed the 10 million mark.",
        "It sold 3 million shares, or 5 percent.",
        "Delegates met at COP 28 at 5 p.m. to watch in 1080p.",
        "The stock is in the low $20s.",
        "It sold a dollar bond in a multibillion-dollar deal.",
        "($1 = 0.7312 euro) ($1=6.2 Swedish crowns)",
        "That is a lot in 2017 dollars.",
        "Swiss Re 2,000 staff",
        "",
    ],
)
def test_no_money(text):
    assert find_amounts(text) == []


@pytest.mark.parametrize(
    ("text", "words", "currency"),
    [
        ("A $5 billion deal", "$5 billion", "USD"),
        ("It paid the U.S. $5 million.", "$5 million", "USD"),
        ("a $500 M&A guide", "$500", "USD"),
        ("a $20 T-shirt", "$20", "USD"),
        ("the $5 million won by Bolt", "$5 million", "USD"),
        ("Acme sold Bolt for a dollar.", "a dollar", "USD"),
        ("The price was 94 yen a dollar.", "94 yen", "JPY"),
        ("İstanbul’s İş paid $5 million.", "$5 million", "USD"),
        ("In 2020 EUR 5 million was paid.", "EUR 5 million", "EUR"),
        ("It has 5 million pounds of debt.", "5 million pounds", "GBP"),
        ("It gave $5 million to 10 charities.", "$5 million", "USD"),
        ("Sales rose in 2008 to 4 billion euros.", "4 billion euros", "EUR"),
    ],
)
def test_span_leaves_out_its_neighbours(text, words, currency):
    mention = only(text)
    assert (mention.span.of(text), mention.money.currency) == (words, currency)


def test_bracketed_loss_keeps_its_scale():
    assert values("a loss of ($4.4) million") == [(4_400_000, None)]


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("$3 billion to $4 billion", "3e9", "4e9"),
        ("$3-4 billion", "3e9", "4e9"),
        ("$3–$4bn", "3e9", "4e9"),
        ("between $3 and $4 billion", "3e9", "4e9"),
        ("between 300 million and 400 million euros", "3e8", "4e8"),
        ("three to four billion euros", "3e9", "4e9"),
        ("$500,000 to $1 million", "5e5", "1e6"),
        ("$800 million-$1.2 billion", "8e8", "1.2e9"),
        ("Rs 500-600 crore", "5e9", "6e9"),
        ("40 to 45 cents", "0.4", "0.45"),
        ("90 cents to $1.05", "0.9", "1.05"),
        ("Bids ranged from $3 billion to $4 billion", "3e9", "4e9"),
        ("It will cut costs by $2 billion to $3 billion", "2e9", "3e9"),
    ],
)
def test_ranges(text, low, high):
    assert values(text) == [(Decimal(low), Decimal(high))]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("It raised its bid to $4 billion from $3 billion", "4e9", "3e9"),
        ("It raised its bid to 4 billion euros from 3 billion", "4e9", "3e9"),
        ("Sales rose from $3 billion to $4 billion", "3e9", "4e9"),
        ("Sales rose from 3 to 4 billion euros", "3e9", "4e9"),
        ("It raised its bid by $1 billion to $9 billion", "1e9", "9e9"),
        ("Shares fell $2 to $45", "2", "45"),
        ("Shares rose 3 percent or 50 cents to $17", "0.5", "17"),
        ("They paid $3 million and $4 million", "3e6", "4e6"),
    ],
)
def test_two_amounts_are_no_range(text, first, second):
    assert values(text) == [(Decimal(first), None), (Decimal(second), None)]


@pytest.mark.parametrize(
    ("text", "qualifier"),
    [
        ("worth about $5 million", "about"),
        ("an estimated $5 million", "about"),
        ("(~$5 million)", "about"),
        ("for up to $5 million", "up_to"),
        ("for no more than $5 million", "up_to"),
        ("More Than $5 Million", "at_least"),
        ("worth over $5 million", "at_least"),
        ("a $5 million-plus deal", "at_least"),
        ("to take over $5 million of loans", None),
        ("It is over\n$5 million changed hands", None),
    ],
)
def test_qualifiers(text, qualifier):
    mention = only(text)
    assert (mention.span.of(text).lower(), mention.money.qualifier) == ("$5 million", qualifier)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("$31 a share", "share"),
        ("a $31-per-share offer", "share"),
        ("$31/share", "share"),
        ("$31 in cash for each share", "share"),
        ("$31 in cash for each Bolt Labs common share", "share"),
        ("$31 per American depositary share", "share"),
        ("$31 per ADS", "share"),
        ("$31 apiece", "share"),
        ("45 pence per share", "share"),
        ("30 cents a diluted share", "share"),
        ("It beat by a penny a share", "share"),
        ("20 euros ($26) a share", "share"),
        ("earnings per share of $1.20", "share"),
        ("shares at 50,000 won each", "share"),
        ("$80 a barrel", "barrel"),
        ("$400 per metric ton", "ton"),
        ("$5 million a year", None),
        ("$5 million per year", None),
        ("They were fined $5 million each", None),
        ("They were fined $50,000 apiece", None),
        ("the $5 million a judge awarded", None),
        ("a $5 billion share buyback", None),
        ("a $5 billion-share buyback", None),
    ],
)
def test_unit_prices(text, unit):
    assert only(text).per_unit == unit


@pytest.mark.parametrize(
    ("text", "main", "words", "converted"),
    [
        ("1.2 billion euros ($1.6 billion)", "EUR", "$1.6 billion", "USD"),
        ("$1.6 billion (800 million pounds)", "USD", "800 million pounds", "GBP"),
        ("Rs 500 crore (about $60 million)", "INR", "$60 million", "USD"),
        ("2 billion yen a year ($20 million at current rates)", "JPY", "$20 million", "USD"),
        ("3-4 billion euros ($4-5 billion)", "EUR", "$4-5 billion", "USD"),
        ("TORONTO - It paid $5 million (US$3.8 million)", "CAD", "US$3.8 million", "USD"),
        ("It paid $5 million (US$3.8 million)", None, "US$3.8 million", "USD"),
    ],
)
def test_conversion_is_the_same_amount(text, main, words, converted):
    mention = only(text)
    assert (mention.money.currency, mention.conversion.currency) == (main, converted)
    assert mention.conversion_span.of(text) == words


@pytest.mark.parametrize("text", ["EUR 5 million (EUR 4 million)", "45 pence a share ($1.6 billion)"])
def test_other_brackets_are_other_amounts(text):
    assert [mention.conversion for mention in find_amounts(text)] == [None, None]


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        ("It paid 5 billion crowns.", None),
        ("It owes 9 billion Danish crowns. It paid 5 billion crowns.", "DKK"),
        ("OSLO (Wire) - Sweden's Acme paid 5 billion crowns.", "NOK"),
        ("Sweden's Acme paid 5 billion crowns.", "SEK"),
        ("Sweden's Acme paid Norway's Bolt 5 billion crowns.", None),
        ("The French group paid 5 billion francs.", None),
        ("The Chilean group paid 5 billion pesos.", "CLP"),
        ("It paid 5 billion pounds.", "GBP"),
        ("It owes 9 billion Egyptian pounds. It paid 5 billion pounds.", "EGP"),
        ("It sells to Pakistan and paid Rs 5 billion.", "INR"),
        ("KARACHI: It paid Rs 5 billion.", "PKR"),
        ("It owes C$9 billion. It paid $5 billion.", "USD"),
        ("All figures are in Canadian dollars. It paid $5 billion.", "CAD"),
        ("The Chinese group paid ¥5 billion.", "CNY"),
        ("It earned 9 billion euros and pays 30 cents.", "EUR"),
    ],
)
def test_shared_names_take_the_documents_sense(text, currency):
    assert find_amounts(text)[-1].money.currency == currency


@given(
    st.decimals(min_value="0.001", max_value=10**15, places=3),
    st.sampled_from([("", 0), (" million", 6), ("bn", 9), (" crore", 7)]),
    st.sampled_from(["${}", "EUR {}", "{} euros", "{} USD"]),
    st.sampled_from(["f", ",f"]),
)
def test_digits_are_exact_in_any_decimal_context(number, scale, form, style):
    text = "It paid " + form.format(format(number, style) + scale[0]) + " in all."
    with decimal.localcontext(prec=3):
        value = only(text).money.value
    assert value == number.scaleb(scale[1])
    assert "E" not in str(value)


SMALL = (
    "- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)


def spell(number):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spell(number // size)} {name}" + (f"{' and' * (rest < 100)} {spell(rest)}" if rest else "")
    if number < 20:
        return SMALL.split()[number]
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"][number // 10 - 2]
    return f"{tens}-{spell(number % 10)}" if number % 10 else tens


@given(st.integers(1, 10**12 - 1))
def test_words_round_trip(number):
    assert values(f"It paid {spell(number)} dollars.") == [(number, None)]


PIECES = "$|€|Rs|US$|EUR|5|0|1,200|.|,|-|(|)| | | |\n|million|bn|to|and|from|between|euros|cents|p|a|half|two|İ|٣|/|="


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=2), max_size=40).map("".join))
def test_any_text_gives_ordered_spans(text):
    end = 0
    for mention in find_amounts(text):
        for span in filter(None, (mention.span, mention.conversion_span)):
            assert end <= span.start < span.end <= len(text)
            end = span.end
        assert mention.money.maximum is None or mention.money.value < mention.money.maximum


def test_a_figure_too_long_is_not_cut_short():
    assert find_amounts("$" + "9" * 5000 + " and $1" + ",000" * 500) == []
