"""CoNLL-U: text that is already tagged (universaldependencies.org/format.html)."""

from collections.abc import Iterator

import polars as pl

from termloom.sources.decoding import decode
from termloom.sources.records import Content, Record
from termloom.text.normalise import clean_characters
from termloom.text.tags import UPOS, tag_letters

_NEWDOC = r"^#\s*newdoc(?:\s+id\s*=\s*(.*\S))?"
_TOKEN = r"^[0-9]+(?:[-.][0-9]+)?(?:\t[^\t]*){9}"
_LETTERS = {tag: tag_letters("x", tag) for tag in UPOS}


def read(content: Content) -> Iterator[Record]:
    line = pl.col("line")
    text = clean_characters(pl.Series("line", [decode(content)]))
    blank, newdoc = line.str.strip_chars() == "", line.str.contains(_NEWDOC)
    lines = (
        text.str.split("\n")
        .explode()
        .to_frame()
        .with_row_index("number", 1)
        .with_columns(sentence=blank.cum_sum(), document=newdoc.cum_sum())
    )
    ids = dict(lines.filter(newdoc).select("document", line.str.extract(_NEWDOC)).rows())
    lines = lines.filter(~blank, ~line.str.starts_with("#"))
    is_token = lines["line"].str.contains(_TOKEN)
    for number in lines["number"].filter(~is_token):
        yield Record(fault="not ten CoNLL-U fields with tabs between; mend it", row=number)
    documents = _documents(_written(lines.filter(is_token).lazy())).collect().rows()
    for row, (document, words, tags, tagged, first_line) in enumerate(documents, 1):
        words = words.rstrip()
        yield Record(
            words,
            id=ids.get(document),
            row=row if len(documents) > 1 else None,
            tags=tags[: len(words)] if tagged else None,
            line=first_line,
        )


def _written(tokens: pl.LazyFrame) -> pl.LazyFrame:
    """The tokens that stand in the text. A multiword token has the tag of its first word."""
    fields, id_, tag = pl.col("line").str.splitn("\t", 5).struct, pl.col("id"), pl.col("tag")
    tokens = tokens.with_columns(id=fields[0], form=fields[1].str.strip_chars(), tag=fields[3])
    multiword = id_.str.contains("-", literal=True)
    # Counted from the start of the file, so that no range reaches into the next sentence.
    last_word = id_.str.split("-").list.last().cast(pl.Int32, strict=False)
    place = pl.col("sentence").cast(pl.Int64) * 2**31 + last_word
    covered = place <= pl.when(multiword).then(place).forward_fill().fill_null(-1)
    return (
        tokens.filter(~id_.str.contains(".", literal=True))  # an empty node is not in the text
        .with_columns(tag=pl.when(multiword).then(tag.shift(-1)).otherwise(tag))
        .filter(multiword | ~covered)
    )


def _documents(tokens: pl.LazyFrame) -> pl.LazyFrame:
    """Each one's number, text and tags, whether it has any, and its first line."""
    form, tag, sentence = pl.col("form"), pl.col("tag"), pl.col("sentence")
    closes = sentence.ne_missing(sentence.shift(-1))
    spaced = ~pl.col("line").str.contains("SpaceAfter=No", literal=True)

    def gap(between_sentences: str) -> pl.Expr:
        within = pl.when(spaced).then(pl.lit(" ")).otherwise(pl.lit(""))
        return pl.when(closes).then(pl.lit(between_sentences)).otherwise(within)

    letter = tag.replace_strict(_LETTERS, default=_LETTERS["X"])
    return (
        tokens.with_columns(
            text=form + gap("\n\n"), tags=form.str.replace_all("[^ ]", letter) + gap("  ")
        )
        .group_by("document", maintain_order=True)
        .agg(pl.col("text", "tags").str.join(""), (tag != "_").any(), pl.col("number").min())
    )
