"""The entry that a ranked term starts as: a singular headword, then its other spellings."""

import re
from collections.abc import Sequence
from os.path import commonprefix

import polars as pl
from xxhash import xxh3_64_hexdigest

from termloom.glossary import MAX_VARIANTS
from termloom.glossary.entries import Entry, Variant
from termloom.glossary.ranked import Row
from termloom.text.keys import concept
from termloom.text.languages import find_language
from termloom.text.lexicon import folded, shipped_lexicon

# An "x" is added while a stored entry, which has since left the term, has the id.
DRAFT_ID = re.compile("([0-9a-f]{16})x*")
_WORD = re.compile(r"[^\W\d_]+")
# In these languages only a phrase's head noun is inflected. It is the last word before any link.
_HEAD_LAST = {"en": " of ", "nl": " van "}


def draft_id(name: str) -> str:
    """A draft's id comes from its concept, so that every export gives it the same one."""
    return xxh3_64_hexdigest(name.encode())


def draft_entries(rows: Sequence[Row], language: str) -> list[Entry]:
    seen = {word for row in rows for text in row["variants"] for word in _WORD.findall(text)}
    # A headword may be put in lower case. Its singular must not depend on the other rows.
    words = list(seen | {word.lower() for word in seen})
    lower = folded(pl.Series(words, dtype=pl.String))
    stems = shipped_lexicon(language).uninflected(lower)
    singulars = {
        word: _cased_like(word, stem)
        for word, plain, stem in zip(words, lower, stems, strict=True)
        if plain != stem and not word.isupper()
    }
    return [_draft(row, _headword(row["variants"], singulars, language), language) for row in rows]


def _draft(row: Row, headword: str, language: str) -> Entry:
    key = row["key"]
    # By lower case, since a capital at the start of a sentence or in a title makes no variant.
    variants = {headword.lower(): Variant(headword, language, "preferred", key=key)}
    for acronym, texts in ((True, row["acronyms"]), (False, row["variants"])):
        for text in texts:
            if text.lower() not in variants:
                variants[text.lower()] = Variant(text, language, acronym=acronym, key=key)
    return Entry(draft_id(concept(key)), tuple(variants.values())[:MAX_VARIANTS])


def _headword(spellings: Sequence[str], singulars: dict[str, str], language: str) -> str:
    commonest = _as_in_running_text(spellings, language)
    if language not in _HEAD_LAST:
        # The words of a phrase must agree, so choose among the spellings that the text has.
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
    """The commonest spelling, in lower case if its capitals come from a heading or sentence."""
    commonest = spellings[0]
    if " " not in commonest or find_language(language).capital_nouns:
        return commonest
    from_heading = commonest[1:].islower() or commonest.isupper()
    return commonest.lower() if from_heading and any(map(str.islower, spellings)) else commonest


def _cased_like(word: str, stem: str) -> str:
    shared = len(commonprefix([word.lower(), stem]))  # noqa: RUF071
    return word[:shared] + stem[shared:]
