"""Entries and changes as MongoDB documents, in today's format and in format 1.

Format 1 had no language, no senses and no author for each field. Its log holds every entry before
and after each change, so the authors are found by reading the log from its start.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from termloom.errors import TermloomError
from termloom.glossary.changes import Kind
from termloom.glossary.entries import TEXTS, Decision, Entry, Variant
from termloom.glossary.undoing import Revision
from termloom.store.mongo import Document

FORMAT_VERSION = 2
_DEMOTED = ("preferred", "admitted")


def check_version(document: Document) -> None:
    if document["format_version"] > FORMAT_VERSION:
        raise TermloomError("these reviews were written by a newer Termloom; upgrade this one")


def as_document(entry: Entry | None) -> Document | None:
    if entry is None:
        return None
    # `dataclasses.asdict` would copy every value, which took a third of an import's time.
    return {name: value for name, value in vars(entry).items() if name != "last_change"} | {
        "variants": tuple(dict(vars(variant)) for variant in entry.variants),
        "decisions": tuple(dict(vars(decision)) for decision in entry.decisions),
    }


def as_entry(document: Document | None) -> Entry | None:
    if document is None:
        return None
    tuples: dict[str, Any] = {
        "variants": tuple(Variant(**variant) for variant in document["variants"]),
        "decisions": tuple(Decision(**decision) for decision in document["decisions"]),
        "removed": tuple(document["removed"]),
        "removed_translations": tuple(map(tuple, document["removed_translations"])),
    }
    return Entry(**document | tuples)


def kind_of(step: Document) -> Kind:
    """Format 1 has only the summary to tell by."""
    return step.get(
        "kind", "regrouping" if step["summary"].startswith(("Merged", "Moved")) else "edit"
    )


@dataclass
class LogReader:
    """Reads steps of either format. Steps of format 1 must come in order, from the first."""

    language: str
    # Each version of an entry is upgraded once, so that an undo gives back exactly what was there.
    _versions: dict[str, Entry] = field(default_factory=dict)

    def revisions(self, step: Document) -> list[Revision]:
        check_version(step)
        if step["format_version"] == FORMAT_VERSION:
            return [
                Revision(edit["id"], as_entry(edit["before"]), as_entry(edit["after"]))
                for edit in step["edits"]
            ]
        before = {
            edit["id"]: self._upgraded(edit["before"], step["by"], [])
            for edit in step["edits"]
            if edit["before"]
        }
        revisions = []
        for edit in step["edits"]:
            own = before.get(edit["id"])
            # After a merge or a split, a field may come from another entry of the step.
            sources = [own] if own else []
            sources += before.values() if kind_of(step) == "regrouping" else ()
            after = edit["after"] and self._upgraded(edit["after"], step["by"], sources)
            revisions.append(Revision(edit["id"], own, after))
        return revisions

    def _upgraded(self, old: Document, by: str, sources: list[Entry]) -> Entry:
        if (name := repr(old)) not in self._versions:
            self._versions[name] = _upgraded(old, self.language, by, sources)
        return self._versions[name]


def _upgraded(old: Document, language: str, by: str, sources: list[Entry]) -> Entry:
    """An entry of format 1 in today's format.

    A field that comes from one of the earlier entries, `sources`, keeps its author. The author of
    any other field is `by`.
    """
    is_split_off = bool(old["origin"]) and all(source.id != old["id"] for source in sources)
    sense = 1 + max((v.sense for source in sources for v in source.variants), default=0)
    variants = []
    for place, form in enumerate(old["forms"]):
        variant = Variant(language=language, **form)
        earlier = next(filter(None, (source.variant(variant.text) for source in sources)), None)
        if earlier:
            # A headword that gives way becomes admitted without anyone choosing that.
            same = variant.usage == earlier.usage or (earlier.usage, variant.usage) == _DEMOTED
            variant = replace(variant, by=earlier.by if same else by, sense=earlier.sense)
        else:
            found = variant.key or variant.acronym
            drafted = found and variant.usage == ("admitted" if place else "preferred")
            variant = replace(variant, by=None if drafted else by, sense=1 if old["origin"] else 0)
        variants.append(replace(variant, sense=sense) if is_split_off else variant)
    entry = Entry(
        old["id"],
        tuple(variants),
        tuple(Decision(**decision) for decision in old["decisions"]),
        removed=tuple(text for text in old["parted"] if all(v.text != text for v in variants)),
        **{name: old[name] for name in TEXTS},
    )
    set_by = {}
    for name in ("headword", *TEXTS):
        value = getattr(entry, name)
        source = next((source for source in sources if getattr(source, name) == value), None)
        typed = variants[0].by if name == "headword" else value and by
        if author := source.set_by.get(name) if source else typed:
            set_by[name] = author
    return replace(entry, set_by=set_by)
