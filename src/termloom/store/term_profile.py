"""All that is known of one term."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict

from termloom.glossary import status_of
from termloom.methods.terms.metrics.termhood import SIGNALS
from termloom.store import details, terms
from termloom.store.entries import entries_of, statuses, stored_entries
from termloom.store.lists import read_collocates
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.review_links import concepts_of
from termloom.store.review_log import settle
from termloom.text.keys import concept

EXAMPLES = 10
COLLOCATES = 12


def read_term(uri: str, corpus_name: str, key: str, run_id: str | None = None) -> Document:
    """`key` may also be a spelling, or belong to an entry that the run does not list."""

    def read(run: Document) -> Document:
        settle(database)
        name = concept(key)
        if not (entries := entries_of(database, run, [name])[name]):
            (name,) = concepts_of([key], run["language"])
            entries = entries_of(database, run, [name])[name]
        if not entries:
            raise terms.NoTermsError("this run has no such term; search for it, or add it")
        row = details.candidates(database, run["_id"], [name]).get(name)
        stored = {found["_id"]: found for found in stored_entries(database, [name])[name]}
        ((about, examples),) = details.described(database, run, [name], EXAMPLES)
        own = row["key"] if row else key
        scores = {
            metric: found[own]
            for metric in run["metrics"]
            if (found := details.ranked(database, run["_id"], metric, [own], _SCORES))
        }
        termhood = scores.get("termhood", {})
        return {
            "run_id": run["_id"],
            "key": own,
            "row": row,
            "status": status_of(entry.status for entry in entries),
            "entries": [
                asdict(entry)
                | {"status": entry.status}
                | {field: stored.get(entry.id, {}).get(field) for field in _STAMPS}
                for entry in entries
            ],
            "part_of_speech": about.get("part_of_speech", "noun"),
            "signals": {name: termhood.pop(name) for name in SIGNALS if name in termhood},
            "scores": scores,
            "containers": about.get("containers", 0),
            "longer": _related(database, run, about.get("longer") or ()),
            "shorter": _related(database, run, details.shorter_concepts(own)),
            "collocates": _collocates(uri, corpus_name, entries[0].headword),
            "history": details.history(database, name),
            "examples": [asdict(example) for example in examples],
        }

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, run_id, read)


_SCORES = ["rank", "score", "normalized", *SIGNALS]
_STAMPS = ("changed_by", "changed_at")


def _related(database: Database, run: Document, concepts: Iterable[str]) -> list[Document]:
    rows = list(details.candidates(database, run["_id"], concepts).values())
    status = statuses(database, [row["key"] for row in rows])
    return [
        {name: row[name] for name in ("term", "key", "frequency")} | {"status": status[row["key"]]}
        for row in sorted(rows, key=lambda row: (-row["frequency"], row["term"]))
    ]


def _collocates(uri: str, corpus_name: str, headword: str) -> list[Document] | None:
    """The pairs to the left of its first word and the right of its last. None if none are kept."""
    words = headword.split()
    with suppress(terms.NoTermsError):
        return [
            row
            for word, side in ((words[0], "left"), (words[-1], "right"))
            for row in read_collocates(
                uri, corpus_name, word, direction=side, limit=COLLOCATES // 2
            ).rows
        ]
    return None
