"""Glossaries of one pair a line, divided by tabs and with no header.

OmegaT takes a comment in a third column. Machine translation takes two columns and no source term
twice, and forces each pair on the text, so it is given only what people have confirmed.
"""

from collections.abc import Iterable, Iterator

from termloom.glossary import plain
from termloom.glossary.articles import Article
from termloom.glossary.entries import Variant
from termloom.glossary.tbx import STATUS_NOTE

# The parts of a comment, in their order.
UNDECIDED = STATUS_NOTE + "undecided."
NOT_CONFIRMED = "Translation not confirmed."
DEFINITION = "Definition: "


def as_omegat(articles: Iterable[Article], target: str) -> Iterator[str]:
    """The lines of each entry that has a translation and is not rejected."""
    for article in articles:
        entry, lines = article.entry, []
        status = "" if article.status == "accepted" else UNDECIDED
        about = DEFINITION + entry.definition if entry.definition else entry.note
        for source, translation in _pairs(article, target):
            doubt = "" if translation.is_confirmed else NOT_CONFIRMED
            lines.append(_line(source.text, translation.text, f"{status} {doubt} {about}"))
        if lines and article.status != "rejected":
            yield "".join(lines)


def as_machine_pairs(articles: Iterable[Article], target: str) -> Iterator[str]:
    """The lines of each accepted entry that has a confirmed translation."""
    written: set[str] = set()
    for article in articles:
        lines = []
        for source, translation in _pairs(article, target) if article.status == "accepted" else ():
            if translation.is_confirmed and plain(source.text) not in written:
                written.add(plain(source.text))
                lines.append(_line(source.text, translation.text))
        if lines:
            yield "".join(lines)


def _pairs(article: Article, target: str) -> Iterator[tuple[Variant, Variant]]:
    """The headword with each translation, and each other spelling with the one that suits it."""
    languages = article.languages
    sources, translations = (
        [variant for variant in languages.get(code, ()) if variant.usage != "deprecated"]
        for code in (article.entry.language, target)
    )
    if not translations:
        return
    yield from ((sources[0], translation) for translation in translations)
    for source in sources[1:]:
        alike = (each for each in translations if each.acronym == source.acronym)
        yield source, next(alike, translations[0])


def _line(*cells: str) -> str:
    return "\t".join(filter(None, map(plain, cells))) + "\n"
