"""What Termloom knows of each language. A language is one small module of this package."""

from dataclasses import dataclass
from importlib import import_module

from termloom.config.languages import ALL_NAMES
from termloom.errors import UsageError

UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ〆]"


@dataclass(frozen=True)
class GenderCue:
    """The start of a noun phrase, with the genders that it allows: "m", "f" and "n"."""

    articles: frozenset[str]  # the word before the phrase; if empty, any
    ending: str | None  # a regex for the phrase's first adjective
    genders: str
    or_plural: bool = False  # a plural of any gender may start so too


@dataclass(frozen=True)
class Language:
    code: str
    # The default filters, one a line.
    filters: str
    # Function words. All word lists are in lower case, with straight apostrophes.
    stop_words: frozenset[str] = frozenset()
    # Words whose full stop ends no sentence.
    abbreviations: frozenset[str] = frozenset()
    # Words that a number or letter turns into a reference: "Table 3".
    reference_words: frozenset[str] = frozenset()
    # Words that a number turns into a kind: "type 2".
    kind_words: frozenset[str] = frozenset()
    # Determiners that show a noun to name a kind of thing: "a", "each".
    indefinite_words: frozenset[str] = frozenset()
    # Words that attach a complement to the noun before them: "of".
    genitive_words: frozenset[str] = frozenset()
    # Words that introduce a term, alone or as a pair: "called", "known_as".
    naming_phrases: frozenset[str] = frozenset()
    # Verbs that follow a term in its definition: "means".
    defining_verbs: frozenset[str] = frozenset()
    # A regex for elided words, which are tokens of their own: "l'".
    elision: str | None = None
    # Whether "'s" is a token of its own.
    possessive: bool = False
    # Regexes for the lower-case verb forms that can modify a noun.
    past_participle: str | None = None
    present_participle: str | None = None
    # Whether adjectives and participles follow their noun.
    adjectives_follow: bool = False
    # The prepositions and articles that join a noun to its complement. They end the part of a
    # term that is inflected, and do not count towards its default length.
    linking_words: frozenset[str] = frozenset()
    # Where two cues fit a phrase, the later one holds.
    gender_cues: tuple[GenderCue, ...] = ()
    # Prepositions that form compounds ("angle de calage"). They do not lower a term's score.
    compounding_words: tuple[str, ...] = ()
    # Whether every noun has a capital, so that a capital is no sign of a name.
    capital_nouns: bool = False
    # Whether spaces stand between words.
    spaced: bool = True
    # The tags of particles and endings that are separate tokens, but do not count as words.
    bound_tags: tuple[str, ...] = ()
    # Whether collocations count polite and plain forms of a word together: 予約 and ご予約.
    keyed_pairs: bool = False


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def find_language(code: str) -> Language:
    """A shipped language, or for any other code one that knows only noun phrases."""
    if code in ALL_NAMES:
        return import_module(f"{__name__}.{code}").LANGUAGE
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise UsageError(f"unknown language {code!r}; use a code such as {', '.join(ALL_NAMES)}")
    return Language(code, filters="NOUN\nNOUN NOUN+\nADJ+ NOUN+\nNOUN+ ADJ+")
