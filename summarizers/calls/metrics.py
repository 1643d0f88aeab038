"""The names of what companies measure, and the words around a name that narrow it. All text here is folded."""

import re
from dataclasses import dataclass

_SHARE = r"per (?:(?:fully|diluted|basic|common|ordinary|average|weighted)[ -]){0,3}(?:share|unit)"
_RESULT = r"(?:income|earnings|profits?|loss(?:es)?)"
# Earlier entries win where several fit. Those that end in "*" are named by the speaker's own words.
_METRICS = {
    "cost*": r"costs? of (?:\w+ ){0,1}?(?:sales|revenues?|goods(?: sold)?)|sales and marketing|sg&a|g&a|r&d|opex|cogs"
    r"|(?:income )?tax (?:expenses?|benefits?|provision)|(?:loan|credit|catastrophe|cat) loss(?:es)?|depreciation",
    "comparable sales": r"(?:comparable|comp|same|identical)(?:[ -](?:store|restaurant|club|shop))?[ -](?:net )?sales|comps?",
    "gross margin": r"gross (?:profit )?margins?(?: rate)?|gm",
    "operating margin": r"operating (?:income |profit )?margins?",
    "EBITDA margin": r"ebitda margins?",
    "margin*": r"(?:\w+ )?margins?(?<!and margin)(?<!and margins)",
    "gross profit": r"gross profits?",
    "free cash flow": r"free[ -]cash[ -]flows?",
    "operating cash flow": r"operating cash flows?|cash (?:flows? )?(?:\w+ )?(?:from|by) (?:operations|operating activities)",
    "capital expenditure": r"capital (?:expenditures?|spend(?:ing)?|investments?)|capex",
    "AFFO": rf"affo(?: {_SHARE})?",
    "FFO": rf"(?:ffom?|funds from operations?)(?: loss)?(?: {_SHARE})?",
    "book value": rf"book value(?: {_SHARE})?",
    "net interest income": r"net interest income|nii",
    "net investment income": rf"net investment income(?: {_SHARE})?",
    "net operating income": r"noi",
    "EPS": rf"(?:net )?{_RESULT} {_SHARE}|eps|e\.p\.s|per[ -]share (?:earnings|loss)",
    "EBITDA": r"ebitda(?:re|x|r)?(?: loss)?",
    "EBIT": r"ebit",
    "pretax income": rf"pre-?tax {_RESULT}|{_RESULT} before (?:income )?tax(?:es)?",
    "operating income": rf"(?:net )?operating {_RESULT}|{_RESULT} from operations",
    "income*": r"(?:interest|other|fee|investment|equity|segment|underwriting|rental|non-?interest) (?:income|profit|earnings)",
    "net income": rf"(?:net )?{_RESULT}(?! (?:call|release|press|conference|presentation|statement|tax|ratio))|earned|earn|lost",
    "revenue": r"(?:net )?(?:sales (?:and )?revenues?|revenues?|sales)|turnover|top[ -]line",
    "dividend": rf"(?:dividends?|distributions?(?= of \$| {_SHARE}| to \$))(?: {_SHARE})?",
    "share repurchases": r"(?:(?:share|stock) )?(?:repurchas(?:es?|ed|ing)|buybacks?)(?: authorization| program)?|bought back",
    "tax rate": r"(?:effective )?(?:income )?tax rate",
    "backlog": r"backlog",
    "orders": r"orders|order intake",
    "bookings": r"bookings",
    "other*": r"assets under management|(?:share|stock)holders' equity|cash flows?|cash(?: and (?:cash )?equivalents)?(?! dividend)|liquidity|debt|expenses?|costs?|charges?|savings|synergies"
    r"|impacts?|benefits?|headwinds?|tailwinds?|gains?|impairments?|provisions?|reserves?|inventor(?:y|ies)|volumes?"
    r"|prices?|pricing|production|occupancy|revpar|loans|deposits|assets|premiums(?: written)?|billings|shipments"
    r"|deliveries|return on (?:\w+ ){0,3}?(?:equity|capital|assets)|ratio|yield|proceeds|oibda|share count|currency|fx",
}  # fmt: skip
_NAMES = list(_METRICS)
_METRIC = re.compile(rf"(?<![\w&])(?:{'|'.join(f'({pattern})' for pattern in _METRICS.values())})(?![\w&])")
PER_SHARE = {"net income": "EPS", "operating income": "EPS", "EPS": "EPS", "dividend": "dividend per share"}
PER_SHARE |= {name: f"{name} per share" for name in ("FFO", "AFFO", "book value", "net investment income")}
PER_SHARE |= {name: name for name in PER_SHARE.values()}
RATIOS = frozenset({"gross margin", "operating margin", "EBITDA margin", "tax rate"})
COMMON_NAMES = frozenset(name for name in [*_NAMES, *PER_SHARE] if not name.endswith("*"))

ADJUSTING = frozenset(
    "adjusted non-gaap non-ifrs core normalized underlying comparable pro forma operating economic".split()
)
# Words that may stand before a metric and leave it the whole company's.
NEUTRAL = frozenset(
    "total consolidated overall net company company's companywide company-wide group worldwide global enterprise diluted "
    "basic fully gaap reported record strong solid quarterly annual fiscal full year full-year quarter all-time high "
    "positive negative regular cash common stock share per new higher lower robust impressive healthy excellent very "
    "year-over-year sequential current corporate average good outstanding record-setting best highest preliminary "
    "expected projected estimated updated revised previous prior initial original now after-tax additional largest effective co. gross".split()
)
GRAMMAR = frozenset(
    "a an the our its their this that these those we i it they you he there and or but so as of in on at to for from by "
    "with within while which where when than then is are was were be been being has have had do did will would should "
    "could can may also both all another about approximately roughly nearly almost over around between up down versus "
    "compared including excluding despite given if because not no just still yet again further finally first second third "
    "fourth last next now today yesterday we're we've we'll it's that's i'm during through into after before more less "
    "see sees saw expect expects anticipate project forecast estimate believe deliver generate achieve report reports "
    "post grow grew drive drove raise raises increase lower maintain reaffirm reaffirms update provide produce reach "
    "represents represent reflects reflect include includes means brings puts implies assumes resulted guidance outlook "
    "range result results basis however overall additionally importantly specifically target targets addition least minimum forecasts anticipates generates delivers "
    "announces affirms maintains cuts sets projection projections level side front".split()
)
_IS_A = re.compile(r"[^#,]{0,50}\b(?:was|were|is|of|to|be|at|between) an? ")
_AS_REPORTED = re.compile(r"(?:^|(?:our|§|,|total|and|expect|sees) )$")
_WORD = re.compile(r"[a-z0-9][\w&'./-]*|[^\w\s]")
_NOUNS_LIKE_VERBS = frozenset(
    "manufacturing advertising licensing gaming banking recurring housing building consulting leasing packaging trading "
    "marketing engineering mining lending computing networking training servicing drilling refining imaging lighting "
    "adjusted normalized operating underlying diluted consolidated deferred managed owned acquired combined branded "
    "continuing".split()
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
        return tuple(word for word in narrowing if not word.isdigit())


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
        if word == "§":
            continue
        is_verb = word.endswith(("ed", "ing", "ly")) and word not in _NOUNS_LIKE_VERBS and word not in NEUTRAL
        if is_verb or not (word[0].isalnum() or word == "&") or (word in GRAMMAR and word not in NEUTRAL):
            break
        if word == "reported":
            # "We reported sales" and "reported sales were" differ.
            return (*([word] if _AS_REPORTED.search(text, 0, text.rindex(word, 0, end)) else []), *reversed(found))
        found.append(word)
    return tuple(reversed(found))
