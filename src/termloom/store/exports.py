"""The published terms and the reviewed entries, put together as a glossary."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from termloom.glossary import Article, Entry, Heading, Status
from termloom.glossary.drafts import draft_entries
from termloom.glossary.writing import write_glossary
from termloom.store import details, runs, terms
from termloom.store.entries import stored_entries, taken_ids, with_conflicts, with_spellings
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.review_log import as_entry, settle
from termloom.text.keys import concept

_BATCH_ROWS = 2_000


def export(
    uri: str,
    corpus_name: str,
    format: str,
    file: IO[bytes],
    *,
    accepted: bool = False,
    metric: str | None = None,
    top: int | None = None,
    subject: str | None = None,
) -> int:
    """Write to a file that can be rewound, and return the number of entries."""

    def write(run: Document) -> int:
        name, count = terms.chosen_metric(run, metric), 0
        settle(database)
        if accepted:
            reviewed = _reviewed(database, run, name, {"status": "accepted"})
            articles: Iterator[Article] = (a for a in reviewed if a.status == "accepted")
        else:
            articles = _all(database, run, name, top)

        def counted() -> Iterator[Article]:
            nonlocal count
            for count, article in enumerate(islice(articles, top), 1):  # noqa: B007
                yield article

        file.seek(0)
        file.truncate()
        heading = Heading(corpus_name, run["language"], corpus_name if subject is None else subject)
        write_glossary(counted(), heading, format, file)
        if not count:  # and TBX must have an entry
            raise terms.NoTermsError(
                "no term is accepted yet; review some, or export all terms"
                if accepted
                else "this run found no terms; add documents and refresh"
            )
        return count

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, None, write)


def _all(database: Database, run: Document, metric: str, top: int | None) -> Iterator[Article]:
    """In rank order, then the entries that the metric does not list."""
    entries = _reviewed(database, run, metric, {"order": {"$type": "string"}})
    by_rank: dict[int | None, list[Article]] = {}
    for article in entries:
        by_rank.setdefault(article.rank, []).append(article)
    collection = runs.collection(database, run["_id"], metric)
    size = min(top or _BATCH_ROWS, _BATCH_ROWS)
    for offset in range(0, run["metrics"][metric]["rows"], size):
        rows = terms.page(collection, offset, size)
        stored = stored_entries(database, (concept(row["key"]) for row in rows))
        plain = [row for row in rows if not stored[concept(row["key"])]]
        drafts = _articles(
            database,
            run,
            [
                (entry, "undecided", [row])
                for entry, row in zip(draft_entries(plain, run["language"]), plain, strict=True)
            ],
        )
        taken = taken_ids(database, [article.entry.id for article in drafts])
        drafts = [
            replace(a, entry=replace(a.entry, id=f"{a.entry.id}-")) if a.entry.id in taken else a
            for a in drafts
        ]
        reviewed = chain.from_iterable(by_rank.get(row["rank"], ()) for row in rows)
        yield from sorted([*drafts, *reviewed], key=lambda article: article.rank or 0)
    yield from by_rank.get(None, ())


def _reviewed(database: Database, run: Document, metric: str, query: Document) -> list[Article]:
    articles: list[Article] = []
    cursor = database.review.find(query).sort("order")
    while batch := list(islice(cursor, _BATCH_ROWS)):
        keys = {key for stored in batch for key in stored["keys"]}
        rows = details.ranked(database, run["_id"], metric, keys, terms.TERMS)
        drafts = dict(zip(rows, draft_entries(list(rows.values()), run["language"]), strict=True))
        about = stored_entries(database, map(concept, rows))
        parts = []
        for stored in with_conflicts(database, batch):
            entry, own = as_entry(stored["entry"]), [key for key in stored["keys"] if key in rows]
            for key in own:
                if len(about[concept(key)]) == 1:
                    entry = with_spellings(entry, drafts[key])
            parts.append((entry, stored["status"], [rows[key] for key in own]))
        articles += _articles(database, run, parts)
    return sorted(articles, key=lambda article: (article.rank is None, article.rank))


def _articles(
    database: Database, run: Document, parts: list[tuple[Entry, Status, list[Document]]]
) -> list[Article]:
    keys = [rows[0]["key"] if rows else "" for _, _, rows in parts]
    return [
        Article(
            replace(entry, part_of_speech=entry.part_of_speech or found.get("part_of_speech", "")),
            status,
            min((row["rank"] for row in rows), default=None),
            sum(row["frequency"] for row in rows),
            examples,
        )
        for (entry, status, rows), (found, examples) in zip(
            parts, details.described(database, run, keys, 1), strict=True
        )
    ]
