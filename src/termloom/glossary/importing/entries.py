"""A glossary file's records as entries, each with its verdict."""

from uuid import uuid4

from termloom.glossary import Entry, Form, Verdict
from termloom.glossary.importing.records import GlossaryFile


def as_entries(file: GlossaryFile, default: Verdict) -> list[tuple[Entry, Verdict]]:
    """`default` is for the entries to which the file gives no status."""
    entries = []
    for found in file.entries:
        headword, *others = found.variants
        forms = [Form(headword.text, "preferred", bool(headword.acronym))] + [
            Form(other.text, other.usage or "admitted", bool(other.acronym))
            for other in others
            if other.language == headword.language
        ]
        texts = (found.definition, found.note, found.subject, found.part_of_speech)
        definition, note, subject, part_of_speech = (text or "" for text in texts)
        entry = Entry(uuid4().hex, forms, [], definition, note, subject, part_of_speech)
        entries.append((entry, found.status or default))
    return entries
