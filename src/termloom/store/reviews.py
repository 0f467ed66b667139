"""Recording a reviewer's acts. The rules in `glossary/` work out what each act changes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from termloom.errors import UsageError
from termloom.glossary import (
    Status,
    Verdict,
    adopting,
    deciding,
    editing,
    intake,
    merging,
    translating,
    undoing,
)
from termloom.glossary.changes import Kind, Outcome, StaleError
from termloom.glossary.entries import Author
from termloom.glossary.importing.records import FileEntry
from termloom.glossary.snapshot import Glossary
from termloom.store import review_log
from termloom.store.mongo import DATABASE_PREFIX, Database, Document
from termloom.store.review_format import kind_of
from termloom.store.review_log import Change, Version
from termloom.store.terms import from_one_run

Item = TypeVar("Item")
# The entries of one step, which must fit one MongoDB document.
STEP_ENTRIES = 100


@dataclass(frozen=True)
class Undone:
    summary: str
    kind: Kind
    keys: list[str]  # of the entries in the change's first step


@dataclass(frozen=True)
class Reviewer:
    database: Database
    name: str

    def glossary(self) -> Glossary:
        return from_one_run(self.database, None, partial(review_log.read_glossary, self.database))

    def decide(
        self, keys: Sequence[str], verdict: Verdict, seen: Mapping[str, Status] | None = None
    ) -> str:
        """Returns a message that says what happened."""
        change, before = self._change(), self.glossary()
        # This also refuses an unknown key before any part is decided.
        summary = deciding.decide(before, change.author, keys, verdict, seen).summary

        def rule(part: Sequence[str], glossary: Glossary) -> Outcome:
            outcome = deciding.decide(glossary, change.author, part, verdict, seen)
            return replace(outcome, summary=summary)

        for part in _parts(keys):
            self._commit(change, partial(rule, part))
        return deciding.describe_decision(before, self.glossary(), keys, verdict)

    def edit(self, key: str, entry_id: str, asked: editing.Edit) -> Outcome:
        change = self._change()
        return self._commit(change, lambda g: editing.edit(g, change.author, key, entry_id, asked))

    def translate(self, key: str, entry_id: str | None, asked: translating.Choice) -> Outcome:
        change = self._change()
        return self._commit(
            change, lambda g: translating.choose(g, change.author, key, entry_id, asked)
        )

    def adopt(self, key: str, entry_id: str | None, text: str, was: str = "") -> Outcome:
        change = self._change()
        rule = partial(adopting.adopt, key=key, entry_id=entry_id, text=text, was=was)
        return self._commit(change, lambda glossary: rule(glossary, change.author))

    def merge(self, keys: Sequence[str]) -> Outcome:
        return self._commit(self._change(), lambda glossary: merging.merge(glossary, keys))

    def split(self, key: str, entry_id: str, texts: Sequence[str]) -> Outcome:
        change = self._change()
        return self._commit(change, lambda g: merging.split(g, change.author, key, entry_id, texts))

    def add(self, term: str, definition: str = "") -> Outcome:
        change = self._change()
        return self._commit(change, lambda g: intake.add(g, change.author, term, definition))

    def take_in(
        self,
        rows: Sequence[FileEntry],
        filename: str,
        status: Verdict = "accepted",
        *,
        overwrite: bool = False,
        preview: bool = False,
    ) -> list[intake.RowReport]:
        """Import a file's rows. If that is cut short, importing them again completes it."""
        change, corpus = self._change(), self.database.name.removeprefix(DATABASE_PREFIX)
        importing = intake.Intake(self.glossary(), change.author, rows, status, overwrite, corpus)
        if preview:
            return importing.take(self.glossary(), importing.rows)[1]
        reports: dict[int, list[intake.RowReport]] = {}

        def rule(number: int, part: Sequence[FileEntry], glossary: Glossary) -> Outcome:
            edits, reports[number] = importing.take(glossary, part)
            return Outcome(f"Imported {filename}", edits)

        for number, part in enumerate(_parts(importing.rows)):
            self._commit(change, partial(rule, number, part))
        return [report for part in reports.values() for report in part]

    def undo(self) -> Undone:
        """Take back the user's latest change. What others have changed since then stays."""
        if not (steps := review_log.latest_steps(self.database, self.name)):
            raise UsageError("you have no change to undo")
        summary, kept, changed = steps[0]["summary"], [], False

        def rule(step: Document, revisions: list[undoing.Revision], glossary: Glossary) -> Outcome:
            reversal = undoing.reverse(glossary, revisions, kind_of(step))
            kept.extend(reversal.kept)
            return Outcome(f"Undone: {summary}", reversal.edits, kind_of(step))

        history = review_log.read_revisions(self.database, steps, self.glossary().language)
        for step, revisions in zip(steps, history, strict=True):
            change = Change(Author(self.name), undoes=review_log.step_name(step))
            changed |= bool(self._commit(change, partial(rule, step, revisions)).edits)
        if not changed:
            raise StaleError(undoing.describe_refusal(summary, kept))
        entries = filter(None, (revision.before or revision.after for revision in revisions))
        keys = deciding.keys_of(self.glossary(), entries)
        return Undone(undoing.describe_undo(summary, kept), kind_of(steps[0]), keys)

    def _change(self) -> Change:
        return Change(Author(self.name))

    def _commit(self, change: Change, rule: Callable[[Glossary], Outcome]) -> Outcome:
        """Apply the rule to the latest glossary, and again if another change comes first."""

        def attempt(run: Document) -> tuple[Version, Outcome]:
            version = review_log.read_version(self.database, run)
            return version, rule(version.glossary)

        while True:
            version, outcome = from_one_run(self.database, None, attempt)
            # An undo is recorded even if it changes nothing, so that the next one goes further.
            if not outcome.edits and not change.undoes:
                return outcome
            if review_log.append(self.database, version, change, outcome):
                return outcome


def _parts(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + STEP_ENTRIES] for start in range(0, len(items), STEP_ENTRIES))
