"""Leaving out what is in another language, and nothing else."""

import random

import polars as pl
import pytest

import termloom
from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.sources.editing import without_paragraphs
from termloom.sources.markup import Markup, at_page, marked
from termloom.sources.passages import stacked_rows
from termloom.sources.places import place_of
from termloom.sources.records import Record
from termloom.sources.tables import DOCUMENTS, with_all_columns
from tests.saved_files import reading, save, table, texts

PROSE = {
    "en": "The pump moves heat from the ground into a house, and it is quiet when it runs.",
    "fr": "La pompe prend la chaleur du sol pour la maison, et elle ne fait pas de bruit.",
    "nl": "De pomp haalt warmte uit de grond voor het huis, en hij is stil als hij draait.",
    "de": "Die Pumpe holt Wärme aus dem Boden in das Haus, und sie ist leise, wenn sie läuft.",
    "es": "La bomba lleva el calor del suelo a la casa, y no hace ruido cuando está en marcha.",
    "zh": "热泵把地下的热量送进房子，运行的时候是很安静的，而且非常省电。",
    "ja": "ヒートポンプは地中の熱を家に運び、運転中もとても静かです。",
    "it": "La pompa porta il calore dal suolo alla casa, e non fa rumore quando è in funzione.",
    "sv": "Pumpen flyttar värme från marken till huset, och den hörs inte när den går.",
    "ru": "Насос переносит тепло из земли в дом, и он работает очень тихо, когда это нужно.",
    "ko": "열펌프는 땅의 열을 집으로 옮기고 작동할 때에도 아주 조용합니다.",
}
EN, FR = PROSE["en"], PROSE["fr"]


@pytest.mark.parametrize("code", PROSE)
def test_each_language_keeps_only_its_own_paragraph(tmp_path, code):
    own = PROSE[code]
    others = [text for text in PROSE.values() if text != own]
    path = save(tmp_path, "a.txt", "\n\n".join([own, *others, own]))
    assert texts(path, language=code) == [f"{own}\n\n{own}"]


@pytest.mark.parametrize(
    "paragraph",
    [
        'Its motto: "la vie est belle et le monde est à nous".',
        "The coup de grâce was a cul de sac, and the raison d'être of the mise en scène.",
        "de novo synthesis; El Niño; La Niña; in vitro; et al",
        "Maria de la Cruz, Jan van der Berg, Ludwig von Mises, Université de la Réunion",
        "pt c/o sob, hx htn cad s/p cabg. bp hr rr wnl. abd soft nt nd. meds asa qd, hctz po bid",
        "α β γ δ ε = λ μ σ",
        "Heat pump (тепловой насос, 热泵)",
    ],
)
def test_quotations_loanwords_names_and_notes_stay(tmp_path, paragraph):
    save(tmp_path, "a.txt", f"{EN}\n\n{paragraph}")
    save(tmp_path, "b.txt", paragraph)
    assert texts(tmp_path) == [f"{EN}\n\n{paragraph}", paragraph]


def test_headings_follow_their_text_and_the_user_is_told(tmp_path):
    save(tmp_path, "a.txt", f"Pompes\n\n{FR}\n\nVannes")
    save(tmp_path, "b.txt", f"Pumps\n\n{EN}\n\n{FR}\n\nVannes\n\n{FR}\n\nValves\n\n{EN} {EN}")
    assert texts(tmp_path) == [f"Pumps\n\n{EN}\n\nValves\n\n{EN} {EN}"]
    assert reading(tmp_path).count == 1
    told = r"Left out 1 document and 3 paragraphs in French \(\d+% of the text\), from b.txt, a.txt"
    with pytest.warns(UserWarning, match=told):
        assert "pompe" not in termloom.extract(tmp_path, language="en")["term"]
    assert len(texts(tmp_path, keep_other_languages=True)) == 2


def test_short_lines_of_a_half_translated_page_are_judged_by_all_their_words(tmp_path):
    german = [PROSE["de"], "Weitere Einstellungen", PROSE["de"]]
    page = [german[0], "Blending Options", german[1], EN, "Split view", german[2]]
    assert texts(save(tmp_path, "a.txt", "\n\n".join(page)), language="de") == ["\n\n".join(german)]


def test_a_corpus_that_is_mostly_or_wholly_foreign(tmp_path):
    save(tmp_path, "a.txt", "\n\n".join([FR] * 100))
    with pytest.raises(termloom.TermloomError, match="looks like French, not English"):
        termloom.extract(tmp_path)
    assert len(texts(tmp_path, language="en")) == 1
    save(tmp_path, "b.txt", " ".join([EN] * 15))
    with pytest.raises(termloom.TermloomError, match=r"most of the text .* add --language fr"):
        termloom.extract(tmp_path)
    assert table(tmp_path, language="en")["id"].to_list() == ["b.txt"]


def test_a_long_document_that_opens_in_another_language_still_counts(tmp_path):
    save(tmp_path, "a.txt", "\n\n".join([FR] * 1_500 + [EN] * 1_500))
    with pytest.warns(UserWarning, match="1,500 paragraphs"):
        rows = termloom.extract(tmp_path).filter(term="pump")
    assert rows.select("frequency", "documents").row(0) == (1_500, 1)


@pytest.mark.parametrize("seed", range(3))
def test_what_stays_is_as_if_the_rest_had_never_been_there(seed):
    chance = random.Random(seed)
    documents = [
        [
            (at_page(n + 1) + f"é {marked(f'w{n}', Markup.CODE)}.", chance.random() < 0.5)
            for n in range(5)
        ]
        for _ in range(20)
    ]

    def read(wanted):
        records = (Record("\n\n".join(p for p, stays in d if wanted(stays))) for d in documents)
        return stacked_rows((("a", record) for record in records), Options())

    spans = [
        [{"start": 7 * n, "end": 7 * n + 5} for n, p in enumerate(d) if not p[1]] for d in documents
    ]
    columns = ["text", "passage", "markup", "pages"]
    edited = without_paragraphs(read(lambda stays: True), pl.Series(spans))
    assert edited.select(columns).rows() == read(bool).select(columns).rows()


def test_spark_leaves_out_the_same_and_opens_documents_of_format_1(tmp_path, spark):
    from termloom.engines.spark import SparkEngine

    engine = SparkEngine(spark)
    save(tmp_path, "a.txt", FR)
    save(tmp_path, "b.txt", f"{FR}\n\n{EN}")
    save(tmp_path, "c.md", f"# Pumps\n\n{EN}\n\n{FR}\n\nA *quiet* pump.")
    local = table(tmp_path)
    assert place_of(local.row(0, named=True), 0).line == 3
    assert table(tmp_path, engine=engine).equals(local)
    assert reading(tmp_path, engine=engine).other_languages == reading(tmp_path).other_languages
    for each in (engine, LocalEngine()):
        widened = each.collect(with_all_columns(each.frame(local[:, :9])))
        assert widened.schema == DOCUMENTS
