"""All that a term's page shows: its counts, ranks, contexts, neighbours and entries."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict

from termloom.glossary import status_of
from termloom.glossary.adopting import offered
from termloom.glossary.entries import Entry
from termloom.glossary.learning import signals_of
from termloom.glossary.snapshot import Glossary
from termloom.methods.terms.tables import REFERENCE_FREQUENCY
from termloom.store import details, terms, translations
from termloom.store.entries import as_json
from termloom.store.lists import read_collocates
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.review_log import read_glossary
from termloom.text.keys import concept

CONTEXTS = 10
COLLOCATES = 12


def read_term(uri: str, corpus_name: str, key: str, run_id: str | None = None) -> Document:
    """`key` may also be a spelling, or belong to an entry that the run does not list."""

    def read(run: Document) -> Document:
        glossary = read_glossary(database, run)
        if not (entries := glossary.find(key)):
            raise terms.NoTermsError("this run has no such term; search for it, or add it")
        own = glossary.key(entries[0], near=key)
        # An unlisted entry may have been listed by earlier runs, under its headword's concept.
        name = (
            concept(own)
            if glossary.terms(entries[0])
            else next(iter(glossary.held(entries[0])), own)
        )
        row = details.candidates(database, run["_id"], [name]).get(name)
        ((about, contexts),) = details.described(database, run, [name], CONTEXTS)
        return {
            "run_id": run["_id"],
            "key": own,
            "row": row,
            "status": status_of(map(glossary.status, entries)),
            "entries": [as_json(glossary, entry) for entry in entries],
            "definitions": {
                entry.id: list(map(asdict, offered(glossary, entry))) for entry in entries
            },
            "other_senses": _other_senses(glossary, entries[0]),
            "part_of_speech": about.get("part_of_speech", "noun"),
            **_scores(database, run, own),
            "containers": about.get("containers", 0),
            "longer": _related(database, glossary, run, about.get("longer") or ()),
            "shorter": _related(database, glossary, run, details.shorter_concepts(own)),
            "collocates": _collocates(uri, corpus_name, entries[0].headword),
            "history": details.history(database, name),
            "examples": [asdict(context) for context in contexts],
            **translations.with_sentences(database, run, own, entries),
        }

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, run_id, read)


def _scores(database: Database, run: Document, key: str) -> Document:
    """The `scores` under each metric, and the `signals` of the first metric that has any."""
    found: Document = {"scores": {}, "signals": {}, "explained": None}
    for metric in run["metrics"]:
        fields = ["rank", "score", "normalized", REFERENCE_FREQUENCY, *signals_of(metric)]
        if row := details.ranked(database, run["_id"], metric, [key], fields).get(key):
            signals = {name: row.pop(name) for name in signals_of(metric) if name in row}
            found["scores"][metric] = row
            if signals and not found["signals"]:
                found |= {"signals": signals, "explained": metric}
    return found


def _other_senses(glossary: Glossary, entry: Entry) -> list[Document]:
    return [as_json(glossary, glossary.shown(other)) for other in glossary.other_senses(entry)]


def _related(
    database: Database, glossary: Glossary, run: Document, concepts: Iterable[str]
) -> list[Document]:
    rows = details.candidates(database, run["_id"], concepts).values()
    return [
        {name: row[name] for name in ("term", "headword", "key", "frequency")}
        | {"status": glossary.term_status(row["key"])}
        for row in sorted(rows, key=lambda row: (-row["frequency"], row["term"]))
    ]


def _collocates(uri: str, corpus_name: str, headword: str) -> list[Document] | None:
    """Words before the term's first word and after its last. None if the run stored no pairs."""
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
