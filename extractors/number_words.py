"""How each language writes a figure. The patterns read folded text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

FRACTIONS = dict.fromkeys(["half", "meio", "meia"], Decimal("0.5")) | dict.fromkeys(
    ["quarter", "quarters"], Decimal("0.25")
)
NEVER = re.compile("(?!)")


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of the words, the longest first. It branches letter by letter, so that a miss is quick."""
    branches = [
        re.escape(letter) + any_of(word[1:] for word in group) if letter else ""
        for letter, group in groupby(sorted(set(words), reverse=True), key=lambda word: word[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def phrases(words: str) -> list[str]:
    """A list is written with spaces between its items, and "_" for a space inside one."""
    return [word.replace("_", " ") for word in words.split()]


def one_of(words: str) -> str:
    return any_of(phrases(words))


@dataclass(frozen=True, slots=True)
class Numerals:
    counts: dict[str, int]
    scale_words: dict[str, int]
    # The scale words, with those that only follow a count or digits: "hundred", "k".
    scales: dict[str, int]
    thousands_mark: str
    # The groups: grouped, continental, plain, over, under, half, scales.
    digits: re.Pattern[str]
    digits_start: re.Pattern[str]
    spelled_start: re.Pattern[str]
    small_count: str
    word: re.Pattern[str]
    # An unspoken "one": the "a" of "a million", and nothing at all before "mil".
    implied_one: re.Pattern[str]
    one_coin: re.Pattern[str]
    part: re.Pattern[str]
    and_part: re.Pattern[str]
    point: re.Pattern[str]
    # What opens a further term in digits: "1 bilhão e 200 milhões".
    and_digits: re.Pattern[str]
    joint: str
    joins_counts: bool
    between: str


def _scale_words(powers: dict[int, str]) -> dict[str, int]:
    return {word: 10**power for power, words in powers.items() for word in words.split()}


def _english() -> Numerals:
    units = "one two three four five six seven eight nine".split()
    teens = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
    tens = "twenty thirty forty fifty sixty seventy eighty ninety".split()
    counts = {word: value for value, word in enumerate(units + teens, 1)}
    counts |= {word: 10 * value for value, word in enumerate(tens, 2)}
    scale_words = _scale_words(
        {
            3: "thousand",
            5: "lakh lakhs lac lacs",
            6: "million millions millon mln mn mm mil mio",
            7: "crore crores cr crs",
            9: "billion billions billon bln bn bil",
            12: "trillion trillions trln tln trn tn",
        }
    )
    scale = rf"{any_of([*scale_words, 'hundred'])}(?![a-z])"
    after_a = one_of("hundred thousand million billion trillion lakh crore quarter dollar euro penny cent")
    return Numerals(
        counts=counts,
        scale_words=scale_words,
        scales=scale_words | {"hundred": 100, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12},
        thousands_mark=",",
        digits=re.compile(
            r"(?:(?P<grouped>\d{1,3}(?:(?:,\d{3}){1,6}|(?:,\d\d){1,7},\d{3}|(?:'\d{3}){1,6})(?:\.\d{1,12})?)"
            r"|(?P<continental>\d{1,3}(?:(?:\.\d{3}){2,6}|(?: \d{3}){0,4} 000|\.\d{3}(?=,\d\d\b))(?:,\d\d)?"
            rf"|\d{{1,3}},\d\d?(?= ?(?:{scale}|€|eur)))"
            r"|(?P<plain>\d{1,18}(?:\.\d{1,12})?|\.\d{1,12}))(?!\d|[.,]\d)"
            r"(?:[ -](?P<over>[1357])/(?P<under>[248])(?!\d)|[ -]and[ -]a[ -](?P<half>half))?"
            # A letter apart from its digits may open a name: "$5 M&A fee", "$30 B shares". A loss is "($4.4) million".
            rf"(?P<scales>(?:\)? {{0,2}}|-){scale}(?:[ -]{scale}){{0,2}}|\)?[kmbt]\b"
            r"| [kmb]\b(?![&'-]|\.\w| shares?\b))?",
            re.ASCII,
        ),
        # Percentages are the commonest figures that are no money.
        digits_start=re.compile(r"[0-9](?<![0-9].)(?<![0-9][.,].)[0-9.,]*+(?!%| percent)"),
        spelled_start=re.compile(
            rf"""[ \n("“'$—-]{any_of([*counts, "half", "quarter", "a"])}\b(?:(?<!a)|(?=[ -]{after_a}))"""
        ),
        small_count=rf"(?:{any_of(tens)}(?:[ -]{any_of(units)})?|{any_of(units + teens)})\b",
        word=re.compile(r"[ -]?([a-z]+)\b"),
        implied_one=re.compile("a(?=[ -])"),
        # "sold for a dollar" and "a penny a share", but not "a dollar bond" or "94 yen a dollar".
        one_coin=re.compile(
            r"(?:(?<![a-z] )|(?<=\b(?:by|at|of) )|(?<=\bfor )|(?<=\b(?:than|just|only|over) )"
            r"|(?<=\b(?:about|above|under) ))"
            r"a (?:dollar|euro|penny|cent)(?![\w-]| (?!(?:a|per|and|each|in|to|from|on)\b))"
        ),
        part=re.compile(
            rf"(?:(a|one|three)[ -])?(half|quarters?)(?:[ -]of)?(?:[ -]an?)?(?=[ -](?:{scale}|(?<=a )cent))"
        ),
        and_part=re.compile(r"[ -]and[ -](a|one|three)[ -](half|quarters?)\b"),
        point=re.compile(rf" point((?: {any_of([*units, 'zero'])}\b){{1,6}})"),
        and_digits=NEVER,
        joint="and",
        joins_counts=False,
        between="between ",
    )


def _portuguese() -> Numerals:
    units = "um,uma dois,duas três,tres quatro cinco seis sete oito nove".split()
    teens = (
        "dez onze doze treze catorze,quatorze quinze dezesseis,dezasseis dezessete,dezassete dezoito dezenove,dezanove"
    ).split()
    tens = "vinte trinta quarenta cinquenta,cinqüenta sessenta setenta oitenta noventa".split()
    stems = "duzent trezent quatrocent quinhent seiscent setecent oitocent novecent".split()
    hundreds = ["cem,cento", *(f"{stem}os,{stem}as" for stem in stems)]
    counts = {
        word: value * size
        for words, first, size in ((units + teens, 1, 1), (tens, 2, 10), (hundreds, 1, 100))
        for value, spellings in enumerate(words, first)
        for word in spellings.split(",")
    }
    scale_words = _scale_words(
        {
            3: "mil",
            6: "milhão milhões milhao milhoes milhôes mi mm mln",
            9: "bilhão bilhões bilhao bilhoes bilhôes bi bln bn",
            # Portugal's "bilião" is a million million.
            12: "trilhão trilhões trilhao trilhoes tri bilião biliões",
        }
    )
    scale = rf"{any_of(scale_words)}(?![a-zà-ÿ])"
    ones = any_of(word for word, value in counts.items() if value < 10)
    return Numerals(
        counts=counts,
        scale_words=scale_words,
        scales=scale_words | {"k": 10**3, "m": 10**6, "b": 10**9},
        thousands_mark=".",
        digits=re.compile(
            r"(?:(?P<grouped>\d{1,3}(?:(?:,\d{3}){2,6}(?:\.\d{1,12})?|,\d{3}\.\d{1,12}))"
            # A point is a slip for the comma in "1.250 milhão", whose noun is singular, and in "2.315 bilhões".
            r"|(?P<continental>[1-9]\d{0,2}(?:(?:\.\d{3}){1,6}(?! ?(?:milh[ãa]o|bi|tri)(?:\b|lh))"
            r"|(?: \d{3}){0,4} 000)(?:,\d{1,15})?|\d{1,18},\d{1,15})"
            r"|(?P<plain>\d{1,18}(?:\.\d{1,12})?))(?!\d|[.,]\d)"
            r"(?: (?P<over>[1357])/(?P<under>[248])(?!\d)| e (?P<half>meio)\b)?"
            rf"(?P<scales>\)? {{0,2}}{scale}(?: {scale})?|[kmb](?![\wà-ÿ²³])| m(?=€))?",
            re.ASCII,
        ),
        digits_start=re.compile(r"[0-9](?<![0-9].)(?<![0-9][.,].)[0-9.,]*+(?!%| por cento)"),
        # "Um" is nearly always the article.
        spelled_start=re.compile(
            rf"""[ \n("“'$—-](?:{any_of({*counts, "meio", "mil"} - {"um", "uma"})}\b(?<!por cento)"""
            r"|uma?(?= (?:[mb]il|tril|rea|d[óo]l|eur|cent|lib|pes|[iy]en|vírg)))"
        ),
        small_count=rf"{any_of(word for word, value in counts.items() if value < 100)}(?: e {ones})?\b",
        word=re.compile(r" ?([a-zà-ÿ]+)\b"),
        implied_one=re.compile(r"(?<!\d )(?=mil\b)"),
        one_coin=NEVER,
        part=re.compile(rf"()(meio)(?= (?:{scale}|dólar|real|euro))"),
        and_part=re.compile(r" e ()(mei[oa])\b"),
        point=re.compile(rf" vírgula((?: (?:{ones}|zero)\b){{1,6}})"),
        and_digits=re.compile(rf" e (?=\d{{1,3}} {scale}(?! de (?!rea|d[óo]l|eur|lib)| (?:ações|pessoas|clientes)))"),
        joint="e",
        joins_counts=True,
        between="entre ",
    )


ENGLISH = _english()
PORTUGUESE = _portuguese()
