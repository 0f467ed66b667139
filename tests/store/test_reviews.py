import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from termloom.errors import TermloomError
from termloom.glossary.changes import StaleError
from termloom.glossary.editing import Edit
from termloom.glossary.importing import read_glossary
from termloom.methods import word_lists
from termloom.store import review_copies, review_log, reviews
from termloom.store.changes import read_changes
from termloom.store.entries import read_entries
from termloom.store.exports import export
from termloom.store.queue import read_queue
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
def editor(stored):
    stored.published("r1")
    with stored.database() as database:
        yield Reviewer(database, "editor")


@pytest.fixture
def reviewer(editor):
    return Reviewer(editor.database, "reviewer")


def statuses(stored, **query):
    found = read_terms(stored.uri, stored.name, **query).statuses
    return {key: status for key, status in found.items() if status != "undecided"}


def entries(stored, key):
    return read_term(stored.uri, stored.name, key)["entries"]


def exported(stored, **asked):
    file = io.BytesIO()
    export(stored.uri, stored.name, "jsonl", file, **asked)
    return {row["term"]: row for row in map(json.loads, file.getvalue().splitlines())}


def test_a_decision_outlasts_pruning_and_its_term_vanishing(stored, editor):
    editor.decide(["stroke"], "accepted")
    stored.published("r2", ranked(["other"]), keep_runs=1)
    assert exported(stored, accepted=True)["stroke"]["decided_by"] == "editor"
    assert list(exported(stored)) == ["other", "stroke"]
    stored.published("r3", keep_runs=1)
    assert statuses(stored, status="accepted") == {"stroke": "accepted"}
    assert read_terms(stored.uri, stored.name, status="undecided").total == 2


def test_a_decision_finds_its_term_under_another_key_rule(stored, editor, monkeypatch):
    editor.decide(["heart failure"], "accepted")
    monkeypatch.setattr(word_lists, "word_keys", lambda words, _: words.str.to_uppercase())
    # The old key now belongs to another term.
    stored.published("r2", ranked(WORDS, key=["HEART FAILURE", "heart failure", "STROKE"]))
    assert statuses(stored) == {"HEART FAILURE": "accepted"}


def test_terms_that_come_to_merge_keep_both_decisions(stored, editor, reviewer):
    stored.published("r2", ranked(["heart failure", "HF"]))
    editor.decide(["heart failure"], "accepted")
    reviewer.decide(["hf"], "rejected")
    stored.published("r3", ranked(["heart failure"], acronyms=[["HF"]]))
    assert statuses(stored, status="conflict") == {"heart failure": "conflict"}
    assert [entry["decisions"][0]["by"] for entry in entries(stored, "heart failure")] == [
        "editor",
        "reviewer",
    ]
    with pytest.raises(TermloomError, match="no term is accepted"):
        exported(stored, accepted=True)
    editor.decide(["heart failure"], "accepted")
    assert statuses(stored) == {"heart failure": "accepted"}


def test_merge_split_and_undo(stored, editor):
    editor.decide(["stroke"], "accepted")
    editor.decide(["blood pressure"], "rejected")
    editor.merge(["stroke", "Blood pressures"])
    (entry,) = entries(stored, "blood pressure")
    assert [decision["verdict"] for decision in entry["decisions"]] == ["accepted", "rejected"]
    editor.decide(["stroke"], "accepted")
    assert exported(stored, accepted=True)["stroke"]["variants"] == ["blood pressure"]
    assert list(exported(stored)) == ["heart failure", "stroke"]
    editor.split("stroke", entry["id"], ["blood pressure"])
    for expected in (
        {"stroke": "accepted"},
        {"stroke": "accepted", "blood pressure": "accepted"},
        {"stroke": "conflict", "blood pressure": "conflict"},
        {"stroke": "accepted", "blood pressure": "rejected"},
        {"stroke": "accepted"},
    ):
        assert statuses(stored) == expected
        editor.undo()
    assert statuses(stored) == {}


def test_spellings_of_one_ranked_term_can_be_decided_apart(stored, editor):
    stored.published("r2", ranked(["glass", "pane"], variants=[["glass", "glasses"], ["pane"]]))
    (entry,) = entries(stored, "glass")
    editor.split("glass", entry["id"], ["glasses"])
    editor.edit("glass", entry["id"], Edit(usages={"pane": "deprecated"}))
    editor.decide(["glass"], "accepted")
    apart = read_entries(stored.uri, stored.name, "undecided", 0, 9)["entries"][0]["key"]
    editor.decide([apart, "pane"], "rejected")
    found = {term: (row["status"], row["variants"]) for term, row in exported(stored).items()}
    assert found == {
        "glass": ("accepted", ["pane"]),
        "pane": ("rejected", []),
        "glasses": ("rejected", []),
    }


def test_simultaneous_edits_lose_nothing(stored, editor):
    (entry,) = entries(stored, "stroke")

    def edit(number):
        Reviewer(editor.database, f"u{number}").edit(
            "stroke", entry["id"], Edit(usages={f"variant {number}": "deprecated"})
        )

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(edit, range(12)))
    assert len(exported(stored)["stroke"]["deprecated"]) == 12


def test_a_stale_page_overwrites_nothing(stored, editor, reviewer):
    (entry,) = entries(stored, "stroke")
    editor.edit("stroke", entry["id"], Edit({"note": "mine"}, {"note": ""}))
    with pytest.raises(StaleError, match="mine"):
        reviewer.edit("stroke", entry["id"], Edit({"note": "yours"}, {"note": ""}))
    editor.decide(["stroke"], "accepted", {"stroke": "undecided"})
    reviewer.decide(["stroke"], "rejected", {"stroke": "undecided"})
    assert statuses(stored) == {"stroke": "conflict"}
    editor.undo()
    assert statuses(stored) == {"stroke": "rejected"}
    reviewer.edit("stroke", entry["id"], Edit({"note": "yours"}, {"note": "mine"}))
    with pytest.raises(StaleError, match="Not undone"):
        editor.undo()
    with pytest.raises(TermloomError, match="no change to undo"):
        editor.undo()


def test_reading_writes_nothing_even_after_a_writer_died(stored, editor, monkeypatch):
    editor.decide(["blood pressure"], "rejected")
    with monkeypatch.context() as patch:
        patch.setattr(review_log, "_copy_to_entries", lambda *version: None)
        editor.decide(["stroke"], "accepted")
    stored.published("r2")
    before = review_copies.take(editor.database)
    assert statuses(stored) == {"stroke": "accepted", "blood pressure": "rejected"}
    assert list(exported(stored, accepted=True)) == ["stroke"]
    assert review_copies.take(editor.database) == before
    editor.decide(["heart failure"], "accepted")
    assert editor.database.review.count_documents({"status": "accepted"}) == 2
    editor.database.review_log.update_many({}, {"$set": {"format_version": 3}})
    stored.published("r3")
    with pytest.raises(TermloomError, match="newer Termloom"):
        statuses(stored)


def test_an_import_adds_to_what_is_there_and_is_undone_whole(stored, editor, reviewer, monkeypatch):
    monkeypatch.setattr(reviews, "STEP_ENTRIES", 2)
    reviewer.decide(["stroke"], "rejected")
    text = b"term;definition\nStrokes;a\nnew term;b\nHeart-failure;\nnew terms;c\nnew term;b\n"
    rows = read_glossary("mine.csv", text, "en").entries
    previewed = editor.take_in(rows, "mine.csv", preview=True)
    assert statuses(stored) == {"stroke": "rejected"}
    assert editor.take_in(rows, "mine.csv") == previewed
    assert statuses(stored) == {"stroke": "conflict", "heart failure": "accepted"}
    assert exported(stored, accepted=True)["new term"]["definition"] == "b"
    editor.undo()
    assert statuses(stored) == {"stroke": "rejected"}
    assert list(exported(stored)) == list(WORDS)


def test_search_finds_new_headwords_and_added_terms(stored, editor):
    (entry,) = entries(stored, "stroke")
    editor.edit("stroke", entry["id"], Edit({"headword": "brain attack"}))
    editor.add("brainstem")
    for status in (None, "undecided"):
        found = read_terms(stored.uri, stored.name, search="BRAIN", status=status)
        assert found.headwords == {"stroke": "brain attack"}
        assert [row["headword"] for row in found.unranked] == ([] if status else ["brainstem"])
    editor.decide(["stroke"], "accepted")
    assert statuses(stored, search="attack", status="accepted") == {"stroke": "accepted"}
    assert read_entries(stored.uri, stored.name, None, 0, 9, "att bra")["total"] == 1


def test_the_queue_learns(stored, editor):
    things = [f"thing{number}" for number in range(12)]
    stored.published("r2", ranked([f"{t} {head}" for t in things for head in ("week", "valve")]))
    assert read_queue(stored.uri, stored.name).rows[0]["term"] == "thing0 week"
    editor.decide([f"{thing} week" for thing in things[:6]], "rejected")
    editor.decide([f"{thing} valve" for thing in things[:6]], "accepted")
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
    assert exported(stored)["ventricle"]["variants"] == []

    changes = read_changes(stored.uri, stored.name)["changes"]
    found = {kind: {row["key"] for row in rows} for kind, rows in changes.items()}
    assert "stent" in found["new"]
    assert "heart failure" in found["rising"]
    assert "beta blocker" in found["vanished"]
    with stored.database() as database:
        assert set(database.termhood.find_one()) == {*ranked().columns, "run_id"}
        assert "concept" not in database.candidates.find_one()
