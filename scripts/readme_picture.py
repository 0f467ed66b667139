"""Make the README's picture: review the demo's corpus in Chromium, and photograph the queue."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
CORPUS = ROOT / "examples/drinking-water"
PICTURE = ROOT / "docs/images/terms.png"
ACCEPTED = 4


def photograph(address: str, picture: Path) -> None:
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, found), None))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=1.5)
        page.goto(address)
        page.get_by_role("link", name="Review", exact=True).click()
        page.wait_for_url("**/review?*")
        page.keyboard.type("a" * ACCEPTED)
        expect(page.locator(".status.accepted")).to_have_count(ACCEPTED, timeout=30_000)
        page.screenshot(path=picture)


if __name__ == "__main__":
    command = [Path(sys.executable).with_name("termloom"), "review", CORPUS, "--no-browser"]
    with TemporaryDirectory() as home:
        environment = os.environ | {"TERMLOOM_HOME": home, "LOGNAME": "editor"}
        review = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
        with review:
            try:
                address = review.stdout.readline().decode().strip()
                photograph(address, Path(sys.argv[1]) if sys.argv[1:] else PICTURE)
            finally:
                review.terminate()
