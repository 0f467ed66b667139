"""Run benchmarks and put their tables into the docs."""

from argparse import ArgumentParser
from compileall import compile_dir
from importlib import import_module
from pathlib import Path

import termloom
from benchmarks.docs import write_table
from benchmarks.harness import printed

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in HERE.glob("[a-z]*.py") if "\ndef main(" in path.read_text())

parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"of {', '.join(NAMES)}; all unless given")
parser.add_argument("--data", type=Path, default=HERE.parents[1] / "shared/data")
parser.add_argument("--print-only", action="store_true", help="leave the docs as they are")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()}")
if not arguments.data.is_dir():
    parser.error(f"there is no folder {arguments.data}; docs/performance.md says what it must hold")
compile_dir(termloom.__path__[0], quiet=1)  # as installing does, and did for the peers
for name in arguments.names or NAMES:
    print(f"## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main(arguments.data)
    while printed and not arguments.print_only:
        if not write_table(table := printed.pop(0)):
            print("No page of the docs shows", table.partition("\n")[0])
