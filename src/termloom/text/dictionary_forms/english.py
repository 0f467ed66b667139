"""English: only the head is inflected. It is the last word before any "of"."""

import numpy as np
import polars as pl

from termloom.text.columns import places_of, repeated, with_values
from termloom.text.dictionary_forms.parts import (
    BASE,
    HEAD,
    TEXT,
    base_forms,
    is_usual_plural,
)
from termloom.text.frequencies import ORDINARY, zipf
from termloom.text.languages import Language
from termloom.text.lexicon import Lexicon
from termloom.text.patterns import alphabet_of, narrowed

# How a plural may end. Most phrases have no such head, and need no more work.
_PLURAL_ENDING = r"(?:[sai]|ae|[mr]en|xen|ice|eet|eeth|eese)"
# Two searches are far quicker than one for both.
_MAY_BE_PLURAL = TEXT.str.contains(f"{_PLURAL_ENDING}$") | TEXT.str.contains(
    f"{_PLURAL_ENDING} of "
)
# The phrase up to its head: "points" in "points of view".
_CORE = TEXT.str.splitn(" of ", 2).struct[0]
_SINGULAR = pl.col("core").str.strip_suffix(HEAD) + BASE + TEXT.str.strip_prefix(pl.col("core"))


def forms(phrases: pl.DataFrame, language: Language, lexicon: Lexicon) -> pl.DataFrame:
    texts = phrases["text"]
    places = places_of(phrases.select(_MAY_BE_PLURAL).to_series())
    found = pl.DataFrame([texts[places]])
    found = found.with_columns(core=_CORE, head=_CORE.str.extract("[^ ]*$", 0))
    found = with_values(found, base=base_forms(found["head"], lexicon))
    inflected = found["base"] != found["head"]
    found, places = found.filter(inflected), places[inflected.to_numpy()]
    singular, lower_base, capital = found.select(
        singular=_SINGULAR,
        lower_base=BASE.str.to_lowercase(),
        capital=HEAD.str.contains(narrowed(r"^\p{Lu}\p{Ll}+$", alphabet_of(found["head"]))),
    )
    # A rare word may be a name even in a heading.
    known = zipf(lower_base, language.code, ORDINARY).to_numpy() >= ORDINARY
    common_noun, countable = (phrases[n].to_numpy()[places] for n in ("common_noun", "countable"))
    is_name = capital.to_numpy() & ~(common_noun & known | countable)  # "United Nations"

    is_plural, usual = np.zeros((2, len(texts)), np.bool_)
    is_plural[places] = True
    heads_and_texts = is_usual_plural(pl.concat([found["head"], found["text"]]), lexicon)
    usual[places] = heads_and_texts.to_numpy().reshape(2, -1).any(axis=0)
    singulars = texts.clone().scatter(places, singular).scatter(places[is_name], None)
    return with_values(
        phrases,
        singular=singulars,
        plural=texts.zip_with(pl.Series(is_plural), repeated(None, len(texts), pl.String)),
        is_plural=is_plural,
        usually_plural=usual,
    )
