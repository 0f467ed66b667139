"""What a reviewer can do. Each act is one `Change`, which can be undone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

from termloom.errors import UsageError
from termloom.glossary import Entry, Form, Status, Usage, Verdict, distinct, status_of, tidy
from termloom.store.entries import entries_of, statuses
from termloom.store.entry_edits import checked, decided, headed, joined
from termloom.store.mongo import Database
from termloom.store.review_links import concepts_of, link, published
from termloom.store.review_log import STEP_ENTRIES, Change, Changes, StaleError, commit, settle
from termloom.text.keys import concept

TEXTS = ("definition", "note", "subject", "part_of_speech")


@dataclass(frozen=True)
class Reviewer:
    database: Database
    name: str

    def decide(
        self, keys: Sequence[str], verdict: Verdict, seen: Mapping[str, Status] | None = None
    ) -> Change:
        """`seen` is what the reviewer's page showed. A decision that it did not show is kept."""
        settle(self.database)
        first = self._entries(keys)[keys[0]][0]  # refuses before any part is decided
        what = f"“{first.headword}”" if len(keys) == 1 else f"{len(keys):,} terms"
        change = Change(
            self.name, f"{'Cleared' if verdict == 'undecided' else verdict.title()} {what}"
        )

        def work(part: Sequence[str]) -> Changes:
            changes = {}
            for key, entries in self._entries(part).items():
                status = status_of(entry.status for entry in entries)
                unseen = (seen or {}).get(key, status) != status
                for entry in entries:
                    kept = [d for d in entry.decisions if unseen and d.by != self.name]
                    changes[entry.id] = decided(entry, verdict, change, kept)
            return changes

        self._in_steps(change, keys, work)
        return change

    def edit(
        self,
        key: str,
        entry_id: str,
        values: Mapping[str, str],
        was: Mapping[str, str],
        usages: Mapping[str, Usage],
    ) -> Change:
        """Set the headword, texts and usages given. `was` holds the values that they replace."""

        def work() -> Changes:
            entry = self._entry(key, entry_id)
            for name, value in values.items():
                now = getattr(entry, name)
                # A browser may change line ends.
                if tidy(now) not in (tidy(was.get(name, now)), tidy(value)):
                    raise StaleError(
                        f"someone has just changed the {name.replace('_', ' ')} to “{now}”; "
                        "copy your text and reload the page"
                    )
            forms = [replace(form, usage=usages.get(form.text, form.usage)) for form in entry.forms]
            forms = distinct([*forms, *(Form(text, usage) for text, usage in usages.items())])
            headword = values.get("headword", entry.headword)
            if headword != entry.headword:
                forms[0] = replace(forms[0], usage=usages.get(entry.headword, "admitted"))
            chosen = next((form for form in forms if form.text == headword), Form(headword))
            forms = distinct([replace(chosen, usage="preferred"), *forms])
            texts = {name: values[name] for name in TEXTS if name in values}
            return {entry.id: checked(replace(entry, forms=forms, **texts))}  # type: ignore[arg-type]

        return self._commit(f"Saved “{key}”", work)

    def merge(self, keys: Sequence[str]) -> Change:
        """Make one entry of the terms' entries, under the first one's headword."""

        def work() -> Changes:
            entries = {e.id: e for group in self._entries(keys).values() for e in group}
            if len(entries) < 2:
                raise UsageError("these are one entry already; choose another term")
            merged, *others = entries.values()
            for other in others:
                merged = joined(merged, other)
            return {**dict.fromkeys(entries), merged.id: checked(merged)}

        return self._commit(f"Merged into “{keys[0]}”", work)

    def split(self, key: str, entry_id: str, texts: Sequence[str]) -> Change:
        """Move spellings to an undecided entry of their own."""

        def work() -> Changes:
            entry = self._entry(key, entry_id)
            moved = [replace(form, acronym=False) for form in entry.forms if form.text in texts]
            kept = [form for form in entry.forms if form.text not in texts]
            if not moved or not kept:
                raise UsageError("choose some of the entry's spellings, and leave it at least one")
            new = Entry(
                uuid4().hex, headed(moved), parted=[form.text for form in kept], origin=kept
            )
            parted = [*entry.parted, *(form.text for form in moved)]
            return {entry.id: replace(entry, forms=headed(kept), parted=parted), new.id: new}

        return self._commit(f"Moved {', '.join(texts)[:80]} to a new entry in the glossary", work)

    def add(self, given: Sequence[tuple[Entry, Verdict]], summary: str) -> Change:
        """Take in entries from outside. What is here already is added to, never replaced."""
        change = Change(self.name, summary)

        def work(part: Sequence[tuple[Entry, Verdict]]) -> Changes:
            run = published(self.database)
            links = link(self.database, run, [entry for entry, _ in part])
            found = entries_of(self.database, run, [c for row in links for c in row["concepts"]])
            changes: dict[str, Entry] = {}
            for (entry, verdict), linked in zip(part, links, strict=True):
                entry = decided(entry, verdict, change, [])
                known = [old for name in linked["concepts"] for old in found[name]]
                if known:
                    old = changes.get(known[0].id, known[0])
                    # A reviewed entry keeps its headword; a mere draft gives way.
                    pair = (old, entry) if old.decisions else (entry, old)
                    entry = replace(joined(*pair), id=old.id)
                for name in linked["concepts"]:
                    found[name] = found[name] or [entry]
                changes[entry.id] = checked(entry)
            return changes

        self._in_steps(change, given, work)
        return change

    def statuses(self, keys: Sequence[str]) -> dict[str, Status]:
        return statuses(self.database, keys)

    def _commit(self, summary: str, work: Callable[[], Changes]) -> Change:
        change = Change(self.name, summary)
        commit(self.database, change, work)
        return change

    def _in_steps(self, change: Change, items: Sequence, work: Callable[..., Changes]) -> None:
        for start in range(0, len(items), STEP_ENTRIES):
            commit(self.database, change, partial(work, items[start : start + STEP_ENTRIES]))

    def _entries(self, keys: Sequence[str]) -> dict[str, list[Entry]]:
        """A spelling may stand in for a key."""
        run = published(self.database)
        names = {key: concept(key) for key in keys}
        found = entries_of(self.database, run, list(names.values()))
        if spellings := [key for key in keys if not found[names[key]]]:
            names |= dict(zip(spellings, concepts_of(spellings, run["language"]), strict=True))
            found |= entries_of(self.database, run, [names[key] for key in spellings])
        for key in keys:
            if not found[names[key]]:
                raise UsageError(f"the current run has no term “{key}”; add it to the glossary")
        return {key: found[names[key]] for key in keys}

    def _entry(self, key: str, entry_id: str) -> Entry:
        for entry in self._entries([key])[key]:
            if entry.id == entry_id:
                return entry
        raise StaleError("this entry has been merged or split; copy your text and reload the page")
