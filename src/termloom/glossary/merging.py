"""Merging entries into one, and splitting variants off into an entry of their own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from uuid import uuid4

from termloom.errors import UsageError
from termloom.glossary import TEXT_CHARACTERS
from termloom.glossary.changes import Outcome, StaleError
from termloom.glossary.entries import OTHER_DEFINITION, TEXTS, Author, Entry, Variant
from termloom.glossary.links import naming_variants
from termloom.glossary.snapshot import Glossary
from termloom.text.keys import concept

SUBJECT_SEPARATOR = "; "


def merge(glossary: Glossary, keys: Sequence[str]) -> Outcome:
    """Make one entry of the terms' entries, under the first one's headword."""
    entries = {entry.id: entry for found in glossary.find_all(keys).values() for entry in found}
    if len(entries) < 2:
        raise UsageError("these are one entry already; choose another term")
    merged = reduce(joined, entries.values())
    others = ", ".join(f"“{entry.headword}”" for entry in list(entries.values())[1:])
    summary = f"Merged {others} into “{merged.headword}”"
    if merged.status == "conflict":
        summary += "; their decisions differ, so accept or reject it"
    return Outcome(summary, {**dict.fromkeys(entries), merged.id: merged}, "regrouping")


def joined(first: Entry, second: Entry) -> Entry:
    """An entry with all that both say. Where it could keep only one value, it refuses."""
    if len({first.part_of_speech, second.part_of_speech} - {""}) > 1:
        raise UsageError(
            f"“{first.headword}” and “{second.headword}” have different parts of speech "
            f"({first.part_of_speech}, {second.part_of_speech}); make them agree, then merge"
        )

    def authors(name: str) -> str:
        return _both(first.set_by.get(name, ""), second.set_by.get(name, ""), ", ")

    merged = replace(first, removed=tuple(dict.fromkeys(first.removed + second.removed)))
    for variant in second.variants:
        merged = merged.with_variant(_joined_variant(first, second, variant))
    for name in TEXTS:
        separator = SUBJECT_SEPARATOR if name == "subject" else "\n"
        text = _both(getattr(first, name), getattr(second, name), separator)
        merged = merged.with_text(name, text, authors(name))
    for code, text in second.other_definitions.items():
        text = _both(first.other_definitions.get(code, ""), text, "\n")
        merged = merged.with_other_definition(code, text, authors(OTHER_DEFINITION + code))
    return (
        replace(
            merged,
            definition_source=_both(first.definition_source, second.definition_source, "; "),
            decisions=tuple(dict.fromkeys(first.decisions + second.decisions)),
            removed_translations=tuple(
                dict.fromkeys(first.removed_translations + second.removed_translations)
            ),
        )
        .reconciled()
        .checked()
    )


def _both(one: str, other: str, separator: str) -> str:
    if not other or separator + other + separator in separator + one + separator:
        return one
    if one and len(one + separator + other) > TEXT_CHARACTERS:
        raise UsageError(f"a merged text would be over {TEXT_CHARACTERS:,} characters; shorten one")
    return one + separator + other if one else other


def _joined_variant(first: Entry, second: Entry, variant: Variant) -> Variant:
    is_headword = variant is second.variants[0]
    if is_headword:
        variant = replace(variant, usage="admitted")
    if (own := first.variant(variant.text, variant.language)) is None:
        return variant
    if own is first.variants[0]:
        disagree, chosen = variant.usage == "deprecated" and variant.by is not None, own
    else:
        disagree = bool(own.by and variant.by and own.usage != variant.usage and not is_headword)
        chosen = own if own.by else variant
    if disagree:
        raise UsageError(
            f"“{own.text}” is {own.usage} in “{first.headword}” but {variant.usage} in "
            f"“{second.headword}”; make them agree, then merge"
        )
    return replace(chosen, key=own.key or variant.key, sense=min(own.sense, variant.sense))


def split(
    glossary: Glossary, author: Author, key: str, entry_id: str, spellings: Sequence[str]
) -> Outcome:
    """Move variants to a new entry. The texts stay with the old one."""
    entry = glossary.entry(key, entry_id)
    if gone := [text for text in spellings if not entry.variant(text, entry.language)]:
        raise StaleError(f"“{gone[0]}” is no longer in this entry; reload the page")
    chosen = [variant for variant in entry.in_language(entry.language) if variant.text in spellings]
    left = [v for v in entry.in_language(entry.language) if v not in chosen]
    headword = next((variant for variant in left if variant.usage != "deprecated"), None)
    if not chosen or not headword:
        raise UsageError("choose some of the entry's spellings, and leave one for its headword")
    moved = chosen + _of_the_same_terms(glossary, entry, chosen, headword)
    # A decision made before a merge goes back with the term that it was made on.
    leaving = {variant.text for variant in moved} - {entry.headword}
    decisions = tuple(decision for decision in entry.decisions if decision.term in leaving)
    kept = entry.with_headword(headword, author.name)
    kept = kept.without(*(v for v in kept.variants if any(_same(v, other) for other in moved)))
    kept = replace(kept, decisions=tuple(d for d in kept.decisions if d.term not in leaving))

    first, *others = (replace(v, sense=_new_sense(glossary, kept, v)) for v in moved)
    new = Entry(
        uuid4().hex,
        (replace(first, usage="preferred", by=author.name), *others),
        decisions,
        set_by={"headword": author.name},
        removed=tuple(variant.text for variant in kept.variants),
    )
    names = ", ".join(f"“{variant.text}”" for variant in moved[:5]) + ("…" if moved[5:] else "")
    summary = f"Moved {names} to a new entry in the glossary"
    return Outcome(summary, {kept.id: kept, new.id: new}, "regrouping")


def _new_sense(glossary: Glossary, kept: Entry, moved: Variant) -> int:
    """The sense number for a variant that is split off.

    It is higher than the old entry's, so that the split holds if a later run joins the terms.
    """
    sense = 1 + max(variant.sense for variant in (*kept.variants, moved))
    name = glossary.linker.concept_of(replace(moved, sense=sense))
    after_others = glossary.next_sense(name, kept)
    # A term that leaves whole keeps its place among its other senses.
    leaves_whole = name in glossary.held(kept) and name not in glossary.linker.senses(kept)
    return moved.sense if after_others and leaves_whole else max(sense, after_others)


def _same(one: Variant, other: Variant) -> bool:
    return (one.text, one.language) == (other.text, other.language)


def _of_the_same_terms(
    glossary: Glossary, entry: Entry, chosen: list[Variant], headword: Variant
) -> list[Variant]:
    """A term that was merged in leaves with all its spellings, so that it keeps its rank."""
    naming = naming_variants(entry)

    def term_of(variant: Variant) -> str | None:
        if variant in naming:
            return glossary.linker.concept_of(variant)
        return variant.key and concept(variant.key)

    leaving = {term_of(variant) for variant in chosen if variant in naming} - {term_of(headword)}
    others = (variant for variant in entry.variants if variant not in (*chosen, headword))
    return [variant for variant in others if term_of(variant) in leaving]
