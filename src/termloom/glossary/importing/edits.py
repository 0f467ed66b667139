"""Telling what a person did to a row of Termloom's own table from what they left as it was."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from termloom.glossary import plain
from termloom.glossary.as_found import ADOPTED, FOUND, AsFound, column_name, digest
from termloom.glossary.importing.collecting import EntryParts
from termloom.glossary.importing.headers import Column
from termloom.glossary.importing.records import UNKNOWN_LANGUAGE, FileVariant, FoundText
from termloom.glossary.importing.statuses import Mark, read_mark

LIST_SEPARATOR = re.compile(r"[;|\n]")

Spellings = list[tuple[Column, FileVariant]]


class Edits:
    """Compares the rows of one table with their records."""

    def __init__(self, columns: Sequence[Column], language: str) -> None:
        self.language = language
        self.names = {column: self._name(column) for column in columns}
        # Deleting a whole column says nothing of its cells, so only the present ones count.
        self.languages = {self._name(c): c.language or language for c in columns}
        terms = sorted((c for c in columns if c.field == "term"), key=lambda column: column.rank)
        self.leading = {self._name(column): column for column in reversed(terms)}

    def marked(self, spellings: Spellings, record: AsFound) -> list[FileVariant]:
        """The spellings, each marked as found or not. An edited headword comes first."""
        found = {name: _pieces(texts) for name, texts in record.spellings.items()}
        # Where the record was deleted, the status of a translation covers the others too.
        doubted = {v.language for _, v in spellings if v.found and not record.spellings}
        edited_terms: list[FileVariant] = []
        others: list[FileVariant] = []
        for column, variant in spellings:
            name, text = self.names[column], plain(variant.text)
            if name in found and variant.found is not False and not variant.usage:
                is_leading = column == self.leading.get(name)
                listed = map(plain, record.spellings[name][:1]) if is_leading else found[name]
                variant = replace(variant, found=text in listed)
            elif variant.language in doubted and not variant.usage:
                variant = replace(variant, found=True)
            is_edited_term = column.field == "term" and not variant.found
            (edited_terms if is_edited_term else others).append(variant)
        return [*edited_terms, *others]

    def deleted(self, spellings: Spellings, record: AsFound) -> list[FileVariant]:
        """The found spellings that are in none of the row's cells any more."""
        present = defaultdict(list)
        for column, variant in spellings:
            # The commonest spelling has a column of its own, which nobody thinks of clearing.
            if column.field != "term" or column == self.leading[self.names[column]]:
                present[variant.language].append(variant.text.lower())
        remaining = {code: _pieces(texts) for code, texts in present.items()}
        return [
            FileVariant(text, code)
            for name, texts in record.spellings.items()
            if name != "term" and (code := self.languages.get(name))
            for text in texts
            if not _pieces([text.lower()]) & remaining.get(code, set())
        ]

    def sort_definition(self, parts: EntryParts, record: AsFound, status: str, place: str) -> None:
        """A definition that was found is the person's own once it is rewritten or adopted."""
        text = "\n".join(parts.definitions.get(UNKNOWN_LANGUAGE, ()))
        written, mark = record.digests.get("definition"), read_mark(status)
        is_found = digest(text) == written if written else status.casefold() == FOUND
        if not text:
            parts.definition_deleted = bool(written) and "definition" in self.languages
        elif is_found and (status.casefold() == ADOPTED or mark == Mark("accepted")):
            parts.definition_source = place
        elif is_found:
            del parts.definitions[UNKNOWN_LANGUAGE]
            parts.found_definition = FoundText(text, place)

    def _name(self, column: Column) -> str:
        language = None if column.language == self.language else column.language
        return column_name(column.field or "", language)


def separate_copies(rows: Iterable[EntryParts]) -> None:
    """People add a term by copying a row. The copy is not the entry that its hidden id names."""
    by_id = defaultdict(list)
    for row in rows:
        if row.id and row.has_record and row.variants:
            by_id[row.id].append(row)
    for same in by_id.values():
        _, *copies = sorted(same, key=lambda row: not row.variants[0].found)
        for copy in (row for row in copies if not row.variants[0].found):
            copy.variants = [variant for variant in copy.variants if not variant.found]
            copy.id, copy.found_definition = None, None
            copy.deleted, copy.definition_deleted = [], False


def _pieces(texts: Iterable[str]) -> set[str]:
    """In a list, a spelling that holds a separator reads back as its pieces."""
    return {plain(piece) for text in texts for piece in (text, *LIST_SEPARATOR.split(text))}
