"""Finding the terms of the published run that a reviewed entry is about."""

from collections.abc import Sequence

import polars as pl

from termloom.glossary import Entry, Form
from termloom.methods.word_lists import term_keys
from termloom.store import details, runs
from termloom.store.mongo import Database, Document
from termloom.store.results import HAS_ACRONYMS
from termloom.text.keys import concept
from termloom.text.languages import find_language


def published(database: Database) -> Document:
    """The record of the published run, or a stand-in before the first."""
    return runs.published_record(database) or {"_id": None, "language": "en"}


def concepts_of(texts: Sequence[str], language: str) -> list[str]:
    """The concept of each spelling by today's key rule."""
    if not texts:
        return []
    keys = term_keys(pl.Series(texts, dtype=pl.String), find_language(language))
    return [concept(key) or text for key, text in zip(keys, texts, strict=True)]


def link(database: Database, run: Document, entries: Sequence[Entry]) -> list[Document]:
    """Each entry's `concepts`, and the `keys` of those that the run lists."""
    forms = [form for entry in entries for form in (*_naming(entry.forms), *_naming(entry.origin))]
    texts = list({form.text for form in forms})
    today = dict(zip(texts, concepts_of(texts, run["language"]), strict=True))
    stored = [concept(form.key) for form in forms if form.key]
    rows = details.candidates(database, run["_id"], [*today.values(), *stored])
    long_forms = _long_forms(database, run, [text for text in texts if today[text] not in rows])
    rows |= {row["concept"]: row for row in long_forms.values()}

    def place(form: Form) -> str:
        # An old key may belong to another term now, so the spelling must vouch for it.
        old = concept(form.key or "")
        if form.text in rows.get(old, {}).get("variants", ()):
            return old
        return long_forms[form.text]["concept"] if form.text in long_forms else today[form.text]

    links = []
    for entry in entries:
        taken = set(map(place, _naming(entry.origin)))
        # No key has "~" before a word, so such a concept is the entry's alone.
        own = (
            f"~{concept(f.text)}" if place(f) in taken else place(f) for f in _naming(entry.forms)
        )
        concepts = list(dict.fromkeys(own))
        keys = [rows[name]["key"] for name in concepts if name in rows]
        links.append({"run_id": run["_id"], "concepts": concepts, "keys": keys})
    return links


def _naming(forms: list[Form]) -> list[Form]:
    """An acronym may mean much, and a mere warning against a word is no decision on it."""
    named = [f for f in forms if not f.acronym and (f.key or f.usage != "deprecated")]
    return named or forms[:1]


def _long_forms(database: Database, run: Document, texts: list[str]) -> Document:
    """The terms that these spellings now count with, as acronyms of one term alone."""
    if not texts or run["_id"] is None:
        return {}
    meanings: dict[str, list[Document]] = {text: [] for text in texts}
    query = {"acronyms": {"$in": texts}, **HAS_ACRONYMS}
    for row in runs.collection(database, run["_id"], "candidates").find(query):
        for text in meanings.keys() & row["acronyms"]:
            meanings[text].append(row)
    return {text: rows[0] for text, rows in meanings.items() if len(rows) == 1}
