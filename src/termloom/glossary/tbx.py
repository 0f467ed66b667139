"""TBX-Basic: ISO 30042:2019 in DCA style, or the `martif` form of ISO 30042:2008."""

from collections.abc import Iterable, Iterator
from functools import cache
from html import escape

from termloom.glossary import NOT_XML, Heading
from termloom.glossary.articles import Article
from termloom.glossary.entries import Variant
from termloom.glossary.found_definitions import FOUND_IN_TEXT, found_id

STATUS_NOTE = "Review status: "
UNCONFIRMED_NOTE = "Found in the aligned text; not confirmed"
DEFAULT_SUBJECT = "Default subject field: "
# An XML id must start with a letter. It also keeps a spreadsheet from taking the id for a number.
ID_PREFIX = "c"
_NAMES = {
    False: ("tbx", "tbxHeader", "conceptEntry", "langSec", "termSec"),
    True: ("martif", "martifHeader", "termEntry", "langSet", "tig"),
}


def as_tbx(articles: Iterable[Article], heading: Heading, *, martif: bool = False) -> Iterator[str]:
    root, header, entry, language, term = _NAMES[martif]
    dialect = "" if martif else ' style="dca" xmlns="urn:iso:std:iso:30042:ed-2"'
    encoding = '<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>'
    default = _leaf("p", heading.chosen_subject and DEFAULT_SUBJECT + heading.chosen_subject)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} type="TBX-Basic" xml:lang="{heading.language}"{dialect}>\n<{header}><fileDesc>'
        f"<titleStmt>{_leaf('title', heading.title)}</titleStmt>"
        f"<sourceDesc><p>Exported by Termloom</p>{default}</sourceDesc></fileDesc>"
        f"{encoding if martif else ''}</{header}>\n<text><body>\n"
    )
    for article in articles:
        yield f'<{entry} id="{ID_PREFIX}{article.entry.id}">{"".join(_about(article, heading))}\n'
        # A bilingual tool takes the second section for the target.
        languages, leading = article.languages, (article.entry.language, heading.target)
        for code in sorted(languages, key=lambda code: code not in leading):
            variants = languages[code]
            terms = "".join(f"    <{term}>{text}</{term}>\n" for text in _terms(article, variants))
            definition = _leaf(
                "descrip", article.entry.other_definitions.get(code, ""), "definition"
            )
            yield f'  <{language} xml:lang="{escape(code)}">{definition}\n{terms}  </{language}>\n'
        yield f"</{entry}>\n"
    yield f"</body></text>\n</{root}>\n"


def _about(article: Article, heading: Heading) -> Iterator[str]:
    entry = article.entry
    yield _leaf("descrip", entry.subject or heading.subject, "subjectField")
    yield _definition(article)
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


def _definition(article: Article) -> str:
    entry = article.entry
    definition, source = _leaf("descrip", entry.definition, "definition"), entry.definition_source
    if found := article.found_definition:
        marked = f'<descrip id="{found_id(entry.id, NOT_XML.sub(" ", found.text))}"'
        definition = _leaf("descrip", found.text, "definition").replace("<descrip", marked, 1)
        source = FOUND_IN_TEXT + found.citation
    if not source:
        return definition
    return f"<descripGrp>{definition}{_leaf('admin', source, 'source')}</descripGrp>"


def _terms(article: Article, variants: list[Variant]) -> Iterator[str]:
    abbreviated = any(variant.acronym for variant in variants)
    for variant in variants:
        usage = _usage(article, variant)
        is_unconfirmed = variant.language != article.entry.language and not variant.is_confirmed
        kind = _term_type(variant, variant is variants[0], abbreviated)
        yield (
            _leaf("term", variant.text)
            + _notes(article.part_of_speech, kind, usage)
            + _leaf("note", UNCONFIRMED_NOTE if is_unconfirmed else "")
            + "".join(
                f"<descripGrp>{_leaf('descrip', context.sentence, 'context')}"
                f"{_leaf('admin', context.source, 'source')}</descripGrp>"
                for context in (article.contexts if variant is article.entry.variants[0] else ())
            )
        )


def _usage(article: Article, variant: Variant) -> str:
    """A translation tool reads only the usage, so it must show what was decided, and no more."""
    if article.status == "rejected":
        return "deprecated"
    if variant.language != article.entry.language:
        return variant.chosen_usage or ""
    is_chosen = variant.by and variant is not article.entry.variants[0]
    return variant.usage if article.status == "accepted" or is_chosen else ""


@cache
def _notes(part_of_speech: str, term_type: str, usage: str) -> str:
    return (
        _leaf("termNote", part_of_speech, "partOfSpeech")
        + _leaf("termNote", term_type, "termType")
        + _leaf("termNote", usage and f"{usage}Term-admn-sts", "administrativeStatus")
    )


def _term_type(variant: Variant, headword: bool, abbreviated: bool) -> str:
    if variant.acronym:
        return "acronym"
    return "variant" if not headword else "fullForm" if abbreviated else ""


def _leaf(name: str, text: str, kind: str | None = None) -> str:
    if not text:
        return ""
    attribute = f' type="{kind}"' if kind else ""
    content = escape(NOT_XML.sub(" ", text), quote=False)
    return f"<{name}{attribute}>{content}</{name}>"
