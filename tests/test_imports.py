"""Imports point one way, and each heavy library stays behind its own modules."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src/termloom"
# A module may import from its own layer and those below it. The rest of the package is "methods".
LAYERS = [
    ("errors", "progress", "tables", "config.home"),
    ("text",),
    ("methods",),
    ("store",),
    ("pipeline", "bootcat.rounds"),
    ("api", "services", "spark_jobs", "dags", "plugins", "web", "engines.choice", "__init__"),
    ("cli", "__main__"),
]
HOMES = {
    "airflow": ("dags", "plugins", "services"),
    "pyspark": ("engines.spark", "sources.frames", "services", "spark_jobs"),
    "pymongo": ("store", "services"),
}


def within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def layer(module):
    return next((n for n, names in enumerate(LAYERS) if within(module, *names)), 2)


def imports():
    for top in PACKAGE.iterdir():
        for file in top.rglob("*.py") if top.is_dir() else [top] if top.suffix == ".py" else []:
            module = ".".join(file.relative_to(PACKAGE).with_suffix("").parts)
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom):
                    yield from ((module, f"{node.module}.{name.name}") for name in node.names)
                elif isinstance(node, ast.Import):
                    yield from ((module, name.name) for name in node.names)


def test_no_module_imports_from_a_layer_above():
    own = [(a, b.removeprefix("termloom.")) for a, b in imports() if within(b, "termloom")]
    assert any(within(module, "dags") for module, _ in own)
    assert [(a, b) for a, b in own if layer(b) > layer(a)] == []


def test_the_pages_know_nothing_of_their_host():
    used = {imported for module, imported in imports() if within(module, "web")}
    assert used
    assert [name for name in used if within(name, "termloom.plugins", "termloom.services")] == []


@pytest.mark.parametrize("library", HOMES)
def test_a_heavy_library_stays_at_home(library):
    users = {module for module, imported in imports() if within(imported, library)}
    assert users
    assert [module for module in users if not within(module, *HOMES[library])] == []
