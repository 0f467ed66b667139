"""Finding the ranked terms that an entry is about.

Links are never stored. They are worked out from an entry's spellings for each run, so an entry
follows its term when a change of settings, model or key rule gives that term another key.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import polars as pl

from termloom.glossary import differ_by_capitals
from termloom.glossary.drafts import draft_entries
from termloom.glossary.entries import Entry, Variant
from termloom.glossary.ranked import RankedTerms
from termloom.methods.word_lists import term_keys
from termloom.text.keys import concept
from termloom.text.languages import find_language
from termloom.text.search_words import words_of


@dataclass(frozen=True)
class ListedTerm:
    key: str
    commonest: str  # of its spellings
    spellings: frozenset[str]
    frequency: int
    draft: Entry


def naming_variants(entry: Entry) -> list[Variant]:
    """The variants that link an entry to ranked terms.

    An acronym does not, since it can stand for many terms. Nor does a word that was typed only
    to warn against it: that word may be a good term for something else.
    """
    named = [
        variant
        for variant in entry.in_language(entry.language)
        if not variant.acronym and (variant.key or variant.usage != "deprecated")
    ]
    return named or [entry.variants[0]]


class Linker:
    """Looks spellings up in one run. A run never changes, so every answer is remembered."""

    def __init__(self, terms: RankedTerms) -> None:
        self.terms = terms
        self._listed: dict[str, ListedTerm | None] = {}  # by concept
        self._concepts: dict[str, str] = {}  # by spelling, under today's key rule
        self._long_forms: dict[str, str] = {}  # the concept that an acronym stands for
        self._parts_of_speech: dict[str, str] = {}  # by key
        self._words: dict[str, str] = {}  # by spelling, for search

    def load(self, variants: Iterable[Variant]) -> None:
        """Look many variants up at once, which is far quicker than one by one."""
        variants = list(variants)
        self.load_concepts(concept(variant.key) for variant in variants if variant.key)
        texts = list({variant.text for variant in variants if variant.text not in self._concepts})
        if not texts:
            return
        keys = term_keys(pl.Series(texts), find_language(self.terms.language))
        concepts = {text: concept(key) or text for text, key in zip(texts, keys, strict=True)}
        self.load_concepts(concepts.values())
        self._load_acronyms([text for text in texts if not self._listed[concepts[text]]])
        # Last, because another thread takes a spelling that it finds here as fully loaded.
        self._concepts.update(concepts)

    def load_concepts(self, concepts: Iterable[str]) -> None:
        if not (wanted := {name for name in concepts if name not in self._listed}):
            return
        rows = self.terms.by_concept(wanted)
        found: dict[str, ListedTerm | None] = dict.fromkeys(wanted)
        drafts = draft_entries(list(rows.values()), self.terms.language) if rows else []
        for (name, row), draft in zip(rows.items(), drafts, strict=True):
            spellings = frozenset([draft.headword, *row["variants"]])
            found[name] = ListedTerm(row["key"], row["term"], spellings, row["frequency"], draft)
        self._listed.update(found)

    def listed(self, name: str) -> ListedTerm | None:
        if name not in self._listed:
            self.load_concepts([name])
        return self._listed[name]

    def concept_of(self, variant: Variant) -> str:
        """The concept that the variant belongs to, whether or not the run lists it."""
        text = variant.text
        if variant.key:
            # The stored key may now belong to another term, so the spelling must confirm it.
            stored = concept(variant.key)
            if (term := self.listed(stored)) and text in term.spellings:
                return stored
        if text not in self._concepts:
            self.load([variant])
        name = self._concepts[text]
        if term := self._listed[name]:
            # "mW" has the key of "MW", so it needs a concept that no ranked term has.
            return f"~{text}" if differ_by_capitals(text, term.commonest) else name
        return name if variant.sense else self._long_forms.get(text, name)

    def senses(self, entry: Entry) -> dict[str, int]:
        """The concepts that the entry is about, each with the entry's sense of it."""
        found: dict[str, int] = {}
        for variant in naming_variants(entry):
            name = self.concept_of(variant)
            found[name] = min(variant.sense, found.get(name, variant.sense))
        return found

    def is_acronym(self, variant: Variant) -> bool:
        """Whether the run counts this spelling only as the acronym of a longer term."""
        self.load([variant])
        return variant.text in self._long_forms

    def parts_of_speech(self, keys: Iterable[str]) -> Mapping[str, str]:
        if new := list({key for key in keys if key not in self._parts_of_speech}):
            found = (described.part_of_speech for described in self.terms.describe(new, 0))
            self._parts_of_speech.update(zip(new, found, strict=True))
        return self._parts_of_speech

    def search_words(self, texts: Iterable[str]) -> dict[str, str]:
        """The words by which each text is found, each with a space before it."""
        if new := list({text for text in texts if text not in self._words}):
            words = words_of(pl.Series(new)).list.join(" ")
            self._words.update(zip(new, " " + words, strict=True))
        return self._words

    def _load_acronyms(self, texts: list[str]) -> None:
        meanings: dict[str, list[str]] = {text: [] for text in texts}
        for row in self.terms.with_acronyms(texts) if texts else ():
            for text in meanings.keys() & row["acronyms"]:
                meanings[text].append(concept(row["key"]))
        unambiguous = {text: names[0] for text, names in meanings.items() if len(names) == 1}
        self.load_concepts(unambiguous.values())
        self._long_forms.update(unambiguous)
