"""From units, which hold one segment in several languages, to records."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from termloom.sources.bilingual.placeholders import without_placeholders
from termloom.sources.bilingual.side_language import UNDETERMINED, side_language
from termloom.sources.records import Content, Record, UnitState, UnreadableError

_SAMPLE_UNITS = 200
# A shorter segment, such as a name, may rightly be the same in two languages.
_COPIED_WORDS = 4


class Unit(NamedTuple):
    sides: dict[str, str]  # by language code, the source first
    id: str | None = None
    line: int | None = None
    draft: bool = False  # nobody has confirmed that its sides say the same


@lru_cache(maxsize=1_000)
def side_code(tag: str | None) -> str:
    """The language of a tag such as "eng", "en-GB", "sr@latin" or "de-DE-x-formal"."""
    from termloom.text.language_names import language_code

    first = (tag or "").strip().replace("_", "-").replace("@", "-").partition("-")[0].lower()
    return language_code(tag or "") or language_code(first) or first or UNDETERMINED


def unit_records(
    units: Iterable[Unit], content: Content, accelerator: str = ""
) -> Iterator[Record]:
    """A record for each unit, whose text is its side in the corpus's language."""
    language, languages = content.options.language_code, set[str]()
    for row, unit in enumerate(_with_named_sides(iter(units), language), 1):
        languages.update(unit.sides)
        if content.share.has(row):
            yield unit_record(unit, row, language, accelerator)
    if not languages:
        yield Record()
    elif language not in languages:
        raise no_side(language, languages)


def no_side(language: str, languages: Iterable[str]) -> UnreadableError:
    return UnreadableError(
        f"it has no side in {language!r}; give --language one of {', '.join(sorted(languages))}"
    )


def unit_record(unit: Unit, row: int, language: str, accelerator: str = "") -> Record:
    sides = {
        code: without_placeholders(text, accelerator)
        for code, text in _without_copies(unit.sides).items()
        if text and not text.isspace()
    }
    text = sides.pop(language, "")
    state = UnitState.FUZZY if unit.draft else UnitState.TRANSLATED
    if not (text and sides):
        return Record(text, id=unit.id, row=row, line=unit.line, state=UnitState.UNTRANSLATED)
    return Record(text, id=unit.id, row=row, line=unit.line, translations=sides, state=state)


def _without_copies(sides: Mapping[str, str]) -> Mapping[str, str]:
    """Tools fill a side that is not translated yet with a copy of the source."""
    if len(set(sides.values())) == len(sides):
        return sides
    (source, original), *others = sides.items()
    if len(original.split()) < _COPIED_WORDS:
        return sides
    return {source: original} | {code: text for code, text in others if text != original}


def _with_named_sides(units: Iterator[Unit], language: str) -> Iterator[Unit]:
    """A side with no language code gets the one that its words suggest."""
    for first in units:
        if UNDETERMINED not in first.sides:
            yield first
            continue
        head = [first, *islice(units, _SAMPLE_UNITS)]
        found = side_language((unit.sides.get(UNDETERMINED, "") for unit in head), language)
        if found in (None, UNDETERMINED) and language not in first.sides:
            found = language
        for unit in chain(head, units):
            sides: dict[str, str] = {}
            for code, text in unit.sides.items():
                named = (found or code) if code == UNDETERMINED else code
                sides[named] = sides.get(named) or text
            yield unit._replace(sides=sides)
