"""Finding the paragraphs of a text that are plainly in another language than the corpus's.

A paragraph is judged by its script, and by its common words. What cannot be judged alone, such as
a heading, follows the text around it. A text's result never depends on the others in its batch.
"""

import numpy as np
import polars as pl

from termloom.text.columns import places_of, repeated, with_values, without_nulls
from termloom.text.common_words import LATIN_LANGUAGES, SCRIPTS, CommonWords, common_words
from termloom.text.frequencies import zipf
from termloom.text.languages import word_set
from termloom.text.patterns import alphabet_of, contains, narrowed
from termloom.text.tokens import Flags, Numbers

PARAGRAPHS = pl.Schema(
    {
        "row": pl.UInt32,
        "start": pl.Int64,
        "end": pl.Int64,
        "own": pl.Boolean,  # it is plainly in the corpus's language
        "language": pl.String,  # the name of the other language or script that it is plainly in
    }
)
# A paragraph passes at once if so many characters at its start hold a few telling words.
_OPENING = 200
_UNSPACED_TELLING = {"ja": "[のはをにが]", "zh": "[，了是这這]"}
# Another language needs this many different words, this share of all words, and this many times
# as many as speak for the corpus's language.
_LEAST_WORDS, _LEAST_SHARE, _LEAD = 3, 0.15, 3
_LEAST_WORDS_IN_SCRIPT = 4
# In a text with this share of another language, a paragraph is judged by the frequencies of all
# its words: it goes if they are on average this much more frequent there, on the Zipf scale.
_MIXED_SHARE, _LEANING = 0.05, 0.4
_RAREST, _MOST_A_WORD = 2.0, 2.0
# Up to this many characters between two foreign paragraphs go with them, if nothing speaks against.
_BRIDGED_CHARACTERS = 200
_STRAY_SHARE, _STRAY_CHARACTERS = 0.05, 80

_QUOTES = {'"': '"', "„": "“", "“": "”", "«": "»", "‘": "’", "「": "」"}
_QUOTED = "|".join(f"{left}[^{left}{right}]{{1,300}}{right}" for left, right in _QUOTES.items())
_PUNCTUATION = ",.;:!?()¿¡"
# These stand in names and Latin phrases in every language, so they prove nothing by themselves.
_PARTICLES = word_set("al da das de del den der des di do dos du el et la le novo ten ter van von")
_KANA = r"[\p{Hiragana}\p{Katakana}]"
_NOT_LATIN = r"[\p{L}--\p{Latin}\p{Common}]"
_CHINESE_SIGNS = "[的了是在这這们們个個与與为為，]"


def judge_paragraphs(texts: pl.Series, language: str) -> pl.DataFrame:
    """The PARAGRAPHS of normalised texts."""
    if (common := common_words(language)) is None or texts.is_empty():
        return PARAGRAPHS.to_frame()
    split = without_nulls(texts).str.split("\n\n")
    text, counts = split.explode().alias("text"), split.list.len().to_numpy()
    row = np.repeat(np.arange(len(texts), dtype=np.uint32), counts)
    size = text.str.len_chars().to_numpy().astype(np.int64)
    own = _passes_at_once(text, size, common, language)
    unsure = 2 * np.bincount(row, size * own) <= np.bincount(row, size)
    number = np.arange(len(row), dtype=np.uint32)
    paragraphs = with_values(
        text.to_frame(), number=number, row=row, size=size, own=own, unsure=unsure[row]
    )
    if len(doubtful := _doubtful(paragraphs, common)):
        paragraphs = _judged(paragraphs.drop("text"), doubtful, common, language)
    else:
        paragraphs = with_values(paragraphs, language=repeated(None, len(row), pl.String))
    # Offsets count from the first paragraph of the batch, and then from that of the text.
    start = np.cumsum(size + 2) - size - 2
    start -= start[np.searchsorted(row, row)]
    return with_values(paragraphs, start=start, end=start + size)[PARAGRAPHS.names()]


def _doubtful(paragraphs: pl.DataFrame, common: CommonWords) -> pl.DataFrame:
    """The paragraphs that did not pass, in the texts that show any sign of another language."""
    failed = places_of(~paragraphs["own"])
    if not len(failed):
        return paragraphs.clear()
    texts, row = paragraphs["text"][failed], paragraphs["row"].to_numpy()[failed]
    words = texts.str.split(" ")
    paragraph = np.repeat(np.arange(len(failed)), words.list.len().to_numpy())
    foreign_words = np.bincount(paragraph, common.foreign_words.holds(words.explode()))
    has_sign = (foreign_words >= _LEAST_WORDS - 1) | paragraphs["unsure"].to_numpy()[failed]
    if alphabet_of(texts):
        has_sign |= _has_other_script(texts).to_numpy()
    if not has_sign.any():
        return paragraphs.clear()
    doubtful = paragraphs[failed[np.isin(row, row[has_sign])]]
    # That regex takes milliseconds to compile, and few paragraphs hold a quotation.
    if not doubtful["text"].str.contains_any(list(_QUOTES)).any():
        return doubtful
    return doubtful.with_columns(pl.col("text").str.replace_all(_QUOTED, " "))


def _has_other_script(texts: pl.Series) -> pl.Series:
    return contains(texts, f"{_NOT_LATIN}{{2}}")


def _judged(
    paragraphs: pl.DataFrame, doubtful: pl.DataFrame, common: CommonWords, language: str
) -> pl.DataFrame:
    words, letters = _words(doubtful, common), _letters(doubtful, common, language)
    alone = _verdicts("number", words, letters, common)
    # Lines that are too short to judge, as in subtitles, are plain enough when taken together.
    unsure = pl.col("row").is_in(doubtful.filter("unsure")["row"].unique().implode())
    together = _verdicts("row", words.filter(unsure), letters.filter(unsure), common)
    paragraphs = (
        paragraphs.join(alone.rename({"own": "leans_own"}), "number", "left", maintain_order="left")
        .join(together.select("row", whole="language"), "row", "left", maintain_order="left")
        .with_columns(own=pl.col("own") | pl.col("leans_own").fill_null(False))
    )
    if paragraphs["language"].is_null().all() and paragraphs["whole"].is_null().all():
        return paragraphs
    alphabetic = words.join(letters.filter(pl.col("ours") > 0), "number", "anti")
    return _with_surroundings(_by_every_word(paragraphs, alphabetic, language))


def _passes_at_once(texts: pl.Series, size: Numbers, common: CommonWords, language: str) -> Flags:
    """A quick test that spares most paragraphs the slower one."""
    opening = texts.str.head(_OPENING)
    pattern = _UNSPACED_TELLING.get(language, f" (?:{'|'.join(common.telling)}) ")
    passes = opening.str.count_matches(pattern).to_numpy() >= np.where(size < _OPENING, 2, 3)
    # Only a paragraph that fails on its opening is searched to its end.
    if len(long := np.flatnonzero(~passes & (size > _OPENING))):
        found = texts[long].str.count_matches(pattern).to_numpy()
        passes[long] = found >= 3 + size[long] // _OPENING
    if language == "zh":  # Japanese may have Chinese commas too
        passes &= ~opening.str.contains(r"\p{Hiragana}").to_numpy()
    return passes


def _words(paragraphs: pl.DataFrame, common: CommonWords) -> pl.DataFrame:
    """Each word, with its `place` among the common words if it is one."""
    word, lower = pl.col("word"), pl.col("lower")
    letter = r"\p{Latin}" if common.script in ("Latin", None) else r"\p{L}"
    is_word = narrowed(f"^{letter}[{letter}'’-]+$", alphabet_of(paragraphs["text"]))
    return (
        paragraphs.lazy()
        .select("row", "number", word=pl.col("text").str.split(" "))
        .explode("word")
        .with_columns(word.str.strip_chars(_PUNCTUATION))
        .filter(word.str.contains(is_word))
        .with_columns(lower=word.str.to_lowercase())
        .select(
            "row",
            "number",
            "lower",
            place=lower.replace_strict(common.words, np.arange(len(common.words)), default=None),
            # "Van", "LA" and "Del" are names and acronyms, wherever they stand.
            in_lower_case=word == lower,
        )
        .collect(engine="in-memory")
    )


def _letters(paragraphs: pl.DataFrame, common: CommonWords, language: str) -> pl.DataFrame:
    """For paragraphs with other letters than Latin: about how many words are `ours` and `alien`."""
    text = pl.col("text")
    some = paragraphs.filter(_has_other_script(paragraphs["text"]))
    if some.is_empty():
        return some.select("row", "number", ours=0.0, alien=0.0, script=pl.lit("")).clear()

    def count(pattern: str) -> pl.Expr:
        return text.str.count_matches(pattern)

    han, kana = count(r"\p{Han}"), count(_KANA)
    is_japanese = (count(r"\p{Hiragana}") * 6 > han) | (kana > han)
    if language == "ja":  # whose headings and names may have no kana at all
        is_japanese = (kana > 0) | (count(_CHINESE_SIGNS) < 3)
    sizes = {
        "Japanese": (han + kana) / 2 * is_japanese,
        "Chinese": (han + kana) / 2 * ~is_japanese,
        # Single Greek letters are symbols. Thai has no spaces, so a long run is several words.
        **{name: count(rf"[\p{{{name}}}\p{{M}}]{{2,9}}") for name in SCRIPTS if name != "Latin"},
    }
    listed = "".join(rf"\p{{{name}}}" for name in (*SCRIPTS, "Han"))
    sizes["an unknown script"] = count(rf"[[{_NOT_LATIN}\p{{M}}]--{listed}{_KANA}]{{2,9}}")
    own = {"zh": "Chinese", "ja": "Japanese"}.get(language, common.script or "an unknown script")
    ours = sizes.pop(own, pl.lit(0))
    counted = some.select("row", "number", ours=ours.cast(pl.Float64), **sizes)
    alien = pl.max_horizontal(list(sizes)).cast(pl.Float64)
    script = pl.coalesce(pl.when(pl.col(name) == alien).then(pl.lit(name)) for name in sizes)
    return counted.select("row", "number", "ours", alien=alien, script=script)


def _verdicts(
    by: str, words: pl.DataFrame, letters: pl.DataFrame, common: CommonWords
) -> pl.DataFrame:
    """For each paragraph or text: its other `language`, and whether it leans to our `own`."""
    scripts = letters.group_by(by).agg(
        pl.col("ours", "alien").sum(), pl.col("script").get(pl.col("alien").arg_max())
    )
    table = (
        words.group_by(by)
        .agg(words=pl.len())
        .join(_votes(by, words.drop_nulls("place"), common), by, "left")
        .join(scripts, by, "full", coalesce=True)
        .with_columns(pl.exclude("other", "script").fill_null(0))
    )
    votes, alien, ours, size = map(pl.col, ("votes", "alien", "ours", "words"))
    against = pl.col("against") + ours
    by_script = (alien >= _LEAST_WORDS_IN_SCRIPT) & (alien >= _LEAD * against)
    by_script &= (alien > size / 2) if common.script in ("Latin", None) else (alien > ours)
    by_words = (pl.col("different") >= _LEAST_WORDS) & (votes >= _LEAD * against)
    by_words &= votes >= _LEAST_SHARE * size
    return table.select(
        by,
        language=pl.when(by_script).then("script").when(by_words).then("other"),
        own=(against > votes) & (against > alien / _LEAD),
    )


def _votes(by: str, words: pl.DataFrame, common: CommonWords) -> pl.DataFrame:
    """The likeliest `other` language of each group, and the words for and against it."""
    groups, starts = np.unique(words[by].to_numpy(), return_index=True)
    cast = common.votes[words["place"].to_numpy()]
    speaks_for = (cast > 0) & words["in_lower_case"].to_numpy()[:, None]
    is_new = words.select(pl.struct(by, "place", "in_lower_case").is_first_distinct()).to_numpy()
    is_particle = common.words.is_in(_PARTICLES).to_numpy()[words["place"].to_numpy(), None]
    votes, different, proofs, against = (
        np.add.reduceat(flags, starts, dtype=np.int32)
        for flags in (speaks_for, speaks_for & is_new, speaks_for & ~is_particle, cast < 0)
    )
    # If no word speaks for another language, compare ours with the one that shares the fewest of
    # these words with it.
    score = np.where(votes.any(axis=1, keepdims=True), 2 * votes - against, against)
    best = np.arange(len(groups)), score.argmax(axis=1)
    return pl.DataFrame(
        {
            by: groups,
            "other": pl.Series(common.others).gather(best[1]),
            "votes": votes[best],
            "different": np.where(proofs[best], different[best], 0),
            "against": against[best],
        }
    )


def _by_every_word(paragraphs: pl.DataFrame, words: pl.DataFrame, language: str) -> pl.DataFrame:
    """Judge the headings and short lines of a mixed text, between its two main languages."""
    size, name = pl.col("size"), pl.coalesce("language", "whole")
    rivals = (
        paragraphs.with_columns(rival=name, share=size / size.sum().over("row"))
        .drop_nulls("rival")
        .group_by("row", "rival")
        .agg(pl.col("share").sum())
        .filter(pl.col("share") >= _MIXED_SHARE)
        .sort("share", "rival")
        .unique("row", keep="last")
    )
    words = words.join(rivals, "row")
    leanings = []
    for code, rival in LATIN_LANGUAGES.items():
        if len(some := words.filter(rival=rival)):
            there, here = (zipf(some["lower"], c, _RAREST).clip(_RAREST) for c in (code, language))
            # Whole hundredths add up exactly, in any order.
            gaps = (100 * (there - here).clip(-_MOST_A_WORD, _MOST_A_WORD)).round()
            gapped = some.with_columns(leaning=gaps)
            leanings.append(gapped.group_by("number", "rival").agg(pl.col("leaning").mean() / 100))
    if not leanings:
        return paragraphs
    leaning = pl.col("leaning")
    foreign, own = leaning >= _LEANING, leaning <= -_LEANING
    return paragraphs.join(
        pl.concat(leanings), "number", "left", maintain_order="left"
    ).with_columns(
        language=pl.coalesce("language", pl.when(foreign).then("rival")),
        own=pl.when(leaning.is_null())
        .then("own")
        .otherwise(pl.col("language").is_null() & (own | pl.col("own") & (leaning <= 0))),
    )


def _with_surroundings(paragraphs: pl.DataFrame) -> pl.DataFrame:
    """What is not plain goes with a foreign text, or with foreign paragraphs on either side."""
    own, language, row = pl.col("own"), pl.col("language"), pl.col("row")
    # In a foreign text, a few loanwords or a translated label such as "Note" count as foreign too.
    own_size, size = ((pl.col("size") * part).sum().over(row) for part in (own, 1))
    is_stray = pl.col("whole").is_not_null() & (
        own_size < (size * _STRAY_SHARE).clip(0, _STRAY_CHARACTERS)
    )
    paragraphs = paragraphs.with_columns(own & ~is_stray)
    plain = own | language.is_not_null()
    # Each paragraph looks for the nearest known language on either side. Our own paragraphs are
    # named "" and not null, so that it does not look past them.
    named = pl.when(own).then(pl.lit("")).otherwise(language)
    before, after = named.forward_fill().over(row), named.backward_fill().over(row)
    is_short = (pl.col("size") * ~plain).sum().over("stretch") <= _BRIDGED_CHARACTERS
    between = pl.when(before != "", after != "", is_short).then(before)
    whole = pl.when((before != "").fill_null(True) | (after != "").fill_null(True)).then("whole")
    return paragraphs.with_columns(
        stretch=(plain | row.is_first_distinct()).cum_sum()
    ).with_columns(language=pl.when(~own).then(pl.coalesce(language, whole, between)))
