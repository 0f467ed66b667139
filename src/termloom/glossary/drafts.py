"""The entry that a ranked term starts as: its headword, then its acronyms and other spellings."""

import re
from collections.abc import Sequence

import polars as pl
from xxhash import xxh3_64_hexdigest

from termloom.glossary import MAX_VARIANTS
from termloom.glossary.entries import Entry, Variant
from termloom.glossary.inflections import spelling_groups
from termloom.glossary.ranked import Row
from termloom.text.dictionary_forms import dictionary_forms
from termloom.text.keys import concept
from termloom.text.languages import find_language

# A draft's id is a hash. If a stored entry that no longer holds the term has that id, an "x" is
# appended until the id is free.
DRAFT_ID = re.compile("([0-9a-f]{16})x*")


def draft_id(name: str) -> str:
    """A draft's id comes from its concept, so that every export gives it the same one."""
    return xxh3_64_hexdigest(name.encode())


def draft_entries(rows: Sequence[Row], language: str) -> list[Entry]:
    varied = (row for row in rows if row["acronyms"] or len(row["variants"]) > 1)
    texts = list(
        {text for row in varied for text in (_headword(row), *row["variants"], *row["acronyms"])}
    )
    groups = spelling_groups(texts, language)
    inflected = [
        text
        for row in rows
        for text in (*row["variants"], *row["acronyms"])
        if groups.get(text) not in (None, text.lower(), groups.get(_headword(row)))
    ]
    singulars = _singulars(inflected, language) if inflected else {}
    return [_draft(row, language, groups, singulars) for row in rows]


def _headword(row: Row) -> str:
    return row.get("headword") or row["term"]


def _singulars(texts: list[str], code: str) -> dict[str, str]:
    phrases = pl.DataFrame({"text": texts}, {"text": pl.String})
    # With no tags at hand, a first word in lower case is taken for an adjective where nouns
    # have capitals.
    language = find_language(code)
    adjective = pl.col("text").str.contains(r"^\p{Ll}\S* ") & language.capital_nouns
    unknown = dict.fromkeys(("common_noun", "countable", "maybe_neuter", "neuter"), False)
    phrases = phrases.with_columns(adjective=adjective, **unknown, m=0, f=0, n=0)
    forms = dictionary_forms(phrases, language)
    return {text: form for text, form in zip(texts, forms["singular"], strict=True) if form}


def _draft(row: Row, language: str, groups: dict[str, str], singulars: dict[str, str]) -> Entry:
    key, headword = row["key"], _headword(row)
    # By lower case, since a capital at the start of a sentence or in a title makes no variant.
    variants = {headword.lower(): Variant(headword, language, "preferred", key=key)}
    for acronym, texts in ((True, row["acronyms"]), (False, row["variants"])):
        # A termbase lists another spelling in its dictionary form, which the text may lack.
        others = (text for text in texts if groups.get(text) != groups.get(headword))
        for text in (*(singulars.get(text, text) for text in others), *texts):
            if text.lower() not in variants:
                variants[text.lower()] = Variant(text, language, acronym=acronym, key=key)
    return Entry(draft_id(concept(key)), tuple(variants.values())[:MAX_VARIANTS])
