"""TBX-Basic: ISO 30042:2019 in DCA style, or the `martif` form of ISO 30042:2008."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape

from termloom.glossary import Article, Form, Heading

STATUS_NOTE = "Review status: "
# XML 1.0 cannot hold these, even escaped.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAMES = {
    False: ("tbx", "tbxHeader", "conceptEntry", "langSec", "termSec"),
    True: ("martif", "martifHeader", "termEntry", "langSet", "tig"),
}


def as_tbx(articles: Iterable[Article], heading: Heading, *, martif: bool = False) -> Iterator[str]:
    root, header, entry, language, term = _NAMES[martif]
    dialect = "" if martif else ' style="dca" xmlns="urn:iso:std:iso:30042:ed-2"'
    encoding = '<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>'
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} type="TBX-Basic" xml:lang="{heading.language}"{dialect}>\n<{header}><fileDesc>'
        f"<titleStmt>{_leaf('title', heading.title)}</titleStmt>"
        "<sourceDesc><p>Exported by Termloom</p></sourceDesc></fileDesc>"
        f"{encoding if martif else ''}</{header}>\n<text><body>\n"
    )
    for article in articles:
        terms = "".join(f"    <{term}>{content}</{term}>\n" for content in _terms(article))
        yield (
            f'<{entry} id="c{article.entry.id}">{"".join(_about(article, heading))}\n'
            f'  <{language} xml:lang="{heading.language}">\n{terms}  </{language}>\n</{entry}>\n'
        )
    yield f"</body></text>\n</{root}>\n"


def _about(article: Article, heading: Heading) -> Iterator[str]:
    entry = article.entry
    yield _leaf("descrip", entry.subject or heading.subject, "subjectField")
    yield _leaf("descrip", entry.definition, "definition")
    yield _leaf("note", entry.note)
    # TBX-Basic has no data category for how far an entry's review has come.
    if article.status != "accepted":
        yield _leaf("note", STATUS_NOTE + article.status)
    for decision in entry.decisions:
        yield (
            f"<transacGrp>{_leaf('transac', 'modification', 'transactionType')}"
            f"{_leaf('transacNote', decision.by, 'responsibility')}"
            f"<date>{decision.at:%Y-%m-%d}</date></transacGrp>"
        )


def _terms(article: Article) -> Iterator[str]:
    forms, part_of_speech = article.forms, article.entry.part_of_speech or "noun"
    abbreviated = any(form.acronym for form in forms)
    for form in forms:
        yield (
            _leaf("term", form.text)
            + _notes(part_of_speech, _term_type(form, form is forms[0], abbreviated), form.usage)
            + "".join(
                f"<descripGrp>{_leaf('descrip', example.sentence, 'context')}"
                f"{_leaf('admin', example.source, 'source')}</descripGrp>"
                for example in (article.examples if form is forms[0] else ())
            )
        )


@cache
def _notes(part_of_speech: str, term_type: str, usage: str) -> str:
    return (
        _leaf("termNote", part_of_speech, "partOfSpeech")
        + _leaf("termNote", term_type, "termType")
        + _leaf("termNote", f"{usage}Term-admn-sts", "administrativeStatus")
    )


def _term_type(form: Form, headword: bool, abbreviated: bool) -> str:
    if form.acronym:
        return "acronym"
    return "variant" if not headword else "fullForm" if abbreviated else ""


def _leaf(name: str, text: str, kind: str | None = None) -> str:
    if not text:
        return ""
    attribute = f' type="{kind}"' if kind else ""
    content = escape(_NOT_XML.sub(" ", text), quote=False)
    return f"<{name}{attribute}>{content}</{name}>"
