"""`termloom check` finds every planted fault, and nothing else."""

import csv
import json
from functools import partial

import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import termloom
from termloom.cli.main import app
from termloom.engines.local import LocalEngine
from termloom.pipeline.glossary_check import find_breaches
from termloom.services.glossaries import prepare_check
from termloom.sources import read_documents

# For each language: entries as (preferred, deprecated), and a text with each fault in brackets.
PLANTED = {
    "en": (
        [("primary node", "master"), ("master boot record", ""), ("allowlist", "whitelist")],
        "The [masters] keep a [whitelist].\nTwo master boot records were mastered.\n\n"
        "A [whitelist]-based filter asks the [Master]'s mastermind for an allowlist.",
    ),
    "de": (
        [("Mobiltelefon", "Handy"), ("Krankenhaus", "Siechenhaus"), ("Handy am Steuer", "")],
        "Die [Handys] liegen in den [Siechenhäusern].\n\nDas Handy am Steuer ist verboten, "
        "das Mobiltelefon im Krankenhaus nicht.\n\nDer Akku des [Handys] ist leer.",
    ),
    "fr": (
        [("courriel", "mail"), ("revue spécialisée", "journal technique"), ("mail piéton", "")],
        "Les [mails] citent des [journaux techniques].\n\nLe maillot est sur le mail piéton, "
        "et le courriel parle d'un journal.\n\nL'envoi d'un [mail] suffit.",
    ),
    "es": (
        [("ordenador", "computador"), ("luz piloto", "luz testigo"), ("computador de vuelo", "")],
        "Los [computadores] tienen [luces testigo].\n\nLos computadores de vuelo y la "
        "computación usan un ordenador.\n\nUna luz no es un [computador].",
    ),
    "nl": (
        [("ziekenhuis", "gasthuis"), ("beeldscherm", "monitor"), ("monitor van de zorg", "")],
        "De [gasthuizen] kopen [monitoren].\n\nDe monitor van de zorg staat op het beeldscherm "
        "van een gast.\n\nHet [gasthuis] is oud.",
    ),
    "zh": (
        [("计算机", "电脑"), ("激光", "镭射"), ("电脑病毒", "")],
        "这台[电脑]很快。\n\n电脑病毒会破坏计算机。\n\n他用[電腦]控制[镭射]。",
    ),
    "ja": (
        [("サーバー", "サーバ"), ("電子メール", "メール"), ("利用者", "ユーザー")],
        "[ユーザー]は[サーバ]に接続します。\n\n電子メールはサーバーに届きます。\n\n[メール]を送ります。",
    ),
}


@pytest.fixture
def glossary(tmp_path):
    def write(rows, header=("term", "deprecated")):
        with (path := tmp_path / "glossary.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    return write


def unmarked(text):
    return text.replace("[", "").replace("]", "")


def planted(text):
    lines = enumerate(text.split("\n"), 1)
    return [(n, piece.partition("]")[0]) for n, line in lines for piece in line.split("[")[1:]]


@pytest.mark.parametrize("language", PLANTED)
def test_every_planted_fault_is_found_on_its_line(language, glossary, tmp_path):
    entries, text = PLANTED[language]
    (tmp_path / "a.txt").write_text(unmarked(text), "utf-8")
    found = termloom.check(tmp_path / "a.txt", glossary=glossary(entries), language=language)
    assert found.select("line", "found").rows() == planted(text)
    assert set(found["preferred"]) <= {preferred for preferred, wrong in entries if wrong}


@pytest.mark.parametrize(
    ("preferred", "deprecated", "text"),
    [
        ("email", "e-mail", "Send [e-mails], not emails. [E-mail] is old. Email is new."),
        ("color", "colour", "The colors and [colours] of [Colour] Inc."),
        ("healthcare", "health care", "Good [health\ncare] is good healthcare."),
        ("index", "indices", "An index, two indexes and three [indices]."),
        ("Internet", "internet", "The [internet] is the Internet. Internet access is good."),
        ("internet", "Internet", "Internet use is up. The [Internet] is.\n\nUsing the Internet"),
        ("GitHub", "Github", "[Github] is GitHub, not [github].\n\nUSING GITHUB WITH TEAMS"),
        ("PDF", "pdf", "A PDF, two PDFs and a [pdf]."),
        ("megawatt", "MW", "It gives 3 [MW] and not 3 mW."),
        ("computing", "IT", "It is in [IT], and it works."),
        ("sign-in", "login", "We log in at the [log-in] or [logins]."),
        (
            "allowlist",
            "whitelist",
            "See https://a.example/the-whitelist-page or whitelist.txt now.",
        ),
        (
            "heat pump",
            "heat engine; engine",
            "The [heat engine] is an [engine]. Heat. [Engines] go.",
        ),
    ],
)
def test_spellings_that_share_a_key_are_told_apart(preferred, deprecated, text, glossary):
    found = termloom.check([unmarked(text)], glossary=glossary([(preferred, deprecated)]))
    assert found["found"].to_list() == [fault for _, fault in planted(text.replace("\n", " "))]


def test_a_verb_is_found_conjugated(glossary):
    rows = [("stop", "abort", "verb"), ("primary", "master", "noun")]
    path = glossary(rows, ("term", "deprecated", "part of speech"))
    found = termloom.check(["It aborted, as we mastered aborting."], glossary=path)
    assert found["found"].to_list() == ["aborted", "aborting"]


def test_only_a_deprecated_term_is_a_fault_and_only_an_accepted_one_an_excuse(glossary):
    rows = [
        ("result", "rejected", ""),
        ("e-mail", "forbidden", ""),
        ("primary", "accepted", "master"),
        ("master node", "undecided", ""),
    ]
    path = glossary(rows, ("term", "status", "deprecated"))
    found = termloom.check(["The master node sends results by email and e-mails."], glossary=path)
    assert found.select("found", "preferred").rows() == [("master", "primary"), ("e-mails", None)]


def test_a_word_that_another_entry_approves_is_not_reported(glossary):
    path = glossary([("connector", "plug"), ("plug", "")])
    with pytest.warns(UserWarning, match="one entry approves what another deprecates: “plug”"):
        assert termloom.check(["Pull the plug."], glossary=path).is_empty()


def test_a_glossary_that_forbids_nothing_says_so(glossary):
    with pytest.warns(UserWarning, match="no deprecated variant"):
        assert termloom.check(["Pull the plug."], glossary=glossary([("plug", "")])).is_empty()


def test_the_command_prints_as_a_linter_does(glossary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs/guide").mkdir(parents=True)
    page = "# Setup\n\n```\nmaster\n```\n\nCheck out `master` first,\nthen ask the\n**masters**.\n"
    (tmp_path / "docs/guide/a.md").write_text(page)
    path = str(glossary([("primary", "master")]))

    def run(*arguments):
        return CliRunner().invoke(app, ["check", "docs", "--glossary", path, *arguments])

    done = run()
    assert done.exit_code == 3
    assert done.stdout == "docs/guide/a.md:9: “masters” is deprecated; use “primary”\n"
    assert json.loads(run("--format", "jsonl").stdout) == {
        "kind": "deprecated",
        "document": "guide/a.md",
        "source": "guide/a.md",
        "line": 9,
        "page": None,
        "found": "masters",
        "preferred": "primary",
        "sentence": "Check out master first, then ask the masters.",
    }
    assert [run("-o", f"docs/{name}").exit_code for name in ("found.txt", "found.csv")] == [3, 3]
    (tmp_path / "docs/guide/a.md").write_text(page.replace("masters", "primaries"))
    assert (run().exit_code, run().stdout) == (0, "")


def test_one_glossary_must_be_named(glossary, tmp_path, monkeypatch):
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path))
    for options in ({}, {"glossary": glossary([("a", "b")]), "corpus": "pumps"}):
        with pytest.raises(termloom.UsageError, match="either --glossary FILE or --corpus NAME"):
            termloom.check(["A text."], **options)
    with pytest.raises(termloom.UsageError, match="there is no corpus 'pumps'"):
        termloom.check(["A text."], corpus="pumps")


UNITS = [
    ("The heat pumps hum.", "Die Wärmepumpen brummen."),
    ("The heat pump system is new.", "Die Wärmepumpenanlage ist neu."),
    ("A [heat pump] or a heat pump.", "Ein Heizgerät oder ein Heizgerät."),
    ("The [pump] leaks.", "Die [Förderpumpe] leckt."),
    ("The valve is shut.", "Das Ventil ist zu."),
    ("The valve is open.", "Der Schieber ist offen."),
    ("The [valves] are old.", "Die Hähne sind alt."),
    ("The valve is not translated yet.", ""),
]


@pytest.fixture
def bilingual(glossary, tmp_path):
    rows = [
        ("heat pump", "Wärmepumpe", "", ""),
        ("pump", "Pumpe", "", "Förderpumpe"),
        ("valve", "Ventil", "Schieber", ""),
    ]
    path = glossary(rows, ("en", "de", "variants de", "deprecated de"))
    lines = ["en\tde", *(unmarked("\t".join(unit)) for unit in UNITS)]
    (tmp_path / "units.tsv").write_text("\n".join(lines), "utf-8")
    return tmp_path / "units.tsv", {"glossary": path, "target": "de"}


def test_a_translation_must_use_an_approved_equivalent(bilingual):
    units, settings = bilingual
    assert termloom.check(units, **settings).select(
        "line", "kind", "found", "preferred"
    ).rows() == [
        (4, "translation", "heat pump", "Wärmepumpe"),
        (5, "deprecated", "Förderpumpe", "Pumpe"),
        (5, "translation", "pump", "Pumpe"),
        (8, "translation", "valves", "Ventil"),
    ]


def test_an_unconfirmed_translation_is_asked_of_nobody(bilingual, tmp_path):
    units, _ = bilingual
    (path := tmp_path / "omegat.txt").write_text(
        "valve\tVentil\tTranslation not confirmed.\nheat pump\tWärmepumpe\t\n", "utf-8"
    )
    assert termloom.check(units, glossary=path, target="de")["found"].to_list() == ["heat pump"]


def test_spark_gives_the_same_findings(bilingual, spark):
    from termloom.engines.spark import SparkEngine

    units, settings = bilingual
    options, rules = prepare_check(settings)
    read = partial(read_documents, [str(units)])
    engines = LocalEngine(), SparkEngine(spark)
    assert_frame_equal(*(e.collect(find_breaches(rules, read, options, e).rows) for e in engines))
