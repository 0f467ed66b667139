"""Detecting that a text is in another language than the one that was chosen."""

import polars as pl

from termloom.config.languages import ALL_NAMES, NAMES
from termloom.errors import TermloomError
from termloom.text.frequencies import general_frequencies
from termloom.text.languages import find_language
from termloom.text.patterns import alphabet_of, narrowed

MIN_WORDS = 1000
_MAX_WORDS = 20_000
# Scripts without spaces count a word for each character.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}]"
_WORD = rf"{_UNSPACED}|[\p{{L}}--{_UNSPACED}][[\p{{L}}\p{{M}}]--{_UNSPACED}]*'?"
# Running text has a third or more of stop words; notes and keyword lists have next to none.
_PROSE = 0.2
_RARE, _COMMON = 2.0, 3.5  # Zipf frequencies


def stop_word_shares(texts: pl.Series) -> pl.DataFrame:
    """For each text, its `words` and, by language code, the share that are stop words."""
    words = _words(texts)
    count = words.list.len().cast(pl.Int64)
    shares = {
        code: words.list.eval(_is_stop_word(pl.element(), code)).list.sum() / count.clip(1)
        for code in NAMES
    }
    return pl.DataFrame({"words": count, **shares})


def unspaced_language(texts: pl.Series) -> pl.Series:
    """For each text, "zh" or "ja" if their scripts fill most of it, or else null."""
    alphabet = alphabet_of(texts)
    han = texts.str.count_matches(narrowed(r"\p{Han}", alphabet))
    kana = texts.str.count_matches(narrowed(r"[\p{Hiragana}\p{Katakana}]", alphabet))
    # One such character counts as three letters of an alphabet.
    mostly = 3 * (han + kana) > texts.str.len_chars() - han - kana
    code = pl.when(10 * kana > han).then(pl.lit("ja")).otherwise(pl.lit("zh"))
    return pl.select(pl.when(mostly).then(code)).to_series()


def check_language(texts: pl.Series, language: str) -> None:
    """Refuse text that is plainly in another language."""
    # Sample every text equally, so that one long preface does not decide.
    heads = texts.str.head(max(8 * _MAX_WORDS // max(len(texts), 1), 200))
    unspaced = alphabet_of(heads) and unspaced_language(heads.str.join(" "))[0]
    if unspaced and language in NAMES:
        raise TermloomError(
            f"the text looks like {ALL_NAMES[unspaced]}, not {NAMES[language]}; add --language "
            f"{unspaced} (or --language {language} to go on regardless)"
        )
    # A word takes two bytes at least, with the space after it.
    if heads.str.len_bytes().sum() + len(heads) < 2 * MIN_WORDS or language not in NAMES:
        return
    words = _words(heads).explode().drop_nulls().to_frame("word")
    if len(words) < MIN_WORDS:
        return
    word = pl.col("word")
    # Lone letters are stop words in some language, but mostly labels and symbols.
    longer = word.str.len_chars() > 1
    shares = words.select(
        (_is_stop_word(word, code) & longer).mean().alias(code) for code in NAMES
    ).row(0, named=True)
    if shares[language] >= _PROSE and shares[language] == max(shares.values()):
        return
    likely = max(shares, key=shares.__getitem__)
    # "De novo" and "El Niño" on every line of a list do not make the list Spanish.
    varied = words.filter(_is_stop_word(word, likely) & longer).n_unique() >= 5
    if varied and shares[likely] >= _PROSE and shares[likely] > 2 * shares[language]:
        raise TermloomError(
            f"the text looks like {NAMES[likely]}, not {NAMES[language]}; add --language {likely} "
            f"(or --language {language} to go on regardless)"
        )
    if _is_foreign(words["word"], language, shares[language]):
        raise TermloomError(
            f"the text does not look like {NAMES[language]}; name its language with --language "
            f"({', '.join(ALL_NAMES)}, or another code with --tagger spacy:MODEL)"
        )


def _is_foreign(words: pl.Series, language: str, stop_word_share: float) -> bool:
    if words.str.contains(r"\p{Latin}").sum() < len(words) / 3:
        return True
    if stop_word_share >= _PROSE:
        return False
    if language == "en" and words.str.contains(r"[^\x00-\x7f]").sum() > len(words) / 3:
        return True
    # Lists of species hold long unknown words, and notes hold short ones. Foreign prose has both.
    general = general_frequencies(language)
    length = words.str.len_chars()
    long, short = words.filter(length > 4), words.filter(length.is_between(2, 4))
    rare, common = (general.filter(pl.col("zipf") >= zipf)["word"] for zipf in (_RARE, _COMMON))
    long_unknown = long.filter(~long.is_in(rare.implode()))
    short_unknown = short.filter(~short.is_in(common.implode()))
    return (
        len(long_unknown) > max(0.6 * len(long), 0.15 * len(words))
        and len(short_unknown) > 0.04 * len(words)
        and short_unknown.n_unique() >= 15
    )


def _words(texts: pl.Series) -> pl.Series:
    lower = texts.fill_null("").str.to_lowercase().str.replace_all("’", "'", literal=True)
    return lower.str.extract_all(narrowed(_WORD, alphabet_of(lower)))


def _is_stop_word(word: pl.Expr, code: str) -> pl.Expr:
    return word.is_in(list(find_language(code).stop_words))
