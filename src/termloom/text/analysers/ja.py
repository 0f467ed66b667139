"""Japanese words and tags, by MeCab with the IPA dictionary."""

from threading import Lock

import fugashi
import ipadic
import polars as pl

from termloom.text.caching import thread_safe_cache
from termloom.text.frequencies import zipf

# A morpheme takes the tag of the first key that its features start with. Affixes are later joined
# to their word.
_UPOS = {
    "名詞,接尾,助数詞": "NUM",
    "名詞,接尾,副詞可能": "ADP",
    "名詞,接尾,助動詞語幹": "AUX",
    "名詞,接尾,人名": "PART",
    "名詞,接尾,形容動詞語幹": "ADJ_SUFFIX",
    "名詞,接尾": "SUFFIX",
    "名詞,数": "NUM",
    "名詞,代名詞": "PRON",
    "名詞,非自立": "PART",
    "名詞,特殊": "AUX",
    "名詞,動詞非自立的": "AUX",
    "名詞,副詞可能": "ADV",
    "名詞,接続詞的": "CCONJ",
    "名詞,引用文字列": "X",
    "名詞,形容動詞語幹": "ADJ",
    "名詞,ナイ形容詞語幹": "NOUN",
    "名詞,固有名詞": "PROPN",
    "名詞": "NOUN",
    "接頭詞,名詞接続": "PREFIX",
    "接頭詞": "PART",
    "動詞,自立": "VERB",
    "動詞": "AUX",
    "形容詞,自立": "ADJ",
    "形容詞": "AUX",
    "助動詞": "AUX",
    "助詞,接続助詞": "SCONJ",
    "助詞,終助詞": "PART",
    "助詞": "ADP",
    "副詞": "ADV",
    "連体詞": "DET",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
}
_HONORIFICS = ["お", "ご", "御"]
# Suffixes of number and place, which make no new word.
_GRAMMATICAL = ["たち", "達", "ら", "等", "ごと", "毎", "内", "目", "付", "付き", "済み", "方"]
_GRAMMATICAL += ["とも", "共", "通り", "どおり", "ずつ", "ぶり", "以外", "次第"]
_FORMAT = r"%m\\t%f[0],%f[1],%f[2]\\n"
# A MeCab tagger is not safe to share between threads.
_running = Lock()


@thread_safe_cache
def _mecab() -> fugashi.GenericTagger:
    return fugashi.GenericTagger(rf'{ipadic.MECAB_ARGS} -O "" -F {_FORMAT} -U {_FORMAT} -E ""')


def _morphemes(texts: pl.Series) -> pl.DataFrame:
    # MeCab skips white space and stops at a NUL; a comma keeps the offsets.
    texts = texts.str.replace_all(r"[\s\p{Cc}]", "、")
    with _running:
        parsed = pl.Series("line", [_mecab().parse(text) for text in texts], dtype=pl.String)
    lines = parsed.str.split("\n").to_frame().with_row_index("row").explode("line")
    fields = pl.col("line").str.splitn("\t", 2).struct.rename_fields(["word", "features"])
    morphemes = lines.select("row", fields.struct.unnest()).drop_nulls()
    tags = {
        features: next((tag for start, tag in _UPOS.items() if features.startswith(start)), "X")
        for features in morphemes["features"].unique()
    }
    return morphemes.with_columns(
        tag=pl.col("features").replace_strict(tags, return_dtype=pl.String)
    )


def analyse(texts: pl.Series) -> pl.DataFrame:
    word, tag, features = pl.col("word"), pl.col("tag"), pl.col("features")
    suffix = tag.str.ends_with("SUFFIX")
    stem = features.str.contains(
        "^名詞,(?:一般|サ変|固有|形容動詞|ナイ|接尾,(?:一般|サ変|地域|形容))"
    )
    stem &= word.str.contains(r"\P{ASCII}") & ~word.is_in(_GRAMMATICAL)
    # "広さ" is a noun, but "客室さ" is not.
    host = pl.when(word == "さ").then(tag.shift(1) == "ADJ").otherwise(stem.shift(1))
    joins = suffix & host & ~word.is_in(_GRAMMATICAL) | (tag.shift(1) == "PREFIX") & stem
    # A loanword that the dictionary lacks is cut into fragments: コス, パ.
    fragment = word.str.len_chars() + word.shift(1).str.len_chars() <= 4
    fragment |= (word.str.len_chars() == 1) | (word.shift(1).str.len_chars() == 1)
    katakana = word.str.contains("^[ァ-ヺー]+$")
    fragment &= katakana & katakana.shift(1)
    # "利用する" is a verb; the noun in "予約を確認" is not.
    verbal = word.shift(-1).is_in(["し", "する", "さ", "せ", "すれ", "しよ", "でき", "できる"])
    verbal |= word.shift(-1).str.contains("^(?:出来|いた[しすだ]|致|頂|くださ|下さ)")
    verbal &= features.shift(-1).str.starts_with("動詞") & features.str.contains("サ変")
    # In "再生可能エネルギー" an adjective's stem is part of a compound; "広い" never is.
    bound = (tag == "ADJ_SUFFIX") | features.str.starts_with("名詞,形容動詞")
    bound &= tag.shift(-1).is_in(["NOUN", "PROPN"])
    final = (
        pl.when(verbal)
        .then(pl.lit("VERB"))
        .when(
            bound | fragment | (tag == "SUFFIX") & (joins | word.shift(1).str.contains("[A-Za-z]$"))
        )
        .then(pl.lit("NOUN"))
        .when(joins & (tag == "ADJ_SUFFIX"))
        .then(pl.lit("ADJ"))
        # Lone kana are errors of the analyser, mostly in casual spellings.
        .when(
            suffix | (tag == "PREFIX") | stem & word.str.contains(r"^(?:[ぁ-ヿ]|[ぁ-ゖ][っんー])$")
        )
        .then(pl.lit("PART"))
        .otherwise(tag)
    )
    return (
        _morphemes(texts)
        .select(word, tag=final, number=(~(joins | fragment).fill_null(False)).cum_sum())
        .group_by("number", maintain_order=True)
        .agg(word.str.join(""), tag.last())
    )


def standard_forms(words: pl.Series) -> pl.Series:
    """Remove honorific prefixes, and cut words into the morphemes that wordfreq lists."""
    words = _one_long_vowel(words)
    complex_ = words.str.contains(r"^[\p{Han}ぁ-ヿ]{2,}$") & (
        words.str.head(1).is_in(_HONORIFICS) | (zipf(words, "ja") == 0)
    )
    places = complex_.arg_true()
    word, tag = pl.col("word"), pl.col("tag")
    prefix = word.is_in(_HONORIFICS) & pl.col("row").is_first_distinct()
    # The dictionary lists some words with their prefix (お土産). Short ones (お茶) keep it.
    plain = word.str.replace(r"^[おご御](\p{Han}.)", "$1")
    forms = (
        _morphemes(words.gather(places))
        .filter(~prefix)
        .group_by("row")
        .agg(pl.when(tag == "PROPN").then(word).otherwise(plain).str.join(" "))
    )
    return words.clone().scatter(places.gather(forms["row"]), forms["word"])


def _one_long_vowel(words: pl.Series) -> pl.Series:
    """Spell a loanword with or without its final ー (コンピューター), whichever is commoner."""
    places = words.str.contains("^[ァ-ー]{3,}[ァ-ヺ]ー?$").arg_true()
    short = words.gather(places).str.strip_suffix("ー")
    long = short + "ー"
    return words.clone().scatter(places, long.zip_with(zipf(long, "ja") > zipf(short, "ja"), short))
