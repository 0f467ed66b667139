"""Taking entries in from outside: the rows of an imported file, or one added term.

A row fills in what nobody has set. Where it disagrees with what a person set, that stays and the
disagreement is reported, unless the user has seen the preview and chosen the file's values.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args
from uuid import uuid4

from termloom.errors import UsageError
from termloom.glossary import Verdict, fold_case, plain
from termloom.glossary.changes import Edits, Outcome
from termloom.glossary.deciding import who_disagrees, with_decision
from termloom.glossary.entries import TEXTS, Author, Entry, Variant
from termloom.glossary.importing.records import FileEntry, FileVariant, FoundText
from termloom.glossary.inflections import spelling_groups
from termloom.glossary.matching import Match, exported_drafts, match, own_variant, says_all
from termloom.glossary.snapshot import Glossary

Result = Literal["conflict", "skipped", "changed", "new", "kept"]
_TITLES = {"conflict": "in conflict", "kept": "unchanged"}
_QUOTED_CHARACTERS = 200


@dataclass(frozen=True)
class RowReport:
    place: str
    term: str
    result: Result
    details: list[str]


def count_results(reports: Sequence[RowReport]) -> dict[Result, int]:
    counts = Counter(report.result for report in reports)
    return {result: counts[result] for result in get_args(Result)}


def describe_results(reports: Sequence[RowReport]) -> str:
    counts = count_results(reports)
    order: list[Result] = ["new", "changed", "kept", "conflict", "skipped"]
    return ", ".join(f"{counts[r]:,} {_TITLES.get(r, r)}" for r in order if counts[r])


class Intake:
    """The import of one file. A store may apply its `rows` in several parts, in their order."""

    def __init__(
        self,
        glossary: Glossary,
        author: Author,
        rows: Sequence[FileEntry],
        status: Verdict = "accepted",  # for rows that have none
        overwrite: bool = False,
        exported_subject: str = "",  # what an export writes for an entry that has no subject
    ) -> None:
        self.author, self.overwrite, self.exported_subject = author, overwrite, exported_subject
        self.rows = [replace(row, status=row.status or status) for row in rows]
        # Rejected rows come last, since one may name a variant of a term further down.
        self.rows.sort(key=lambda row: row.status == "rejected")
        self.terms = {row.variants[0].text for row in self.rows if row.status != "rejected"}
        self._drafts = exported_drafts(glossary, rows)
        self._file_ids: dict[str, str] = {}
        # By the entry's id. No entry stores them, but the command passes them on.
        self.found_definitions: dict[str, FoundText] = {}

    def take(self, glossary: Glossary, rows: Sequence[FileEntry]) -> tuple[Edits, list[RowReport]]:
        glossary, edits, reports = glossary.after({}), {}, []
        self._look_up(glossary, [row for row in rows if not row.untouched])
        for row in rows:
            if row.untouched:
                reports.append(RowReport(row.place, row.variants[0].text, "kept", []))
                continue
            found = match(glossary, row, self._drafts, self._file_ids)
            try:
                entry, report = _Row(self, glossary, row, found).taken()
            except UsageError as error:
                term = row.variants[0].text
                entry, report = None, RowReport(row.place, term, "skipped", [str(error)])
            if row.id and (listed := entry or found.entry):
                self._file_ids.setdefault(listed.id, row.id)
            if entry:
                edits[entry.id] = entry
                glossary.put({entry.id: entry})
                if row.found_definition:
                    self.found_definitions[entry.id] = row.found_definition
            reports.append(report)
        return edits, reports

    def _look_up(self, glossary: Glossary, rows: Sequence[FileEntry]) -> None:
        """Ask the run about all the rows at once, which is far quicker than row by row."""
        linker, language = glossary.linker, glossary.language
        given = (v for row in rows for v in row.variants if v.language == language)
        linker.load(Variant(variant.text, language) for variant in given)
        drafts = [self._drafts[row.id] for row in rows if row.id in self._drafts]
        linker.load_concepts(drafts)
        names = [linker.concept_of(Variant(row.variants[0].text, language)) for row in rows]
        # A new entry starts as its term's draft, which has spellings that the file lacks.
        terms = filter(None, map(linker.listed, [*drafts, *names]))
        linker.load(variant for term in terms for variant in term.draft.variants)
        exported = (name for name, row in zip(names, rows, strict=True) if row.id)
        terms = filter(None, map(linker.listed, [*drafts, *exported]))
        linker.parts_of_speech(term.key for term in terms)


def add(glossary: Glossary, author: Author, term: str, definition: str = "") -> Outcome:
    """Adding a term is importing a file that accepts just that term."""
    row = FileEntry("", [FileVariant(term, glossary.language)], definition=definition or None)
    adding = Intake(glossary, author, [row])
    edits, (report,) = adding.take(glossary, adding.rows)
    details = "; ".join(report.details)
    if report.result == "new":
        return Outcome(f"Added “{term}”" + (f": {details}" if details else ""), edits)
    if not edits and report.result != "kept":
        return Outcome(f"“{term}” was not added: {details}", edits)
    return Outcome(
        f"“{term}” is in the glossary already" + (f": {details}" if details else ""), edits
    )


class _Row:
    """Applies one row to the entry that it matched, or to a new one."""

    def __init__(self, intake: Intake, glossary: Glossary, row: FileEntry, found: Match) -> None:
        self.intake, self.glossary, self.row, self.found = intake, glossary, row, found
        self.by = intake.author.name
        self.entry = found.entry or self._new_entry()
        self.is_stored = self.entry.id in glossary.entries
        self.changes: list[str] = []
        self.conflicts: list[str] = []

    def taken(self) -> tuple[Entry | None, RowReport]:
        """The entry if it has changed, and what happened."""
        self._apply()
        changed = self.entry != self.found.entry
        result: Result = "kept" if not changed else "changed" if self.is_stored else "new"
        term = self.row.variants[0].text
        details = [*self.conflicts, *(self.changes if self.is_stored else ())]
        if fold_case(term) != fold_case(self.entry.headword) and not self.conflicts:
            details.append(f"it belongs to “{self.entry.headword}”")
        if self.found.other_senses:
            details.append(f"another sense than our “{self.found.other_senses[0].headword}”")
        report = RowReport(self.row.place, term, "conflict" if self.conflicts else result, details)
        return self.entry.checked() if changed else None, report

    def _new_entry(self) -> Entry:
        given = self.row.variants[0]
        headword = Variant(given.text, given.language, "preferred", bool(given.acronym), by=self.by)
        entry = Entry(uuid4().hex, (headword,), set_by={"headword": self.by})
        if self.found.other_senses:
            name = self.glossary.linker.concept_of(replace(headword, sense=1))
            headword = replace(headword, sense=max(1, self.glossary.next_sense(name, entry)))
        return replace(entry, variants=(headword,))

    def _apply(self) -> None:
        term, *others = self.row.variants
        verdict = self.row.status or "undecided"
        own = own_variant(self.entry, term, self.row)
        if verdict == "rejected" and self._is_about_one_variant(own):
            self._take_variant(replace(term, usage="deprecated"))
            verdict = "undecided"
        elif (
            verdict != "rejected"
            and own
            and own.usage == "deprecated"
            and not self.intake.overwrite
        ):
            self.conflicts.append(
                f"“{own.text}” is a deprecated variant of “{self.entry.headword}”, "
                "so nothing is taken from it"
            )
            return
        elif not (term.found and self.found.by_id and self.is_stored):  # or else it is out of date
            self._take_headword(term, own, verdict)
        self._take_deletions()
        # Termbases reject an entry by deprecating all its terms. That says nothing of each one.
        rejected_whole = all(variant.usage == "deprecated" for variant in self.row.variants)
        for given in others:
            if self._is_piece(given):
                continue
            if given.found and not given.usage:
                self._keep_found(given)
            elif given.language != self.entry.language:
                self._take_translation(replace(given, usage=None) if rejected_whole else given)
            else:
                self._take_variant(replace(given, usage=None) if rejected_whole else given)
        self._take_texts()
        self._take_verdict(verdict)

    def _is_about_one_variant(self, own: Variant | None) -> bool:
        """A file that rejects "tonnes" does not reject our "tonne"."""
        if self.found.by_id or self._lists_our_headword():
            return False
        if any(decision.verdict == "rejected" for decision in self.entry.decisions):
            return False
        return self.is_stored or bool(own and own.acronym)

    def _lists_our_headword(self) -> bool:
        headword = fold_case(self.entry.headword)
        return any(fold_case(variant.text) == headword for variant in self.row.variants)

    def _is_piece(self, given: FileVariant) -> bool:
        """In an exported table, a variant that holds a list's separator reads back as pieces."""
        divided = (re.split("[;|]", variant.text) for variant in self.entry.variants)
        pieces = {piece.strip() for parts in divided if len(parts) > 1 for piece in parts}
        return given.text in pieces and not self.entry.variant(given.text, given.language)

    def _take_headword(self, term: FileVariant, own: Variant | None, verdict: Verdict) -> None:
        entry = self.entry
        revives = own is not None and own.usage == "deprecated" and verdict != "rejected"
        self._take_variant(replace(term, usage="admitted" if revives else None))
        if plain(term.text) == plain(entry.headword):
            return
        # Only then does the file say which of the two spellings should lead.
        chooses = self.found.by_id or (self._lists_our_headword() and own is not entry.variants[0])
        if not self.is_stored:
            # A list that has both "velocities" and "velocity" leaves the draft's choice alone.
            lists_both = entry.headword in self.intake.terms
            wanted = chooses or not (lists_both or (own and own.acronym))
        elif entry.decisions or "headword" in entry.set_by:
            wanted = chooses and self._overwrites("the headword", entry.headword, term.text)
        else:
            wanted = chooses
        if wanted and (taken := own_variant(self.entry, term, self.row)):
            self.entry = self.entry.with_headword(replace(taken, text=term.text), self.by)
            self.changes.append(f"the headword is now “{term.text}”")

    def _take_deletions(self) -> None:
        """Remove what was found and the person deleted. What someone has chosen since stays."""
        language = self.entry.language
        for gone in (v for v in self.row.deleted if v.language != language):
            own = self.entry.variant(gone.text, gone.language)
            was_removed = (gone.language, gone.text) in self.entry.removed_translations
            if not was_removed and not (own and own.is_confirmed):
                self.entry = self.entry.without_translation(gone.language, gone.text)
                self.changes.append(f"the translation “{gone.text}” is removed")
        if deleted := [v.text for v in self.row.deleted if v.language == language]:
            self._delete_spellings(deleted)
        if self.row.definition_deleted and "definition" not in self.entry.set_by:
            self.entry = replace(self.entry, set_by={**self.entry.set_by, "definition": self.by})
            self.changes.append("the definition that was found is removed")

    def _delete_spellings(self, deleted: list[str]) -> None:
        """Remove a spelling, its dictionary form included, once all its inflections are deleted."""
        language = self.entry.language
        _, *own = self.entry.in_language(language)
        kept = [
            v.text for v in self.row.variants if v.language == language and v.text not in deleted
        ]
        groups = spelling_groups([*deleted, *kept, *(v.text for v in own)], language)
        gone = {groups[text] for text in deleted} - {groups[text] for text in kept}
        doomed = [v for v in own if not v.by and (v.text in deleted or groups[v.text] in gone)]
        self.entry = self.entry.without(*doomed)
        self.changes += (f"“{variant.text}” is deleted" for variant in doomed)

    def _keep_found(self, given: FileVariant) -> None:
        """Store a variant that was only found, if no run supplies it. It stays unconfirmed."""
        entry, code = self.entry, given.language
        own = [variant.text for variant in entry.in_language(code)]
        is_deleted = FileVariant(given.text, code) in self.row.deleted
        if is_deleted or given.text.lower() in map(str.lower, own):
            return
        if code == entry.language:
            if self.is_stored or (self.found.entry and self.row.status == "undecided"):
                return
            groups = spelling_groups([given.text, *own], code)
            if groups[given.text] in map(groups.get, own):
                return
        elif (
            (code == self.glossary.linker.terms.target and self.glossary.terms(entry))
            or (code, given.text) in entry.removed_translations
            or any(v.usage == "preferred" for v in entry.in_language(code))
        ):
            return
        self.entry = entry.with_variant(Variant(given.text, code, acronym=bool(given.acronym)))
        self.changes.append(f"“{given.text}” is a new unconfirmed variant")

    def _take_translation(self, given: FileVariant) -> None:
        """The row's first in a language is the preferred one, unless the entry has its own."""
        listed = [v for v in self.row.variants if v.language == given.language]
        chosen = [
            variant
            for variant in self.entry.in_language(given.language)
            if variant.chosen_usage in ("preferred", "admitted")
        ]
        own = own_variant(self.entry, given, self.row)
        leads = given.text == listed[0].text
        if not given.usage and not (own and own.is_confirmed):
            given = replace(given, usage="preferred" if leads and not chosen else "admitted")
        former = next((variant for variant in chosen if variant.usage == "preferred"), None)
        is_unlisted = former and all(plain(v.text) != plain(former.text) for v in listed)
        if former and is_unlisted and self.found.by_id and leads and given.usage == "preferred":
            if not self._overwrites("the translation", former.text, given.text):
                return
            self.entry = self.entry.with_variant(replace(former, usage="admitted"))
        if own and not own.is_confirmed:
            self.entry = self.entry.with_variant(
                replace(own, usage=given.usage or own.usage, by=self.by)
            )
            self.changes.append(f"“{own.text}” is now {given.usage}")
        else:
            self._take_variant(given)

    def _take_variant(self, given: FileVariant) -> None:
        own = own_variant(self.entry, given, self.row)
        if own is None:
            self._add_variant(given)
            return
        is_headword = own is self.entry.variants[0]
        if given.acronym and not own.acronym:
            own = replace(own, acronym=True)
            self.entry = self.entry.with_variant(own)
            self.changes.append(f"“{own.text}” is now an acronym")
        if given.usage in (None, own.usage):
            return
        if is_headword:
            if given.usage == "deprecated":
                self.conflicts.append(f"the file deprecates our headword “{own.text}”")
        elif not own.by or self._overwrites(f"“{own.text}”", own.usage, str(given.usage)):
            self.entry = self.entry.with_variant(
                replace(own, usage=given.usage or own.usage, by=self.by)
            )
            self.changes.append(f"“{own.text}” is now {given.usage}")

    def _add_variant(self, given: FileVariant) -> None:
        usage = given.usage or "admitted"
        variant = Variant(given.text, given.language, usage, bool(given.acronym))
        variant = self.glossary.typed_variant(self.entry, replace(variant, by=self.by))
        if (given.language, given.text) in self.entry.removed_translations:
            self.conflicts.append(
                f"the translation “{given.text}” was removed from “{self.entry.headword}”, "
                "and stays out"
            )
            return
        if given.language == self.entry.language:
            if self.entry.was_removed(given.text):
                self.conflicts.append(
                    f"“{given.text}” was split off or deleted from “{self.entry.headword}”, "
                    "and stays out"
                )
                return
            claims = not variant.acronym and variant.usage != "deprecated"
            owner = self.glossary.owner(variant, self.entry) if claims else None
            if owner and self.found.entry and fold_case(owner.headword) == fold_case(given.text):
                self.conflicts.append(f"“{given.text}” has an entry of its own, and stays there")
                return
        self.entry = self.entry.with_variant(variant)
        self.changes.append(f"“{given.text}” is a new {variant.usage} variant")

    def _take_texts(self) -> None:
        for name in TEXTS:
            ours, theirs = getattr(self.entry, name), getattr(self.row, name)
            title = f"the {name.replace('_', ' ')}"
            if not theirs or self._is_known(name, ours, theirs):
                continue
            if not ours or self._overwrites(title, ours, theirs):
                source = self.row.definition_source
                # A source that we had already belongs to our text, and not to the file's.
                is_new = name == "definition" and source != self.entry.definition_source
                self.entry = self.entry.with_text(name, theirs, self.by)
                if source and is_new:
                    self.entry = replace(self.entry, definition_source=source)
                self.changes.append(f"{title} is now {_quoted(theirs)}")
        for language, theirs in self.row.other_definitions.items():
            ours = self.entry.other_definitions.get(language, "")
            title = f"the definition in {language}"
            if says_all(ours, theirs, "definition"):
                continue
            if not ours or self._overwrites(title, ours, theirs):
                self.entry = self.entry.with_other_definition(language, theirs, self.by)
                self.changes.append(f"{title} is now {_quoted(theirs)}")

    def _is_known(self, name: str, ours: str, theirs: str) -> bool:
        if not self.found.by_id:
            return says_all(ours, theirs, name)
        # Where the entry is silent, an export fills these two in. Nobody typed them.
        if not ours and name == "subject":
            return plain(theirs) == plain(self.row.default_subject or self.intake.exported_subject)
        if not ours and name == "part_of_speech":
            return theirs == self.glossary.part_of_speech(self.entry)
        return plain(ours) == plain(theirs)

    def _take_verdict(self, verdict: Verdict) -> None:
        if verdict == "undecided":
            return
        if self.intake.overwrite:
            agreeing = tuple(d for d in self.entry.decisions if d.verdict == verdict)
            self.entry = replace(self.entry, decisions=agreeing)
        if not any(decision.verdict == verdict for decision in self.entry.decisions):
            self.entry = with_decision(self.entry, self.intake.author, verdict)
        if self.found.entry and self.entry.decisions != self.found.entry.decisions:
            self.changes.append(f"it is now {verdict}")
        if others := who_disagrees([self.entry, *self.glossary.rivals(self.entry)], verdict):
            self.changes = [change for change in self.changes if change != f"it is now {verdict}"]
            self.conflicts.append(f"{others}, so it is in conflict until someone decides again")

    def _overwrites(self, what: str, ours: str, theirs: str) -> bool:
        if not self.intake.overwrite:
            self.conflicts.append(f"{what} stays {_quoted(ours)}; the file has {_quoted(theirs)}")
        return self.intake.overwrite


def _quoted(text: str) -> str:
    return f"“{text[:_QUOTED_CHARACTERS]}{'…' if text[_QUOTED_CHARACTERS:] else ''}”"
