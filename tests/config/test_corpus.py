import pytest

from termloom.config.corpus import as_yaml, corpus_files
from termloom.errors import TermloomError
from termloom.pipeline.corpus import define_corpus, load_corpus


def load(tmp_path, text, name="books.yaml", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return load_corpus(tmp_path / name)


def test_a_saved_corpus_loads_as_it_was(tmp_path):
    (tmp_path / "stop.txt").write_text("thing")
    values = {"name": "books", "sources": ["bücher"], "stopwords": "stop.txt", "schedule": "none"}
    corpus = define_corpus(values, tmp_path)
    assert as_yaml(corpus).startswith("format_version: 1\n")
    assert load(tmp_path, as_yaml(corpus)) == corpus
    assert corpus.schedule is None


def test_paths_start_from_the_files_folder_and_urls_stay(tmp_path):
    corpus = load(tmp_path, "sources: [a/*.txt, /b, 'hdfs://host/c']\nfilters: mine.txt")
    assert corpus.sources == (f"{tmp_path}/a/*.txt", "/b", "hdfs://host/c")
    assert corpus.filters == f"{tmp_path}/mine.txt"
    corpus = load(tmp_path, "sources: a\nfilters: paper\ntagger: spacy:model")
    assert (corpus.filters, corpus.tagger) == ("paper", "spacy:model")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_by_any_editor(tmp_path, encoding):
    assert load(tmp_path, "sources: /é\r\n", encoding=encoding).sources == ("/é",)


def test_a_list_that_was_emptied_is_no_fault(tmp_path):
    assert load(tmp_path, "sources: a\nkeywords:\ntext_column:\n") == load(tmp_path, "sources: a")


def test_a_repeated_metric_counts_once(tmp_path):
    corpus = load(tmp_path, "sources: a\nmetrics: [C-value, frequency, c_value]")
    assert corpus.metrics == ("c_value", "frequency")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no settings"),
        ("sources: [a", "line 1"),
        ("language: en", "no sources"),
        ("sources: '-'", "standard input"),
        ("sources: 7", "sources"),
        ("sources: a\nsorces: b", "no such setting"),
        ("sources: a\nmetrics: [best]", "unknown metric"),
        ("sources: a\nschedule: nightly", "cron line"),
        ("sources: a\nschedule: 0 2 31 2 *", "cron line"),
        ("sources: a\nschedule: '* * * * * *'", "cron line"),
        ("sources: a\nname: other", "named after its file"),
        ("sources: a\nstopwords: gone.txt", "no file"),
        ("sources: a\nformat_version: 2", "newer"),
    ],
)
def test_a_fault_is_one_line_that_names_the_file(tmp_path, text, cause):
    with pytest.raises(TermloomError, match=cause) as raised:
        load(tmp_path, text)
    assert "books.yaml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_corpus_files_takes_both_endings_and_no_drafts(tmp_path):
    for name in ("b.yaml", "a.yml", ".c.yaml", "d.yaml~"):
        (tmp_path / name).touch()
    assert list(corpus_files(tmp_path)) == ["a", "b"]
