"""Plain text: one document a file."""

from collections.abc import Iterator
from dataclasses import replace

from termloom.sources import formats
from termloom.sources.decoding import decode
from termloom.sources.own_results import is_result_text
from termloom.sources.records import OWN_OUTPUT, Content, Record, UnreadableError
from termloom.sources.running_heads import without_running_heads
from termloom.sources.sniffing import export_extension

_HEAD_CHARACTERS = 2_000


def read(content: Content) -> Iterator[Record]:
    text = decode(content)
    if is_result_text(text):
        raise UnreadableError(OWN_OUTPUT)
    if extension := export_extension(text) or ("tsv" if _is_bitext(text, content) else None):
        yield from formats.read(replace(content, name=f"{content.name}.{extension}"))
    else:
        yield Record(_joined_pages(text)) if "\f" in text else Record(text, line=1, verbatim=True)


def _is_bitext(text: str, content: Content) -> bool:
    """Excel's "Unicode Text" and many aligned corpora are tab-separated tables named .txt."""
    if "\t" not in text[:_HEAD_CHARACTERS]:
        return False
    from termloom.sources.bilingual.tables import is_aligned

    lines = filter(str.strip, text[: 10 * _HEAD_CHARACTERS].splitlines())
    rows = [line.split("\t") for line in lines]
    return all(len(row) > 1 for row in rows[:-1] or rows) and is_aligned(rows, content.options)


def _joined_pages(text: str) -> str:
    """Text saved from a PDF parts its pages with form feeds."""
    pages = [page.strip() for page in text.replace("\r\n", "\n").split("\f") if page.strip()]
    kept = without_running_heads(pages)
    return text if kept == pages else "\n".join(page.strip() for page in kept)
