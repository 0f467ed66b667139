"""Editing one entry: its headword, its texts and its variants in the headword's language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from termloom.errors import UsageError
from termloom.glossary import Usage, tidy
from termloom.glossary.changes import Clash, Outcome, StaleError
from termloom.glossary.entries import TEXTS, Author, Entry, Variant
from termloom.glossary.links import naming_variants
from termloom.glossary.merging import joined
from termloom.glossary.snapshot import Glossary


@dataclass(frozen=True)
class Edit:
    """What the user changed, beside the version of the entry that the user saw."""

    values: Mapping[str, str] = field(default_factory=dict)  # the headword and texts
    was: Mapping[str, str] = field(default_factory=dict)
    usages: Mapping[str, Usage] = field(default_factory=dict)  # a new spelling adds a variant
    was_usages: Mapping[str, Usage] | None = None  # of all the variants
    delete: Sequence[str] = ()


def edit(glossary: Glossary, author: Author, key: str, entry_id: str, asked: Edit) -> Outcome:
    entry = before = glossary.entry(key, entry_id)
    if clashes := [*_text_clashes(entry, asked), *_usage_clashes(entry, asked)]:
        raise StaleError("; ".join(map(str, clashes)) + "; nothing was saved", clashes)

    for name in (name for name in TEXTS if name in asked.values):
        entry = entry.with_text(name, asked.values[name], author.name)
    if (headword := asked.values.get("headword", entry.headword)) != entry.headword:
        variant = _variant(glossary, entry, Variant(headword, entry.language, "preferred"), author)
        if owner := _owner(glossary, entry, variant):
            raise _taken(entry, variant, owner)
        entry = entry.with_headword(variant, author.name)

    absorbed: list[Entry] = []
    for text, usage in asked.usages.items():
        if text == entry.headword and usage == "deprecated":
            raise UsageError(f"“{text}” is the headword; choose another one before deprecating it")
        own = entry.variant(text)
        if text == entry.headword or (own and own.usage == usage):
            continue
        wanted = Variant(text, entry.language, usage)
        variant = _variant(glossary, entry, wanted, author)
        owner = _owner(glossary, entry, variant)
        if owner and owner not in absorbed:
            if entry.was_removed(text) or not _is_synonym(glossary, entry, variant, owner):
                raise _taken(entry, variant, owner)
            entry = joined(entry, glossary.shown(owner))
            absorbed.append(owner)
            variant = _variant(glossary, entry, wanted, author)
        entry = entry.with_variant(variant)

    if entry.headword in asked.delete:
        raise UsageError(f"“{entry.headword}” is the headword; choose another one, then delete it")
    entry = entry.without(*filter(None, map(entry.variant, asked.delete)))
    if entry == before:
        return Outcome("Nothing had changed", {})
    summary = f"Saved “{entry.headword}”"
    summary += "".join(f", and merged the entry “{other.headword}” into it" for other in absorbed)
    if absorbed and entry.status == "conflict":
        summary += "; their decisions differ, so accept or reject it"
    edits = {entry.id: entry.checked(), **dict.fromkeys(other.id for other in absorbed)}
    return Outcome(summary, edits, "regrouping" if absorbed else "edit")


def _text_clashes(entry: Entry, asked: Edit) -> Iterator[Clash]:
    for name, value in asked.values.items():
        now = getattr(entry, name)
        # A browser may change line ends, so white space is not compared.
        if tidy(now) not in (tidy(asked.was.get(name, now)), tidy(value)):
            yield Clash(name, now, value, entry.set_by.get(name))


def _usage_clashes(entry: Entry, asked: Edit) -> Iterator[Clash]:
    if asked.was_usages is None:
        return
    wanted: dict[str, Usage | None] = {**asked.usages, **dict.fromkeys(asked.delete)}
    if "headword" in asked.values:
        wanted[asked.values["headword"]] = "preferred"
    for text, usage in wanted.items():
        variant, was = entry.variant(text), asked.was_usages.get(text)
        now = variant.usage if variant else None
        found_since = was is None and variant is not None and variant.by is None
        if now not in (was, usage) and not found_since:
            yield Clash("usage", now, usage, variant.by if variant else None, text)


def _variant(glossary: Glossary, entry: Entry, wanted: Variant, author: Author) -> Variant:
    if own := entry.variant(wanted.text, wanted.language):
        return replace(own, usage=wanted.usage, by=author.name)
    return glossary.typed_variant(entry, replace(wanted, by=author.name))


def _owner(glossary: Glossary, entry: Entry, variant: Variant) -> Entry | None:
    """The other entry from which this variant would take a spelling or a term."""
    if any(own.text == variant.text for own in naming_variants(entry)):
        return None
    # Many entries may share an acronym, or warn against one word.
    shareable = variant.acronym or variant.usage == "deprecated"
    if shareable and not entry.was_removed(variant.text):
        return None
    return glossary.owner(variant, entry)


def _is_synonym(glossary: Glossary, entry: Entry, variant: Variant, owner: Entry) -> bool:
    """To give another entry's headword as a variant is to say that the two are one concept."""
    concept_of = glossary.linker.concept_of
    name = concept_of(variant)
    return name == concept_of(owner.variants[0]) and name not in glossary.linker.senses(entry)


def _taken(entry: Entry, variant: Variant, owner: Entry) -> Exception:
    remedy = "merge the two entries if they are one concept"
    if entry.was_removed(variant.text):
        return StaleError(f"“{variant.text}” was split off into “{owner.headword}”; {remedy}")
    return UsageError(f"“{variant.text}” belongs to the entry “{owner.headword}”; {remedy}")
