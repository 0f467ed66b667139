"""JSON and JSON Lines. Each is often saved under the other's extension, so content decides."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from termloom.sources.bilingual.tables import table_columns
from termloom.sources.columns import (
    SAMPLE_ROWS,
    TEXT_NAMES,
    USUAL_NAMES,
    Columns,
    Row,
    cell,
    choose_columns,
    fold,
    is_text,
)
from termloom.sources.decoding import decode
from termloom.sources.records import Content, Record, UnreadableError

# Raw tabs and line breaks in strings are not JSON, but their meaning is plain.
_parse = json.JSONDecoder(strict=False).decode
_BAD = object()


def read(content: Content) -> Iterator[Record]:
    data = content.data
    if content.options.encoding or json.detect_encoding(data) != "utf-8":
        data = decode(content).encode()
    lines = data.splitlines()
    filled = [place for place, line in enumerate(lines) if line and not line.isspace()]
    # The lines in the detected encoding. They are used only for a line that is not UTF-8, so one
    # such line spoils no other.
    decoded = cache(lambda: decode(content).encode().splitlines())

    def value_at(place: int) -> Any:
        try:
            try:
                return _parse(lines[place].decode().removeprefix("\ufeff"))
            except UnicodeDecodeError:
                return _parse(decoded()[place].decode())
        except (ValueError, RecursionError):
            return _BAD

    if len(filled) == 1 or (filled and value_at(filled[0]) is _BAD):
        try:
            items = _items(_parse(decode(content)))
        except json.JSONDecodeError as error:
            if len(filled) == 1 or content.name.lower().endswith(".json"):
                raise UnreadableError(
                    f"it is not valid JSON at line {error.lineno}, column {error.colno} "
                    f"({error.msg}); mend it there"
                ) from None
        else:
            line = filled[0] + 1 if len(filled) == len(items) == 1 else None
            numbered = ((n, line, item) for n, item in enumerate(items, 1) if content.share.has(n))
            yield from _records(numbered, items[:SAMPLE_ROWS], content)
            return
    mine = ((n, at + 1, value_at(at)) for n, at in enumerate(filled, 1) if content.share.has(n))
    yield from _records(mine, [value_at(place) for place in filled[:SAMPLE_ROWS]], content)


def _items(value: Any) -> list[Any]:
    """The rows of a JSON document: a list, a list under some key, rows by id, or one row."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if parts and all(isinstance(part, dict) for part in parts):
        if any(fold(name) in USUAL_NAMES for name in value) and _same(map(frozenset, parts)):
            # Columns of cells by row label, as pandas saves by default.
            return [{name: value[name][label] for name in value} for label in parts[0]]
        if len(parts) > 1 and set.intersection(*map(set, parts)):
            return [{"id": name, **part} for name, part in value.items()]
    plain = [part for part in parts if isinstance(part, list) and dict not in map(type, part)]
    if len(plain) == len(parts) > 1 and _same(map(len, plain)):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*plain, strict=True)]
    if len(parts) == 1 and isinstance(parts[0], dict):
        return _items(parts[0])
    lists = [part for part in parts if isinstance(part, list) and is_text(part)]
    rows = max(lists, key=lambda part: len(cell(part)), default=[])
    # The object may be a wrapper around a list of rows, or one document with a list of authors. It
    # is a wrapper if it has no text field, and the list is longer than all its own strings.
    own = sum(len(part) for part in parts if isinstance(part, str))
    has_text = any(fold(name) in TEXT_NAMES[0] for name in value)
    return rows if len(cell(rows)) > own and not has_text else [value]


def _same(values: Iterable[Any]) -> bool:
    return len(set(values)) == 1


def _row(item: Any, prefix: str = "") -> Row:
    if not isinstance(item, dict):
        return {"text": item}
    if not prefix and dict not in map(type, item.values()):
        return item
    row: dict[str, Any] = {}
    for name, value in item.items():
        nested = isinstance(value, dict) and fold(name) not in TEXT_NAMES[0]
        row |= _row(value, f"{prefix}{name}.") if nested else {prefix + name: value}
    return row


def _records(
    items: Iterable[tuple[int, int | None, Any]], sample: Sequence[Any], content: Content
) -> Iterator[Record]:
    wanted = content.options.text_column
    rows = [_row(item) for item in sample if item and item is not _BAD]

    @cache
    def columns_of(names: tuple[str, ...]) -> Columns:
        """Rows may differ in their keys. Usual names speak for themselves; others need a sample."""
        named = any(fold(name) in map(fold, wanted or TEXT_NAMES[0]) for name in names)
        try:
            return choose_columns([dict.fromkeys(names, "-")], wanted) if named else common()
        except UnreadableError:
            return common()

    common = cache(lambda: table_columns(rows, content.options))
    for number, line, item in items:
        if item is _BAD:
            yield Record(fault="not valid JSON; mend or remove it", row=line)
            continue
        if not item:
            yield Record(row=number)
            continue
        row = _row(item)
        columns = columns_of(tuple(row))
        if columns.title not in row and row.keys().isdisjoint(columns.texts):
            fault = f"no field {' or '.join(map(repr, columns.texts))}; add it or remove the row"
            yield Record(fault=fault, row=line or number)
        else:
            yield from columns.records(row, number, line)
