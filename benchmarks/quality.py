"""Each metric, and each peer, against the gold lists."""

import json
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.harness import measure, peer, print_table, write_jsonl
from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.methods.terms import ranking
from termloom.methods.terms.evaluation import evaluate
from termloom.methods.terms.metrics import METRICS
from termloom.methods.terms.metrics.termhood import SIGNALS
from termloom.methods.terms.metrics.word_evidence import with_word_evidence
from termloom.pipeline.extract import preprocessed
from termloom.pipeline.preprocess import load_evidence
from termloom.pipeline.word_lists import read_entries
from termloom.sources import read_documents

DOMAINS = ("corp", "equi", "wind")
PEER_METRICS = {
    "jate": "tfidf,cvalue,ncvalue,attf,ttf,basic,combobasic,chi_square,rake,ridf,weirdness,"
    "termex,glossex",
    "pyate": "weirdness,basic,combo_basic,cvalues",
}


def evidence_and_gold(folder, language):
    read = partial(read_documents, [str(next(folder.glob("texts*")))])
    evidence = load_evidence(preprocessed(read, Options(language=language), LocalEngine()))
    return evidence, read_entries(folder / "terms.txt")


def figures(rows, gold):
    forms = (form for row in rows.to_dicts() for form in row["variants"] + row["acronyms"])
    return evaluate(forms, gold)


def ranked(metric, evidence):
    shown = evidence.visible(metric.score(evidence), metric.min_frequency)
    return evidence.engine.collect(ranking.rank(shown).sort("rank"))


def cell(result):
    return f"{result['ap']:.3f} / {result['best_f1']:.3f}"


def means(results):
    return {name: mean(result[name] for result in results) for name in results[0]}


def best_of_peer(name, folder):
    with tempfile.TemporaryDirectory() as scratch:
        texts = [{"text": path.read_text("utf-8")} for path in sorted(folder.glob("texts/*"))]
        source = write_jsonl(texts, Path(scratch) / "texts.jsonl")
        output = measure(peer("terms.py", name, PEER_METRICS[name], source)).output
    gold = read_entries(folder / "terms.txt")
    rankings = [json.loads(line)[1] for line in output.splitlines() if line.startswith('["')]
    results = [evaluate((form for forms in terms for form in forms), gold) for terms in rankings]
    return {figure: max(result[figure] for result in results) for figure in results[0]}


def measures_and_labels(evidence, gold):
    """Termhood's measures before they are weighted, and whether each candidate is a term."""
    measures = [measure for signal in SIGNALS.values() for _, measure in signal]
    named = {f"measure{number}": measure for number, measure in enumerate(measures)}
    rows = evidence.engine.collect(with_word_evidence(evidence).with_columns(**named))
    labels = rows["term"].str.to_lowercase().is_in(gold.str.to_lowercase().implode())
    return rows, rows.select(*named, one=1.0).to_numpy(), labels.to_numpy()


def left_out(sets):
    """Each domain's figures under weights fitted afresh, by logistic regression, to the others."""
    tables = [measures_and_labels(*each) for each in sets]
    for held, (rows, values, _) in enumerate(tables):
        others = tables[:held] + tables[held + 1 :]
        x, y = (np.concatenate([table[n] for table in others]) for n in (1, 2))
        weights = np.zeros(x.shape[1])
        for _ in range(20):
            p = 1 / (1 + np.exp(-x @ weights))
            curvature = (x.T * p * (1 - p)) @ x + np.eye(len(weights))
            weights += np.linalg.solve(curvature, x.T @ (y - p) - weights)
        yield figures(rows[np.argsort(-values @ weights, kind="stable")], sets[held][1])


def main(data, peers=tuple(PEER_METRICS)):
    gold = Path(data) / "gold"
    english = [gold / f"acter-en-{domain}" for domain in DOMAINS]
    sets = [evidence_and_gold(folder, "en") for folder in [*english, gold / "genia"]]
    rows = []
    for metric in METRICS.values():
        results = [figures(ranked(metric, evidence), terms) for evidence, terms in sets]
        rows.append(
            [f"`{metric.name}`", *map(cell, [*results[:3], means(results[:3]), results[3]])]
        )
    results = list(left_out(sets[:3]))
    rows.append(
        ["`termhood`, refitted without that domain", *map(cell, [*results, means(results)]), ""]
    )
    for name in peers:
        results = [best_of_peer(name, folder) for folder in english]
        rows.append(
            [f"{name}, its best metric on each", *map(cell, [*results, means(results)]), ""]
        )
    print_table(["AP / best F1", "Corruption", "Dressage", "Wind", "Mean", "GENIA"], rows)

    rows = []
    for language in ("en", "fr", "nl"):
        results, cuts = [], []
        for domain in DOMAINS:
            evidence, terms = evidence_and_gold(gold / f"acter-{language}-{domain}", language)
            everything = ranked(METRICS["termhood"], evidence)
            results.append(figures(everything, terms))
            cuts.append(figures(everything.filter(everything["score"] > 0), terms)["f1"])
        auto = " / ".join(f"{f1:.3f}" for f1 in cuts)
        rows.append([language, *map(cell, [*results, means(results)]), auto])
    print_table(
        ["`termhood`", "Corruption", "Dressage", "Wind", "Mean", "F1 of `--top auto`"], rows
    )
