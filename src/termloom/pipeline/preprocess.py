"""The stage that tags the documents, then merges variants and counts the table `candidates`."""

from dataclasses import dataclass, replace
from functools import partial

import narwhals as nw

from termloom import progress
from termloom.engines import count_rows
from termloom.errors import TermloomError
from termloom.methods.terms import ranking
from termloom.methods.terms.candidates.evidence import Evidence, default_min_frequency
from termloom.methods.terms.candidates.nesting import with_nesting
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.uses import Uses
from termloom.methods.terms.contexts import part_of_speech
from termloom.methods.terms.tables import TERMS
from termloom.pipeline.reference import load_reference
from termloom.pipeline.tagging import TaggingCache, tag_documents
from termloom.pipeline.word_lists import ReadLists
from termloom.pipeline.workspace import StageResult, Workspace
from termloom.text.languages import find_language

CANDIDATE_FIELDS = [name for name in TERMS if name not in ("rank", "score", "normalized")]
# Counting holds all the uses at once, which takes 1.9 GB for 5 million words.
_COUNTING_WEIGHT = 1.6


@dataclass(frozen=True)
class Preprocessed(TaggingCache, StageResult):
    NAME = "preprocess"

    documents: int
    words: int
    candidates: int
    shown: int  # the candidates that no option hides
    min_frequency: int
    default_min_frequency: int


def preprocess(
    workspace: Workspace, *, nesting: bool = True, examples: bool = True
) -> Preprocessed:
    """Tag and count. `nesting` also finds which candidates contain others.

    Term metrics need that. Keywords do not, and are quicker without it. Likewise, `examples` is
    needed only to choose example sentences.
    """
    base = workspace.earlier(Preprocessed)
    matcher = Matcher.from_options(workspace.options, workspace.result(ReadLists))
    matcher = replace(matcher, examples=examples)
    cache = tag_documents(workspace, matcher, None if workspace.full else base)

    progress.begin("Counting")
    count = partial(_count, cache, base, nesting)
    counted = workspace.perform(count, "count", weight=_COUNTING_WEIGHT, alone=True)
    if workspace.persistent and not counted.candidates:  # there would be nothing to publish
        raise TermloomError("the documents hold no candidate term; check the sources and filters")
    return workspace.record(counted)


def _count(
    cache: TaggingCache, base: Preprocessed | None, nesting: bool, workspace: Workspace
) -> Preprocessed:
    options, uses = workspace.options, _uses(workspace, cache)
    documents, words = uses.totals()
    # A corpus keeps the default minimum frequency of its first run. Otherwise the default would
    # rise as the corpus grows, and terms would vanish.
    default = base.default_min_frequency if base else default_min_frequency(words)
    min_frequency = options.min_frequency or default
    counts = uses.counts(find_language(options.language_code) if nesting else None, min_frequency)
    counts = with_nesting(counts, workspace.engine) if nesting else counts
    with workspace.saving("candidates", counts) as saved:
        candidates = count_rows(saved, workspace.engine)
        # Only a stored run has pages to show them on.
        shown = _serve(saved, min_frequency, workspace) if nesting and workspace.persistent else 0
    return Preprocessed(
        **vars(cache),
        documents=documents,
        words=words,
        candidates=candidates,
        shown=shown,
        min_frequency=min_frequency,
        default_min_frequency=default,
    )


def _serve(candidates: nw.LazyFrame, min_frequency: int, workspace: Workspace) -> int:
    """Store the candidates that no option hides, and return how many."""
    engine, lists = workspace.engine, workspace.result(ReadLists)
    shown = ranking.visible(candidates, workspace.options, lists, min_frequency, engine)
    rows = shown.select(*CANDIDATE_FIELDS, "containers", part_of_speech=part_of_speech())
    return workspace.serve("candidates", rows)


def load_evidence(workspace: Workspace, min_frequency: int = 1) -> Evidence:
    """What the stages up to this one have found, in the form that metrics take."""
    counted = workspace.result(Preprocessed)
    return Evidence(
        engine=workspace.engine,
        options=workspace.options,
        lists=workspace.result(ReadLists),
        uses=_uses(workspace, counted),
        candidates=workspace.load("candidates"),
        document_count=counted.documents,
        word_count=counted.words,
        reference=load_reference(workspace),
        min_frequency=min_frequency,
    )


def _uses(workspace: Workspace, cache: TaggingCache) -> Uses:
    occurrences = workspace.load("occurrences", *cache.segments)
    return Uses(workspace.engine, workspace.load("documents"), occurrences)
