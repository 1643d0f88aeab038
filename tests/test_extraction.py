"""The shipped model on wordings that it must handle, and the code around it."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealgraph.app import extract
from dealgraph.documents.cleaning import make_document
from dealgraph.documents.document import Document, DocumentKind
from dealgraph.documents.span import Span
from dealgraph.extractors import terms
from dealgraph.extractors.amounts import find_amounts
from dealgraph.extractors.cast import Cast
from dealgraph.extractors.model import ExtractorSettings
from dealgraph.extractors.names import parse_name
from dealgraph.extractors.transactions import TransactionExtractor

FILLER = "Shares of technology companies were mixed in afternoon trading. " * 400


def brief(text, title=None, **options):
    """Each deal as "kind payers>payees/targets millions status"."""

    def short(names):
        return ",".join(parse_name(name).words[0] for name in names)

    return [
        f"{d['kind']} {short(d['payers'])}>{short(d['payees'])}/{short(d['targets'])} "
        f"{d['amount'] and d['amount'] // 10**6} {d['status']}"
        for d in extract(text, title=title, published="2015-03-10", **options)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvex Corp agreed to sell Talon Systems to Quarry Partners for $450 million.", ["acquisition quarry>norvex/talon 450 agreed"]),
        ("Talon Systems was acquired by Norvex Corp in 2012 for $450 million.", ["acquisition norvex>/talon 450 completed"]),
        ("Norvex Corp completed its $450 million acquisition of Talon Systems on Tuesday.", ["acquisition norvex>/talon 450 completed"]),
        ("Norvex Corp said on Tuesday it would buy Talon Systems. The deal is worth $450 million.", ["acquisition norvex>/talon 450 agreed"]),
        ("Norvex Corp posted a loss on Tuesday. The company bought Talon Systems last year for $450 million.", ["acquisition norvex>/talon 450 completed"]),
        ("Norvex Corp raised its bid for Talon Systems to $520 million from $450 million on Tuesday.", ["acquisition norvex>/talon 520 proposed"]),
        ("Norvex Corp is in talks to buy Talon Systems for about $450 million, people familiar with the matter said.", ["acquisition norvex>/talon 450 proposed"]),
        ("Norvex Corp on Tuesday withdrew its $450 million offer for Talon Systems.", ["acquisition norvex>/talon 450 cancelled"]),
        ("Norvex Corp on Tuesday denied a report that it had offered $450 million for Talon Systems.", ["acquisition norvex>/talon 450 cancelled"]),
        ("Norvex Corp bought Talon Systems for $450 million in 2012 and Pellam Inc for $90 million in 2013.", ["acquisition norvex>/talon 450 completed", "acquisition norvex>/pellam 90 completed"]),
        ("Talon has raised $30 million at a $400 million valuation in a round led by Quarry Ventures, with participation from Pellam Capital.", ["investment quarry,pellam>talon/ 30 completed"]),
        ("Talon Systems has raised $30 million in a Series B round.", ["investment >talon/ 30 completed"]),
        ("Norvex Corp said on Tuesday it had agreed to acquire Talon Systems. Terms were not disclosed.", ["acquisition norvex>/talon None agreed"]),
        ("The Federal Trade Commission fined Norvex Corp $12 million on Tuesday.", ["penalty norvex>federal/ 12 completed"]),
        ("Pellam Bank has provided a $75 million loan to Norvex Corp.", ["loan pellam>norvex/ 75 completed"]),
        ("Norvex Corp won a $200 million contract from the U.S. Navy on Tuesday.", ["contract us>norvex/ 200 completed"]),
        ("Norvex Corp, which competes with Talon Systems, reported quarterly revenue of $450 million.", []),
        ("Norvex Corp overtook Talon Systems on Tuesday as its market value rose to $45 billion.", []),
        ("BUYER TARGET PRICE Norvex Corp Talon Inc $12 billion Pellam Inc Quarry Ltd $6 billion Acme Co Bolt Inc $5 billion Cask AG Dyne SA $4 billion", []),
        (FILLER + "Norvex Corp bought Talon Systems for $450 million in 2012.", ["acquisition norvex>/talon 450 completed"]),
    ],
    ids=lambda value: value[-50:] if isinstance(value, str) else "",
)  # fmt: skip
def test_wordings(text, expected):
    assert brief(text) == expected


def test_a_headline_in_title_case():
    body = "Talon Systems, a maker of freight software, announced the round today. Quarry Ventures led it."
    assert brief(body, "Talon Systems Secures $30M Series B Funding Led By Quarry Ventures") == [
        "investment quarry>talon/ 30 completed"
    ]


def test_the_records_other_fields():
    (deal,) = extract(
        "Norvex Corp agreed on Monday to buy a 51 percent stake in Talon Systems for $14.50 a share in cash, "
        "or about $450 million including debt.",
        published="2015-03-10",
    )
    fields = ("stake_percent", "price_per_share", "paid_in", "includes_debt", "qualifier", "date")
    assert [deal[field] for field in fields] == [51, 14.5, "cash", True, "about", "2015-03-09"]


@pytest.mark.parametrize(
    "aside",
    ["with the two boards $3 a share apart", "raising its bid by $3 a share", "$3 per share more than it first bid"],
)
def test_a_difference_is_no_price_per_share(aside):
    (deal,) = extract(f"Norvex Corp offered on Monday to buy Talon Systems for $450 million, {aside}.")
    assert deal["price_per_share"] is None


def test_we_is_the_company_that_speaks():
    title = "Norvex Corp (NVX) Q2 2020 Earnings Call Transcript"
    text = f"{title}\n\nGood morning, everyone.\nIn June we acquired Talon Systems for $450 million in cash."
    document = Document("call", text, title, date(2020, 8, 1), kind=DocumentKind.CALL)
    (claim,) = TransactionExtractor(ExtractorSettings()).claims(document)
    assert [(party.role, party.name) for party in claim.parties] == [
        ("payer", "Norvex Corp"),
        ("target", "Talon Systems"),
    ]


def test_the_switches():
    noun = "Norvex Corp's $450 million acquisition of Talon Systems is the year's largest."
    assert len(brief(noun)) == 1
    assert brief(noun, noun_predicates=False) == []
    two = make_document("Norvex Corp bought Talon Systems, with sales of $90 million, for $450 million.", id="a")
    for enforced, millions in ((True, {450}), (False, {90, 450})):
        claims = TransactionExtractor(ExtractorSettings(enforce_roles=enforced)).claims(two)
        assert {claim.amount.value / 10**6 for claim in claims} == millions


def test_another_language_or_an_unknown_setting_is_refused():
    with pytest.raises(ValueError, match="not English"):
        extract("Die Gesellschaft hat am Dienstag mitgeteilt, dass sie den Wettbewerber übernehmen wird. " * 3)
    with pytest.raises(ValueError, match="unknown setting 'colour'"):
        extract("Text.", colour="red")


EXTRACTOR = TransactionExtractor(ExtractorSettings(min_confidence=0))
FRAGMENTS = [
    "Norvex Corp", "Talon", "( TAL.N )", "(Reuters) -", "bought", "to buy", "sold", "for", "$450 million", "£3bn ($5bn)", "$9 a share",
    "on Monday", "in 2012", "51 percent", "and", "of", ",", ".", "\n", "’s", "(", ")", "😀", "İ", "中文", "&", "we", "U.S.", "\u200b", "x" * 300,
]  # fmt: skip


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=30), st.sampled_from([None, "Norvex To Buy Talon", "."])
)
def test_a_claim_only_points_at_the_text(fragments, title):
    document = make_document("It " + " ".join(fragments), id="a", title=title, published=date(2015, 3, 10))
    claims = EXTRACTOR.claims(document)
    assert len({claim.anchor for claim in claims}) == len(claims)
    for claim in claims:
        assert claim.evidence.holds(claim.anchor) and 0 <= claim.confidence <= 1
        assert claim.amount is None or claim.amount in [found.money for found in find_amounts(document.text)]
        assert claim.parties and all(party.name and party.name in document.text for party in claim.parties)


def cast(text, *mentions, opposed=()):
    spans = {name: Span(text.rindex(name), text.rindex(name) + len(name)) for name in mentions}
    members = Cast(text, 0, spans.values(), [(spans[a], spans[b]) for a, b in opposed], None)
    return [(member.name, member.ticker) for member in map(members.member, spans.values())]


@pytest.mark.parametrize(
    ("text", "mentions", "expected"),
    [
        ("Rival Hewlett-Packard Co ( HPQ.N ) rose. HP paid.", ["HP"], [("Hewlett-Packard Co", "HPQ")]),
        ("On Monday Goldman Sachs Group Inc fell. Goldman paid.", ["Goldman"], [("Goldman Sachs Group Inc", None)]),
        ("Eli Lilly and Co (NYSE: LLY) rose. Lilly paid.", ["Eli Lilly", "Lilly"], [("Eli Lilly and Co", "LLY")] * 2),
        ("Merck & Co paid Merck KGaA.", ["Merck & Co", "Merck KGaA"], [("Merck & Co", None), ("Merck KGaA", None)]),
        (
            "Cask Dyne Works Corp, known as Ceda, won. Ceda paid.",
            ["Cask Dyne Works Corp", "Ceda"],
            [("Cask Dyne Works Corp", None)] * 2,
        ),
        (
            "Orbit Cargo Works Corp and Talon Inc won. The Texan firm, known as OrbitX, paid.",
            ["Orbit Cargo Works Corp", "Talon Inc", "OrbitX"],
            [("Orbit Cargo Works Corp", None), ("Talon Inc", None), ("Orbit Cargo Works Corp", None)],
        ),
        (
            "Talon Inc sued. A rival, known as OrbitX, paid.",
            ["Talon Inc", "OrbitX"],
            [("Talon Inc", None), ("OrbitX", None)],
        ),
        ("China Mobile Ltd rose. China paid.", ["China"], [("China", None)]),
        ("Acme said that Acme Ventures LLC paid. Acme rose.", ["Acme"], [("Acme", None)]),
        ("Singapore Exchange (SGX) rose. SGX paid.", ["Singapore Exchange", "SGX"], [("Singapore Exchange", None)] * 2),
    ],
)
def test_a_documents_short_names_lead_to_its_full_ones(text, mentions, expected):
    assert cast(text, *mentions) == expected


def test_two_sides_of_a_deal_are_never_one_party():
    text = "Acme Bolt NV rose. It was formed when Acme bought Bolt."
    assert len(set(cast(text, "Acme Bolt NV", "Acme", "Bolt", opposed=[("Acme", "Bolt")])[1:])) == 2


@pytest.mark.parametrize(
    ("sentence", "debt", "paid_in"),
    [
        ("It is worth $5 billion, including $1 billion of net debt.", True, None),
        ("It pays $5 billion in stock, excluding debt.", False, "stock"),
        ("Including debt, the all-cash deal is worth $5 billion.", True, "cash"),
        ("It pays $5 billion in cash and assumes $1 billion of debt.", False, "cash"),
        ("It pays $5 billion in cash and stock.", None, "cash_and_stock"),
    ],
)
def test_debt_and_means_of_payment(sentence, debt, paid_in):
    amount = find_amounts(sentence)[0].span
    assert (terms.includes_debt(sentence, amount, Span(0, len(sentence))), terms.paid_in(sentence)) == (debt, paid_in)
