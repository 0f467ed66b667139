"""What headwords and tag repairs need to know of words: gender, usual number and word class."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import german
from dictionaries import lemmas, verbs, wordnet, zipfs
from inflection import english_loans
from prose import europarl

# By how much, in Zipf units, a plural must be commoner than its singular. Many ordinary nouns
# for people lead by 0.5: "Patienten", "travailleurs".
_USUALLY_PLURAL = 0.75
# The same, for a plural that WordNet lists as a word of its own.
_LISTED_PLURAL = 0.25
# The words for "data", and their compounds. Their singular is common only as a participle.
_ALSO_PLURAL = {"fr": ("données",), "nl": ("gegevens",)}
_DUTCH_ARTICLES = {"het": "n", "dit": "n", "de": "m", "deze": "m"}


def genders(corpora: Path, language: str, bases: dict[str, str]) -> dict[str, str]:
    """By base form, for the languages whose adjectives do not show gender in the plural."""
    if language == "nl":
        return _dutch_genders(corpora, bases)
    if language != "de":
        return {}
    # A borrowed noun must not take the gender of a word that it happens to end in.
    found = dict.fromkeys(english_loans(corpora).values(), "?")
    found |= dict.fromkeys(german.adjective_stems().values(), "a")
    for lemma, readings in german.nouns().items():
        letters = "".join(noun.genders for noun in readings)
        if ordinary := re.sub("[^mfn]", "", letters):
            found[lemma] = "".join(dict.fromkeys(ordinary))
        elif "p" in letters:
            found[lemma] = "p"
    return {word: gender for word, gender in found.items() if bases.get(word) == word}


def _dutch_genders(corpora: Path, bases: dict[str, str]) -> dict[str, str]:
    """From the articles that nouns have in the proceedings of the European Parliament."""
    words = " ".join(europarl(corpora, "nl")).lower().split()
    classes = wordnet(corpora, "nl")
    seen = Counter(
        (noun, _DUTCH_ARTICLES[article])
        for article, noun in pairwise(words)
        if article in _DUTCH_ARTICLES and bases.get(noun) == noun
        if classes.get(noun) == {"NOUN"}
    )
    return {
        noun: gender
        for (noun, gender), count in seen.items()
        if count > 4 * seen[noun, "m" if gender == "n" else "n"]
    }


def usual_plurals(corpora: Path, language: str, bases: dict[str, str]) -> list[str]:
    zipf = zipfs(language)

    def lead(word: str) -> float:
        singular = word[:-1] if language in ("fr", "es") and word[:-1] in zipf else bases[word]
        return zipf[word] - zipf.get(singular, 0)

    inflected = [word for word, base in bases.items() if word != base and zipf.get(word, 0) >= 3]
    if language == "en":
        listed = wordnet(corpora, language)
        words = [
            word
            for word in inflected
            if word in listed and (lead(word) >= _LISTED_PLURAL or word.endswith("ics"))
        ]
        return sorted([*words, *_plural_phrases(listed, bases)])
    words = [
        word
        for word in inflected
        if lead(word) >= _USUALLY_PLURAL and _is_plural_noun(word, bases[word], corpora, language)
    ]
    endings = _ALSO_PLURAL.get(language, ())
    # Only Dutch forms compounds with these: "abandonnées" is none.
    also = [word for word in zipf if word.endswith(endings)] if language == "nl" else endings
    return sorted({*words, *also})


def _is_plural_noun(word: str, base: str, corpora: Path, language: str) -> bool:
    if language == "de":
        plural = any(word in noun.plurals for noun in german.nouns().get(base, ()))
        return plural and word not in verbs(language)
    if language == "nl" and lemmas(language).get(word) in verbs(language):
        return False  # its frequency is mostly the verb's
    return word.endswith(("s", "x", "en")) and "NOUN" in wordnet(corpora, language).get(base, ())


def _plural_phrases(listed: dict[str, set[str]], bases: dict[str, str]) -> list[str]:
    """The phrases that WordNet lists in the plural alone: "public relations"."""
    found = []
    for phrase, tags in listed.items():
        start, _, head = phrase.rpartition(" ")
        plural = start and "of" not in start.split() and bases.get(head, head) != head
        if plural and "NOUN" in tags and phrase.islower():
            found += [phrase] if f"{start} {bases[head]}" not in listed else []
    return found


def english_verbs(corpora: Path) -> list[str]:
    """The common verbs that are also nouns, which a tagger may take for those."""
    return sorted(
        word
        for word, tags in wordnet(corpora, "en").items()
        if {"NOUN", "VERB"} <= tags and zipfs("en").get(word, 0) >= 3
    )
