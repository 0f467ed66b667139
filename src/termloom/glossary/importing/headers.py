"""Finding a glossary table's header, and what each of its columns holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from termloom.glossary.importing.collecting import Reading
from termloom.sources.columns import fold
from termloom.sources.header_detection import HEADER_ROWS
from termloom.text.language_names import column_language, language_code

Row = tuple[int, Sequence[str]]  # with its line number

# The folded headings of each field. Where two columns compete, the earlier heading wins.
_HEADINGS = {
    "term": "headword term terms preferredterm preflabel sourceterm terme término benennung",
    "translation": "translation targetterm target übersetzung traduction traducción vertaling",
    "id": "id entryid conceptid",
    "language": "language lang languagecode",
    "status": "status decision reviewstatus approvalstatus statut estado",
    "accepted": "accepted approved keep",
    "rejected": "rejected",
    "usage": "usage termstatus usagestatus administrativestatus",
    "acronyms": "acronyms acronym abbreviations abbreviation",
    "variants": "variants variant synonyms synonym altlabel synonyme synonymes",
    "preferred": "preferred",
    "deprecated": "deprecated forbidden deprecatedterm deprecatedterms forbiddenterm "
    "forbiddenterms donotuse avoid",
    "definition": "definition definitions description meaning définition definitie definición",
    "definition_source": "definitionsource",
    "definition_status": "definitionstatus",
    "note": "note notes comment comments remark remarks",
    "subject": "subjectfield subject domain",
    "default_subject": "defaultsubject",
    "part_of_speech": "partofspeech pos",
    "as_found": "asfound",
}
# In Termloom's own table these show what the corpus says, and are not meant to be filled in.
_FIGURES = (
    "rank key score normalized frequency documents words nested source page confidence "
    "inconsistent decided_by decided_at found_definition reference_frequency"
)
_EVIDENCE = dict.fromkeys(_FIGURES.split(), "evidence") | {n: n for n in ("example", "found_in")}
_FIELDS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_RANKS = {heading: rank for rank, heading in enumerate(_FIELDS)}
_LONGEST_HEADING = 60


@dataclass(frozen=True)
class Column:
    place: int
    heading: str
    field: str | None = None  # None if the heading is not known
    language: str | None = None  # None if the heading names none
    rank: int = len(_RANKS)

    @property
    def name(self) -> str:
        return (
            f"column {self.heading[:_LONGEST_HEADING]!r}"
            if self.heading
            else f"column {self.place + 1}"
        )


@dataclass(frozen=True)
class Header:
    line: int
    columns: list[Column]


def read_heading(place: int, heading: str) -> Column:
    """Reads "Definition", "Definition (EN)", "en-GB definition", "Synonym 2" and "German"."""
    heading = unicodedata.normalize("NFKC", heading).strip()
    if not heading or len(heading) > _LONGEST_HEADING:
        return Column(place, heading)
    readings = [(heading, "")]
    for gap in re.finditer(r"[\W_]+", heading):
        before, after = heading[: gap.start()], heading[gap.end() :]
        readings += [(before, after), (after, before)]
    for name, rest in readings:
        if (known := fold(name).rstrip("0123456789")) in _FIELDS:
            rest = re.sub(r"^in ", "", rest if "(" in rest else rest.strip(")] "))
            language = column_language(rest) if rest else None
            if language or not fold(rest):
                return Column(place, heading, _FIELDS[known], language, _RANKS[known])
    language = column_language(heading)
    return Column(place, heading, "term" if language else None, language)


def find_header(rows: Sequence[Row], reading: Reading, *, optional: bool = False) -> Header | None:
    """`optional` is for files that often have no header, and may list "term" as a term."""
    filled = [(line, row) for line, row in rows[:1000] if any(map(str.strip, row))][:HEADER_ROWS]
    wide = [(line, row) for line, row in filled if sum(map(bool, row)) > 1]
    best, most_known = None, 0
    # A single column has at most a title above its header. A "term" further down is a term.
    for number, (line, row) in enumerate(wide or filled[: 1 if optional else 2]):
        columns = _columns(row, reading.target)
        languages = {column.language for column in columns if column.field == "term"}
        # A title such as "Language: English" must not outweigh the header below it.
        known = sum(column.field not in (None, "language") for column in columns)
        has_terms = languages & {None, reading.language} or (languages and known > 1)
        if has_terms and known > most_known and (known > 1 or not (optional and number)):
            best, most_known = Header(line, columns), known
        if most_known > 1:
            break
    return best


def _columns(row: Sequence[str], target: str | None) -> list[Column]:
    columns = [read_heading(place, heading) for place, heading in enumerate(row)]
    folded = [fold(column.heading) for column in columns]
    if {"source", "target"} <= set(folded) and all(column.field != "term" for column in columns):
        place = folded.index("source")
        columns[place] = replace(columns[place], field="term")
    columns = _with_translations(columns, target)
    if any(column.field == "as_found" for column in columns):
        columns = [replace(c, field=c.field or _EVIDENCE.get(c.heading)) for c in columns]
    # In "English, Definition, German, Definition" each definition follows its language.
    counts, language = Counter(folded), None
    for place, column in enumerate(columns):
        if column.field == "term":
            language = column.language
        elif column.language is None and counts[folded[place]] > 1:
            columns[place] = replace(column, language=language)
    return columns


def _with_translations(columns: list[Column], target: str | None) -> list[Column]:
    """A column of translations holds terms, in the language that it names or else the target.

    After "translation_", any code is a language: also one such as "no", which may mean a number.
    """
    named = (re.fullmatch(r"translation_([a-z]{2,3})", column.heading) for column in columns)
    codes = {match[1] for match in named if match and language_code(match[1])}
    found = []
    for column in columns:
        name, _, code = column.heading.rpartition("_")
        field, language = column.field, column.language
        if code in codes and name in _FIELDS:
            field, language = _FIELDS[name], language_code(code)
        if field == "translation" and (language or target):
            field, language = "term", language or target
        found.append(replace(column, field=field, language=language))
    return found
