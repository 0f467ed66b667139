"""The base form of each dictionary word: nouns lose number and case, adjectives their agreement."""

import re
from pathlib import Path

import german
from dictionaries import irregular_plurals, lemmas, verbs, wordnet, zipfs

# The ways in which a form may differ from its base, as a regex and its replacement.
_SHAPES = {
    "en": "s: (?<=[sxzho])es: ies:y ses:sis men:man zzes:z ae:a i:us a:um a:on mata:ma ices:ex "
    "ices:ix ves:f ves:fe",
    "fr": "s: (?<=u)x: aux:al aux:ail",
    "es": "(?<=[aeiouáéíóú])s: es: ces:z",
    "nl": r"'?s: [eë]n: n: ën:e eren: heden:heid (.)\1en?:\1 ([aeou])(.)en?:\1\1\2 e: ven?:f "
    r"zen?:s ([aeou])ven?:\1\1f ([aeou])zen?:\1\1s ële:eel ci:cus a:um sen:s steden:stad "
    "schepen:schip leden:lid",
    "de": "s: es: e[nrm]?: n: ern: nen: se[ns]?: en:um en:a en:us ien: ien:ium ns: "
    "le[nrms]?:el ien:ie",
}
_FEMININE = {
    "fr": r"e: ([lnst])\1e:\1 ve:f euse:eux ère:er que:c ète:et che:c trice:teur euse:eur",
    "es": "a:o a:",
}
# English words that only look like another word's plural.
_INVARIABLE = """
    agenda bias canvas clothes cornea corps customs damages data dice diabetes goods graffiti herpes
    lens means measles metadata mumps news odds opera premises proceeds rabies series species
    stamina trivia
"""
_IRREGULAR = {"leaves": "leaf", "axes": "axis", "bases": "base", "lives": "life"}
# German adjectives that dictionaries also list as nouns: "die Erneuerbaren".
_DECLINED = "..(?:bar|isch|lich|ig|end|det|tet|iert|ell|los|sam|haft)e[nrms]?$"
_PLAIN = str.maketrans("äöüáéíóú", "aouaeiou")


def base_forms(corpora: Path, language: str) -> dict[str, str]:
    find = {"en": _english, "nl": _dutch, "de": _german}.get(language, _romance)
    bases = find(corpora, language)
    # A chain such as "éoliennes", "éolienne", "éolien" must end in one place.
    for _ in range(3):
        bases = {word: bases.get(base, base) for word, base in bases.items()}
    return {base: base for base in bases.values()} | bases


def _stems(word: str, shapes: str) -> list[str]:
    pairs = (shape.split(":") for shape in shapes.split())
    stems = (re.sub(f"{old}$", new, word, count=1) for old, new in pairs)
    return [stem for stem in stems if stem != word and len(stem) > 1]


def _nouns(corpora: Path, language: str) -> set[str]:
    classes = wordnet(corpora, language).items()
    return {word for word, tags in classes if "NOUN" in tags and word.isalpha() and word.islower()}


def _words(language: str) -> list[str]:
    return [word for word in zipfs(language) if re.fullmatch(r"[^\W\d]+(?:'s)?", word)]


def _english(corpora: Path, language: str) -> dict[str, str]:
    classes, nouns, zipf = wordnet(corpora, language), _nouns(corpora, language), zipfs(language)
    irregular = irregular_plurals(corpora)
    listed = {word.lower() for word in classes if word.isalpha()}
    plurals = {_plural(noun) for noun in nouns if re.search("(?:[^s]|ss|us|[^a]sis)$", noun)}
    bases = {}
    for word in sorted({*listed, *plurals, *irregular, *_words(language)}):
        if not word.isalpha():
            continue
        lemma = lemmas(language).get(word)
        stems = _stems(word, _SHAPES[language])
        singulars = [stem for stem in stems if stem in nouns and word.endswith("s")]
        if irregular.get(word) in nouns:
            singulars.append(irregular[word])
        if word in listed:
            # A headword is a plural only if both dictionaries allow it.
            plural = lemma in (*stems, *singulars) and (lemma in nouns or word.endswith("men"))
            bases[word] = lemma if plural and lemma else word
        elif singulars:
            bases[word] = max(singulars, key=lambda stem: zipf.get(stem, 0))
        elif lemma:
            bases[word] = lemma if lemma in stems and not word.endswith("ss") else word
        elif re.search("[^sui]s$", word) and zipf.get(word[:-1], 0) > zipf.get(word, 9):
            bases[word] = word[:-1]
        # Keep abbreviations, and sciences: "genomics" must not merge with "genomic".
        if not re.search("[aeiouy]", word) or (word.endswith("ics") and word[:-1] not in nouns):
            bases[word] = word
    return bases | {word: word for word in _INVARIABLE.split()} | _IRREGULAR


def _plural(noun: str) -> str:
    if noun.endswith("sis"):
        return noun[:-2] + "es"
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _romance(corpora: Path, language: str) -> dict[str, str]:
    nouns, known = _nouns(corpora, language), lemmas(language)
    bases = {}
    for word in _words(language):
        lemma = known.get(word, word if word in nouns else None)
        stems = _stems(word, _SHAPES[language])
        # A plural may gain or lose an accent: "acción", "acciones".
        plain = [stem.translate(_PLAIN) for stem in stems]
        masculines = [] if word in nouns else _stems(word, _FEMININE[language])
        if lemma is None:
            continue
        if lemma == word:
            singular = word.endswith("s") and word not in nouns and word[:-1] in nouns
            bases[word] = word[:-1] if singular else word
        elif lemma not in verbs(language) or lemma in stems:
            if lemma.translate(_PLAIN) in plain or lemma in masculines:
                bases[word] = lemma
            else:
                bases[word] = next((stem for stem in stems if stem in known), word)
        elif singulars := [stem for stem in stems if stem in nouns or known.get(stem) == lemma]:
            bases[word] = word if word in nouns and singulars[0] not in nouns else singulars[0]
        elif re.search("(?:ée|[ai]da)$", word) and masculines:
            bases[word] = masculines[0]
        elif word in nouns:
            bases[word] = word
    return bases


def _dutch(corpora: Path, language: str) -> dict[str, str]:
    nouns, known, zipf = _nouns(corpora, language), lemmas(language), zipfs(language)
    bases = {}
    for word in _words(language):
        lemma = known.get(word)
        stems = _stems(word, _SHAPES[language])
        if lemma is None:
            continue
        # Many plurals are spelt like an infinitive. In a term, the plural is the more likely.
        singulars = [
            stem
            for stem in stems
            if word.endswith(("en", "s")) and word not in nouns and stem in nouns
            if zipf.get(stem, 0) > zipf[word] - 0.7
        ]
        # A noun that has its own plural is singular, even if it looks plural: "keten", "ketens".
        if word in nouns and (word.endswith("e") or known.get(f"{word}s") == word):
            bases[word] = word
        elif lemma in stems:
            bases[word] = lemma
        elif singulars:
            bases[word] = max(singulars, key=lambda stem: (stem + "en" == word, zipf[stem]))
        elif lemma in verbs(language) and re.search("(?:nd|^(?:.*ge|be|ver|ont).*[dt])e$", word):
            bases[word] = next(
                (s for s in stems if known.get(s) == lemma and word not in nouns), word
            )
        elif word.endswith("s"):
            bases[word] = next((stem for stem in stems if known.get(stem) == lemma), word)
        else:
            bases[word] = word
    return bases


def _german(corpora: Path, language: str) -> dict[str, str]:
    known, zipf = lemmas(language), zipfs(language)
    bases = {}
    # Nouns, with their capital, come last and so win over verbs and adjectives.
    for form in sorted(known, key=lambda form: (not form.islower(), form)):
        word, lemma = form.casefold(), known[form].casefold()
        if word not in zipf or not word.isalpha() or form.isupper():
            continue
        if form.islower():
            stems = _stems(word, "e[nrms]?: le[nrms]?:el")
            participle = [s for s in stems if re.search("(?:nd|t|en)$", s) and s in known]
            if known[form] in verbs(language):
                bases[word] = participle[0] if participle and word != lemma else word
            else:
                bases[word] = lemma if lemma in stems else word
        elif known[form][0].isupper() and not (word in bases and re.search(_DECLINED, word)):
            stems = [word, *_stems(word, _SHAPES[language])]
            fits = lemma.translate(_PLAIN) in (stem.translate(_PLAIN) for stem in stems)
            bases[word] = lemma if fits else word
    return german.completed(bases, english_loans(corpora))


def english_loans(corpora: Path) -> dict[str, str]:
    """Common English nouns and their plurals, which technical German borrows as they are."""
    nouns = sorted(
        noun
        for noun in _nouns(corpora, "en")
        if len(noun) >= 5 and zipfs("en").get(noun, 0) >= 3 and not re.search("[^s]s$", noun)
    )
    return {form: noun for noun in nouns for form in (noun, _plural(noun))}
