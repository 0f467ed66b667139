"""Tables of aligned text, which have a column for each language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from termloom.config.languages import ALL_NAMES
from termloom.config.options import Options
from termloom.sources.bibliographic.tagged import web_of_science_columns
from termloom.sources.bilingual.side_language import UNDETERMINED, side_language
from termloom.sources.bilingual.units import Unit, no_side, unit_record
from termloom.sources.columns import (
    ID_NAMES,
    TEXT_NAMES,
    USUAL_NAMES,
    Columns,
    Row,
    cell,
    choose_columns,
    fold,
    is_text,
    words_in,
)
from termloom.sources.records import Record

_ROLES = frozenset({"source", "src", "original", "target", "tgt", "trg", "translation"})
# Words that may stand beside a language in a heading: "Source (English)", "text_de".
_BESIDE = _ROLES.union(*TEXT_NAMES, ["segment", "string", "term", "translated"])
_HEADING_WORDS = 4
_SAMPLE_ROWS = 200
# A translation has about as many words as its source. A title has far fewer than its text.
_LENGTH_RATIO = 2.5


@dataclass(frozen=True)
class AlignedColumns(Columns):
    sides: dict[str, str] = field(default_factory=dict)  # each language's column
    language: str = "en"

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*super().names, *self.sides.values()]))

    def records(self, row: Row, number: int, line: int | None = None) -> list[Record]:
        sides = {code: cell(row.get(column)) for code, column in self.sides.items()}
        name = cell(row.get(self.id)) if self.id else ""
        record = unit_record(Unit(sides, name or None, line or number), number, self.language)
        return [record._replace(category=self.sides[self.language])]


def table_columns(sample: Sequence[Row], options: Options) -> Columns:
    """The columns to read in any table whose columns have names."""
    tags = web_of_science_columns(sample[0]) if sample and not options.text_column else {}
    if text := tags.get("AB") or tags.get("TI"):
        return Columns({text: text}, tags.get("TI") if "AB" in tags else None, tags.get("UT"))
    return headed_columns(sample, options) or choose_columns(sample, options.text_column)


def language_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The place of the row that names two languages, or a source and its translation."""
    for place, row in enumerate(rows):
        if len(_headed_sides([name.strip() for name in row if name.strip()])) > 1:
            return place
        if sum(words_in(text[:200]) > _HEADING_WORDS for text in row) > 1:
            break
    return None


def is_aligned(rows: Sequence[Sequence[str]], options: Options) -> bool:
    numbered = [{str(place): text for place, text in enumerate(row)} for row in rows]
    return language_header(rows[:1]) == 0 or unheaded_columns(numbered, options) is not None


def headed_columns(sample: Sequence[Row], options: Options) -> AlignedColumns | None:
    """None unless the columns' names say that they hold one text in several languages."""
    names = list(dict.fromkeys(name for row in sample for name in row))
    if options.text_column or any(fold(name) in TEXT_NAMES[0] for name in names):
        return None
    headed = _headed_sides(names)
    if len(headed) < 2:
        return None
    texts = {name: _texts(sample, name) for name in headed}
    sides: dict[str, str] = {}
    for name, code in headed.items():
        is_empty = not any(cell(row.get(name)) for row in sample)
        if texts[name] or (code and is_empty):
            code = code or side_language(texts[name], options.language_code) or UNDETERMINED
            sides.setdefault(code, name)
    if len(sides) < 2 or sides.keys().isdisjoint([*ALL_NAMES, options.language_code]):
        return None
    # "Source" and "target" may also be labels beside the table's real text.
    words = {name: sum(map(words_in, _texts(sample, name))) for name in names}
    if max(words.values()) > _LENGTH_RATIO * max(words[name] for name in sides.values()):
        return None
    id_ = next((name for name in names if fold(name) in (*ID_NAMES, "key")), None)
    return _columns(sides, id_, options)


def unheaded_columns(sample: Sequence[Row], options: Options) -> AlignedColumns | None:
    """None unless columns of about equal length are plainly in different languages."""
    if options.text_column:
        return None
    names = dict.fromkeys(name for row in sample for name in row)
    texts = {name: _texts(sample, name) for name in names}
    # A column of remarks is mostly empty.
    fullest = max(map(len, texts.values()), default=0)
    texts = {name: found for name, found in texts.items() if 2 * len(found) > fullest}
    lengths = {name: sum(map(words_in, found)) / len(found) for name, found in texts.items()}
    long = [name for name in texts if _LENGTH_RATIO * lengths[name] >= max(lengths.values())]
    if len(long) < 2:
        return None
    sides: dict[str, str] = {}
    for name in long:
        if code := side_language(texts[name], options.language_code):
            sides.setdefault(code, name)
    # Beside text in the wrong language, words of no known language may be names or codes.
    if len(sides) < 2 or (UNDETERMINED in sides and options.language_code not in sides):
        return None
    # Names and keys are of no language either, but they are shorter than a sentence.
    if UNDETERMINED in sides and lengths[sides[UNDETERMINED]] <= 3:
        return None
    return _columns(sides, None, options)


def _columns(sides: dict[str, str], id_: str | None, options: Options) -> AlignedColumns:
    language = options.language_code
    if language not in sides:
        raise no_side(language, sides)
    return AlignedColumns({sides[language]: sides[language]}, None, id_, sides, language)


def _texts(sample: Sequence[Row], name: str) -> list[str]:
    values = (row.get(name) for row in sample[:_SAMPLE_ROWS])
    cells = (cell(value)[:2_000] for value in values if is_text(value))
    return [text for text in cells if re.search(r"[^\W\d_]{2}", text)]


def _headed_sides(names: Sequence[str]) -> dict[str, str | None]:
    """The columns that hold a side, each with its language if the heading gives it."""
    short = (
        [name for name in names if len(name) <= 40 and fold(name) not in USUAL_NAMES]
        if len(names) > 1
        else []
    )
    sides = {name: code for name in short if (code := _heading_language(name))}
    if len(set(sides.values())) > 1:
        return dict(sides)
    return {name: sides.get(name) for name in short if name in sides or _is_role(name)}


def _heading_language(heading: str) -> str | None:
    # The names of languages are slow to load, and most tables never need them.
    from termloom.text.language_names import column_language

    words = re.findall(r"[^\W_]+", heading)
    rest = [word for word in words if word.casefold() not in _BESIDE]
    return column_language(heading if rest == words else " ".join(rest)) if rest else None


def _is_role(heading: str) -> bool:
    words = set(re.findall(r"[^\W_]+", heading.casefold()))
    return words <= _BESIDE and not words.isdisjoint(_ROLES | {"translated"})
