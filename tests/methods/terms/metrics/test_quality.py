"""The figures of docs/quality.md must not fall. Each floor is just under the measured figure."""

import re
from statistics import mean

import pytest

import termloom
from benchmarks import review
from benchmarks.harness import abstracts
from benchmarks.keywords import f1_at_ten
from benchmarks.quality import (
    DOMAINS,
    MANUAL_ROWS,
    MANUALS,
    evidence_and_gold,
    figures,
    glossary_recall,
    means,
    ranked,
)
from termloom.methods.terms.metrics import METRICS

pytestmark = pytest.mark.slow
TERMHOOD = METRICS["termhood"]


def places(rows):
    """The rank of each spelling, in lower case."""
    spellings = rows.select("variants", "rank").explode("variants").reverse()
    return {spelling.lower(): rank for spelling, rank in spellings.rows()}


@pytest.fixture(scope="module")
def manuals(shared_data):
    return {
        name: evidence_and_gold(shared_data / "manuals" / name, language)
        for name, language in MANUALS.items()
    }


def test_termhood_finds_the_most_of_the_manuals_glossaries(manuals):
    recall = {
        name: mean(glossary_recall(metric, *manual) for manual in manuals.values())
        for name, metric in METRICS.items()
    }
    ours = recall.pop("termhood")
    assert ours >= 0.61
    assert ours > max(recall.values())


def test_a_manuals_top_has_phrases_of_ordinary_words_and_no_identifier_or_name(manuals):
    rows = ranked(TERMHOOD, manuals["postgresql"][0], MANUAL_ROWS)
    assert {"primary key", "foreign key"} <= places(rows).keys()
    top = rows[:150]
    assert top.filter(top["term"].str.contains("[_./]"))["term"].to_list() == []
    assert (
        places(top).keys().isdisjoint(["tom lane", "milliseconds", "description", "note", "case"])
    )


@pytest.mark.parametrize(
    ("language", "ap", "f1_of_auto"),
    [("en", 0.435, 0.45), ("fr", 0.37, 0.385), ("nl", 0.46, 0.49)],
)
def test_acter(shared_data, language, ap, f1_of_auto):
    whole, auto = [], []
    for domain in DOMAINS:
        folder = shared_data / f"gold/acter-{language}-{domain}"
        evidence, gold = evidence_and_gold(folder, language)
        rows = ranked(TERMHOOD, evidence)
        whole.append(figures(rows, gold))
        auto.append(figures(rows.filter(rows["score"] > 0), gold))
    assert means(whole)["ap"] >= ap
    assert means(auto)["f1"] >= f1_of_auto


def test_genia(shared_data):
    evidence, gold = evidence_and_gold(shared_data / "gold/genia", "en")
    assert figures(ranked(TERMHOOD, evidence), gold)["ap"] >= 0.259


def test_inspec_keywords(shared_data):
    gold = shared_data / "inspec/dev.jsonl"
    assert f1_at_ten(termloom.keywords(gold).to_dicts(), gold) >= 0.384


def test_the_review_queue(shared_data):
    found = [review.simulate(shared_data / f"gold/acter-en-{name}") for name in DOMAINS]
    assert sum(by_queue for _, _, by_queue in found) >= 1440


def test_the_central_terms_of_abstracts_lead(shared_data):
    texts = (f"{row.get('title') or ''}\n\n{row['text']}" for row in abstracts(shared_data, 12_000))
    rows = termloom.extract([text for text in texts if re.search("heart|cardi", text)][:1500])
    rank = places(rows)
    assert rank["heart failure"] <= 30 < 100 < rank["patients"]
    assert rows["documents"][:100].min() > 1


def test_a_laws_top_has_whole_terms_and_not_their_fragments(shared_data):
    rank = places(termloom.extract(shared_data / "law/rgpd-fr.md", language="fr"))
    assert max(rank["données à caractère personnel"], rank["responsable du traitement"]) <= 10
    assert min(rank["données à caractère"], rank["caractère personnel"]) > 150
