"""The signs and English names of currencies, and which one a document means by "crowns" or "$"."""

import re
from functools import cached_property
from typing import NamedTuple

from .number_words import any_of

# ISO code | names, singular and plural | words for its country | cities that date a story | signs
_TABLE = """
USD | dollar dollars | u.s.,u.s,us,american,united states | | US$ U.S.$ U$ U$S $US
CAD | dollar dollars | canadian,canada | toronto,ottawa,calgary,vancouver,montreal | C$ CA$ Can$ Cdn$ CDN$ $C $CDN
AUD | dollar dollars | australian,australia,aussie | sydney,melbourne,canberra,perth | A$ AU$ Aus$ $A $AU
NZD | dollar dollars | new zealand,nz | wellington,auckland | NZ$ $NZ
HKD | dollar dollars | hong kong,hk | hong kong | HK$ $HK
SGD | dollar dollars | singapore,singaporean | singapore | S$ SG$
TWD | dollar dollars | taiwan,new taiwan,taiwanese | taipei | NT$ T$ NTD
JMD | dollar dollars | jamaican,jamaica | kingston | J$
EUR | euro euros | | | € Eur Euro
GBP | pound pounds sterling stg | british,britain,uk,u.k. | london | £ GB£ Stg stg
EGP | pound pounds | egyptian,egypt | cairo | E£ LE L.E L.E.
LBP | pound pounds | lebanese,lebanon | beirut |
SYP | pound pounds | syrian,syria | damascus |
SDG | pound pounds | sudanese,sudan | khartoum |
JPY | yen | japanese,japan | tokyo | JP¥
CNY | yuan renminbi rmb | chinese,china | beijing,shanghai | RMB Rmb CN¥ CNH
KRW | won | korean,south korean,korea | seoul | ₩
INR | rupee rupees | indian,india | mumbai,new delhi,bangalore,bengaluru | ₹
PKR | rupee rupees | pakistani,pakistan | karachi,islamabad,lahore |
LKR | rupee rupees | sri lankan,sri lanka | colombo |
NPR | rupee rupees | nepalese,nepali,nepal | kathmandu |
MUR | rupee rupees | mauritian,mauritius | port louis |
CHF | franc francs sfr | swiss,switzerland | zurich,geneva,basel,bern,berne | SFr Sfr SFR SwFr
FRF | franc francs | french | | FFr
BEF | franc francs | belgian | |
XOF | franc francs | west african cfa | abidjan,dakar |
XAF | franc francs | central african cfa | yaounde,libreville |
SEK | crown crowns krona kronor kronas | swedish,sweden | stockholm | SKr Skr
NOK | crown crowns krone kroner kroners | norwegian,norway | oslo | NKr Nkr
DKK | crown crowns krone kroner kroners | danish,denmark | copenhagen | DKr Dkr
ISK | crown crowns krona kronur | icelandic,iceland | reykjavik |
CZK | crown crowns koruna korunas koruny | czech | prague | Kč
SKK | crown crowns koruna korunas | slovak,slovakia | bratislava |
MXN | peso pesos | mexican,mexico | mexico city,monterrey | MX$ Mex$
ARS | peso pesos | argentine,argentinian,argentina | buenos aires | AR$
CLP | peso pesos | chilean,chile | santiago |
COP | peso pesos | colombian,colombia | bogota | COL$
PHP | peso pesos | philippine,philippines | manila | ₱ Php PhP
UYU | peso pesos | uruguayan,uruguay | montevideo |
BRL | real reais reals | brazilian,brazil | | R$
PEN | soles | peruvian,peru | | S/
VES | bolivar bolivars bolivares | venezuelan | |
RUB | rouble roubles ruble rubles | russian,russia | moscow | ₽ RUR
BYN | rouble roubles ruble rubles | belarusian,belarussian,belarus | minsk |
UAH | hryvnia hryvnias hryvnya | ukrainian | | ₴
KZT | tenge | kazakh,kazakhstani | | ₸
GEL | lari | georgian | | ₾
PLN | zloty zlotys zlotych | polish | |
HUF | forint forints | hungarian | |
RON | leu lei | romanian | |
BGN | lev leva levs | bulgarian | |
HRK | kuna kunas | croatian | |
TRY | lira liras lire | turkish,turkey | istanbul,ankara | ₺
ITL | lira liras lire | italian | |
DEM | mark marks deutschemark deutschemarks deutschmark deutschmarks | german,deutsche | | DM
NLG | guilder guilders | dutch | |
ESP | peseta pesetas | spanish | |
FIM | markka markkaa markkas | finnish | |
ATS | schilling schillings | austrian | |
GRD | drachma drachmas | greek | |
PTE | escudo escudos | portuguese | |
ILS | shekel shekels | israeli,new israeli | | ₪ NIS
AED | dirham dirhams | uae,emirati | dubai,abu dhabi | Dh Dhs
MAD | dirham dirhams | moroccan,morocco | rabat,casablanca |
SAR | riyal riyals rial rials | saudi,saudi arabian | riyadh,jeddah |
QAR | riyal riyals rial rials | qatari,qatar | doha |
OMR | riyal riyals rial rials | omani,oman | muscat |
IRR | rial rials | iranian,iran | tehran |
KWD | dinar dinars | kuwaiti,kuwait | kuwait | KD
BHD | dinar dinars | bahraini,bahrain | manama |
JOD | dinar dinars | jordanian,jordan | amman |
IQD | dinar dinars | iraqi,iraq | baghdad |
LYD | dinar dinars | libyan,libya | tripoli |
DZD | dinar dinars | algerian,algeria | algiers |
TND | dinar dinars | tunisian,tunisia | tunis |
RSD | dinar dinars | serbian,serbia | belgrade |
ZAR | rand rands | south african | | R
NGN | naira | nigerian | | ₦ N
GHS | cedi cedis | ghanaian | | GH₵
KES | shilling shillings | kenyan,kenya | nairobi | KSh Ksh
TZS | shilling shillings | tanzanian,tanzania | dar es salaam |
UGX | shilling shillings | ugandan,uganda | kampala |
ETB | birr | ethiopian | |
MYR | ringgit ringgits | malaysian,malaysia | | RM
IDR | rupiah rupiahs | indonesian,indonesia | | Rp Rp.
THB | baht | thai,thailand | | ฿ Bt
VND | dong | vietnamese | | ₫
BDT | taka | bangladeshi,bangladesh | | Tk
MNT | tugrik tugriks togrog | mongolian | | ₮
MMK | kyat kyats | myanmar | |
LAK | kip | lao | | ₭
KHR | riel riels | cambodian | |
MOP | pataca patacas | macau | | MOP$
UZS | som soum soums | uzbek | tashkent |
KGS | som soms | kyrgyz | bishkek |
AZN | manat manats | azeri,azerbaijani,azerbaijan | baku | ₼
TMT | manat manats | turkmen,turkmenistan | ashgabat |
LTL | litas | lithuanian | |
LVL | lats | latvian | |
EEK | kroon kroons | estonian | |
CRC | colones | costa rican | | ₡
GTQ | quetzales | guatemalan | |
PYG | guaranis guaranies | paraguayan | | ₲
AOA | kwanza kwanzas | angolan | |
BWP | pula | botswana | |
MZN | meticais | mozambican | |
ZMW | kwacha | zambian,zambia | lusaka |
MWK | kwacha | malawian,malawi | lilongwe |
"""


class Currency(NamedTuple):
    code: str
    names: list[str]
    nations: list[str]
    cities: list[str]
    signs: list[str]


def _row(line: str) -> Currency:
    code, names, nations, cities, signs = (cell.strip() for cell in line.split("|"))
    return Currency(
        code, names.split(), re.findall("[^,]+", nations), re.findall("[^,]+", cities), [code, *signs.split()]
    )


_CURRENCIES = {currency.code: currency for currency in map(_row, _TABLE.strip().splitlines())}

_DOLLAR_SIGNED = [code for code, currency in _CURRENCIES.items() if {"dollar", "peso"} & set(currency.names)]
# Nordic reports join the scale to the code: "120 MEUR", "KSEK 500".
SCALED_SIGNS = {
    letter + code: (code, 10**power)
    for code in ("EUR", "USD", "GBP", "CHF", "SEK", "NOK", "DKK", "CAD", "AUD")
    for letter, power in {"K": 3, "k": 3, "T": 3, "M": 6, "m": 6, "B": 9}.items()
}

# A unit is an ISO code, or a lower-case name that the document has to settle.
SIGNS = {sign: code for code, currency in _CURRENCIES.items() for sign in currency.signs}
SIGNS |= {f"{code}{gap}$": code for code in _DOLLAR_SIGNED for gap in ("", " ")}
SIGNS |= {"CDN $": "CAD", "HK $": "HKD", "NZ $": "NZD", "NT $": "TWD", "$": "dollar", "¥": "¥", "￥": "¥"}
SIGNS |= dict.fromkeys(["Rs", "Rs.", "RS", "RS.", "rs", "rs.", "₨"], "rupee")
SIGNS |= dict.fromkeys(["kr", "kr.", "Kr"], "crown")
SIGNS |= {sign: code for sign, (code, _) in SCALED_SIGNS.items()}
SIGNS |= {f"{code.lower()}$": code for code in _DOLLAR_SIGNED}
SIGNS |= {sign.lower(): SIGNS[sign] for sign in ("USD", "EUR", "GBP", "JPY", "CHF", "CNY", "RMB", "INR", "US$")}
# These are also words, products and conferences ("COP 28", "PHP 7"), so they need a large figure.
WEAK_SIGNS = frozenset("COP PHP MAD PEN TRY GEL RON ESP DEM ATS NPR PTE MOP CRC TMT DM KD RS R N Bt S/ Euro rs".split())
# These are also plain words, so they need a large figure or their country.
WEAK_NAMES = frozenset("won real reals mark marks kip som soles crown dong lei lev sterling rand".split())

NAMES: dict[str, list[Currency]] = {}
for _currency in _CURRENCIES.values():
    for _name in _currency.names:
        NAMES.setdefault(_name, []).append(_currency)
NATIONS = {nation for currency in _CURRENCIES.values() for nation in currency.nations} | {"cfa"}
# A hundredth of the named unit.
SUBUNITS = dict.fromkeys(["cent", "cents", "cts", "c", "¢"], "cent") | {"pence": "GBP", "p": "GBP"}
SUBUNITS |= {"penny": "penny", "pennies": "cent"}
SUBUNITS |= {"paise": "rupee", "paisa": "rupee", "sen": "MYR", "sens": "MYR", "eurocents": "EUR"}
SUBUNITS |= dict.fromkeys(["kopeck", "kopecks", "kopeks"], "rouble") | {"kopiykas": "UAH"}
DOLLARS = {currency.code for currency in NAMES["dollar"]}
HAS_CENTS = DOLLARS | {"EUR", "ZAR"}

_USUAL = ("USD", "GBP", "INR", "RUB", "JPY")
_DECLARATION = re.compile(
    r"(?:\(|\b(?:figures|amounts|values|references|currency|results)\b[^.\n]{0,50}?\b)(?:in|to) "
    rf"({any_of(nation for currency in NAMES['dollar'] for nation in currency.nations)}) dollars"
)
_DATELINE = re.compile(r"^([A-Z][A-Za-z /,.]{2,60}?) ?(?:\(\w+\)|[:–—]| -)", re.MULTILINE)


def unit_of(name: str, nation: str | None) -> str | None:
    """None when the country has no currency of that name."""
    if nation == "cfa":
        return "cfa" if name.startswith("franc") else None
    meant = [currency for currency in NAMES[name] if nation is None or nation in currency.nations]
    return meant[0].code if len(meant) == 1 else name if meant else None


class Senses:
    """What one document means by a name that several currencies share."""

    def __init__(self, text: str, folded: str) -> None:
        self._text = text
        self._folded = folded
        self._known: dict[str, str | None] = {}

    def code(self, unit: str) -> str | None:
        if unit in _CURRENCIES:
            return unit
        if unit not in self._known:
            self._known[unit] = self._dollar() if unit in ("dollar", "dollars", "cent") else self._settle(unit)
        return self._known[unit]

    def local_dollar(self) -> str | None:
        """For a "$" that the text converts to US dollars."""
        return _only(self._cued([currency for currency in NAMES["dollar"] if currency.code != "USD"]))

    @cached_property
    def knows_pounds(self) -> bool:
        return bool(self._spelled(NAMES["pound"]) or self._cued(NAMES["pound"])) or self._says("pence")

    def _dollar(self) -> str | None:
        # Beside "C$" or "Canadian dollars" a bare "$" is still American: only a declaration changes it.
        if " dollars" in self._folded:
            for line in self._folded.splitlines():
                if " dollars" in line and (declared := _DECLARATION.search(line)):
                    return unit_of("dollars", declared[1])
        return "USD"

    def _settle(self, unit: str) -> str | None:
        if unit == "penny":  # Americans call their cent one.
            return "USD" if "$" in self._text and not ("£" in self._text or self._says("pence")) else "GBP"
        shared = {"¥": ["JPY", "CNY"], "cfa": ["XOF", "XAF"]}.get(unit)
        candidates = [_CURRENCIES[code] for code in shared] if shared else NAMES[unit]
        usual = next((currency.code for currency in candidates if currency.code in _USUAL), None)
        meant = self._spelled(candidates) or self._dated(candidates)
        if usual and unit != "¥":
            return usual if usual in meant or not meant else _only(meant)
        meant = meant or self._cued(candidates)
        return _only(meant) if meant else usual

    def _spelled(self, candidates: list[Currency]) -> list[str]:
        return [
            currency.code
            for currency in candidates
            if any(self._says(f"{nation} {name}") for nation in self._nations(currency) for name in currency.names)
            or any(sign not in WEAK_SIGNS and _has_word(self._text, sign) for sign in currency.signs)
        ]

    def _dated(self, candidates: list[Currency]) -> list[str]:
        places = " ".join(_DATELINE.findall(self._text, 0, 400)).lower()
        return [currency.code for currency in candidates if any(_has_word(places, city) for city in currency.cities)]

    def _cued(self, candidates: list[Currency]) -> list[str]:
        # The old French franc and Italian lira have no cities: a nationality alone does not bring them back.
        return self._dated(candidates) or [c.code for c in candidates if c.cities and self._nations(c)]

    def _nations(self, currency: Currency) -> list[str]:
        return [nation for nation in currency.nations if self._says(nation)]

    def _says(self, words: str) -> bool:
        return _has_word(self._folded, words)


def _has_word(text: str, word: str) -> bool:
    at = text.find(word)
    while at >= 0 and (text[at - 1 : at].isalpha() or text[at + len(word) : at + len(word) + 1].isalpha()):
        at = text.find(word, at + 1)
    return at >= 0


def _only(codes: list[str]) -> str | None:
    return codes[0] if len(codes) == 1 else None
