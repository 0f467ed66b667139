"""Reading a user's glossary or word list: a table, a termbase, or one term a line."""

import logging
import re
import unicodedata
from pathlib import PurePath

from termloom.config.options import Options
from termloom.errors import UsageError
from termloom.glossary import TERM_CHARACTERS, TEXT_CHARACTERS
from termloom.glossary.importing.collecting import Reading
from termloom.glossary.importing.records import FileEntry, GlossaryFile
from termloom.sources.decoding import decode
from termloom.sources.records import Content, UnreadableError

log = logging.getLogger(__name__)

MAX_BYTES = 50_000_000
MAX_ENTRIES = 50_000

_KINDS = {
    "workbook": ".xlsx .xlsm .xls .ods",
    "termbase": ".tbx .tbxm .xml .mtf",
    "json_lines": ".jsonl",
    "delimited": ".csv .tsv",
    # These are text, and so would pass for a list whose lines match no term.
    "unread": ".json .ttl .rdf .html .htm .rtf .pdf .po .yaml .yml .tmx .xlf .xliff",
}
_KIND_OF = {ending: kind for kind, endings in _KINDS.items() for ending in endings.split()}
_TEXT_ENDINGS = (".txt", ".tab", ".utf8", "")
_NOT_READ = "this kind of file is not read; save it as CSV, xlsx, TBX or .txt"
# In a term, a comma has a space after it or stands between single signs, as in "N,N-dimethyl".
_CELL_BORDER = re.compile(r'[^\W\d]{2}"?[,;]\S')
_PLACES_NAMED = 10


def read_glossary(name: str, data: bytes, language: str, target: str | None = None) -> GlossaryFile:
    """Every entry that has a term in `language`. A file with a bad entry is refused whole.

    Translations whose language the file does not name are taken to be in the `target`.
    """
    ending, reading = PurePath(name).suffix.lower(), Reading(language, target)
    if ending not in _KIND_OF and ending not in _TEXT_ENDINGS:
        raise UsageError(f"{name}: {_NOT_READ}")
    content = Content(name, data, Options())
    entries, foreign = [], []
    for entry in _entries(content, _kind(content), reading):
        if fault := _fault(entry):
            raise UsageError(f"{name}: {entry.place} {fault}")
        if entry.variants and entry.variants[0].language == language:
            entries.append(entry)
        else:
            foreign.append(entry.place)
    if not entries:
        raise UsageError(f"{name} holds no term in the corpus's language, {language}; check it")
    if sum(not entry.untouched for entry in entries) > MAX_ENTRIES:
        raise UsageError(f"{name} is over the limit of {MAX_ENTRIES:,} entries; split it")
    if foreign:
        more = f" and {len(foreign) - _PLACES_NAMED:,} more" if foreign[_PLACES_NAMED:] else ""
        reading.skipped.append(f"{', '.join(foreign[:_PLACES_NAMED])}{more}: no term in {language}")
    return GlossaryFile(entries, list(dict.fromkeys(reading.skipped)))


def read_spellings(name: str, data: bytes, language: str) -> list[str]:
    """The lines of a plain list, or a glossary's variants. With no `language`, those of all."""
    content = Content(name, data, Options())
    kind, reading = _kind(content), Reading(language, terms_only=True)
    if kind == "lines":
        spellings = plain_lines(decode(content))
    else:
        spellings = [
            variant.text
            for entry in _entries(content, kind, reading)
            for variant in entry.variants
            if variant.language == language or not language
        ]
    if not spellings:
        wanted = f" in the corpus's language, {language}" if language and kind != "lines" else ""
        raise UsageError(f"{name} holds no term{wanted}; check it, or leave it out")
    for part in reading.skipped:
        log.warning("%s: skipped %s", name, part)
    return spellings


def plain_lines(text: str) -> list[str]:
    """Empty lines and lines that start with # are skipped."""
    lines = (line.strip(' \t,;"\ufeff') for line in unicodedata.normalize("NFC", text).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _kind(content: Content) -> str:
    if kind := _KIND_OF.get(PurePath(content.name).suffix.lower()):
        return kind
    try:
        text = decode(content)
    except UnreadableError:
        raise UsageError(f"{content.name} is not a text file; save it as plain text") from None
    if re.match(r"\s*<(\?xml|mtf|martif|tbx)\b", text, re.IGNORECASE):
        return "termbase"
    lines = plain_lines(text)
    divided = len(lines) > 1 and all(_CELL_BORDER.search(ln) and "://" not in ln for ln in lines)
    return "delimited" if divided or any("\t" in line for line in lines) else "lines"


def _entries(content: Content, kind: str, reading: Reading) -> list[FileEntry]:
    # Imported here, so that a plain word list does not wait for them.
    from termloom.glossary.importing import table_files, termbases

    readers = {
        "workbook": table_files.from_workbook,
        "json_lines": table_files.from_json_lines,
        "delimited": table_files.from_delimited,
        "lines": table_files.from_lines,
        "termbase": termbases.from_termbase,
    }
    if kind not in readers:
        raise UsageError(f"{content.name}: {_NOT_READ}")
    try:
        return list(readers[kind](content, reading))
    except UnreadableError as error:
        raise UsageError(f"{content.name}: {error}") from None


def _fault(entry: FileEntry) -> str | None:
    if not entry.variants and entry.place.startswith("row"):
        return "has no term; add it, or remove the row"
    if any(len(variant.text) > TERM_CHARACTERS for variant in entry.variants):
        return f"has a term of over {TERM_CHARACTERS} characters; check it"
    texts = entry.definition, entry.note, entry.subject, *entry.other_definitions.values()
    if any(len(text or "") > TEXT_CHARACTERS for text in texts):
        return f"has a text of over {TEXT_CHARACTERS:,} characters; cut it"
    return None
