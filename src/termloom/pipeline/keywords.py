"""One whole run of keywords, with no lake and no MongoDB: what the command and the library run."""

from dataclasses import dataclass

import narwhals as nw

from termloom import progress
from termloom.engines import Engine
from termloom.methods.keywords import scopes
from termloom.methods.keywords.job import Job
from termloom.methods.keywords.options import KeywordOptions
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.pipeline.extract import Reader
from termloom.pipeline.reference import load_reference
from termloom.pipeline.tagging import confirm_language, tagged_evidence
from termloom.sources import Reading


@dataclass(frozen=True)
class Keywords:
    rows: nw.LazyFrame
    reading: Reading
    documents: int

    def warnings(self) -> list[str]:
        return [str(file) for file in self.reading.set_aside]


def find_keywords(read: Reader, options: KeywordOptions, engine: Engine) -> Keywords:
    reading = read(options, engine)
    # The user's stop list is all that RAKE and entropy need to know of a language.
    if options.metric == "termhood" or options.stopwords is None:
        confirm_language(reading.documents, options, engine)

    def evidence() -> Evidence:
        gathered = tagged_evidence(
            reading.documents, Matcher.from_options(options), options, engine
        )
        # Keywords have no use for nesting.
        gathered.candidates = engine.keep(gathered.counts())
        load_reference(gathered)
        progress.begin("Scoring")
        return gathered

    progress.begin("Scoring")
    job = Job(engine, options, reading.documents, evidence)
    if options.scope == "document":
        rows = _of_documents(job)
    else:
        rank = scopes.corpus_keywords if options.scope == "corpus" else scopes.merged_keywords
        rows = rank(job).sort("category", "rank")
    documents = engine.collect(reading.documents.select(nw.col("doc").n_unique())).item()
    return Keywords(rows, reading, documents)


def _of_documents(job: Job) -> nw.LazyFrame:
    rows = job.engine.keep(scopes.document_keywords(job))
    columns = ["document", "rank", "keyword", "score"]
    if len(job.options.text_column) > 1:
        columns.insert(1, "category")
    if job.engine.collect(rows.select(nw.col("url").count())).item():
        columns.append("url")
    return rows.sort(scopes.ORDER).select(columns)
