"""The names of what companies measure, and the words around a name that narrow it. All text here is folded."""

import re
from dataclasses import dataclass

from .quantities import MONTH

_SHARE = r"per (?:(?:fully|diluted|basic|common|ordinary|average|weighted)[ -]){0,3}(?:share|unit)"
_RESULT = r"(?:income|earnings|profits?|loss(?:es)?)"
# Earlier entries win where several fit. Those that end in "*" are named by the speaker's own words.
_METRICS = {
    "cost*": r"costs? of (?:\w+ ){0,1}?(?:sales|revenues?|goods(?: sold)?)|sales and marketing|sg&a|g&a|r&d|opex|cogs"
    r"|(?:income )?tax (?:expenses?|benefits?|provision)|(?:loan|credit|catastrophe|cat) loss(?:es)?|depreciation",
    "comparable sales": r"(?:comparable|comp|same|identical)(?:[ -](?:store|restaurant|club"
    r"|shop))?[ -](?:net )?sales|comps?",
    "gross margin": r"gross (?:profit )?margins?(?: rate)?|gm",
    "operating margin": r"operating (?:income |profit )?margins?",
    "EBITDA margin": r"ebitda margins?",
    "net interest margin": r"net interest margin|nim",
    "margin*": r"(?:\w+ )?margins?(?<!and margin)(?<!and margins)",
    "gross profit": r"gross profits?",
    "free cash flow": r"free[ -]cash[ -]flows?",
    "operating cash flow": r"operating cash flows?|cash (?:flows? )?(?:\w+ )?(?:from|by) (?:operations"
    r"|operating activities)",
    "capital expenditure": r"capital (?:expenditures?|spend(?:ing)?|investments?)|capex",
    "FFOM": rf"ffom(?: {_SHARE})?",
    "AFFO": rf"affo(?: {_SHARE})?",
    "FFO": rf"(?:ffo|funds from operations?(?:,? or ffo| \(ffo\))?)(?: loss)?(?: {_SHARE})?",
    "book value": rf"book value(?: {_SHARE})?",
    "net interest income": r"net interest income|nii",
    "net investment income": rf"net investment income(?: {_SHARE})?",
    "net operating income": r"noi",
    "EPS": rf"(?:net )?{_RESULT} {_SHARE}|eps|e\.p\.s|per[ -]share (?:earnings|loss)",
    "EBITDA": r"ebitda(?:re|x)?(?: loss)?",
    "EBIT": r"ebit",
    "pretax income": rf"pre-?tax {_RESULT}|{_RESULT} before (?:income )?tax(?:es)?",
    "operating income": rf"(?:net )?operating {_RESULT}(?: {_SHARE})?|{_RESULT} from operations",
    "income*": r"(?:interest|other|fee|investment|equity|segment|underwriting|rental|non-?interest) (?:income"
    r"|profit|earnings)|earnings available for distribution|ebitdar",
    "net income": rf"(?:net )?{_RESULT}(?! (?:call|release|press|conference|presentation|statement|tax|ratio))"
    r"|(?<!premiums )(?<!premium )earned|earn|lost",
    "revenue": r"(?:net )?(?:sales (?:and )?revenues?|revenues?|sales)|turnover|top[ -]line",
    "dividend": rf"(?:dividends?|(?<!for )distributions?(?= of \$| {_SHARE}| to \$))(?: {_SHARE})?",
    "share repurchases": r"(?:(?:share|stock) )?(?:repurchas(?:es?|ed|ing)|buybacks?)(?: authorization| program)?"
    r"|bought back",
    "tax rate": r"(?:effective )?(?:income )?tax rate",
    "backlog": r"backlog",
    "orders": r"orders|order intake",
    "bookings": r"bookings",
    "other*": r"assets under management|(?:share|stock)holders' equity|cash flows?"
    r"|cash(?: and (?:cash )?equivalents)?(?! dividend)|liquidity|debt|expenses?|costs?|charges?|savings|synergies"
    r"|impacts?|benefits?|headwinds?|tailwinds?|gains?|impairments?|provisions?|reserves?|inventor(?:y|ies)|volumes?"
    r"|prices?|pricing|production|occupancy|revpar|loans|deposits|assets|premiums(?: written)?|billings|shipments"
    r"|deliveries|return on (?:\w+ ){0,3}?(?:equity|capital|assets)|ratio|yield|proceeds|oibda|share count"
    r"|contract value|accretion|transactions"
    r"|(?<!constant )(?<!local )currency|fx(?![ -](?:neutral|adjusted))",
}  # fmt: skip
_NAMES = list(_METRICS)
_METRIC = re.compile(rf"(?<![\w&])(?:{'|'.join(f'({pattern})' for pattern in _METRICS.values())})(?![\w&])")
PER_SHARE = {"net income": "EPS", "operating income": "EPS", "EPS": "EPS", "dividend": "dividend per share"}
PER_SHARE |= {name: f"{name} per share" for name in ("FFO", "FFOM", "AFFO", "book value", "net investment income")}
PER_SHARE |= {name: name for name in PER_SHARE.values()}
COMMON_NAMES = frozenset(name for name in [*_NAMES, *PER_SHARE] if not name.endswith("*"))
AMOUNTS = frozenset(name for name in COMMON_NAMES if not name.endswith(("margin", "rate"))) - {*PER_SHARE.values()}
# What companies also give for each of their segments.
BY_PART = frozenset(
    {
        "revenue",
        "gross profit",
        "gross margin",
        "operating income",
        "operating margin",
        "EBITDA",
        "EBITDA margin",
        "EBIT",
    }
)

ADJUSTING = frozenset(
    "adjusted non-gaap non-ifrs core normalized underlying comparable pro forma operating economic".split()
)
# Words that may stand before a metric and leave it the whole company's.
NEUTRAL = frozenset(
    "absolute additional after-tax all-time annual average basic best cash co. common company company's "
    "company-wide companywide consolidated current diluted effective estimated excellent exceptional expected "
    "fiscal full full-year fully gaap global good great gross group healthy high higher highest impressive "
    "initial largest lower modest negative net new nice now original outstanding overall per positive "
    "preliminary previous prior projected quarter quarterly record record-setting regular reported revised "
    "robust seasonal sequential share significant solid stock strong terrific total tremendous updated very "
    "worldwide year year-over-year actual aftertax as-reported consecutive double-digit existing gaap-based "
    "greater inc. midpoint planned s".split()
)
GRAMMAR = frozenset(
    "a about achieve addition additionally affirms after again all almost also an and announce announces "
    "another anticipate anticipates approximately are around as assumes at basis be because been before being "
    "believe between both brings but by can compared could cuts deliver delivers despite did do down drive "
    "drove during estimate excluding expect expects finally first for forecast forecasts fourth from front "
    "further generate generates given grew grow guidance had has have he however i i'm if implies importantly "
    "in include includes including increase into is it it's its just last least less level lower maintain "
    "maintains may means minimum more nearly next no not now of on or our outlook over overall post produce "
    "project projection projections provide puts raise raises range reach reaffirm reaffirms reduce reflect "
    "reflects report reports represent represents result resulted results roughly saw second see sees sets "
    "should side so specifically still target targets than that that's the their then there these they think "
    "bring consistent earning foresee forward items looking organically scenario set show shows th "
    "guide time opening earlier far history neighborhood "
    "third this those through to today up update versus was we we'll we're we've were when where which while "
    "will with within would yesterday yet you".split()
)
# Words of "in our financial results" that name no part of the company.
NO_PART = (GRAMMAR | NEUTRAL | ADJUSTING) | frozenset(
    "cash flow flows earnings revenue revenues sales example conjunction "
    "attributable bottom business comparison context continued continuing detail details end ended ending "
    "expectations fact financial financials highlights income line measure metrics mind months numbers "
    "operations p&l page particular performance period perspective plan reference shareholders short slide "
    "statement stockholders summary top whole".split()
)
_IS_A = re.compile(r"[^#]{0,70}\b(?:was|were|is|of|to|be|at|between) an? |[^#]{0,30}#+[^#,]{0,30},? or an? ")
_AS_REPORTED = re.compile(r"(?:^|(?:our|§|,|total|and|expect|sees) )$")
_WORD = re.compile(r"[a-z0-9][\w&'./-]*|§+(?:'s)?|[^\w\s]")
# Any other word in -ed or -ing narrows the metric, as "homebuilding" and "deferred" do.
_VERB = re.compile(
    r"\w+ly|(?:achiev|affirm|announc|anticipat|assum|bring|confirm|declar|decreas|deliver|discuss|driv|enabl|end|exclud"
    r"|establish|estimat|expand|expect|experienc|forecast|generat|giv|grow|guid|improv|includ|increas|incurr|initiat|introduc|issu|lead"
    r"|lower|maintain|mention|narrow|not|post|produc|project|provid|rais|reach|reaffirm|realiz|recogniz|record|reduc"
    r"|reflect|regard|reiterat|report|represent|result|revis|see|show|target|tighten|updat|yield)(?:ed|ing)"
)


@dataclass(frozen=True, slots=True)
class Metric:
    """`modifiers` are the words of the noun phrase before the name; `start` is where the name itself begins."""

    start: int
    end: int
    name: str
    modifiers: tuple[str, ...]

    @property
    def scope(self) -> tuple[str, ...]:
        """The modifiers that make it a part's figure, such as "cloud"."""
        narrowing = (word for word in self.modifiers if word not in NEUTRAL and word not in ADJUSTING)
        return tuple(word for word in narrowing if not word.isdigit() and not re.fullmatch(MONTH, word))


def find_metrics(text: str) -> list[Metric]:
    """`text` has its periods and quantities masked."""
    metrics: list[Metric] = []
    for match in _METRIC.finditer(text):
        name = _NAMES[(match.lastindex or 1) - 1]
        start = match.start()
        if name == "margin*":
            start = text.rindex("margin", start, match.end())
        # In "backlog sales value" and "revenue impact", only the last word names what is measured.
        gap = text[metrics[-1].end : start] if metrics else "#"
        # In "EBITDA was a loss of" and "per share loss", the loss is the metric's sign.
        if name == "net income" and (_IS_A.fullmatch(gap) or (gap == " " and match[0] == "loss")):
            continue
        if gap in (" ", "-"):
            metrics.pop()
        if name.endswith("*"):
            name = text[start : match.end()]
        elif name in PER_SHARE and re.search(_SHARE, match[0]):
            name = PER_SHARE[name]
        is_verb = match[0] in ("earned", "earn", "lost", "repurchased", "bought back")
        metrics.append(Metric(start, match.end(), name, () if is_verb else modifiers_before(text, start)))
    return metrics


def modifiers_before(text: str, end: int) -> tuple[str, ...]:
    found: list[str] = []
    for word in reversed(_WORD.findall(text, max(end - 70, 0), end)[-7:]):
        if word[0] == "§":
            continue
        is_verb = _VERB.fullmatch(word) and word not in NEUTRAL
        if is_verb or not (word[0].isalnum() or word == "&") or (word in GRAMMAR and word not in NEUTRAL):
            break
        if word == "reported":
            # "We reported sales" and "reported sales were" differ.
            return (*([word] if _AS_REPORTED.search(text, 0, text.rindex(word, 0, end)) else []), *reversed(found))
        found.append(word)
    return tuple(reversed(found))
