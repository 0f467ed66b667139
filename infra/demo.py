"""What `make demo` runs: start the platform, add a corpus and refresh it."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/drinking-water"


def termloom(*arguments: str) -> None:
    print("\n$ termloom", *arguments, flush=True)
    if code := subprocess.call([Path(sys.executable).with_name("termloom"), *arguments]):
        sys.exit(code)


if __name__ == "__main__":
    source = Path(sys.argv[1]).expanduser() if sys.argv[1:] else EXAMPLE
    # Each source gets its own corpus. Otherwise the data checks would compare its number of
    # documents with that of an earlier demo.
    name = "-".join(["demo", *re.findall(r"[a-z0-9]+", source.resolve().name.lower())])[:48]
    termloom("add", name, str(source), "--replace")
    termloom("up")
    termloom("refresh", name)
    command = Path(sys.executable).with_name("termloom")
    print(f"\nLog in as admin, with the password from `{command} status --password`.")
    print("`make down` stops the platform.")
