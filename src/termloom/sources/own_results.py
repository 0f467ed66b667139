"""Recognising what Termloom wrote, which users often save among their documents."""

import re
from collections.abc import Iterable

HEAD_CHARACTERS = 2_000  # enough to tell by

# A table with all the columns of one of these sets is a result.
_RESULT_COLUMNS = (
    {"rank", "term", "variants", "acronyms"},
    {"rank", "term", "frequency", "acronyms"},
    {"document", "rank", "keyword", "score"},
    {"category", "rank", "keyword"},
    {"rank", "left", "right", "score"},
    {"document", "left", "match", "right"},
    {"kind", "document", "found", "preferred", "sentence"},
    {"p@100", "p@500", "best_f1"},
)
_HEADER = re.compile(r" *[\w@]+(?:(?:[,\t]| {2,})[\w@]+)+(?=\r?\n)")
_MARKUP = re.compile(
    r"<\?xml.*<p>Exported by Termloom</p>"
    r'|<!doctype html>.*<meta name="generator" content="Termloom">'
    r"|@prefix.*<urn:termloom:"
    r"|[^\t\n]+\t[^\t\n]+\t(?:Review status: undecided|Translation not confirmed)\."
    r"|[^\n]+: “[^\n]+” is (?:deprecated|not translated as “)",
    re.DOTALL,
)


def are_result_columns(names: Iterable[str]) -> bool:
    present = set(names)
    return any(columns <= present for columns in _RESULT_COLUMNS)


def is_result_text(text: str) -> bool:
    """Whether a text starts as a result does, in any format and whatever its file is called."""
    head = text[:HEAD_CHARACTERS]
    if head.startswith('{"'):
        return are_result_columns(re.findall(r'"([\w@]+)":', head))
    if header := _HEADER.match(head):
        return are_result_columns(re.findall(r"[\w@]+", header[0]))
    return bool(_MARKUP.match(head))
