"""Every reader, metric, language and export, small and large, by command and by library.

A command is a whole process, and a call is made in this one once it is warm. Each time comes with
its ratio to the first row of its table.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import termloom
from benchmarks.harness import TERMLOOM, abstracts, measure, print_table
from benchmarks.inputs import TREEBANKS, UNSPACED, in_every_format, in_language
from termloom.engines.local import LocalEngine
from termloom.glossary import Heading, row_formats
from termloom.glossary.extracted_glossary import ExtractedGlossary
from termloom.glossary.writing import write_glossary, write_table
from termloom.methods.collocations import COLLOCATION_METRICS
from termloom.methods.keywords import KEYWORD_METRICS
from termloom.methods.terms.metrics import METRICS
from termloom.methods.terms.options import ExtractOptions
from termloom.pipeline.extract import extract_terms
from termloom.sources import read_documents

ABSTRACT_WORDS = 200
ROW_FORMATS = ("jsonl", "table", "csv", "tsv", "xlsx")
GLOSSARY_FORMATS = ("tbx", "martif", "skos")


def main(data, sizes=(20, 2_000)):
    with TemporaryDirectory() as scratch:
        small, large = (_cases(data, size, Path(scratch) / str(size)) for size in sizes)
        header = [f"{way}, {size:,} abstracts" for size in sizes for way in ("Command", "Call")]
        for title, cases in small.items():
            _seconds(*next(iter(cases.values())), calls=1)  # or the baseline alone would run cold
            times = {
                name: [*_seconds(*case, calls=3), *_seconds(*large[title][name], calls=1)]
                for name, case in cases.items()
            }
            baseline = next(iter(times.values()))
            rows = [[name, *map(_cell, own, baseline)] for name, own in times.items()]
            print_table([title, *header], rows)


def _cases(data, size, folder):
    """For each table and each of its rows, a command's arguments and the same job as a call."""
    folder.mkdir()
    files = in_every_format(abstracts(data, size), folder)
    source, words = files["jsonl"], size * ABSTRACT_WORDS

    def language(code):
        return _job(
            "extract", in_language(data, code, words, folder / f"{code}.jsonl"), language=code
        )

    def metrics(command, names):
        return {name: _job(command, source, metric=name) for name in names}

    return {
        "Reader": {name: _job("extract", path) for name, path in files.items()},
        "Term metric": metrics("extract", ["frequency", *METRICS]),
        "Keyword metric": metrics("keywords", ["rake", *KEYWORD_METRICS]),
        "Collocation metric": metrics("collocations", ["frequency", *COLLOCATION_METRICS]),
        "Language, equal words": {code: language(code) for code in [*TREEBANKS, *UNSPACED]},
        "Export of all terms": {
            name: _export(source, name, folder / "terms") for name in ROW_FORMATS + GLOSSARY_FORMATS
        },
    }


def _job(command, path, **options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    call = partial(getattr(termloom, command), path, **options)
    return [command, path, *flags, "--format=jsonl"], call


def _export(source, format, output):
    def call():
        engine = LocalEngine()
        result = extract_terms(partial(read_documents, [str(source)]), ExtractOptions(), engine)
        rows = engine.collect(result.rows)
        with output.open("wb") as file:
            glossary = ExtractedGlossary.of(result.evidence, rows)
            if format == "xlsx":
                write_table(glossary.sheet(workbook=True), format, file)
            elif format in ROW_FORMATS:
                row_formats.write_rows(rows, format, file)
            else:
                articles = glossary.articles(contexts=1)
                write_glossary(articles, Heading("abstracts", "en"), format, file)

    return ["extract", source, "--format", format, "--output", output], call


def _seconds(arguments, call, calls):
    """The small input comes first and is called several times, which warms the large one too."""
    return measure([*TERMLOOM, *arguments]).seconds, min(repeat(call, number=1, repeat=calls))


def _cell(seconds, baseline):
    return f"{seconds:.2f} s ({seconds / baseline:.1f}×)"
