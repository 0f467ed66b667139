"""Reading the traits of matches off the tokens around them."""

from collections import Counter, defaultdict

import numpy as np
import polars as pl

from termloom.methods.terms.candidates.filters import Matches
from termloom.methods.terms.candidates.kinds import of_kind
from termloom.methods.terms.candidates.marked_tokens import MarkedTokens
from termloom.methods.terms.candidates.traits import Trait
from termloom.sources.markup import Markup
from termloom.text.languages import Language
from termloom.text.tokens import Flags, Numbers, Tokens

# "max_size", "os.path" and "getValue", but not "mRNA" or "E. coli".
_IDENTIFIER = r"_|\w\w\.\p{L}|\w\.\p{L}\w|^\p{Ll}{3,}\p{Lu}\p{Ll}"
# A unit that is written out often follows no number: "given in milliseconds".
_METRIC_UNIT = (
    r"(?i)^(?:kilo|m[eé]ga|giga|t[eé]ra|[cz]enti|mill?i|mi[ck]ro|nano)"
    r"(?:byte|bit|octet|se[ckg][ou]nd|m[eè]te?r|gramm?|lite?r|watt|volt|hertz|joule)"
    r"[eo]?[ns]?$"
)
_PLAIN_ACRONYM = r"^\p{Lu}{3,5}s?$"
_QUOTATION_MARKS = """“”„«»‘’'"「」"""


def running_count(flags: Flags) -> Numbers:
    """How many flagged tokens come before each place, the end included."""
    counts = np.zeros(len(flags) + 1, np.int32)
    np.cumsum(flags, out=counts[1:])
    return counts


class Surroundings:
    def __init__(
        self,
        tokens: Tokens,
        kinds: Numbers,
        all_capitals: Flags,
        found: list[Matches],
        language: Language,
        markup: pl.Series | None,
    ) -> None:
        first_of_row = np.searchsorted(tokens.row, np.arange(tokens.row[-1] + 1))
        self.sentence = tokens.sentence - tokens.sentence[first_of_row][tokens.row]

        # The furthest that a match reaches from each token, and from any token before it.
        self._reach = np.full(len(tokens), -1, np.int32)
        for matches in found:
            self._reach[matches.first] = matches.first + matches.length - 1
        self._covered = np.concatenate([[-1], np.maximum.accumulate(self._reach)])

        noun = of_kind(kinds, "NOUN", "PROPN")
        marked = MarkedTokens(tokens, markup)
        code = tokens.matching(r"\p{Lu}.*\p{Lu}|\p{L}\d|^\p{L}\p{L}?$") & ~tokens.matching(
            r"\p{Ll}{4}"
        )
        plural = noun & tokens.matching(r"\p{Ll}[\p{Ll}--cisu]s$") & tokens.before(noun)
        self._nouns = running_count(noun)
        self._codes = running_count(code & noun)
        self._plurals = running_count(plural)
        self._identifiers = running_count(_identifiers(tokens) | marked.inside(Markup.CODE))
        self._plain_acronym = tokens.matching(_PLAIN_ACRONYM)

        modifier = of_kind(kinds, "NOUN", "PROPN", "ADJ", "LETTER", "PARTICIPLE")
        opens, ends = ~tokens.after(modifier), ~tokens.before(noun)
        edges: list[Edge] = [
            (Trait.OPENS, opens, True),
            (Trait.ENDS, True, ends),
            *_syntax(tokens, kinds, language, ends),
            *_capitals(tokens, kinds, all_capitals, language, modifier),
            *_prominence(tokens, kinds, language, marked, opens, ends),
        ]
        self._edges = _Edges(edges, len(tokens))

    def traits(self, first: Numbers, last: Numbers) -> Numbers:
        after = last + 1
        coded = self._codes[after] > self._codes[first]
        own = {
            Trait.ALONE: (self._reach[first] == last) & (self._covered[first] < last),
            Trait.ADJECTIVAL: self._nouns[after] == self._nouns[first],
            Trait.CODED: coded & ~((first == last) & self._plain_acronym[first]),
            Trait.PLURAL_MODIFIER: self._plurals[last] > self._plurals[first],
            Trait.IDENTIFIER: self._identifiers[after] > self._identifiers[first],
        }
        traits = self._edges.traits(first, last)
        for trait, held in own.items():
            traits |= held * np.int32(trait)
        return traits


# A trait, the tokens that a match with it may start at, and those that it may end at.
Edge = tuple[Trait, Flags | bool, Flags | bool]


class _Edges:
    """The traits that depend only on a match's first and last tokens.

    Each token has the bits that it allows as a first token and as a last one, and a match gets the
    bits that both of its ends allow.
    """

    def __init__(self, edges: list[Edge], size: int) -> None:
        # Bytes are quicker than whole numbers, so each byte of the traits has its own arrays. A
        # trait can be earned in several ways, and each way needs its own arrays too.
        ways = Counter[Trait]()
        self._layers: dict[tuple[int, int], Numbers] = defaultdict(
            lambda: np.zeros((2, size), np.uint8)
        )
        for trait, starts, ends in edges:
            byte, bit = divmod(trait.bit_length() - 1, 8)
            as_first, as_last = self._layers[byte, ways[trait]]
            as_first |= np.asarray(starts).view(np.uint8) * np.uint8(1 << bit)
            as_last |= np.asarray(ends).view(np.uint8) * np.uint8(1 << bit)
            ways[trait] += 1

    def traits(self, first: Numbers, last: Numbers) -> Numbers:
        traits = np.zeros((len(first), 4), np.uint8)
        for (byte, _), (as_first, as_last) in self._layers.items():
            traits[:, byte] |= as_first.take(first) & as_last.take(last)
        return traits.view("<i4").ravel()


def _identifiers(tokens: Tokens) -> Flags:
    """Also the words of "/usr/bin", "--force", "open()" and "grep(1)", but not "on/off"."""
    sign = tokens.one_of("/\\$@%<.-") & (tokens.spaced | tokens.opens)
    sign |= tokens.one_of("\\=") | tokens.one_of("-/") & tokens.after(sign)
    led = tokens.after(sign) & ~tokens.spaced
    slash = tokens.one_of("/") & ~tokens.spaced
    led |= tokens.after(slash & tokens.after(led | tokens.after(slash)))
    called = tokens.one_of("(") & tokens.before(tokens.one_of(")12345678"))
    return tokens.matching(_IDENTIFIER) | led | tokens.before(called & ~tokens.spaced)


def _syntax(tokens: Tokens, kinds: Numbers, language: Language, ends: Flags) -> list[Edge]:
    closing = tokens.one_of(".,;:)。、，；：）") | of_kind(kinds, "CCONJ", "VERB", "AUX")
    genitive, participle = tokens.among(language.genitive_words), of_kind(kinds, "PARTICIPLE")
    adjective = of_kind(kinds, "ADJ", "PARTICIPLE")
    # A word of one letter has no tag among the kinds.
    preposition = of_kind(kinds, "ADP") | tokens.one_of("à")
    return [
        (Trait.COUNTED, tokens.after(tokens.matching(r"^\d")), True),
        (Trait.COUNTED, True, tokens.matching(_METRIC_UNIT)),
        (Trait.INDEFINITE, tokens.after(tokens.among(language.indefinite_words)), ends),
        (Trait.BEFORE_GENITIVE, True, tokens.before(genitive)),
        (Trait.AFTER_GENITIVE, tokens.after(genitive), True),
        (Trait.CUT_SHORT, True, adjective & tokens.before(preposition & ~genitive)),
        (Trait.PARTICIPIAL, participle, True),
        (Trait.PARTICIPIAL, True, participle),
        (Trait.CLOSES, True, tokens.before(closing)),
        (Trait.LABEL, tokens.opens, tokens.closes | tokens.before(tokens.one_of(":"))),
        (
            Trait.LISTED,
            tokens.after(tokens.one_of("(,（、")),
            tokens.before(tokens.one_of("),）、")),
        ),
    ]


def _capitals(
    tokens: Tokens, kinds: Numbers, all_capitals: Flags, language: Language, modifier: Flags
) -> list[Edge]:
    # Headings in Title Case hold no lower-case noun.
    lower = (
        tokens.matching(r"^[\p{Ll}\p{Lo}]") & ~all_capitals & (modifier | of_kind(kinds, "VERB"))
    )
    prose = np.zeros(tokens.sentence[-1] + 1, np.bool_)
    prose[tokens.sentence[lower]] = True
    cased = ~tokens.opens & ~all_capitals & prose[tokens.sentence]
    initials = tokens.matching(r"^(?:\p{Lu}\.)+$") & tokens.before(tokens.matching(r"^\p{Lu}"))
    proper = of_kind(kinds, "PROPN") | initials | tokens.after(initials)
    named = cased & tokens.matching(r"^\p{Lu}\p{Ll}[\p{Ll}-]")
    return [
        (Trait.CASED, True, cased),
        (Trait.NAMED, True, named & proper if language.capital_nouns else named),
        (Trait.PROPER, True, proper & ~tokens.matching(_PLAIN_ACRONYM)),
    ]


def _prominence(
    tokens: Tokens,
    kinds: Numbers,
    language: Language,
    marked: MarkedTokens,
    opens: Flags,
    ends: Flags,
) -> list[Edge]:
    """The ways in which an author points a term out."""
    heading = marked.inside(Markup.HEADING)
    determiner = of_kind(kinds, "DET") | tokens.among(language.indefinite_words)
    quote = tokens.one_of(_QUOTATION_MARKS)
    naming = _phrase_ends(tokens, language.naming_phrases)
    naming |= tokens.after(naming) & determiner
    subject = tokens.opens | tokens.after(tokens.opens & determiner)
    defining = tokens.among(language.defining_verbs) & tokens.before(determiner)

    def highlighted(inside: Flags, starts: Flags | bool = True) -> Edge:
        first, last = inside & ~tokens.after(inside), inside & ~tokens.before(inside)
        return Trait.HIGHLIGHTED, first & starts, last

    return [
        (Trait.IN_HEADING, heading & opens, heading & ends),
        highlighted(marked.inside(Markup.DEFINED_TERM)),
        # Without an article, emphasis is mostly for a parameter's name, a button or plain stress.
        highlighted(marked.inside(Markup.EMPHASIS), tokens.after(determiner | naming)),
        (Trait.INTRODUCED, tokens.after(quote), tokens.before(quote)),
        (Trait.INTRODUCED, tokens.after(naming), ends),
        (Trait.INTRODUCED, subject, tokens.before(defining)),
    ]


def _phrase_ends(tokens: Tokens, phrases: frozenset[str]) -> Flags:
    """The last token of each use of these phrases, which have one word or two."""
    pairs = [phrase.split("_") for phrase in phrases if "_" in phrase]
    firsts, seconds = (frozenset(pair[side] for pair in pairs) for side in (0, 1))
    paired = tokens.after(tokens.among(firsts)) & tokens.among(seconds)
    return paired | tokens.among(phrases)
