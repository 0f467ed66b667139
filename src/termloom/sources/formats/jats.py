"""JATS, the XML of PubMed Central and of most journals, and BITS, its form for books."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from termloom.sources.bibliographic.article_text import formula_text, superscript
from termloom.sources.elements import XML_LANG, events, local_name
from termloom.sources.markup import Markup, marked
from termloom.sources.placeholders import GAP
from termloom.sources.records import Content, Record, UnreadableError
from termloom.text.languages import word_set

_ARTICLES = ("article", "book", "book-part-wrapper")
_PARTS = word_set(
    "front front-stub book-meta body book-body book-part back book-back floats-group floats-wrap"
)
# Footnotes about the authors and their funding.
_DECLARATIONS = word_set("con conflict coi-statement financial-disclosure supported-by equal")
_LEFT_OUT = word_set(
    "ack aff alt-text alt-title attrib author-notes bio code contrib-group disp-formula "
    "element-citation funding-group history index-term journal-meta kwd-group label mixed-citation "
    "object-id permissions preformat pub-date ref-list tex-math book-part-id processing-meta"
)
# Of the front and back matter, only these are about the article's subject.
_KEPT_IN = {
    "book-part-meta": word_set("title-group abstract"),
    "back": word_set("app app-group glossary def-list fn-group"),
}
_INLINE = word_set(
    "abbrev alternatives email ext-link fixed-case inline-graphic named-content overline roman "
    "sans-serif sc strike styled-content sub target underline uri xref"
)
_MARKUP = {"italic": Markup.EMPHASIS, "bold": Markup.EMPHASIS, "monospace": Markup.CODE}
_MARKED_BLOCKS = {"title": Markup.HEADING, "term": Markup.DEFINED_TERM}
_CITATION = "\ufffc"
_CITATIONS = re.compile(
    rf" ?[\[(]{_CITATION}[{_CITATION},;–− -]*[\])]|{_CITATION}(?:[,;–− -]*{_CITATION})*"
)


def records(text: str, content: Content) -> Iterator[Record]:
    row, root = 0, None
    for starts, name, element in events(text):
        root = root or name
        if not starts and name in _ARTICLES and not _PARTS.isdisjoint(map(local_name, element)):
            row += 1
            if content.share.has(row):
                record = _record(element, content.options.language_code)
                yield record._replace(row=None if name == root else row)
            element.clear()
    if not row:
        raise UnreadableError(
            f"it is XML of the kind <{root}>, but holds no JATS article; export it as HTML or DOCX"
        )


def _record(article: Element, language: str) -> Record:
    """A translation that comes with an article is read in its place, if it is in the language."""
    ids = {id_.get("pub-id-type"): id_.text for id_ in article.iterfind("{*}front/*/{*}article-id")}
    translations = article.iterfind("{*}sub-article[@article-type='translation']")
    article = next((other for other in translations if _language(other) == language), article)
    own = _language(article)
    front = [part for part in article if local_name(part) in ("front", "front-stub", "book-meta")]

    def in_front(*names: str) -> list[tuple[str, Element]]:
        return [
            (_language(found) or _language(parent) or own or "", found)
            for part in front
            for parent in part.iter()
            for found in parent
            if local_name(found) in names and local_name(parent) != "product"
        ]

    titles = in_front("article-title", "book-title", "trans-title")
    abstracts = in_front("subtitle", "trans-subtitle", "abstract", "trans-abstract")
    # Text that is wholly in another language is read, so that the run can say so.
    known = {code for code, _ in titles + abstracts}
    wanted = ("", language if language in known or not own else own)
    parts = [abstract for code, abstract in abstracts if code in wanted]
    if (own or "") in wanted:
        parts += [part for part in article if local_name(part) in _PARTS and part not in front]
    title = next((_text(title) for code, title in titles if code in wanted), "")
    return Record("\n\n".join(map(_text, parts)), title, ids.get("doi") or ids.get("pmid"))


def _language(element: Element) -> str | None:
    return element.get(XML_LANG, "").partition("-")[0].lower() or None


def _text(element: Element) -> str:
    text = _content(element)
    return _CITATIONS.sub("", text) if _CITATION in text else text


def _content(element: Element) -> str:
    name = local_name(element)
    kept = _KEPT_IN.get(name)
    pieces, notes = [_spaced(element.text)], []
    for child in element:
        if local_name(child) == "fn" and name == "p":
            notes.append(_element(child, ""))
        elif kept is None or local_name(child) in kept:
            pieces.append(_element(child, pieces[-1]))
        pieces.append(_spaced(child.tail))
    return "".join(pieces + notes)


def _element(element: Element, before: str) -> str:
    name = local_name(element)
    if name == "math":
        return formula_text(element)
    if name == "inline-formula":
        math = element.find(".//{*}math")
        return GAP if math is None else formula_text(math)
    if name in _LEFT_OUT or element.get("fn-type", "").lower() in _DECLARATIONS:
        return "" if name == "index-term" else "\n\n"
    if name == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn", "aff"):
        return _CITATION
    text = _content(element)
    if name == "sup":
        return text if _CITATION in text else superscript(before, text)
    if name in _MARKUP:
        return marked(text, _MARKUP[name])
    if name in _INLINE:
        return text
    if name == "break":
        return "\n"
    return f"\n\n{marked(text, _MARKED_BLOCKS[name]) if name in _MARKED_BLOCKS else text}\n\n"


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", text) if text and ("\n" in text or "\t" in text) else text or ""
