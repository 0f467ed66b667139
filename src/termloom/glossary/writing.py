"""A glossary in each format that it can be exported in."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

import polars as pl

from termloom.glossary import Heading, row_formats
from termloom.glossary.articles import Article
from termloom.glossary.skos import as_skos
from termloom.glossary.tbx import ID_PREFIX, as_tbx

_LISTS = ("variants", "acronyms", "preferred", "deprecated")
_TEXTS = ("part_of_speech", "subject_field", "definition", "note", "example", "source")
COLUMNS = pl.Schema(
    {
        "term": pl.String(),
        "status": pl.String(),
        **dict.fromkeys(_LISTS, pl.List(pl.String)),
        **dict.fromkeys(_TEXTS, pl.String()),
        "rank": pl.Int64(),
        "frequency": pl.Int64(),
        "decided_by": pl.String(),
        "decided_at": pl.String(),
        "id": pl.String(),  # lets an import find the entry again
        **dict.fromkeys(["definition_source", "found_definition", "found_in"], pl.String()),
    }
)
TABLE_COLUMNS = ("rank", "term", "status", "frequency", "acronyms", "definition")


def write_glossary(
    articles: Iterable[Article], heading: Heading, format: str, file: IO[bytes]
) -> None:
    if format == "skos":
        file.writelines(text.encode() for text in as_skos(articles, heading))
    elif format in ("tbx", "martif"):
        pieces = as_tbx(articles, heading, martif=format == "martif")
        file.writelines(text.encode() for text in pieces)
    else:
        rows = pl.concat([COLUMNS.to_frame(), *_tables(iter(articles), heading)])
        if heading.chosen_subject:  # so that an import does not take it for something typed
            rows = rows.with_columns(default_subject=pl.lit(heading.chosen_subject))
        row_formats.write_rows(
            rows.select(TABLE_COLUMNS) if format == "table" else rows, format, file
        )


def _tables(articles: Iterator[Article], heading: Heading) -> Iterator[pl.DataFrame]:
    while rows := [as_row(article, heading) for article in islice(articles, 10_000)]:
        yield pl.DataFrame(rows, COLUMNS)


def as_row(article: Article, heading: Heading) -> dict[str, Any]:
    entry, others = article.entry, article.entry.in_language(article.entry.language)[1:]
    example = next(iter(article.contexts), None)
    found = article.found_definition
    latest = max(entry.decisions, key=lambda decision: decision.at, default=None)
    return {
        "term": entry.headword,
        "status": article.status,
        "variants": [variant.text for variant in others if not variant.acronym],
        "acronyms": [variant.text for variant in others if variant.acronym],
        "preferred": [variant.text for variant in others if variant.usage == "preferred"],
        "deprecated": [variant.text for variant in others if variant.usage == "deprecated"],
        "part_of_speech": article.part_of_speech,
        "subject_field": entry.subject or heading.subject or None,
        "definition": entry.definition or None,
        "note": entry.note or None,
        "example": example and example.sentence,
        "source": example and example.source,
        "rank": article.rank,
        "frequency": article.frequency,
        "decided_by": latest and latest.by,
        "decided_at": latest and latest.at.isoformat(timespec="seconds"),
        "id": ID_PREFIX + entry.id,
        "definition_source": entry.definition_source or None,
        "found_definition": found and found.text,
        "found_in": found and found.citation,
    }
