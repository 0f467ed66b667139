"""The words by which a term is found. Stored rows and queries are folded by the same code."""

import polars as pl

# Letters that Unicode does not split into a base and an accent.
PLAIN = {"ß": "ss", "ς": "σ", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
# Han is written without spaces, so each of its characters counts as a word.
WORD = r"\p{Han}|[\p{L}\p{N}\p{M}--\p{Han}]+"
_PLAIN_WORDS = "^[a-z0-9]+(?: [a-z0-9]+)*$"


def term_text() -> pl.Expr:
    """A row's term, headword, variants and acronyms as one text."""
    lists = (pl.col(name).list.join(" ") for name in ("variants", "acronyms"))
    return pl.concat_str("term", "headword", *lists, separator=" ", ignore_nulls=True)


def query_words(text: str) -> list[str]:
    """Runs of letters and digits, and nothing else: no sign in a query has a meaning."""
    return words_of(pl.Series([text])).item().to_list()


def words_of(texts: pl.Series) -> pl.Series:
    """The distinct folded words of each text."""
    # Most texts have nothing to fold but their case, and splitting is much quicker than a regex.
    lower = texts.str.to_lowercase().str.replace_all("-", " ", literal=True).str.strip_chars_end()
    is_plain = lower.str.contains(_PLAIN_WORDS)
    words = lower.str.split(" ")
    if not is_plain.all():
        words = words.zip_with(is_plain, _folded_words(texts.set(is_plain, None)))
    return words.list.unique(maintain_order=True)


def _folded_words(texts: pl.Series) -> pl.Series:
    folded = texts.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{Mn}", "")
    return folded.str.replace_many(PLAIN).str.extract_all(WORD)
