"""An entry's translations as they are shown: what people chose, then what the aligned text gives.

A translation that a person picks, types or deprecates is a variant of the entry in that language.
One that was only found is not stored in the entry, so it follows each run. The exception is an
unconfirmed one in an imported file that no run could supply again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from termloom.glossary import Usage
from termloom.glossary.entries import Entry
from termloom.glossary.ranked import FoundTranslation

USAGE_ORDER = ["preferred", "admitted", None, "deprecated"]


@dataclass(frozen=True)
class Translation:
    text: str
    language: str
    usage: Usage | None = None  # None until a person has decided
    by: str | None = None
    found: FoundTranslation | None = None  # its evidence in this run


def translations_of(entry: Entry | None, found: Sequence[FoundTranslation]) -> list[Translation]:
    """Preferred ones first and deprecated ones last. `entry` is None if the term has none yet."""
    shown, unclaimed = [], list(found)
    for variant in entry.translations if entry else ():
        spelt = [(variant.language, variant.text)]
        own = next((each for each in unclaimed if _is_among(each, spelt)), None)
        if own:
            unclaimed.remove(own)
        shown.append(
            Translation(variant.text, variant.language, variant.chosen_usage, variant.by, own)
        )
    removed = entry.removed_translations if entry else ()
    shown += (
        Translation(each.headword, each.language, found=each)
        for each in unclaimed
        if not _is_among(each, removed)
    )
    return sorted(shown, key=lambda translation: USAGE_ORDER.index(translation.usage))


def _is_among(found: FoundTranslation, spellings: Iterable[tuple[str, str]]) -> bool:
    """Any of its spellings counts, since a later run may give it another headword."""
    own = {(found.language, text.casefold()) for text in (found.headword, *found.spellings)}
    return any((language, text.casefold()) in own for language, text in spellings)
