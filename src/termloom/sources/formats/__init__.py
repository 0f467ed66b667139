"""The registry of formats. A format is one module here, with `read(content)`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module

from polars.exceptions import PanicException

from termloom.errors import TermloomError
from termloom.sources.records import Content, Record, Share, UnreadableError
from termloom.sources.sniffing import sniff


@dataclass(frozen=True)
class Format:
    module: str  # imported on first use, as parsers are slow to load
    label: str
    extensions: str
    rate: float  # roughly the megabytes that a core parses in a second, to plan work by
    shared: bool = False  # its reader takes only `content.share`


FORMATS = (
    Format("text", "text", "txt text", 50),
    Format("markdown", "Markdown", "md markdown mdx", 3),
    Format("rst", "reStructuredText", "rst rest", 5),
    Format("latex", "LaTeX", "tex latex ltx", 5),
    Format("epub", "EPUB", "epub", 1),
    Format("html", "HTML", "html htm xhtml", 4),
    Format("pdf", "PDF", "pdf", 0.5),
    Format("docx", "DOCX", "docx docm dotx", 4),
    Format("pptx", "PPTX", "pptx pptm ppsx", 10),
    Format("opendocument", "OpenDocument", "odt odp", 2),
    Format("rtf", "RTF", "rtf", 5),
    Format("delimited", "CSV", "csv tsv tab", 40, shared=True),
    Format("xlsx", "Excel", "xlsx xlsm xls", 5, shared=True),
    Format("json", "JSON", "json jsonl ndjson", 40, shared=True),
    Format("parquet", "Parquet", "parquet parq pq", 30, shared=True),
    Format(
        "xml",
        "XML",
        "xml tmx xlf xliff sdlxliff mqxliff mxliff nxml jats rss atom",
        20,
        shared=True,
    ),
    Format("po", "PO", "po pot", 5, shared=True),
    Format("ris", "RIS", "ris", 30, shared=True),
    Format("bibtex", "BibTeX", "bib bibtex", 10, shared=True),
    Format("web_of_science", "Web of Science", "ciw isi", 30, shared=True),
    Format("subtitles", "SRT or WebVTT", "srt vtt", 5),
    Format("medline", "MEDLINE", "nbib medline", 20, shared=True),
    Format("conllu", "CoNLL-U", "conllu", 20),
    Format("gzip", "gzip", "gz gzip", 20, shared=True),
    Format("zip", "zip", "zip", 3, shared=True),
)
_BY_EXTENSION = {name: format_ for format_ in FORMATS for name in format_.extensions.split()}
_NEVER_EMPTY = {"epub", "pdf", "docx", "pptx", "opendocument", "xlsx", "parquet", "gzip", "zip"}
_BY_EXTENSION[""] = _BY_EXTENSION["txt"]


def extension(name: str) -> str:
    _, dot, ending = name.rpartition("/")[2].rpartition(".")
    # "notes v1.2" and "2024.01.31" have no extension.
    return ending.lower() if dot and not ending.isdigit() else ""


def find_format(name: str) -> Format | None:
    return _BY_EXTENSION.get(extension(name))


def require_format(name: str) -> Format:
    if format_ := find_format(name):
        return format_
    raise UnreadableError(
        f"there is no reader for .{extension(name)} files; save it as .txt, DOCX, PDF, HTML or CSV"
    )


def read(content: Content) -> Iterator[Record]:
    """A file's records, which end with a fault if it could not be read to its end."""
    try:
        format_ = require_format(content.name if extension(content.name) else f".{sniff(content)}")
    except UnreadableError as error:
        yield Record(fault=str(error))
        return
    if format_.shared or content.share.has(0):
        module = import_module(f"{__name__}.{format_.module}")
        mine = content if format_.shared else replace(content, share=Share())
        empty = not content.data and format_.module not in _NEVER_EMPTY
        yield from [Record()] if empty else catching_faults(module.read(mine), format_.label)


def catching_faults(records: Iterator[Record], label: str) -> Iterator[Record]:
    try:
        yield from records
    except UnreadableError as error:
        yield Record(fault=str(error))
    except (TermloomError, ImportError, MemoryError):
        raise
    except (
        Exception,
        PanicException,
    ) as error:  # each parser has its own ways to fail on a damaged file
        cause = str(error).partition("\n")[0][:120] or type(error).__name__
        yield Record(fault=f"it is damaged, or is not {label} ({cause}); save or fetch it again")
