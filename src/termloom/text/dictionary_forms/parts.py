"""Steps that the languages share."""

from collections.abc import Callable

import polars as pl

from termloom.text.columns import with_values
from termloom.text.languages import Language
from termloom.text.lexicon import Lexicon, folded
from termloom.text.patterns import alphabet_of, narrowed
from termloom.text.tokens import encode

TEXT, HEAD, BASE = pl.col("text"), pl.col("head"), pl.col("base")
# Identifiers and acronyms, whose last letters are no ending.
CODE = r"[_.\d]|\p{L}\p{Lu}"


def for_distinct(words: pl.Series, function: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Apply a function of words once to each distinct one."""
    distinct, place = encode(words)
    return function(distinct).gather(place)


def base_forms(words: pl.Series, lexicon: Lexicon) -> pl.Series:
    """Each word without its inflection. Of a compound with hyphens only the last part changes."""

    def find(words: pl.Series) -> pl.Series:
        word, last, alphabet = pl.col("word"), pl.col("last"), alphabet_of(words)
        ending = word.str.extract(narrowed(r"[\p{L}'’]*$", alphabet), 0)
        parts = words.to_frame("word").with_columns(last=ending, plain=_plain_apostrophe(ending))
        parts = with_values(parts, base=lexicon.base_forms(parts["plain"]))
        base = word.str.strip_suffix(last) + BASE
        is_code = last.str.contains(narrowed(CODE, alphabet)) | word.str.contains("[_.]")
        acronym, unchanged, changed, without_s = parts.select(
            acronym=last.str.contains(narrowed(r"\p{Lu}\p{Lu}['’]?s$", alphabet)),
            unchanged=is_code | (last == "") | (base == _plain_apostrophe(word)),
            changed=base,
            without_s=word.str.strip_suffix("s").str.strip_chars_end("'’"),
        )
        return words.zip_with(unchanged, changed).zip_with(~acronym, without_s)

    return for_distinct(words, find)


def _plain_apostrophe(word: pl.Expr) -> pl.Expr:
    return word.str.replace("’", "'", literal=True)


def is_usual_plural(words: pl.Series, lexicon: Lexicon) -> pl.Series:
    return pl.Series(lexicon.usual_plurals.holds(folded(words)))


def with_complement(phrases: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Cut each text into its `core` and the `rest`, which starts at the first linking word."""
    links = "|".join(
        word.replace("'", "['’]") if word.endswith("'") else f"{word} "
        for word in sorted(language.linking_words)
    )
    rest = TEXT.str.extract(rf" (?i:{links}).*", 0).fill_null("")
    return phrases.with_columns(rest=rest).with_columns(core=TEXT.str.strip_suffix(pl.col("rest")))


def with_last_word_as_head(phrases: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Cut each `core` into its `modifiers` and its `head`, and add the head's `base` form."""
    heads = phrases["core"].str.split(" ").list.last()
    return phrases.with_columns(
        head=heads,
        base=base_forms(heads, lexicon),
        modifiers=phrases["core"].str.strip_suffix(heads),
    )


def with_gender(phrases: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Add the lexicon's genders of each `base` (`listed`), and the `gender` that it has here.

    The corpus chooses among the listed genders, or among all for a noun that is not listed.
    """

    def look_up(bases: pl.Series) -> pl.Series:
        return lexicon.genders(folded(bases.str.extract(r"\p{L}*$", 0)))

    listed = pl.col("listed")
    is_open = ~listed.str.contains("[mfn]")
    # A gender gets 2 points for each use that allows it, and 1 for being the lexicon's usual one.
    # So the usual gender only breaks a tie.
    scores = {
        gender: pl.when(is_open | listed.str.contains(gender, literal=True))
        .then(2 * pl.col(gender) + listed.str.starts_with(gender))
        .otherwise(-1)
        for gender in "mfn"
    }
    winners = (
        pl.when(
            score > pl.max_horizontal(scores[other] for other in scores if other != gender)
        ).then(pl.lit(gender))
        for gender, score in scores.items()
    )
    return phrases.with_columns(listed=for_distinct(phrases["base"], look_up)).with_columns(
        gender=pl.coalesce(winners)
    )


def with_each_modifier(phrases: pl.DataFrame, lexicon: Lexicon, **changes: pl.Expr) -> pl.DataFrame:
    """Add, under each name, the `modifiers` with that change made to each `word`.

    A change may read the word's `stem` and the phrase's columns. If it gives null for one word,
    the result is null.
    """
    words = (
        phrases.with_row_index("phrase")
        .with_columns(word=pl.col("modifiers").str.strip_suffix(" ").str.split(" "))
        .explode("word")
        .with_columns(pl.col("word").fill_null(""))
    )
    words = words.with_columns(stem=base_forms(words["word"], lexicon))
    changed = (
        words.select("phrase", **changes).group_by("phrase", maintain_order=True).agg(pl.all())
    )
    joined = pl.col(*changes).list.join(" ", ignore_nulls=False) + " "
    return phrases.hstack(changed.select(joined.str.strip_prefix(" ")))
