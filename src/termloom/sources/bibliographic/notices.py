"""The notices that publishers and databases add to an abstract."""

import re

import polars as pl

from termloom.text.columns import places_of

# A longer text is no abstract.
ABSTRACT_CHARACTERS = 10_000
# Notices stand at an abstract's end, or sometimes at its start, so only these parts are searched.
_HEAD, _TAIL = 40, 300
_HINT = (
    r"©|Ⓒ|&copy;|\([cC]\) ?[12]|opyright|COPYRIGHT|ights [rR]eserved|ublished by"
    r"|reative ?[cC]ommons"
    r"|ABSTRACT|bstract (?:is )?(?:not |un)?avail|[nN]o [aA]bstract|not available|ccess article"
    r"|properly cited|vorbehalten|réservés|reservados|voorbehouden|Thieme"
)
_HINTED = [
    pl.col("text").str.head(_HEAD).str.contains(_HINT).alias("at_start"),
    pl.col("text").str.tail(_TAIL).str.contains(_HINT).alias("at_end"),
]

_SIGN = r"(?:©|Ⓒ|&copy;|\([cC]\))"
_YEAR = r"(?:19|20)\d\d"
_RESERVED = (
    "(?i:all rights reserved|alle rechte vorbehalten|tous droits réservés"
    "|todos los derechos reservados|alle rechten voorbehouden)"
).replace(" ", r"\s")
# A sentence that begins so is a notice. "(c) 2000 patients" and "Copyright law" do not.
_NOTICE = re.compile(
    rf"""[(\[]?(?:
      (?:Journal\ [cC]ompilation\ (?:©|$)|Copyright:\ [A-Z])
    | (?:Crown\ )?(?i:copyright):?\ ?(?:{_SIGN}|{_YEAR}(?:[.,]|\ (?:by\ |the\ )?[A-Z]))
    | ©|Ⓒ|&copy; | \([cC]\)\ ?{_YEAR}(?:[.,]|\ (?:by\ |the\ )?[A-Z])
    | {_RESERVED}(?:[.,)]|$)
    | (?:Published|Production\ and\ hosting)\ by[ ]
      (?:[A-Z&]\S*+\s*+|(?:on|behalf|of|for|and|the|de|du|für|y)\ )++$
    | This\ (?:article|work|journal)\ is\ (?:protected\ by\ copyright|©|licensed\ under)
    | This\ (?:article\ )?is\ an\ (?i:open.access\ article)
    | Copyright\ of\ .{{1,200}}\ is\ the\ property\ of
    | Georg\ Thieme\ Verlag | Thieme\.$
    )""",
    re.VERBOSE,
)
# Sentences that carry on a notice.
_FOLLOWING = re.compile(
    r"(?i)copyright|rights|licen[cs]|publi(?:sh|é|cado)|permi(?:ssion|ts|tted)|behalf|re-?use"
    r"|creative ?commons|open.access|abridged|warranty|download|peer.review|trading as|https?:"
)
_LOWER_CASE_WORD = re.compile(r"(?<![\w'’(-])[a-z]{4}")
_SENTENCE_START = re.compile(
    # A quick test that every kind of start passes, and most other places fail.
    r"(?:(?<=[.!?)\]d])|(?=\n| [C©(]))(?:"
    rf"(?<=[.!?])(?=\s+[^a-z\s]|{_SIGN})|(?<=[)\]])(?<!\([cC]\))(?=\s+[A-Z]|\s*{_SIGN})|(?=\n\n)"
    rf"|(?<![Cc]opyright)(?<!Copyright:)(?<!\bis)(?= (?:Copyright )?(?:©|\(C\)) ?{_YEAR})"
    # Scopus joins a leading notice to the first word: "© 2020 Example LtdHeat pumps are…"
    r"|(?:(?<=Ltd)|(?<=Inc\.)|(?<=Ltd\.)|(?<=B\.V\.)|(?<=[a-z]{3}\.))(?=[A-Z][a-z ]))"
)
_MARKER = re.compile(
    r"""
      \(ABSTRACT\ TRUNCATED[^()]{0,30}\)\.? | \[ABSTRACT\ FROM\ [A-Z]+\] | \[PUBLICATION\ ABSTRACT\]
    | \((?i:psycinfo)\ Database\ Record[^()]*(?:\(c\)[^()]*)?\)\.?
    | (?i:graphic(?:al)?\ abstract[.:]?\s*)?
      \[?\(?(?:Figure|Image|Formula)\ not\ available[^\])]*[\])]
    | ^\W*(?i:no\ abstract(?:\ is)?(?:\ available)?|abstract(?:\ is)?\ (?:not\ |un)available)\W*$
    """,
    re.VERBOSE,
)


def without_notices(texts: pl.Series, among: pl.Series) -> pl.Series:
    """Remove the notices from the texts that `among` flags.

    Few texts have a notice, so one quick search first finds those that may.
    """
    at_start, at_end = texts.to_frame("text").select(_HINTED)
    places = places_of((at_start | at_end) & among)
    if not len(places):
        return texts
    return texts.clone().scatter(places, [_without_notice(text) for text in texts[places]])


def _without_notice(text: str) -> str:
    if len(text) > ABSTRACT_CHARACTERS:
        return text
    kept, in_notice = [], False
    for sentence in _SENTENCE_START.split(_MARKER.sub("", text)):
        bare = sentence.strip()
        in_notice = bool(_NOTICE.match(bare)) or (in_notice and _carries_on(bare))
        if not in_notice:
            kept.append(sentence)
    return "".join(kept)


def _carries_on(sentence: str) -> bool:
    """Legal wording, or the rest of a publisher's name after a full stop in it."""
    return bool(_FOLLOWING.search(sentence)) or not _LOWER_CASE_WORD.search(sentence)
