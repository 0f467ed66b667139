"""Finding the text, title and id of a table's rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from termloom.sources.markup import without_markers
from termloom.sources.own_results import are_result_columns
from termloom.sources.records import OWN_OUTPUT, Record, UnreadableError

Row = Mapping[str, Any]

# Columns are chosen on a table's first rows.
SAMPLE_ROWS = 1_000
# Names are folded. Each group of text names counts only where those before it are absent.
TEXT_NAMES = (
    ("text", "fulltext", "body", "bodytext", "content", "contents", "abstract", "abstracttext"),
    ("abstractnote", "description", "summary", "review", "reviewtext", "comment", "message"),
    ("sentence", "paragraph", "passage", "article", "document", "texts", "transcript"),
)
TITLE_NAMES = ("title", "articletitle", "documenttitle", "headline", "heading")
ID_NAMES = ("id", "docid", "documentid", "pmid", "pubmedid", "identifier", "filename", "doi", "url")
USUAL_NAMES = frozenset(ID_NAMES).union(TITLE_NAMES, *TEXT_NAMES)
_MISSING = frozenset({"nan", "null", "none", "na", "n/a", "#n/a", "<na>"})
_PROSE_WORDS = 3


@dataclass(frozen=True)
class Columns:
    texts: dict[str, str]  # each column's category
    title: str | None = None
    id: str | None = None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.texts, self.title, self.id])))

    def records(self, row: Row, number: int, line: int | None = None) -> list[Record]:
        title = cell(row.get(self.title)) if self.title else ""
        name = cell(row.get(self.id)) if self.id else ""
        return [
            Record(
                cell(row.get(column)), title, name or None, number, category, line=line or number
            )
            for column, category in self.texts.items()
        ]


def fold(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def cell(value: Any) -> str:
    if isinstance(value, str):
        value = without_markers(value).strip()
        return "" if len(value) < 5 and value.lower() in _MISSING else value
    if isinstance(value, list):
        return "\n\n".join(map(cell, value)).strip()
    if isinstance(value, dict):
        return cell([part for part in value.values() if isinstance(part, str | list | dict)])
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return cell(value.decode())
    return "" if value is None else cell(str(value))


def words_in(text: str) -> float:
    # Chinese and Japanese put no spaces between their words of about two characters.
    return len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) / 2


def choose_columns(sample: Sequence[Row], wanted: Sequence[str]) -> Columns:
    names = list(dict.fromkeys(name for row in sample for name in row))
    title = next(iter(_named(names, TITLE_NAMES)), None)
    id_ = next(iter(_named(names, ID_NAMES)), None)
    listing = ", ".join(map(repr, names[:30]))
    if wanted:
        texts = {
            column: name
            for name in wanted
            for column in ([name] if name in names else _named(names, [fold(name)])[:1])
        }
        if not texts:
            raise UnreadableError(
                f"it has no column {' or '.join(map(repr, wanted))}; "
                f"give --text-column one of {listing}"
            )
    elif are_result_columns(names):
        raise UnreadableError(OWN_OUTPUT)
    else:
        found = _likely_texts(sample, [name for name in names if name not in (title, id_)], title)
        found = found or ([title] if title else [])
        if len(found) != 1:
            raise UnreadableError(
                f"it is not clear which column holds the text; give --text-column one of {listing}"
            )
        texts = {found[0]: found[0]}
    # A title is counted once, so it joins a text only when the row has no other.
    return Columns(texts, title if len(texts) == 1 and title not in texts else None, id_)


def _named(names: Sequence[str], folded: Iterable[str]) -> list[str]:
    """The names that match, best first. Nested fields ("paper.title") count if no other does."""
    folded = list(folded)
    whole = [name for usual in folded for name in names if fold(name) == usual]
    return whole or [
        name for usual in folded for name in names if fold(name.rpartition(".")[2]) == usual
    ]


def is_text(value: Any) -> bool:
    """Not a vector or an image, whose numbers and bytes would pass for words."""
    if isinstance(value, dict):
        return any(map(is_text, value.values())) and bytes not in map(type, value.values())
    return any(map(is_text, value)) if isinstance(value, list) else isinstance(value, str)


def _likely_texts(sample: Sequence[Row], names: list[str], title: str | None) -> list[str]:
    def filled(name: str) -> bool:
        return any(cell(row.get(name)) for row in sample)

    def prose(name: str) -> bool:
        values = (row.get(name) for row in sample)
        cells = [text for value in values if is_text(value) and (text := cell(value)[:200])]
        return bool(cells) and sum(map(words_in, cells)) >= _PROSE_WORDS * len(cells)

    if usual := _named(names, TEXT_NAMES[0]):
        return list(filter(filled, usual)) or usual[:1]
    # These names may as well head a column of labels or numbers.
    for group in TEXT_NAMES[1:]:
        if usual := list(filter(prose, _named(names, group))):
            return usual
    return names if len(names) == 1 and not title else list(filter(prose, names))
