"""Picking, correcting, deprecating and removing an entry's translations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from termloom.errors import UsageError
from termloom.glossary import Usage
from termloom.glossary.changes import Clash, Outcome, StaleError
from termloom.glossary.entries import Author, Entry, Variant
from termloom.glossary.snapshot import Glossary

_DONE: dict[Usage | None, str] = {
    "preferred": "Picked",
    "admitted": "Admitted",
    "deprecated": "Deprecated",
    None: "Removed",
}


@dataclass(frozen=True)
class Choice:
    """What a person says of one translation, beside what that person saw."""

    language: str
    text: str
    usage: Usage | None = "preferred"  # None removes it: it is no translation of the term at all
    corrects: str | None = None  # the spelling whose place it takes
    seen: Mapping[str, Usage | None] | None = None  # each translation, with its usage if it had one


def choose(
    glossary: Glossary, author: Author, key: str, entry_id: str | None, asked: Choice
) -> Outcome:
    """With no `entry_id`, the entry is the one that a list shows for the key."""
    before = glossary.entry(key, entry_id) if entry_id else glossary.find_all([key])[key][0]
    if asked.language == before.language:
        raise UsageError(f"“{asked.text}” is in the entry's own language; add it as a variant")
    if clashes := _clashes(before, asked):
        raise StaleError("; ".join(map(str, clashes)) + "; nothing was saved", clashes)

    entry = before
    for text, usage in _usages(before, asked).items():
        own = entry.variant(text, asked.language)
        if usage is None:
            entry = entry.without_translation(asked.language, text)
        elif own is None:
            entry = entry.with_variant(Variant(text, asked.language, usage, by=author.name))
        elif own.chosen_usage != usage:
            # A translation that only gives way to another keeps its author.
            by = author.name if text == asked.text else own.by
            entry = entry.with_variant(replace(own, usage=usage, by=by))
    if entry == before:
        return Outcome(f"“{asked.text}” was {asked.usage or 'removed'} already", {})
    summary = f"{_DONE[asked.usage]} “{asked.text}”"
    if asked.corrects not in (None, asked.text):
        summary = f"Corrected “{asked.corrects}” to “{asked.text}”"
    return Outcome(f"{summary} for “{entry.headword}”", {entry.id: entry.checked()})


def _usages(entry: Entry, asked: Choice) -> dict[str, Usage | None]:
    """The new usage of each translation that the choice touches."""
    usages: dict[str, Usage | None] = {}
    if asked.usage == "preferred":
        former = (v for v in entry.in_language(asked.language) if v.usage == "preferred")
        usages |= {variant.text: "admitted" for variant in former}
    if asked.corrects:
        usages[asked.corrects] = None
    return usages | {asked.text: asked.usage}


def _clashes(entry: Entry, asked: Choice) -> list[Clash]:
    """What others have decided, since the page was loaded, that this choice would overrule."""
    if asked.seen is None:
        return []
    clashes = []
    for text, usage in _usages(entry, asked).items():
        own = entry.variant(text, asked.language)
        now = own.chosen_usage if own else None
        removed_since = text in asked.seen and (asked.language, text) in entry.removed_translations
        if now not in (asked.seen.get(text), usage) or (usage and removed_since):
            clashes.append(Clash("usage", now, usage, own.by if own else None, text))
    return clashes
