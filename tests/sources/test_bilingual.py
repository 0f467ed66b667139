import gzip
import re
from html import escape

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.config.options import Options
from termloom.sources import formats
from termloom.sources.bilingual.placeholders import without_placeholders
from termloom.sources.records import Content, Share
from tests.saved_files import as_csv, as_jsonl, as_parquet, as_xlsx, reading, save, table, texts

PAIRS = [
    (
        "Loosen the brake cable before you remove the wheel.",
        "Lösen Sie vor dem Ausbau den Bremszug.",
    ),
    ("The chain must be dry.", "Die Kette muss trocken sein."),
]
ENGLISH, GERMAN = map(list, zip(*PAIRS, strict=True))


def units(name, content, language="en"):
    records = formats.read(Content(name, content.encode(), Options(language=language)))
    return [record.fault or (record.text, record.translations, record.state) for record in records]


def tmx(pairs, source="en-US", target="ger"):
    body = "".join(
        f'\n<tu><tuv xml:lang="{target}"><seg>{two}</seg></tuv>'
        f'<tuv xml:lang="{source}"><seg>{one}</seg></tuv></tu>'
        for one, two in pairs
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{body}</body></tmx>'


def xliff_1(body, languages='source-language="en" target-language="de-CH"'):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:tool="urn:tool" version="1.2">'
        f"<file {languages}><body>{body}</body></file></xliff>"
    )


def xliff_2(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:mtc="urn:matches" '
        f'srcLang="en" trgLang="de" version="2.0"><file id="f">{body}</file></xliff>'
    )


def po(pairs, header="Language: de_AT"):
    entries = [f'msgid ""\nmsgstr "{header}\\n"'] * bool(header)
    return "\n\n".join(entries + [f'msgid "{one}"\nmsgstr "{two}"' for one, two in pairs])


SIDES = [f"<source>{one}</source><target>{two}</target>" for one, two in PAIRS]
PLAIN_UNITS = "".join(f'<trans-unit id="{n}">{sides}</trans-unit>' for n, sides in enumerate(SIDES))
ROWS = [{"en": one, "de": two} for one, two in PAIRS]
FILES = {
    "a.tmx": tmx(PAIRS),
    "a.xliff": xliff_1(PLAIN_UNITS),
    "no-target-language.xlf": xliff_1(PLAIN_UNITS, 'source-language="en"'),
    "two.xlf": xliff_2(
        f"<unit id='u'><segment>{'</segment><segment>'.join(SIDES)}</segment></unit>"
    ),
    "a.po": po(PAIRS),
    "no-header.po": po(PAIRS, ""),
    "german-ids.po": po([pair[::-1] for pair in PAIRS], "Language: en"),
    "po.txt": po(PAIRS),
    "tmx.txt": tmx(PAIRS),
    "codes.tsv": as_csv([("en-GB", "deu"), *PAIRS], "\t"),
    "names.csv": as_csv([("Bicycle manual",), (), ("Anglais", "Deutsch (Schweiz)"), *PAIRS], ";"),
    "roles.csv": as_csv([("Source text", "Translation"), *PAIRS]),
    "mixed.csv": as_csv([("id", "Source (English)", "text_de"), *((7, *pair) for pair in PAIRS)]),
    "no-header.csv": as_csv([(n, two, one) for n, (one, two) in enumerate(PAIRS)]),
    "spaces.csv": "".join(f"{one}; {two}\n" for one, two in [("Source", "Target"), *PAIRS]),
    "titled.csv": "# Exported on Monday\n" + as_csv((n, *pair) for n, pair in enumerate(PAIRS)),
    "no-header.txt": as_csv(PAIRS, "\t"),
    "no-header.xlsx": as_xlsx(first=PAIRS),
    "a.jsonl": as_jsonl({"translation": row} for row in ROWS),
    "a.parquet": as_parquet(ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_either_side_is_read_and_the_other_kept(tmp_path, name):
    path = save(tmp_path, name, FILES[name])
    for language, own, code, other in [
        ("en", ENGLISH, "de", GERMAN),
        ("de", GERMAN, "en", ENGLISH),
    ]:
        rows = table(path, language=language).select("text", "translations", "state").rows()
        assert sorted(rows) == sorted(
            (text, [{"language": code, "text": side}], "translated")
            for text, side in zip(own, other, strict=True)
        )
    save(tmp_path, "other.txt", "La chaîne est sèche.")
    ((_, reason),) = reading(tmp_path, language="fr").set_aside
    assert "--language one of de, en" in reason


@pytest.mark.parametrize("name", ["a.tmx", "two.xlf", "a.po", "codes.tsv"])
def test_shares_of_a_file_make_up_the_whole(name):
    def read(share):
        return list(formats.read(Content(name, FILES[name].encode(), Options(), share)))

    assert read(Share(1, 2)) + read(Share(0, 2)) == read(Share())


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('A <ph>&lt;img alt="<sub>rear hub</sub>"></ph> fits.', "A … fits.\n\nrear hub"),
        ("<bpt>&lt;a <sub>Spoke key</sub>></bpt>Tools<ept>&lt;/a></ept>", "Tools\n\nSpoke key"),
        ("quick&#30;release le\x1fver\x02&nbsp;R&D", "quick-release lever \xa0R&D"),
        ("one<ph>&lt;br/></ph>two<ph/>three", "one\ntwo three"),
        ("sad<ph>&lt;t1/></ph>dle <hi>po</hi>st", "saddle post"),
        ("&lt;g1>seat&lt;/g1> po&lt;x3/>st", "seat post"),
        ("<![CDATA[fish &chips; &#11;]]>", "fish &chips; &#11;"),
    ],
)
def test_the_codes_in_a_segment(segment, text):
    assert units("a.tmx", tmx([(segment, "x")]))[0][0] == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("%1$s of %(total)d, %-8.2f, %lu, %<PRIuMAX>, %@, %2", "… of …, …, …, …, …, …"),
        ("{0} {name!r} {{ user.name }} ${dir} $HOME %NAME% {}", "… … … … … … …"),
        ("{n, plural, =0 {no gear} other {# gears for {who}}} left", "… gears for … left"),
        ("{1>brake<1} {b>pad<b} <0>wear</0> <gui>Save</gui>", "brake pad wear Save"),
        ("&Open, E&xit", "&Open, E&xit"),
        ("E&xit", "Exit"),
        ("Save _As", "Save As"),
        ("文件(_F)", "文件"),
        ("100%% sure", "100% sure"),
    ],
)
def test_placeholders_are_no_words(text, shown):
    assert without_placeholders(text) == shown


@pytest.mark.parametrize(
    "text",
    ["5%ige Lösung", "50% of 20 % des", "R&D", "Set user_id", "US$5 or $20", "add <file>", "a < b"],
)
def test_what_only_looks_like_a_placeholder_stays(text):
    assert without_placeholders(text) == text


def test_a_copy_of_the_source_is_no_translation():
    memory = tmx([(ENGLISH[0], ENGLISH[0]), ("Shimano", "Shimano")])
    assert units("a.tmx", memory) == [
        (ENGLISH[0], None, "untranslated"),
        ("Shimano", {"de": "Shimano"}, "translated"),
    ]
    assert units("a.tmx", memory, "de")[0][0] == ""


def test_a_segmented_unit_gives_each_segment_once():
    content = xliff_1(
        '<group translate="no"><trans-unit id="a"><source>Skeleton</source></trans-unit></group>'
        '<trans-unit id="b"><source>Oil it. Dry it.</source><seg-source><g id="1">'
        '<mrk mtype="seg" mid="1">Oil it.</mrk> <mrk mtype="seg" mid="2">Dry it.</mrk></g>'
        '</seg-source><target><mrk mtype="seg" mid="2">Trocknen.</mrk><mrk mtype="seg" mid="1">'
        '<mrk mtype="x-sdl-deleted">Fetten</mrk><mrk mtype="x-sdl-added">Ölen</mrk>.</mrk></target>'
        "<alt-trans><source>Oil them.</source></alt-trans><note>Ask the editor</note>"
        '<tool:seg-defs><tool:seg id="1" conf="Translated"/><tool:seg id="2" conf="Draft"/>'
        "</tool:seg-defs></trans-unit>"
    )
    assert units("a.sdlxliff", content) == [
        ("Oil it.", {"de": "Ölen."}, "translated"),
        ("Dry it.", {"de": "Trocknen."}, "fuzzy"),
    ]


@pytest.mark.parametrize(
    ("unit", "target", "state"),
    [
        ('tool:status="ManuallyConfirmed" translate="no" tool:locked="locked"', "", "translated"),
        ('tool:status="PreTranslated"', "", "fuzzy"),
        ('tool:confirmed="0"', "", "fuzzy"),
        ('tool:confirmed="2"', "", "translated"),
        ("", 'state="needs-review-translation"', "fuzzy"),
        ('approved="yes"', 'state="needs-review-translation"', "translated"),
    ],
)
def test_each_tools_states(unit, target, state):
    body = f'<trans-unit id="1" {unit}><source>Rim</source><target {target}>Felge</target>'
    assert units("a.mqxliff", xliff_1(f"{body}</trans-unit>")) == [("Rim", {"de": "Felge"}, state)]


def test_xliff_2_leaves_out_matches_and_original_data():
    content = xliff_2(
        '<unit id="1"><mtc:matches><mtc:match><source>Old</source></mtc:match></mtc:matches>'
        '<originalData><data id="d">printf</data></originalData><segment state="initial">'
        '<source>The <pc id="1">rear</pc> <sc id="2"/>hub<ec/> of <ph id="3"/>.</source>'
        "</segment><ignorable><source> </source></ignorable></unit>"
    )
    assert units("a.xlf", content) == [("The rear hub of ….", None, "untranslated")]


CATALOGUE = r"""# A comment
msgid ""
msgstr "Language: de\nPlural-Forms: nplurals=2; plural=n != 1;\n"

#. For translators
#: gears.c:12
msgctxt "menu"
msgid "_Gears"
msgstr "G_änge"

msgid "%d spoke"
msgid_plural "%d spo"
"kes"
msgstr[0] "%d Speiche"
msgstr[1] "%d Speichen"

#, fuzzy
#| msgid "Bell"
msgid "Pre_ferences"
msgstr "Klingel"

msgid "translator-credits"
msgstr "The editor"

#~| msgid "Older"
#~ msgid "Old"
#~ msgstr "Alt"
"""


def test_a_catalogue_as_its_programs_users_see_it(tmp_path):
    assert units("a.po", CATALOGUE) == [
        ("Gears", {"de": "Gänge"}, "translated"),
        ("… spoke", {"de": "… Speiche"}, "translated"),
        ("… spokes", {"de": "… Speichen"}, "translated"),
        ("Preferences", {"de": "Klingel"}, "fuzzy"),
    ]
    path = save(tmp_path, "a.po", CATALOGUE)
    assert sorted(texts(path, language="de")) == ["Gänge", "… Speiche", "… Speichen"]
    assert sorted(table(path)["line"]) == [8, 11, 11, 19]


def test_a_template_and_a_catalogue_of_keys():
    assert units("a.pot", po([(GERMAN[0], "")], ""), "de") == [(GERMAN[0], None, "untranslated")]
    assert units("en.po", po([("menu.open", "Open")], "Language: en"))[0][0] == "Open"


def test_a_bad_catalogue_is_refused_and_never_taken_for_a_path(tmp_path):
    assert "line 3" in units("a.po", 'msgid "a"\nmsgstr "b"\nstray words')[0]
    assert "not valid PO" in units("a.po", str(save(tmp_path, "b.po", po(PAIRS))))[0]


def test_a_unit_knows_its_line(tmp_path):
    content = tmx(PAIRS).replace("<body>", "<body><!-- <tu>\n -->")
    assert sorted(table(save(tmp_path, "a.tmx", content))["line"]) == [3, 4]


def test_a_side_in_a_language_that_termloom_lacks_is_not_counted(tmp_path):
    finnish = ["Löysää jarruvaijeri ennen pyörän irrottamista.", "Ketjun täytyy olla kuiva."]
    path = save(tmp_path, "a.csv", as_csv(zip(ENGLISH, finnish, strict=True)))
    assert sorted(texts(path)) == ENGLISH


def test_titles_and_scores_are_not_taken_for_sides(tmp_path):
    titled = as_csv([("Derailleur hanger alignment gauge", text) for text in ENGLISH])
    assert all("Derailleur" in text for text in texts(save(tmp_path, "a.csv", titled)))
    scored = as_csv([("remark", "en", "de"), *((text, 0.9, 0.1) for text in ENGLISH)])
    assert sorted(texts(save(tmp_path, "b.csv", scored))) == ENGLISH


def test_spark_reads_units_as_the_local_engine_does(tmp_path, spark):
    from termloom.engines.spark import SparkEngine

    for name, content in FILES.items():
        save(tmp_path, name, content)
    assert table(tmp_path, engine=SparkEngine(spark)).equals(table(tmp_path))


def test_gits_catalogue(shared_data):
    path = shared_data / "parallel/git/de.po.gz"
    catalogue = polib.pofile(gzip.decompress(path.read_bytes()).decode())
    rows = table(path)
    assert len(rows) == sum(1 + bool(entry.msgid_plural) for entry in catalogue)
    assert not rows["text"].str.contains(r"%[sd]\b").any()


WORDS = st.lists(st.text("abcäß語'\"<&", min_size=1, max_size=5), min_size=1, max_size=6)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(WORDS, st.lists(st.sampled_from(["<g>{}</g>", "<bx/>{}<ex/>", "<bpt>b</bpt>{}", "{}"])))
def test_formatting_codes_never_change_the_words(words, codes):
    codes = [*codes, *["{}"] * len(words)]
    segment = " ".join(code.format(escape(word)) for word, code in zip(words, codes, strict=False))
    unit = xliff_1(f"<trans-unit><source>{segment}</source></trans-unit>")
    expected = without_placeholders(" ".join(words))
    assert units("a.xlf", unit)[0][0] == units("a.tmx", tmx([(segment, "")]))[0][0] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("%{}$<>/&_#(), 01sdA", max_size=30))
def test_placeholders_never_take_the_words_around_them(middle):
    shown = without_placeholders(f"brake cable {middle} wheel nut")
    assert re.fullmatch("brake cable .* ?wheel nut", shown)


def test_a_title_and_a_notes_sheet_beside_a_bitext_with_no_header_are_not_its_text(tmp_path):
    import xlsxwriter

    units = [
        ("The pump is in the cellar of the house.", "La bomba está en el sótano de la casa."),
        ("The valve is closed when it is cold.", "La válvula se cierra cuando hace frío."),
        ("The tank is filled with hot water.", "El depósito se llena con agua caliente."),
    ]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet("Units")
        for place, row in enumerate([["Exported translations"], *units]):
            sheet.write_row(place, 0, row)
        book.add_worksheet("Notes").write(0, 0, "These rows were exported from the old system.")
    assert texts(tmp_path / "a.xlsx") == [english for english, _ in units]
    assert [file.source for file in reading(tmp_path / "a.xlsx").set_aside] == ["a.xlsx/Notes"]
