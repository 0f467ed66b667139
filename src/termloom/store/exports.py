"""Exporting the glossary of a stored corpus."""

from itertools import chain, islice
from typing import IO

from termloom.errors import UsageError
from termloom.glossary import Heading
from termloom.glossary.articles import articles
from termloom.glossary.writing import write_glossary
from termloom.store import terms
from termloom.store.mongo import Document, open_corpus
from termloom.store.ranked_terms import PAGE_ROWS, RunTerms
from termloom.store.review_log import read_glossary
from termloom.text.language_names import language_code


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
    target: str | None = None,
) -> int:
    """Write to a file that can be rewound, and return the number of entries."""

    def write(run: Document) -> int:
        page_rows = min(top or PAGE_ROWS, PAGE_ROWS)
        ranking = RunTerms(database, run, terms.chosen_metric(run, metric), page_rows)
        glossary = read_glossary(database, run)
        found = islice(articles(glossary, ranking, accepted=accepted), top)
        if not (first := next(found, None)):  # an empty TBX file would be invalid
            raise terms.NoTermsError(
                "no term is accepted yet; review some, or export all terms"
                if accepted
                else "this run found no terms; add documents and refresh"
            )
        file.seek(0)
        file.truncate()
        field = corpus_name if subject is None else subject
        second = _other_language(target, run["language"]) if target else glossary.target
        heading = Heading(corpus_name, run["language"], field, second)
        return write_glossary(chain([first], found), heading, format, file)

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, None, write)


def _other_language(name: str, own: str) -> str:
    if (code := language_code(name)) in (None, own):
        raise UsageError(f"{name!r} is no other language than {own}; give a code such as de")
    return str(code)
