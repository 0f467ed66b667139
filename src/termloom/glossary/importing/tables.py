"""The entries of a table whose header is known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from termloom.glossary.as_found import AS_FOUND, AsFound, digest
from termloom.glossary.importing.collecting import EntryParts, Reading
from termloom.glossary.importing.edits import LIST_SEPARATOR, Edits, Spellings, separate_copies
from termloom.glossary.importing.headers import Column, Header, Row
from termloom.glossary.importing.records import UNKNOWN_LANGUAGE, FileEntry, FileUsage, FileVariant
from termloom.glossary.importing.statuses import Mark, read_flag, read_mark
from termloom.sources.records import UnreadableError
from termloom.text.language_names import language_code

_LIST_FIELDS = ("acronyms", "variants", "preferred", "deprecated")
_STATUS_FIELDS = ("status", "accepted", "rejected", "usage")
_SINGLE_FIELDS = ("id", "language", "definition", "part_of_speech")
# An entry has these once, so they are read in the corpus's language only.
_ENTRY_FIELDS = ("note", "subject", "part_of_speech")

Cells = list[tuple[Column, str]]


class ListCell(str):
    """A JSON array, whose items may hold the signs that divide a list in other files."""

    items: list[str]

    def __new__(cls, items: list[str]) -> "ListCell":
        cell = super().__new__(cls, "\n".join(items))
        cell.items = items
        return cell


def list_header(place: int) -> Header:
    """For a table that has no header, and its terms in this column."""
    return Header(0, [Column(place, "", "term")])


def filled_columns(rows: Sequence[Row]) -> list[int]:
    return sorted({place for _, row in rows for place, cell in enumerate(row) if cell.strip()})


def read_table(
    rows: Sequence[Row], header: Header, reading: Reading, sheet: str | None = None
) -> Iterator[FileEntry]:
    of_sheet = f" of sheet {sheet!r}" if sheet else ""
    headings = next((row for line, row in rows if line == header.line), None)
    body = [
        (line, row)
        for line, row in rows
        if line > header.line
        and not _is_comment(row)
        and (row != headings or len(header.columns) == 1)  # joined tables repeat their header
    ]
    columns = _columns_to_read(header, body, reading, of_sheet)
    row_per_term = any(column.field == "language" for column in columns)
    edits = Edits(header.columns, reading.language)
    entries: dict[str | int, EntryParts] = {}
    for line, row in body:
        cells = [(c, row[c.place]) for c in columns if c.place < len(row) and row[c.place].strip()]
        if any(column.field not in ("id", "language") for column, _ in cells):
            id_ = _value(cells, "id")
            parts = EntryParts(f"row {line}{of_sheet}", id_)
            parts = entries.setdefault(id_ if row_per_term and id_ else line, parts)
            spellings = _read_row(cells, parts, reading)
            _take_edits(cells, spellings, parts, edits, reading)
    separate_copies(entries.values())
    return (parts.entry(reading.language) for parts in entries.values())


def _is_comment(row: Sequence[str]) -> bool:
    filled = [cell for cell in row if cell]
    return len(filled) == 1 and filled[0].startswith("# ")


def _columns_to_read(
    header: Header, body: Sequence[Row], reading: Reading, of_sheet: str
) -> list[Column]:
    headed = {column.place: column for column in header.columns}
    filled = [headed.get(place, Column(place, "")) for place in filled_columns(body)]
    if reading.terms_only:
        filled = [c for c in filled if c.field in ("term", "language", *_LIST_FIELDS)]
    chosen: list[Column] = []
    for column in sorted(filled, key=lambda column: column.rank):
        if column.field == "evidence":
            continue
        if reason := _why_not_read(column, chosen, body, reading.language):
            reading.skipped.append(f"{column.name}{of_sheet}: {reason}")
        else:
            chosen.append(column)
    return chosen


def _why_not_read(
    column: Column, chosen: list[Column], body: Sequence[Row], language: str
) -> str | None:
    if column.field is None:
        return "its heading names no field of an entry" if column.heading else "it has no heading"
    if column.field == "translation":
        return "its heading names no language; add one, as in `translation_de`"
    if column.field in _ENTRY_FIELDS and column.language not in (None, language):
        return "only terms and definitions are read in other languages"
    if column.field == "usage" and column.heading.casefold() == "usage":
        cells = (row[column.place] for _, row in body if column.place < len(row))
        if not any(map(read_mark, cells)):
            return "it does not say preferred, admitted or deprecated"
    for other in chosen:
        repeats = column.field in _SINGLE_FIELDS and other.language == column.language
        # Beside "Term", a column "English" most likely translates it.
        translates = column.field == "term" and not other.language and column.language == language
        if other.field == column.field and (repeats or translates):
            return f"{other.name} is read instead"
    return None


def _value(cells: Cells, field: str) -> str:
    return next((text for column, text in cells if column.field == field), "")


def _read_row(cells: Cells, parts: EntryParts, reading: Reading) -> Spellings:
    """Put the row's texts and status into `parts`, and return its terms and variants."""
    named = _value(cells, "language")
    language = (language_code(named) or named) if named else reading.language
    terms = {
        column: FileVariant(text, column.language or language)
        for column, text in cells
        if column.field == "term"
    }
    listed = [
        spelling
        for column, text in cells
        if column.field in ("acronyms", "variants")
        for spelling in _listed(column, text, language)
    ]
    marks: dict[Column | None, list[Mark]] = {}
    for column, text in cells:
        code = column.language or language
        if column.field in _STATUS_FIELDS:
            about = _term_column(column, terms, language)
            marks.setdefault(about, []).extend(_marks(column, text, parts.place))
        elif column.field in ("preferred", "deprecated"):
            # Such a column lists spellings, or says yes or no of the row's term.
            flag = None if any(text == other.text for _, other in listed) else read_flag(text)
            if flag is None:
                listed += _listed(column, text, language)
            elif flag and (about := _term_column(column, terms, language)):
                terms[about] = replace(terms[about], usage=_usage(column))
        elif column.field == "definition":
            parts.definitions[code if column.language or named else UNKNOWN_LANGUAGE].append(text)
        elif column.field == "definition_source":
            parts.definition_source = text
        elif column.field == "note":
            parts.notes.append(text)
        elif column.field == "subject":
            parts.subjects.append(text)
        elif column.field == "default_subject":
            parts.default_subject = text
        elif column.field == "part_of_speech" and code == reading.language:
            parts.part_of_speech = parts.part_of_speech or text
    for column, term in terms.items():
        said = marks.get(column, [])
        terms[column] = replace(term, usage=next((m.usage for m in said if m.usage), term.usage))
        if said and term.language == reading.language:
            _settle_status(parts, said)
        elif said:
            terms[column] = _judged_translation(terms[column], said)
    return [*terms.items(), *listed] if terms or reading.terms_only else []


def _judged_translation(term: FileVariant, marks: list[Mark]) -> FileVariant:
    """A translation's status says nothing of the entry."""
    statuses = {mark.status for mark in marks}
    if "rejected" in statuses:
        return replace(term, usage="deprecated")
    return replace(term, found="undecided" in statuses)


def _take_edits(
    cells: Cells, spellings: Spellings, parts: EntryParts, edits: Edits, reading: Reading
) -> None:
    record = AsFound()
    if written := _value(cells, AS_FOUND):
        try:
            record, parts.has_record = AsFound.parse(written), True
        except ValueError:
            raise UnreadableError(
                f"{parts.place} has been changed in the column {AS_FOUND}, by which Termloom "
                "tells edits from what it wrote; put the cell back, or clear it"
            ) from None
    parts.variants += edits.marked(spellings, record)
    parts.deleted = edits.deleted(spellings, record)
    status, place = _value(cells, "definition_status"), _value(cells, "found_in")
    edits.sort_definition(parts, record, status, place)
    if (example := _value(cells, "example")) and digest(example) != record.digests.get("example"):
        reading.skipped.append(f"the edited example in {parts.place}: put it under `note`")


def _term_column(column: Column, terms: dict[Column, FileVariant], language: str) -> Column | None:
    """The column of the term that a status is about."""
    wanted = column.language or language
    same = [other for other, term in terms.items() if term.language == wanted]
    before = [other for other in same if column.language and other.place < column.place]
    return max(before, key=lambda other: other.place) if before else next(iter(same), None)


def _settle_status(parts: EntryParts, marks: list[Mark]) -> None:
    """Set the entry's status from the marks of one of its terms.

    A term is accepted only if all its marks say so. One accepted term makes its entry accepted.
    """
    statuses = {mark.status for mark in marks}
    if statuses == {"accepted"}:
        parts.status = "accepted"
    elif parts.status is None:
        parts.status = "rejected" if "rejected" in statuses else "undecided"


def _marks(column: Column, text: str, place: str) -> list[Mark]:
    flag = read_flag(text)
    if column.field == "rejected" and flag is not None:
        return [Mark("rejected")] if flag else []
    if column.field == "accepted" and flag:
        return [Mark("accepted")]
    if mark := read_mark(text):
        return [mark]
    raise UnreadableError(
        f"{place} has the status {text[:40]!r}; write accepted, rejected or undecided"
    )


def _usage(column: Column) -> FileUsage | None:
    usages: dict[str | None, FileUsage] = {"preferred": "preferred", "deprecated": "deprecated"}
    return usages.get(column.field)


def _listed(column: Column, cell: str, language: str) -> Spellings:
    texts = cell.items if isinstance(cell, ListCell) else LIST_SEPARATOR.split(cell)
    acronym = True if column.field == "acronyms" else None
    code = column.language or language
    return [(column, FileVariant(text.strip(), code, _usage(column), acronym)) for text in texts]
