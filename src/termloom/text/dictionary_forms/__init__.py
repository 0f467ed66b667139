"""The dictionary forms of phrases: nominative, with every word in agreement.

A language's function takes a row for each phrase, with the columns of `PHRASES`, and gives a row
for each with those of `FORMS`. It invents nothing: a form that it cannot be sure of is null.
"""

import polars as pl

from termloom.text.dictionary_forms import dutch, english, german, romance
from termloom.text.languages import Language
from termloom.text.lexicon import shipped_lexicon

PHRASES = pl.Schema(
    {
        "text": pl.String,
        "adjective": pl.Boolean,  # its first word is one
        "common_noun": pl.Boolean,  # its uses suggest that it is no name, whatever its capitals
        "countable": pl.Boolean,  # its acronym has a plural, so it is certainly no name
        # This spelling often follows an article of a neuter singular: "beim", which a masculine
        # noun takes too, or "das".
        "maybe_neuter": pl.Boolean,
        "neuter": pl.Boolean,
        # How many uses of the term, in any spelling, allow each gender.
        **dict.fromkeys("mfn", pl.Int64),
    }
)
FORMS = pl.Schema(
    {
        "singular": pl.String,
        "plural": pl.String,  # only of a phrase that is plural
        "is_plural": pl.Boolean,
        "usually_plural": pl.Boolean,  # in general language
    }
)
_FUNCTIONS = {
    "en": english.forms,
    "nl": dutch.forms,
    "de": german.forms,
    "fr": romance.forms,
    "es": romance.forms,
}


def dictionary_forms(phrases: pl.DataFrame, language: Language) -> pl.DataFrame:
    if language.code not in _FUNCTIONS:
        found = phrases.with_columns(
            singular="text", plural=None, is_plural=False, usually_plural=False
        )
    else:
        found = _FUNCTIONS[language.code](phrases, language, shipped_lexicon(language.code))
    return pl.DataFrame([found[name].cast(dtype) for name, dtype in FORMS.items()])
