"""The Portuguese words around a sum of money, under the names that `amount_words` explains."""

import re

from ..documents.money import Qualifier
from . import currencies, number_words
from .number_words import NEVER, any_of, one_of, phrases

NUMERALS = number_words.PORTUGUESE
# In Brazil "RS" is a state and "RM" a metropolitan region.
SIGNS = {
    sign: unit for sign, unit in currencies.SIGNS.items() if sign not in phrases("RS RS. Rs Rs. rs rs. R N RM LE S/")
}
SIGNS |= {"R $": "BRL", "r$": "BRL", "US $": "USD", "U$$": "USD", "US$$": "USD", "Us$": "USD"}
SIGNS |= {f"{sign}\u202f": SIGNS[sign] for sign in ("R$", "US$", "€")}  # a narrow space
SUBUNITS = dict.fromkeys(phrases("centavo centavos cêntimo cêntimos cents"), "cent") | {"pence": "GBP"}
SUBUNITS |= {
    f"{cents} de {name}": code
    for cents in phrases("centavo centavos cêntimo cêntimos")
    for name, code in {
        "dólar": "USD",
        "dólares": "USD",
        "dolar": "USD",
        "euro": "EUR",
        "real": "BRL",
        "libra": "GBP",
    }.items()
}
HAS_CENTS = currencies.HAS_CENTS | {"BRL"}
USUAL_CENTS = "BRL"

# Each as the currency table has it, with the plural's "s" kept where the reader tells the two apart.
_NAMES = {
    "reais": "real reais",
    "dollar": "dólar dolar",
    "dollars": "dólares dolares",
    "euro": "euro",
    "euros": "euros",
    "pounds": "libra libras",
    "yen": "iene ienes yen yens yenes",
    "yuan": "iuan iuane iuanes iuans yuan yuans yuanes renminbi renminbis",
    "francs": "franco francos",
    "crowns": "coroa coroas",
    "pesos": "peso pesos",
    "rupees": "rúpia rúpias rupia rupias",
    "roubles": "rublo rublos",
    "liras": "lira liras",
    "won": "won wons",
    "rands": "rand rands",
    "soles": "sóis soles",
    "bolivares": "bolívar bolívares",
    "guaranis": "guaranis",
    "kwanzas": "kwanza kwanzas",
    "meticais": "metical meticais",
    "escudos": "escudos",
    "pesetas": "peseta pesetas",
    "marks": "marcos",
    "markkas": "marcos_finlandeses marco_finlandês",
    "guilders": "florim florins",
    "shekels": "shekel shekels",
    "dirhams": "dirham dirhams",
    "riyals": "rial riais riyal riyals",
    "dinars": "dinar dinares",
    "ringgits": "ringgit ringgits",
    "zlotys": "zloty zlotys zlótis",
    "baht": "baht bahts",
}
_NATIONS = {
    "american": "american* norte-american* estadunidense* dos_eua dos_estados_unidos",
    "canadian": "canadense* canadian*",
    "australian": "australian*",
    "new zealand": "neozeland* da_nova_zelândia",
    "hong kong": "de_hong_kong",
    "singapore": "de_singapura de_cingapura",
    "taiwan": "taiwan* de_taiwan",
    "british": "britânic*",
    "egyptian": "egípci*",
    "japanese": "japon*",
    "chinese": "chin*",
    "korean": "corean* sul-corean*",
    "indian": "indian*",
    "pakistani": "paquistan*",
    "swiss": "suíç* suiç*",
    "french": "franc*",
    "belgian": "belg*",
    "swedish": "suec*",
    "norwegian": "noruegu*",
    "danish": "dinamarqu*",
    "icelandic": "island*",
    "czech": "tchec* chec*",
    "mexican": "mexican*",
    "argentine": "argentin*",
    "chilean": "chilen*",
    "colombian": "colombian*",
    "uruguayan": "uruguai*",
    "philippine": "filipin*",
    "brazilian": "brasileir*",
    "russian": "russ*",
    "turkish": "turc*",
    "italian": "italian*",
    "german": "alemão alemães",
    "saudi": "saudit*",
}
_ENDINGS = ["", *phrases("s o a os as ês esa eses esas")]
_NAME_OF = {word: name for name, words in _NAMES.items() for word in phrases(words)}
_NATION_OF = {
    word.replace("*", ending): nation
    for nation, words in _NATIONS.items()
    for word in phrases(words)
    for ending in _ENDINGS
}
IN_TABLE = _NATION_OF | _NAME_OF

CURRENCY_NAME = re.compile(
    # "um peso" and "a 10ª coroa" are no money; after a figure in words these need their country.
    rf"(?:(?<!\bum)(?<!\buma)|(?! (?:peso|coroa|franco|lira)\b(?! {any_of(_NATION_OF)}\b)))"
    # "Real" is also an adjective, so the singular needs a figure under two.
    r"(?:(?! ?real\b)|(?<=\b1)|(?<=\bum)|(?<=meio)|(?<=\b[01],\d)|(?<=\b[01],\d\d))"
    rf"(?:(?:(?:(?<=[a-z]) de)? ?(?P<name>{any_of(_NAME_OF)})\b"
    rf"(?: esterlinas?\b| (?P<nation>{any_of(_NATION_OF)})\b)?)"
    rf"| (?P<subunit>{any_of(SUBUNITS)})\b(?: (?P<subunit_nation>{any_of(_NATION_OF)})\b)?)?"
)
SUBUNIT_JOINT = re.compile(r",? (?:e |com )?")
NOT_A_CURRENCY = NEVER

QUALIFIERS = {
    word: qualifier
    for qualifier, words in {
        Qualifier.ABOUT: "cerca_de aproximadamente aprox. aproximado_de aproximada_de quase em_torno_de por_volta_de "
        "perto_de próximo_de próximo_a próxima_de próxima_a ao_redor_de da_ordem_de na_casa_de na_casa_dos uns "
        "estimado_em estimada_em estimados_em estimadas_em estimado_de pouco_menos_de ~ ≈",
        Qualifier.UP_TO: "até menos_de no_máximo máximo_de máxima_de inferior_a inferiores_a abaixo_de não_mais_de "
        "não_mais_que limitado_a limitada_a <",
        Qualifier.AT_LEAST: "mais_de mais_que mais_do_que pelo_menos ao_menos no_mínimo mínimo_de mínima_de acima_de "
        "superior_a superiores_a a_partir_de não_menos_de não_menos_que >",
    }.items()
    for word in phrases(words)
}
QUALIFIER_ENDS = {phrase.split()[-1] for phrase in QUALIFIERS}
OWNERS: dict[str, frozenset[str]] = {}
QUALIFIER_AFTER = re.compile(r"(?P<at_least> ou mais\b)|(?P<up_to> ou menos\b)|(?P<about>,? aproximadamente(?=[.,;]))")

# "De X a Y" is a range, unless a verb of change leads it; "de X para Y" is always a change.
RANGE_JOINT = re.compile(
    r"(?P<dash>[-–]| [-–] (?=\S{0,3}\$))| (?:(?P<to>a|até)|(?P<and>e)|(?P<or>ou)|(?P<change>para)) "
)
_ROUGHLY = r"(?:cerca de |aproximadamente |quase |mais de )?"
BETWEEN_BEFORE = re.compile(rf"\bentre (?:os )?{_ROUGHLY}\Z")
FROM_BEFORE = re.compile(rf"\b(?:de|dos(?: atuais)?) {_ROUGHLY}\Z")
_MOVES = "pass sub ca salt recu avanç cresc aument reduz diminu elev dispar despenc"
_MOVE = rf"\b{one_of(_MOVES)}(?:ou|iu|eu|[aei]ram|[aei]ndo|[aei]r|[ai]d[oa])"
SPREAD_BEFORE = re.compile(
    r"(?<!ou )(?<![ie]u )(?<![aei]ram )(?<!ssando )(?<!ssar )\b(?:de|dos) " + _ROUGHLY + r"\Z|\bvari\w+ de \Z"
)
MOVE_BEFORE = re.compile(rf"(?:{_MOVE}|\b(?:alta|queda|baixa) de) \Z")
BY_BEFORE = NEVER
NOT_MONEY_AFTER = re.compile(
    r" ?%| de [a-zà-ÿ]| " + one_of("por_cento ações pessoas clientes usuários unidades toneladas barris vezes") + r"\b"
)

SHARES = "ações"
_SHARE = one_of("ação acao acção papel cota quota unit adr ads bdr ativo on pn ordinária preferencial") + r"\b"
_MEASURE = one_of(
    "barril tonelada litro quilo kg grama onça saca arroba bushel libra-peso galão metro m² m³ m2 m3 hectare megawatt "
    "mwh mw kwh boe btu botijão unidade hora pessoa cabeça dose carro veículo debênture"
)
# "Por" is also the "for" of a purchase, so only known units count, and not after millions: "R$ 2 bi por unidade".
PER_UNIT = re.compile(
    r"(?<!ões)(?<!hão)(?<![ \d][mb]i)(?: (?:brutos?|líquidos?|em dinheiro),?)?"
    rf"(?:(?:,? (?:por|(?:por |para |a )?cada|[ao]) | ?/ ?)(?:(?P<share>{_SHARE})|(?P<measure>{_MEASURE})\b)"
    r"|,? (?P<each>cada)\b)"
)
PER_SHARE_BEFORE = re.compile(
    r"\b(?:por (?:ação|papel|cota)|lpa|preço[- ]alvo)(?: (?:de|em|foi de|é de|será de|ficou em|para))?:? \Z"
)

CONVERSION_OPENS = re.compile(r"(?: [a-zà-ÿ]{1,12}){0,3} {0,2}[(\[] ?(?:[a-zà-ÿ.,~≈]{1,15} ?){0,5}+ ?")
CONVERSION_CLOSES = re.compile(r"(?:[ /.,-][a-zà-ÿ ,.'-]{0,60})?[)\]]")

WEIGHT_AFTER = re.compile(r"-peso| de " + one_of("cobre níquel urânio cobalto carne café açúcar algodão empuxo peso"))
WEIGHT_BEFORE = re.compile(r"\b(?:pesa|pesam|pesando|peso de) (?:[a-z]+ ){0,2}\Z")
# Weights are metric, so any other pound is money.
MONEY_OF = re.compile("")
