"""Reading a run's translations: for the rows of a list, for a search, and with their sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

import polars as pl
from pymongo import IndexModel

from termloom.glossary.entries import Entry
from termloom.glossary.ranked import FoundTranslation
from termloom.glossary.translations import Translation, translations_of
from termloom.methods.terms.contexts import REACH
from termloom.store import details, runs
from termloom.store.mongo import Database, Document
from termloom.store.passages import MissingPassageError
from termloom.store.results import KEY_INDEX, SEARCH_INDEX, Layout
from termloom.store.search import COUNTED, searched
from termloom.store.views import TRANSLATIONS

UNITS = "units"
INCONSISTENT = {"inconsistent": True}
# With the key in the index, the inconsistent terms are listed without reading their rows.
INCONSISTENT_INDEX = [("inconsistent", 1), ("key", 1)]


def _search_text() -> pl.Expr:
    each = pl.element().struct
    texts = pl.concat_list(each["headword"], each["variants"], each["acronyms"]).list.join(" ")
    return pl.col("translations").list.eval(texts).list.join(" ")


# The concordance looks a unit up by its place in a passage.
UNIT_LAYOUT = Layout([IndexModel(["doc", "part", "offset"])])
TRANSLATION_LAYOUT = Layout(
    [
        IndexModel(KEY_INDEX),
        IndexModel(SEARCH_INDEX),
        IndexModel(INCONSISTENT_INDEX, partialFilterExpression=INCONSISTENT),
    ],
    _search_text(),
)


def target_of(run: Document) -> str | None:
    """The language into which the run translates, if it does."""
    return (run.get("translations") or {}).get("language")


def translated_rows(
    database: Database, run: Document, keys: Iterable[str], *more_fields: str
) -> Document:
    """By key, the `translations` and `inconsistent` of the terms that have a translation."""
    if not target_of(run):
        return {}
    fields = ["translations", "inconsistent", *more_fields]
    return details.ranked(database, run["_id"], TRANSLATIONS, keys, fields)


def found_in(run: Document, row: Document | None) -> list[FoundTranslation]:
    """From one of the `translated_rows`."""
    if not row:
        return []
    language = run["translations"]["language"]
    return [FoundTranslation.of(found, language) for found in row["translations"]]


def reviewed(run: Document, entry: Entry | None, row: Document | None) -> list[Document]:
    """A term's translations, from its entry and from its `row` of `translated_rows`."""
    return list(map(_as_json, translations_of(entry, found_in(run, row))))


def _as_json(translation: Translation) -> Document:
    """A translation as the pages and the API give it."""
    fields = asdict(translation)
    found = fields.pop("found") or asdict(FoundTranslation("", ""))
    return fields | {name: found[name] for name in ("spellings", "acronyms", "frequency", "score")}


def inconsistent_keys(database: Database, run: Document) -> list[str]:
    if not target_of(run):
        return []
    collection = runs.collection(database, run["_id"], TRANSLATIONS)
    found = collection.find(INCONSISTENT, {"_id": 0, "key": 1}, hint=INCONSISTENT_INDEX)
    return [row["key"] for row in found]


def keys_translated_as(database: Database, run: Document, text: str) -> tuple[list[str], bool]:
    """The commonest terms with a translation that matches a search, and whether there are more."""
    if not target_of(run):
        return [], False
    collection = runs.collection(database, run["_id"], TRANSLATIONS)
    found = searched(collection, text, {}, 0, COUNTED)
    rows = collection.find({"_id": {"$in": found.ranks}}, {"key": 1})
    return [row["key"] for row in rows], found.more or found.total > COUNTED


def with_sentences(
    database: Database, run: Document, key: str, entries: Sequence[Entry]
) -> Document:
    """The part of a term's page that is about its translations."""
    row = translated_rows(database, run, [key], "examples").get(key)
    found = found_in(run, row)
    places = dict(zip(found, row["examples"] if row else [], strict=True))
    wanted = [place["unit"] for own in places.values() for place in own]
    stored = runs.collection(database, run["_id"], UNITS).find({"_id": {"$in": wanted}})
    units = {unit["_id"]: unit for unit in stored}
    if len(units) < len(set(wanted)):
        raise MissingPassageError

    def shown(entry: Entry, translation: Translation) -> Document:
        own = places[translation.found] if translation.found else []
        examples = [_aligned(units[place["unit"]], place) for place in own]
        return _as_json(translation) | {"entry": entry.id, "examples": examples}

    return {
        "target": target_of(run),
        "inconsistent": bool(row and row["inconsistent"]),
        # If a run has joined the terms of several entries, the found ones go with the first.
        "translations": [
            shown(entry, translation)
            for entry in entries
            for translation in translations_of(entry, found if entry is entries[0] else ())
        ],
    }


def _aligned(unit: Document, place: Document) -> Document:
    return {
        "original": _cut(unit["text"], place["start"], place["end"]),
        "translation": _cut(unit["translation"], place["target_start"], place["target_end"]),
        "source": unit["source"],
    }


def _cut(text: str, start: int, end: int) -> Document:
    """One side of a unit, cut at the marked words. A long side is shortened around them."""
    before = "…" + text[start - REACH : start] if start > REACH else text[:start]
    after = text[end : end + REACH] + ("…" if len(text) > end + REACH else "")
    return {"before": before, "match": text[start:end], "after": after}
