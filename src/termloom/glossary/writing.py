"""A glossary in each format that it can be exported in."""

from collections.abc import Iterable, Iterator
from typing import IO

import polars as pl

from termloom.errors import UsageError
from termloom.glossary import Heading, row_formats
from termloom.glossary.articles import Article
from termloom.glossary.as_found import AS_FOUND
from termloom.glossary.pairs import as_machine_pairs, as_omegat
from termloom.glossary.skos import as_skos
from termloom.glossary.tables import glossary_table, language_columns
from termloom.glossary.tbx import as_tbx

TABLE_COLUMNS = ("rank", "term", "status", "frequency", "acronyms", "definition")
# How each is written, and what to say if no entry suits it.
_PAIR_FORMATS = {
    "omegat": (as_omegat, "no term has a translation in {}; check the target language"),
    "mt": (
        as_machine_pairs,
        "no accepted term has a confirmed translation in {}; "
        "confirm some, or choose the format omegat, which marks the unconfirmed ones",
    ),
}


def write_glossary(
    articles: Iterable[Article], heading: Heading, format: str, file: IO[bytes]
) -> int:
    """Return the number of entries written. A list of pairs leaves out those with no pair."""
    if format in _PAIR_FORMATS:
        return _write_pairs(articles, heading, format, file)
    count = 0

    def counted() -> Iterator[Article]:
        nonlocal count
        for article in articles:
            count += 1
            yield article

    if format == "skos":
        file.writelines(text.encode() for text in as_skos(counted(), heading))
    elif format in ("tbx", "martif"):
        pieces = as_tbx(counted(), heading, martif=format == "martif")
        file.writelines(text.encode() for text in pieces)
    else:
        table = glossary_table(counted(), heading)
        # Only a workbook can hide this column, so other tables have it only for translations.
        needs_record = format == "xlsx" or language_columns(table)
        write_table(table if needs_record else table.drop(AS_FOUND), format, file)
    return count


def write_table(table: pl.DataFrame, format: str, file: IO[bytes]) -> None:
    """`table` has a `status`, and is laid out for a person to work in."""
    if format == "table":
        leading = (name for name in language_columns(table) if name.startswith("translation_"))
        row_formats.write_rows(table.select(*TABLE_COLUMNS, *leading), format, file)
    elif format == "xlsx":
        from termloom.glossary.sheet_layout import sheet_layout

        row_formats.write_xlsx(table, file, sheet_layout(table.columns))
    else:
        row_formats.write_rows(table, format, file)


def _write_pairs(
    articles: Iterable[Article], heading: Heading, format: str, file: IO[bytes]
) -> int:
    if not heading.target:
        raise UsageError(f"the format {format} holds two languages; name the other with --target")
    lines_of, lacking = _PAIR_FORMATS[format]
    count = 0
    for lines in lines_of(articles, heading.target):
        file.write(lines.encode())
        count += 1
    if not count:
        raise UsageError(lacking.format(heading.target))
    return count
