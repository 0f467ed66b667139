"""Telling a format by its content: for standard input, for XML, and for exports saved as text."""

import re

from termloom.sources.bibliographic.tagged import web_of_science_columns, with_plain_line_ends
from termloom.sources.columns import TEXT_NAMES, fold
from termloom.sources.records import Content

# The module in formats/ that reads XML with each root.
XML_READERS = {
    "tmx": "tmx",
    "xliff": "xliff",
    "html": "html",
    **dict.fromkeys(["rss", "feed", "RDF"], "feed"),
    **dict.fromkeys(
        ["PubmedArticleSet", "PubmedArticle", "PubmedBookArticleSet", "PubmedBookArticle"],
        "pubmed_xml",
    ),
    **dict.fromkeys(
        ["article", "pmc-articleset", "articles", "OAI-PMH", "book", "book-part-wrapper"], "jats"
    ),
}
_HEAD_CHARACTERS = 4_000
# Some databases put a few lines about the search above the first entry.
_PREAMBLE = r"(?:.{0,100}\n){0,8}?"
# How each export begins, by its usual extension. A text that only quotes one begins otherwise.
_EXPORTS = {
    "nbib": r"PMID- \d+\s+[A-Z]{2}[A-Z ]{2}- ",
    "ris": rf"{_PREAMBLE} *TY[ \t]{{1,3}}[-–] ?\w[\w ]*\s+[A-Z][A-Z\d][ \t]{{1,3}}[-–]",
    "ciw": r"(?:FN .*\s+VR .*\s+)?PT [A-Z]\s*\n[A-Z][A-Z\d] ",
    "bib": r"(?:(?:%.*|Scopus|EXPORT DATE.*)?\n)*+"
    r"@(?:\w+ ?[{(]\s*[^\s,]*,\s*[\w-]+\s*=|(?i:string|preamble|comment) ?\{)",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->|WEBVTT(?:[ \t].*)?[\r\n]",
    "po": r'(?:(?:#.*)?\n)*+(?:msgctxt ".*\s+)?msgid ".*\s+(?:".*\s+)*+msg(?:str|id_plural)',
    "html": r"(?i)<(?:!doctype html|html[\s>])",
    "xml": rf"<(?:\?xml\s|!DOCTYPE\s|(?!article>|book>)(?:{'|'.join(XML_READERS)})[\s>])",
}
_WEB_OF_SCIENCE_TAGS = rf'{_PREAMBLE}"?\w\w"?([\t,;])(?: ?"?\w\w"?\1?){{2,}}+(?=\n|$)'
_SIGNATURES = {
    "pdf": rb"%PDF-",
    "rtf": rb"\{\\rtf",
    "tex": rb"(?:\s|%.*\n)*+\\documentclass",
    "gz": rb"\x1f\x8b",
    "parquet": rb"PAR1[\x00-\x1f]",
    "html": rb"(?is)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|title|body|div|p>|h1)",
    "xml": rb"\s*<(?:\?xml|!DOCTYPE|tmx|PubmedArticle)",
    "json": rb'\s*(?:\{\s*"|\[\s*["{])',
    "conllu": rb"(?:#.*\n)*1(?:-\d)?(?:\t[^\t\n]+){9}\r?\n",
}


def export_extension(text: str) -> str | None:
    """The usual extension of an export that was saved as plain text; None for any other text."""
    head = with_plain_line_ends(text[:_HEAD_CHARACTERS]).lstrip()
    for extension, start in _EXPORTS.items():
        if re.match(start, head):
            return extension
    # Web of Science quotes no cell, but a spreadsheet that saves its table again does.
    if tags := re.match(_WEB_OF_SCIENCE_TAGS, head):
        is_untouched = tags[1] == "\t" and not re.search(r'(?m)(?:^|\t)"[^"\t]*(?:""|"\t|$)', head)
        if web_of_science_columns(tags[0].splitlines()[-1].split(tags[1])):
            return "ciw" if is_untouched else "csv"
    return None


def sniff(content: Content) -> str:
    head = content.data[:4_000].removeprefix(b"\xef\xbb\xbf")
    if head.startswith(b"PK\x03\x04"):
        parts = {"docx": b"word/document.xml", "xlsx": b"xl/workbook.xml"}
        parts |= {"pptx": b"ppt/presentation.xml", "odt": b"vnd.oasis.opendocument.text"}
        parts |= {"odp": b"vnd.oasis.opendocument.presentation", "epub": b"application/epub+zip"}
        return next((name for name, part in parts.items() if part in content.data), "zip")
    for extension, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return extension
    if export := export_extension(head.decode(errors="replace")):
        return export
    first_line = head.partition(b"\n")[0].decode(errors="replace")
    names = re.split("[,;\t]", first_line)
    if set(map(fold, names)) & set(map(fold, content.options.text_column)):
        return "csv"
    labels = len(names) > 1 and all(len(name.split()) <= 2 for name in names)
    return "csv" if labels and set(map(fold, names)) & set(TEXT_NAMES[0]) else "txt"
