"""Rows of cells, as spreadsheets hold them: finding the header, or doing without one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from termloom.sources.bilingual.tables import language_header, table_columns, unheaded_columns
from termloom.sources.columns import (
    SAMPLE_ROWS,
    USUAL_NAMES,
    Columns,
    fold,
    words_in,
)
from termloom.sources.records import Content, Record

Cells = Sequence[str]

# A title, notes and dates may stand above the header.
HEADER_ROWS = 20
_LABEL_WORDS = 6


def named_header(rows: Sequence[Cells], wanted: Sequence[str]) -> int | None:
    """The place of the first row of labels with a usual or wanted name, or two languages."""
    names = USUAL_NAMES.union(map(fold, wanted))
    width = usual_width(rows)
    places = [
        place
        for place, row in enumerate(rows[:HEADER_ROWS])
        if any(fold(cell) in names for cell in row if len(cell) < 200)
        and (_are_labels(row) or (place == 0 and len(rows) > 1 and _filled(row) >= width > 2))
    ]
    # Rows of data above it would show that it is a row of data too.
    places = [place for place in places if not any(map(_is_data, rows[:place]))]
    wide = [place for place in places if _filled(rows[place]) >= min(width, 2)]
    if not places:
        return language_header(rows[:HEADER_ROWS])
    return max(wide or places, key=lambda place: _filled(rows[place]) >= width)


def usual_width(rows: Sequence[Cells]) -> int:
    widths = Counter(map(_filled, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def grid_records(
    numbered: Iterable[tuple[int, Cells]], content: Content, separator: str = " "
) -> Iterator[Record]:
    """The records of rows, each of which comes with its line number."""
    filled = ((line, row) for line, row in numbered if any(map(str.strip, row)))
    head = list(islice(filled, SAMPLE_ROWS + HEADER_ROWS))
    if not head:
        yield Record()
        return
    wanted = content.options.text_column
    rows = [row for _, row in head]
    place = named_header(rows, wanted)
    columns: Columns | None = None
    if place is None:
        place = _unnamed_header(rows)
        if columns := aligned_by_content(rows, content):
            place = None
    header = [] if place is None else rows[place]
    start = 0 if place is None else place + 1
    if columns:
        start = len(list(takewhile(_is_title, rows[:HEADER_ROWS])))
    names = _names(header or [""] * max(map(len, rows)))
    sample = [dict(zip(names, row, strict=False)) for row in rows[start:]]
    if not columns and place is None and not wanted:
        columns = _by_position(names, sample)
    columns = columns or table_columns([dict.fromkeys(names), *sample], content.options)
    body = ((line, row) for line, row in chain(head[start:], filled) if row != header)
    for number, (line, row) in enumerate(body, 1):
        if not content.share.has(number):
            continue
        if any(row[len(names) :]):
            if names[-1] in columns.texts:
                row = [*row[: len(names) - 1], separator.join(row[len(names) - 1 :])]
            elif not all(_is_whole(row, names.index(name)) for name in columns.texts):
                fault = "more cells than the header has; remove them, or put the text in quotes"
                yield Record(fault=fault, row=line)
                continue
        yield from columns.records(dict(zip(names, row, strict=False)), number, line)


def aligned_by_content(rows: Sequence[Cells], content: Content) -> Columns | None:
    """A text beside its translation, with no header. Its first row may look like one."""
    names = _names([""] * max(map(len, rows)))
    sample = [dict(zip(names, row, strict=False)) for row in rows if _filled(row) > 1]
    return unheaded_columns(sample, content.options)


def _is_whole(row: Cells, place: int) -> bool:
    """Whether a row's extra cells come after its text, so that this is neither moved nor cut."""
    # A separator that belongs to a sentence or a list of names has a space after it.
    if any(cell.startswith(" ") for cell in row[1 : place + 2]):
        return False
    text, following = row[place], row[place + 1][:1]
    goes_on = following.islower() or (following.isdigit() and text[-1:].isdigit())
    ends = text.endswith(tuple(".!?。")) or (words_in(text[:400]) > _LABEL_WORDS and not goes_on)
    return ends and words_in(text[:400]) > 2


def _filled(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _are_labels(row: Cells) -> bool:
    return all(words_in(cell[:200]) <= _LABEL_WORDS and not cell.endswith(".") for cell in row)


def _is_title(row: Cells) -> bool:
    return _filled(row) == 1 and _are_labels(row)


def _is_data(row: Cells) -> bool:
    return _filled(row) > 1 and any(words_in(cell[:400]) > 4 * _LABEL_WORDS for cell in row)


def _unnamed_header(rows: Sequence[Cells]) -> int | None:
    """A header of unusual names has short labels, and no numbers, over longer text."""
    width = usual_width(rows)
    place = next(place for place, row in enumerate(rows) if _filled(row) >= width)
    row, below = rows[place], rows[place + 1 :]
    if not below or not _are_labels(row) or any(cell.strip().isdigit() for cell in row):
        return None
    longest = sorted(max(words_in(cell[:200]) for cell in cells) for cells in below)
    label = max(map(words_in, row))
    plain = label < 3 and width > 1 and not any(map(str.isdigit, "".join(row)))
    over_text = longest[len(longest) // 2] > 2 * label and (width > 1 or label < 3)
    return place if place < HEADER_ROWS and (plain or over_text) else None


def _names(header: Cells) -> list[str]:
    """A distinct name for each column; one with none goes by its number."""
    names: dict[str, None] = {}
    for number, label in enumerate(header, 1):
        name = " ".join(label.split()) or str(number)
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _by_position(names: list[str], sample: list[dict[str, str]]) -> Columns | None:
    """Without a header: text; id and text; or id, title and text."""
    words = {name: sum(words_in(row.get(name, "")[:2000]) for row in sample) for name in names}
    used = [name for name in names if words[name]]
    if not used or len(used) > 3 or max(used, key=words.__getitem__) != used[-1]:
        return None
    ids = [row.get(used[0], "") for row in sample]
    has_id = len(used) > 1 and sorted(map(words_in, ids))[len(ids) // 2] <= 1
    middle = used[has_id:-1]
    if len(middle) > 1:
        return None
    distinct = len(set(ids)) > len(ids) / 2
    return Columns(
        {used[-1]: "text"}, next(iter(middle), None), used[0] if has_id and distinct else None
    )
