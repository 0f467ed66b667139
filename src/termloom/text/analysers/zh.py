"""Chinese words and tags, by jieba."""

import gzip

import msgpack
import polars as pl
import rjieba

from termloom.text.caching import thread_safe_cache
from termloom.text.frequencies import wordfreq_folder
from termloom.text.languages.zh import LANGUAGE

# jieba's tags follow ICTCLAS. One that is not listed goes by its first letter.
_UPOS = {
    tag: upos
    for upos, tags in {
        "NOUN": "n vn an j s eng nz",
        "PROPN": "nr nrt nrfg ns nt",
        "VERB": "v",
        "ADJ": "a b",
        "ADV": "d ad vd t z i l",
        "ADP": "p f",
        "CCONJ": "c",
        "PRON": "r",
        "NUM": "m q",
        "PART": "u y k h",
        "INTJ": "e o",
    }.items()
    for tag in tags.split()
}
_HEADS = ("n", "vn", "nz", "ns", "nr", "j")


@thread_safe_cache
def _simplified() -> dict[str, str]:
    packed = gzip.decompress((wordfreq_folder() / "_chinese_mapping.msgpack.gz").read_bytes())
    return {chr(code): to for code, to in msgpack.unpackb(packed, strict_map_key=False).items()}


def standard_forms(words: pl.Series) -> pl.Series:
    """Convert to simplified characters, which the dictionary and the general frequencies use."""
    return words.str.replace_many(_simplified())


def analyse(texts: pl.Series) -> pl.DataFrame:
    pairs = [pair for text in standard_forms(texts) for pair in rjieba.tag(text)]
    words = pl.DataFrame({"word": [word for word, _ in pairs], "own": [tag for _, tag in pairs]})
    own = pl.col("own")
    listed = own.replace_strict(_UPOS, default=None)
    return (
        words.with_columns(tag=listed.fill_null(own.str.head(1).replace_strict(_UPOS, default="X")))
        .with_columns(tag=_corrected(words))
        .with_columns(tag=_in_context())
    )


def _corrected(words: pl.DataFrame) -> pl.Expr:
    word, own, tag = pl.col("word"), pl.col("own"), pl.col("tag")
    # A set phrase that ends in a noun names a thing: 中央空调, but not 不怎么样.
    phrases = words.filter(own == "l")["word"].unique()
    things = [phrase for phrase in phrases if rjieba.tag(phrase[-2:])[-1][1] in _HEADS]
    unknown = (own == "x") & word.str.contains(r"^\p{Han}{2}")
    # The dictionary lists some words with their adverb, pronoun or postposition: 很大, 房间内.
    grammar = word.str.contains("^很|^再也|[您你]|怎么") | word.is_in(list(LANGUAGE.stop_words))
    grammar |= tag.is_in(["ADJ", "X"]) & word.str.contains("^[挺较还也都就太真最更不]")
    grammar |= word.str.contains("..内$") | (own == "s") & word.str.contains("..里$")
    grammar |= unknown & word.str.contains("[的了是在和与就都也还]")
    nominal = tag.is_in(["NOUN", "PROPN", "ADJ", "X"])
    return (
        pl.when(grammar)
        .then(pl.when(nominal).then(pl.lit("ADV")).otherwise(tag))
        .when(unknown | word.is_in(things))
        .then(pl.lit("NOUN"))
        .otherwise(tag)
    )


def _in_context() -> pl.Expr:
    """The dictionary has one tag for each word, but most verbs are nouns too: 学习 in 机器学习."""
    word, tag = pl.col("word"), pl.col("tag")
    verb = (tag == "VERB") & (word.str.len_chars() > 1) & ~word.is_in(list(LANGUAGE.stop_words))
    led = tag.shift(1).is_in(["NOUN", "PROPN"]) | (word.shift(1) == "的")
    acts = word.shift(-1).is_in(["了", "着", "过", "到", "得", "于"]) | tag.shift(-1).is_in(
        ["PRON", "NUM", "PROPN"]
    )
    return pl.when(verb & led & ~acts).then(pl.lit("NOUN")).otherwise(tag)
