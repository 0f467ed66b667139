"""Reading the user's lists of stop words, excluded terms and context words."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from termloom.config.options import Options
from termloom.methods.word_lists import WordLists
from termloom.pipeline.workspace import StageResult
from termloom.sources.text_files import read_bytes, read_text


@dataclass(frozen=True)
class ReadLists(WordLists, StageResult):
    """The lists as they were when the job began, so that every stage works with the same ones."""

    NAME = "word-lists"


def read_word_lists(options: Options) -> ReadLists:
    def read(path: Path | None) -> list[str] | None:
        return read_word_list(path, options.language_code).to_list() if path else None

    return ReadLists(read(options.stopwords), read(options.exclude), read(options.context_words))


def read_word_list(path: Path, language: str = "") -> pl.Series:
    """One entry a line; or the terms of a table or termbase, with their variants and acronyms."""
    from termloom.glossary.importing import read_spellings

    return pl.Series(read_spellings(str(path), read_bytes(path), language), dtype=pl.String)


def read_entries(path: Path) -> pl.Series:
    """The lines of a text file, but for empty ones and those that start with #."""
    from termloom.glossary.importing import plain_lines

    return pl.Series(plain_lines(read_text(path)), dtype=pl.String)
