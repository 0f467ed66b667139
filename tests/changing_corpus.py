"""A folder of documents and its settings, changed at random in each of the ways that users do."""

import random
from itertools import count

from tests.saved_files import as_jsonl, as_zip, save

SENTENCES = [
    "The fuel cell stack is hot.",
    "Fuel cells are cheap.",
    "A heat pump (HP) warms the house.",
    "The HP hums.",
    "The buffer tank feeds the heat pump.",
    "Rotor blades drive the gearbox.",
    "\n\nLa pompe à chaleur est dans la cave, et elle ne fait pas de bruit.\n\n",
]
WORDS = ["stack", "house", "buffer tank", "gearbox", "fuel cell"]
KINDS = ("add", "edit", "delete", "rename", "copy", "corrupt", "restore", "setting", "word_list")


class ChangingCorpus:
    """Each kind in `KINDS` is a method that makes one such change."""

    def __init__(self, root, seed, files=4):
        self.root, self.folder = root, root / "documents"
        self.chance, self.numbers = random.Random(seed), count()
        # With this file, the corpus always has a term.
        save(self.folder, "steady.txt", "The heat pump is quiet. A heat pump is cheap.")
        for _ in range(files):
            self.add()
        self.settings = {"language": "en"}

    def change(self, *kinds):
        for kind in kinds:
            getattr(self, kind)()

    def add(self):
        ending = self.chance.choice(["txt", "txt", "jsonl", "zip"])
        self._write(self._new_name(f".{ending}"))

    def edit(self):
        self._write(self._some_file())

    def delete(self):
        self._some_file().unlink()

    def rename(self):
        file = self._some_file()
        file.rename(self._new_name(file.suffix))

    def copy(self):
        file = self._some_file()
        self._new_name(file.suffix).write_bytes(file.read_bytes())

    def corrupt(self):
        self._new_name(".pdf").write_bytes(b"%PDF-1.7 and then nothing")

    def restore(self):
        """Put every file back from a copy: the same bytes, with new times."""
        for file in [file for file in self.folder.rglob("*") if file.is_file()]:
            content = file.read_bytes()
            file.unlink()
            file.write_bytes(content)

    def setting(self):
        choices = {"max_words": (2, 3), "min_words": (2, 1), "dedupe": (True, False)}
        name, values = self.chance.choice(sorted(choices.items()))
        self.settings[name] = next(value for value in values if value != self.settings.get(name))

    def word_list(self):
        """Give a list, or change what it holds and leave its name."""
        name = self.chance.choice(["stopwords", "exclude", "reference"])
        words = self.chance.sample(WORDS, 2)
        lines = [f"{word}\t{self.chance.randint(1, 999)}" for word in words]
        text = "\n".join(lines if name == "reference" else words)
        self.settings[name] = str(save(self.root, f"{name}.txt", text))

    def _new_name(self, ending):
        folder = self.folder / self.chance.choice(["", "inner"])
        folder.mkdir(exist_ok=True)
        return folder / f"{next(self.numbers)}{ending}"

    def _some_file(self):
        if not (files := sorted(self.folder.rglob("[0-9]*.*"))):
            self.add()
            return self._some_file()
        return self.chance.choice(files)

    def _write(self, file):
        def text():
            return " ".join(self.chance.choices(SENTENCES, k=self.chance.randint(1, 3)))

        rows = [{"id": number, "text": text()} for number in range(self.chance.randint(1, 3))]
        contents = {".jsonl": as_jsonl(rows), ".zip": as_zip({"x.txt": text()})}
        save(file.parent, file.name, contents.get(file.suffix, text()))
