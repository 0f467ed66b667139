"""Adopting a definition that was found in the text. From then on it is the person's own."""

from dataclasses import replace

from termloom.errors import UsageError
from termloom.glossary import tidy
from termloom.glossary.changes import Clash, Outcome, StaleError
from termloom.glossary.entries import Author, Entry
from termloom.glossary.snapshot import Glossary
from termloom.methods.terms.definitions import FoundDefinition


def offered(glossary: Glossary, entry: Entry) -> list[FoundDefinition]:
    """The definitions of all the entry's terms, since a merged entry has several."""
    keys = [term.key for term in glossary.terms(entry)]
    descriptions = glossary.linker.terms.describe(keys, 0) if keys else []
    found = (each for described in descriptions for each in described.definitions)
    return list({each.text: each for each in found}.values())


def adopt(
    glossary: Glossary, author: Author, key: str, entry_id: str | None, text: str, was: str = ""
) -> Outcome:
    """`text` names one of the offered definitions, and `was` is the one that the user saw."""
    entry = glossary.entry(key, entry_id) if entry_id else _only_entry(glossary, key)
    found = next((each for each in offered(glossary, entry) if each.text == text), None)
    if found is None:
        raise StaleError("the current run has no such definition of this term; reload the page")
    if entry.definition == text and entry.definition_source == found.citation:
        return Outcome(f"“{entry.headword}” has this definition already", {})
    if tidy(entry.definition) not in (tidy(was), text):
        clash = Clash("definition", entry.definition, text, entry.set_by.get("definition"))
        raise StaleError(f"{clash}; nothing was saved. Reload the page to see both", [clash])
    adopted = replace(
        entry,
        definition=text,
        definition_source=found.citation,
        set_by={**entry.set_by, "definition": author.name},
    )
    summary = f"Adopted the definition of “{entry.headword}” from {found.citation}"
    return Outcome(summary + (", in place of its own" if was else ""), {entry.id: adopted})


def _only_entry(glossary: Glossary, key: str) -> Entry:
    first, *others = glossary.find_all([key])[key]
    if others:
        raise UsageError(f"“{first.headword}” has several entries; open it and choose one")
    return first
