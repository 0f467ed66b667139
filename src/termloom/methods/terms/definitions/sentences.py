"""Cutting passages into sentences without tokenising them, as only a few are then looked at."""

import polars as pl

from termloom.text.languages import Language

_PIECE = r"""(?s).+?(?:[.!?]["'”’»)\]]*\s*|\n\n|$)"""
# An initial, or the number of a list item.
_NO_END = r"(?:^|[ (.])\p{L}\. $|^\(?\d{1,3}\. $"


def split_sentences(texts: pl.Series, language: Language) -> pl.DataFrame:
    """Each `sentence`, with its `row` in `texts`, its `start`, and whether it `opens` a paragraph.

    A sentence keeps the white space that follows it.
    """
    piece, row = pl.col("piece"), pl.col("row")
    abbreviation = rf"(?i:(?:^|[ (])(?:{'|'.join(sorted(language.abbreviations))})\. $)"
    ending = piece.str.tail(12).shift()
    opens = row.ne_missing(row.shift()) | ending.str.ends_with("\n\n")
    goes_on = ending.str.contains(f"{_NO_END}|{abbreviation}") | piece.str.contains(r"^\p{Ll}+\b")
    # Text that was copied from a page may lack the space after a full stop. A number has none.
    goes_on |= ending.str.contains(r"\S$") & ~piece.str.contains(r"^\p{Lu}[\p{Ll} ]")
    length = piece.str.len_chars().cast(pl.Int64)
    pieces = (
        pl.DataFrame({"piece": texts.str.extract_all(_PIECE)})
        .with_row_index("row")
        .explode("piece")
        .drop_nulls()
        .with_columns(opens=opens, start=length.cum_sum().over(row) - length)
        .with_columns(number=(pl.col("opens") | ~goes_on).cum_sum())
    )
    return (
        pieces.group_by("number", maintain_order=True)
        .agg(pl.col("row", "start", "opens").first(), sentence=piece.str.join(""))
        .drop("number")
    )
