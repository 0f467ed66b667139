"""What headwords and merged variants mean for exports and for earlier reviews."""

import json
import re

import pytest

import termloom
from termloom.glossary.entries import Author, Decision, Entry, Variant
from termloom.glossary.ranked import TermTable
from termloom.glossary.snapshot import Glossary
from tests.glossary.desk import Desk


def desk_of(text, language="en", entries=()):
    desk, rows = Desk(), termloom.extract([text], language=language)
    desk.glossary = Glossary.of(TermTable(rows, language), entries)
    return desk


def exported(desk):
    rows = map(json.loads, desk.export("jsonl")[1].splitlines())
    return {row["term"]: (row["variants"], row["acronyms"]) for row in rows}


def test_an_export_lists_spellings_and_acronyms_but_no_inflections():
    desk = desk_of(
        "The brain tumors (BTs) grew. A brain tumor is rare. The Brain Tumor was small. "
        "Two brain tumours shrank. She has Parkinson's disease. He has Parkinson's disease. "
        "They have Parkinson disease."
    )
    for _ in range(2):  # as a draft, and as a stored entry
        found = exported(desk)
        assert found["brain tumor"] == (["brain tumour"], ["BT"])
        assert found["Parkinson's disease"] == ([], [])
        desk.decide("brain tumor", "accepted")


def test_an_export_lists_no_german_cases():
    desk = desk_of(
        "Der Schutz personenbezogener Daten gilt. Wir arbeiten mit personenbezogenen Daten.", "de"
    )
    assert exported(desk)["personenbezogene Daten"] == ([], [])


def test_an_export_keeps_a_plural_that_a_person_typed():
    typed = Variant("valves", "en", "deprecated", by="editor")
    entry = Entry("1", (Variant("valve", "en", "preferred", key="valve"), typed))
    assert exported(desk_of("The valves leak.", entries=[entry]))["valve"] == (["valves"], [])


@pytest.mark.parametrize("format", ["tbx", "martif"])
def test_only_an_accepted_term_is_preferred(format):
    def usages():
        return re.findall(r"(\w+)Term-admn-sts", desk.export(format)[1].decode())

    desk = desk_of("The valve is in the tank.")
    assert usages() == []
    desk.decide("valve", "accepted")
    assert usages() == ["preferred"]


@pytest.mark.parametrize(
    ("language", "text", "spelling", "old_key", "key"),
    [
        (
            "de",
            "Wir arbeiten mit personenbezogenen Daten.",
            "personenbezogener Daten",
            "personenbezogener daten",
            "personenbezogen daten",
        ),
        (
            "de",
            "Wir danken der Bundesbeauftragten.",
            "Bundesbeauftragte",
            "bundesbeauftragt",
            "bundesbeauftragte",
        ),
        ("de", "Alle Branches sind aktuell.", "Branches", "branches", "branch"),
        (
            "en",
            "We saw heart failure (HF) patients. The HF patients left.",
            "HF patients",
            "hf patient",
            "heart failure patient",
        ),
    ],
)
def test_a_review_under_a_key_of_the_first_release_follows_its_term(
    language, text, spelling, old_key, key
):
    decision = Decision("accepted", "editor", Author("editor").at, spelling)
    variant = Variant(spelling, language, "preferred", key=old_key)
    desk = desk_of(text, language, [Entry("1", (variant,), (decision,), definition="Kept.")])
    assert desk.glossary.decided == {key: "accepted"}
    assert desk.entry(key).definition == "Kept."
