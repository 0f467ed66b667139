"""PDF: the text layer, with paragraphs told by the layout."""

from collections.abc import Iterator, Sequence
from threading import Lock

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from termloom.sources.archives import PASSWORD
from termloom.sources.formats.pdf.blocks import deserialise, serialise
from termloom.sources.formats.pdf.layout import page_blocks
from termloom.sources.formats.pdf.paragraphs import document_text
from termloom.sources.records import Content, Record, UnreadableError

# PDFium must never run in two threads at once.
_PDFIUM = Lock()
_SCANNED = "scanned"
# Scanned pages are reported only above this share of a file, since a cover or a plate is an image
# too, and holds no text to lose.
_MOST_SCANNED = 0.25


def read(content: Content) -> Iterator[Record]:
    yield from assemble(list(pages(content)))


def pages(content: Content) -> Iterator[Record]:
    """A record for each page in the share, whose text is the page's blocks, for `assemble`."""
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(content.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise UnreadableError(PASSWORD) from None
            raise
        try:
            numbers = filter(content.share.has, range(len(document)))
            found = [_page(document, n, content.options.language_code) for n in numbers]
        finally:
            document.close()
    yield from found


def assemble(pages: Sequence[Record]) -> Iterator[Record]:
    scanned = sum(page.category == _SCANNED for page in pages)
    if faults := [page for page in pages if page.fault]:
        yield faults[0]
    elif not any(page.text for page in pages):
        yield Record(fault="it has no text layer, as with a scan; run OCR on it")
    else:
        blocks = [deserialise(page.text, n) for n, page in enumerate(pages, 1) if page.text]
        yield Record(document_text(blocks))
        if scanned > _MOST_SCANNED * len(pages):
            yield Record(fault=f"{scanned} of {len(pages)} pages have no text layer; run OCR on it")


def _page(document: pypdfium2.PdfDocument, number: int, language: str) -> Record:
    page = document[number]
    try:
        blocks = page_blocks(page, language)
        scanned = not blocks and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    finally:
        page.close()
    return Record(
        serialise(blocks) if blocks else "", row=number, category=_SCANNED if scanned else None
    )
