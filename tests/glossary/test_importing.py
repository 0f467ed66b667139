import csv
import io
import random
import subprocess
import sys

import pytest
from xlsxwriter import Workbook

from termloom.errors import UsageError
from termloom.glossary.importing import read_glossary, read_spellings
from termloom.glossary.importing.records import FileEntry, FileVariant


def read(text, name="a.csv", language="en"):
    return read_glossary(name, text.encode(), language)


def only(text, name="a.csv", language="en"):
    [entry] = read(text, name, language).entries
    return entry


def workbook(**sheets):
    file = io.BytesIO()
    with Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 1, row)
    return file.getvalue()


def tbx(*sections, general="", language="en"):
    body = "".join(f'<langSet xml:lang="{code}">{content}</langSet>' for code, content in sections)
    entry = f'<termEntry id="c7">{general}{body}</termEntry>'
    return f'<martif xml:lang="{language}"><text><body>{entry}</body></text></martif>'


def tig(term, **notes):
    said = "".join(f'<termNote type="{kind}">{text}</termNote>' for kind, text in notes.items())
    return f"<tig><term>{term}</term>{said}</tig>"


def definition(text):
    return f'<descripGrp><descrip type="definition">{text}</descrip></descripGrp>'


MULTITERM = """<?xml version="1.0" encoding="UTF-16"?><mtf><conceptGrp><concept>12</concept>
<descripGrp><descrip type="Subject">heating</descrip></descripGrp>
<languageGrp><language type="Deutsch" lang="DE-DE"/><termGrp><term>Ventil</term></termGrp>
</languageGrp><languageGrp><language type="English (United Kingdom)"/>
<termGrp><term>tap</term><descripGrp><descrip type="Status">Forbidden</descrip></descripGrp>
</termGrp><termGrp><term>valve</term>
<descripGrp><descrip type="Definition">It shuts.</descrip></descripGrp></termGrp>
</languageGrp></conceptGrp></mtf>"""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "\ufeff# mine\r\ncafé\r\n\r\n a, b \r\n".encode()),
        ("a.TXT", "Term\tNote\ncafé\t\na, b\tx\n".encode("utf-16")),
        ("a.csv", 'café\n"a, b"\n'.encode()),
        ("a.csv", "Our glossary;\n;\nTerm;Définition\ncafé;thé à côté\na, b;\n".encode("cp1252")),
        ("a.csv", 'French,English\nx,café\ny,"a, b"\n'.encode()),
        ("a.csv", "Language;English\nTerm (en-GB);Term (FR)\ncafé;x\na, b;y\n".encode()),
        ("a.csv", "No.;Anglais;Allemand\n1;café;x\n2;a, b;y\n".encode()),
        ("a.tsv", "Source\tTarget\ncafé\tx\na, b\ty\n".encode()),
        ("a.jsonl", '{"term": "café"}\n\n{"term": "a, b", "rank": 2}\n'.encode()),
        (
            "a.xlsx",
            workbook(
                about=[["About", "this file"]],
                terms=[["Ours"], [], ["No.", "TERM"], [1, "café"], [2, "a, b"]],
            ),
        ),
    ],
    ids=range(10),
)
def test_glossaries_as_users_save_them(name, data):
    found = read_glossary(name, data, "en").entries
    assert [(e.variants[0].text, e.status) for e in found] == [("café", None), ("a, b", None)]
    assert read_spellings(name, data, "en") == ["café", "a, b"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "holds no term"),
        ("a.csv", "French,German\nvanne,Ventil\n", "no term in the corpus's language, en"),
        ("a.csv", "valve,klep\nstent,buis\n", "no column is headed"),
        ("a.txt", "valve\trejected\n", "no column is headed"),
        ("a.csv", "term,note\n,lost\n", "row 2 has no term"),
        ("a.csv", "term,note\nvalve," + "x" * 5001, "row 2 has a text of over"),
        ("a.tbx", "<martif><text>", "damaged"),
        ("a.xlsx", "term", "damaged"),
        ("a.pdf", "%PDF", "save it as"),
    ],
    ids=range(9),
)
def test_a_glossary_that_cannot_be_read_is_refused_whole(name, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(text, name)


def test_a_record_is_silent_where_the_file_is():
    assert only("term,status,note\nvalve,,\n") == FileEntry("row 2", [FileVariant("valve", "en")])


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("accepted", "✓,✔️,1,+1,Yes,APPROVED"),
        ("rejected", "✗,❌,-1,\N{MINUS SIGN}1,'-1,0,Not accepted"),
        ("undecided", "draft,Under review"),
    ],
)
def test_statuses(status, words):
    assert {only(f"term,status\nvalve,{word}\n").status for word in words.split(",")} == {status}


@pytest.mark.parametrize("word", ["?", "-", "x", "maybe", "ok?", "2", "!"])
def test_an_unclear_status_is_refused_by_name(word):
    with pytest.raises(UsageError) as refusal:
        read(f"term,status\nvalve,{word}\n")
    assert f"row 2 has the status {word!r}" in str(refusal.value)


def test_a_tick_means_what_its_column_says():
    assert only("term,accepted\nvalve,x\n").status == "accepted"
    assert only("term,rejected\nvalve,x\n").status == "rejected"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "term,status\ntonnes,deprecated\n"),
        ("a.csv", "term,term status\ntonnes,Do not use\n"),
        ("a.csv", "term,forbidden\ntonnes,TRUE\n"),
        ("a.csv", "term,deprecated\ntonnes,tonnes\n"),
        ("a.tbx", tbx(("en", tig("tonnes", administrativeStatus="deprecatedTerm-admn-sts")))),
        ("a.tbx", tbx(("en", "<tig><term>tonnes</term><termStatus>obsolete</termStatus></tig>"))),
    ],
    ids=range(6),
)
def test_a_file_deprecates_a_term(name, text):
    entry = only(text, name)
    assert entry.variants == [FileVariant("tonnes", "en", "deprecated")]
    assert entry.status == "rejected"


def test_a_listed_spelling_is_not_taken_for_an_answer():
    entry = only("term,acronyms,deprecated\nnitric oxide,NO,NO\n")
    assert entry.variants[1] == FileVariant("NO", "en", "deprecated", True)


@pytest.mark.parametrize(
    "header",
    [
        "ID,Term (DE),Definition (DE),Term (EN),Definition (EN)",
        "id,ger,de definition,eng,definition_en",
        "Entry ID,Deutsch,Definition,English (US),Definition",
        "ID,de-DE,Definition in German,Term,Definition",
    ],
)
def test_columns_name_their_language(header):
    file = read(f"{header}\n7,Ventil,Es schließt.,valve,It shuts.\n")
    variants = [FileVariant("valve", "en"), FileVariant("Ventil", "de")]
    others = {"de": "Es schließt."}
    assert file.entries == [FileEntry("row 2", variants, "7", None, "It shuts.", others)]
    assert file.skipped == []


def test_a_table_with_a_row_for_each_term():
    entry = only("id,language,term,status\n1,de,Ventil,\n1,en,valve,preferred\n1,en,tap,obsolete\n")
    assert [(v.text, v.usage) for v in entry.variants] == [
        ("valve", "preferred"),
        ("tap", "deprecated"),
        ("Ventil", None),
    ]
    assert entry.status == "accepted"


def test_what_is_not_read_is_named(caplog):
    data = workbook(
        main=[["English", "German", "Client"], ["valve", "Ventil", "a", "b"], ["", "Pumpe"]],
        more=[["pump", "Pumpe"]],
    )
    assert [part.partition(":")[0] for part in read_glossary("a.xlsx", data, "en").skipped] == [
        "column 'Client' of sheet 'main'",
        "column 4 of sheet 'main'",
        "sheet 'more'",
        "row 3 of sheet 'main'",
    ]
    assert read_spellings("a.xlsx", data, "en") == ["valve"]
    assert "skipped sheet 'more'" in caplog.text


def test_a_json_array_is_not_divided_again():
    entry = only('{"term": "a", "variants": ["b; c", "d|e"]}', "a.jsonl")
    assert [variant.text for variant in entry.variants] == ["a", "b; c", "d|e"]


def test_tbx_keeps_languages_apart_and_drops_indentation():
    english = definition("It shuts\n\t\t  a pipe.\n\n    Or not.") + tig("SV", termType="acronym")
    german = definition("Es schließt.") + tig("Ventil")
    text = tbx(("de", german), ("en", english), general=definition("Allgemein."), language="de")
    entry = only(text, "a.tbx")
    assert entry.variants == [FileVariant("SV", "en", None, True), FileVariant("Ventil", "de")]
    assert (entry.id, entry.definition) == ("c7", "It shuts a pipe.\nOr not.")
    assert entry.other_definitions == {"de": "Allgemein.\nEs schließt."}


def test_an_unknown_status_in_a_termbase_is_named_and_not_accepted():
    file = read(tbx(("en", tig("valve", administrativeStatus="dubious"))), "a.tbx")
    assert file.entries[0].status == "undecided"
    assert "'dubious'" in file.skipped[0]


def test_multiterm():
    [entry] = read_glossary("a.xml", MULTITERM.encode("utf-16"), "en").entries
    variants = [("valve", "en"), ("tap", "en", "deprecated"), ("Ventil", "de")]
    assert entry.variants == [FileVariant(*variant) for variant in variants]
    assert (entry.id, entry.definition, entry.subject) == ("12", "It shuts.", "heating")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", '# mine\nvalve\tVentil\t"open, shut\ntap\tHahn\n'),
        ("a.txt", "12\tvalve\n7\ttap\n"),
        ("a.tsv", "valve\tVentil\ntap\tterm\n"),
        ("a.txt", "German\tEnglish\nVentil\tvalve\nHahn\ttap\n"),
        ("a.dic", "valve\t\n#tag\ntap\n"),
        ("a.txt", '"valve"\t"Ventil"\n"tap"\t"Hahn"\n'),
        ("a.txt", "Note;Term\uff08EN\uff09\nshuts;valve\nopens;tap\n"),
        ("a.mtf", MULTITERM),
        ("a.txt", MULTITERM),
        ("a.csv", f"term,status,definition\nvalve,?,{'x' * 6000}\n,,stray\ntap,,\n"),
        *(
            ("a.tbx", tbx(("deu", tig("Ventil")), (code, tig("valve") + tig("tap"))))
            for code in ("eng", "EN-gb", "en_US", "English", "en-Latn-US-x-own")
        ),
    ],
    ids=range(15),
)
def test_word_lists(name, text):
    assert read_spellings(name, text.encode(), "en") == ["valve", "tap"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "# none\n"), ("a.xml", "<a><b>valve</b></a>"), ("a.tbx", tbx(("de", tig("Hahn"))))],
    ids=range(3),
)
def test_a_word_list_with_no_term_is_an_error(name, text):
    with pytest.raises(UsageError, match="holds no term"):
        read_spellings(name, text.encode(), "en")


def test_a_plain_list_loads_no_reader():
    code = (
        "import sys; from termloom.glossary.importing import read_spellings;"
        "assert read_spellings('a.txt', b'term\\nen', 'en') == ['term', 'en'];"
        "assert not {'babel', 'fastexcel', 'xlsxwriter'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("seed", range(20))
def test_the_order_of_columns_and_the_separator_do_not_matter(seed):
    chance = random.Random(seed)

    def text():
        return "x" + "".join(chance.choices('ab é,;|"', k=6)) + "z"

    names = ["Term", "Definition (EN)", "Note", "Subject"]
    rows = [{name: " ".join(text().split()) for name in names} for _ in range(5)]
    file = io.StringIO()
    writer = csv.DictWriter(file, chance.sample(names, 4), delimiter=chance.choice(",;\t|"))
    writer.writeheader()
    writer.writerows(rows)
    entries = read(file.getvalue()).entries
    found = [[e.variants[0].text, e.definition, e.note, e.subject] for e in entries]
    assert found == [list(row.values()) for row in rows]
