"""Align two tokenised files with eflomal, both ways: alignment.py SOURCE TARGET FOLDER."""

import sys
from pathlib import Path

from eflomal import Aligner

source, target, folder = map(Path, sys.argv[1:])
with source.open(encoding="utf-8") as sources, target.open(encoding="utf-8") as targets:
    Aligner().align(sources, targets, str(folder / "forward"), str(folder / "backward"))
