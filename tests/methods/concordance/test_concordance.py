"""`termloom concordance`, and the library's function."""

import json
from functools import partial

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import termloom
from termloom.cli.main import app
from termloom.engines.local import LocalEngine
from termloom.methods.concordance.options import ConcordanceOptions
from termloom.pipeline.concordance import find_lines
from termloom.sources import documents_from_texts
from tests.engines.test_parity import random_texts

HEARTS = [
    "Heart failure (HF) is common. Severe HF kills.",
    "Most heart failures are chronic, and acute heart-failure is rare.",
]


def matches(term, texts, **options):
    return termloom.concordance(term, texts, **options)["match"].to_list()


def lines(term, texts, engine, **options):
    options = ConcordanceOptions(term=term, **options)
    return engine.collect(find_lines(partial(documents_from_texts, texts), options, engine).rows)


def assert_lines_agree(row, found):
    assert (len(found), found["document"].n_unique()) == (row["frequency"], row["documents"]), row


@pytest.mark.parametrize("seed", range(2))
def test_every_term_has_as_many_lines_as_its_frequency(seed):
    texts = random_texts(seed, 12)
    texts.append(texts[0])
    rows = termloom.extract(texts)
    abbreviated = rows.filter(pl.col("acronyms").list.len() > 0)
    for row in pl.concat([abbreviated, rows.sample(10, seed=seed)]).to_dicts():
        assert_lines_agree(row, lines(row["term"], texts, LocalEngine()))


def test_spark_gives_the_same_lines(spark):
    from termloom.engines.spark import SparkEngine

    texts = random_texts(3, 20)
    row = termloom.extract(texts).filter(pl.col("acronyms").list.len() > 0).row(0, named=True)
    found = lines(row["term"], texts, SparkEngine(spark), sort="left")
    assert_lines_agree(row, found)
    assert_frame_equal(found, lines(row["term"], texts, LocalEngine(400, 100), sort="left"))


@pytest.mark.parametrize("term", ["heart failure", "Heart Failures", "HF"])
def test_a_term_is_found_in_all_its_spellings_and_by_its_acronym(term):
    assert matches(term, HEARTS) == ["Heart failure", "HF", "HF", "heart failures", "heart-failure"]


def test_phrase_finds_the_words_alone():
    assert matches("HF", HEARTS, phrase=True) == ["HF", "HF"]


@pytest.mark.parametrize(
    ("language", "phrase", "text", "expected"),
    [
        ("en", "in the child", "In the children, not in a child.", ["In the children"]),
        ("en", "carry out", "We carried out tests. She carries outlines.", ["carried out"]),
        (
            "en",
            "the setup",
            "The set-up is set up as the setups were.",
            ["The set-up", "the setups"],
        ),
        ("en", "of St. John", "The feast of St. John is near.", ["of St. John"]),
        ("de", "in altem Haus", "Wir wohnen in alten Häusern.", ["in alten Häusern"]),
        ("de", "unbefugtes Lesen", "Das unbefugte Lesen ist verboten.", ["unbefugte Lesen"]),
        ("fr", "aux cheval blanc", "Il parle aux chevaux blancs.", ["aux chevaux blancs"]),
        ("es", "con luz roja", "Un coche con luces rojas pasa.", ["con luces rojas"]),
        ("nl", "met groot huis", "Een straat met grote huizen.", ["met grote huizen"]),
        ("zh", "的叶片很长", "风力发电机组的葉片很长。", ["的葉片很长"]),
        ("ja", "コンピュータを使う", "私はコンピューターを使った。", ["コンピューターを使っ"]),
    ],
)
def test_any_phrase_is_found_in_any_inflection(language, phrase, text, expected):
    assert matches(phrase, [text], language=language) == expected


@pytest.mark.parametrize(
    "phrase", ["failure is common. Severe lung", "(", "'s", ".*", "rare Heart"]
)
def test_signs_in_a_phrase_are_only_text(phrase):
    assert matches(phrase, HEARTS) == (["("] if phrase == "(" else [])


def test_lines_are_sorted_by_the_nearest_words():
    texts = ["A big pump hums.", "The Big pump, alas, leaks.", "An élite pump Buzzes.", "Pump"]

    def documents(order):
        return "".join(termloom.concordance("pump", texts, sort=order)["document"])

    assert [documents(order) for order in ("position", "left", "right")] == ["1234", "1234", "2314"]
    assert (
        termloom.concordance("pump", texts[::-1], sort="left")["document"].str.join().item()
        == "4321"
    )


def test_a_line_holds_whole_words_of_its_own_paragraph():
    text = f"Before.\n\n{'Seventeen ' * 30}and a rotor turns.\n\nAfter."
    (line,) = termloom.concordance("rotor", [text]).to_dicts()
    assert (line["left"], line["right"]) == ("Seventeen " * 9 + "and a ", " turns.")


def test_each_line_has_the_translation_of_its_own_sentence(tmp_path):
    texts = {
        "en/a.txt": "The pump is old. It was built in 1950 in Berlin. The new pumps have 3 valves.",
        "de/a.txt": "Die Pumpe ist alt. Sie wurde 1950 in Berlin gebaut. Neue haben 3 Ventile.",
        "en/b.txt": "This pump has no translation.",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.warns(UserWarning, match="No translation was found for b.txt"):
        found = termloom.concordance(
            "pump", tmp_path / "en", target="de", target_source=tmp_path / "de"
        )
    assert list(found["translation"]) == ["Die Pumpe ist alt.", "Neue haben 3 Ventile.", None]


def test_the_command_gives_sources_and_pages(tmp_path):
    from fpdf import FPDF

    pdf = FPDF()
    pdf.set_font("helvetica")
    for text in ("The tower is tall.", "A control unit helps us control the rotor."):
        pdf.add_page()
        pdf.write(text=text)
    pdf.output(tmp_path / "a.pdf")
    run = partial(CliRunner().invoke, app)
    done = run(["concordance", "control", str(tmp_path), "--format", "jsonl"])
    assert json.loads(done.stdout) == {
        "document": "a.pdf",
        "source": "a.pdf",
        "page": 2,
        "left": "A ",
        "match": "control",
        "right": " unit helps us control the rotor.",
    }
    assert "1 more not counted as the term" in done.stderr
    table = run(["concordance", "control", str(tmp_path), "--phrase"]).stdout.splitlines()[1:]
    assert len({line.index("[control]") for line in table}) == 1
    assert [line[:10] for line in table] == ["a.pdf p. 2"] * 2
    assert "never use “nacelle”" in str(run(["concordance", "nacelle", str(tmp_path)]).exception)


@pytest.mark.parametrize("name", ["lines.txt", "lines.csv", "lines.jsonl"])
def test_lines_saved_among_the_documents_are_not_read_again(name, tmp_path):
    (tmp_path / "a.txt").write_text(HEARTS[0])
    CliRunner().invoke(app, ["concordance", "HF", str(tmp_path), "-o", str(tmp_path / name)])
    with pytest.warns(UserWarning, match="Termloom wrote it"):
        assert len(matches("HF", tmp_path)) == 3


@pytest.mark.parametrize(
    ("term", "options", "message"),
    [(" ", {}, "empty"), ("a", {"sort": "up"}, "sort"), ("a", {"min_words": 2}, "no effect")],
)
def test_mistakes_are_named(term, options, message):
    with pytest.raises(termloom.UsageError, match=message):
        termloom.concordance(term, HEARTS, **options)
