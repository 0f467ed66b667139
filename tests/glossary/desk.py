"""The rules of review applied to a glossary in memory, with no store."""

import io
from collections import defaultdict

import polars as pl

from termloom.glossary import Heading, deciding, editing, intake, merging, translating, undoing
from termloom.glossary.articles import articles
from termloom.glossary.changes import Outcome
from termloom.glossary.entries import Author
from termloom.glossary.importing import read_glossary
from termloom.glossary.ranked import TermTable
from termloom.glossary.snapshot import Glossary
from termloom.glossary.writing import write_glossary

IMPORTABLE = ("csv", "tsv", "xlsx", "jsonl", "tbx", "martif")
SCHEMA = {
    **dict.fromkeys(["key", "term", "headword"], pl.String),
    **dict.fromkeys(["rank", "frequency"], pl.Int64),
    **dict.fromkeys(["variants", "acronyms"], pl.List(pl.String)),
}


def term_table(spellings, acronyms=None):
    """From each key's spellings, commonest first."""
    rows = [
        (
            key,
            texts[0],
            key if key in texts or texts[0].startswith(key) else None,
            rank,
            2,
            texts,
            (acronyms or {}).get(key, []),
        )
        for rank, (key, texts) in enumerate(spellings.items(), 1)
    ]
    return TermTable(pl.DataFrame(rows, SCHEMA, orient="row"), "en")


class Desk:
    def __init__(self, spellings=None, acronyms=None):
        self.glossary = Glossary.of(term_table(spellings or {}, acronyms))
        self.history = defaultdict(list)

    def refresh(self, spellings, acronyms=None):
        self.glossary = Glossary.of(term_table(spellings, acronyms), self.glossary.entries.values())

    def entry(self, key):
        (entry,) = self.glossary.find(key)
        return entry

    def usages(self, key):
        return {variant.text: variant.usage for variant in self.entry(key).variants}

    def status(self, key):
        return deciding.statuses(self.glossary, [key])[key]

    def decide(self, key, verdict, seen=None, by="editor"):
        seen = seen and {key: seen}
        return self._made(by, deciding.decide(self.glossary, Author(by), [key], verdict, seen))

    def edit(self, key, by="editor", entry_id=None, **asked):
        entry_id, edit = entry_id or self.entry(key).id, editing.Edit(**asked)
        return self._made(by, editing.edit(self.glossary, Author(by), key, entry_id, edit))

    def translate(self, key, text, usage="preferred", by="editor", entry_id=None, **asked):
        choice = translating.Choice("de", text, usage, **asked)
        entry_id = entry_id or self.entry(key).id
        return self._made(by, translating.choose(self.glossary, Author(by), key, entry_id, choice))

    def merge(self, *keys, by="editor"):
        return self._made(by, merging.merge(self.glossary, keys))

    def split(self, key, *texts, by="editor", entry_id=None):
        entry_id = entry_id or self.entry(key).id
        return self._made(by, merging.split(self.glossary, Author(by), key, entry_id, texts))

    def add(self, term, definition="", by="editor"):
        return self._made(by, intake.add(self.glossary, Author(by), term, definition))

    def take_in(self, name, data, by="editor", **options):
        data = data if isinstance(data, bytes) else data.encode()
        rows = read_glossary(name, data, "en", self.glossary.target).entries
        importing = intake.Intake(
            self.glossary, Author(by), rows, exported_subject="corpus", **options
        )
        edits, reports = importing.take(self.glossary, importing.rows)
        self._made(by, Outcome("Imported", edits))
        return reports

    def undo(self, by="editor"):
        reversal = undoing.reverse(self.glossary, *self.history[by].pop())
        self.glossary = self.glossary.after(reversal.edits)
        return reversal

    def articles(self):
        return list(articles(self.glossary, self.glossary.linker.terms))

    def export(self, format, subject="corpus"):
        """The file's name and content."""
        file = io.BytesIO()
        heading = Heading("corpus", "en", subject, self.glossary.target)
        write_glossary(self.articles(), heading, format, file)
        ending = {"martif": "tbx", "omegat": "txt", "mt": "tsv"}.get(format, format)
        return f"corpus.{ending}", file.getvalue()

    def _made(self, by, outcome):
        entries = self.glossary.entries
        revisions = [
            undoing.Revision(name, entries.get(name), entry)
            for name, entry in outcome.edits.items()
            if entry or name in entries
        ]
        if revisions:
            self.history[by].append((revisions, outcome.kind))
        self.glossary = self.glossary.after(outcome.edits)
        return outcome.summary
