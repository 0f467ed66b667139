"""What `extract` hands over: its terms as a glossary, with what a reviewed file says of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import polars as pl

from termloom.errors import TermloomError
from termloom.glossary import Verdict
from termloom.glossary.articles import Article, articles
from termloom.glossary.as_found import AS_FOUND
from termloom.glossary.drafts import DRAFT_ID, draft_id
from termloom.glossary.entries import Author, Entry
from termloom.glossary.extracted import ExtractedTerms
from termloom.glossary.importing import read_glossary
from termloom.glossary.importing.records import FileEntry, FoundText, GlossaryFile
from termloom.glossary.intake import Intake
from termloom.glossary.ranked import TermTable
from termloom.glossary.snapshot import Glossary
from termloom.glossary.tables import (
    Cells,
    article_cells,
    as_table,
    filled_columns,
    language_columns,
)
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.definitions import FoundDefinition
from termloom.sources.text_files import read_bytes

_NAMED_ROWS = 20
_LEADING_COLUMNS = 3  # the translation, its status and its alternatives
# A table has these only where a reviewed file fills them.
_RARE_COLUMNS = ("preferred", "part_of_speech", "subject_field", "definition_source")


@dataclass(frozen=True)
class ReviewedFile:
    name: str
    content: GlossaryFile

    @classmethod
    def read(cls, path: Path, language: str, target: str | None) -> Self:
        return cls(path.name, read_glossary(path.name, read_bytes(path), language, target))


@dataclass(frozen=True)
class ExtractedGlossary:
    evidence: Evidence
    ranked: pl.DataFrame  # the rows to show: the top ones, and those that were reviewed
    glossary: Glossary
    accepted: bool = False
    notes: Sequence[str] = ()  # for the user, on what was not taken from the file
    found_definitions: Mapping[str, FoundText] = field(default_factory=dict)  # by the entry's id

    @classmethod
    def of(cls, evidence: Evidence, rows: pl.DataFrame) -> Self:
        terms = TermTable(rows, evidence.language.code, target=evidence.options.target)
        return cls(evidence, rows, Glossary.of(terms))

    def reviewed(self, file: ReviewedFile, top: int | None, *, accepted: bool) -> Self:
        """Apply the file. Its entries stay even if they rank below the `top`, or not at all."""
        name, rows = file.name, [row for row in file.content.entries if not row.untouched]
        intake = Intake(self.glossary, Author(name), rows, _default_status(rows))
        edits, reports = intake.take(self.glossary, intake.rows)
        # A new entry's id is random, but the same input should give the same termbase.
        ids = {given: _lasting_id(entry) for given, entry in edits.items() if entry}
        glossary = self.glossary.after(
            {ids[e.id]: replace(e, id=ids[e.id]) for e in edits.values() if e}
        )
        found = {ids[given]: text for given, text in intake.found_definitions.items()}
        entries = [e for e in glossary.search() if not accepted or glossary.status(e) == "accepted"]
        if accepted and not entries:
            raise TermloomError(
                f"{name} accepts no term; mark some as accepted, or leave out --accepted"
            )
        keys = [term.key for entry in entries for term in glossary.terms(entry)]
        limit = 0 if accepted else top or len(self.ranked)
        ranked = self.ranked.filter((pl.col("rank") <= limit) | pl.col("key").is_in(keys))
        faults = [
            f"{name}: {report.place}, “{report.term}”: {'; '.join(report.details)}"
            for report in reports
            if report.result in ("conflict", "skipped")
        ]
        if more := len(faults[_NAMED_ROWS:]):
            faults[_NAMED_ROWS:] = [f"{name}: {more:,} more rows were not taken whole"]
        notes = [*(f"{name}: skipped {part}" for part in file.content.skipped), *faults]
        return type(self)(self.evidence, ranked, glossary, accepted, notes, found)

    def articles(self, contexts: int) -> Iterator[Article]:
        ranking = ExtractedTerms.of(self.evidence, self.ranked, contexts)
        for article in articles(self.glossary, ranking, accepted=self.accepted, contexts=contexts):
            # Use the definition that the reviewed file showed, since this run may not have looked
            # for definitions.
            if found := self.found_definitions.get(article.entry.id):
                quoted = FoundDefinition(found.text, found.text, found.place, found.place)
                yield replace(article, found_definitions=[quoted])
            else:
                yield article

    def rows(self) -> pl.DataFrame:
        """The ranked rows, for programs, with what people said of each and nothing else."""
        said = (replace(a, found_translations=(), found_definitions=()) for a in self.articles(0))
        table = self._table(said, workbook=False)
        added = ["definition", "note", "deprecated", *filled_columns(table, _RARE_COLUMNS)]
        return table.select(*self.ranked.columns, "status", *added, *language_columns(table))

    def sheet(self, *, workbook: bool) -> pl.DataFrame:
        """The same rows for a person: first what is to be filled in, then the figures."""
        table = self._table(self.articles(int(workbook)), workbook=workbook)
        if "translations" in table:
            best = pl.col("translations").list.first().struct
            table = table.with_columns(confidence=best["score"])
        found = filled_columns(table, ["definition_status", "found_definition", "found_in"])
        # What it takes to judge a term should fit on one screen.
        translated = language_columns(table)
        leading, others = translated[:_LEADING_COLUMNS], translated[_LEADING_COLUMNS:]
        first = [
            *("rank", "headword", "status", *leading),
            *(["example", "source", "page"] if workbook else ()),
            *("definition", *found, "note", "acronyms", "variants", "deprecated", *others),
            *filled_columns(table, _RARE_COLUMNS),
            *(["confidence", "inconsistent"] if "translations" in table else ()),
        ]
        figures = (
            n for n in self.ranked.columns if n not in (*first, "translations", "definitions")
        )
        return table.select(*first, *figures, "id", AS_FOUND)

    def _table(self, found: Iterator[Article], *, workbook: bool) -> pl.DataFrame:
        spellings = dict(zip(self.ranked["rank"], self.ranked["variants"].to_list(), strict=True))

        def row(article: Article) -> Cells:
            return article_cells(article, spellings.get(article.rank, ()), one_definition=workbook)

        table = as_table(found, row, self.glossary.linker.terms.target)
        figures = self.ranked.drop("headword", "variants", "acronyms")
        return (
            table.drop("frequency")
            .rename({"term": "headword"})
            .join(figures, on="rank", how="left", maintain_order="left")
            .with_columns(
                pl.col("term").fill_null(pl.col("headword")),
                pl.col("frequency", "documents").fill_null(0),
            )
        )


def _lasting_id(entry: Entry) -> str:
    if DRAFT_ID.fullmatch(entry.id):
        return entry.id
    return draft_id(f"{entry.variants[0].sense} {entry.headword}")


def _default_status(rows: Sequence[FileEntry]) -> Verdict:
    """The status of rows that have none.

    A plain list or a termbase holds accepted terms. But if some rows are marked as accepted, the
    blank ones are undecided.
    """
    return "undecided" if any(row.status == "accepted" for row in rows) else "accepted"
