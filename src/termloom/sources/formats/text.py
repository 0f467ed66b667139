"""Plain text: one document a file."""

import re
from collections.abc import Iterator

from termloom.sources.decoding import decode
from termloom.sources.formats import medline
from termloom.sources.own_results import is_result_text
from termloom.sources.records import OWN_OUTPUT, Content, Record, UnreadableError
from termloom.sources.running_heads import without_running_heads

# PubMed's own site saves MEDLINE records as .txt.
_MEDLINE = re.compile(r"\s*PMID- \d+\s+[A-Z]{2}[A-Z ]{2}- ")


def read(content: Content) -> Iterator[Record]:
    text = decode(content)
    if is_result_text(text):
        raise UnreadableError(OWN_OUTPUT)
    if _MEDLINE.match(text):
        yield from medline.citations(text, content.share)
    else:
        yield Record(_joined_pages(text)) if "\f" in text else Record(text, line=1, verbatim=True)


def _joined_pages(text: str) -> str:
    """Text saved from a PDF parts its pages with form feeds."""
    pages = [page.strip() for page in text.replace("\r\n", "\n").split("\f") if page.strip()]
    kept = without_running_heads(pages)
    return text if kept == pages else "\n".join(page.strip() for page in kept)
