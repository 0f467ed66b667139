"""The loop that grows a corpus: what `termloom bootcat` and its DAG run."""

import json
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from termloom.bootcat import report
from termloom.bootcat.addresses import PRIVATE
from termloom.bootcat.collecting import collect
from termloom.bootcat.project import Project, Row, struck_seeds
from termloom.bootcat.providers import Provider, choose_provider
from termloom.bootcat.seeds import everyday_words, top_terms
from termloom.bootcat.settings import Growth
from termloom.engines.local import LocalEngine
from termloom.errors import TermloomError, UsageError
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.pipeline.extract import preprocessed
from termloom.pipeline.preprocess import load_evidence
from termloom.pipeline.word_lists import read_word_lists
from termloom.sources import read_documents
from termloom.text.unspaced import analyser

# These settings define the corpus, so they cannot change after the first round.
_FIXED = ("seeds", "everyday", "urls", "language")


def settings_for(project: Project, given: dict[str, Any]) -> Growth:
    """The project's settings, with these changes."""
    stored = project.growth
    values = stored.model_dump(mode="json") if stored else {}
    if stored and given.get("provider", stored.provider) != stored.provider:
        values["search_url"] = None  # one provider's key must not go to another's address
    growth = Growth.parse(values | given)
    # Load the language's tools now, so that a missing one is reported before any fetching.
    language = Matcher.from_options(growth.options, read_word_lists(growth.options)).language
    if not language.spaced:
        analyser(language)
    return growth


def prepare(project: Project, growth: Growth) -> None:
    """Create the project, or change its settings."""
    project.create()
    with project.running():
        stored, rounds = project.growth, project.rounds()
        changed = [name for name in _FIXED if getattr(stored, name, None) != getattr(growth, name)]
        if changed and len(rounds) > 1:
            raise UsageError(
                f"{project.name} was begun with other {changed[0]} settings; "
                "leave them out to resume it, or choose another name"
            )
        if changed or not rounds:
            seeds = _everyday(growth, 1) if growth.everyday else list(growth.seeds)
            project.write_seeds(1, seeds)
            with project.changing() as database:
                for table in ("rounds", "queries", "pages"):
                    database.execute(f"DELETE FROM {table}")
                database.execute(
                    "INSERT INTO rounds (number, proposed, approved) VALUES (1, ?, 1)",
                    [json.dumps(seeds)],
                )
        project.save_growth(growth)


def grow(project: Project, growth: Growth) -> Iterator[int]:
    """Run rounds until the corpus is grown or seeds await review. Yields each one's number."""
    provider = None
    with project.running(), project.recording_attempt():
        while upcoming := report.next_round(growth, project.rounds()):
            if report.awaits_review(growth, upcoming):
                return
            provider = provider or choose_provider(growth)
            _run_round(project, provider, upcoming)
            yield upcoming["number"]


def _run_round(project: Project, provider: Provider, row: Row) -> None:
    growth, number, seeds = provider.growth, row["number"], row["seeds"]
    if seeds is None:
        seeds = project.read_seeds(number)
        if not seeds and not growth.urls:
            raise TermloomError(
                f"round {number} has no seeds; add some to {project.seeds_file(number)}"
            )
        project.change("UPDATE rounds SET seeds = ? WHERE number = ?", seeds, number)
    collect(project, provider, number, seeds)
    if not project.documents.exists():
        raise _nothing_kept(project)

    read = partial(read_documents, [str(project.documents)])
    evidence = load_evidence(preprocessed(read, growth.options, LocalEngine()))
    terms = top_terms(evidence, growth.terms, struck_seeds(project.rounds()))
    found = [term["term"] for term in terms] or seeds
    proposed = _everyday(growth, number + 1) if growth.everyday else found
    project.write_seeds(number + 1, proposed)
    with project.changing() as database:
        database.execute(
            "UPDATE rounds SET terms = ?, documents = ?, words = ? WHERE number = ?",
            [json.dumps(terms), evidence.document_count, evidence.word_count, number],
        )
        database.execute(
            "INSERT INTO rounds (number, proposed) VALUES (?, ?)",
            [number + 1, json.dumps(proposed)],
        )


def _everyday(growth: Growth, number: int) -> list[str]:
    chance = random.Random(f"{growth.random_seed} everyday {number}")
    return everyday_words(growth.language, growth.terms, chance)


def _nothing_kept(project: Project) -> TermloomError:
    """The error for a first round that kept no page. The round is reset, so it can run again."""
    counts = report.outcomes(project, 1)
    with project.changing() as database:
        database.execute("DELETE FROM queries")
        database.execute("DELETE FROM pages")
        database.execute("UPDATE rounds SET seeds = NULL")
    if not counts:
        return TermloomError(
            "the searches found nothing; give commoner seeds or a lower --tuple-size"
        )
    remedy = {
        PRIVATE: "allow a network that you trust with --allow-network",
        "another language": "check --language",
    }.get(next(iter(counts)), "check the seeds and the network")
    return TermloomError(f"no page could be kept ({report.losses(counts)}); {remedy}")
