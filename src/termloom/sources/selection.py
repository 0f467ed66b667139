"""Choosing the corpus's documents from all that its files gave, for the command and the DAG."""

from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.sources.citations import citations_in, superseded
from termloom.sources.furniture import FEWEST_PAGES, without_furniture
from termloom.sources.identity import count_duplicates, documents_in, split_duplicates
from termloom.sources.other_languages import OtherLanguages, without_other_languages
from termloom.sources.summary import Outcome, SetAside, require_usable, set_aside_in, summarise


@dataclass(frozen=True)
class Parsed:
    """What files gave, each on its own. A refresh can reuse this for a file that is unchanged."""

    documents: nw.LazyFrame
    citations: nw.LazyFrame | None  # None if there is no PubMed XML
    outcomes: dict[str, Outcome]

    @classmethod
    def from_rows(cls, rows: nw.LazyFrame, engine: Engine) -> "Parsed":
        rows = engine.keep(rows)
        outcomes = summarise(rows, engine)
        has_citations = any(outcome.citations for outcome in outcomes.values())
        return cls(documents_in(rows), citations_in(rows) if has_citations else None, outcomes)

    @classmethod
    def combine(cls, parts: Sequence["Parsed"]) -> "Parsed":
        citations = [part.citations for part in parts if part.citations is not None]
        return cls(
            nw.concat([part.documents for part in parts]),
            nw.concat(citations) if citations else None,
            {name: outcome for part in parts for name, outcome in part.outcomes.items()},
        )


@dataclass(frozen=True)
class Reading:
    documents: nw.LazyFrame  # tables.DOCUMENTS
    files: int
    set_aside: list[SetAside]
    duplicates: int  # documents that repeat another's text; dropped only with `dedupe`
    empty: int  # files and cells with no text, which are no documents
    superseded: int  # PubMed records that a later one revised or deleted
    count: int  # of documents
    left_out: nw.LazyFrame | None  # the dropped passages, and the originals of edited ones
    empty_files: dict[str, int]
    other_languages: OtherLanguages | None
    characters: int  # of all that was read, including what was left out


def select_documents(
    parsed: Parsed,
    options: Options,
    engine: Engine,
    where: str,
    files: int = 0,
    faults: Sequence[tuple[str, str]] = (),
) -> Reading:
    """`where` names the input in an error. `faults` are those that belong to no file."""
    outcomes = [*parsed.outcomes.values(), Outcome(faults=list(faults))]
    require_usable(outcomes, options, where)
    documents, left_out, outdated_records = parsed.documents, [], 0
    count = sum(outcome.documents for outcome in outcomes)
    empty = sum(outcome.empty for outcome in outcomes)

    if parsed.citations is not None:
        outdated = engine.keep(superseded(parsed.citations))
        sizes = dict(engine.collect(outdated.group_by("empty").agg(nw.len())).iter_rows())
        count, empty = count - sizes.get(False, 0), empty - sizes.get(True, 0)
        if not count:
            raise TermloomError(f"update files delete every record in {where}; add the others")
        if outdated_records := sum(sizes.values()):
            left_out.append(documents.join(outdated.select("doc"), "doc", "semi"))
            documents = documents.join(outdated.select("doc"), "doc", "anti")

    if sum(outcome.web_pages for outcome in outcomes) >= FEWEST_PAGES:
        documents, originals, emptied = without_furniture(documents, engine)
        count, empty = count - emptied, empty + emptied
        if not count:
            raise TermloomError(f"the pages in {where} hold only navigation; add those with text")
        left_out.append(originals)

    other_languages = None
    if filtered := without_other_languages(documents, options, engine):
        documents, originals, other_languages = filtered
        left_out.append(originals)
        count -= other_languages.documents

    duplicates = count_duplicates(documents, engine) if count > 1 else 0
    if options.dedupe and duplicates:
        documents, copies = split_duplicates(documents)
        left_out.append(copies)
        count -= duplicates
    return Reading(
        documents,
        files,
        set_aside_in(outcomes),
        duplicates,
        empty,
        outdated_records,
        count,
        nw.concat(left_out) if left_out else None,
        {name: found.empty for name, found in sorted(parsed.outcomes.items()) if found.empty},
        other_languages,
        sum(outcome.characters for outcome in outcomes),
    )
