"""Documents that share a text, and documents that share an id."""

import narwhals as nw

from termloom.engines import Engine
from termloom.engines.translation import translated_once
from termloom.sources.tables import DOCUMENTS

# The `source` of documents that come from no file.
TEXTS, FRAME = "texts", "frame"
# Our own files of PubMed's records, whose names mean nothing to a user.
_FETCHED = r"pubmed-[0-9]+-[0-9a-f]{6}\.parquet$"
_DIGEST = ["low", "high", "mix"]


@translated_once
def documents_in(parsed: nw.LazyFrame) -> nw.LazyFrame:
    return parsed.filter(nw.col("text") != "").select(DOCUMENTS.names())


def count_duplicates(documents: nw.LazyFrame, engine: Engine) -> int:
    """The documents whose text an earlier one has."""
    copies = _digests(documents, "doc").group_by(_DIGEST).agg(copies=nw.len())
    return int(engine.collect(copies.select((nw.col("copies") - 1).sum())).item() or 0)


def split_duplicates(documents: nw.LazyFrame) -> tuple[nw.LazyFrame, nw.LazyFrame]:
    """The first document with each text, by file and then id, and all the others."""
    order = ["source", "id", "doc"]
    firsts = _digests(documents, *order).unique(_DIGEST, keep="first", order_by=order).select("doc")
    return documents.join(firsts, "doc", "semi"), documents.join(firsts, "doc", "anti")


def with_distinct_ids(documents: nw.LazyFrame) -> nw.LazyFrame:
    """Put its file before each id that another file has too."""
    return _prefixed(documents.join(_clashes(documents), "id", "left"))


@translated_once
def _clashes(documents: nw.LazyFrame) -> nw.LazyFrame:
    return (
        documents.group_by("id")
        .agg(low=nw.col("source").min(), high=nw.col("source").max())
        .filter(nw.col("low") != nw.col("high"))
        .select("id", clash=nw.lit(True))
    )


@translated_once
def _prefixed(documents: nw.LazyFrame) -> nw.LazyFrame:
    prefixed = nw.concat_str(nw.col("source"), nw.col("id"), separator=":")
    name = nw.when(nw.col("clash").is_null()).then("id").otherwise(prefixed)
    return documents.with_columns(id=name).drop("clash")


def file_and_id() -> nw.Expr:
    """How a document is cited: a table's row by its file too, as in "trials.csv:NCT017"."""
    source, name = nw.col("source"), nw.col("id")
    is_complete = source.is_in([TEXTS, FRAME]) | name.str.starts_with(source)
    is_complete |= source.str.contains(_FETCHED)
    return nw.when(is_complete).then(name).otherwise(nw.concat_str(source, name, separator=":"))


def _digests(documents: nw.LazyFrame, *keys: str) -> nw.LazyFrame:
    """For each document, numbers that stand for its passages in their order."""
    passage = nw.col("text_hash")
    return (
        documents.with_columns(mix=passage % 1_000_000_007 * (nw.col("part") + 1))
        .group_by(*keys)
        .agg(low=passage.min(), high=passage.max(), mix=nw.col("mix").sum())
    )
