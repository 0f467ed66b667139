"""The texts of the test webs, and growing a corpus from them."""

import gzip
import json
import random
from itertools import product

import polars as pl

from termloom.bootcat.project import Project
from termloom.bootcat.rounds import grow, prepare, settings_for
from termloom.methods.terms.evaluation import evaluate
from tests.bootcat.web import build_web, serve

LOOPBACK = {"allow_networks": ["127.0.0.1"], "delay": 0}
_HOTEL = (
    "予約 客室 ホテル 旅館 宿泊 朝食 夕食 フロント チェックイン チェックアウト "
    "露天風呂 大浴場 温泉 和室 ベッド アメニティ バイキング 接客 ロビー 送迎"
)
_WIND = (
    "wind_turbine rotor blade wind_speed wind_farm generator tower nacelle wind_energy "
    "gearbox hub airfoil pitch torque offshore grid power_curve yaw lift drag"
)
HOTEL_SEEDS = _HOTEL.split()
WIND_SEEDS = [seed.replace("_", " ") for seed in _WIND.split()]

_OWN = {
    "ja": (
        "{}と{}について書きます。|この{}は{}より良いと思います。|{}の近くに{}がありました。",
        {
            "hotel": _HOTEL + " 浴衣 女将 貸切風呂 洋室 会席料理 宿泊プラン 連泊",
            "space": "惑星 銀河 望遠鏡 彗星 軌道 衛星 恒星 重力 探査機 隕石 予約",
            "music": "交響曲 作曲家 指揮者 楽譜 旋律 和音 協奏曲 楽器 合唱 演奏会 ロビー",
        },
    ),
    "en": (
        "We wrote about the {} and the {}.|This {} is not near the {}.|There is a {} by the {}.",
        {
            "wind": _WIND + " anemometer stator",
            "horses": "saddle bridle stallion mare stirrup halter paddock pony foal tower",
            "law": "statute verdict plaintiff tribunal lawsuit juror subpoena bailiff felony grid",
        },
    ),
}


def own_topics(language, pages=40):
    """Made-up pages, each with a few of its topic's words."""
    sentences, topics = _OWN[language]
    chance, texts = random.Random(1), {topic: [] for topic in topics}
    for topic, _ in product(topics, range(pages)):
        words = [word.replace("_", " ") for word in chance.sample(topics[topic].split(), 6)]
        frames = chance.choices(sentences.split("|"), k=12)
        lines = [frame.format(*chance.sample(words, 2)) for frame in frames]
        texts[topic].append("\n".join(lines))
    return texts


def japanese_topics(data):
    """Hotel pages of 25 sentences from reviews, and Wikipedia's passages in pages as long."""
    reviews = (data / "ja/hotel_jalan.jsonl").read_bytes()
    general = gzip.decompress((data / "ja/general_wikipedia.jsonl.gz").read_bytes())
    hotel, other = ([json.loads(row)["text"] for row in f.splitlines()] for f in (reviews, general))
    random.Random(0).shuffle(hotel)
    return {
        "hotel": ["\n".join(hotel[start : start + 25]) for start in range(0, len(hotel), 25)],
        "general": _pages("\n".join(other), 600),
    }


def acter_topics(data):
    """The English texts of each domain, in pages of about 1,500 characters."""
    return {
        domain: [
            text
            for file in sorted((data / f"gold/acter-en-{domain}/texts").iterdir())
            for text in _pages(file.read_text("utf-8"), 1500)
        ]
        for domain in ("wind", "corp", "equi")
    }


def _pages(text, size):
    pages = [""]
    for line in text.splitlines():
        if len(pages[-1]) >= size:
            pages.append("")
        pages[-1] += line + "\n"
    return pages


def run(project, **given):
    growth = settings_for(project, given)
    prepare(project, growth)
    return list(grow(project, growth))


def grown(folder, topics, language, seeds, **given):
    """The project after three rounds on a web of these topics."""
    project = Project(folder)
    with serve() as site:
        build_web(site, topics, language)
        run(project, seeds=seeds, language=language, search_url=site.url, **LOOPBACK, **given)
    return project


def documents(project):
    return pl.read_ndjson(project.documents / "*.jsonl")


def precision(terms, metric, gold):
    """Of a round's top 100 terms by one metric."""
    ranked = sorted((term[metric], term["term"]) for term in terms if metric in term)
    return evaluate([term for _, term in ranked], gold)["p@100"]
