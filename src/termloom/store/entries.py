"""Reading the glossary's entries."""

from dataclasses import asdict

from termloom.glossary import Status
from termloom.glossary.entries import Entry
from termloom.glossary.snapshot import Glossary
from termloom.store import runs, terms, translations
from termloom.store.mongo import Document, open_corpus
from termloom.store.review_log import read_glossary
from termloom.text.keys import concept


def read_entries(
    uri: str, corpus_name: str, status: Status | None, offset: int, limit: int, search: str = ""
) -> Document:
    """The `total` and a page of `entries`, in alphabetical order."""

    def read(run: Document) -> Document:
        glossary = read_glossary(database, run)
        found = [e for e in matching(glossary, run) if not status or glossary.status(e) == status]
        page = [glossary.shown(entry) for entry in found[offset : offset + limit]]
        stored = translations.translated_rows(database, run, map(glossary.key, page))
        return {
            "total": len(found),
            "any_accepted": any(glossary.status(e) == "accepted" for e in glossary.search()),
            "target": translations.target_of(run),
            "entries": [
                as_json(glossary, entry)
                | {
                    "translations": translations.reviewed(
                        run, entry, stored.get(glossary.key(entry))
                    )
                }
                for entry in page
            ],
        }

    def matching(glossary: Glossary, run: Document) -> list[Entry]:
        named = glossary.search(search)
        keys, _ = translations.keys_translated_as(database, run, search)
        if not keys:
            return named
        translated = (entry for key in keys for entry in glossary.holders(concept(key)))
        ids = {entry.id for entry in (*named, *translated)}
        return [entry for entry in glossary.search() if entry.id in ids]

    with open_corpus(uri, corpus_name) as database:
        if runs.pointer(database)["run_id"] is None:
            return {"total": 0, "any_accepted": False, "target": None, "entries": []}
        return terms.from_one_run(database, None, read)


def as_json(glossary: Glossary, entry: Entry) -> Document:
    """An entry as the pages and the API give it."""
    fields = asdict(entry)
    change = fields.pop("last_change") or {}
    return {
        "headword": entry.headword,
        "forms": fields.pop("variants"),
        **fields,
        "status": glossary.status(entry),
        "key": glossary.key(entry),
        "listed": bool(glossary.terms(entry)),
        "changed_by": change.get("name"),
        "changed_at": change.get("at"),
    }
