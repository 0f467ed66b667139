"""PubMed's update files, which revise and delete the records of earlier files.

NLM identifies a record by its PMID and version, and has its files loaded in the order of their
numbers. A search finds only the highest version that has not been deleted.
"""

import narwhals as nw
import polars as pl

# What is known about each record or deletion in PubMed XML. Null for every other document.
CITATION = pl.Schema(
    {
        "pmid": pl.String,
        "version": pl.Int64,
        "deleted": pl.Boolean,
        "position": pl.String,  # sorts in the order of loading
    }
)
_DIGITS = 12


def position(source: pl.Expr, row: pl.Expr) -> pl.Expr:
    """By file name, as updates have their own folder; then by path and row. 10 follows 9."""
    padded = (
        pl.concat_str(source.str.extract("([^/]*)$"), source, row, separator="\t")
        .str.replace_all("([0-9]+)", "0" * _DIGITS + "${1}")
        .str.replace_all(f"0*([0-9]{{{_DIGITS},}})", "${1}")
    )
    # The source as it is spelled breaks the tie between "1.xml" and "01.xml".
    return pl.concat_str(padded, source, separator="\t")


def citations_in(parsed: nw.LazyFrame) -> nw.LazyFrame:
    citations = parsed.filter(~nw.col("pmid").is_null(), nw.col("part") == 0)
    return citations.select("doc", "source", *CITATION, empty=nw.col("text") == "")


def superseded(citations: nw.LazyFrame) -> nw.LazyFrame:
    """The records that were revised or deleted later, or that have a higher version."""
    position, version = nw.col("position"), nw.col("version")
    current = (
        citations.filter(position == position.max().over("pmid", "version"))
        .filter(~nw.col("deleted"))
        .filter(version == version.max().over("pmid"))
    )
    records = citations.filter(~nw.col("deleted")).select("doc", "empty")
    return records.join(current.select("doc"), "doc", "anti")
