"""What repeats across a site's pages is left out, and its content is not."""

import pytest

from termloom.sources import selection
from termloom.sources.markup import Markup
from tests.saved_files import line_of, marks, reading, save, table, texts
from tests.sites import PARTS, TEMPLATES, content, save_site


@pytest.mark.parametrize("template", TEMPLATES)
def test_only_the_content_is_left(tmp_path, template):
    save_site(tmp_path, template)
    assert texts(tmp_path) == [content(part) for part in PARTS]


def test_markup_and_lines_follow_their_words(tmp_path):
    save_site(tmp_path, "table")
    assert marks(tmp_path) == [("boiler", Markup.HEADING), ("winter", Markup.EMPHASIS)]
    assert line_of(tmp_path, "The boiler") == 3


def test_contents_and_index_go_and_links_to_elsewhere_stay(tmp_path):
    save_site(tmp_path, "bare")
    items = "".join(f'<li><a href="{part}.html#top">The {part}</a>' for part in PARTS)
    others = "".join(f'<li><a href="/wiki/{name}">{name}</a>' for name in ("oil", "gas", "coal"))
    page = f"<h1>Index</h1><p>Look it up.<ul><li>parts{items}</ul><h2>Fuels</h2><ul>{others}</ul>"
    save(tmp_path, "zindex.html", page)
    save(tmp_path, "zmenu.html", f"<ul>{items}</ul>")
    found = reading(tmp_path)
    assert (found.count, found.empty) == (len(PARTS) + 1, 1)
    assert texts(tmp_path)[-1] == "Index\n\nLook it up.\n\nFuels\n\noil\n\ngas\n\ncoal"


def test_a_list_loses_its_caption_but_stays_if_it_is_part_of_a_sentence(tmp_path):
    save_site(tmp_path, "bare")
    items = "".join(f'<li><a href="{part}.html">{part}</a>' for part in PARTS)
    page = (
        f"<h1>Parts</h1><div><p>In this chapter<ul>{items}</ul></div><p>It is small."
        f"<p>The pump has these parts:<ul>{items}</ul>"
    )
    save(tmp_path, "zparts.html", page)
    shown = ["Parts", "It is small.", "The pump has these parts:", *PARTS]
    assert texts(tmp_path)[-1].split("\n\n") == shown


def test_a_bar_after_a_sentence_that_leads_into_code(tmp_path):
    save_site(tmp_path, "table")
    page = tmp_path / "boiler.html"
    page.write_text(page.read_text().replace("</p>", "</p><p>To start it, type this:<pre>go</pre>"))
    assert texts(tmp_path)[0] == f"{content('boiler')}\n\nTo start it, type this:"


def test_content_that_repeats_stays(tmp_path):
    for part in PARTS:
        save(
            tmp_path,
            f"{part}.html",
            f"<h1>Heat pump</h1><p>Switch off the mains.</p><p>The {part} is new.</p>"
            "<p>Wear safety gloves.</p><h2>Flow rate</h2><dl><dt>Rated load<dd>See the plate.</dl>"
            f"<table><tr><td>Net weight<td>{part}</table><h2>{part}</h2>",
        )
    assert texts(tmp_path) == [texts(tmp_path / f"{part}.html")[0] for part in PARTS]


@pytest.mark.parametrize("name", ["v{0}/{1}.html", "{1} ({0}).html"])
def test_versions_and_copies_of_a_few_pages_lose_nothing(tmp_path, name):
    for version in range(5):
        for part in PARTS[:3]:
            page = f"<h1>{part}</h1><p>It is new.</p><div class=note>Drain the tank.</div>"
            save(tmp_path, name.format(version, part), f"{page}<div>Edition {version}</div>")
    assert all("Drain the tank.\n\nEdition" in text for text in texts(tmp_path))


def test_a_long_page_whose_first_passage_is_all_furniture(tmp_path):
    save_site(tmp_path, "bare")
    menu = "".join(f'<li><a href="{part}.html">{"word " * 400}</a>' for part in PARTS * 12)
    save(tmp_path, "zlong.html", f"<ul>{menu}</ul><h1>End</h1><p>It stops.")
    assert table(tmp_path).select("part", "text").row(-1) == (0, "End\n\nIt stops.")


def test_a_page_can_lose_both_furniture_and_another_language(tmp_path):
    save_site(tmp_path, "table")
    german = "<p>Die Pumpe ist nicht sehr laut, und sie wird auch im Winter von uns gewartet.</p>"
    english = "It is one of the parts that we have to check when the weather is cold."
    page = tmp_path / "boiler.html"
    page.write_text(page.read_text().replace("</p>", f"</p>{german}<p>{english}</p>"))
    assert texts(tmp_path)[0] == f"{content('boiler')}\n\n{english}"


def test_other_corpora_skip_the_step(tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "without_furniture", None)
    for part in PARTS:
        save(tmp_path, f"{part}.md", content(part))
    assert len(texts(tmp_path)) == len(PARTS)


def test_spark_and_any_order_of_files_give_the_same(tmp_path, spark):
    from termloom.engines.spark import SparkEngine

    save_site(tmp_path, "table")
    files = sorted(tmp_path.iterdir(), reverse=True)
    assert table(*files, engine=SparkEngine(spark)).equals(table(tmp_path))
