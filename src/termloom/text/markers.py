"""Markers: notes that stand inside a text, and are taken out when it is normalised.

They are made of Unicode's noncharacters, which are set apart for a program's own use and have no
meaning in a file. A marker is LEAD and then a label. sources/markup.py says what the labels mean.
"""

import re

import numpy as np
import numpy.typing as npt
import polars as pl

LEAD = "\ufdd0"
LABEL_CHARACTERS = "".join(map(chr, range(0xFDD1, 0xFDF0)))
# For use inside the brackets of a regular expression.
MARKER_CHARACTERS = "\ufdd0-\ufdef"
MARKER = re.compile(f"{LEAD}[\ufdd1-\ufdef]*")

# `row` is the text's place in its batch. Where a marker stood in white space, `start` is the
# offset of the next visible character, and `end` is just after the one before.
MARKERS = pl.Schema({"row": pl.Int64, "label": pl.String, "start": pl.Int64, "end": pl.Int64})

_ANY = re.compile(f"[{MARKER_CHARACTERS}]+")
_Offsets = npt.NDArray[np.int64]


def without_markers(text: str) -> str:
    return _ANY.sub("", text) if LEAD in text else text


def take_out(texts: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    """The bare texts, and each marker's `row`, `label` and `byte` in the texts when joined."""
    piece, bare, row = pl.col("piece"), pl.col("bare"), pl.col("row")
    pieces = (
        pl.DataFrame({"piece": texts.str.split(LEAD)})
        .with_row_index("row")
        .explode("piece")
        .with_columns(bare=piece.str.strip_chars_start(LABEL_CHARACTERS))
        .with_columns(label=piece.str.head(piece.str.len_chars() - bare.str.len_chars()))
    )
    if pieces["bare"].str.contains(_ANY.pattern).any():
        pieces = pieces.with_columns(bare.str.replace_all(_ANY.pattern, ""))
    size = bare.str.len_bytes().cast(pl.Int64)
    markers = pieces.select(row.cast(pl.Int64), "label", byte=size.cum_sum() - size + row)
    joined = pieces.group_by("row", maintain_order=True).agg(bare.str.join(""))
    return joined["bare"], markers.filter(row == row.shift())


def follow(markers: pl.DataFrame, before: pl.Series, after: pl.Series) -> pl.DataFrame:
    """The MARKERS table, once the bare texts have been laid out.

    Laying out changes only white space, and hyphens between two letters. So a marker has as many
    of the other characters before it as it had.
    """
    old, new = _joined(before), _joined(after)
    old_gaps, new_gaps = np.flatnonzero(_is_gap(old)), np.flatnonzero(_is_gap(new))
    if len(old) - len(old_gaps) != len(new) - len(new_gaps):
        lost = _lost_hyphens(old, old_gaps, new, new_gaps)
        old_gaps = np.insert(old_gaps, np.searchsorted(old_gaps, lost), lost)
    visible = _not_among(markers["byte"].to_numpy(), old_gaps)
    visible_before_gap = new_gaps - np.arange(len(new_gaps))
    # In UTF-8, these bytes continue a character.
    continuing = np.flatnonzero(new.view(np.int8) < -64)
    lengths = after.str.len_chars().cast(pl.Int64) + 1
    text_start = (lengths.cum_sum() - lengths).gather(markers["row"]).to_numpy()
    start, end = (
        _not_among(visible + np.searchsorted(visible_before_gap, visible, side), continuing)
        for side in ("right", "left")
    )
    return markers.select(
        "row", "label", start=pl.Series(start - text_start), end=pl.Series(end - text_start)
    )


def _joined(texts: pl.Series) -> npt.NDArray[np.uint8]:
    """The bytes of the texts, with a visible one between each two."""
    return np.frombuffer(b"|".join(texts.cast(pl.Binary).to_list()), np.uint8)


def _is_gap(data: npt.NDArray[np.uint8]) -> npt.NDArray[np.bool_]:
    return data <= ord(" ")


def _not_among(offsets: _Offsets, skipped: _Offsets) -> _Offsets:
    """What each offset becomes when the sorted positions `skipped` are left out."""
    return offsets - np.searchsorted(skipped, offsets)


def _lost_hyphens(
    old: npt.NDArray[np.uint8], old_gaps: _Offsets, new: npt.NDArray[np.uint8], new_gaps: _Offsets
) -> _Offsets:
    """Where `old` has a hyphen that `new` lacks. A hyphen is known by the letters before it."""
    had, has = np.flatnonzero(old == ord("-")), np.flatnonzero(new == ord("-"))
    letters_then = _not_among(had, old_gaps) - np.arange(len(had))
    letters_now = _not_among(has, new_gaps) - np.arange(len(has))
    return had[~np.isin(letters_then, letters_now)]
