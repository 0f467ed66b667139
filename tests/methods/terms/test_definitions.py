"""Definitions are found by their grammar or their layout, and quoted whole."""

import json
import re
from dataclasses import replace
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import termloom
from benchmarks.definitions import scored, whole_in_laws
from termloom.cli.main import app
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.definitions import define_terms
from termloom.pipeline.preprocess import preprocess
from termloom.store.definitions import found_definitions
from tests.stored_runs import Stored


def found(source, language="en", **options):
    """The best definition of each spelling, in lower case."""
    source = [source] if isinstance(source, str) else source
    rows = termloom.extract(source, language=language, definitions=True, **options)
    return {
        spelling.lower(): row["definitions"][0]["text"]
        for row in rows.to_dicts()
        for spelling in row["variants"]
        if row["definitions"]
    }


# The term is in braces, and its definition in square brackets.
SENTENCES = {
    "en": [
        "A {check valve} is [a device that lets a fluid flow in one direction].",
        "{Enzymes} are [proteins that speed up reactions in living cells].",
        "The term {cavitation} refers to [the formation of bubbles in a liquid].",
        "[The loss of water through the leaves of a plant] is called {transpiration}.",
        "{Heart failure} (HF) is defined as [the inability of the heart to pump enough blood].",
        "Engineers define {torque} as [the force that turns a shaft around its axis].",
        "The {impeller}, [a rotor that pushes the liquid outwards], is made of steel.",
        "Ships carry {ballast}, that is, [a heavy material that keeps the hull stable].",
    ],
    "fr": [
        "Une {éolienne} est [une machine qui transforme le vent en électricité].",
        "On appelle {cavitation} [la formation de bulles dans un liquide].",
        "Par {couple moteur}, on entend [la force qui fait tourner un arbre].",
        "[La perte d'eau par les feuilles d'une plante] est appelée {transpiration}.",
    ],
    "de": [
        "Ein {Rückschlagventil} ist [ein Bauteil, das die Strömung in einer Richtung sperrt].",
        "Unter {Kavitation} versteht man [die Bildung von Blasen in einer Flüssigkeit].",
        "Als {Drehmoment} wird [die Wirkung einer Kraft auf eine Welle] bezeichnet.",
        "[Die Abgabe von Wasser durch die Blätter] wird als {Transpiration} bezeichnet.",
        "[Den Übergang eines Gases in eine Flüssigkeit] nennt man {Kondensation}.",
    ],
    "nl": [
        "Een {terugslagklep} is [een onderdeel dat de stroming in één richting blokkeert].",
        "Onder {cavitatie} wordt verstaan [de vorming van bellen in een vloeistof].",
        "[De afgifte van water door de bladeren] wordt {transpiratie} genoemd.",
    ],
    "es": [
        "Un {aerogenerador} es [una máquina que convierte el viento en electricidad].",
        "Se entiende por {cavitación} [la formación de burbujas en un líquido].",
        "[La pérdida de agua por las hojas de una planta] se denomina {transpiración}.",
        "La {viscosidad} se define como [la resistencia de un fluido a la deformación].",
    ],
}
LISTS = {
    "en": [
        "For the purposes of this Act:\n\n"
        "(1) ‘{waste holder}’ means [the producer of waste; a dealer too. No carrier];\n\n"
        "(2) ‘{recovery}’ of waste means [any of these:\n\n(a) reuse;\n\n(b) recycling, or"
        "\n\n(c) composting];\n\n(3) ‘{broker}’ means [any firm that arranges disposal].\n\n"
        "Article 4\n\nMember States shall keep a register.",
        "(1) ‘{data concerning health}’ means [any record of a person's illnesses].",
        '1.1 "{Affiliate}" shall mean [a firm that controls a party. Votes decide].\n\n'
        '1.2 "{Licensed Product}" or "{Product}" means [the goods in Schedule A].',
        "Term\tDefinition\n{Gasket}\t[Seal between two flanges]\n{Bearing}\t[Support of a shaft]\n",
    ],
    "fr": [
        "On entend par:\n\n1° « {déchet} » : [toute substance dont le détenteur se défait] ;\n\n"
        "2° « {collecte} », [le ramassage, y compris:\n\na) leur tri;\n\nb) leur stockage].",
    ],
    "de": [
        "§ 3 Begriffsbestimmungen\n\nIm Sinne dieses Gesetzes ist\n\n"
        "1. {Erzeuger} [jede Person, durch deren Tätigkeit Abfälle anfallen],\n\n"
        "2. {Entsorger} [jede Person, die für die Entsorgung sorgt].",
        "(1) Es bezeichnet\n\n1. „{Sammlung}“ [das Einsammeln von Abfällen];\n\n"
        "2. „{Deponie}“\n\n[a) eine Anlage zur Ablagerung oder\n\nb) ein Lager].",
    ],
    "nl": [
        "In deze wet wordt verstaan onder:\n\na. {afvalstof}: [stof die men weggooit];"
        "\n\nb. {inzameling}: [het verzamelen, waaronder:\n\n1°. sorteren;\n\n2°. opslaan];"
        "\n\nc. {makelaar}: [onderneming die de verwijdering regelt].",
    ],
    "es": [
        "A efectos de esta ley se entenderá por:\n\na) «{Residuo}»: [cualquier sustancia que su "
        "poseedor deseche].\n\n"
        "b) «{Recogida}»: [el acopio de residuos. Incluye su clasificación].",
    ],
}


@pytest.mark.parametrize(
    ("language", "marked"),
    [(code, text) for cases in (SENTENCES, LISTS) for code in cases for text in cases[code]],
)
def test_a_definition_is_quoted_whole(language, marked):
    terms = re.findall(r"(?s)\{(.*?)\}(?=.*?\[(.*?)\])|\[(.*?)\](?=[^[]*\{(.*?)\}[^[]*$)", marked)
    expected = {(a or d).lower(): " ".join((b or c).split()) for a, b, c, d in terms}
    text = re.sub(r"[][{}]", "", marked)
    definitions = found(text, language)
    assert definitions.items() >= expected.items()
    assert set(definitions.values()) == set(expected.values())


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "This pump is a bargain. The valve is not a toy. Is a rotor a wheel that turns?"),
        ("en", "The valve is closed by a spring. In cold climates, the pump needs a heater."),
        ("en", "Rhinoscleroma: a report of two cases that relapsed.\n\nNote: the seal may leak."),
        ("en", "We sell pumps, valves, the seals that fit them, and a range of hoses."),
        ("de", "Die Messwerte sind der zuständigen Behörde zu melden."),
        ("de", "Der Betreiber, der eine Anlage errichtet, muss sie warten."),
        ("fr", "Le rapport contient, le cas échéant, les coordonnées du délégué qui le signe."),
    ],
)
def test_other_sentences_define_nothing(language, text):
    assert found(text, language) == {}


def test_a_definition_list_and_a_definition_by_acronym(tmp_path):
    (tmp_path / "a.html").write_text(
        "<h2>Glossary</h2><dl><dt>Gasket</dt><dd>Seals the gap between flanges.</dd></dl>"
        "<h2>Use</h2><p>Check the pressure relief valve (PRV) daily. "
        "A PRV is a device that opens when the pressure is too high.</p>"
    )
    assert found(tmp_path) == {
        "gasket": "Seals the gap between flanges",
        "pressure relief valve": "a device that opens when the pressure is too high",
    }


TEXTS = {
    "b": "A check valve is a device that lets a fluid flow in one direction. The pump is loud.",
    "a": "A check valve is a device that lets a fluid flow in one direction. The pump is loud.",
    "c": "A valve that closes by itself against backflow is called a check valve.",
}


def test_the_same_on_spark_and_in_any_order(spark):
    frame = spark.createDataFrame(list(TEXTS.items())[::-1], ["id", "text"])
    on_spark = termloom.extract(frame, definitions=True).select("key", "definitions").toArrow()
    local = termloom.extract(TEXTS, definitions=True).select("key", "definitions").to_dicts()
    for row in (*local, *(rows := on_spark.to_pylist())):
        for each in row["definitions"]:
            del each["source"]
    assert rows == local
    defined = {row["key"]: [each["document"] for each in row["definitions"]] for row in local}
    assert (sorted(defined["check valve"]), defined["pump"]) == (["a", "c"], [])


def test_a_refresh_on_spark_stores_what_extract_gives(spark, mongo_uri, tmp_path):
    from termloom.spark_jobs.engine import LakeEngine

    stored = Stored(mongo_uri, tmp_path)
    run = stored.refreshed("r1", TEXTS.values(), metrics=["frequency"])
    again = stored.start("r2", sources=run.corpus.sources, language="en")
    ingest_changes(replace(again, full=True))
    preprocess(again)
    assert define_terms(again.on(LakeEngine(spark))).terms == 1
    with stored.database() as database:
        local, on_spark = (found_definitions(database, id, ["check valve"]) for id in ("r1", "r2"))
    assert on_spark == local
    assert len(local[0]) == 2


def test_a_pdf_gives_the_page(tmp_path):
    from fpdf import FPDF

    pdf = FPDF()
    pdf.set_font("helvetica")
    for text in ("The pump is loud when it starts in the morning.", TEXTS["c"]):
        pdf.add_page()
        pdf.cell(text=text)
    pdf.output(tmp_path / "a.pdf")
    (found,) = termloom.extract(tmp_path, definitions=True)["definitions"].explode().drop_nulls()
    assert (found["document"], found["page"]) == ("a.pdf", 2)


def test_the_command_gives_flat_columns_and_termbases(tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS["a"])
    arguments = ["extract", str(tmp_path), "--definitions", "--format"]
    rows = map(json.loads, CliRunner().invoke(app, [*arguments, "jsonl"]).stdout.splitlines())
    ((definition,),) = (row["definitions"] for row in rows if row["definitions"])
    assert definition["sentence"] == TEXTS["a"].removesuffix(" The pump is loud.")
    assert f"{definition['text']},a.txt" in CliRunner().invoke(app, [*arguments, "csv"]).stdout
    assert "Found in the text: a.txt" in CliRunner().invoke(app, [*arguments, "tbx"]).stdout


def test_another_language_says_that_it_has_none():
    with pytest.warns(UserWarning, match="definitions are found only in"):
        assert found("热泵是一种机器。", "zh") == {}


PIECES = [
    "valve",
    "is a",
    "means",
    "called",
    "“",
    "”",
    "(a)",
    "1.",
    ":",
    ";",
    ",",
    ".",
    "\n\n",
    "(",
]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from([*PIECES, "the seal that holds"]), max_size=25), max_size=30)
)
def test_a_definition_is_never_composed(documents):
    texts = {str(number): " ".join(["Valve", *words]) for number, words in enumerate(documents)}
    rows = termloom.extract(texts | TEXTS, language="en", definitions=True)
    for each in rows["definitions"].explode().drop_nulls():
        assert each["text"] in each["sentence"]
        assert each["sentence"] in " ".join((texts | TEXTS)[each["document"]].split())


def test_most_terms_of_two_laws_get_their_whole_definition(shared_data):
    assert min(whole_in_laws(shared_data).values()) >= 0.9


def test_quality_on_textbooks(shared_data):
    figures = [scored(folder) for folder in (shared_data / "definitions").iterdir()]
    assert mean(each["precision"] for each in figures) >= 0.65
    assert mean(each["f1"] for each in figures) >= 0.41
