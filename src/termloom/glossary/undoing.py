"""Taking a change back without touching what others have done since."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from termloom.glossary.changes import Edits, Kind
from termloom.glossary.entries import OTHER_DEFINITION, TEXTS, Decision, Entry, Variant
from termloom.glossary.links import naming_variants
from termloom.glossary.snapshot import Glossary

# An entry taken apart into the things that people can change one by one.
Fields = dict[tuple[str, Any], Any]


@dataclass(frozen=True)
class Revision:
    """One entry before and after a change. None means that it did not exist."""

    id: str
    before: Entry | None
    after: Entry | None


@dataclass(frozen=True)
class Reversal:
    edits: Edits
    kept: list[str]  # the headwords of the entries in which a later change prevented a part


@dataclass(frozen=True)
class _Decisions:
    """The decisions of one act. They count as unchanged when a new headword relabels them."""

    decisions: tuple[Decision, ...] = field(compare=False)


def reverse(glossary: Glossary, revisions: Sequence[Revision], kind: Kind) -> Reversal:
    if kind == "regrouping":
        if moved_on := [r for r in revisions if glossary.entries.get(r.id) != r.after]:
            return Reversal({}, list(map(_headword, moved_on)))
        return Reversal({revision.id: revision.before for revision in revisions}, [])
    edits, kept = {}, []
    for revision in revisions:
        now = glossary.entries.get(revision.id)
        entry, complete = _reversed(glossary, revision, now) if now else (None, False)
        if entry != now:
            edits[revision.id] = entry
        if not complete:
            kept.append(_headword(revision))
    return Reversal(edits, kept)


def _headword(revision: Revision) -> str:
    entry = revision.after or revision.before
    return entry.headword if entry else ""


def _reversed(glossary: Glossary, revision: Revision, now: Entry) -> tuple[Entry | None, bool]:
    """The entry less the change, and whether all of the change could be taken back."""
    if revision.after is None:
        return now, False
    if now == revision.after and revision.before is None:
        return None, True
    before = _fields(revision.before or _as_found(revision.after))
    after, fields, complete = _fields(revision.after), _fields(now), True
    translations = revision.before.translations if revision.before else []
    for name in {**before, **after}:
        old = before.get(name)
        if old in (after.get(name), fields.get(name)):
            continue
        outranked = old in translations and _outranked(old, fields, before, after)
        if fields.get(name) != after.get(name) or _taken(glossary, now, old) or outranked:
            complete = False
        elif old is None:
            del fields[name]
        else:
            fields[name] = old
    if complete and now == revision.after:
        return revision.before, True
    entry = _assembled(now, fields)
    # Everyone has taken back what they said, so the term is a draft again.
    is_blank = entry == _as_found(entry) and not entry.variants[0].by
    return None if is_blank and entry != revision.before else entry, complete


def _taken(glossary: Glossary, entry: Entry, value: Any) -> bool:
    """Whether this is a variant that has since gone to another entry."""
    if not isinstance(value, Variant) or value.sense:
        return False
    names = value in naming_variants(entry.with_variant(value))
    named = any(variant.text.lower() == value.text.lower() for variant in naming_variants(entry))
    return names and not named and glossary.owner(value, entry) is not None


def _outranked(value: Any, now: Fields, before: Fields, after: Fields) -> bool:
    """Whether this was the preferred translation, and someone has picked another since."""
    return value.usage == "preferred" and any(
        isinstance(other, Variant)
        and (other.language, other.usage) == (value.language, "preferred")
        and other not in (before.get(name), after.get(name))
        for name, other in now.items()
    )


def _as_found(entry: Entry) -> Entry:
    """The headword, and the variants that nobody has typed."""
    headword, *others = entry.variants
    set_by = {name: by for name, by in entry.set_by.items() if name == "headword"}
    return Entry(entry.id, (headword, *(v for v in others if not v.by)), set_by=set_by)


def _fields(entry: Entry) -> Fields:
    texts = {name: getattr(entry, name) for name in ("headword", *TEXTS)}
    texts |= {OTHER_DEFINITION + code: text for code, text in entry.other_definitions.items()}
    set_texts = (name for name, text in texts.items() if text or name in entry.set_by)
    return {
        **{("text", name): (texts[name], entry.set_by.get(name)) for name in set_texts},
        **{("variant", (v.language, v.text)): v for v in entry.variants},
        **{
            ("decision", (d.by, d.verdict, d.at)): _same_decisions(entry, d)
            for d in entry.decisions
        },
        # The source is keyed by its definition's text, so that an undo never attaches it to another
        # definition.
        **(
            {("source", entry.definition): entry.definition_source}
            if entry.definition_source
            else {}
        ),
        **{("removed", text): text for text in entry.removed},
        **{("removed translation", pair): pair for pair in entry.removed_translations},
    }


def _same_decisions(entry: Entry, decision: Decision) -> _Decisions:
    """One act can decide several terms, whose entries may since have been merged."""
    same = (d for d in entry.decisions if replace(d, term=decision.term) == decision)
    return _Decisions(tuple(same))


def _assembled(now: Entry, fields: Fields) -> Entry:
    def of_kind(wanted: str) -> dict[Any, Any]:
        return {name: value for (kind, name), value in fields.items() if kind == wanted}

    texts, variants = of_kind("text"), of_kind("variant")
    # The headword stays as it is now if its old variant could not be brought back.
    chosen = variants.get((now.language, texts["headword"][0]))
    if chosen is None or chosen.usage != "preferred":
        chosen, texts["headword"] = now.variants[0], (now.headword, now.set_by.get("headword"))
    variants.pop((chosen.language, chosen.text), None)
    values: dict[str, Any] = {name: texts[name][0] for name in TEXTS if name in texts}
    entry = Entry(
        now.id,
        (chosen, *variants.values()),
        tuple(decision for same in of_kind("decision").values() for decision in same.decisions),
        other_definitions={
            name.removeprefix(OTHER_DEFINITION): text
            for name, (text, _) in texts.items()
            if name.startswith(OTHER_DEFINITION)
        },
        set_by={name: by for name, (_, by) in texts.items() if by},
        removed=tuple(of_kind("removed")),
        removed_translations=tuple(of_kind("removed translation")),
        definition_source=of_kind("source").get(values.get("definition"), ""),
        **values,
    )
    return entry.reconciled()


def describe_undo(summary: str, kept: Sequence[str]) -> str:
    return f"Undone: {summary}" + (f". Later changes to {_some(kept)} are kept" if kept else "")


def describe_refusal(summary: str, kept: Sequence[str]) -> str:
    return (
        f"Not undone: {summary}. Someone has changed {_some(kept) or 'it'} since. "
        "Undo again to take back your change before that"
    )


def _some(headwords: Sequence[str]) -> str:
    names = [f"“{headword}”" for headword in dict.fromkeys(headwords)]
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
