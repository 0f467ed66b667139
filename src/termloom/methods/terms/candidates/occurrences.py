"""From passages to the matches in them. Nothing here looks beyond one passage."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from termloom.config.options import USUAL_WORDS, Options
from termloom.engines.batches import conform
from termloom.methods.terms.candidates.example_flaws import example_flaws
from termloom.methods.terms.candidates.filters import Filters, Matches, choose_filters
from termloom.methods.terms.candidates.grammar import grammar_marks
from termloom.methods.terms.candidates.kinds import of_kind, token_kinds
from termloom.methods.terms.candidates.short_forms import Acronyms, with_short_forms
from termloom.methods.terms.candidates.speller import Speller
from termloom.methods.terms.candidates.stated_terms import with_stated_terms
from termloom.methods.terms.candidates.surroundings import Surroundings, running_count
from termloom.methods.terms.candidates.tag_repairs import repair_tags
from termloom.methods.terms.tables import NEIGHBOURS, OCCURRENCES
from termloom.methods.word_lists import WordLists, keys_of
from termloom.text.capitals import normalise_case
from termloom.text.columns import repeated, with_values
from termloom.text.keys import word_keys
from termloom.text.languages import Language, find_language
from termloom.text.string_index import index_of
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
    max_words: int | None
    neighbours: bool
    stated_terms: bool = False  # whether a term that a law defines needs no filter
    examples: bool = True  # whether to judge each use as an example, in the column `flaws`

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
            stated_terms=options.filters == "default"
            and not (options.max_words or lists.stopwords),
        )

    @property
    def schema(self) -> pl.Schema:
        schema = pl.Schema(OCCURRENCES | NEIGHBOURS if self.neighbours else OCCURRENCES)
        if not self.examples:
            del schema["flaws"]
        return schema

    def __call__(self, passages: pl.DataFrame) -> pl.DataFrame:
        written = tokenise(passages["text"], self.language)
        normalised = normalise_case(written, self.language)
        tokens = normalised.tokens
        words = np.bincount(tokens.row[tokens.matching(r"\w")], minlength=len(passages))
        sizes = pl.DataFrame([passages["passage"], pl.Series("words", words.astype(np.int32))])
        found = []
        if len(tokens):
            with tokens.searching_ahead(self.language.code):
                tags = self.tagger.tag(tokens, passages["text"], passages["tags"])
                # Tags that came with the text are taken to be right.
                ours = passages["tags"].is_null().to_numpy()[tokens.row]
                tags = np.where(ours, repair_tags(tokens, tags, self.language), tags)
                markup = passages.get_column("markup", default=None)
                found = self._find(written, tokens, tags, normalised.all_capitals, markup)
        placed = [table.hstack([passages["passage"][table["row"]]]) for table in found]
        schema = self.schema
        return conform(pl.concat([sizes, *(placed or [schema.to_frame()])], how="diagonal"), schema)

    def _find(
        self,
        written: Tokens,
        tokens: Tokens,
        tags: Numbers,
        all_capitals: Flags,
        markup: pl.Series | None,
    ) -> list[pl.DataFrame]:
        keys = word_keys(tokens.words, self.language)
        has_key = (keys != "").to_numpy()
        user_stop = (index_of(self.stop_keys).holds(keys) & has_key).take(tokens.word)
        kinds = token_kinds(tokens, tags, self.language, user_stop)
        spaces = keys.str.count_matches(" ", literal=True).to_numpy().astype(np.int32)
        size = (spaces + has_key).take(tokens.word)
        if self.max_words is None:
            size[tokens.among(self.language.linking_words)] = 0
        found = self._matches(tokens, kinds, size)
        if self.stated_terms:
            pattern = len(self.filters.lines)
            found = with_stated_terms(found, tokens, kinds, keys, self.language, pattern)
        if not found:
            return []

        speller = Speller(written, tokens.word, keys)
        surroundings = Surroundings(tokens, kinds, all_capitals, found, self.language, markup)
        acronyms = Acronyms.find(tokens, found, speller, self.language)
        table = _spelt(*_spans(found), speller)
        if interrupted := self._across_brackets(tokens, kinds, size, speller, acronyms):
            table = pl.concat([table, *interrupted])
        first, last = table["first"].to_numpy(), table["last"].to_numpy()
        table = with_values(
            table,
            row=tokens.row[first],
            sentence=surroundings.sentence[first],
            start=tokens.start[first].astype(np.int32),
            end=tokens.end[last].astype(np.int32),
            traits=surroundings.traits(first, last),
            grammar=grammar_marks(tokens, kinds, all_capitals, keys, self.language)[first],
        )
        if self.examples:
            flaws = example_flaws(tokens, kinds, self.language, first, last)
            table = table.with_columns(flaws=flaws)
        if self.neighbours:
            content = of_kind(kinds, "NOUN", "PROPN", "ADJ", "VERB", "PARTICIPLE")
            table = table.with_columns(
                before=speller.keys_where(first - 1, tokens.after(content)[first]),
                after=speller.keys_where(last + 1, tokens.before(content)[last]),
            )
        return [with_short_forms(table, acronyms, tokens, speller)]

    def _matches(self, tokens: Tokens, kinds: Numbers, size: Numbers) -> list[Matches]:
        """The matches of each length, from 1."""
        real_words = running_count(~of_kind(kinds, "LETTER", "NUMBER", "POSSESSIVE"))
        found = []
        for matches in self.filters.matches(tokens, kinds, size, self.max_words or USUAL_WORDS):
            real = real_words[matches.first + matches.length] > real_words[matches.first]
            found.append(Matches(matches.first[real], matches.length, matches.pattern[real]))
        return found

    def _across_brackets(
        self, tokens: Tokens, kinds: Numbers, size: Numbers, speller: Speller, acronyms: Acronyms
    ) -> list[pl.DataFrame]:
        """The matches that a definition interrupts: "heart failure (HF) patients"."""
        content = of_kind(kinds, "NOUN", "PROPN", "ADJ")
        places, owner = acronyms.around_brackets(tokens, content)
        if not len(places):
            return []
        opens = np.diff(owner, prepend=-1) > 0
        found = self._matches(tokens.take(places, opens), kinds[places], size[places])
        if not found:
            return []
        first, last, pattern = _spans(found)
        whole = opens[first] & (last - first >= acronyms.length[owner[first]])
        if not whole.any():
            return []
        first, last, definition = first[whole], last[whole], owner[first[whole]]
        table = _spelt(first, last, pattern[whole], speller.take(places, opens))
        rest = table["key"].str.strip_prefix(acronyms.long_form[definition])
        short = speller.token_keys(acronyms.token[definition]) + rest
        return [
            table.with_columns(first=places[first], last=places[last], short=short, long_form="key")
        ]


def _spans(found: list[Matches]) -> tuple[Numbers, Numbers, Numbers]:
    """The first token, the last token and the pattern of the matches of all lengths."""
    return (
        np.concatenate([matches.first for matches in found]),
        np.concatenate([matches.first + (matches.length - 1) for matches in found]),
        np.concatenate([matches.pattern for matches in found]),
    )


def _spelt(first: Numbers, last: Numbers, pattern: Numbers, speller: Speller) -> pl.DataFrame:
    keys = speller.keys(first, last)
    nulls = repeated(None, len(keys), pl.String)
    columns = [pl.Series("first", first), pl.Series("last", last), pl.Series("pattern", pattern)]
    columns += [speller.spellings(first, last).alias("spelling"), keys.alias("key")]
    return pl.DataFrame([*columns, nulls.alias("short"), nulls.alias("long_form")])
