"""Words that have only one tag in dictionaries, so the tagger need not guess from their suffix."""

import re
from pathlib import Path

from dictionaries import lemmas, paradigms, verbs, wordnet, zipfs

_RAREST = 1.8
# Verb forms that are often adjectives or nouns too.
_PARTICIPLE = {
    "fr": r"(?:é|i|u|is|it|rt|nt)e?s?$",
    "es": r"(?:[aií]d|t|ch|s)[oa]s?$|ntes?$",
    "nl": r"^(?:\w*ge|be|ver|ont|her|er|over|onder)\w+(?:[dt]e?|en)$|nde?$|en$",
}
# A noun with such an ending may be a form of the verb with its stem.
_PERSON = {"fr": r"(?:es?|ent|ant|ons|ions|is|it)$", "es": r"(?:o|as?|es?)$", "nl": r"(?:en|t)?$"}


def sure_tags(corpora: Path, language: str) -> dict[str, str]:
    if language == "de":
        return {}  # German capitals and endings already show a word's tag
    classes = _english if language == "en" else _inflected
    words = (word for word, zipf in zipfs(language).items() if zipf >= _RAREST and len(word) > 3)
    found = ((word, classes(word, corpora, language)) for word in words if word.isalpha())
    sure = {word: min(tags) for word, tags in found if len(tags) == 1}
    return sure | _names(corpora) if language == "en" else sure


def _names(corpora: Path) -> dict[str, str]:
    classes = wordnet(corpora, "en")
    return {
        word: "PROPN"
        for word, tags in classes.items()
        if word.istitle() and word.isalpha() and tags == {"NOUN"} and len(word) > 3
        if zipfs("en").get(word.lower(), 0) >= 3.2
        if not {word.lower(), word.lower()[:-1]} & classes.keys()
    }


def _english(word: str, corpora: Path, language: str) -> set[str]:
    classes = wordnet(corpora, language)
    if word.endswith(("ing", "ed")):
        return set()
    tags = set(classes.get(word, ()))
    lemma = lemmas(language).get(word, word)
    if lemma != word:
        if not word.endswith("s"):
            return set()
        tags |= classes.get(lemma, set()) - {"ADJ", "ADV"}
    # Technical writing makes nouns of verbs, and WordNet lacks them.
    return tags if "VERB" not in tags else set()


def _inflected(word: str, corpora: Path, language: str) -> set[str]:
    classes = wordnet(corpora, language)
    lemma = lemmas(language).get(word)
    if lemma is None or not lemma.islower():
        return set()
    listed = classes.get(word, set()) | classes.get(word.removesuffix("s"), set())
    if lemma in verbs(language):
        return set() if re.search(_PARTICIPLE[language], word) else listed | {"VERB"}
    tags = listed | classes.get(lemma, set())
    plural = language == "nl" and word.endswith("en") and "NOUN" in tags
    if _agrees(lemma, language) and not plural:
        tags.add("ADJ")
    elif not tags and len(paradigms(language)[lemma]) > 1 and language == "nl":
        tags.add("NOUN")
    stem = re.sub(_PERSON[language], "", word, count=1)
    if any(stem + ending in verbs(language) for ending in ("ar", "er", "ir", "re", "en")):
        tags |= {"VERB", "NOUN"}
    return tags


def _agrees(lemma: str, language: str) -> bool:
    """Whether a lemma has the forms of an adjective."""
    ending = {"fr": ("e", "es"), "es": ("a", "as"), "nl": ("e",)}[language]
    return not lemma.endswith(ending) and any(
        form.endswith(ending) and not form.endswith("je") for form in paradigms(language)[lemma]
    )
