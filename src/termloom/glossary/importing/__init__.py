"""Reading a user's glossary: a table, TBX, or a list with one term a line."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from fastexcel import FastExcelError

from termloom.config.options import Options
from termloom.errors import UsageError
from termloom.glossary import Verdict
from termloom.glossary.importing.entries import Imported
from termloom.glossary.importing.tables import HEADERS, from_json_lines, from_table, from_workbook
from termloom.glossary.importing.tbx import from_tbx
from termloom.sources.columns import fold
from termloom.sources.decoding import decode
from termloom.sources.formats import delimited
from termloom.sources.records import Content, UnreadableError
from termloom.text.languages import ALL_NAMES

MAX_BYTES = 50_000_000
MAX_ENTRIES = 50_000


def read_glossary(name: str, data: bytes, language: str, default: Verdict) -> list[Imported]:
    """All its entries, or an error. `default` is for those to which the file gives no status."""
    found = _read(name, data, language, default)
    if not found:
        raise UsageError(f"{name} holds no term in the corpus's language, {language}; check it")
    if len(found) > MAX_ENTRIES:
        raise UsageError(f"{name} is over the limit of {MAX_ENTRIES:,} entries; split it")
    return found


def read_forms(name: str, data: bytes, language: str) -> list[str]:
    """Every spelling of every entry. With no language, a termbase gives those of all."""
    entries = _read(name, data, language, "undecided")
    return [form.text for entry, _ in entries for form in entry.forms]


def _read(name: str, data: bytes, language: str, default: Verdict) -> list[Imported]:
    # A bilingual table names its columns after their languages.
    labels = [*HEADERS["term"].split(), language, fold(ALL_NAMES.get(language, language))]
    content = Content(name, data, Options(text_column=tuple(filter(None, labels))))
    ending = PurePath(name).suffix.lower()
    try:
        return list(_entries(content, ending, language, default))
    except UnreadableError as error:
        raise UsageError(f"{name}: {error}") from None
    except (ParseError, BadZipFile, FastExcelError):
        raise UsageError(f"{name} is damaged or not a {ending} file; save it again") from None


def _entries(content: Content, ending: str, language: str, default: Verdict) -> Iterator[Imported]:
    if ending in (".xlsx", ".xls", ".xlsm", ".ods"):
        return from_workbook(content, default)
    if ending in (".tbx", ".xml"):
        return from_tbx(decode(content), language, default)
    if ending == ".jsonl":
        return from_json_lines(content, default)
    if ending not in (".csv", ".tsv", ".txt", ""):
        raise UnreadableError("this kind of file is not read; save it as CSV, xlsx, TBX or .txt")
    if ending in (".csv", ".tsv") or re.search(r"\S\t+\S", decode(content)):
        return from_table(list(delimited.numbered_rows(content)[0]), content, default)
    lines = enumerate(([line] for line in decode(content).splitlines()), 1)
    return from_table(list(lines), content, default)
