"""Reading n-gram count files, `words TAB count`, as streams: they may be larger than memory."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import polars as pl

from termloom.sources.files import File, open_fault
from termloom.sources.locations import is_url
from termloom.text.phrases import folded

LONGEST = 5
_BLOCK_CHARACTERS = 8_000_000
_SAMPLE_BYTES = 65_536
_BAD_LINE = f"not 1 to {LONGEST} words, a tab and a count; correct it, or leave out --ngrams"

# A row counts a pair or, if `right` is null, the word `left`. Its `slot` encodes the length of the
# n-gram and the pair's position in it. A row with a `fault` reports bad lines instead: `uses` is
# how many were set aside, and `line` is the first of them.
GRAMS = pl.Schema(
    {
        "slot": pl.Int8,
        "left": pl.String,
        "right": pl.String,
        "uses": pl.Int64,
        "file": pl.String,
        "fault": pl.String,
        "line": pl.Int64,
    }
)


def slot(length: int, place: int = 0) -> int:
    return length * LONGEST + place


def read_grams(lengths: range, encoding: str | None, file: File) -> Iterator[pl.DataFrame]:
    """GRAMS rows for the file's n-grams of these lengths, and for all its faults."""
    fault = file.fault
    try:
        first_line = 1
        for block in () if fault else _blocks(file, encoding):
            lines = pl.Series("text", [block]).str.strip_suffix("\n").str.split("\n").explode()
            yield _rows(lines, lengths, file.name, first_line)
            first_line += len(lines)
    except UnicodeDecodeError as error:
        fault = f"it is not {error.encoding} throughout; give its --encoding"
    except (EOFError, zlib.error, gzip.BadGzipFile):
        fault = "it is a damaged gzip file; copy it again"
    except OSError as error:
        fault = open_fault(error)
    if fault:
        yield _padded(pl.DataFrame({"file": [file.name], "fault": [fault]}))


def _blocks(file: File, encoding: str | None) -> Iterator[str]:
    from bs4 import UnicodeDammit

    with ExitStack() as stack:
        stream: Any = stack.enter_context(_open(file))
        if _head(stream).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.open(stream))
        # End the sample at a line break: half a character would rule out the right encoding.
        sample = _head(stream).rpartition(b"\n")[0] or _head(stream)
        found = encoding or UnicodeDammit(sample, user_encodings=["utf-8"]).original_encoding
        text = io.TextIOWrapper(stream, found or "utf-8")
        while block := text.read(_BLOCK_CHARACTERS):
            yield (block + text.readline(_BLOCK_CHARACTERS)).removeprefix("\ufeff")


def _open(file: File) -> IO[bytes]:
    if file.data is not None:
        return io.BytesIO(file.data)
    if is_url(file.location):
        import fsspec

        return fsspec.open(file.location).open()
    return Path(file.location).open("rb")


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    return head


def _rows(lines: pl.Series, lengths: range, name: str, first_line: int) -> pl.DataFrame:
    gram, uses, length = pl.col("gram"), pl.col("uses"), pl.col("length")
    table = (
        lines.str.splitn("\t", 2)
        .struct.rename_fields(["gram", "uses"])
        .struct.unnest()
        .with_row_index("line", first_line)
        .with_columns(gram.str.strip_chars().str.replace_all("  +", " "), uses.str.strip_chars())
        .filter((gram != "") | (uses != ""))
        .with_columns(
            uses.cast(pl.Int64, strict=False), length=gram.str.count_matches(" ", literal=True) + 1
        )
    )
    good = ((uses >= 0) & (length <= LONGEST)).fill_null(False)
    faults = table.filter(~good).select(
        pl.col("line").min(), uses=pl.len(), file=pl.lit(name), fault=pl.lit(_BAD_LINE)
    )
    parts = [faults.filter(uses > 0)]
    for size in lengths:
        rows = table.filter(good, uses > 0, length == size)
        words = folded(rows["gram"]).str.splitn(" ", size).struct.unnest().get_columns()
        for place in range(max(1, size - 1)):
            right = words[place + 1] if size > 1 else None
            parts.append(
                rows.select("uses", slot=slot(size, place), left=words[place], right=right)
            )
    return pl.concat(map(_padded, parts))


def _padded(rows: pl.DataFrame) -> pl.DataFrame:
    missing = {name: None for name in GRAMS if name not in rows.columns}
    return rows.with_columns(**missing).select(GRAMS.names()).cast(GRAMS)
