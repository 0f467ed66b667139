import pytest
from typer.testing import CliRunner

from termloom.cli.main import app
from termloom.errors import UsageError
from tests.tagged import frequencies, write_tagged

# Tags that no shipped model would give.
TREEBANK = "|".join(["the/DET quickly sleeps/VERB", "a/DET table/VERB the/DET quickly"] * 20)


def train(*arguments):
    arguments = ["train-tagger", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_model_from_conllu_is_scored_and_usable(tmp_path):
    treebank = write_tagged(tmp_path / "train", TREEBANK)
    held_out = write_tagged(tmp_path / "test", "the/DET quickly sleeps/VERB a/ADV")
    result = train(treebank, "--test", held_out, "--output", tmp_path / "model")
    assert result.stdout == "accuracy 75.00% on 4 held-out tokens\n"
    assert frequencies("the quickly sleeps", tagger=str(tmp_path / "model")) == {"quickly": 1}


def test_training_is_repeatable(tmp_path):
    treebank = write_tagged(tmp_path / "train", TREEBANK)
    for name in "ab":
        train(treebank, "--output", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_teacher_tags_plain_text(tmp_path, spacy_pipeline):
    (tmp_path / "text.txt").write_text("the heat-pump hums\n\n" * 5)
    train(tmp_path / "text.txt", "--teacher", spacy_pipeline, "--output", tmp_path / "model")
    assert frequencies("the heat-pump hums", tagger=str(tmp_path / "model")) == {"heat-pump": 1}


def test_plain_text_needs_a_teacher(tmp_path):
    (tmp_path / "text.txt").write_text("The pump hums.")
    with pytest.raises(UsageError, match=r"text\.txt has no tags.*--teacher"):
        train(tmp_path / "text.txt", "--output", tmp_path / "model")


def test_a_missing_output_folder_is_refused_before_training(tmp_path):
    with pytest.raises(UsageError, match="a folder that exists"):
        train("absent.conllu", "--output", tmp_path / "no" / "model")
