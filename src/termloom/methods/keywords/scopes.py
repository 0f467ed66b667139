"""From scored candidates to rows: for each document, or for each category in two ways."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import narwhals as nw
import polars as pl

from termloom.engines.translation import translated_once
from termloom.methods.keywords.job import SCORED, Job
from termloom.methods.terms.ranking import at_least, score_order
from termloom.methods.word_lists import keys_of, term_keys
from termloom.sources import with_distinct_ids
from termloom.text.languages import Language

PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"
# The category of documents that come from no column that the user named.
ALL = "all"


def document_keywords(job: Job) -> nw.LazyFrame:
    """Rows in any order. Sorted by `ORDER`, each document's stand together."""
    best = _best(_visible(_scored(job), job), "doc", job.options.limit)
    return best.join(_names(with_distinct_ids(job.documents)), on="doc").drop("words", "frequency")


ORDER = ["place", "document", "category", "doc", "rank"]


def corpus_keywords(job: Job) -> nw.LazyFrame:
    """Essentiality is edf²/rdf: Rose, Engel, Cramer and Cowley (2010)."""
    scored = job.engine.keep(_scored(job))
    categories = _categories(job).select("doc", "category").unique()
    pair = ["category", "keyword"]
    referenced = (
        scored.join(categories, on="doc")
        .group_by(pair)
        .agg(nw.col("words").max(), nw.col("frequency").sum(), rdf=nw.len())
    )
    extracted = _best(scored, "doc", job.options.per_document).join(categories, on="doc")
    counts = extracted.group_by(pair).agg(edf=nw.len()).join(referenced, on=pair)
    essential = counts.with_columns(nw.col("rdf", "edf").cast(nw.Int64)).with_columns(
        score=nw.col("edf") * nw.col("edf") / nw.col("rdf")
    )
    best = _best(_visible(essential, job), "category", job.options.limit)
    return best.select("category", "rank", "keyword", "rdf", "edf", ess="score")


def merged_keywords(job: Job) -> nw.LazyFrame:
    documents = _categories(job).with_columns(doc=nw.col("doc").min().over("category"))
    best = _best(
        _visible(_scored(replace(job, documents=documents)), job), "doc", job.options.limit
    )
    categories = documents.select("doc", "category").unique()
    return best.join(categories, on="doc").select("category", "rank", "keyword", "score")


SCOPES = {"document": document_keywords, "corpus": corpus_keywords, "merged": merged_keywords}


def _scored(job: Job) -> nw.LazyFrame:
    metric = import_module(f"{__package__}.{job.options.metric}")
    return metric.score(job).select(SCORED.names())


def _categories(job: Job) -> nw.LazyFrame:
    named = nw.col("category").fill_null(ALL) if job.options.text_column else nw.lit(ALL)
    return job.documents.with_columns(category=named)


@translated_once
def _best(rows: nw.LazyFrame, group: str, top: int | None) -> nw.LazyFrame:
    rows = rows.with_columns(order=score_order())
    if top is not None:
        # Sorting strings is slow, so first drop the rows whose score alone puts them out of the
        # top. Only the rest need their ties broken by keyword.
        rows = rows.with_columns(rank=nw.col("order").rank("min").over(group))
        rows = rows.filter(nw.col("rank") <= top)
    rank = nw.col("order").cum_count().over(group, order_by=["order", "keyword"])
    rows = rows.with_columns(rank=rank.cast(nw.Int64)).drop("order")
    return rows if top is None else rows.filter(nw.col("rank") <= top)


def _visible(rows: nw.LazyFrame, job: Job) -> nw.LazyFrame:
    """Drop bare numbers and the rows that the options hide. Scores have been computed already."""
    options, language = job.options, job.language
    rows = at_least(rows, options.min_frequency or 1, options.min_words)
    rows = rows.filter(nw.col("keyword").str.contains(r"\p{L}"))
    keys = keys_of(job.lists.exclude, language)
    # A stop list's words are in no keyword; its phrases are hidden here.
    keys |= keys_of([entry for entry in job.lists.stopwords or [] if entry.split()[1:]], language)
    if not keys:
        return rows
    rows = job.engine.keep(rows)
    find = partial(_listed, language, [key.replace(" ", "") for key in keys])
    schema = pl.Schema({"keyword": pl.String})
    unwanted = job.engine.map_batches(rows.select("keyword").unique(), find, schema)
    return rows.join(unwanted, on="keyword", how="anti")


def _listed(language: Language, keys: list[str], rows: pl.DataFrame) -> pl.DataFrame:
    own = term_keys(rows["keyword"], language).str.replace_all(" ", "", literal=True)
    return rows.filter(own.is_in(keys))


@translated_once
def _names(documents: nw.LazyFrame) -> nw.LazyFrame:
    # Strip what Termloom may have added to an id: a file name before it ("a.csv:12345678") if two
    # files share the id, or a number after it ("12345678#2") if the text was split.
    pmid = nw.col("id").str.replace_all(r"^.*\.\w+:(\d{7,8})$|#\d+$", "$1")
    number = pmid.str.contains(r"^[1-9][0-9]{0,7}$")
    # A short number is probably a row number, unless most ids in its file are long PubMed ids.
    long = (number & (pmid.str.len_chars() >= 7)).cast(nw.Int32)
    likely = (nw.col("long") == 1) | (nw.col("long").mean().over("source") > 0.5)
    padded = nw.col("id").str.replace_all("([0-9]+)", "0" * 12 + "$1")
    return (
        documents.filter(nw.col("part") == 0)
        .with_columns(long=long)
        .select(
            "doc",
            "category",
            document="id",
            url=nw.when(number & likely).then(nw.concat_str(nw.lit(PUBMED), pmid, nw.lit("/"))),
            # Puts "2" before "10".
            place=padded.str.replace_all("0*([0-9]{12})", "$1"),
        )
    )
