import pytest
from polars.testing import assert_frame_equal

import termloom

SENTENCES = {"en": "We saw the {} there.", "fr": "Nous avons vu ces {} hier."}


@pytest.mark.parametrize(
    ("language", "spellings", "headword"),
    [
        ("en", ["Smulders"], "Smulders"),
        ("en", ["SMALL PROJECTS", "small project"], "small project"),
        ("en", ["TOWER SUBSYSTEMS", "tower subsystems"], "tower subsystem"),
        ("fr", ["Turbine à vapeur", "turbines à vapeur", "turbine à vapeur"], "turbine à vapeur"),
        ("en", ["fuel cells", "Fuel Cell"], "fuel cell"),
        ("en", ["angles of attack"], "angle of attack"),
        ("en", ["sales strategies"], "sales strategy"),
        ("en", ["United Nations"], "United Nations"),
        ("en", ["Heat pumps", "heat pump"], "heat pump"),
        ("en", ["AIDS"], "AIDS"),
        ("en", ["diabetes"], "diabetes"),
        ("fr", ["pales mobiles", "pale mobile"], "pale mobile"),
    ],
)
def test_the_headword_among_several_spellings(language, spellings, headword):
    texts = [SENTENCES[language].format(spelling) for spelling in spellings]
    rows = termloom.extract(texts, language=language).to_dicts()
    assert [row["headword"] for row in rows if spellings[-1] in row["variants"]] == [headword]


def headword_of(key, source):
    return termloom.extract(source).filter(key=key)["headword"].item()


def test_a_keyword_keeps_the_capitals_that_running_text_gives_it():
    texts = [f"We ran the INSERT with {n} rows." for n in range(8)] + ["The insert was slow."]
    assert headword_of("insert", texts) == "INSERT"


def test_a_word_that_only_headings_have_in_capitals_loses_them():
    texts = [f"WARRANTY\n\nIt lasts for {n} years." for n in range(8)] + ["The warranty ended."]
    assert headword_of("warranty", texts) == "warranty"


def test_a_plural_in_a_heading_is_made_singular_unless_it_is_a_name(tmp_path):
    page = tmp_path / "manual.md"
    page.write_text(
        "# Array Functions\n\nThey are listed below.\n\n# United Nations\n\n"
        "We work for the United Nations now.\n\nMary Peters\n\nUnited States\n"
    )
    headwords = set(termloom.extract(page)["headword"])
    assert {"Array Function", "United Nations", "Mary Peters", "United States"} <= headwords


def test_a_phrase_with_very_many_uses_and_no_singular_stays_plural():
    texts = [f"Fund {n} guards its financial interests and its investors." for n in range(20)]
    assert headword_of("financial interest", texts) == "financial interests"
    assert headword_of("financial interest", texts[:10]) == "financial interest"
    assert headword_of("investor", texts) == "investor"


def test_references_to_a_heading_do_not_give_a_term_its_capitals(tmp_path):
    page = tmp_path / "manual.md"
    references = "".join(f"For step {n}, see the Print Size section.\n\n" for n in range(8))
    page.write_text(f"# Print Size\n\n{references}We changed the print size there.\n")
    assert headword_of("print size", page) == "print size"


def test_headwords_are_the_same_in_any_order_and_on_spark(spark):
    texts = [
        "Wir sprechen mit dem technischen Leiter. Die Bundesbeauftragte prüft das.",
        "Der technische Leiter dankt der Bundesbeauftragten. Wir nutzen den lokalen Branch.",
        "Die Verarbeitung personenbezogener Daten folgt dem Bürgerlichen Gesetzbuch.",
    ]

    def headwords(texts, **options):
        rows = termloom.extract(texts, language="de", metric="frequency", **options)
        return rows.select("key", "headword")

    found = headwords(texts)
    assert {"technischer Leiter", "lokaler Branch", "Bundesbeauftragte"} <= set(found["headword"])
    assert_frame_equal(headwords(texts[::-1]), found)
    assert_frame_equal(headwords(texts, engine="spark"), found)
