"""What is wrong in a batch of passages, or of translated units."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from termloom.glossary.checking.mentions import Mention, TermFinder
from termloom.glossary.checking.rules import Rule
from termloom.sources.markup import Markup

FINDINGS = pl.Schema(
    {
        "kind": pl.String,  # "deprecated" or "translation"
        "document": pl.String,
        "source": pl.String,
        "line": pl.Int64,
        "page": pl.Int64,
        "found": pl.String,
        "preferred": pl.String,
        "sentence": pl.String,
    }
)
# A finding before its place in the file is known. `start` counts characters of the passage.
UNPLACED = pl.Schema(
    {"doc": pl.Int64(), "part": pl.Int32(), "start": pl.Int32()}
    | {name: FINDINGS[name] for name in ("kind", "found", "preferred", "sentence")}
)
# In these languages an equivalent may stand inside a longer word, as in "Wärmepumpenanlage".
_COMPOUNDING = ("de", "nl", "zh", "ja")
_SHORTEST_PART = 4


def describe(finding: Mapping[str, Any]) -> str:
    found, preferred = finding["found"], finding["preferred"]
    if finding["kind"] == "translation":
        return f"“{found}” is not translated as “{preferred}”"
    return f"“{found}” is deprecated" + (f"; use “{preferred}”" if preferred else "")


def in_passages(terms: TermFinder, passages: pl.DataFrame) -> pl.DataFrame:
    """The uses of deprecated variants. Inline code is no prose, and is passed over."""
    found = (mention for mention in terms.mentions(passages["text"]) if mention.deprecated)
    places = passages.select("doc", "part", "markup").rows()
    rows = [
        (*places[m.row][:2], m.start, *_deprecated(m, terms.language.code))
        for m in found
        if not _in_code(m, places[m.row][2] or ())
    ]
    return pl.DataFrame(rows, UNPLACED, orient="row")


def in_units(source: TermFinder, target: TermFinder, units: pl.DataFrame) -> pl.DataFrame:
    """The terms that lack an approved equivalent, and the translations' deprecated variants."""
    code, rows = target.language.code, []
    places = units.select("doc", "part", "offset").rows()
    used: dict[int, set[int]] = defaultdict(set)  # the ids of each translation's rules
    translations = [text.casefold() for text in units["translation"]]
    for mention in target.mentions(units["translation"], all_terms=True, nested=True):
        if mention.deprecated:
            rows.append((*places[mention.row], *_deprecated(mention, code)))
            # An approved word inside a deprecated one does not count.
            translations[mention.row] = translations[mention.row].replace(
                mention.found.casefold(), " "
            )
        else:
            used[mention.row].update(map(id, mention.rules))

    def is_translated(rule: Rule, row: int) -> bool:
        parts = _compound_parts(rule, target)
        return id(rule) in used[row] or any(part in translations[row] for part in parts)

    for mention in source.mentions(units["text"], all_terms=True):
        senses = [rule for rule in mention.rules if rule.accepted and rule.approved(code)]
        if senses and not any(is_translated(rule, mention.row) for rule in senses):
            doc, part, offset = places[mention.row]
            fault = "translation", mention.found, senses[0].approved(code)[0], mention.sentence
            rows.append((doc, part, offset + mention.start, *fault))
            used[mention.row].add(id(senses[0]))  # a unit is reported once for each entry
    return pl.DataFrame(rows, UNPLACED, orient="row")


def _deprecated(mention: Mention, language: str) -> tuple[str, str, str | None, str]:
    preferred = next((text for rule in mention.rules for text in rule.approved(language)), None)
    return "deprecated", mention.found, preferred, mention.sentence


def _in_code(mention: Mention, markup: Iterable[Mapping[str, int]]) -> bool:
    return any(
        span["kind"] == Markup.CODE
        and span["start"] <= mention.start
        and mention.end <= span["end"]
        for span in markup
    )


def _compound_parts(rule: Rule, target: TermFinder) -> list[str]:
    language = target.language
    if language.code not in _COMPOUNDING:
        return []
    texts = rule.approved(language.code)
    return [text.casefold() for text in texts if len(text) >= _SHORTEST_PART or not language.spaced]
