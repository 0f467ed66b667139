"""An example is a whole sentence that says something about its term."""

from functools import partial

from termloom.engines.local import LocalEngine
from termloom.glossary.extracted_glossary import ExtractedGlossary
from termloom.methods.terms.options import ExtractOptions
from termloom.pipeline.extract import extract_terms
from termloom.sources import documents_from_texts

BEST = "A heat pump moves warmth from the ground into a building."
PLAIN = "The owners of older houses often decide to install a heat pump."
TEXTS = [
    "Choosing a heat pump",
    "where the heat pump is installed, and",
    "if (heat pump == null) { flow_rate = rotor(0); }",
    "Heat pump 3, 45, 60.",
    "The heat pump " + "and the pipes that run to the cellar " * 9 + "need care.",
    PLAIN,
    BEST,
    "Cannot open the expansion valve",
]


def test_sentences_come_before_all_else_and_code_is_never_shown():
    engine = LocalEngine()
    result = extract_terms(partial(documents_from_texts, TEXTS), ExtractOptions.parse({}), engine)
    examples = {
        article.entry.headword: [context.sentence for context in article.contexts]
        for article in ExtractedGlossary.of(result.evidence, engine.collect(result.rows)).articles(
            10
        )
    }
    assert examples["heat pump"] == [BEST, PLAIN]
    assert examples["rotor"] == []
    # No sentence holds this term.
    assert examples["expansion valve"] == ["Cannot open the expansion valve"]
