"""PubMed XML, from efetch or the yearly baseline: a title and an abstract for each PMID."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from termloom.sources.elements import events, local_name
from termloom.sources.records import Record, Share


def articles(text: str, share: Share) -> Iterator[Record]:
    row = 0
    for starts, name, element in events(text):
        if not starts and name in ("PubmedArticle", "PubmedBookArticle"):
            row += 1
            if share.has(row):
                record = article_record(element)
                yield record._replace(row=row, version=_version(element.find("*/PMID")))
            element.clear()
        elif not starts and name in ("DeleteCitation", "DeleteDocument"):
            for pmid in element.iterfind("PMID"):
                row += 1
                if share.has(row):
                    yield Record(id=_text(pmid), row=row, version=_version(pmid), deleted=True)


def _version(pmid: Element | None) -> int | None:
    return int(pmid.get("Version") or 1) if pmid is not None and _text(pmid) else None


def article_record(article: Element) -> Record:
    sections = map(_text, article.iterfind(".//Abstract/AbstractText"))
    title = _text(article.find(".//ArticleTitle")) or _text(article.find(".//BookTitle"))
    return Record("\n\n".join(sections), title, _text(article.find("*/PMID")) or None)


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(_pieces(element)).split())


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        # A formula is no words, but it does part those around it.
        yield from ["…"] if local_name(child) == "math" else _pieces(child)
        yield child.tail or ""
