"""Exporting the glossary of a stored corpus."""

from collections.abc import Iterator
from itertools import islice
from typing import IO

from termloom.glossary import Heading
from termloom.glossary.articles import Article, articles
from termloom.glossary.writing import write_glossary
from termloom.store import terms
from termloom.store.mongo import Document, open_corpus
from termloom.store.ranked_terms import PAGE_ROWS, RunTerms
from termloom.store.review_log import read_glossary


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
        page_rows, count = min(top or PAGE_ROWS, PAGE_ROWS), 0
        ranking = RunTerms(database, run, terms.chosen_metric(run, metric), page_rows)
        found = articles(read_glossary(database, run), ranking, accepted=accepted)

        def counted() -> Iterator[Article]:
            nonlocal count
            for article in islice(found, top):
                count += 1
                yield article

        file.seek(0)
        file.truncate()
        heading = Heading(corpus_name, run["language"], corpus_name if subject is None else subject)
        write_glossary(counted(), heading, format, file)
        if not count:  # an empty TBX file would be invalid
            raise terms.NoTermsError(
                "no term is accepted yet; review some, or export all terms"
                if accepted
                else "this run found no terms; add documents and refresh"
            )
        return count

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, None, write)
