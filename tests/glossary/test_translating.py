"""What reviewers make of the translations that a run has found for a term."""

import pytest

from termloom.errors import UsageError
from termloom.glossary import translating
from termloom.glossary.changes import StaleError
from termloom.glossary.entries import Author
from termloom.glossary.ranked import FoundTranslation
from termloom.glossary.translations import translations_of
from tests.glossary.desk import Desk

FOUND = [
    FoundTranslation("Ventil", "de", ("Ventil", "Ventile"), frequency=5),
    FoundTranslation("Klappe", "de", ("Klappen",), frequency=2),
]


@pytest.fixture
def desk():
    return Desk({"valve": ["valve", "valves"], "tap": ["tap"]})


def shown(desk, found=FOUND):
    return [(each.text, each.usage) for each in translations_of(desk.entry("valve"), found)]


def test_the_picked_translation_leads_and_a_deprecated_one_comes_last(desk):
    assert shown(desk) == [("Ventil", None), ("Klappe", None)]
    assert desk.translate("valve", "Ventil", "deprecated") == "Deprecated “Ventil” for “valve”"
    assert shown(desk) == [("Klappe", None), ("Ventil", "deprecated")]
    desk.translate("valve", "Klappe")
    desk.translate("valve", "Hahn", by="reviewer")
    assert shown(desk) == [("Hahn", "preferred"), ("Klappe", "admitted"), ("Ventil", "deprecated")]
    assert desk.entry("valve").variant("Klappe", "de").by == "editor"
    assert desk.translate("valve", "Hahn") == "“Hahn” was preferred already"


def test_a_corrected_translation_stays_away_when_a_run_gives_it_another_headword(desk):
    said = desk.translate("valve", "Drosselklappe", corrects="Klappe")
    assert said == "Corrected “Klappe” to “Drosselklappe” for “valve”"
    later = [FoundTranslation("Klappen", "de", ("Klappen", "Klappe"))]
    assert shown(desk, later) == shown(desk, []) == [("Drosselklappe", "preferred")]
    desk.undo()
    assert not desk.glossary.entries


def test_a_correction_to_another_of_its_spellings_keeps_the_evidence(desk):
    desk.translate("valve", "Ventile", corrects="Ventil")
    first, second = translations_of(desk.entry("valve"), FOUND)
    assert (first.text, first.found, second.text) == ("Ventile", FOUND[0], "Klappe")


def test_a_removed_translation_outlasts_a_merge_and_an_import_until_it_is_typed(desk):
    desk.translate("valve", "Klappe", None)
    desk.merge("tap", "valve")
    file = """<martif><text><body><termEntry>
        <langSet xml:lang="en"><tig><term>tap</term></tig></langSet>
        <langSet xml:lang="de"><tig><term>Klappe</term></tig></langSet>
        </termEntry></body></text></martif>"""
    (report,) = desk.take_in("a.tbx", file)
    assert (report.result, shown(desk)) == ("conflict", [("Ventil", None)])
    desk.translate("valve", "Klappe", "admitted")
    assert shown(desk) == [("Klappe", "admitted"), ("Ventil", None)]


def test_a_stale_page_overrules_no_choice_that_it_did_not_show(desk):
    desk.translate("valve", "Klappe", by="reviewer")
    with pytest.raises(StaleError, match="reviewer has just made “Klappe” preferred"):
        desk.translate("valve", "Ventil", seen={})
    desk.translate("valve", "Ventil", "deprecated", seen={})
    assert shown(desk) == [("Klappe", "preferred"), ("Ventil", "deprecated")]
    desk.translate("valve", "Klappe", None, by="reviewer")
    with pytest.raises(StaleError, match="deleted"):
        desk.translate("valve", "Klappe", seen={"Klappe": None})


def test_an_undo_does_not_put_an_old_pick_before_a_colleagues_later_one(desk):
    desk.translate("valve", "Ventil")
    desk.translate("valve", "Klappe")
    desk.translate("valve", "Hahn", by="reviewer")
    assert desk.undo().kept == ["valve"]
    assert [text for text, usage in shown(desk) if usage == "preferred"] == ["Hahn"]


def test_a_translation_that_is_spelt_as_a_variant_is_kept_apart_from_it(desk):
    desk.translate("valve", "valves", "deprecated")
    desk.translate("valve", "stopcock")
    desk.edit("valve", usages={"stopcock": "deprecated"}, delete=["valves"])
    desk.translate("valve", "valves", "admitted")
    assert [(v.language, v.text, v.usage) for v in desk.entry("valve").variants[1:]] == [
        ("de", "valves", "admitted"),
        ("de", "stopcock", "preferred"),
        ("en", "stopcock", "deprecated"),
    ]
    own = translating.Choice("en", "cock")
    with pytest.raises(UsageError, match="own language"):
        translating.choose(desk.glossary, Author("editor"), "valve", desk.entry("valve").id, own)
