"""PubMed XML, from efetch or the yearly baseline: a title and an abstract for each PMID."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from termloom.sources.bibliographic.article_text import inline_text
from termloom.sources.elements import events
from termloom.sources.records import Content, Record

# NLM puts this in place of an abstract that it may not show.
_WITHHELD = "Abstract available from the publisher."


class Wording(NamedTuple):
    """A citation's title and abstract, which are always English, and those in other languages."""

    title: str
    abstract: str
    vernacular_title: str
    languages: list[str]  # of the article itself
    other_abstracts: list[tuple[str, str]]  # each with its language first


def records(text: str, content: Content) -> Iterator[Record]:
    row, share = 0, content.share
    for starts, name, element in events(text):
        if not starts and name in ("PubmedArticle", "PubmedBookArticle"):
            row += 1
            if share.has(row):
                record = article_record(element, content.options.language_code)
                yield record._replace(row=row, version=_version(element.find("*/PMID")))
            element.clear()
        elif not starts and name in ("DeleteCitation", "DeleteDocument"):
            for pmid in element.iterfind("PMID"):
                row += 1
                if share.has(row):
                    yield Record(
                        id=inline_text(pmid), row=row, version=_version(pmid), deleted=True
                    )


def article_record(article: Element, language: str = "en") -> Record:
    def first(name: str) -> str:
        return inline_text(next(article.iter(name), None))

    wording = Wording(
        first("ArticleTitle") or first("BookTitle"),
        "\n\n".join(map(_sections, article.iter("Abstract"))),
        first("VernacularTitle"),
        [inline_text(code) for code in article.iter("Language")],
        [
            (other.get("Language", "eng"), _sections(other))
            for other in article.iter("OtherAbstract")
        ],
    )
    title, abstract = in_language(wording, language, "\n\n")
    return Record(abstract, title, inline_text(article.find("*/PMID")) or None)


def in_language(wording: Wording, language: str, separator: str) -> tuple[str, str]:
    """The title and abstract in a language. A citation with neither gives its English ones."""
    others = [
        text
        for code, text in wording.other_abstracts
        if _code(code) == language and _WITHHELD not in text
    ]
    if language != "en":
        # The vernacular title is in the article's language. Of an English one it is a translation.
        codes = [*wording.languages, *(code for code, _ in wording.other_abstracts)]
        own = next((code for code in map(_code, codes) if code != "en"), None)
        title = wording.vernacular_title if own == language else ""
        if title or others:
            return title, separator.join(others)
        others = []
    title = "" if wording.title.rstrip(".") == "[Not Available]" else wording.title
    return title, separator.join(dict.fromkeys(filter(None, [wording.abstract, *others])))


def _code(name: str) -> str | None:
    # Most runs meet only English, and need not load the names of languages.
    if name == "eng":
        return "en"
    from termloom.text.language_names import language_code

    return language_code(name)


def _sections(abstract: Element) -> str:
    return "\n\n".join(map(inline_text, abstract.findall("AbstractText")))


def _version(pmid: Element | None) -> int | None:
    return int(pmid.get("Version") or 1) if pmid is not None and inline_text(pmid) else None
