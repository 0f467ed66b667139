"""What the text of one passage says about its document's quality."""

import polars as pl

from termloom.text.detect import stop_word_shares
from termloom.text.languages import find_language

# Integers are summed over a document's passages.
SIGNS = pl.Schema(
    {
        "doc": pl.Int64,
        "id": pl.String,
        "source": pl.String,
        "excerpt": pl.String,
        "garbage": pl.String,  # the text around the first mark of bad decoding
        "language": pl.String,  # set if it is not the corpus's
        "characters": pl.Int64,
        "visible": pl.Int64,
        "foreign": pl.Int64,  # the characters, if the language is not the corpus's
        "marks": pl.Int64,
        "hash_high": pl.Int64,  # the passage's hash in halves, whose sums cannot overflow
        "hash_low": pl.Int64,
    }
)

# Undecodable bytes, control codes, UTF-8 read as Latin-1, and the glyphs that a PDF cannot name.
BAD_DECODING = (
    r"[\x{FFFD}\x00-\x08\x0E-\x1F\x80-\x9F\x{E000}-\x{EFFF}]|[ÃÂÐÑ][\xA1-\xBF]|â€|\(cid:[0-9]+\)"
)
EXCERPT_CHARACTERS = 160
# The language is judged on a passage's opening, if that has enough words.
OPENING_CHARACTERS, ENOUGH_WORDS = 500, 15
# In ordinary prose, about twice this share of the words are stop words.
STOP_WORD_SHARE = 0.2


def passage_signs(language: str, passages: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    length = text.str.len_chars()
    other = _other_language(passages["text"].str.head(OPENING_CHARACTERS), language)
    marked = passages.with_columns(language=other, marks=text.str.count_matches(BAD_DECODING))
    garbled = pl.when(pl.col("marks") > 0).then(text)
    return marked.with_columns(
        excerpt=pl.when(pl.col("part") == 0).then(text.str.head(EXCERPT_CHARACTERS)),
        garbage=garbled.str.extract(f"(.{{0,40}}(?:{BAD_DECODING}).{{0,80}})"),
        characters=length,
        visible=text.str.contains(r"\S"),
        foreign=pl.col("language").is_not_null() * length,
        hash_high=pl.col("passage") // 2**32,
        hash_low=pl.col("passage") % 2**32,
    )


def _other_language(texts: pl.Series, language: str) -> pl.Series:
    """For each text that is clearly not in `language`, what it is in; else null."""
    shares = stop_word_shares(texts)
    if language not in shares.columns:
        return pl.repeat(None, len(texts), dtype=pl.String, eager=True)
    others = [code for code in shares.columns if code not in ("words", language)]
    best = pl.max_horizontal(pl.lit(0.0), *others)
    clearly = (
        (pl.col("words") >= ENOUGH_WORDS)
        & (best >= STOP_WORD_SHARE)
        & (best > 2 * pl.col(language))
    )
    guesses = [pl.when(clearly & (pl.col(code) == best)).then(pl.lit(code)) for code in others]

    # A language for which we have no stop words can still be noticed by its script.
    if any(word.isascii() and word.isalpha() for word in find_language(language).stop_words):
        foreign_letters = texts.str.count_matches(r"[\p{L}--\p{Latin}]")
        other_script = pl.lit(foreign_letters * 2 > texts.str.len_chars())
        guesses.append(pl.when(other_script).then(pl.lit("another script")))
    return shares.with_columns(guess=pl.coalesce(*guesses, pl.lit(None, pl.String)))["guess"]
