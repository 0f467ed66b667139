import numpy as np
import pytest

from termloom.errors import UsageError
from termloom.glossary import learning, links
from termloom.glossary.changes import StaleError
from tests.glossary.desk import IMPORTABLE, Desk

TERMS = {
    "tonne": ["tonnes", "tonne"],
    "glass": ["glass", "glasses"],
    "gearbox": ["gearbox", "gear box"],
    "blood pressure": ["blood pressure", "blood pressures"],
    "stroke": ["stroke"],
    "greenhouse gas": ["greenhouse gases"],
    "quality assurance": ["quality assurance"],
    "mw": ["MW"],
}
ACRONYMS = {"greenhouse gas": ["GHG"], "quality assurance": ["QA"], "blood pressure": ["BP"]}


@pytest.fixture
def desk():
    return Desk(TERMS, ACRONYMS)


def results(reports):
    return [report.result for report in reports]


@pytest.mark.parametrize(("term", "result"), [("Gearbox", "changed"), ("gear box", "conflict")])
def test_an_import_keeps_what_was_typed_on_an_undecided_entry(desk, term, result):
    values = {"subject": "drives", "part_of_speech": "other"}
    desk.edit("gearbox", values=values, usages={"gear box": "deprecated"})
    assert results(desk.take_in("a.txt", term, by="reviewer")) == [result]
    entry = desk.entry("gearbox")
    assert (entry.subject, entry.part_of_speech) == ("drives", "other")
    assert entry.set_by == dict.fromkeys(values, "editor")
    assert desk.usages("gearbox") == {"gearbox": "preferred", "gear box": "deprecated"}


@pytest.mark.parametrize(
    "text",
    [
        "term,deprecated\ntonne,tonnes\n",
        "term,status\ntonnes,deprecated\n",
        "term,status\ntonnes,rejected\ntonne,accepted\n",
    ],
)
def test_a_file_deprecates_a_variant_of_an_accepted_term(desk, text):
    desk.decide("tonne", "accepted")
    desk.take_in("a.csv", text)
    assert desk.usages("tonne") == {"tonne": "preferred", "tonnes": "deprecated"}
    assert desk.status("tonne") == "accepted"


def test_a_file_overwrites_only_when_asked_to(desk):
    desk.edit("tonne", values={"note": "ours"}, usages={"tonnes": "preferred"})
    text = "term,deprecated,note\ntonne,tonnes,theirs\n"
    (report,) = desk.take_in("a.csv", text)
    assert report.details[:2] == [
        "“tonnes” stays “preferred”; the file has “deprecated”",
        "the note stays “ours”; the file has “theirs”",
    ]
    assert results(desk.take_in("a.csv", text, overwrite=True)) == ["changed"]
    assert (desk.entry("tonne").note, desk.usages("tonne")["tonnes"]) == ("theirs", "deprecated")


@pytest.mark.parametrize(
    "text",
    [
        "term,subject\npitch,music\npitch,roofing\n",
        "term,definition\nstroke,Of a piston.\nstroke,Of the brain.\n",
        "term\nMW\nmW\n",
        "term\nmW\nMW\n",
        "term\nkW\nkw\n",
        "term,definition\nquality assurance,\nQA,Question answering.\n",
        "term,acronyms\nquality assurance,QA\nquestion answering,QA\n",
        "term,variants\nbank,shore\ncoast,shore\n",
        "id,term\n1,pitch\n2,pitch\n",
    ],
)
def test_senses_stay_apart(desk, text):
    assert results(desk.take_in("a.csv", text)) == ["new", "new"]
    assert results(desk.take_in("a.csv", text)) == ["kept", "kept"]
    assert all(len(desk.glossary.find(key)) == 1 for key in TERMS)
    assert desk.entry("mw").headword == "MW"
    assert not desk.entry("quality assurance").definition


def test_an_acronym_that_is_defined_otherwise_leaves_the_ranked_term_alone(desk):
    desk.take_in("a.csv", "term,definition\nQA,A system that answers questions.\n")
    assert desk.status("quality assurance") == "undecided"
    assert desk.entry("QA").definition == "A system that answers questions."


def test_adding_an_acronym_accepts_its_long_form(desk):
    assert desk.add("GHG") == "Added “GHG”: it belongs to “greenhouse gas”"
    assert desk.entry("greenhouse gas").headword == "greenhouse gas"
    assert desk.status("greenhouse gas") == "accepted"


def test_a_split_holds(desk):
    desk.decide("glass", "accepted")
    earlier = "earlier.csv", "term,variants\nglass,glasses\n"
    desk.split("glass", "glasses")
    desk.edit("glasses", values={"definition": "Spectacles."})
    for format in IMPORTABLE:
        assert set(results(desk.take_in(*desk.export(format)))) == {"kept"}
    assert "conflict" in results(desk.take_in(*earlier))
    desk.add("glasses")
    with pytest.raises(StaleError, match="was split off"):
        desk.edit("glass", usages={"glasses": "admitted"})
    desk.merge("stroke", "glass")
    assert (list(desk.usages("glass")), desk.entry("glass").definition) == (["stroke", "glass"], "")
    assert desk.entry("glasses").definition == "Spectacles."


def test_a_merge_keeps_both_sides_and_a_split_gives_each_its_term_again(desk):
    desk.edit("stroke", values={"subject": "neurology"})
    desk.edit("blood pressure", values={"subject": "cardiology"})
    desk.decide("blood pressure", "rejected")
    desk.merge("stroke", "blood pressure")
    assert desk.entry("blood pressure").subject == "neurology; cardiology"
    desk.split("stroke", "blood pressure")
    assert list(desk.usages("blood pressure")) == ["blood pressure", "BP", "blood pressures"]
    found = {a.entry.headword: (a.rank, a.status) for a in desk.articles()}
    assert (found["blood pressure"], found["stroke"]) == ((4, "rejected"), (5, "undecided"))


def test_a_merge_that_would_drop_a_value_is_refused(desk):
    desk.edit("stroke", values={"part_of_speech": "verb"})
    desk.edit("glass", values={"part_of_speech": "noun"})
    with pytest.raises(UsageError, match="different parts of speech"):
        desk.merge("stroke", "glass")


def test_a_later_run_does_not_readmit_a_deprecated_term(desk):
    desk.edit("gearbox", values={"headword": "gear unit"}, usages={"gearbox": "deprecated"})
    desk.refresh({"gearbox": ["Gearbox", "gearboxes"]})
    (article,) = desk.articles()
    assert [v.text for v in article.entry.variants] == ["gear unit", "gearbox", "gear box"]
    usages = desk.usages("gearbox")
    assert "Gearbox" not in usages
    assert usages["gearbox"] == usages["gearboxes"] == "deprecated"


def test_the_second_editor_of_a_variant_is_told(desk):
    seen = desk.usages("glass")
    desk.edit("glass", usages={"glasses": "preferred"}, was_usages=seen)
    with pytest.raises(StaleError, match="editor has just made “glasses” preferred"):
        desk.edit("glass", "reviewer", usages={"glasses": "deprecated"}, was_usages=seen)
    desk.split("glass", "glasses")
    with pytest.raises(StaleError, match="split off"):
        desk.edit("glass", "reviewer", usages={"glasses": "deprecated"}, was_usages=seen)


def test_agreeing_decisions_are_both_recorded_and_undone_apart(desk):
    desk.decide("stroke", "accepted")
    desk.decide("stroke", "accepted", by="reviewer")
    assert [d.by for d in desk.entry("stroke").decisions] == ["editor", "reviewer"]
    desk.undo()
    assert [d.by for d in desk.entry("stroke").decisions] == ["reviewer"]
    desk.undo("reviewer")
    assert not desk.glossary.entries


def test_a_rejected_term_added_as_a_variant_is_a_conflict_that_can_be_settled(desk):
    desk.decide("stroke", "rejected", by="reviewer")
    desk.decide("glass", "accepted")
    assert "decisions differ" in desk.edit("glass", usages={"stroke": "admitted"})
    assert desk.status("glass") == desk.status("stroke") == "conflict"
    desk.decide("glass", "accepted", "conflict")
    assert desk.status("glass") == desk.status("stroke") == "accepted"


def test_messages_say_what_happened(desk):
    desk.decide("stroke", "rejected", by="reviewer")
    assert "not cleared: reviewer has rejected" in desk.decide("stroke", "undecided", "accepted")
    assert "already: reviewer has rejected it, so it is in conflict" in desk.add("stroke")
    assert desk.decide("glass", "undecided") == "“glass” was undecided already"
    assert desk.edit("glass", values={"note": ""}) == "Nothing had changed"


def test_a_mistyped_headword_can_be_deleted(desk):
    desk.edit("stroke", values={"headword": "strok"})
    desk.edit("stroke", values={"headword": "stroke"})
    desk.edit("stroke", delete=["strok"])
    assert list(desk.usages("stroke")) == ["stroke"]


def test_a_reviewed_spreadsheet_comes_back_with_its_edits(desk):
    name, data = desk.export("csv")
    edited = data.decode().replace("stroke,undecided,", "apoplexy,accepted,")
    assert sorted(results(desk.take_in(name, edited))) == ["kept"] * 7 + ["new"]
    assert list(desk.usages("stroke")) == ["apoplexy", "stroke"]
    assert not desk.entry("stroke").subject


def test_an_exported_draft_is_found_again_whatever_its_key(desk):
    desk.refresh({"an odd key": ["LIGHT BREEZE"], "near": ["NEAR"], "NEAR": ["NEAR"]})
    for format in IMPORTABLE:
        assert results(desk.take_in(*desk.export(format))) == ["kept"] * 3


def test_a_list_with_plural_and_singular_keeps_the_singular_as_headword(desk):
    desk.take_in("a.txt", "blood pressures\nblood pressure\n")
    assert desk.entry("blood pressure").headword == "blood pressure"


def test_the_regression_converges():
    rows = [
        {"key": key, "term": key, "rank": rank, "frequency": 2, "documents": 1, "nested": False}
        for rank, key in enumerate((f"w{n % 7} h{n % 3}" for n in range(21)), 1)
    ]
    features, labels = learning.Features.of(rows, ()), np.arange(21) % 3 == 0
    scores = features.scores(labels.astype(float))
    # At the minimum, the weights equal the errors summed over each feature, over the penalty.
    weights = features.matrix.T @ (labels - 1 / (1 + np.exp(-scores))) / learning.PENALTY
    assert features.prior + features.matrix @ weights == pytest.approx(scores, abs=0.01)


def test_an_import_and_an_export_look_spellings_up_together(monkeypatch):
    def counting(look_up):
        return lambda *values: look_ups.append(values) or look_up(*values)

    names, look_ups = [f"model {number} pump" for number in range(40)], []
    terms = {name: [name, f"{name}s", name.replace(" pump", "-pump")] for name in names}
    desk = Desk(terms)
    for name in ("term_keys", "draft_entries"):
        monkeypatch.setattr(links, name, counting(getattr(links, name)))

    rows = (f"{name},{other}s\n" for name, other in zip(names[:20], names[20:], strict=True))
    assert set(results(desk.take_in("a.csv", "term,deprecated\n" + "".join(rows)))) == {"new"}
    assert len(look_ups) <= 4

    desk.refresh(terms)
    look_ups.clear()
    assert len(desk.articles()) == len(names)
    assert len(look_ups) <= 4
