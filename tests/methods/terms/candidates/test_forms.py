import pytest

import termloom
from tests.tagged import column, frequencies, write_tagged


@pytest.mark.parametrize(
    ("text", "kept", "absent"),
    [
        ("Open the gate. Water in the lock rose.", ["gate", "lock"], ["gate water"]),
        ("Brake pads\n\nDisc wear is slow.", ["brake pads"], ["pads disc"]),
        ("The HbA1c test and a CD4+ count were done.", ["hba1c test", "cd4+ count"], ["cd4"]),
        (
            "We gave 75 mg aspirin in a 12-week trial (p < 0.05).",
            ["aspirin"],
            ["mg", "p", "12-week trial", "mg aspirin"],
        ),
        (
            "They lack factor VIII and vitamin A in stage 3 disease.",
            ["factor viii", "vitamin a", "stage 3 disease"],
            ["viii", "a", "3"],
        ),
        (
            "The interleukin 2 receptor was found in 12 mice.",
            ["interleukin 2 receptor"],
            ["12 mice"],
        ),
        ("They took warfarin 5 days before surgery.", ["warfarin"], ["warfarin 5"]),
        (
            "See Fig. 2, Annex II and Smith et al. for the pump.",
            ["pump"],
            ["fig", "annex ii", "al", "annex"],
        ),
        (
            "The patients' rights and Crohn’s disease were studied ex vivo.",
            ["patients' rights", "crohn’s disease", "ex vivo"],
            ["vivo"],
        ),
        ("The 'gas boilers' market grew.", ["gas boilers"], ["boilers' market"]),
        (
            "A child with Down syndrome had E. coli infection.",
            ["down syndrome", "e. coli"],
            ["coli"],
        ),
        ("It was a randomized controlled trial.", ["randomized controlled trial"], []),
        ("The patients received morphine.", ["morphine"], ["received morphine"]),
        (
            "Write to help@example.com or www.example.net/pumps about the fan.",
            ["fan"],
            ["example", "pumps"],
        ),
    ],
)
def test_what_is_a_candidate(text, kept, absent):
    found = frequencies(text)
    assert set(kept) <= found.keys()
    assert not found.keys() & set(absent)


@pytest.mark.parametrize(
    "spellings",
    [
        ["wind turbine", "Wind turbines", "wind-turbine", "windturbine", "WIND TURBINES"],
        ["Parkinson's disease", "Parkinsons disease", "Parkinson disease"],
        ["brain tumour", "brain tumors"],
        ["IL-6 level", "IL6 levels"],
    ],
)
def test_variants_share_a_row(spellings):
    texts = [f"The {spelling} may change." for spelling in [*spellings, spellings[0]]]
    rows = termloom.extract(texts).to_dicts()
    (row,) = [row for row in rows if spellings[0] in row["variants"]]
    assert row["term"] == spellings[0]
    assert row["variants"] == [spellings[0], *sorted(spellings[1:])]
    assert row["frequency"] == row["documents"] == len(texts)


def test_an_acronym_is_not_the_word_that_it_spells():
    texts = ["The WHO studies AIDS in people who use hearing aids.", "FIRST AID METHODS"]
    found = column(texts, "frequency")
    assert (found["WHO"], found["AIDS"], found["aid"], found["method"]) == (1, 1, 2, 1)


def test_nesting_is_by_whole_words_and_counts_a_container_once(tmp_path):
    source = write_tagged(
        tmp_path, "ion channel | communication channel | cell cell | cell cell | cell"
    )
    assert column(source, "nested")["ion channel"] is False
    assert column(source, "score", metric="c_value")["cell"] == 5 - 2


def test_exclude_hides_whole_terms_in_any_spelling(tmp_path):
    (tmp_path / "known.txt").write_bytes("Systems\r\ncafé-owner\r\n".encode("cp1252"))
    found = frequencies("The immune system of the café owner.", exclude=tmp_path / "known.txt")
    assert "immune system" in found
    assert not found.keys() & {"system", "café owner"}


def test_stop_words_end_a_phrase(tmp_path):
    (tmp_path / "stop.txt").write_text("Patient\n")
    found = frequencies("The heart failure patients left.", stopwords=tmp_path / "stop.txt")
    assert set(found) == {"heart", "failure", "heart failure"}


def test_max_words_counts_the_words_of_the_key():
    assert (
        max(column(["The oil-cooled motor of the fuel cell stack."], "words", max_words=2).values())
        == 2
    )


@pytest.mark.parametrize("piece", ["a", "a-", "a.b", "1,", "http://", "(HF) ", "valve pump "])
def test_an_endless_run_hides_no_other_term(piece):
    assert frequencies(piece * 40_000 + ". The gas boiler.", language="en")["gas boiler"] == 1


def test_numbered_parts_of_a_text_are_no_terms():
    text = "The H.264 codec is in Vol.39 of the journal, in Fig.2b and in A.2.1 of the standard."
    terms = " ".join(termloom.extract([text])["term"])
    assert "H.264" in terms
    assert not any(part in terms for part in ("Vol.39", "Fig.2b", "A.2.1"))
