"""The Portuguese words of dates, under the names that `date_words` explains."""

import re

from . import number_words
from .number_words import NEVER, any_of, one_of, phrases

NUMERALS = number_words.PORTUGUESE
DAY_FIRST = True
CAPITAL_MONTHS = False
_UNITS = {
    "day": "dia dias",
    "week": "semana semanas fim_de_semana final_de_semana",
    "month": "mês mes meses",
    "quarter": "trimestre trimestres",
    "half": "semestre semestres",
    "year": "ano anos",
    "decade": "década décadas",
}
UNITS = {word: unit for unit, words in _UNITS.items() for word in phrases(words)}
HALVES = ("semestre", "s")

_MONTH_NAMES = "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro".split()
MONTHS = {form: n for n, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3], str(n), f"{n:02}")}
WEEKDAYS = {name: n for n, name in enumerate("segunda terça quarta quinta sexta sábado domingo".split())}
WEEKDAYS |= {"terca": 1, "sabado": 5}
DAYS_AWAY = {"hoje": 0, "ontem": -1, "anteontem": -2, "antes de ontem": -2, "amanhã": 1, "depois de amanhã": 2}
DAYS_AWAY |= {f"{this} {part}": 0 for this in ("esta", "nesta", "desta") for part in ("manhã", "tarde", "noite")}
_LAST, _NEXT = phrases("último última ultimo ultima"), phrases("próximo próxima proximo proxima")
_THIS = phrases("este esta neste nesta deste desta corrente")
_PAST, _COMING = phrases("passado passada"), phrases("que_vem")
_YEAR_STEPS = {"do ano passado": -1, "do último ano": -1, "do ano retrasado": -2, "do próximo ano": 1}
_YEAR_STEPS |= {"deste ano": 0, "desse ano": 0, "do corrente ano": 0, "do ano que vem": 1}
_WEEK_STEPS = {"da semana passada": -1, "desta semana": 0, "da próxima semana": 1, "da semana que vem": 1}
STEPS = dict.fromkeys(_LAST + _PAST, -1) | dict.fromkeys(_THIS, 0) | dict.fromkeys(_NEXT + _COMING, 1)
STEPS |= {"retrasado": -2, "retrasada": -2} | _YEAR_STEPS | _WEEK_STEPS
# The seasons fall in opposite months in Brazil and Portugal, and financial news seldom dates by them.
SEASONS: dict[str, int] = {}
ORDINALS = {word: number for number, word in enumerate("primeiro segundo terceiro quarto".split(), 1)}
ORDINALS |= {word: count for word, count in NUMERALS.counts.items() if count <= 30 and word not in ("uma", "duas")}
ORDINALS |= {f"vinte e {word}": 20 + n for word, n in ORDINALS.items() if n < 10 and word in NUMERALS.counts}
ORDINALS |= {"trinta e um": 31}
DOUBTFUL_MONTHS: frozenset[str] = frozenset()

_NAME = any_of(_MONTH_NAMES)
_SHORT = any_of(name[:3] for name in _MONTH_NAMES)
_DAY = rf"(?P<day>(?:0?[1-9]|[12]\d|3[01])(?:\.?[º°]|(?<=1)o)?|{any_of(ORDINALS)})(?![\w%]|[.,:]\d)"
_YEAR = r"(?P<year>(?:1[89]|20)\d\d)\b(?![.,]\d)"
_STEP = rf"(?:(?P<step>{any_of(_LAST + _NEXT)}) )?"
_STEP_AFTER = rf"(?: (?P<step_after>{any_of([*_PAST, *_COMING, 'último', 'próximo'])})\b(?! (?:a|de|dos?)\b))?"
_YEAR_STEP = rf"(?P<year_step>{any_of(_YEAR_STEPS)}|daquele ano|do mesmo ano)\b"
# "Do ano anterior" counts from another date than the day of writing.
_IN_YEAR = (
    rf"(?:(?: de |,? |[/-]|(?<=\d[ts])){_YEAR}| {_YEAR_STEP}|(?:/|(?<=\d[ts])| de (?=\d\d(?:[.,;](?!\d)|\Z)))"
    r"(?P<short_year>\d\d)\b"
    r"|\b(?! do ano (?:anterior|seguinte)))"
)
_FEIRA = r"(?:[- ]feira)"
_ON = rf"(?:{any_of(WEEKDAYS)}{_FEIRA}?(?:, | \(| ))?"
# Without "-feira" most weekdays are also ordinals: "a segunda maior", "nesta quarta rodada".
_WEEKDAY = (
    rf"(?P<weekday>{any_of(WEEKDAYS)})(?:{_FEIRA}|(?<=sábado)|(?<=sabado)|(?<=domingo)|(?<=ter[çc]a)(?! parte)"
    r"|(?= \(\d\d?\)| passada| que vem| à (?:noite|tarde)| de manhã)|(?:(?<=sta \w{5})|(?<=sta \w{6})|(?<=sta \w{7})"
    r"|(?<=ima \w{5})|(?<=ima \w{6})|(?<=ima \w{7}))(?! (?:etapa|fase|rodada|edição|parte|onda|metade|quinzena|semana))"
    r"|(?:(?<=\bna \w{5})|(?<=\bna \w{6})|(?<=\bna \w{7}))(?=[.,;]| (?:que|[oae])\b|\Z))\b"
)
_NOT_A_STREET = r"(?<!\brua )(?<!avenida )(?<!\bav\. )(?<!hospital )(?<!praça )"

RULES = {
    name: re.compile(pattern)
    for name, pattern in {
        "iso": rf"{_YEAR}(?P<gap>[-/])(?P<month>[01]?\d)(?P=gap)(?P<day>[0-3]?\d)(?!\d)",
        "numeric": r"(?P<one>[0-3]?\d)(?P<gap>[-/.])(?P<other>[01]?\d)(?P=gap)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)\b",
        "day_month": rf"{_NOT_A_STREET}{_STEP}(?P<on>{_ON}(?:dia )?)(?<!\d[/.,]){_DAY}"
        rf"(?: (?:a|e) [0-3]?\d(?= de ))?(?: de |[ /-])"
        # Alone, "1/3" is a fraction and "24/7" a way of working.
        rf"(?P<month>{_NAME}|{_SHORT}|(?<=/)(?:0[1-9]|1[0-2]|[1-9](?=\))))\b(?!/\d\b|%){_STEP_AFTER}{_IN_YEAR}",
        "day_alone": rf"{_STEP}(?:(?P<weekday>{any_of(WEEKDAYS)}){_FEIRA}?(?: passada)?(?: ?(?P<bracket>\() ?|, "
        rf"| (?=dia))(?:dia )?|(?<!\bpor )(?<!\bum )(?<!todo )dia )(?=\d|primeiro){_DAY}"
        r"(?(bracket) ?\)|(?(weekday)(?=[.,;)]|\Z)|(?! de (?:cada|todo)|/| ?%| (?:mil|bilh))))",
        "month": rf"(?<!rio de )(?<!\d de ){_STEP}(?P<month>{_NAME}|"
        rf"(?:{_SHORT}|(?<![/.\d])(?:0[1-9]|1[0-2])(?=/\d{{4}}))(?=/\d\d))\b{_STEP_AFTER}{_IN_YEAR}",
        "weekday": rf"{_STEP}{_WEEKDAY}{_STEP_AFTER}(?: (?P<week_step>{any_of(_WEEK_STEPS)})\b)?",
        "near_day": rf"(?P<word>{any_of(DAYS_AWAY)})\b(?! em dia)",
        "ago": r"(?P<since>(?:há|faz) (?:cerca de |quase |(?:pouco )?mais de |apenas |uns )?)?"
        rf"(?P<count>\d{{1,3}}|{NUMERALS.small_count}) (?P<unit>{any_of(UNITS)})\b(?(since)(?: atr[áa]s)?| atr[áa]s)",
        "part_of_year": r"(?:(?P<ordinal>primeiro|segundo|terceiro|quarto|[1-4]\.?[º°o]"
        r"|último(?= \w+ d(?:e \d|o ano|este)))"
        rf" (?P<part>trimestre|tri|semestre)\b|(?P<number>[1-4])(?P<letter>[ts])(?=(?:20)?\d\d\b)){_IN_YEAR}",
        "period": rf"(?:(?P<step>{any_of(_LAST + _THIS + _NEXT)}) )?"
        rf"(?P<unit>{one_of('fim_de_semana final_de_semana semana mês mes trimestre semestre ano')})\b"
        rf"(?(step)(?! de (?:\d|{_NAME}))| (?P<step_after>passad[oa]|retrasad[oa]|que vem|corrente)\b)",
        "earlier_in": r"(?:início|começo|fim|final|meados) d[oa] (?P<unit>semana|mês|ano)\b"
        r"(?! (?:passad|retrasad|que vem|anterior|seguinte|de ))",
        "year": rf"(?<!\d\.\d{{3}}/){_YEAR}",
    }.items()
}
_OPENERS = frozenset(
    [*MONTHS, *WEEKDAYS, *NUMERALS.counts, *(phrase.split()[0] for phrase in [*DAYS_AWAY, *UNITS, *ORDINALS])]
) | {*_LAST, *_THIS, *_NEXT, "há", "faz", "início", "começo", "meados"}
OPENER = re.compile(rf"(?<![^\W_])(?:[0-9]+|{any_of(_OPENERS)}(?![a-zà-ÿ]))")

TENSE = re.compile(
    r"\b(?:(?P<future>[a-zà-ÿ]{1,20}[aei]r(?:á|ão)(?<!\bverão)(?<!\bpará)(?<!ceará)|irá|irão|vai|vão|devem?|podem?"
    r"|pretendem?|planejam?|esperam?|prevê|previsão|(?:previst|marcad|agendad|programad|esperad|adiad|prorrogad)[oa]s?"
    r"|(?:marc|agend|adi)(?:ou|aram)|vencem?|vencimento|prazo|a ser(?:em)?)"
    r"|(?P<past>[a-zà-ÿ]{2,20}(?:ou|iu|[aei]ram|eu(?<!europeu)(?<!museu)(?<!pneu))|deu|foi|foram|disse|teve|fez|era"
    r"|havia|tinha|estava|desde|após|(?:anunciad|assinad|firmad|realizad|divulgad|fechad|encerrad)[oa]s?))\b"
)
AHEAD_BEFORE = re.compile(r"\b(?:até|para|a partir d[eo])(?: o)?(?: (?:fim|final|início) de)? \Z")
EITHER_WAY_BEFORE = NEVER
AHEAD_AFTER = NEVER
TIME_BEFORE = re.compile(r"\b" + one_of("em de desde até para entre e a ou após ante por ano fiscal safra") + r" \Z")
SEASON_BEFORE = NEVER
# "Seu último ano" is a stretch of time.
STRETCH_BEFORE = re.compile(r"\b(?:seu|sua) \Z")
NICKNAME_BEFORE = re.compile(r"\b(?:toda|todo|cada|santo|jornal) \Z")
FRACTION_BEFORE = re.compile(r"\d[.,/]\Z")
COUNTED_AFTER = re.compile(
    r" ?%| "
    + one_of(
        "por_cento empregos vagas pessoas funcionários empregados trabalhadores ações lojas unidades pontos toneladas "
        "barris metros km hectares megawatts mw clientes horas milhões bilhões"
    )
    + r"\b"
)
SHARED_YEAR = re.compile(r" ?[-–/] ?| (?:e|a|ou|até) ")
