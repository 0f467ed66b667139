"""Accepting, rejecting and clearing terms."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from termloom.glossary import Status, Verdict, status_of
from termloom.glossary.changes import Outcome, counted
from termloom.glossary.entries import Author, Decision, Entry
from termloom.glossary.snapshot import Glossary


def decide(
    glossary: Glossary,
    author: Author,
    keys: Sequence[str],
    verdict: Verdict,
    seen: Mapping[str, Status] | None = None,
) -> Outcome:
    """`seen` is each status as the author's page showed it. A decision made since then is kept."""
    edits: dict[str, Entry] = {}
    for key, entries in glossary.find_all(keys).items():
        status = status_of(map(glossary.status, entries))
        overrules = (seen or {}).get(key, status) == status
        for entry in _with_rivals(glossary, entries):
            if (changed := _decided(entry, author, verdict, overrules)) != entry:
                edits[entry.id] = changed
    return Outcome(
        describe_decision(glossary, glossary.after(edits), keys, verdict), edits, "decision"
    )


def statuses(glossary: Glossary, keys: Sequence[str]) -> dict[str, Status]:
    return {key: status_of(map(glossary.status, glossary.find(key))) for key in keys}


def keys_of(glossary: Glossary, entries: Iterable[Entry]) -> list[str]:
    """Every key under which a list may show these entries."""
    keys = ([glossary.key(e), *(term.key for term in glossary.terms(e))] for e in entries)
    return list(dict.fromkeys(key for own in keys for key in own))


def with_decision(entry: Entry, author: Author, verdict: Verdict) -> Entry:
    decision = Decision(verdict, author.name, author.at, entry.headword)
    return replace(entry, decisions=(*entry.decisions, decision))


def who_disagrees(entries: Iterable[Entry], verdict: Verdict) -> str:
    """Such as "editor has rejected it"."""
    others = (d for entry in entries for d in entry.decisions if d.verdict != verdict)
    return " and ".join(dict.fromkeys(f"{d.by} has {d.verdict} it" for d in others))


def describe_decision(
    before: Glossary, after: Glossary, keys: Sequence[str], verdict: Verdict
) -> str:
    done = "Cleared" if verdict == "undecided" else verdict.title()
    was, now = statuses(before, keys), statuses(after, keys)
    if len(now) == 1:
        entries = after.find(keys[0])
        term = f"“{entries[0].headword}”"
        if now[keys[0]] != verdict:
            others = who_disagrees(_with_rivals(after, entries), verdict)
            if verdict == "undecided":
                return f"{term} is not cleared: {others} since your page was loaded"
            return f"{done} {term}, but {others}; both are kept until someone decides again"
        return (
            f"{term} was {verdict} already" if entries == before.find(keys[0]) else f"{done} {term}"
        )
    kinds = Counter(
        "opposed" if now[key] != verdict else "same" if was[key] == verdict else "done"
        for key in now
    )
    parts = [f"{done} {counted(kinds['done'], 'term')}"]
    if kinds["same"]:
        parts.append(f"{kinds['same']:,} already {verdict}")
    if kinds["opposed"]:
        parts.append(f"someone has just decided otherwise on {kinds['opposed']:,}, which is kept")
    return "; ".join(parts)


def _decided(entry: Entry, author: Author, verdict: Verdict, overrules: bool) -> Entry:
    """Decisions that agree always stay, so that each person's name is on record."""
    kept = tuple(
        decision
        for decision in entry.decisions
        if decision.verdict == verdict or not (overrules or decision.by == author.name)
    )
    entry = replace(entry, decisions=kept)
    repeated = any((d.by, d.term) == (author.name, entry.headword) for d in kept)
    return entry if verdict == "undecided" or repeated else with_decision(entry, author, verdict)


def _with_rivals(glossary: Glossary, entries: list[Entry]) -> list[Entry]:
    """Entries that share terms are decided together, or their conflict could not be settled."""
    found, waiting = {entry.id: entry for entry in entries}, list(entries)
    while waiting:
        for rival in glossary.rivals(waiting.pop()):
            if rival.id not in found:
                found[rival.id] = glossary.shown(rival)
                waiting.append(rival)
    return list(found.values())
