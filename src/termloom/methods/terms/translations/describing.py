"""What is recorded about each link, for choosing a term's translations from them all."""

import numpy as np
import polars as pl

from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.terms.translations.look_alikes import without_accents
from termloom.methods.terms.translations.tables import CERTAIN
from termloom.methods.terms.translations.words import Side, recurrences
from termloom.text.languages import Language
from termloom.text.tokens import Flags, Numbers

# Two words are a set phrase if they meet in this many other places.
SET_PHRASE_RECURRENCES = 4
# The endings of number, gender and case that the European languages have.
_ENDINGS = "e[mnrs]?|[aos]s?|x"
_OWN_ENDINGS = {"fr": "ifs?|ives?|eaux?|el(?:le)?s?|eux|euses?|aux|ale?s?|enne?s?|eres?"}
# A word that is copied next to one of these is code: "--abort", "git fetch" or "'edit'".
_QUOTE, _CODE = r"""^['"`‘“]$""", r"^[\p{L}=/-]"


def describe_phrases(
    chosen: pl.DataFrame, candidates: pl.DataFrame, texts: pl.Series, side: Side, language: Language
) -> pl.DataFrame:
    """The chosen phrases' columns of `LINKS`."""
    tokens, first, last = side.tokens, chosen["first"].to_numpy(), chosen["last"].to_numpy()
    start, end = pl.Series(tokens.start[first]), pl.Series(tokens.end[last])
    written = texts.gather(tokens.row[first]).str.slice(start, end - start)
    token = chosen.select(token=pl.int_ranges("first", pl.col("last") + 1)).with_row_index("phrase")
    token = token.explode("token")
    stem = _stems(side.keys, language).gather(tokens.word[token["token"].to_numpy()])
    stems = token.with_columns(stems=stem).group_by("phrase", maintain_order=True).agg("stems")
    return pl.DataFrame(
        {
            "target_start": start,
            "target_end": end,
            "spelling": written.str.replace_all("\n", " ", literal=True),
            "stems": stems["stems"].list.join("").str.strip_chars_end(),
            "traits": candidates["traits"].gather(chosen["candidate"]),
            "grammar": candidates["grammar"].gather(chosen["candidate"]),
            "confidence": (CERTAIN * chosen["probability"]).cast(pl.Int32),
        }
    )


def describe_uses(
    terms: pl.DataFrame, chosen: pl.DataFrame, source: Side, target: Side
) -> pl.DataFrame:
    """The columns of `LINKS` that say how the term stands in its unit."""
    low, high = source.words_between(*(terms[name].to_numpy() for name in ("row", "start", "end")))
    first, last = source.token[low], source.token[high - 1]
    target_first, target_last = chosen["first"].to_numpy(), chosen["last"].to_numpy()

    def same(token: Numbers, target_token: Numbers) -> pl.Series:
        return _written(source, token) == _written(target, target_token)

    before, after = _written(source, first - 1), _written(source, last + 1)
    in_code = before.str.contains(_QUOTE)
    in_code |= same(first - 1, target_first - 1) & before.str.contains(_CODE)
    in_code |= same(last + 1, target_last + 1) & after.str.contains(_CODE)
    alone = terms["traits"] & Trait.ALONE.value > 0
    return pl.DataFrame(
        {
            "nested": (~alone | pl.Series(_in_set_phrase(source, low, high)))
            & pl.Series(first == last),
            "literal": in_code & same(first, target_first) & same(last, target_last),
            "copied": _written(source, last).str.to_lowercase()
            == _written(target, target_last).str.to_lowercase(),
        }
    )


def _in_set_phrase(side: Side, low: Numbers, high: Numbers) -> Flags:
    """Whether each run recurs with the content word next to it, as "tree" in "working tree"."""
    adjacent = side.content[1:] & (np.diff(side.token) <= 1) & (np.diff(side.stretch) == 0)
    first = np.flatnonzero(adjacent & side.content[:-1])
    joined = np.zeros(len(side.token) + 1, np.bool_)  # with the word before
    joined[first + 1] = recurrences(side.fingerprints(first, first + 2)) >= SET_PHRASE_RECURRENCES
    return joined[low] | joined[high]


def _written(side: Side, token: Numbers) -> pl.Series:
    return side.tokens.words.gather(side.tokens.word.take(token, mode="clip"))


def _stems(keys: pl.Series, language: Language) -> pl.Series:
    """Each word without its accents and its ending, then a space. A function word gives nothing.

    This merges more than a key does, which is safe among the translations of one term.
    """
    endings = "|".join(filter(None, [_OWN_ENDINGS.get(language.code), _ENDINGS]))
    words = without_accents(keys.str.to_lowercase())
    stems = words.str.replace_all(rf"(\p{{L}}{{3}})(?:{endings})\b", "$1") + " "
    return stems.set(keys.is_in(["", *language.stop_words]), "")
