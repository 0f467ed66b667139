"""What speaks for or against a match being a definition, as weights to add to its strength."""

import re

from termloom.methods.terms.definitions import Span
from termloom.methods.terms.definitions.cues import Cues
from termloom.methods.terms.definitions.patterns import Match


def _compiled(*signs: tuple[str, float]) -> list[tuple[re.Pattern[str], float]]:
    return [(re.compile(source), weight) for source, weight in signs]


# Regexes over the letters before the term, of the term, and of the defining words.
_BEFORE = _compiled(
    (r"^(?:\(?[^(]\)|n\.)?[ad]?$", 0.9),  # the term opens the sentence
    ("[tzeyn]$", -1.1),  # "this method": one case is meant, and not the concept
    ("^(?:\\(?n[.)])?s[ad]?$", -2.0),  # "if the sample is a liquid, …"
)
_TERM = _compiled(
    ("[opd]", -0.8),  # "the cause of death is …" asks for a value
    ("^z", -1.2),  # "the first step"
    ("^A+$", -0.3),
    ("P", -0.6),
)
_TEXT = _compiled(
    ("^.{0,6}$", -0.9),
    ("^.{0,3}$", -0.8),
    ("^[^,VB]*[NP](?:[wWE]|,p?d[^,]*[VXBE])", 0.8),  # a kind, and what sets this one apart
    ("^[ad]A?No", 0.3),
    ("^.{0,3}[zj]", -0.6),  # "an important cause of …"
    ("^.{0,4}!", -0.3),
    ("^[dt]N$", -1.0),  # "the chemical" is one that was named before
    ("^[oE]", -0.8),
    ("^[ad]?[ANP]{1,2},[^,wW]{1,4}(?:,|$)", -1.0),  # a series gives examples
    ("^[ad][ANP]{1,3},?s", -1.0),  # "a problem because …"
    ("^.{0,5}[tr]", -1.1),  # it leans on another sentence
    ("P", -1.0),
    ("^.{0,6}X", -0.3),
    ("b", -0.7),  # it tells of the past
)
_LATER_CLAUSE = re.compile("[;:(sw][ad]?$")
# The term is an item of a series, or an insertion itself.
_SERIES = re.compile(",p?[ad]?$")
_INSTANCES = re.compile("[ANP]+[,c.]")
_TITLE = re.compile("[^VXBb]*:")
_OPENING_PHRASE = re.compile("(?:[Rjc],?)?[psSW][^,]*$")
# "Die Daten sind der Behörde zu melden": "sind" only helps the verb at the end.
_VERB_AT_END = re.compile("[^,wW]*[VEA](?:,|$)")

CONSEQUENCE = -0.8  # "X means that …"
SUBTITLE = -2.0  # "Rhinoscleroma: a report of two cases"
NAMES_INSTANCES = -1.2  # "The usual coagulants are alum, iron chloride and …"
ALIAS = -1.5
IN_LATER_CLAUSE = -0.9
IN_SERIES = -1.6
ENDS_OPENING_PHRASE = -0.5
HELPING_VERB = -3.0
RELATIVE_CLAUSE = -3.0
CIRCULAR = -1.0
INTRODUCED = 0.4
_NEARBY = 250  # characters


def grammar_signs(letters: str, match: Match, cues: Cues) -> float:
    (start, end), words = match.terms[0], letters[slice(*match.text)]
    before, term = letters[:start], letters[slice(*match.terms[-1])]
    parts = ((before, _BEFORE), (term, _TERM), (words, _TEXT))
    total = sum(weight for part, signs in parts for sign, weight in signs if sign.search(part))
    if letters.endswith("Mw", 0, match.text[0]):
        total += CONSEQUENCE
    if match.role == "before" and _TITLE.fullmatch(letters, 0, match.text[0]):
        total += SUBTITLE
    if match.role == "subject" and before.endswith("d") and _INSTANCES.match(words):
        total += NAMES_INSTANCES
    if match.role == "alias":
        total += ALIAS
    if match.role == "subject" and _LATER_CLAUSE.search(before):
        total += IN_LATER_CLAUSE
    if match.role == "before" and re.match(",[^wW]", letters[end:]):
        total += IN_SERIES if _SERIES.search(before) else 0
        total += ENDS_OPENING_PHRASE if _OPENING_PHRASE.match(before) else 0
        # In German a comma and an article open a relative clause.
        total += RELATIVE_CLAUSE if cues.verb_last and letters[end + 1] == "d" else 0
    if cues.verb_last and "B" in letters[: match.text[0]] and _VERB_AT_END.match(words):
        total += HELPING_VERB
    return total


def wording_signs(text: str, term: Span, words: Span, sentence: Span) -> float:
    """A definition does not use its term, and is followed by sentences that do."""
    spelling = text[slice(*term)].lower().removesuffix("s")
    start, end = sentence
    earlier, later = text[max(0, start - _NEARBY) : start], text[end : end + _NEARBY]
    total = CIRCULAR if spelling in text[slice(*words)].lower() else 0.0
    total += INTRODUCED if spelling in later.lower() else 0
    return total - (INTRODUCED / 2 if spelling in earlier.lower() else 0)
