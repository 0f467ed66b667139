import polars as pl
import pytest

from termloom.config.options import Options
from termloom.errors import TermloomError, UsageError
from termloom.pipeline.training_data import tagged_passages
from termloom.text.languages import find_language
from termloom.text.perceptron import Perceptron
from termloom.text.taggers import MODELS, choose_tagger
from termloom.text.tags import UPOS, tag_letters
from termloom.text.tokeniser import tokenise
from termloom.text.training import accuracy


def tags(texts, given=None, tagger=None, code="en"):
    texts = pl.Series(texts)
    given = pl.Series(given or [None] * len(texts), dtype=pl.String)
    found = choose_tagger(tagger, code).tag(tokenise(texts, find_language(code)), texts, given)
    return " ".join(UPOS[tag] for tag in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Heat pump", "NOUN NOUN"),
        ("Load balancing", "NOUN NOUN"),
        ("Blade Design and Control", "NOUN NOUN CCONJ NOUN"),
        ("The fuel-cell is new", "DET NOUN AUX ADJ"),
        ("The bearing is new", "DET NOUN AUX ADJ"),
        ("The oil level fell in winter", "DET NOUN NOUN VERB ADP NOUN"),
        ("The torque converter locks the output shaft", "DET NOUN NOUN VERB DET NOUN NOUN"),
    ],
)
def test_english_noun_phrases(text, expected):
    assert tags([text]) == expected


@pytest.mark.parametrize(
    ("code", "treebank"),
    [
        ("en", "en_ewt"),
        ("fr", "fr_gsd"),
        ("fr", "fr_sequoia"),
        ("nl", "nl_alpino"),
        ("nl", "nl_lassysmall"),
        ("de", "de_gsd"),
        ("es", "es_gsd"),
    ],
)
def test_accuracy_on_held_out_treebanks(shared_data, code, treebank):
    file = next(shared_data.glob(f"ud/*/{treebank}-ud-test.conllu.gz"))
    model = Perceptron.load((MODELS / f"{code}.parquet").read_bytes(), code)
    share, _ = accuracy(model, tagged_passages([str(file)], Options()), find_language(code))
    assert share >= 0.9


def test_curly_apostrophes_change_no_tag():
    assert tags(["On règle l’angle"], code="fr") == "PRON VERB DET NOUN"


def test_given_tags_are_kept_beside_untagged_text():
    given = tag_letters("the", "VERB") + " " + tag_letters("pump", "ADV")
    assert tags(["the pump", "the pump"], [given, None]) == "VERB ADV DET NOUN"


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ("oil/NOUN -/PUNCT cooled/VERB", "ADJ"),
        ("IL/NOUN -/PUNCT 6/NUM", "NOUN"),
        ("do/AUX n't/PART", "AUX"),
    ],
)
def test_tags_of_finer_tokens_are_carried_over(pieces, expected):
    pairs = [piece.split("/") for piece in pieces.split()]
    given = "".join(tag_letters(*pair) for pair in pairs)
    assert tags(["".join(word for word, _ in pairs)], [given]) == expected


def test_a_spacy_pipeline_tags_our_tokens(spacy_pipeline):
    assert tags(["the  heat-pump\nhums"], tagger=f"spacy:{spacy_pipeline}") == "DET NOUN VERB"


def test_missing_taggers_name_a_remedy(tmp_path):
    with pytest.raises(UsageError, match="give a model file"):
        tags(["pump"], tagger=str(tmp_path / "none"))
    with pytest.raises(UsageError, match="--tagger spacy:MODEL"):
        tags(["pompa"], code="it")
    with pytest.raises(TermloomError, match=r"spacy download|`spacy` extra"):
        tags(["pump"], tagger="spacy:no_such_model")
