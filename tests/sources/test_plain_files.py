"""Plain text and tables with the flaws that real ones have, and where their words stand."""

import re

import pytest

import termloom
from termloom.engines.local import LocalEngine
from termloom.methods.terms.contexts import passage_texts
from termloom.sources.markup import Markup, at_page, marked
from termloom.sources.places import place_of
from tests.saved_files import as_csv, as_jsonl, reading, save, table, texts


def counts(source, **options):
    rows = termloom.extract(source, metric="frequency", **options)
    return dict(rows.select("key", "frequency").iter_rows())


@pytest.mark.parametrize(
    ("language", "utf8", "windows"),
    [
        ("fr", "Le débit métabolique. ", "Un café très fort à côté d’un évier."),
        ("ru", "Насос переносит тепло из земли в дом. ", "£ 5"),
        ("zh", "热泵把地下的热量送进房子。" * 9_000, "± 5 °C"),
    ],
    ids=["fr", "ru", "zh"],
)
def test_windows_1252_added_to_utf8_spoils_neither(tmp_path, language, utf8, windows):
    path = save(tmp_path, "a.txt", utf8.encode() + windows.encode("cp1252"))
    assert "".join(texts(path, language=language)) == utf8 + windows


@pytest.mark.parametrize("heading", ["GAS PUMP", "2. GAS PUMP"])
def test_a_heading_in_capitals_counts_with_another_documents_words(heading):
    assert counts([f"{heading}\n\nIt hums.", "We bought a gas pump."])["gas pump"] == 2


def test_a_lone_heading_follows_its_own_text():
    assert counts(["FAN\n\nThe fan hums."])["fan"] == 2
    assert counts(["AIDS\n\nIt spreads.", "Two aids broke."])["aid"] == 1


def test_extra_cells_matter_only_where_they_may_have_cut_the_text(tmp_path):
    lines = [
        "id;abstract;keywords",
        "a;The pump is quiet.;noise;pumps;homes",
        "b;The pump is quiet; the fan is not.;noise",
        "c;d;The valve is shut.;valves",
        "e;The tank is full.;tanks",
    ]
    path = save(tmp_path, "a.csv", "\n".join(lines))
    assert texts(path) == ["The pump is quiet.", "The tank is full."]
    assert reading(path).set_aside[0].reason.startswith("line 3 and 1 more: more cells")


def test_a_glossary_with_tabs_and_no_header_excludes_its_first_column(tmp_path):
    glossary = save(
        tmp_path, "g.txt", "rotor\tRotor\r\ngear box\tGetriebe\thub\r\n".encode("utf-16")
    )
    found = counts(["The rotor turns the gear box on the hub."], exclude=glossary)
    assert {"rotor", "gear box", "hub"} & set(found) == {"hub"}


@pytest.mark.parametrize("head", ["", "Annual report"])
def test_text_with_form_feeds_keeps_pages_and_lines(tmp_path, head):
    names = ["alpha", "beta", "gamma", "delta"]
    text = "\f".join(f"\n{head}\n\nIt is w{name}.\nThen comes x{name}.\n" for name in names)
    (row,) = table(save(tmp_path, "a.txt", text)).to_dicts()
    assert "Annual" not in row["text"]
    found = [place_of(row, word.start()) for word in re.finditer(r"\bx\w+", row["text"])]
    assert found == [(1, 5), (2, 10), (3, 15), (4, 20)]


def test_a_row_keeps_its_line_and_is_cited_with_its_file(tmp_path):
    save(tmp_path, "a.csv", as_csv([["id", "text"], ["p", "A\npump."], [], ["q", "A fan."]]))
    save(tmp_path, "b.jsonl", "\n" + as_jsonl([{"text": "A tank."}]))
    assert [place_of(row, 2).line for row in table(tmp_path).to_dicts()] == [2, 5, 2]
    cited = LocalEngine().collect(passage_texts(reading(tmp_path).documents))
    assert sorted(cited["source"]) == ["a.csv:p", "a.csv:q", "b.jsonl:1"]


def test_a_file_cannot_pass_its_own_characters_off_as_markers(tmp_path):
    text = at_page(9) + marked("A pump.", Markup.CODE)
    save(tmp_path, "a.txt", text)
    save(tmp_path, "b.jsonl", as_jsonl([{"text": text}]))
    assert table(tmp_path).select("text", "markup", "pages").rows() == [("A pump.", None, None)] * 2
