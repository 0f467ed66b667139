"""Build the word vectors that termhood uses to tell how close a word is to a corpus's subject.

    python scripts/models/build_vectors.py LANGUAGE --technical CORPUS CORPUS CORPUS

English needs spaCy with en_core_web_lg; the other languages need sentence-transformers.
The technical corpora are English texts from unrelated fields. The words that all of them favour
("evaluate", "specified") belong to no subject, so their common direction is taken out.
"""

from argparse import ArgumentParser
from collections.abc import Callable

import numpy as np
import polars as pl

from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.sources import read_documents
from termloom.text.frequencies import general_frequencies, zipf
from termloom.text.keys import word_keys
from termloom.text.languages import find_language
from termloom.text.taggers import MODELS
from termloom.text.vectors import SCALE

DIMENSIONS = 48
ACADEMIC_WORDS = 200


def vocabulary(code: str, size: int) -> pl.DataFrame:
    """The commonest keys, each with its commonest spelling."""
    words = general_frequencies(code)["word"]
    words = words.filter(words.str.contains(r"^\p{L}{2,}$"))
    table = pl.DataFrame({"word": word_keys(words, find_language(code)), "spelling": words})
    return table.unique("word", keep="first", maintain_order=True).head(size)


def academic_words(corpora: list[str]) -> list[str]:
    english = find_language("en")
    words = general_frequencies("en").filter(
        pl.col("zipf") > 3.5,
        pl.col("word").str.len_chars() > 3,
        ~pl.col("word").is_in(list(english.stop_words)),
    )["word"]
    keyness = []
    for corpus in corpora:
        documents = read_documents([corpus], Options(), LocalEngine()).documents.collect()
        tokens = (
            documents.to_native()["text"].str.to_lowercase().str.extract_all("[a-z]+").explode()
        )
        counts = dict(tokens.value_counts().rows())
        rates = np.array([counts.get(word, 0) + 0.01 for word in words]) / len(tokens)
        keyness.append(np.log10(rates) - zipf(words, "en").to_numpy())
    # Score each word by the two corpora in which its keyness is lowest.
    favour = np.sort(keyness, axis=0)[:2].sum(axis=0)
    return words.gather(np.argsort(-favour, kind="stable")[:ACADEMIC_WORDS]).to_list()


def embedder(code: str) -> Callable[[list[str]], np.ndarray]:
    if code == "en":
        import spacy

        known = spacy.load("en_core_web_lg").vocab
        return lambda words: np.array([known.get_vector(word) for word in words])
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    return lambda words: model.encode(words, batch_size=256)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def build(code: str, corpora: list[str]) -> None:
    embed = embedder(code)
    words = vocabulary(code, 50_000 if code == "en" else 25_000)
    vectors = embed(words["spelling"].to_list())
    known = vectors.any(axis=1)
    vectors = unit(vectors[known])

    common = vectors[:25_000]
    centre = common.mean(axis=0)
    axes = np.linalg.svd(common - centre, full_matrices=False)[2][:DIMENSIONS].T
    reduced = unit((vectors - centre) @ axes)
    academic = unit(unit((unit(embed(academic_words(corpora))) - centre) @ axes).mean(axis=0))
    reduced -= np.outer(reduced @ academic, academic)

    table = pl.from_numpy(np.rint(reduced * SCALE).astype(np.int8))
    table.insert_column(0, words["word"].filter(known))
    table.write_parquet(MODELS / f"{code}.vectors.parquet", compression_level=19, statistics=False)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("--technical", nargs="+", required=True)
    arguments = parser.parse_args()
    build(arguments.language, arguments.technical)
