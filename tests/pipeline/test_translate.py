"""From a translation memory to each term's translations."""

from functools import partial
from pathlib import Path

import polars as pl
import pytest

import termloom
from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.pipeline.extract import preprocessed
from termloom.pipeline.translate import translate
from termloom.sources import read_documents

MEMORY = Path(__file__).parents[2] / "examples/heat-pump-manual.tmx"


def offered(rows):
    """Each term's translations, by their commonest spellings."""
    found = rows.select("term", "translations").iter_rows()
    return {term: [each["term"] for each in translations] for term, translations in found}


@pytest.fixture(scope="module")
def rows():
    return termloom.extract(MEMORY, target="de")


def test_the_ranking_is_as_without_a_target(rows):
    assert rows.drop("translations", "inconsistent").equals(termloom.extract(MEMORY))


def test_a_translation_is_merged_over_inflection(rows):
    ((found,),) = rows.filter(term="heat pump")["translations"]
    assert found.pop("score") > 0.9
    assert found == {
        "term": "Wärmepumpe",
        "headword": "Wärmepumpe",
        "variants": ["Wärmepumpe", "Wärmepumpen"],
        "acronyms": [],
        "frequency": 6,
    }


@pytest.mark.parametrize(
    ("term", "translations"),
    [
        ("safety valve", ["Sicherheitsventil"]),
        ("oil", ["Öl"]),  # occurs once
        ("Modbus", ["Modbus"]),  # is the same in German
        ("warranty card", []),  # its unit has no translation
        ("heat", ["Wärme"]),  # is mostly part of "heat pump"
        ("pump", []),  # is always part of a longer term
    ],
)
def test_what_a_term_is_offered(rows, term, translations):
    assert offered(rows)[term] == translations


def test_only_two_real_translations_are_inconsistent(rows):
    assert offered(rows.filter("inconsistent")) == {"compressor": ["Verdichter", "Kompressor"]}


def test_the_other_direction():
    found = offered(termloom.extract(MEMORY, language="de", target="en"))
    assert (found["Wärmepumpe"], found["Kompressor"]) == (["heat pump"], ["compressor"])


def test_examples_mark_both_sides():
    read, engine = partial(read_documents, [str(MEMORY)]), LocalEngine()
    workspace = preprocessed(read, Options(target="de"), engine)
    result = translate(workspace)
    assert (result.units, result.inconsistent) == (39, 1)
    units, found = (engine.collect(workspace.load(name)) for name in ("units", "translations"))
    pairs = found.filter(key="compressor").explode("translations", "examples").explode("examples")
    start, end, first, last = map(pl.col, ("start", "end", "target_start", "target_end"))
    marked = (
        pairs.unnest("examples")
        .join(units, on="unit")
        .select(
            pl.col("translations").struct["term"],
            pl.col("text").str.slice(start, end - start),
            pl.col("translation").str.slice(first, last - first),
        )
    )
    assert sorted(marked.rows()) == [
        *[("Kompressor", "compressor", "Kompressor")] * 3,
        *[("Verdichter", "compressor", "Verdichter")] * 5,
    ]
