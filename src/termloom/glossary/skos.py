"""SKOS, in Turtle."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from termloom.glossary import Heading
from termloom.glossary.articles import Article
from termloom.glossary.found_definitions import FOUND_IN_TEXT
from termloom.glossary.tbx import STATUS_NOTE, UNCONFIRMED_NOTE

LEXINFO = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
_LANGUAGE_TAG = re.compile(r"[a-zA-Z]+(-[a-zA-Z0-9]+)*")


def as_skos(articles: Iterable[Article], heading: Heading) -> Iterator[str]:
    def literal(text: str, language: str = heading.language) -> str:
        # Every escape that JSON writes is Turtle's too.
        tag = language if _LANGUAGE_TAG.fullmatch(language) else "und"
        return f"{json.dumps(text, ensure_ascii=False)}@{tag}"

    scheme = f"urn:termloom:{quote(heading.title, safe='')}"
    yield (
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        f"@prefix dct: <http://purl.org/dc/terms/> .\n@prefix lexinfo: <{LEXINFO}> .\n\n"
        f"<{scheme}> a skos:ConceptScheme ; dct:title {literal(heading.title)} .\n"
    )
    for article in articles:
        entry, found = article.entry, article.found_definition
        texts = [
            ("skos:definition", entry.definition),
            ("dct:source", entry.definition_source),
            # As skos:definition it would pass for one that a person has approved.
            (
                "skos:editorialNote",
                f"{FOUND_IN_TEXT}“{found.text}” ({found.citation})" if found else "",
            ),
            ("skos:note", entry.note),
            ("dct:subject", entry.subject or heading.subject),
            ("skos:editorialNote", STATUS_NOTE + article.status),
            ("skos:editorialNote", _unconfirmed(article)),
            *(("skos:example", context.sentence) for context in article.contexts),
        ]
        lines = [f"<{scheme}:{entry.id}> a skos:Concept", f"skos:inScheme <{scheme}>"]
        lines += [f"{name} {literal(text, code)}" for name, text, code in _labels(article)]
        lines += [
            f"skos:definition {literal(text, code)}"
            for code, text in entry.other_definitions.items()
        ]
        lines += [f"{name} {literal(text)}" for name, text in texts if text]
        if article.part_of_speech != "other":
            lines.append(f"lexinfo:partOfSpeech lexinfo:{article.part_of_speech}")
        yield "\n" + " ;\n  ".join(lines) + " .\n"


def _labels(article: Article) -> Iterator[tuple[str, str, str]]:
    """A concept has one preferred label in each language, and no label in two roles."""
    for language, variants in article.languages.items():
        for variant in variants:
            if variant.usage == "deprecated":
                role = "hiddenLabel"
            else:
                role = (
                    "prefLabel" if variant is variants[0] and variant.is_confirmed else "altLabel"
                )
            yield f"skos:{role}", variant.text, language


def _unconfirmed(article: Article) -> str:
    _, *translated = article.languages.values()
    texts = [f"“{v.text}”" for variants in translated for v in variants if not v.is_confirmed]
    return f"{UNCONFIRMED_NOTE}: {', '.join(texts)}" if texts else ""
