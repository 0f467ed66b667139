"""What each token may be in a term: its tag, corrected by its shape and its neighbours."""

import re
from functools import reduce
from operator import or_

import numpy as np

from termloom.text.frequencies import ORDINARY, zipf
from termloom.text.languages import Language
from termloom.text.patterns import contains, narrowed, search_all
from termloom.text.tags import UPOS
from termloom.text.tokens import HYPHENS, Flags, Numbers, Tokens

KINDS = (*UPOS, "LETTER", "NUMBER", "PARTICIPLE", "POSSESSIVE", "BREAK")
KIND = {name: number for number, name in enumerate(KINDS)}
FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")

ACRONYM = r"^[\p{L}\d]{0,3}\p{Lu}(?:\p{Ll}{0,3}[-&/]?[\p{Lu}\d])+\p{Ll}{0,2}$"
_ADDRESS = r"://|^www\.|@.|\.(?:com|org|net|edu|gov|int|eu|io|html?|pdf)$"
_SERIAL_NUMBER = r"(?:[0-9][^0-9]*){7}"
_LETTER = r"^(?:[\p{Lu}\p{Greek}]|X{0,2}(?:I[IVX]|III|VI{1,3}|XI{1,3}|X[VX])[abc]?)$"
_UNIT = (
    r"(?:[kmcdnpµμu]?(?:g|m|l|L|mol|Eq|eq)|[kMG]?(?:Hz|Pa|Wh|W|J|V|N)|[mnpµμu][MsVAW]|"
    r"(?:micro|milli|kilo|nano)(?:g|gram|l|M|mol|m)s?|mcg|mmHg|Hg|[cm]?Gy|m?IU|kcal|kDa|dB|ppm|rpm|"
    r"bpm|hrs?|mins?|m?secs?|wks?|yrs?|mos?|lbs?|ft|oz|mph)"
)
_UNITS = rf"^{_UNIT}-?[123²³]?(?:\.\w+-?\d?)*$"
_MEASURE = rf"^\d[\d.,{HYPHENS[1:]}-]*(\p{{Ll}}+)"
# A word this common is general language; a rarer one may be a name that takes a number.
_EVERYDAY = 3.8
_LONGEST_WORD = 64


def of_kind(kinds: Numbers, *names: str) -> Flags:
    return reduce(or_, (kinds == KIND[name] for name in names))


def token_kinds(tokens: Tokens, tags: Numbers, language: Language, user_stop: Flags) -> Numbers:
    """Each token's place in KINDS."""
    kinds = tags.astype(np.int8)
    figure = tokens.matching(r"^\d[\d.,–-]*$")
    acronym = tokens.matching(ACRONYM)
    code = tokens.matching(r"^\p{L}.*[\d+#]$")
    kinds[(acronym | code) & ~of_kind(kinds, "PROPN")] = KIND["NOUN"]
    noun = of_kind(kinds, "NOUN", "PROPN")

    stop = tokens.among(language.stop_words) & ~acronym
    name = stop & _named_like_a_stop_word(tokens, noun)
    kinds[name] = KIND["PROPN"]
    stop &= ~name
    junk = _junk(tokens, language) | (acronym & tokens.after(figure) & ~tokens.spaced)
    noun &= ~stop & ~junk
    kinds[junk | stop & ~of_kind(kinds, *FUNCTION_TAGS)] = KIND["BREAK"]

    labels = tokens.matching(r"^\d|^\p{Lu}\d*$") | tokens.matching(_LETTER)
    reference = tokens.among(language.reference_words)
    reference &= tokens.before(labels) | tokens.among(language.abbreviations) & ~acronym
    kinds[tokens.matching(_LETTER) & ~stop] = KIND["BREAK"]
    kinds[_letters(tokens, kinds, noun, stop, figure, language)] = KIND["LETTER"]
    kinds[_numbers(tokens, noun, figure, language)] = KIND["NUMBER"]
    participles = _participles_after_nouns if language.adjectives_follow else _participles
    kinds[participles(tokens, kinds, language)] = KIND["PARTICIPLE"]
    if language.possessive:
        kinds[_possessives(tokens, noun)] = KIND["POSSESSIVE"]
    kinds[reference | tokens.after(reference) & labels | user_stop] = KIND["BREAK"]
    return kinds


def _junk(tokens: Tokens, language: Language) -> Flags:
    """Words that are never part of a term: symbols, addresses, units and quantities."""
    matching = tokens.words_matching
    junk = (
        _quantities(tokens, language)
        | ~matching(r"\p{L}")
        | matching(rf"{_ADDRESS}|^\p{{Ll}}$|^\d[\d.,]*-?{_UNIT}$")
        | matching(_UNITS) & ~tokens.words_among(language.stop_words)
        | matching(_SERIAL_NUMBER)
        | _numbered_parts(tokens, language)
        | (tokens.word_lengths > _LONGEST_WORD)
    )
    return junk.take(tokens.word)


def _quantities(tokens: Tokens, language: Language) -> Flags:
    """For each distinct word. "12-week" and "10mg" are such; "5-fluorouracil" and "3D" are not."""
    quantity = np.zeros(len(tokens.words), np.bool_)
    counted = np.flatnonzero(tokens.words_matching(_MEASURE))
    if len(counted):
        measure = tokens.words[counted].str.extract(narrowed(_MEASURE, tokens.alphabet))
        is_common = zipf(measure, language.code, ORDINARY) >= 3.3
        quantity[counted] = (is_common | (measure.str.len_chars() <= 3)).to_numpy()
    return quantity


def _numbered_parts(tokens: Tokens, language: Language) -> Flags:
    """For each distinct word. "Vol.39" and "A.2.1" are such, but not "H.264"."""
    # The full regex is slow to compile, and few batches have a word that could match it.
    possible = tokens.words_matching(r"[^0-9]\.\d")
    if not possible.any():
        return possible
    named = (rf"{re.escape(word)}\.\d[\d.]*[a-z]?" for word in sorted(language.reference_words))
    pattern = "^(?:" + "|".join([r"[a-z](?:\.\d)+", *named]) + ")$"
    return contains(tokens.folded, pattern).to_numpy()


def _named_like_a_stop_word(tokens: Tokens, noun: Flags) -> Flags:
    """As in "with Down syndrome": a lone capital in running text."""
    lower = tokens.matching(r"^['’]?\p{Ll}")
    heads = noun & lower | tokens.matching(r"^['’]s$")
    return tokens.matching(r"^\p{Lu}\p{Ll}{3}") & tokens.after(lower) & tokens.before(heads)


def _letters(
    tokens: Tokens, kinds: Numbers, noun: Flags, stop: Flags, figure: Flags, language: Language
) -> Flags:
    """Letters and Roman numerals that designate a kind: "T cell", "factor VIII", "p value"."""
    capital = tokens.matching(_LETTER)
    # "A" and "I" are also words.
    labelled = tokens.after(noun) & ~tokens.before(of_kind(kinds, "VERB", "AUX", "ADV"))
    labelled |= tokens.after(noun) & ~of_kind(kinds, "PRON")
    labelled |= tokens.after(tokens.among(language.kind_words) | of_kind(kinds, "DET"))
    small = tokens.matching(r"^\p{Ll}$") & ~stop & tokens.spaced & tokens.before(noun)
    measured = tokens.after(figure) | tokens.after(tokens.one_of("°/"))
    compared = tokens.before(tokens.one_of("=<>≤≥"))
    return (capital & (~stop | labelled) | small) & ~measured & ~compared


def _numbers(tokens: Tokens, noun: Flags, figure: Flags, language: Language) -> Flags:
    """Numbers that designate a kind: "type 2", "interleukin 6", but not "aspirin 75 mg"."""
    number = tokens.matching(r"^[1-9]\d?[a-dA-D]?$") & tokens.spaced
    if not number.any():
        return number
    named = np.flatnonzero(tokens.before(number) & noun)
    words = tokens.folded.gather(tokens.word[named])
    technical = np.zeros(len(tokens), np.bool_)
    rare = zipf(words, language.code, ORDINARY) < _EVERYDAY
    technical[named] = rare & ~words.str.ends_with("s")
    everyday_next = np.zeros(len(tokens), np.bool_)
    following = np.minimum(named + 2, len(tokens) - 1)
    after = tokens.folded.gather(tokens.word[following])
    everyday = zipf(after, language.code, ORDINARY) > 5.2
    everyday_next[following] = everyday | after.str.ends_with("s")
    counts = tokens.before(noun & everyday_next)
    sign = tokens.one_of("%±+/:x×–-")
    measures = tokens.before(figure | sign | tokens.matching("^to$") | tokens.matching(_UNITS))
    kind = tokens.after(tokens.among(language.kind_words))
    return number & ~measures & (kind | tokens.after(technical) & ~counts)


def _participles(tokens: Tokens, kinds: Numbers, language: Language) -> Flags:
    """Verb forms that modify the noun after them, as against those that take it as an object."""
    verb = of_kind(kinds, "VERB")
    never = r"[^\s\S]"
    endings = language.past_participle or never, language.present_participle or never
    past, present = (verb & flags.take(tokens.word) for flags in search_all(tokens.folded, endings))
    opening = tokens.after(of_kind(kinds, "DET", "ADJ", "POSSESSIVE"))
    singular = of_kind(kinds, "NOUN", "PROPN") & ~tokens.matching("s$")
    past &= (
        opening
        | tokens.opens
        | tokens.after(of_kind(kinds, "ADP", "VERB"))
        | tokens.after(tokens.after(of_kind(kinds, "ADJ") | past) & tokens.one_of(","))
    )
    return past | present & (opening | tokens.after(singular))


def _participles_after_nouns(tokens: Tokens, kinds: Numbers, language: Language) -> Flags:
    """Past participles that follow a noun and agree with it in number: "personne concernée"."""
    past = of_kind(kinds, "VERB") & tokens.matching(language.past_participle or r"[^\s\S]")
    noun, plural = of_kind(kinds, "NOUN", "PROPN"), tokens.matching("[sx]$")
    modified = noun | of_kind(kinds, "ADJ") & tokens.after(noun)
    # A verb that takes an object is finite: "le règlement définit les règles".
    has_object = tokens.before(of_kind(kinds, "DET")) & tokens.matching("[it]s?$")
    return past & tokens.after(modified) & (tokens.after(plural) | ~plural) & ~has_object


def _possessives(tokens: Tokens, noun: Flags) -> Flags:
    quote = tokens.one_of("'‘’")
    # An apostrophe after a plural is a possessive, unless it closes a quotation.
    opened = np.where(quote & (tokens.spaced | tokens.opens), tokens.sentence, -1)
    quoted = np.maximum.accumulate(opened) == tokens.sentence
    plural = quote & ~quoted & tokens.after(tokens.matching("s$"))
    return (tokens.matching(r"^['’]s$") | plural) & ~tokens.spaced & tokens.after(noun)
