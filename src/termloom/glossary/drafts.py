"""The entry that a ranked term starts as: a singular headword, then its other spellings."""

import re
from collections.abc import Mapping, Sequence
from os.path import commonprefix
from typing import Any

import polars as pl
from xxhash import xxh3_64_hexdigest

from termloom.glossary import MAX_FORMS, Entry, Form, distinct
from termloom.text.keys import concept
from termloom.text.languages import find_language
from termloom.text.lexicon import folded, shipped_lexicon

_WORD = re.compile(r"[^\W\d_]+")
# Here a phrase's head is last, and its other words do not change with it.
_HEAD_LAST = {"en": " of ", "nl": " van "}


def draft_entries(rows: Sequence[Mapping[str, Any]], language: str) -> list[Entry]:
    words = list({word for row in rows for text in row["variants"] for word in _WORD.findall(text)})
    lower = folded(pl.Series(words, dtype=pl.String))
    stems = shipped_lexicon(language).uninflected(lower)
    singulars = {
        word: _cased_like(word, stem)
        for word, plain, stem in zip(words, lower, stems, strict=True)
        if plain != stem and not word.isupper()
    }
    return [_draft(row, _headword(row["variants"], singulars, language)) for row in rows]


def _draft(row: Mapping[str, Any], headword: str) -> Entry:
    key = row["key"]
    # A capital at the start of a sentence or in a title makes no variant.
    spellings: dict[str, str] = {}
    for text in (headword, *row["variants"]):
        spellings.setdefault(text.lower(), text)
    forms = [
        Form(headword, "preferred", key=key),
        *(Form(text, acronym=True) for text in row["acronyms"]),
        *(Form(text, key=key) for text in spellings.values()),
    ]
    return Entry(xxh3_64_hexdigest(concept(key).encode()), distinct(forms)[:MAX_FORMS])


def _headword(spellings: Sequence[str], singulars: dict[str, str], language: str) -> str:
    commonest = _as_in_running_text(spellings, language)
    if language not in _HEAD_LAST:
        # The words must agree, so only a spelling that the text has is safe.
        alike = [text for text in spellings if text[:1].isupper() == commonest[:1].isupper()]
        return min(alike, key=lambda text: sum(word in singulars for word in _WORD.findall(text)))
    phrase, link, rest = commonest.partition(_HEAD_LAST[language])
    head = re.search(rf"{_WORD.pattern}$", phrase)
    if head is None or head[0] not in singulars:
        return commonest
    singular = phrase[: head.start()] + singulars[head[0]] + link + rest
    is_common = head.start() == 0 and any(map(str.islower, spellings))
    is_name = head[0].istitle() and not is_common  # "United Nations", "Siemens"
    return commonest if is_name and singular not in spellings else singular


def _as_in_running_text(spellings: Sequence[str], language: str) -> str:
    """The commonest spelling, less the capitals that a phrase owes to headings and sentences."""
    commonest = spellings[0]
    if " " not in commonest or find_language(language).capital_nouns:
        return commonest
    from_heading = commonest[1:].islower() or commonest.isupper()
    return commonest.lower() if from_heading and any(map(str.islower, spellings)) else commonest


def _cased_like(word: str, stem: str) -> str:
    shared = len(commonprefix([word.lower(), stem]))  # noqa: RUF071
    return word[:shared] + stem[shared:]
