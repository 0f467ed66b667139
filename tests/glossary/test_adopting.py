"""Adopting a found definition, and what exports and imports make of found ones."""

from dataclasses import dataclass

import pytest

from termloom.glossary import adopting
from termloom.glossary.changes import StaleError
from termloom.glossary.entries import Author
from termloom.glossary.ranked import Description, TermTable
from termloom.glossary.snapshot import Glossary
from termloom.methods.terms.definitions import FoundDefinition
from tests.glossary.desk import IMPORTABLE, Desk, term_table

TERMS = {"valve": ["valve"], "tap": ["tap"], "pump": ["pump"]}
VALVE, TAP = "a device that controls a flow", "a valve turned by hand"
FOUND = {
    "valve": [FoundDefinition(VALVE, f"A valve is {VALVE}.", "a.pdf", "a.pdf", 3)],
    "tap": [FoundDefinition(TAP, f"A tap is {TAP}.", "b.txt", "b.txt")],
}


@dataclass(frozen=True)
class DefinedTerms(TermTable):
    def describe(self, keys, contexts):
        return [Description(definitions=FOUND.get(key, ())) for key in keys]


@pytest.fixture
def desk():
    desk = Desk()
    desk.glossary = Glossary.of(DefinedTerms(term_table(TERMS).rows, "en"))
    return desk


def adopt(desk, key="valve", text=VALVE, was="", by="editor"):
    return desk._made(by, adopting.adopt(desk.glossary, Author(by), key, None, text, was))


def definition(desk, key="valve"):
    entry = desk.entry(key)
    return entry.definition, entry.definition_source


def test_an_adopted_definition_is_the_persons_and_outlasts_its_document(desk):
    assert adopt(desk) == "Adopted the definition of “valve” from a.pdf, p. 3"
    assert "already" in adopt(desk)
    desk.refresh(TERMS)
    assert definition(desk) == (VALVE, "a.pdf, p. 3")
    assert (desk.entry("valve").set_by["definition"], desk.status("valve")) == (
        "editor",
        "undecided",
    )
    desk.undo()
    assert not desk.glossary.entries


def test_only_an_offered_text_is_adopted_and_never_over_one_that_was_not_seen(desk):
    with pytest.raises(StaleError, match="no such definition"):
        adopt(desk, text=TAP)
    desk.edit("valve", by="reviewer", values={"definition": "Mine."})
    with pytest.raises(StaleError, match="reviewer has just changed the definition"):
        adopt(desk)
    assert "in place of its own" in adopt(desk, was="Mine.")
    desk.decide("valve", "accepted", by="reviewer")
    desk.undo()
    assert (*definition(desk), desk.status("valve")) == ("Mine.", "", "accepted")


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ("A device that controls a flow.", "a.pdf, p. 3"),
        ("a device that controls a flow of gas", "adapted from a.pdf, p. 3"),
        ("part of the heart", ""),
        ("", ""),
    ],
)
def test_the_source_follows_an_edit(desk, typed, source):
    adopt(desk)
    desk.edit("valve", values={"definition": typed})
    assert definition(desk) == (typed, source)
    desk.decide("valve", "accepted", by="reviewer")
    desk.undo()
    assert definition(desk) == (VALVE, "a.pdf, p. 3")


def test_a_merged_entry_is_offered_both_and_keeps_both_sources(desk):
    desk.merge("valve", "tap")
    assert [each.text for each in adopting.offered(desk.glossary, desk.entry("tap"))] == [
        VALVE,
        TAP,
    ]
    desk.undo()
    adopt(desk)
    adopt(desk, "tap", TAP)
    desk.merge("valve", "tap")
    assert definition(desk) == (f"{VALVE}\n{TAP}", "a.pdf, p. 3; b.txt")


@pytest.mark.parametrize("format", IMPORTABLE)
def test_a_found_definition_does_not_come_back_as_typed(desk, format):
    adopt(desk)
    before, file = dict(desk.glossary.entries), desk.export(format)
    assert format == "xlsx" or TAP.encode() in file[1]
    assert {report.result for report in desk.take_in(*file)} == {"kept"}
    assert desk.glossary.entries == before

    elsewhere = Desk(TERMS)
    elsewhere.take_in(*file)
    assert definition(elsewhere) == (VALVE, "a.pdf, p. 3")
    assert definition(elsewhere, "tap") == ("", "")


@pytest.mark.parametrize("format", ["tbx", "martif", "skos"])
def test_a_termbase_says_that_it_was_found(desk, format):
    assert desk.export(format)[1].count(b"Found in the text: ") == 2
    adopt(desk)
    assert desk.export(format)[1].count(b"Found in the text: ") == 1


def test_a_found_definition_that_was_rewritten_in_a_termbase_is_taken(desk):
    name, data = desk.export("tbx")
    desk.take_in(name, data.replace(b"by hand", b"by a handle"))
    assert definition(desk, "tap") == ("a valve turned by a handle", "adapted from b.txt")
    assert definition(desk) == ("", "")
