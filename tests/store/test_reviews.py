import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from termloom.errors import TermloomError
from termloom.glossary.importing import read_glossary
from termloom.glossary.importing.entries import as_entries
from termloom.methods import word_lists
from termloom.store import review_log, reviews
from termloom.store.changes import read_changes
from termloom.store.entries import read_entries
from termloom.store.exports import export
from termloom.store.queue import read_queue
from termloom.store.review_log import StaleError, undo
from termloom.store.reviews import Reviewer
from termloom.store.term_profile import read_term
from termloom.store.terms import read_terms
from tests.stored_runs import WORDS, Stored, ranked

TEXTS = [
    "It was late. Heart failure (HF) strains the left ventricles. Dr. Ito saw it.",
    "Chronic heart failure is treated with beta blockers. The heart failure was mild.",
]


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path)


@pytest.fixture
def ann(stored):
    stored.published("r1")
    with stored.database() as database:
        yield Reviewer(database, "ann")


@pytest.fixture
def bob(ann):
    return Reviewer(ann.database, "bob")


def statuses(stored, **query):
    found = read_terms(stored.uri, stored.name, **query).statuses
    return {key: status for key, status in found.items() if status != "undecided"}


def entries(stored, key):
    return read_term(stored.uri, stored.name, key)["entries"]


def exported(stored, **asked):
    file = io.BytesIO()
    export(stored.uri, stored.name, "jsonl", file, **asked)
    return {row["term"]: row for row in map(json.loads, file.getvalue().splitlines())}


def test_a_decision_outlasts_pruning_and_its_term_vanishing(stored, ann):
    ann.decide(["stroke"], "accepted")
    stored.published("r2", ranked(["other"]), keep_runs=1)
    assert exported(stored, accepted=True)["stroke"]["decided_by"] == "ann"
    assert list(exported(stored)) == ["other", "stroke"]
    stored.published("r3", keep_runs=1)
    assert statuses(stored, status="accepted") == {"stroke": "accepted"}
    assert read_terms(stored.uri, stored.name, status="undecided").total == 2


def test_a_decision_finds_its_term_under_another_key_rule(stored, ann, monkeypatch):
    ann.decide(["heart failure"], "accepted")
    monkeypatch.setattr(word_lists, "word_keys", lambda words, _: words.str.to_uppercase())
    # The old key now belongs to another term.
    stored.published("r2", ranked(WORDS, key=["HEART FAILURE", "heart failure", "STROKE"]))
    assert statuses(stored) == {"HEART FAILURE": "accepted"}


def test_terms_that_come_to_merge_keep_both_decisions(stored, ann, bob):
    stored.published("r2", ranked(["heart failure", "HF"]))
    ann.decide(["heart failure"], "accepted")
    bob.decide(["hf"], "rejected")
    stored.published("r3", ranked(["heart failure"], acronyms=[["HF"]]))
    assert statuses(stored, status="conflict") == {"heart failure": "conflict"}
    assert [entry["decisions"][0]["by"] for entry in entries(stored, "heart failure")] == [
        "ann",
        "bob",
    ]
    with pytest.raises(TermloomError, match="no term is accepted"):
        exported(stored, accepted=True)
    ann.decide(["heart failure"], "accepted")
    assert statuses(stored) == {"heart failure": "accepted"}


def test_merge_split_and_undo(stored, ann):
    ann.decide(["stroke"], "accepted")
    ann.decide(["blood pressure"], "rejected")
    ann.merge(["stroke", "Blood pressures"])
    (entry,) = entries(stored, "blood pressure")
    assert [decision["verdict"] for decision in entry["decisions"]] == ["accepted", "rejected"]
    ann.decide(["stroke"], "accepted")
    assert exported(stored, accepted=True)["stroke"]["variants"] == ["blood pressure"]
    assert list(exported(stored)) == ["heart failure", "stroke"]
    ann.split("stroke", entry["id"], ["blood pressure"])
    for expected in (
        {"stroke": "accepted"},
        {"stroke": "accepted", "blood pressure": "accepted"},
        {"stroke": "conflict", "blood pressure": "conflict"},
        {"stroke": "accepted", "blood pressure": "rejected"},
        {"stroke": "accepted"},
    ):
        assert statuses(stored) == expected
        undo(ann.database, "ann")
    assert statuses(stored) == {}


def test_spellings_of_one_ranked_term_can_be_decided_apart(stored, ann):
    stored.published("r2", ranked(["glass", "pane"], variants=[["glass", "glasses"], ["pane"]]))
    (entry,) = entries(stored, "glass")
    ann.split("glass", entry["id"], ["glasses"])
    ann.edit("glass", entry["id"], {}, {}, {"pane": "deprecated"})
    ann.decide(["glass"], "accepted")
    apart = read_entries(stored.uri, stored.name, "undecided", 0, 9)["entries"][0]["key"]
    ann.decide([apart, "pane"], "rejected")
    found = {term: (row["status"], row["variants"]) for term, row in exported(stored).items()}
    assert found == {
        "glass": ("accepted", ["pane"]),
        "pane": ("rejected", []),
        "glasses": ("rejected", []),
    }


def test_simultaneous_edits_lose_nothing(stored, ann):
    (entry,) = entries(stored, "stroke")

    def edit(number):
        Reviewer(ann.database, f"u{number}").edit(
            "stroke", entry["id"], {}, {}, {f"variant {number}": "deprecated"}
        )

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(edit, range(12)))
    assert len(exported(stored)["stroke"]["deprecated"]) == 12


def test_a_stale_page_overwrites_nothing(stored, ann, bob):
    (entry,) = entries(stored, "stroke")
    ann.edit("stroke", entry["id"], {"note": "mine"}, {"note": ""}, {})
    with pytest.raises(StaleError, match="mine"):
        bob.edit("stroke", entry["id"], {"note": "yours"}, {"note": ""}, {})
    ann.decide(["stroke"], "accepted", {"stroke": "undecided"})
    bob.decide(["stroke"], "rejected", {"stroke": "undecided"})
    assert statuses(stored) == {"stroke": "conflict"}
    with pytest.raises(StaleError):
        undo(ann.database, "ann")


def test_a_reader_finishes_the_change_of_a_writer_that_died(stored, ann, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(review_log, "_apply", lambda *step: None)
        ann.decide(["stroke"], "accepted")
    assert statuses(stored) == {"stroke": "accepted"}
    ann.database.review_log.update_many({}, {"$set": {"format_version": 2}})
    with pytest.raises(TermloomError, match="newer Termloom"):
        statuses(stored)


def test_an_import_adds_to_what_is_there_and_is_undone_whole(stored, ann, bob, monkeypatch):
    monkeypatch.setattr(reviews, "STEP_ENTRIES", 2)
    bob.decide(["stroke"], "rejected")
    text = b"term;definition\nStrokes;a\nnew term;b\nHeart-failure;\nnew terms;c\nnew term;b\n"
    ann.add(as_entries(read_glossary("mine.csv", text, "en"), "accepted"), "Imported")
    assert statuses(stored) == {"stroke": "conflict", "heart failure": "accepted"}
    assert exported(stored, accepted=True)["new term"]["definition"] == "b\nc"
    undo(ann.database, "ann")
    assert statuses(stored) == {"stroke": "rejected"}
    assert list(exported(stored)) == list(WORDS)


def test_the_queue_learns(stored, ann):
    things = [f"thing{number}" for number in range(12)]
    stored.published("r2", ranked([f"{t} {head}" for t in things for head in ("week", "valve")]))
    assert read_queue(stored.uri, stored.name).rows[0]["term"] == "thing0 week"
    ann.decide([f"{thing} week" for thing in things[:6]], "rejected")
    ann.decide([f"{thing} valve" for thing in things[:6]], "accepted")
    queue = [row["term"] for row in read_queue(stored.uri, stored.name).rows]
    assert set(queue[:6]) == {f"{thing} valve" for thing in things[6:]}
    assert len(queue) == 12


def test_a_terms_examples_neighbours_signals_and_history(stored):
    stored.refreshed("r1", TEXTS)
    stored.refreshed("r2", [TEXTS[0], "Heart failure ends. " * 4 + "A stent helps."])
    term = read_term(stored.uri, stored.name, "heart failure", "r1")
    sentences = {(e["before"], e["match"], e["after"], e["source"]) for e in term["examples"]}
    assert sentences == {
        ("", "Heart failure", " (HF) strains the left ventricles.", "0.txt"),
        ("Chronic ", "heart failure", " is treated with beta blockers.", "1.txt"),
        ("The ", "heart failure", " was mild.", "1.txt"),
    }
    assert [row["key"] for row in term["longer"]] == ["chronic heart failure"]
    assert {row["key"] for row in term["shorter"]} == {"heart", "failure"}
    assert sum(term["signals"].values()) == pytest.approx(term["scores"]["termhood"]["score"])
    assert [point["frequency"] for point in term["history"]] == [4, 6]
    assert exported(stored)["ventricle"]["variants"] == ["ventricles"]

    changes = read_changes(stored.uri, stored.name)["changes"]
    found = {kind: {row["key"] for row in rows} for kind, rows in changes.items()}
    assert "stent" in found["new"]
    assert "heart failure" in found["rising"]
    assert "beta blocker" in found["vanished"]
    with stored.database() as database:
        assert set(database.termhood.find_one()) == {*ranked().columns, "run_id"}
        assert "concept" not in database.candidates.find_one()
