"""Deciding which entry, if any, a row of an imported file is about.

A wrong match puts a definition on another concept and is hard to notice. A missed match gives two
entries, which the preview shows and one merge joins. So in doubt a row is another sense.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from termloom.glossary import differ_by_capitals, fold_case, plain
from termloom.glossary.drafts import DRAFT_ID, draft_id
from termloom.glossary.entries import Entry, Variant
from termloom.glossary.importing.records import FileEntry, FileVariant
from termloom.glossary.snapshot import Glossary
from termloom.glossary.tbx import ID_PREFIX


@dataclass(frozen=True)
class Match:
    entry: Entry | None = None
    by_id: bool = False  # the row was exported from this very entry
    other_senses: list[Entry] = field(default_factory=list)  # spelt alike, but not the same


def exported_drafts(glossary: Glossary, rows: Iterable[FileEntry]) -> dict[str, str]:
    """By the row's id, the concept of each row that was exported as a draft."""
    ids = {row.id: row.id.removeprefix(ID_PREFIX) for row in rows if row.id}
    found = ((given, DRAFT_ID.fullmatch(own)) for given, own in ids.items())
    hashes = {given: own[1] for given, own in found if own and own[0] not in glossary.entries}
    if not (wanted := set(hashes.values())):
        return {}
    # An id is a hash, so this takes one pass over all the terms.
    names = ((draft_id(name), name) for name in glossary.linker.terms.concepts())
    concepts = {digest: name for digest, name in names if digest in wanted}
    return {given: concepts[digest] for given, digest in hashes.items() if digest in concepts}


def match(
    glossary: Glossary, row: FileEntry, drafts: Mapping[str, str], file_ids: Mapping[str, str]
) -> Match:
    """`file_ids` gives the id under which the file has already listed each entry."""
    ids = (row.id, row.id.removeprefix(ID_PREFIX)) if row.id else ()
    if stored := next(filter(None, map(glossary.entries.get, ids)), None):
        return Match(glossary.shown(stored), by_id=True)
    name = drafts.get(row.id or "")
    if name and not glossary.about(name) and (term := glossary.linker.listed(name)):
        return Match(glossary.draft(term.draft), by_id=True)
    candidates = list({entry.id: entry for entry in _candidates(glossary, row)}.values())

    def listed_apart(entry: Entry) -> bool:
        # A rejected row may only be the file's way to deprecate a variant.
        return (
            bool(row.id) and row.status != "rejected" and file_ids.get(entry.id, row.id) != row.id
        )

    same = [entry for entry in candidates if _same_sense(entry, row) and not listed_apart(entry)]
    if not same:
        return Match(other_senses=candidates)
    return Match(max(same, key=lambda entry: _agreements(entry, row)))


def own_variant(entry: Entry, given: FileVariant, row: FileEntry) -> Variant | None:
    """The entry's variant that the file means, even if the file writes other capitals."""
    variants = entry.in_language(given.language)
    if exact := next((v for v in variants if plain(v.text) == plain(given.text)), None):
        return exact
    # "internet", with "Internet" deprecated, is a statement about capitals.
    listed = {variant.text for variant in row.variants}
    if given.usage == "deprecated" and given is not row.variants[0]:
        listed.add(entry.headword)
    alike = (v for v in variants if fold_case(v.text) == fold_case(given.text))
    return next((variant for variant in alike if variant.text not in listed), None)


def says_all(ours: str, theirs: str, name: str) -> bool:
    """Whether our text holds all of the file's. A merged entry holds several texts."""
    whole = plain(ours).casefold() == plain(theirs).casefold()
    return whole or _parts(theirs, name) <= _parts(ours, name)


def _parts(text: str, name: str) -> set[str]:
    parts = re.split(";" if name == "subject" else "\n", text)
    return {plain(part).casefold().rstrip(".") for part in parts} - {""}


def _candidates(glossary: Glossary, row: FileEntry) -> Iterator[Entry]:
    """Likeliest first: entries with the row's term, those headed by a variant of it, the draft."""
    headword, *others = (v for v in row.variants if v.language == glossary.language)
    name = glossary.linker.concept_of(Variant(headword.text, headword.language))
    yield from map(glossary.shown, [*glossary.spelt(headword.text), *glossary.about(name)])
    for given in others:
        if not given.acronym and given.usage != "deprecated":
            headed = glossary.spelt(given.text)
            yield from (glossary.shown(e) for e in headed if _heads(given.text, e))
    if not glossary.about(name) and (term := glossary.linker.listed(name)):
        yield glossary.draft(term.draft)


def _heads(text: str, entry: Entry) -> bool:
    return fold_case(entry.headword) == fold_case(text)


def _same_sense(entry: Entry, row: FileEntry) -> bool:
    own = own_variant(entry, row.variants[0], row)
    if not own and any(differ_by_capitals(v.text, row.variants[0].text) for v in entry.variants):
        return False
    subjects = _parts(entry.subject, "subject"), _parts(row.subject or "", "subject")
    if all(subjects) and subjects[0].isdisjoint(subjects[1]):
        return False
    if entry.definition and row.definition:
        ours, theirs = entry.definition, row.definition
        return says_all(ours, theirs, "definition") or says_all(theirs, ours, "definition")
    if own and own.acronym and own is not entry.variants[0]:
        return _same_long_form(entry, row)
    return True


def _same_long_form(entry: Entry, row: FileEntry) -> bool:
    """A bare acronym is taken for ours. If the file explains it, our term must be in that."""
    long_forms = (
        v.text for v in row.variants[1:] if v.language == entry.language and not v.acronym
    )
    explanation = " ".join([row.definition or "", *long_forms]).strip().casefold()
    ours = (variant.text.casefold() for variant in entry.variants if not variant.acronym)
    return not explanation or any(text in explanation for text in ours)


def _agreements(entry: Entry, row: FileEntry) -> int:
    texts = ((name, getattr(entry, name), getattr(row, name)) for name in ("definition", "subject"))
    shared = sum(bool(theirs) and says_all(ours, theirs, name) for name, ours, theirs in texts)
    return shared + any(
        own_variant(entry, v, row) for v in row.variants if v.language != entry.language
    )
