"""Running `termloom review` as a user does, from the checkout or from an installed copy."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree import ElementTree

import httpx
from playwright.sync_api import expect

from termloom.config.home import Home
from termloom.services.processes import Daemon, free_port
from tests.conftest import ROOT
from tests.waiting import kill

PATIENCE = 60_000


@dataclass(frozen=True)
class Review:
    process: subprocess.Popen
    address: str

    def call(self, method, path, **sent):
        pages, _, token = self.address.partition("?token=")
        headers = {"authorization": f"Bearer {token}"}
        answer = httpx.request(
            method, f"{pages}api/{path}", headers=headers, trust_env=False, timeout=60, **sent
        )
        return answer.raise_for_status().json()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(60) == 0


def mongodb(home):
    return Daemon(Home(home), "mongodb")


@contextmanager
def reviewing(platform, *arguments):
    if not Home(platform.home).recall("mongodb_port"):
        Home(platform.home).remember("mongodb_port", free_port())
    with subprocess.Popen(
        [platform.command, "review", *map(str, arguments), "--no-browser"],
        env=os.environ | {"TERMLOOM_HOME": str(platform.home), "LOGNAME": "reviewer"},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield Review(process, address)
        finally:
            process.terminate()


def from_the_command_to_a_termbase(platform, browser, tmp_path):
    folder = shutil.copytree(ROOT / "examples/heat-pumps", tmp_path / "Wärme Pumpen")
    with browser.new_context() as window:
        page = window.new_page()
        with reviewing(platform, folder) as review:
            page.goto(review.address)
            assert "token" not in page.url
            page.get_by_role("link", name="Review", exact=True).click()
            page.wait_for_url("**/review?*")
            page.keyboard.type("aa")
            expect(page.locator(".status.accepted")).to_have_count(2, timeout=PATIENCE)
            accepted = {text.strip() for text in page.locator("#queue .term").all_inner_texts()[:2]}
            review.process.kill()
            kill(mongodb(platform.home).processes())

        with reviewing(platform, folder) as review:
            page.goto(review.address)
            (folder / "new.txt").write_text("The buffer vessel is full. A buffer vessel is a tank.")
            with page.expect_navigation(timeout=PATIENCE):
                page.get_by_role("button", name="Refresh now").click()
                expect(page.get_by_role("progressbar")).to_be_visible()
            page.get_by_role("searchbox").fill("buffer vessel")
            expect(page.locator("#results .term").first).to_have_text("buffer vessel")
            page.get_by_role("link", name="Data quality").click()
            expect(page.locator("h1")).to_contain_text("Passed")

            page.get_by_role("link", name="Glossary").click()
            expect(page.locator("#results")).to_contain_text("reviewer")
            page.get_by_label("Format").select_option("tbx")
            with page.expect_download() as download:
                page.get_by_role("button", name="Download").click()
            entries = ElementTree.parse(download.value.path()).findall(".//{*}conceptEntry")
            assert {entry.findtext(".//{*}term") for entry in entries} == accepted
            review.interrupt()
    assert mongodb(platform.home).processes() == []

    exported = platform.run("export", "warme-pumpen", "--accepted", "--format", "csv").stdout
    assert all(term in exported for term in accepted)
    checked = platform.run("check", folder, "--corpus", "warme-pumpen")
    assert "no deprecated variant" in checked.stderr
    assert mongodb(platform.home).processes() == []
