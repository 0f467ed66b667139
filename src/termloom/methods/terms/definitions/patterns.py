"""The forms of a defining sentence, as regexes over the letters of `symbols`.

They are the same for all languages. A language that lacks a form has no cue for it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from termloom.methods.terms.definitions import Span

# The tagger errs on rare words, so nearly any content word may be in a term. What is no candidate
# is dropped later.
_NOUNS = "[NPAEz][NPAEz'n]{0,5}"
_LINKED = "(?:[opd]d?[NPAEz]{1,4}){0,3}"
_SHORT_TERM = "[NPAEVz][NPAEz'n]{0,5}(?:od?[NPAE]{1,4})?"
_ASIDE = r"(?:\([^()]*\))?"
# The term stands in one of three groups: as the subject, before the cue, or after it.
_SUBJECT = f"[ad]?(?P<subject>[NPAEVze][NPAEVz'n]{{0,5}}?{_LINKED})"
_BEFORE = f"(?P<before>{_NOUNS}{_LINKED}){_ASIDE}"
_AFTER = f"[adt]?(?P<after>{_SHORT_TERM})"
# "X, or Y, is" and "X (also called Y) is" define both names.
_ALIAS = rf"(?:[,(]?(?:O|[Rj]*C)[ad]?(?P<alias>{_NOUNS})[,)]?)?{_ASIDE}(?:,[^,]{{1,12}},)?"
_START = r"^(?:\(?[^(]\)|n\.)?"
# The start of a sentence, with or without an opening phrase, or of a later clause.
_CLAUSE = rf"(?:{_START}(?:[^,]{{1,14}},)??|[;:(]j?,?|,[cs]|,?s|(?<=[VEN])w)"
_HEAD = _CLAUSE + _SUBJECT + _ALIAS
# A clause ends where another with its own subject begins.
_REST = r"[^;]+?(?=;|,[cs][ad]?[NPAE]+[BM]|\.?$)"
# An insertion ends at a dash, a bracket, or a comma before a verb.
_INSERTION = r"(?:[^;()-]|\([^()]*\))*?(?=,[Rj]*[VXBbMF]|[;)-]|\.?$)"
_PHRASE = "[NPAERzn']*[NP](?:(?:[opc]|[wW][XB]?R?[VE]|E)[pRo]?[adte]?[NPAERzn']*[NPA]){0,4}"
# Words with no verb of their own, unless in a relative clause, and no part of a series.
_VERBLESS = r"(?=(?:R?[AEz],)?[^VXBbMF,;()-]+?(?:[wW]|[.;()-]|$|,(?![ad]?[NPAE]+[,c]|[cO])))"
_DEFINED_FIRST = (
    rf"(?:{_START}(?:[Rjcpz][^,]{{0,4}},)?|[;:]|,[cs])(?P<text>(?:(?!,[cs])[^;:C]){{2,}}?),?"
)
_CALLED = f"[Rj]*C{_AFTER}"

# A look-around in a regex, with groups inside it nested up to two deep.
_INSIDE = r"\[[^]]*\]|\\.|[^()[\\]"
_LOOK_AROUND = re.compile(rf"\(\?<?[=!](?:{_INSIDE}|\((?:{_INSIDE}|\((?:{_INSIDE})*\))*\))*\)")


@dataclass(frozen=True)
class Pattern:
    strength: float
    source: str

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)

    @cached_property
    def outline(self) -> str:
        """The regex without its look-arounds, so that Polars can quickly rule sentences out."""
        return _LOOK_AROUND.sub("", self.source)


# The strengths, here and in `signs`, began as a logistic regression on English textbooks. They were
# then rounded, and adjusted on laws, manuals and abstracts.
PATTERNS = (
    # Osmosis means …; osmosis is defined as …
    Pattern(1.5, f"{_HEAD}[Rj]*(?:M|,?[XBb]*[Rj]*D)[,:]?w?(?P<text>{_REST})"),
    # Osmose bezeichnet …
    Pattern(1.0, f"{_HEAD}K(?P<text>[ady]{_REST})"),
    # Osmosis is a …
    Pattern(0.6, f"{_HEAD}j?BR?(?P<text>(?:[adyt]|n[wWo]){_REST})"),
    # Enzymes are proteins that …
    Pattern(0.3, f"{_HEAD}BR?(?P<text>o?(?:R?[AE](?:[,c](?=R?[AE]))?)*[NP]{_REST})"),
    # Im Sinne dieses Gesetzes ist Abfall jeder …
    Pattern(0.3, f"{_START}p[^,BVX]{{2,6}}B{_SUBJECT}(?P<text>[ay]{_REST})"),
    # Osmosis occurs when …
    Pattern(0.0, f"{_HEAD}R?(?P<text>F{_REST})"),
    # We define osmosis as …
    Pattern(1.0, f"H{_SUBJECT}{_ASIDE}S(?P<text>{_REST})"),
    # On appelle osmose …
    Pattern(1.5, f"L[ad]?(?P<subject>{_SHORT_TERM}){_ASIDE}[,:Sp]?(?P<text>[ady]{_REST})"),
    # By osmosis we mean …; unter Osmose versteht man …
    Pattern(1.8, f"{_CLAUSE}[pS]{_SUBJECT}{_ASIDE},?U:?(?P<text>{_REST})"),
    # Als Osmose wird … bezeichnet
    Pattern(1.8, f"{_CLAUSE}[pS]{_SUBJECT}{_ASIDE}X(?P<text>[^;K]{{3,}}?),?K"),
    # … is called osmosis
    Pattern(1.5, f"{_DEFINED_FIRST}w?X*[BbX]{_CALLED}"),
    # …; this is called osmosis
    Pattern(1.8, f"^(?P<text>[^;]{{5,}})[;,:]c?[tr]N?X*[BX]{_CALLED}"),
    # …, a process called osmosis
    Pattern(-0.2, f"^(?P<text>[^;]{{5,}}?)(?:[,-]|,?p)[ad]A?N{_CALLED}"),
    # … nennt man Osmose; … se denomina ósmosis
    Pattern(0.5, rf"^(?P<text>[ad][^;:BXV]*(?:[wW,][^;:BX]+?)?),?[CL]{_AFTER}\.?$"),
    # Chemists call this … osmosis
    Pattern(0.3, rf"H(?P<text>[td][^;]{{3,}}?)(?=[ad]){_AFTER}\.?$"),
    # … wird als Osmose bezeichnet
    Pattern(1.5, f"{_DEFINED_FIRST}X[Rj]*S?{_AFTER}K"),
    # …, called osmosis
    Pattern(0.3, f"(?P<text>[adyte]?{_PHRASE}){_ASIDE}[,(-]?(?:wB)?{_CALLED}"),
    # a process called osmosis, in which …
    Pattern(0.2, f"C{_AFTER}{_ASIDE},?(?P<text>[wW]{_INSERTION})"),
    # …, auch Osmose genannt
    Pattern(0.3, f"(?P<text>[ad]{_PHRASE})[,(][Rj]*S?{_AFTER}K"),
    # osmosis, a passage of …
    Pattern(-0.3, f"{_BEFORE},(?P<text>a{_VERBLESS}{_INSERTION})"),
    Pattern(-0.9, f"{_BEFORE},(?P<text>(?:d|[nt](?=w)){_VERBLESS}{_INSERTION})"),
    # osmosis – the passage of …
    Pattern(-0.2, f"{_BEFORE}[-:](?P<text>R?[adyNAEW](?<!:[^ad]){_VERBLESS}{_INSERTION})"),
    # osmosis, that is, …
    Pattern(0.3, f"{_BEFORE}[,(;-]I,?(?P<text>.{_INSERTION})"),
    # osmosis, or the passage of …
    Pattern(-0.8, f"{_BEFORE}[,(-]O(?P<text>{_VERBLESS}.{_INSERTION})"),
    # osmosis, which is …
    Pattern(0.6, f"{_BEFORE}[,(]w(?:B(?=[ady]|[AE]*N)|Mw?)(?P<text>.{_INSERTION})"),
    # osmosis, which moves …
    Pattern(-0.2, f"{_BEFORE}[,(]w(?P<text>R?[VF]{_INSERTION})"),
    # osmosis, in which …
    Pattern(0.2, f"{_BEFORE}[,(-](?P<text>W{_INSERTION})"),
    # osmosis (the passage of …)
    Pattern(0.3, rf"(?P<before>{_NOUNS}{_LINKED})\((?P<text>[adNAE][^()n]+)\)"),
)  # fmt: skip

# A phrase with no verb of its own, except in a clause that depends on it.
NOUN_PHRASE = re.compile(r"[adyNA][^VXBbMFj]{2,}?(?:$|[wWs;.]|,p?[dr])")
# A longer sentence is no definition, and would make the regexes slow.
LONGEST_SENTENCE = 150


class Match(NamedTuple):
    """Spans count the letters of the sentence."""

    role: str  # the group that the term stood in
    terms: list[Span]
    text: Span
    strength: float


def match_sentences(sentences: list[str]) -> Iterator[tuple[int, Match]]:
    """Each match, with its sentence's place in the list."""
    letters = pl.Series(sentences, dtype=pl.String)
    fit = (letters.str.len_bytes() <= LONGEST_SENTENCE) & ~letters.str.ends_with("?")
    for pattern in PATTERNS:
        for number in (fit & letters.str.contains(pattern.outline)).arg_true():
            position = 0
            while found := pattern.regex.search(sentences[number], position):
                roles = [
                    name for name, held in found.groupdict().items() if held and name != "text"
                ]
                for role in roles:
                    readings = _readings(found, role)
                    yield number, Match(role, readings, found.span("text"), pattern.strength)
                # The defining words may define another term in turn.
                position = found.end(roles[0])


def _readings(found: re.Match[str], role: str) -> list[Span]:
    """All of "pressure of the gas" may be the term, or only the part next to the cue."""
    start, end = found.span(role)
    gaps = list(re.finditer("[opd]+|^E(?=.)", found[role]))
    if role == "before":
        return [(start, end), *((start + gap.end(), end) for gap in gaps)]
    if role == "after":
        return [(start, end), *((start, start + gap.start()) for gap in gaps if gap.start())]
    return [(start, end)]
