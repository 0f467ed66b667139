"""The manual's examples that need the platform, on the tutorial's corpus."""

import shutil
from xml.etree import ElementTree

from tests.manual import ROOT, examples


def test_the_manual_leads_from_documents_to_a_reviewed_termbase(platform, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "examples/heat-pumps/scan cassé.pdf").write_bytes(b"%PDF-1.4 cut short")
    steps = [example for example in examples("sh", "python") if example.needs == "the platform"]
    # The API's example accepts three terms, in place of the tutorial's reviewer.
    steps.sort(key=lambda step: (" export " in step.code, step.page != "tutorial.md"))
    try:
        said = {step.code: step.run(tmp_path, platform.home).stderr for step in steps}
    finally:
        (platform.home / "corpora/heat-pumps.yaml").unlink(missing_ok=True)
    assert "Set aside scan cassé.pdf: it is damaged" in said["termloom refresh heat-pumps"]
    entries = ElementTree.parse(tmp_path / "heat-pumps.tbx").findall(".//{*}conceptEntry")
    assert len(entries) == 3
    assert all("heat pump" in entry.findtext(".//{*}term") for entry in entries)
