"""The written forms of English verbs and nouns."""

import re
from collections.abc import Callable, Iterable

# WordNet lists "bidding" and "bade", but no past that equals the lemma.
_UNCHANGED_IN_THE_PAST = frozenset({"bid", "cost", "cut", "hit", "let", "put", "set", "shed", "split"})


def verb_forms(name: str, irregular_forms: Callable[[str], list[str]]) -> tuple[str, ...]:
    """`take_over` gives "take over", "takes over", "took over" and so on."""
    verb, *particles = name.split("_")
    irregular = irregular_forms(verb)
    # WordNet has "undersold" but not "resold".
    if not irregular and (compound := re.fullmatch("(re|pre|mis|out|over|under)(.{3,})", verb)):
        irregular = [compound[1] + form for form in irregular_forms(compound[2])]
    forms = {verb, _with_s(verb), *irregular}
    if not any(form.endswith("ing") for form in irregular):
        forms.add(re.sub(r"(?<=[^eoy])e$", "", verb) + "ing")
    if verb not in _UNCHANGED_IN_THE_PAST and all(form.endswith(("ing", "s")) for form in irregular):
        forms.add(re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed")
    return _in_both_spellings(" ".join([form, *particles]) for form in forms)


def noun_forms(nouns: Iterable[str]) -> tuple[str, ...]:
    """Each noun and its plural; one given in the plural ("damages") has no other form."""
    forms = set(nouns)
    for noun in tuple(forms):
        head, of, rest = noun.partition(" of ")
        if not re.search(r"[^su]s$", head):
            forms.add(_with_s(head) + of + rest)
    return _in_both_spellings(forms)


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _in_both_spellings(forms: Iterable[str]) -> tuple[str, ...]:
    spellings = ((form, re.sub(r"(?<=\w{3}[^aeiou])iz(?=e|ing|ation)", "is", form)) for form in forms)
    return tuple(sorted({spelling for pair in spellings for spelling in pair}))
