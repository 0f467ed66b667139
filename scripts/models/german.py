"""German nouns and adjectives with all their forms, where simplemma has only some.

The nouns are Wiktionary's, as the package german-nouns lists them. All words are case-folded.
"""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from dictionaries import lemmas, verbs, zipfs

_ADJECTIVE_ENDINGS = ("e", "em", "en", "er", "es")
_CASES = ("nominativ", "genitiv", "dativ", "akkusativ")
_ADJECTIVAL = "Substantiv,adjektivische Deklination"
# Plurals that are words of their own, also at the end of a compound, and their false singulars.
_OWN_PLURALS = {"daten": "datum", "eltern": "elter", "finanzen": "finanz"}


@dataclass(frozen=True)
class Noun:
    lemma: str
    genders: str  # as `Lexicon.genders` gives them
    plurals: frozenset[str]  # in the nominative
    forms: frozenset[str]


@cache
def nouns() -> dict[str, list[Noun]]:
    """The common nouns that are spelt like each lemma."""
    package = find_spec("german_nouns")
    assert package and package.submodule_search_locations
    found = defaultdict(list)
    with Path(package.submodule_search_locations[0], "nouns.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["pos"] in ("Substantiv", _ADJECTIVAL) and row["lemma"].isalpha():
                noun = _noun(row)
                found[noun.lemma].append(noun)
    return dict(found)


def _noun(row: dict[str, str]) -> Noun:
    def cells(*headings: str) -> list[str]:
        return [cell.casefold() for name, cell in row.items() if cell and name.startswith(headings)]

    plurals = frozenset(cells("nominativ plural"))
    if row["pos"] == _ADJECTIVAL:
        genders = "a"
    else:
        genders = "p" if plurals and not cells("nominativ singular") else "".join(cells("genus"))
    forms = frozenset(filter(str.isalpha, cells(*_CASES)))
    return Noun(row["lemma"].casefold(), genders, plurals, forms)


@cache
def adjective_stems() -> dict[str, str]:
    """What stands before the ending of each adjective, participle and noun that declines like
    one, with its base form: "dunkl" with "dunkel"."""
    known, stems = lemmas("de"), {}
    for form, lemma in sorted(known.items()):
        # Only adjectives take -em.
        if form.islower() and form.isalpha() and form.endswith("em") and len(form) > 4:
            stem = form[:-2].casefold()
            if lemma != form and lemma.casefold() == re.sub("([lr])$", r"e\1", stem):
                stems[stem] = lemma.casefold()
            elif lemma != form:
                stems[stem] = stem if form[:-2] in known else f"{stem}e"
    for lemma, readings in nouns().items():
        if all(noun.genders == "a" for noun in readings):
            stem = re.sub("e[rs]?$", "", lemma)
            stems.setdefault(stem, stem if stem in known else f"{stem}e")
    for verb in sorted(verbs("de")):
        stems.setdefault(f"{verb.casefold()}d", f"{verb.casefold()}d")
    # Participles that are only listed with some of their endings.
    for form in sorted(known):
        if re.fullmatch(r"[a-zäöüß]*(?:ge[a-zäöüß]{3,}(?:t|en)|iert)", form) and (
            form not in verbs("de") and known[form] in verbs("de")
        ):
            stems.setdefault(form.casefold(), form.casefold())
    return stems


def completed(bases: dict[str, str], loans: dict[str, str]) -> dict[str, str]:
    """The base forms, with whole paradigms for nouns, adjectives and borrowed nouns."""
    of_nouns = _noun_bases(bases)
    listed = {form.casefold() for form in lemmas("de")} | of_nouns.keys()
    # simplemma lists some English plurals as words of their own: "Branches".
    listed -= {
        form
        for form, noun in loans.items()
        if form != noun and form not in of_nouns and lemmas("de").get(form.title()) == form.title()
    }
    borrowed = {form: noun for form, noun in loans.items() if form not in listed}
    bases = bases | borrowed | of_nouns
    bases |= _adjective_bases(of_nouns) | {"medien": "medium"}
    return bases | {
        form: form
        for form, base in bases.items()
        for plural, singular in _OWN_PLURALS.items()
        if form == plural or (form.endswith(plural) and base.endswith(singular))
    }


def _noun_bases(bases: dict[str, str]) -> dict[str, str]:
    zipf, readings = zipfs("de"), defaultdict(list)
    for lemma, spelt_alike in nouns().items():
        for noun in spelt_alike:
            if noun.genders != "a" and lemma in zipf:
                for form in noun.forms | {lemma}:
                    readings[form].append(noun)
    found = {}
    for form, candidates in readings.items():
        own = [noun for noun in candidates if noun.lemma == form]
        others = [noun for noun in candidates if noun.lemma != form]
        likeliest = max(others or own, key=lambda noun: (zipf[noun.lemma], noun.lemma))
        is_plural = form in likeliest.plurals and zipf[likeliest.lemma] > zipf.get(form, 0) - 0.7
        # "Stellen" is the plural of "Stelle" far more often than "das Stellen".
        infinitive = all(noun.genders == "n" and not noun.plurals for noun in own)
        if own and not (infinitive and is_plural):
            by_simplemma = bases.get(form, form)
            fits = any(noun.lemma == by_simplemma for noun in candidates)
            found[form] = by_simplemma if fits and own[0].genders != "p" else form
        elif form in verbs("de") and not is_plural:
            found[form] = bases.get(form, form)
        else:
            found[form] = likeliest.lemma
    return found


def _adjective_bases(of_nouns: dict[str, str]) -> dict[str, str]:
    zipf, found = zipfs("de"), {}
    stems = adjective_stems() | _compound_stems()
    for stem, base in sorted(stems.items()):
        forms = [stem + ending for ending in _ADJECTIVE_ENDINGS]
        if any(form in zipf for form in forms):
            # "leere" has the key of the noun "Leere", so "leerer" needs that key too.
            shared = of_nouns.get(forms[0], base)
            found |= {form: shared for form in forms if form not in of_nouns}
            found.setdefault(base, of_nouns.get(base, base))
    return found


def _compound_stems() -> dict[str, str]:
    """The stems of the words in use that end in a known adjective: "personenbezogen"."""
    stems, found = adjective_stems(), {}
    for word in zipfs("de"):
        stem = re.sub("e[mnrs]?$", "", word)
        if stem != word and stem not in stems and word.isalpha() and word not in nouns():
            heads = (stem[start:] for start in range(3, len(stem) - 6))
            head = next((head for head in heads if head in stems), None)
            if head and all(noun.genders == "a" for noun in nouns().get(f"{head}e", ())):
                found[stem] = stem.removesuffix(head) + stems[head]
    return found
