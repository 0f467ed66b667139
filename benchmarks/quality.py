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
from termloom.pipeline.preprocess import Preprocessed, load_evidence
from termloom.pipeline.word_lists import read_entries
from termloom.sources import read_documents

DOMAINS = ("corp", "equi", "wind")
MANUALS = {"postgresql": "en", "python": "en", "gimp-en": "en", "gimp-de": "de"}
MANUAL_ROWS = 500
PEER_METRICS = {
    "jate": "tfidf,cvalue,ncvalue,attf,ttf,basic,combobasic,chi_square,rake,ridf,weirdness,"
    "termex,glossex",
    "pyate": "weirdness,basic,combo_basic,cvalues",
}


def evidence_of(source, language):
    read = partial(read_documents, [str(source)])
    workspace = preprocessed(read, Options(language=language), LocalEngine())
    return load_evidence(workspace, workspace.result(Preprocessed).min_frequency)


def evidence_and_gold(folder, language):
    source = next(path for name in ("texts*", "pages*") for path in folder.glob(name))
    return evidence_of(source, language), read_entries(folder / "terms.txt")


def figures(rows, gold):
    return evaluate(rows["variants"].list.concat(rows["acronyms"]).explode(), gold)


def ranked(metric, evidence, top=None):
    least = max(metric.min_frequency, evidence.min_frequency)
    shown = evidence.visible(metric.score(evidence), least)
    return evidence.engine.collect(ranking.rank(shown, top).sort("rank"))


def glossary_recall(metric, evidence, gold):
    return figures(ranked(metric, evidence, MANUAL_ROWS), gold)["recall"]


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
    return rows, rows.select(*named).to_numpy(), labels.to_numpy()


def refitted(tables):
    """Weights fitted afresh by logistic regression. Each corpus has an intercept of its own, as a
    glossary lists a far smaller share of the terms than ACTER does, and its terms weigh the same
    in all as any other corpus's."""
    corpus = np.repeat(np.arange(len(tables)), [len(labels) for _, _, labels in tables])
    measures, y = (np.concatenate([table[n] for table in tables]) for n in (1, 2))
    x = np.hstack([measures, np.eye(len(tables))[corpus]])
    importance = 1000 / np.bincount(corpus, y)[corpus]
    weights = np.zeros(x.shape[1])
    for _ in range(12):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * importance * p * (1 - p)) @ x + np.eye(len(weights))
        weights += np.linalg.solve(curvature, x.T @ (importance * (y - p)) - weights)
    return weights[: measures.shape[1]]


def left_out(sets):
    """Each corpus's rows, in the order of weights that were fitted to the other corpora."""
    tables = [measures_and_labels(*each) for each in sets]
    for held, (rows, values, _) in enumerate(tables):
        weights = refitted(tables[:held] + tables[held + 1 :])
        yield rows[np.argsort(-values @ weights, kind="stable")]


def print_manuals(manuals, refitted_rows):
    recalls = {
        f"`{metric.name}`": [glossary_recall(metric, *manual) for manual in manuals]
        for metric in METRICS.values()
    }
    recalls["`termhood`, refitted without that manual"] = [
        figures(rows[:MANUAL_ROWS], gold)["recall"]
        for rows, (_, gold) in zip(refitted_rows, manuals, strict=True)
    ]
    rows = [[name, *(f"{n:.3f}" for n in (*row, mean(row)))] for name, row in recalls.items()]
    print_table([f"Recall at {MANUAL_ROWS}", *MANUALS, "Mean"], rows)


def main(data, peers=tuple(PEER_METRICS)):
    gold = Path(data) / "gold"
    english = [gold / f"acter-en-{domain}" for domain in DOMAINS]
    sets = [evidence_and_gold(folder, "en") for folder in [*english, gold / "genia"]]
    manuals = [evidence_and_gold(Path(data) / "manuals" / n, code) for n, code in MANUALS.items()]
    held_out = list(left_out([*sets[:3], *manuals]))
    print_manuals(manuals, held_out[3:])

    rows = []
    for metric in METRICS.values():
        results = [figures(ranked(metric, evidence), terms) for evidence, terms in sets]
        rows.append(
            [f"`{metric.name}`", *map(cell, [*results[:3], means(results[:3]), results[3]])]
        )
    results = [figures(held_out[n], sets[n][1]) for n in range(3)]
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
