"""Plain text: one document a file."""

from collections.abc import Iterator
from dataclasses import replace

from termloom.sources import formats
from termloom.sources.decoding import decode
from termloom.sources.markup import at_line, at_page
from termloom.sources.own_results import is_result_text
from termloom.sources.records import OWN_OUTPUT, Content, Record, UnreadableError
from termloom.sources.running_heads import find_running_heads
from termloom.sources.sniffing import export_extension

_HEAD_CHARACTERS = 2_000


def read(content: Content) -> Iterator[Record]:
    text = decode(content)
    if is_result_text(text):
        raise UnreadableError(OWN_OUTPUT)
    if extension := export_extension(text) or ("tsv" if _is_bitext(text, content) else None):
        yield from formats.read(replace(content, name=f"{content.name}.{extension}"))
    else:
        yield _paged(text) if "\f" in text else Record(text, line=1, verbatim=True)


def _is_bitext(text: str, content: Content) -> bool:
    """Excel's "Unicode Text" and many aligned corpora are tab-separated tables named .txt."""
    if "\t" not in text[:_HEAD_CHARACTERS]:
        return False
    from termloom.sources.bilingual.tables import is_aligned

    lines = filter(str.strip, text[: 10 * _HEAD_CHARACTERS].splitlines())
    rows = [line.split("\t") for line in lines]
    return all(len(row) > 1 for row in rows[:-1] or rows) and is_aligned(rows, content.options)


def _paged(text: str) -> Record:
    """Text saved from a PDF parts its pages with form feeds."""
    pages = text.replace("\r\n", "\n").split("\f")
    filled = {
        number: page.strip().split("\n") for number, page in enumerate(pages, 1) if page.strip()
    }
    heads = dict(zip(filled, find_running_heads(list(filled.values())), strict=True))
    if not any(map(any, heads.values())):
        whole = "\f".join(at_page(number) + page for number, page in enumerate(pages, 1))
        return Record(whole, line=1, verbatim=True)
    kept, first_line = [], 1
    for number, page in enumerate(pages, 1):
        start = first_line + page.count("\n", 0, len(page) - len(page.lstrip()))
        lines = enumerate(zip(filled.get(number, []), heads.get(number, []), strict=True), start)
        body = {at: line for at, (line, is_head) in lines if not is_head}
        # Blank lines around the body would cut a sentence that runs on to the next page.
        if written := [at for at, line in body.items() if line.strip()]:
            inner = (at for at in body if written[0] <= at <= written[-1])
            kept.append(at_page(number) + "\n".join(at_line(at) + body[at] for at in inner))
        first_line += page.count("\n")
    return Record("\n".join(kept))
