"""TeRGraph: log2(1.5 + 1 / (|N(a)| + Σ |N(t)| over the neighbours t of a)).

After Lossio-Ventura, Jonquet, Roche and Teisseire (2014). The nodes are the top terms by
LIDF-value; two are neighbours when they share enough sentences. The divisor of an isolated node
counts as 1, just under that of any other node. Terms outside the graph score 0.
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics import lidf_value
from termloom.methods.terms.ranking import best


def score(evidence: Evidence) -> nw.LazyFrame:
    engine, options = evidence.engine, evidence.options
    nodes = engine.keep(best(lidf_value.score(evidence), options.graph_terms).select("concept"))
    sentence = ["doc", "part", "sentence"]
    seen = engine.keep(
        evidence.uses.select(*sentence, "concept")
        .join(nodes, on="concept", how="semi")
        .unique()
        .with_columns(own=nw.len().over("concept"))
    )
    edges = (
        seen.join(seen.rename({"concept": "neighbour", "own": "other"}), on=sentence)
        .filter(nw.col("concept") != nw.col("neighbour"))
        .group_by("concept", "neighbour", "own", "other")
        .agg(both=nw.len())
        .filter(2 * nw.col("both") / (nw.col("own") + nw.col("other")) >= options.graph_threshold)
    )
    # Edges run both ways, so a neighbour is the end of as many as it has neighbours.
    crowds = (
        edges.with_columns(crowd=nw.len().over("neighbour") + 1)
        .group_by("concept")
        .agg(nw.col("crowd").sum())
    )
    scores = nodes.join(crowds, on="concept", how="left").select(
        "concept", score=(1.5 + 1 / nw.col("crowd").fill_null(1)).log(2)
    )
    return evidence.candidates.join(scores, on="concept", how="left").with_columns(
        nw.col("score").fill_null(0.0)
    )
