"""Taking paragraphs out of passages, once the whole corpus shows that they do not belong.

An edited passage has `edited` set, and its original goes to `Reading.left_out`. So a refresh can
start again from the originals.
"""

import numpy as np
import numpy.typing as npt
import polars as pl

from termloom.sources.passages import with_hashes
from termloom.sources.places import OFFSET_COLUMNS

_Offsets = npt.NDArray[np.int64]


def without_paragraphs(passages: pl.DataFrame, unwanted: pl.Series) -> pl.DataFrame:
    """`unwanted` has a list for each passage: the `start` and `end` of whole paragraphs, in order.

    The passages are untagged. One may be left with no text.
    """
    spans = _rows_of(unwanted)
    texts = [
        _kept_text(text, own)
        for text, own in zip(passages["text"], unwanted.to_list(), strict=True)
    ]
    # A paragraph takes the blank line after it along. Offsets run on through the whole batch.
    sizes = passages["text"].str.len_chars().cast(pl.Int64).to_numpy() + 2
    firsts = np.cumsum(sizes) - sizes
    starts, ends = (firsts[spans["row"]] + spans[name].to_numpy() for name in ("start", "end"))
    starts, ends = np.append(0, starts), np.append(0, ends + 2)
    removed = np.cumsum(ends - starts)
    lengths = np.array([len(text) for text in texts], np.int64)

    def shifted(offsets: _Offsets) -> _Offsets:
        last = np.searchsorted(starts, offsets, "right") - 1
        return np.maximum(offsets, ends[last]) - removed[last]

    def moved(rows: _Offsets, offsets: pl.Series) -> pl.Series:
        within = shifted(firsts[rows] + offsets.to_numpy()) - shifted(firsts[rows])
        return pl.Series(offsets.name, np.minimum(within, lengths[rows]), pl.Int32)

    def moved_lists(name: str) -> pl.Series:
        table = _rows_of(passages[name])
        row, start = pl.col("row"), pl.col("start")
        edges = table.select("^(start|end)$")
        table = table.with_columns(moved(table["row"].to_numpy(), edge) for edge in edges)
        if "end" in table.columns:
            table = table.filter(start < pl.col("end"))
        else:
            table = table.filter(start < lengths[table["row"]]).unique(
                ["row", "start"], keep="last", maintain_order=True
            )
        lists = table.group_by(row).agg(pl.struct(pl.exclude("row")).alias(name))
        rows = pl.select(row=pl.int_range(len(passages)))
        return rows.join(lists, "row", "left", maintain_order="left")[name]

    edited = passages.with_columns(
        *map(moved_lists, (*OFFSET_COLUMNS, "foreign")),
        moved(np.arange(len(passages)), passages["title_length"]),
        text=pl.Series(texts, dtype=pl.String),
        edited=True,
    )
    return with_hashes(edited)


def _rows_of(lists: pl.Series) -> pl.DataFrame:
    numbered = lists.to_frame("item").with_columns(row=pl.int_range(pl.len()))
    return numbered.explode("item").drop_nulls("item").unnest("item")


def _kept_text(text: str, spans: list[dict[str, int]] | None) -> str:
    starts = [0, *(span["end"] + 2 for span in spans or [])]
    ends = [*(span["start"] for span in spans or []), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True)).rstrip()
