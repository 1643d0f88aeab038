from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.app import open_store
from dealgraph.documents.claim import Kind
from dealgraph.documents.cleaning import make_document
from dealgraph.documents.language import Language, reading_language
from dealgraph.documents.sentences import split_sentences
from dealgraph.documents.span import Span
from dealgraph.extractors import amount_words_pt, terms
from dealgraph.extractors.amounts import find_amounts
from dealgraph.extractors.anchors import Outline
from dealgraph.extractors.cast import Cast
from dealgraph.extractors.dates import find_dates
from dealgraph.extractors.mentions import find_mentions
from dealgraph.extractors.names import TICKER, abbreviates, parse_name, ticker_in
from dealgraph.extractors.passage import Feature, Passage, Piece
from dealgraph.extractors.places import is_government, is_nationality, place_called
from dealgraph.extractors.predicates import choose_predicate, find_predicates
from dealgraph.kg.listing import entities_called
from dealgraph.ontology.inflection_pt import noun_forms, verb_forms
from dealgraph.ontology.lexicon import predicates
from tests.stores import Said, put

PT, EN = Language.PORTUGUESE, Language.ENGLISH
WEDNESDAY = date(2021, 3, 10)


def span_of(text, words):
    return Span(text.index(words), text.index(words) + len(words))


def whole(text):
    return Span(0, len(text))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Norvex compra a Talon por R$ 2 bi", PT),
        ("Talon capta R$ 30 milhões em rodada Série A", PT),
        ("A Norvex vendeu a fábrica.", PT),
        ("Norvex buys Talon for R$ 2 billion", EN),
        ("Banco do Brasil to sell stake in Talon", EN),
        ("Norvex Q3", EN),
        ("", EN),
        ("Norvex compra la empresa Talon por 200 millones de euros", None),
        ("Norvex rachète la société Talon pour 2 milliards d'euros", None),
        ("Норвекс покупает Талон", None),
        (
            "A compañía galega pechou onte a compra dunha fábrica de conservas na ría por trinta millóns de euros, "
            "unha operación que xa conta coa aprobación da Xunta e que non afectará aos traballadores.",
            None,
        ),
    ],
)
def test_the_language_to_read_in(text, language):
    assert reading_language(text) == language


def test_sentences_go_on_after_abbreviations():
    sentences = [
        "O Sr. Prado e a Dra. Lima venderam a Talon Ltda. por R$ 1.250,50 na Av. Brasil, nº. 12.",
        "A compradora é a Norvex S.A. (NRVX3), dona da Bolt S.A.",
        "O negócio segue a Série A.",
        "Norvex não comentou.",
    ]
    text = " ".join(sentences)
    assert [span.of(text) for span in split_sentences(text, PT)] == sentences


@pytest.mark.parametrize(
    ("words", "value", "currency"),
    [
        ("R$ 2,315 bilhões", 2_315_000_000, "BRL"),
        ("R$ 2.315 bilhões", 2_315_000_000, "BRL"),
        ("R$ 2.315 milhões", 2_315_000_000, "BRL"),
        ("R$ 2.315", 2315, "BRL"),
        ("US$ 1,4 bi", 1_400_000_000, "USD"),
        ("US$ 1.5 bilhão", 1_500_000_000, "USD"),
        ("R$\u202f7 bilhões", 7_000_000_000, "BRL"),
        ("R$700 mil", 700_000, "BRL"),
        ("1.250,5 milhões de reais", 1_250_500_000, "BRL"),
        ("€ 30 mi", 30_000_000, "EUR"),
        ("2 mil milhões de euros", 2_000_000_000, "EUR"),
        ("R$ 1 bilhão e 200 milhões", 1_200_000_000, "BRL"),
        ("dois milhões e meio de reais", 2_500_000, "BRL"),
        ("meio bilhão de dólares", 500_000_000, "USD"),
        ("mil reais", 1000, "BRL"),
        ("um real", 1, "BRL"),
        ("duzentos e cinquenta e três mil dólares canadenses", 253_000, "CAD"),
        ("4 milhões de francos suíços", 4_000_000, "CHF"),
        ("9 milhões de libras esterlinas", 9_000_000, "GBP"),
        ("3 bilhões de coroas", 3_000_000_000, None),
        ("dez reais e vinte centavos", Decimal("10.2"), "BRL"),
        ("40 centavos", Decimal("0.4"), "BRL"),
        ("40 centavos de dólar", Decimal("0.4"), "USD"),
    ],
)
def test_amounts(words, value, currency):
    text = f"Pagou {words} por uma fatia."
    (found,) = find_amounts(text, PT)
    assert (found.span.of(text), found.money.value, found.money.currency) == (words, value, currency)
    assert found.per_unit is None


@pytest.mark.parametrize(
    "text", ["3 milhões de toneladas", "no RS 5 mil pessoas", "tem um peso maior", "alta de 10 real", "10 por cento"]
)
def test_figures_that_are_no_money(text):
    assert find_amounts(text, PT) == []


@pytest.mark.parametrize(
    ("text", "millions"),
    [
        ("entre R$ 1 bilhão e R$ 1,5 bilhão", [(1000, 1500)]),
        ("de R$ 10 a R$ 12 milhões", [(10, 12)]),
        ("entre 3 e 4 milhões de reais", [(3, 4)]),
        ("de R$ 10 para R$ 12 milhões", [(10, 0), (12, 0)]),
        ("passou de R$ 10 milhões a R$ 12 milhões", [(10, 0), (12, 0)]),
        ("R$ 10 milhões e R$ 12 milhões", [(10, 0), (12, 0)]),
        ("doação de R$ 5 milhões para 2 milhões de pessoas", [(5, 0)]),
    ],
)
def test_ranges_and_changes(text, millions):
    assert [(m.money.value / 10**6, (m.money.maximum or 0) / 10**6) for m in find_amounts(text, PT)] == millions


def test_qualifiers_conversions_and_units():
    text = "Paga até US$ 5 bilhões (cerca de R$ 27 bilhões), ou mais de R$ 3,50 por ação, com o óleo a US$ 60 o barril."
    price, share, oil = find_amounts(text, PT)
    assert (price.money.qualifier, price.conversion.qualifier, price.conversion.value) == ("up_to", "about", 27 * 10**9)
    assert (share.money.qualifier, share.per_unit, oil.per_unit) == ("at_least", "share", "barril")
    assert find_amounts("US$ 3 bilhões por ação coletiva", PT)[0].per_unit is None


def test_reais_in_english_keep_english_figures():
    assert [m.money.value for m in find_amounts("R$ 2.3 billion and R$ 2,315")] == [2_300_000_000, 2315]


@given(st.integers(1, 10**13), st.sampled_from(["R$ {}", "{} reais"]))
def test_any_sum_in_digits_reads_back(cents, form):
    written = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", ".,"))
    assert [m.money.value * 100 for m in find_amounts(form.format(written), PT)] == [cents]


def test_every_currency_word_is_in_the_table():
    for word in amount_words_pt.IN_TABLE:
        for text in (f"5 milhões de {word}", f"5 milhões de dólares {word}", f"5 centavos {word}"):
            assert all(found.money.value in (5_000_000, Decimal("0.05")) for found in find_amounts(text, PT))


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("anunciou nesta terça-feira (9)", ["2021-03-09"]),
        ("anunciou nesta quarta", ["2021-03-10"]),
        ("na última sexta", ["2021-03-05"]),
        ("votará na sexta-feira", ["2021-03-12"]),
        ("no último dia 25", ["2021-02-25"]),
        ("fechou em 1º de julho", ["2020-07-01"]),
        ("fechará em 1º de julho", ["2021-07-01"]),
        ("ontem", ["2021-03-09"]),
        ("em março de 2019", ["2019-03"]),
        ("em dezembro do ano passado", ["2020-12"]),
        ("entre outubro e dezembro de 2018", ["2018-10", "2018-12"]),
        ("no ano passado", ["2020"]),
        ("no mês que vem", ["2021-04"]),
        ("no fim de 2020", ["2020"]),
        ("há dois anos", ["2019"]),
        ("no 3T20 e no segundo semestre de 2019", ["2020", "2019"]),
        ("09/03/2021", ["2021-03-09"]),
        ("30 de fevereiro de 2020", [None]),
        ("a segunda maior do Rio de Janeiro, na rua 25 de Março, tem 1/3 de R$ 2020", []),
    ],
)
def test_dates(text, dates):
    assert [found.date and str(found.date) for found in find_dates(text, WEDNESDAY, None, PT)] == dates


WORDS = """R$ US$ € 1 2,5 1.000 31 2020 09/03 3T20 1º mil milhões bi um dois meio vírgula e a de para entre reais real
francos dólares centavos por ação ( ) , . dia março sexta-feira sábado última passado há anos
trimestre primeiro""".split()


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(), st.none() | st.dates())
def test_any_text_gives_ordered_spans(text, published):
    assert reading_language(text) in (PT, EN, None)
    for found in (find_amounts(text, PT), find_dates(text, published, None, PT)):
        offsets = [offset for mention in found for offset in mention.span]
        assert offsets == sorted(offsets) and all(0 <= offset <= len(text) for offset in offsets)


@pytest.mark.parametrize(
    ("verb", "forms"),
    [
        ("comprar", "compra comprou compraram comprará comprando compradas comprá"),
        ("adquirir", "adquire adquiriu adquirida"),
        ("contribuir", "contribui contribuíram contribuído"),
        ("pagar", "pagou pago pagas"),
        ("propor", "propõe propôs proposto"),
        ("obter", "obtém obteve obtido"),
        ("custear", "custeia custeou"),
    ],
)
def test_verb_forms(verb, forms):
    assert set(forms.split()) <= set(verb_forms([verb]))


def test_noun_forms():
    plurals = {"aquisições", "aluguéis", "linhas de crédito", "ofertas hostis", "acordos judiciais"}
    nouns = {"aquisição", "aluguel", "linha de crédito", "oferta hostil", "acordo judicial", "bônus"}
    assert set(noun_forms(nouns)) == nouns | plurals


@pytest.mark.parametrize("forms", ["verb_forms", "noun_forms"])
def test_a_form_names_one_predicate_of_a_deal(forms):
    written = [(form, p) for p in predicates().values() for form in getattr(p.portuguese, forms)]
    assert len(written) == len(dict(written)) > 100
    assert all(predicate.frames for _, predicate in written)


@pytest.mark.parametrize(
    ("text", "kind", "name", "is_noun"),
    [
        ("Norvex compra Talon por R$ 2 bi", Kind.ACQUISITION, "buy", False),
        ("Compra da Talon custa R$ 2 bi", Kind.ACQUISITION, "buy", True),
        ("Norvex assumiu o controle da Talon por R$ 2 bi", Kind.ACQUISITION, "take_over", False),
        ("Talon captou R$ 2 bi", Kind.INVESTMENT, "raise", False),
        ("Talon foi multada em R$ 2 bi", Kind.PENALTY, "fine", False),
        ("Banco emprestará R$ 2 bi", Kind.LOAN, "lend", False),
        ("O contrato é de R$ 2 bi", Kind.CONTRACT, "contract", True),
    ],
)
def test_the_predicate_of_a_sentence(text, kind, name, is_noun):
    predicate, noun = choose_predicate(text, kind, span_of(text, "R$ 2 bi"), [whole(text)], PT)
    assert (predicate.name, noun) == (name, is_noun)
    assert find_predicates(text, whole(text)) == []


def test_an_outline_reads_in_its_documents_language():
    outline = Outline(make_document("A Norvex adquiriu a Talon. O valor não foi revelado.", title="Norvex cresce"))
    assert (outline.language, outline.unpriced_anchor().span.of(outline.text)) == (PT, "adquiriu")
    assert Outline(outline.document, EN).unpriced_anchor() is None


def test_a_rounds_context_reaches_its_backers():
    text = "A Talon captou R$ 30 milhões. Ela vende seguros. Tem sede em Recife. A rodada foi liderada pela Norvex."
    outline = Outline(make_document(text))
    assert outline.context(outline.priced_anchors()[0]) == [0, 1, 3]


def test_the_second_purchase_of_a_list_skips_the_first():
    outline = Outline(make_document("A Norvex comprou a Talon por R$ 5 milhões e a Bolt por R$ 7 milhões."))
    assert outline.earlier_items(outline.priced_anchors()[1]).of(outline.text) == " a Talon por R$ 5 milhões e a "


def test_terms():
    for text, included in {"R$ 2 bi, incluindo dívidas": True, "R$ 2 bi, além da assunção de dívidas": False}.items():
        assert terms.includes_debt(text, span_of(text, "R$ 2 bi"), whole(text), PT) is included
    for text, name in {"R$ 2 mi em rodada Série B": "Series B", "R$ 2 mi em rodada semente": "Seed"}.items():
        assert terms.funding_round(text, span_of(text, "R$ 2 mi"), whole(text), PT) == name
    ways = ["pagará em dinheiro", "por troca de ações", "em dinheiro e ações", "investe em ações"]
    assert [terms.paid_in(way, PT) for way in ways] == ["cash", "stock", "cash_and_stock", None]
    assert [terms.percent_at(text, 0) for text in ("51,5%", "30 por cento", "1,200%")] == [Decimal("51.5"), 30, None]


@pytest.mark.parametrize(
    "written", ["(NRVX4)", "( NRVX4 )", "(NRVX4; NRVX3)", "(SA:NRVX4)", "(SA: NRVX4 )", "(BVMF: NRVX4)", "(NRVX4.SA)"]
)
def test_tickers(written):
    match = TICKER.search(f"A Norvex {written} subiu")
    assert (match[0], ticker_in(match)) == (written, "NRVX4")


def test_legal_forms_and_initials():
    names = ["Norvex S.A.", "Norvex S/A", "Norvex Ltda.", "NORVEX PARTICIPAÇÕES S. A."]
    assert {parse_name(name).core for name in names} == {"norvex"}
    assert abbreviates("BNDES", "Banco Nacional de Desenvolvimento Econômico e Social")
    assert abbreviates("CSN", "Companhia Siderúrgica Nacional")


def test_a_place_has_one_name_in_both_languages():
    assert {place_called(name) for name in ("Estados Unidos", "EUA", "U.S.", "governo dos EUA")} == {"United States"}
    assert [place_called(name) for name in ("Nova York", "Sao Paulo", "Irã", "IRA")] == [
        "New York",
        "São Paulo",
        "Iran",
        None,
    ]
    assert is_government("Ministério da Saúde")
    assert [is_nationality(word, PT) for word in ("norte-americana", "Chinesa", "Americanas")] == [True, True, False]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("A Norvex", "Norvex"),
        ("da mineradora sul-africana Norvex na", "Norvex"),
        ("Chinesa Norvex", "Norvex"),
        ("o Banco do Sul", "Banco do Sul"),
        ("a companhia", None),
    ],
)
def test_a_mention_loses_its_descriptors(text, name):
    pieces, at = [], 0
    for word in text.split():
        pieces.append(Piece(0, at, at + len(word), Feature.LOWER, word=word.lower() if word[0].isupper() else ""))
        at += len(word) + 1
    roles = np.tile([0.9, 0, 0], (len(pieces), 1))
    found = find_mentions(text, Passage(None, pieces, None, None, 0), roles, np.zeros(len(pieces)), PT)
    assert [span.of(text) for span, _ in found] == ([name] if name else [])


def cast_of(text, *names):
    spans = [Span(text.rindex(name), text.rindex(name) + len(name)) for name in names]
    cast = Cast(text, 0, spans, [], None, PT)
    return [cast.member(span) if cast.is_named(span) else None for span in spans]


@pytest.mark.parametrize(
    ("text", "full", "short"),
    [
        ("O Banco do Brasil emprestou. Depois o BB cobrou.", "Banco do Brasil", "BB"),
        ("O Grupo Norvex comprou. Depois a Norvex vendeu.", "Grupo Norvex", "Norvex"),
        ("O Cone (Conselho Oficial de Normas e Ensaios) multou.", "Conselho Oficial de Normas e Ensaios", "Cone"),
        ("A Agência Nacional de Trens (Anatre) multou. A Anatre cobra.", "Agência Nacional de Trens", "Anatre"),
    ],
)
def test_short_names(text, full, short):
    one, other = cast_of(text, full, short)
    assert one is other and one.name == full


def test_a_cast_keeps_units_owners_and_descriptions_apart():
    text = "A Talon da Norvex S.A. (NRVX3) tem caixa, muito caixa, diz a Caixa. A Companhia e a Norvex venderam."
    talon, norvex, caixa, company = cast_of(text, "Talon", "Norvex", "Caixa", "Companhia")
    assert (talon.name, talon.ticker, caixa.name, company) == ("Talon", None, "Caixa", None)
    assert (norvex.name, norvex.ticker) == ("Norvex S.A.", "NRVX3")


def entities_with_lists(folder, lists, names):
    store = put(
        folder / "store", *(Said(f"2020-01-{day:02}", "It pays $1 million.", name) for day, name in enumerate(names, 1))
    )
    for path in lists:
        assert open_store(store.path).load_entities(path)[1] == []
    with store.read() as snapshot:
        return {entity for name in names for entity in entities_called(snapshot.catalog, name)}


def test_brazilian_lists_join_symbol_short_name_and_legal_name(tmp_path):
    (tmp_path / "cvm.csv").write_text(
        "CNPJ_CIA;DENOM_SOCIAL;DENOM_COMERC;CD_CVM\n"
        "11.111.111/0001-11;CIA NORTE DE VEÍCULOS S.A. - CINOVE;;12\n"
        "11.111.111/0001-11;CIA NORTE DE VEÍCULOS S.A. - CINOVE;;345\n",
        encoding="utf-8",
    )
    (tmp_path / "b3.jsonl").write_text(
        '{"razao_social": "CIA NORTE VEIC", "nome_pregao": "CINOVE", "tickers": ["CNVE3"]}'
    )
    lists = [tmp_path / "cvm.csv", tmp_path / "b3.jsonl"]
    (entity,) = entities_with_lists(tmp_path, lists, ["CNVE3", "Cinove", "Companhia Norte de Veículos"])
    assert entity.identifiers == ("cnpj:11.111.111/0001-11", "cvm:12", "cvm:345", "ticker:CNVE3")


@pytest.mark.parametrize(
    ("names", "code"),
    [
        (["PETR4", "Petrobras", "PETRÓLEO BRASILEIRO S.A. - PETROBRAS", "Petroleo Brasileiro SA"], "cvm:9512"),
        (["BBAS3", "Banco do Brasil"], "cvm:1023"),
        (["BBDC4", "Bradesco", "Banco Bradesco"], "cvm:906"),
        (["CSNA3", "CSN", "Companhia Siderúrgica Nacional"], "cvm:4030"),
    ],
)
def test_the_published_brazilian_lists(data, tmp_path, names, code):
    lists = [data / "entities" / name for name in ("cvm_cad_cia_aberta.csv", "b3_companies.jsonl")]
    (entity,) = entities_with_lists(tmp_path, lists, names)
    assert {code, f"ticker:{names[0]}"} <= set(entity.identifiers)
