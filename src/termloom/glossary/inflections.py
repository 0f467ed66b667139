"""Telling another spelling of a term from a mere plural, case or possessive."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import polars as pl

from termloom.glossary.entries import Entry, Variant
from termloom.text.dictionary_forms.parts import base_forms
from termloom.text.lexicon import shipped_lexicon

_FEW_WORDS = 100
_WORD = re.compile(r"[^\W\d_]+")
_POSSESSIVE = re.compile(r"['’]s\b|(?<=s)['’](?= |$)")


def spelling_groups(texts: Sequence[str], language: str) -> dict[str, str]:
    """For each text, a name that it shares with those that differ only in inflection or case."""
    bare = [_POSSESSIVE.sub("", text) for text in texts]
    words = frozenset(word for text in bare for word in _WORD.findall(text))
    bases = (_remembered_bases if len(words) <= _FEW_WORDS else _bases)(words, language)
    return {
        text: _WORD.sub(lambda word: bases[word[0]], plain).replace("’", "'")
        for text, plain in zip(texts, bare, strict=True)
    }


def _bases(words: frozenset[str], language: str) -> dict[str, str]:
    listed = pl.Series(list(words), dtype=pl.String)
    found = base_forms(listed, shipped_lexicon(language))
    return dict(zip(listed, found.str.to_lowercase(), strict=True))


# A look-up has a fixed cost, and the same few entries are asked for again and again.
_remembered_bases = lru_cache(maxsize=512)(_bases)


def without_inflections(entries: Sequence[Entry], language: str) -> list[Entry]:
    """The entries with one form of each spelling that the corpus supplied.

    Whatever a person typed or chose a usage for stays.
    """
    varied = (entry for entry in entries if len(entry.variants) > 1)
    texts = {variant.text for entry in varied for variant in entry.in_language(language)}
    groups = spelling_groups(list(texts), language)
    return [_pruned(entry, language, groups) if entry.variants[1:] else entry for entry in entries]


def _pruned(entry: Entry, language: str, groups: dict[str, str]) -> Entry:
    def is_found(variant: Variant) -> bool:
        return bool(variant.key) and not variant.by and variant is not entry.variants[0]

    def is_inflected(variant: Variant) -> bool:
        return variant.text.lower() != groups[variant.text]

    own = entry.in_language(language)
    taken = {groups[variant.text] for variant in own if not is_found(variant)}
    dropped = set()
    for variant in sorted(filter(is_found, own), key=is_inflected):
        if groups[variant.text] in taken:
            dropped.add(variant)
        taken.add(groups[variant.text])
    return replace(entry, variants=tuple(v for v in entry.variants if v not in dropped))
