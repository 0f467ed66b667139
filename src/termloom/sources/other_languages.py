"""Leaving out the documents and paragraphs that are in another language than the corpus's.

Reading notes them in the column `foreign`. Whether they go depends on the whole corpus.
"""

from dataclasses import dataclass
from typing import NamedTuple

import narwhals as nw
import polars as pl

from termloom.config.languages import ALL_NAMES
from termloom.config.options import Options
from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.sources.editing import without_paragraphs
from termloom.sources.tables import DOCUMENTS

# Shares of the text whose language is plain. With less than this in the corpus's language, the
# corpus is wholly in another, and nothing is left out.
_NEXT_TO_NONE = 0.05
# With less than this, a user who named no language has most likely forgotten to.
_LITTLE = 0.25
# A corpus with fewer foreign characters, about 1,000 words, is never refused.
_ENOUGH_TO_REFUSE = 6_000
# Stray guesses at a language are not worth naming.
_NAMED_SHARE = 0.05
_LISTED_FILES, _NAMED_FILES = 50, 3
_FOUND = pl.Schema(
    {"doc": pl.Int64, "source": pl.String, "language": pl.String, "characters": pl.Int64}
)


class ForeignFile(NamedTuple):
    file: str
    language: str
    characters: int


@dataclass(frozen=True)
class OtherLanguages:
    """What was left out."""

    documents: int
    paragraphs: int  # of the documents that stay
    share: float  # of the corpus's characters
    languages: list[str]  # by name, most text first
    files: list[ForeignFile]  # those that lost most
    file_count: int

    @property
    def amount(self) -> str:
        counts = {"document": self.documents, "paragraph": self.paragraphs}
        return " and ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n)

    def __str__(self) -> str:
        files = ", ".join(found.file for found in self.files[:_NAMED_FILES])
        if (more := self.file_count - _NAMED_FILES) > 0:
            files += f" and {more:,} more"
        share = f"{self.share:.0%}" if self.share >= 0.01 else "under 1%"
        return (
            f"Left out {self.amount} in {', '.join(self.languages)} ({share} of the text), from "
            f"{files}; --keep-other-languages keeps them"
        )


class Filtered(NamedTuple):
    documents: nw.LazyFrame
    originals: nw.LazyFrame  # the passages that were edited or dropped, as they were read
    report: OtherLanguages


def without_other_languages(
    documents: nw.LazyFrame, options: Options, engine: Engine
) -> Filtered | None:
    """None if nothing is to be left out."""
    if options.keep_other_languages:
        return None
    is_mixed, characters = ~nw.col("foreign").is_null(), nw.col("characters").sum()
    sizes = documents.select(
        mixed=is_mixed.cast(nw.Int64).sum(), own=nw.col("own_characters").cast(nw.Int64).sum()
    )
    mixed_passages, own = engine.collect(sizes).row(0)
    if not mixed_passages:
        return None

    def total(rows: nw.LazyFrame, amount: nw.Expr) -> int:
        return int(engine.collect(rows.select(amount)).item() or 0)

    originals = documents.filter(is_mixed)
    spans = originals.select("doc", "source", "foreign")
    found = engine.keep(engine.map_batches(spans, _foreign_paragraphs, _FOUND))
    by_language = engine.collect(found.group_by("language").agg(characters))
    by_language = by_language.sort("characters", "language", descending=[True, False])
    foreign = int(by_language["characters"].sum())
    size = total(documents, nw.col("text").str.len_chars().cast(nw.Int64).sum())
    own = min(own, size - foreign)  # some of it may have gone already, as page furniture
    if own < _NEXT_TO_NONE * (own + foreign):
        return None
    is_named = options.language or options.tagger
    if not is_named and own < _LITTLE * (own + foreign) and foreign >= _ENOUGH_TO_REFUSE:
        raise TermloomError(_mostly_foreign(by_language["language"][0]))

    edited = engine.keep(engine.map_batches(originals, _edited, DOCUMENTS, text="text"))
    has_text, untouched = nw.col("text") != "", documents.filter(~is_mixed)
    staying = nw.concat([untouched.select("doc"), edited.filter(has_text).select("doc")])
    gone = engine.keep(edited.select("doc").unique().join(staying, "doc", "anti"))
    # A document is counted by its first passage, which therefore stays even with no text.
    edited = edited.filter(has_text | (nw.col("part") == 0)).join(gone, "doc", "anti")

    named = by_language.filter(pl.col("characters") >= _NAMED_SHARE * foreign)
    report = OtherLanguages(
        documents=total(gone, nw.len()),
        paragraphs=total(found.join(gone, "doc", "anti"), nw.len()),
        share=foreign / size,
        languages=named["language"].to_list(),
        files=_largest_files(found, engine),
        file_count=total(found, nw.col("source").n_unique()),
    )
    return Filtered(nw.concat([untouched, edited.select(DOCUMENTS.names())]), originals, report)


def _largest_files(found: nw.LazyFrame, engine: Engine) -> list[ForeignFile]:
    """Each with its main other language."""
    files = found.group_by("source", "language").agg(nw.col("characters").sum())
    files = files.sort("characters", "source", "language", descending=[True, False, False])
    largest = engine.collect(files.head(_LISTED_FILES))
    distinct = largest.unique("source", keep="first", maintain_order=True)
    return [ForeignFile(*row) for row in distinct.iter_rows()]


def _foreign_paragraphs(passages: pl.DataFrame) -> pl.DataFrame:
    paragraphs = passages.explode("foreign").unnest("foreign")
    return paragraphs.with_columns(characters=pl.col("end") - pl.col("start"))


def _edited(passages: pl.DataFrame) -> pl.DataFrame:
    return without_paragraphs(passages, passages["foreign"])


def _mostly_foreign(name: str) -> str:
    codes = {language: code for code, language in ALL_NAMES.items()}
    remedy = f"add --language {codes[name]}" if name in codes else "name it with --language"
    return (
        f"most of the text looks like {name}, not English; {remedy} "
        "(or --language en to use only the English part)"
    )
