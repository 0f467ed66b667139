"""From passages to the matches in them. Nothing here looks beyond one passage."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from termloom.config.options import Options
from termloom.methods.terms.candidates.filters import Filters, Matches, choose_filters
from termloom.methods.terms.candidates.kinds import ACRONYM, of_kind, token_kinds
from termloom.methods.terms.candidates.long_forms import find_definitions
from termloom.methods.terms.candidates.speller import Speller
from termloom.methods.terms.candidates.surroundings import Surroundings, running_count
from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.terms.tables import NEIGHBOURS, OCCURRENCES
from termloom.methods.word_lists import WordLists, keys_of
from termloom.text.capitals import normalise_case
from termloom.text.keys import word_keys
from termloom.text.languages import Language, find_language
from termloom.text.taggers import Tagger, choose_tagger
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import Flags, Numbers, Tokens


@dataclass(frozen=True)
class Matcher:
    """All that decides a passage's occurrences. It holds no path, so executors need no file."""

    language: Language
    tagger: Tagger
    filters: Filters
    stop_keys: frozenset[str]
    max_words: int
    neighbours: bool

    @classmethod
    def from_options(cls, options: Options, lists: WordLists) -> Self:
        language = find_language(options.language_code)
        return cls(
            language,
            choose_tagger(options.tagger, language.code),
            choose_filters(options.filters, language),
            keys_of(lists.stopwords, language),
            options.max_words,
            neighbours=options.context == "around",
        )

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema(OCCURRENCES | NEIGHBOURS) if self.neighbours else OCCURRENCES

    def __call__(self, passages: pl.DataFrame) -> pl.DataFrame:
        written = tokenise(passages["text"], self.language)
        normalised = normalise_case(written, self.language)
        tokens = normalised.tokens
        words = np.bincount(tokens.row[tokens.matching(r"\w")], minlength=len(passages))
        sizes = passages.select("passage", words=pl.Series(words))
        tables = [self.schema.to_frame(), sizes]
        if len(tokens):
            tags = self.tagger.tag(tokens, passages["text"], passages["tags"])
            found = self._find(written, tokens, tags, normalised.all_capitals)
            tables += [
                table.with_columns(passage=passages["passage"][table["row"]]) for table in found
            ]
        return pl.concat(tables, how="diagonal_relaxed").select(self.schema.names())

    def _find(
        self, written: Tokens, tokens: Tokens, tags: Numbers, all_capitals: Flags
    ) -> list[pl.DataFrame]:
        keys = word_keys(tokens.words, self.language)
        user_stop = tokens.each(keys.is_in(list(self.stop_keys)) & (keys != ""))
        kinds = token_kinds(tokens, tags, self.language, user_stop)
        size = tokens.each(
            (keys.str.count_matches(" ", literal=True) + (keys != "")).cast(pl.Int32)
        )
        real_words = running_count(~of_kind(kinds, "LETTER", "NUMBER", "POSSESSIVE"))
        found = []
        for matches in self.filters.matches(tokens, kinds, size, self.max_words):
            real = real_words[matches.first + matches.length] > real_words[matches.first]
            found.append(Matches(matches.first[real], matches.length, matches.pattern[real]))

        speller = Speller(written, tokens, keys)
        surroundings = Surroundings(tokens, kinds, all_capitals, found, self.language)
        tables = []
        for matches in found:
            first, last = matches.first, matches.first + matches.length - 1
            table = pl.DataFrame(
                {
                    "row": tokens.row[first],
                    "sentence": surroundings.sentence[first],
                    "start": tokens.start[first].astype(np.int32),
                    "end": tokens.end[last].astype(np.int32),
                    "spelling": speller.spellings(first, matches.length),
                    "key": speller.keys(first, matches.length),
                    "pattern": matches.pattern,
                    "traits": surroundings.traits(first, last),
                }
            ).with_columns(short_form=False)
            if matches.length == 1:
                table = self._with_long_forms(table, first, tokens, speller, found)
            if self.neighbours:
                content = of_kind(kinds, "NOUN", "PROPN", "ADJ", "VERB", "PARTICIPLE")
                table = table.with_columns(
                    before=speller.keys_where(first - 1, tokens.after(content)[first]),
                    after=speller.keys_where(last + 1, tokens.before(content)[last]),
                )
            tables.append(table)
        return tables

    def _with_long_forms(
        self,
        single_words: pl.DataFrame,
        first: Numbers,
        tokens: Tokens,
        speller: Speller,
        found: list[Matches],
    ) -> pl.DataFrame:
        short = np.zeros(len(tokens), np.bool_)
        shaped = tokens.words.str.contains(ACRONYM) & (tokens.words.str.len_chars() <= 10)
        short[first] = tokens.each(shaped)[first]
        traits = single_words["traits"].to_numpy() | short[first] * np.int16(Trait.ACRONYM)
        long_forms = pl.repeat(None, len(first), dtype=pl.String, eager=True)
        spans = np.array(
            [*find_definitions(tokens, short, self.language.stop_words)], np.int64
        ).reshape(-1, 3)
        for length in set(spans[:, 2].tolist()):
            token, begin, _ = spans[spans[:, 2] == length].T
            rows = np.searchsorted(first, token)
            long_forms.scatter(rows, speller.keys(begin, length))
            if length <= len(found):
                matched = np.isin(begin, found[length - 1].first, kind="table")
                # A long form that is an acronym itself may be counted with its own long form.
                matched &= (length > 1) | ~short[begin]
                traits[rows[matched]] |= np.int16(Trait.LONG_FORM_MATCHED)
        return single_words.with_columns(
            short_form=short[first], traits=traits, long_form=long_forms
        )
