"""A title and an abstract, as bibliographic databases export them."""

import re

from termloom.sources.bibliographic.article_text import superscript
from termloom.sources.records import Record

# PubMed's XML keeps the labels of an abstract's sections out of its text.
_LABEL = re.compile(r"(?:^|(?<=[.?!)] ))[A-Z][A-Z ,&/()-]{2,60}: ")
_RAISED = re.compile(r"<sup>([^<>]{1,20})</sup>")


def abstract_record(title: str, abstract: str, id_: str | None, row: int, line: int) -> Record:
    """`line` is where the abstract starts in its file."""
    title, abstract = _plain(title), _plain(abstract)
    if ": " in abstract and (_LABEL.match(abstract) or len(_LABEL.findall(abstract)) > 1):
        abstract = _LABEL.sub("\n\n", abstract).lstrip()
    return Record(abstract, title, (id_ or "").strip() or None, row, line=line)


def _plain(text: str) -> str:
    def raised(found: re.Match[str]) -> str:
        return superscript(text[max(0, found.start() - 10) : found.start()], found[1])

    return " ".join(_RAISED.sub(raised, text).split())
