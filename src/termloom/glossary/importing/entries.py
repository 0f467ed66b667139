"""What every imported entry must be, whatever its file."""

from typing import get_args
from uuid import uuid4

from termloom.glossary import (
    TERM_CHARACTERS,
    TEXT_CHARACTERS,
    Entry,
    Form,
    PartOfSpeech,
    Verdict,
    distinct,
)
from termloom.sources.columns import fold
from termloom.sources.records import UnreadableError

Imported = tuple[Entry, Verdict]
_VERDICTS: dict[Verdict, str] = {
    "accepted": "accepted accept approved preferred admitted yes y true 1 ok x",
    "rejected": "rejected reject deprecated forbidden no n false 0",
    "undecided": "undecided conflict pending proposed candidate draft",
}
VERDICT_OF = {word: verdict for verdict, words in _VERDICTS.items() for word in words.split()}


def checked_entry(place: str, forms: list[Form], texts: dict[str, str]) -> Entry:
    if not forms[0].text:
        raise UnreadableError(f"{place} has no term; add it, or remove the row")
    if any(len(form.text) > TERM_CHARACTERS for form in forms):
        raise UnreadableError(f"{place} has a term of over {TERM_CHARACTERS} characters; check it")
    values = {name: texts.get(name, "") for name in ("definition", "note", "subject")}
    if max(map(len, values.values())) > TEXT_CHARACTERS:
        raise UnreadableError(f"{place} has a text of over {TEXT_CHARACTERS:,} characters; cut it")
    given = fold(texts.get("part_of_speech", "")).replace("propernoun", "noun")
    kinds = (kind for kind in get_args(PartOfSpeech) if kind.startswith(given))
    kind = next(kinds, "other") if given else ""
    return Entry(uuid4().hex, distinct(forms), part_of_speech=kind, **values)  # type: ignore[arg-type]
