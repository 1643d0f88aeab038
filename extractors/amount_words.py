"""The English words around a sum of money. The patterns read folded text; those named BEFORE end at the sum."""

import re

from ..documents.money import Qualifier
from . import currencies, number_words
from .currencies import NAMES, NATIONS
from .number_words import any_of, one_of, phrases

NUMERALS = number_words.ENGLISH
SIGNS = currencies.SIGNS
SUBUNITS = currencies.SUBUNITS
HAS_CENTS = currencies.HAS_CENTS
# Whose cents they are when the document does not show it; None leaves that to its "$".
USUAL_CENTS = None
# The currency table's word for each name and nationality that it lacks.
IN_TABLE: dict[str, str] = {}

CURRENCY_NAME = re.compile(
    rf"(?:[ -]?(?:(?P<nation>{any_of(NATIONS)})[ -])?(?P<name>{any_of(NAMES)})\b(?: sterling\b|(?<=yuan) renminbi)?)?"
    rf"(?:[ -]?(?:(?P<subunit_nation>{any_of(NATIONS)}) )?(?P<subunit>{any_of(SUBUNITS)})(?!\w))?"
)
SUBUNIT_JOINT = re.compile(r",? (?:and )?")
# "17 euro zone states", "5 million real estate listings"
NOT_A_CURRENCY = re.compile(
    "[ -]?" + one_of("zone area countries nations states members member estate time world people users") + r"\b"
)

QUALIFIERS = {
    word: qualifier
    for qualifier, words in {
        Qualifier.ABOUT: "about around roughly approximately approx approx. some nearly almost close_to estimated "
        "estimated_at circa c. ca. just_under just_below just_shy_of in_the_region_of ~ ≈",
        Qualifier.UP_TO: "up_to upto as_much_as as_high_as less_than lower_than no_more_than not_more_than "
        "at_most maximum "
        "maximum_of not_exceeding not_to_exceed below under <",
        Qualifier.AT_LEAST: "at_least more_than over in_excess_of upwards_of upward_of north_of above exceeding "
        "minimum minimum_of no_less_than not_less_than "
        "greater_than higher_than >",
    }.items()
    for word in phrases(words)
}
QUALIFIER_ENDS = {phrase.split()[-1] for phrase in QUALIFIERS}
# Verbs and nouns that own the next word: "take over $5 billion of loans", "a row over $5 million".
OWNERS = {
    "over": frozenset(
        "take takes took taken taking hand hands handed handing turn turns turned turning fork forks forked "
        "roll rolls rolled rolling sue sues sued suing suit lawsuit row dispute battle fight talks probe".split()
    ),
    "up to": frozenset("adds added adding went moved".split()),
}
QUALIFIER_AFTER = re.compile(
    r"(?P<at_least>\+(?!\s?[\d$])|-plus\b| or more\b)|(?P<up_to> or less\b)|(?P<about> or so\b)"
)

RANGE_JOINT = re.compile(r"(?P<dash> ?[-–] ?(?!to\b))|[ -](?:(?P<to>to)|(?P<and>and)|(?P<or>or)|(?P<from>from))[ -]")
BETWEEN_BEFORE = re.compile(r"\bbetween (?:about |around |roughly |approximately )?\Z")
FROM_BEFORE = re.compile(r"\bfrom (?:[a-z]+ ){0,2}\Z")
SPREAD_BEFORE = re.compile(
    r"(?:^|[\n(]|: )from \Z|\b(?:rang(?:e|es|ed|ing)|var(?:y|ies|ied|ying)"
    r"|anywhere|anything|worth|costs?|fetch|pay|priced|valued|at)"
    r" (?:in \w+ |\w+ly )?from (?:[a-z]+ ){0,2}\Z"
)
# "shares rose $2 to $45": a step and a level.
MOVE_BEFORE = re.compile(
    r"\b"
    + one_of(
        "rose fell up down off gained lost added shed climbed dropped slipped jumped slid surged plunged tumbled "
        "dipped eased advanced declined rallied sank soared increased decreased grew higher lower rising falling "
        "gaining dropping"
    )
    + r" (?:by |[\d.]+(?:%| percent),? or )?(?:about |nearly |almost |more than |over )?\Z"
)
BY_BEFORE = re.compile(r"\bby (?:about |nearly |almost |more than |over |another )?\Z")
NOT_MONEY_AFTER = re.compile(
    r" ?%|[ -]" + one_of("percent per_cent pct shares people customers users units tonnes tons barrels times") + r"\b"
)

SHARES = "share"
_SHARE = one_of("share shr sh ads adr gdr depositary_share depositary_receipt common_unit") + r"\b"
_CASH = r"(?:,?[ -](?:net |all )?(?:in[ -])?(?:cash|stock)(?: and (?:stock|shares|cash))?,?)?"
_PERIOD = one_of("year yr annum quarter month mo week day season cent the a an its")
_MEASURE = one_of(
    "barrel ounce troy_ounce tonne ton metric_ton pound gallon bushel litre liter kilo kilogram kg gram unit head "
    "hour minute night square_foot square_meter square_metre acre megawatt watt person ticket copy dose vehicle car"
)
PER_UNIT = re.compile(
    rf"{_CASH}(?:(?:[ -](?:a|an|per)[ -]| ?/ ?)(?:(?:fully|diluted|basic|common|ordinary|preferred|equity|class \w"
    rf"|american|outstanding|new|existing|[ab])[ -]){{0,3}}(?P<share>{_SHARE})"
    rf"| (?:for (?:each|every)|per) (?:[\w.&'-]{{1,20}} ){{0,5}}?(?P<named_share>{_SHARE}|shares\b)"
    r"|(?P<share_price> (?:share|stock) price\b)"
    r"| (?P<each>apiece|a piece|each)\b"
    rf"|[ -]an?[ -](?P<measure>{_MEASURE})\b"
    rf"|(?:[ -]per[ -]|/)(?!{_PERIOD}\b)"
    r"(?:(?:metric|troy|square|cubic|million|thousand) ){0,2}(?P<other>[a-z]{1,20})\b(?!\$))"
)
PER_SHARE_BEFORE = re.compile(
    r"\b(?:per[ -]share|eps|share price)(?: (?:price|offer|bid|dividend|earnings|profit|loss|value|consideration))?"
    r"(?: (?:of|was|were|is|at|to))?:? \Z"
)

# What may stand between a sum and its conversion: "5 billion euros a year (about $6 billion)".
CONVERSION_OPENS = re.compile(r"(?:[ -][a-z]{1,12}){0,3} {0,2}[(\[](?:[a-z.,~≈]{1,13} ?){0,3}+ ?")
CONVERSION_CLOSES = re.compile(r"(?:[ /.-][a-z ,.'-]{0,40})?[)\]]")

_GOODS = one_of(
    "beef meat pork chicken turkey poultry fish seafood lobster food produce cheese milk butter sugar coffee cocoa "
    "cotton flour grain copper uranium nickel zinc molybdenum cobalt lithium aluminum aluminium steel plastic "
    "plastics waste trash marijuana cannabis cocaine heroin explosives thrust force pressure cargo fuel weight "
    "carbon co2 chemicals material materials payload gorilla bomb bombs u3o8"
)
WEIGHT_AFTER = re.compile(
    rf"(?: of(?: [a-z-]+){{0,2}})? {_GOODS}\b| \([\d.,-]+ ?(?:million )?(?:kg|kilo|tonne|metric|gram)| per square"
)
WEIGHT_BEFORE = re.compile(r"\b(?:weigh(?:s|ed|ing|t of)?|recall(?:s|ed|ing)?) (?:[a-z]+ ){0,2}\Z")
MONEY_OF = re.compile(
    r" of (?:[a-z-]+ ){0,2}"
    + one_of("debt cash assets shares stock loans bonds capital equity funds funding savings losses revenue money")
)
