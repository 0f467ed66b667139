"""Cutting the lines of a concordance out of their passages, and the order of those lines."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import polars as pl

from termloom.sources.places import page_of
from termloom.text.languages import UNSPACED_LETTER

LINES = pl.Schema(
    {
        "document": pl.String,
        "source": pl.String,
        "page": pl.Int64,
        "left": pl.String,
        "match": pl.String,
        "right": pl.String,
    }
)
# How many characters a line shows on each side, and how many of them it is sorted by.
WIDTH, SORT_WIDTH = 100, 32
_WORD = rf"{UNSPACED_LETTER}|[\p{{L}}\p{{N}}--{UNSPACED_LETTER}]+"
_CUT_WORD = rf"[^\s{UNSPACED_LETTER}]{{0,30}}"

# A passage with its `id`, `source`, `pages` and `text`, and a start and an end in that text.
Use = tuple[Mapping[str, Any], int, int]


def cut_lines(uses: Sequence[Use]) -> pl.DataFrame:
    """A line stops at the edge of its paragraph, or else at the last whole word that fits."""
    rows = [
        (
            passage["id"],
            passage["source"],
            page_of(passage, start),
            passage["text"][max(0, start - WIDTH) : start].rpartition("\n\n")[2],
            passage["text"][start:end],
            passage["text"][end : end + WIDTH].partition("\n\n")[0],
        )
        for passage, start, end in uses
    ]

    def whole_words(side: pl.Expr, cut_word: str) -> pl.Expr:
        is_cut = side.str.len_chars() == WIDTH
        return pl.when(is_cut).then(side.str.replace(cut_word, "")).otherwise(side)

    lines = pl.DataFrame(rows, LINES, orient="row").with_columns(
        left=whole_words(pl.col("left"), rf"^{_CUT_WORD}\s*"),
        right=whole_words(pl.col("right"), rf"\s*{_CUT_WORD}$"),
    )
    return lines.with_columns(pl.col("left", "match", "right").str.replace_all(r"\s", " "))


def sort_keys(spans: Iterable[tuple[str, int, int]], side: Literal["left", "right"]) -> pl.Series:
    """The words beside each span of a text, nearest first, without capitals, accents or signs.

    A span with no word on that side has null, and belongs at the end.
    """
    if side == "left":
        before = (text[max(0, start - SORT_WIDTH) : start] for text, start, _ in spans)
        beside = [window.rpartition("\n\n")[2] for window in before]
    else:
        beside = [text[end : end + SORT_WIDTH].partition("\n\n")[0] for text, _, end in spans]
    plain = pl.col("text").str.to_lowercase().str.normalize("NFD").str.replace_all(r"\p{M}", "")
    words = plain.str.extract_all(_WORD)
    key = (words.list.reverse() if side == "left" else words).list.join(" ").replace("", None)
    return pl.DataFrame({"text": beside}, {"text": pl.String}).select(key).to_series()
