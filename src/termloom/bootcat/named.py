"""Grown corpora in the platform's home, and naming one as an ordinary corpus."""

from pathlib import Path

from termloom.bootcat.project import Project
from termloom.bootcat.settings import Growth
from termloom.config.corpus import corpus_files, save_corpus, valid_name
from termloom.config.home import Home
from termloom.errors import UsageError
from termloom.pipeline.corpus import define_corpus, load_corpus

FOLDER = "bootcat"


def named_project(home: Home, name: str) -> Project:
    return Project(home.folder(FOLDER) / valid_name(name))


def projects(home: Home) -> dict[str, Project]:
    found = map(Project, sorted((home.path / FOLDER).glob("*")))
    return {project.name: project for project in found if project.exists}


def corpus_file(home: Home, name: str, project: Project) -> Path | None:
    """The file of the corpus of this name, if there is one. It must be the project's own."""
    file = corpus_files(home.corpora).get(valid_name(name))
    if file and str(project.documents) not in load_corpus(file).sources:
        raise UsageError(f"there is another corpus called {name}; choose a new name")
    return file


def register(home: Home, name: str, project: Project, growth: Growth) -> Path:
    """Give it a nightly refresh. A corpus file that exists keeps the user's edits."""
    values = {"name": name, "sources": [str(project.documents)], **growth.term_settings}
    corpus = define_corpus(values, project.folder)
    return corpus_file(home, name, project) or save_corpus(home, corpus, replace=False)
