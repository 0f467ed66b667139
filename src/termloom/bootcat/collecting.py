"""Collecting one round's documents: search, fetch the pages, filter them and save them."""

import json
import random
from datetime import UTC, datetime

import polars as pl

from termloom import progress
from termloom.bootcat.page_filter import KEPT, filter_pages
from termloom.bootcat.project import Project, replace_file
from termloom.bootcat.providers import Provider
from termloom.bootcat.seeds import draw_tuples
from termloom.text.normalise import normalise

FETCHED = "fetched"


def collect(project: Project, provider: Provider, number: int, seeds: list[str]) -> None:
    _plan(project, provider, number, seeds)
    _search(project, provider, number)
    _fetch(project, provider, number)
    _write(project, provider.growth.language, number)


def _plan(project: Project, provider: Provider, number: int, seeds: list[str]) -> None:
    growth, asked = provider.growth, project.rows("SELECT round, tuple FROM queries")
    if any(row["round"] == number for row in asked):
        return
    used = {frozenset(row["tuple"]) for row in asked}
    chance = random.Random(f"{growth.random_seed} {number}")
    tuples = draw_tuples(seeds, growth.tuple_size, growth.queries, used, chance)
    rows = [(number, provider.query(group), json.dumps(group)) for group in tuples]
    with project.changing() as database:
        database.executemany("INSERT INTO queries VALUES (?, ?, ?, NULL)", rows)


def _search(project: Project, provider: Provider, number: int) -> None:
    progress.begin(f"Round {number}: searching")
    pending = project.rows("SELECT rowid, query FROM queries WHERE urls IS NULL ORDER BY rowid")
    for row in progress.tracked(pending, len(pending)):
        urls = provider.search(row["query"])
        project.change("UPDATE queries SET urls = ? WHERE rowid = ?", urls, row["rowid"])
    found = project.rows("SELECT query, urls FROM queries WHERE round = ? ORDER BY rowid", number)
    with project.changing() as database:
        database.executemany(
            "INSERT OR IGNORE INTO pages (url, round, query) VALUES (?, ?, ?)",
            [(url, number, row["query"]) for row in found for url in row["urls"]],
        )


def _fetch(project: Project, provider: Provider, number: int) -> None:
    progress.begin(f"Round {number}: fetching")
    pending = project.rows("SELECT url FROM pages WHERE outcome IS NULL ORDER BY rowid")
    for page in progress.tracked(provider.pages([row["url"] for row in pending]), len(pending)):
        project.change(
            "UPDATE pages SET date = ?, address = ?, title = ?, outcome = ?, text = ? "
            "WHERE url = ?",
            datetime.now(UTC).isoformat(timespec="seconds"),
            page.address,
            page.title,
            page.fault or FETCHED,
            page.text,
            page.url,
        )


def _write(project: Project, language: str, number: int) -> None:
    """Pages are judged in the order that they were found, so timing changes no result."""
    pages = project.rows(
        "SELECT * FROM pages WHERE outcome = ? AND round < ? OR round = ? AND address NOT NULL "
        "ORDER BY rowid",
        KEPT,
        number,
        number,
    )
    new = [page for page in pages if page["round"] == number]
    texts = normalise(pl.Series([page["text"] for page in pages], dtype=pl.String), language)
    addresses = [page["address"] for page in pages]
    judged = filter_pages(addresses, texts.to_list(), len(pages) - len(new), language)
    lines, outcomes = [], []
    for page, (outcome, text) in zip(new, judged, strict=True):
        outcomes.append((outcome, page["url"]))
        if outcome == KEPT:
            # A column named "title" would be counted as text, and most repeat their site's name.
            facts = {"url": page["address"], "page_title": page["title"]}
            facts |= {name: page[name] for name in ("query", "round", "date")}
            row = {"id": page["url"], **facts, "text": text}
            lines.append(json.dumps(row, ensure_ascii=False) + "\n")
    if lines:
        project.documents.mkdir(exist_ok=True)
        replace_file(project.documents / f"round-{number:02}.jsonl", "".join(lines))
    with project.changing() as database:
        database.executemany("UPDATE pages SET outcome = ? WHERE url = ?", outcomes)
