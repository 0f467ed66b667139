import subprocess
import sys
import textwrap

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import termloom
from termloom.errors import TermloomError
from termloom.text.languages import find_language
from termloom.text.normalise import normalise
from termloom.text.tokeniser import tokenise

TEXTS = {
    "zh": "深度学习使用卷积神经网络进行图像识别。风力发电机组的叶片很长，需要定期维护！"
    "我们的服务器使用Linux系统和machine learning模型。T细胞是免疫系统的一部分。",
    "ja": "ご予約の確認はお部屋からできます。大浴場と露天風呂が清潔で、利便性が良いです！"
    "再生可能エネルギーとmachine learningモデルをご利用ください。予約確認のメールが届きました。",
}


def variants(text, language, **options):
    rows = termloom.extract([text], language=language, **options)
    return {frozenset(forms) for forms in rows["variants"]}


def terms(text, language, **options):
    return set().union(*variants(text, language, **options))


def test_chinese_terms_are_whole_and_have_no_spaces():
    found = terms(TEXTS["zh"], "zh")
    assert {"深度学习", "卷积神经网络", "风力发电机组", "Linux系统", "T细胞"} <= found
    assert "machine learning模型" in found
    assert not [term for term in found if set(term) & set("的很是和我")]


def test_japanese_compounds_are_whole_and_endings_are_left_out():
    found = terms(TEXTS["ja"], "ja")
    assert {"予約確認", "大浴場", "利便性", "再生可能エネルギー", "machine learningモデル"} <= found
    assert not found & {"性", "大", "ご", "ご利用", "ください", "でき", "ます", "清潔で"}


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ja", ["ご予約", "予約", "御予約"]),
        ("ja", ["お土産", "土産"]),
        ("ja", ["チェックイン", "ﾁｪｯｸｲﾝ"]),
        ("ja", ["Wi-Fi", "Ｗｉ－Ｆｉ"]),
        ("ja", ["コンピュータ", "コンピューター"]),
        ("zh", ["机器学习", "機器學習"]),
        ("zh", ["USB接口", "ＵＳＢ接口"]),
    ],
)
def test_spellings_of_one_term_share_a_row(language, forms):
    assert frozenset(forms) in variants("。".join(forms), language)


def test_japanese_collocations_merge_honorifics_and_pair_no_endings():
    text = "ご予約確認ができません。予約確認をしました。"
    for word in (None, "ご予約"):
        rows = termloom.collocations([text], language="ja", word=word)
        assert rows["left", "right", "frequency"].rows() == [("予約", "確認", 2)]


def test_a_word_that_only_starts_like_an_honorific_stays_itself():
    assert len(variants("お茶。茶。ご飯。飯。ごみ。御殿場。", "ja")) == 6


@pytest.mark.parametrize("language", TEXTS)
def test_sentences_end_at_full_width_stops(language):
    assert len(tokenise(pl.Series([TEXTS[language]]), find_language(language)).sentences()) == 4


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("width", [12, 17, 23])
def test_wrapped_lines_split_no_word(language, width):
    text = TEXTS[language].replace("machine learning", "").replace("Linux", "")
    assert normalise(pl.Series(["\n".join(textwrap.wrap(text, width))]), language)[0] == text


def test_headings_and_lists_are_not_joined():
    text = "館内施設\n露天風呂\n大浴場\n\n朝食会場\n宿泊料金には朝食と夕食の料金が含まれています。"
    found = terms(text, "ja")
    assert {"館内施設", "露天風呂", "朝食会場", "宿泊料金"} <= found
    assert max(map(len, found)) == 4


def test_a_space_ends_a_phrase_unless_every_word_has_one():
    assert "早餐房间" not in terms("我喜欢这里的早餐 房间也很大", "zh")
    assert "风力发电机组" in terms("风力 发电机组 的 叶片 是 新 的", "zh")


def test_the_users_word_lists_apply(tmp_path):
    (tmp_path / "out.txt").write_text("予約確認\n部屋\n", encoding="utf-8")
    found = terms(TEXTS["ja"], "ja", exclude=tmp_path / "out.txt")
    assert "露天風呂" in found
    assert not found & {"予約確認", "お部屋"}


@pytest.mark.parametrize("language", TEXTS)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("予約のおご的學房ｶﾞー々ＡaZ3.-。 \n\t\x00\x1f😀𠮷\u3099\u3000"), max_size=4))
def test_tokens_are_the_text_at_their_offsets(language, texts):
    tokens = tokenise(pl.Series(texts, dtype=pl.String), find_language(language))
    words = tokens.words.gather(tokens.word).to_list()
    spans = zip(tokens.row, tokens.start, tokens.end, strict=True)
    assert [texts[row][start:end].replace("\n", " ") for row, start, end in spans] == words
    assert "".join("".join(words).split()) == "".join("".join(texts).split())


@pytest.mark.parametrize("language", TEXTS)
def test_text_read_as_english_names_the_option(language):
    with pytest.raises(TermloomError, match=f"--language {language}"):
        termloom.extract([TEXTS[language]])


def test_a_missing_extra_is_named_in_one_line(tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS["ja"], encoding="utf-8")
    code = "import sys; sys.modules['fugashi'] = None; from termloom.cli.main import main; main()"
    command = [sys.executable, "-c", code, "extract", tmp_path, "--language", "ja"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "`ja` extra" in done.stderr


def test_both_engines_give_the_same_rows(spark):
    language = "ja"
    texts = TEXTS[language].split("。")[:-1]
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    rows = termloom.extract(frame, language=language).collect()
    local = termloom.extract(texts, language=language)
    assert [(row.term, row.frequency) for row in rows] == local["term", "frequency"].rows()


def test_chinese_reviews_give_hotel_vocabulary(shared_data):
    reviews = shared_data / "zh" / "hotel_reviews.jsonl.gz"
    top = set(termloom.extract([reviews], language="zh", top=50)["term"])
    assert {"酒店", "前台", "服务员", "早餐", "标准间", "卫生间"} <= top


@pytest.mark.parametrize("metric", ["termhood", "log_likelihood", "mutual_information"])
def test_top_japanese_terms_hold_no_particles_or_endings(shared_data, metric):
    reviews = shared_data / "ja" / "hotel_jalan.jsonl"
    top = termloom.extract([reviews], language="ja", top=100, metric=metric)["term"]
    assert {"露天風呂", "大浴場", "アメニティ"} <= set(top)
    endings = "(?:[がをにへとでのはもやか]|った|して|です|ます|ない|ください|する|から|まで)$"
    assert top.filter(top.str.contains(endings)).to_list() == []
    assert not set(top) & find_language("ja").stop_words
