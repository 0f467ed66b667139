"""From passages to the definitions in them. Nothing here looks beyond one passage."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import polars as pl

from termloom.methods.terms.definitions import WEAKEST, Finding, Span
from termloom.methods.terms.definitions.cues import CUES, Cues
from termloom.methods.terms.definitions.lists import LONGEST_ITEM, Layout, ListReader
from termloom.methods.terms.definitions.patterns import NOUN_PHRASE, match_sentences
from termloom.methods.terms.definitions.sentences import split_sentences
from termloom.methods.terms.definitions.signs import grammar_signs, wording_signs
from termloom.methods.terms.definitions.symbols import Symbols, as_symbols
from termloom.methods.word_lists import term_keys
from termloom.sources.markup import Markup
from termloom.text.frequencies import ORDINARY, zipf
from termloom.text.languages import Language
from termloom.text.taggers import Tagger

# A row for each reading of a finding's term.
FINDINGS = pl.Schema(
    {
        "passage": pl.Int64,
        "start": pl.Int64,  # of the defining words
        "finding": pl.Int64,  # tells the findings of a passage apart
        "reading": pl.Int64,
        "term": pl.String,
        "text": pl.String,
        "sentence": pl.String,
        "strength": pl.Float64,
        "key": pl.String,
    }
)
# Authors mark a term where they introduce it.
MARKED_TERM = 1.5
UNDER_HEADING = 2.0  # such as "Definitions"
# What is added for a word above each Zipf frequency.
EVERYDAY_WORD = {4.3: -0.9, 5.0: -1.2}
_OPENING_QUOTES = "\"'“„‘«"
_CLOSING_QUOTES = "\"'”“’»"
_LOOSE_END = re.compile(r"(?:; \w{1,4}|[\s,;:.—–-]+)$")
_MAY_HOLD_A_LIST = r"""\n\n(?:.*\n\n|.{0,80}(?::| [–—-] ))|["“„‘‚«‹»]|(?:^|\s)'\w"""
_CHECKED_CHARACTERS = 200


@dataclass(frozen=True)
class Finder:
    language: Language
    tagger: Tagger

    @property
    def _cues(self) -> Cues:
        return CUES[self.language.code]

    @cached_property
    def _lists(self) -> ListReader:
        return ListReader(self._cues)

    def __call__(self, passages: pl.DataFrame) -> pl.DataFrame:
        layouts = [
            Layout(text, markup or ()) for text, markup in passages.select("text", "markup").rows()
        ]
        findings = list(self._in_lists(passages, layouts))
        # An item of a list is quoted whole, and not once more as a sentence.
        listed = {(row, finding.terms[0]) for row, finding in findings}
        in_sentences = self._in_sentences(passages, layouts)
        findings += [
            (row, each) for row, each in in_sentences if (row, each.terms[0]) not in listed
        ]
        ids, rows = passages["passage"].to_list(), []
        counts = [0] * len(layouts)
        for row, finding in findings:
            text = layouts[row].text
            counts[row] += 1
            words = _LOOSE_END.sub("", _quote(text, finding.text))
            if words and len(words) <= LONGEST_ITEM:
                quoted = (words, _quote(text, finding.sentence), finding.strength)
                rows += [
                    (ids[row], finding.text[0], counts[row], reading, text[start:end], *quoted)
                    for reading, (start, end) in enumerate(finding.terms)
                ]
        table = pl.DataFrame(rows, list(FINDINGS.items())[:-1], orient="row")
        # Alone, an everyday word is seldom what a sentence sets out to define.
        commonness = zipf(table["term"].str.to_lowercase(), self.language.code, ORDINARY)
        everyday = sum(weight * (commonness > least) for least, weight in EVERYDAY_WORD.items())
        return table.with_columns(
            strength=table["strength"] + everyday, key=term_keys(table["term"], self.language)
        )

    def _in_lists(
        self, passages: pl.DataFrame, layouts: list[Layout]
    ) -> Iterator[tuple[int, Finding]]:
        rows = passages["text"].str.contains(_MAY_HOLD_A_LIST) | passages["markup"].is_not_null()
        listed = [
            (row, *each) for row in rows.arg_true() for each in self._lists.read(layouts[row])
        ]
        yield from ((row, finding) for row, finding, openings in listed if not openings)
        doubtful = [(row, finding, openings) for row, finding, openings in listed if openings]
        if not doubtful:
            return
        spans = [
            (row, finding.text[0], min(finding.text[1], finding.text[0] + _CHECKED_CHARACTERS))
            for row, finding, _ in doubtful
        ]
        symbols = self._symbols(passages, layouts, spans)
        for number, (row, finding, openings) in enumerate(doubtful):
            phrase = NOUN_PHRASE.match(symbols.letters, *symbols.bounds[number : number + 2])
            if phrase and phrase[0][0] in openings:
                signs = wording_signs(
                    layouts[row].text, finding.terms[0], finding.text, finding.sentence
                )
                yield row, finding._replace(strength=finding.strength + signs)

    def _in_sentences(
        self, passages: pl.DataFrame, layouts: list[Layout]
    ) -> Iterator[tuple[int, Finding]]:
        sentence = pl.col("sentence")
        telling = split_sentences(passages["text"], self.language).filter(
            sentence.str.contains(self._cues.telling)
        )
        last = pl.col("start") + sentence.str.strip_chars_end().str.len_chars()
        spans = telling.select("row", "start", end=last).rows()
        symbols = self._symbols(passages, layouts, spans)
        sentences = [symbols.letters[low:high] for low, high in pairwise(symbols.bounds)]
        announced = passages["text"].str.contains(f"(?i){self._cues.announcement}").to_list()
        for number, match in match_sentences(sentences):
            (row, start, end), low = spans[number], symbols.bounds[number]
            layout = layouts[row]
            *terms, words = (
                (start + int(symbols.start[low + first]), start + int(symbols.end[low + last - 1]))
                for first, last in (*match.terms, match.text)
            )
            strength = match.strength + grammar_signs(sentences[number], match, self._cues)
            strength += wording_signs(layout.text, terms[-1], words, (start, end))
            strength += MARKED_TERM if _stands_out(layout, terms[-1]) else 0
            if match.role == "subject" and announced[row]:
                heading = layout.heading_above(start)
                strength += UNDER_HEADING if self._lists.announcement.search(heading) else 0
            if strength > WEAKEST:
                # The sentence of a law may go on in a list.
                if words[1] == end == layout.paragraph_end(end):
                    end = layout.item_end(start, len(layout.text))
                    words = (words[0], end)
                yield row, Finding(terms, _with_quotes(layout.text, words), (start, end), strength)

    def _symbols(
        self, passages: pl.DataFrame, layouts: list[Layout], spans: list[tuple[int, int, int]]
    ) -> Symbols:
        tags = passages["tags"].to_list()
        texts = [layouts[row].text[start:end] for row, start, end in spans]
        given = [tags[row] and tags[row][start:end] for row, start, end in spans]
        sentences, given_tags = (pl.Series(values, dtype=pl.String) for values in (texts, given))
        return as_symbols(sentences, given_tags, self.language, self.tagger, self._cues)


def _stands_out(layout: Layout, term: Span) -> bool:
    quoted = term[0] > 0 and layout.text[term[0] - 1] in _OPENING_QUOTES.replace("'", "")
    return quoted or layout.marked(term, Markup.DEFINED_TERM, Markup.EMPHASIS)


def _with_quotes(text: str, span: Span) -> Span:
    """Quotation marks have no letter, so a match leaves out those at its edges."""
    start, end = span
    inside = any(mark in text[start:end] for mark in '"“”„«»')
    if inside and start and text[start - 1] in _OPENING_QUOTES:
        start -= 1
    return start, end + (inside and text[end : end + 1] in tuple(_CLOSING_QUOTES))


def _quote(text: str, span: Span) -> str:
    return " ".join(text[span[0] : span[1]].split())
