"""From a translation memory to each term's translations."""

import csv
import random
import re
from functools import partial
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

import termloom
from termloom.cli.main import app
from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.errors import TermloomError
from termloom.methods.terms.options import ExtractOptions
from termloom.methods.terms.translations import links
from termloom.pipeline.extract import extract_terms, preprocessed
from termloom.pipeline.translate import translate
from termloom.sources import read_documents

MEMORY = Path(__file__).parents[2] / "examples/heat-pump-manual.tmx"
UNITS = re.findall(r'<seg>(.*)</seg></tuv>\n.*"de"><seg>(.*)</seg>', MEMORY.read_text("utf-8"))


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


def translated(units, target="de"):
    table = pl.DataFrame(units, ["en", target], orient="row")
    return termloom.extract(table, language="en", target=target)


def test_a_spreadsheet_has_columns_for_the_best_translation_and_the_others(tmp_path):
    file = tmp_path / "terms.csv"
    done = CliRunner().invoke(app, ["extract", str(MEMORY), "--target", "de", "-o", str(file)])
    assert done.exit_code == 0
    names = ["translation_de", "variants_de", "inconsistent"]
    lines = csv.DictReader(file.read_text("utf-8-sig").splitlines())
    found = {row["term"]: [row[name] for name in names] for row in lines}
    assert found["compressor"] == ["Verdichter", "Kompressor", "true"]
    assert found["condenser"] == ["Verflüssiger", "", "false"]
    assert found["warranty card"] == ["", "", "false"]


def test_a_headword_is_a_dictionary_form_that_the_text_may_lack():
    rows = translated([*UNITS, ("Check the heat exchangers.", "Prüfen Sie die Wärmeleitungen.")])
    ((found,),) = rows.filter(term="heat exchangers")["translations"]
    assert (found["term"], found["headword"]) == ("Wärmeleitungen", "Wärmeleitung")


def test_an_acronym_goes_with_the_translation_and_is_no_inconsistency():
    units = [
        ("The heat pump (HP) is quiet.", "Die Wärmepumpe (WP) ist leise."),
        ("The controller stops the HP.", "Der Regler stoppt die WP."),
        ("Check the HP once a year.", "Prüfen Sie die WP einmal im Jahr."),
    ]
    row = translated([*UNITS, *units]).filter(term="heat pump").row(0, named=True)
    assert [(each["term"], each["acronyms"]) for each in row["translations"]] == [
        ("Wärmepumpe", ["WP"])
    ]
    assert not row["inconsistent"]


def test_a_word_that_is_copied_as_code_is_no_translation():
    units = [
        (f"Run pumpctl {verb} --sensor", f"Starten Sie pumpctl {verb} --sensor")
        for verb in ("list", "read", "test", "reset")
    ]
    assert offered(translated([*UNITS, *units]))["sensor"] == ["Fühler"]


def test_a_repeated_unit_is_counted_but_is_no_more_evidence():
    slip = [("The controller starts the fan.", "Die Steuerung startet den Ventilator.")]
    row = translated(UNITS + slip * 20).filter(term="controller").row(0, named=True)
    counts = [(each["term"], each["frequency"]) for each in row["translations"]]
    assert counts == [("Regler", 8), ("Steuerung", 20)] and not row["inconsistent"]


def test_fuzzy_units_give_no_evidence(tmp_path):
    entries = [
        'msgid ""\nmsgstr "Language: de\\n"',
        *(f'msgid "{a}"\nmsgstr "{b}"' for a, b in UNITS),
    ]
    entries.append('#, fuzzy\nmsgid "Open the cover."\nmsgstr "Öffnen Sie das Ventil."')
    (tmp_path / "de.po").write_text("\n\n".join(entries), "utf-8")
    found = offered(termloom.extract(tmp_path, target="de"))
    assert (found["cover"], found["fuse"]) == ([], ["Sicherung"])


def test_a_language_without_spaces():
    things = {"compressor": "压缩机", "valve": "阀门", "filter": "过滤器", "sensor": "传感器"}
    frames = {
        "Check the {}.": "检查{}。",
        "The {} is broken.": "{}坏了。",
        "Replace the {}.": "更换{}。",
    }
    units = [(a.format(x), b.format(y)) for a, b in frames.items() for x, y in things.items()]
    found = offered(translated(units, "zh"))
    assert {term: found[term] for term in things} == {x: [y] for x, y in things.items()}


def test_a_unit_of_many_sentences_is_aligned_by_sentence():
    whole = [" ".join(side) for side in zip(*UNITS, strict=True)]
    assert offered(translated([whole]))["buffer tank"] == ["Pufferspeicher"]


@pytest.mark.parametrize(
    "unit",
    [("The pump.", "Und die?"), ("And that?", "Die Pumpe."), ("pump " * 300, "Pumpe " * 300)],
)
def test_units_with_nothing_to_align_give_no_translation(unit):
    assert not any(offered(translated([unit, ("The valve is open.", "")])).values())


@pytest.fixture
def manuals(tmp_path):
    """Two pairs of documents with a sentence missing, and on each side one that has no partner."""
    english, german = map(list, zip(*UNITS, strict=True))
    files = {
        "en/install_en.txt": english[:20],
        "de/Install.de-AT.md": german[:5] + german[6:20],
        "en/service.txt": english[20:26] + english[27:],
        "de/service.txt": german[20:],
        "en/warranty.txt": ["Keep the warranty card."],
        "de/preise.txt": ["Die Preise gelten ab Mai."],
    }
    for name, sentences in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(" ".join(sentences), "utf-8")
    return tmp_path


def test_translated_documents_are_paired_and_the_rest_are_named(manuals):
    with pytest.warns(UserWarning) as notes:
        found = offered(termloom.extract(manuals / "en", target="de", target_source=manuals / "de"))
    assert [str(note.message) for note in notes] == [
        "No translation was found for warranty.txt",
        "No original was found for preise.txt",
    ]
    assert found["buffer tank"] == ["Pufferspeicher"]
    assert found["circulation pump"] == ["Umwälzpumpe"]
    assert found["warranty card"] == []


def test_a_document_that_is_no_translation_is_named(manuals):
    story = (f"Gestern {'sehr ' * (n % 3) ** 6}lange gewandert." for n in range(30))
    (manuals / "de/service.txt").write_text(" ".join(story), "utf-8")
    with pytest.warns(UserWarning) as notes:
        found = offered(termloom.extract(manuals / "en", target="de", target_source=manuals / "de"))
    assert str(notes[-1].message) == "The translation does not match the original of service.txt"
    assert found["circulation pump"] == []


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (MEMORY, {"target": "fr"}, "no unit has a side in 'fr'; the files have de"),
        (MEMORY, {"target": "English"}, "both English; give the source's language"),
        (MEMORY, {"target": "xx"}, "target: choose from"),
        (MEMORY, {"target_source": MEMORY}, "target_source needs its language"),
        (["The heat pump is quiet."], {"target": "de"}, "the documents hold no translations"),
    ],
)
def test_a_mistake_is_named(source, options, message):
    with pytest.raises(TermloomError, match=message):
        termloom.extract(source, **options)


@pytest.fixture
def in_shards(manuals, monkeypatch):
    """Extracts from a table and from documents at once, in several shards."""
    monkeypatch.setattr(links, "SHARD_BYTES", 3_000)

    def run(engine, seed=0):
        units = random.Random(seed).sample(UNITS + UNITS[:5], len(UNITS) + 5)
        pl.DataFrame(units, ["en", "de"], orient="row").write_csv(manuals / "units.csv")
        sources = [str(manuals / name) for name in ("en", "units.csv")][:: -1 if seed else 1]
        options = ExtractOptions(target="de", target_source=str(manuals / "de"))
        result = extract_terms(partial(read_documents, sources), options, engine)
        rows = engine.collect(result.rows).select("term", "translations", "inconsistent")
        assert result.translated.terms > 40
        return rows.rows(), result.warnings

    return run


def test_batches_and_order_change_nothing(in_shards):
    assert in_shards(LocalEngine(300, 7), seed=1) == in_shards(LocalEngine())


def test_spark_gives_the_local_rows(in_shards, spark):
    from termloom.engines.spark import SparkEngine

    assert in_shards(SparkEngine(spark)) == in_shards(LocalEngine())
