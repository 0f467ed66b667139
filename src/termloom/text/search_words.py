"""The words by which a term is found. Stored rows and queries are folded by the same code."""

import polars as pl

# Letters that Unicode does not split into a base and an accent.
PLAIN = {"ß": "ss", "ς": "σ", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
# Han is written without spaces, so each of its characters counts as a word.
WORD = r"\p{Han}|[\p{L}\p{N}\p{M}--\p{Han}]+"


def row_words() -> pl.Expr:
    """The distinct folded words of a row's headword, variants and acronyms."""
    lists = (pl.col(name).list.join(" ") for name in ("variants", "acronyms"))
    return words_of(pl.concat_str("term", "headword", *lists, separator=" ", ignore_nulls=True))


def query_words(text: str) -> list[str]:
    """Runs of letters and digits, and nothing else: no sign in a query has a meaning."""
    return pl.select(words_of(pl.lit(text))).item().to_list()


def words_of(text: pl.Expr) -> pl.Expr:
    folded = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{Mn}", "")
    return folded.str.replace_many(PLAIN).str.extract_all(WORD).list.unique(maintain_order=True)
