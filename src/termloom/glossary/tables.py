"""A glossary as a table: a row for each entry, with columns for each of its languages."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import polars as pl

from termloom.glossary import Heading
from termloom.glossary.articles import Article
from termloom.glossary.as_found import AS_FOUND, FOUND, UNCONFIRMED, AsFound, column_name, digest
from termloom.glossary.entries import Variant
from termloom.glossary.tbx import ID_PREFIX

Cells = dict[str, Any]
_BATCH_ROWS = 10_000
_LISTS = ("variants", "acronyms", "preferred", "deprecated")
_NUMBERS = ("rank", "frequency", "page")
# Every table of a stored glossary has these.
COLUMNS = (
    *("term", "status", *_LISTS, "part_of_speech", "subject_field", "definition", "note"),
    *("example", "source", "rank", "frequency", "decided_by", "decided_at"),
    "id",  # lets an import find the entry again
    *("definition_source", "found_definition", "found_in"),
)
# With "_" and a code, the columns of another language. The first four are always there.
_LANGUAGE_COLUMNS = ("translation", "status", "variants", "deprecated")
_RARE_LANGUAGE_COLUMNS = ("acronyms", "preferred", "definition")


def glossary_table(articles: Iterable[Article], heading: Heading) -> pl.DataFrame:
    def row(article: Article) -> Cells:
        cells = article_cells(article)
        latest = max(article.entry.decisions, key=lambda decision: decision.at, default=None)
        return cells | {
            "part_of_speech": article.part_of_speech,
            "subject_field": cells["subject_field"] or heading.subject or None,
            "frequency": article.frequency,
            "decided_by": latest and latest.by,
            "decided_at": latest and latest.at.isoformat(timespec="seconds"),
        }

    table = as_table(articles, row, heading.target)
    table = table.select(*COLUMNS[:2], *language_columns(table), *COLUMNS[2:], AS_FOUND)
    if heading.chosen_subject:  # so that an import does not take it for something typed
        table = table.with_columns(default_subject=pl.lit(heading.chosen_subject))
    return table


def as_table(
    articles: Iterable[Article], row: Callable[[Article], Cells], target: str | None
) -> pl.DataFrame:
    """It has at least the COLUMNS, and the columns of the `target`."""
    articles, usual = iter(articles), [*COLUMNS, "page", AS_FOUND]
    usual += [f"{name}_{target}" for name in _LANGUAGE_COLUMNS if target]
    tables = [pl.DataFrame(schema={name: _type(name) for name in usual})]
    while rows := list(map(row, islice(articles, _BATCH_ROWS))):
        names = dict.fromkeys(name for cells in rows for name in cells)
        tables.append(pl.DataFrame([_column(name, rows) for name in names]))
    return pl.concat(tables, how="diagonal")


def language_columns(table: pl.DataFrame) -> list[str]:
    """Language by language, those that are always there or hold something."""
    leading = (name for name in table.columns if name.startswith("translation_"))
    columns = []
    for code in (name.removeprefix("translation_") for name in leading):
        rare = (f"{name}_{code}" for name in _RARE_LANGUAGE_COLUMNS)
        columns += [f"{name}_{code}" for name in _LANGUAGE_COLUMNS] + filled_columns(table, rare)
    return columns


def filled_columns(table: pl.DataFrame, names: Iterable[str]) -> list[str]:
    def is_filled(column: pl.Series) -> bool:
        return bool(column.list.len().sum() if column.dtype == pl.List else column.count())

    return [name for name in names if name in table and is_filled(table[name])]


def article_cells(
    article: Article, corpus_spellings: Sequence[str] = (), *, one_definition: bool = False
) -> Cells:
    """`corpus_spellings`, commonest first, are listed in the place of the variants that were found.

    With `one_definition`, a definition that was found stands where the entry's own would.
    """
    entry, languages = article.entry, article.languages
    headword, *others = languages[entry.language]
    cells, found = _list_cells(others), _found_lists(others, None)
    found["term"] = ["" if headword.by else headword.text, *corpus_spellings[:1]]
    if corpus_spellings:
        typed = [v.text for v in others if v.by and not v.acronym]
        listed = [text for text in corpus_spellings if not entry.was_removed(text)]
        found["variants"] = [text for text in listed if text not in typed]
        cells["variants"] = list(dict.fromkeys([*listed, *typed]))
    if entry.removed:
        found["variants"] = [*found.get("variants", ()), *entry.removed]
    for code in dict.fromkeys([*list(languages)[1:], *entry.other_definitions]):
        translations = languages.get(code, [])
        cells |= _translation_cells(translations, code, entry.other_definitions.get(code))
        found |= _found_translations(translations, code)
    for code, text in entry.removed_translations:
        found.setdefault(column_name("variants", code), []).append(text)

    digests, quoted = {}, article.found_definition
    cells["definition"] = entry.definition or None
    if quoted and one_definition:
        cells |= {"definition": quoted.text, "definition_status": FOUND}
        digests["definition"] = digest(quoted.text)
    elif quoted:
        cells["found_definition"] = quoted.text
    elif entry.has_deleted_definition:
        digests["definition"] = digest("")
    for example in article.contexts[:1]:
        cells |= {"example": example.sentence, "source": example.source, "page": example.page}
        digests["example"] = digest(example.sentence)
    return cells | {
        "term": headword.text,
        "status": article.status,
        "part_of_speech": entry.part_of_speech or None,
        "subject_field": entry.subject or None,
        "note": entry.note or None,
        "rank": article.rank,
        "id": ID_PREFIX + entry.id,
        "definition_source": entry.definition_source or None,
        "found_in": quoted and quoted.citation,
        AS_FOUND: str(AsFound(found, digests)),
    }


def _list_cells(variants: Sequence[Variant]) -> Cells:
    return {
        "variants": [variant.text for variant in variants if not variant.acronym],
        "acronyms": [variant.text for variant in variants if variant.acronym],
        "preferred": [variant.text for variant in variants if variant.usage == "preferred"],
        "deprecated": [variant.text for variant in variants if variant.usage == "deprecated"],
    }


def _found_lists(variants: Sequence[Variant], language: str | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for variant in (variant for variant in variants if not variant.is_confirmed):
        name = column_name("acronyms" if variant.acronym else "variants", language)
        found.setdefault(name, []).append(variant.text)
    return found


def _translation_cells(variants: Sequence[Variant], code: str, definition: str | None) -> Cells:
    """A deprecated translation leads only where there is no other, and then its status says so."""
    cells = {"translation": None, "status": None, **_list_cells(variants[1:])}
    for leading in variants[:1]:
        cells |= {"translation": leading.text, "status": leading.chosen_usage or UNCONFIRMED}
    return {f"{name}_{code}": cell for name, cell in (cells | {"definition": definition}).items()}


def _found_translations(variants: Sequence[Variant], code: str) -> dict[str, list[str]]:
    found = _found_lists(variants[1:], code)
    if variants and not variants[0].is_confirmed:
        found[column_name("term", code)] = [variants[0].text]
    return found


def _type(name: str) -> pl.DataType:
    if name in _NUMBERS:
        return pl.Int64()
    return pl.List(pl.String) if name.partition("_")[0] in _LISTS else pl.String()


def _column(name: str, rows: Sequence[Cells]) -> pl.Series:
    cells = [row.get(name) for row in rows]
    if _type(name) != pl.List:
        return pl.Series(name, cells, _type(name))
    # Polars takes in texts far more quickly than lists. No spelling holds a line break.
    texts = pl.Series(name, ["\n".join(cell or ()) for cell in cells], pl.String)
    return texts.str.split("\n").list.filter(pl.element() != "")
