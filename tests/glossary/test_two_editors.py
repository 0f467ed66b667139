"""Two editors work from pages that may be stale, between imports and refreshes."""

from collections import Counter
from contextlib import suppress
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from termloom.errors import UsageError
from termloom.glossary import links
from termloom.glossary.changes import StaleError
from termloom.glossary.entries import TEXTS
from termloom.glossary.inflections import without_inflections
from termloom.glossary.ranked import FoundTranslation
from termloom.glossary.translations import translations_of
from termloom.text.keys import concept
from tests.glossary.desk import IMPORTABLE, Desk

SPELLINGS = ["glass", "glasses", "Glasses", "pane", "heart failure", "HF", "MW", "mW", "=a; b"]
# Each run has its own key rule, and lists other terms.
RUNS = [
    (
        lambda texts: texts.str.to_lowercase().str.replace("sses$", "ss"),
        {
            "glass": ["glass", "glasses"],
            "pane": ["pane"],
            "heart failure": ["heart failure"],
            "hf": ["HF"],
        },
        {},
    ),
    (
        lambda texts: texts.str.to_uppercase().str.replace("SSES$", "SS"),
        {"GLASS": ["Glasses", "glass"], "HEART FAILURE": ["heart failure"], "MW": ["MW"]},
        {"HEART FAILURE": ["HF"]},
    ),
    (
        lambda texts: texts.str.to_lowercase(),
        {"glasses": ["glasses"], "glass": ["glass"], "pane": ["pane"], "mw": ["mW", "MW"]},
        {},
    ),
]
editors = st.sampled_from(["editor", "reviewer"])
spellings = st.sampled_from(SPELLINGS)
# A translation may be spelt as a variant is.
translations = st.sampled_from(["Glas", "Scheibe", "glasses", "HF"])
FOUND = [FoundTranslation("Glas", "de", ("Gläser",)), FoundTranslation("Scheibe", "de")]
usages = st.sampled_from(["preferred", "admitted", "deprecated"])
verdicts = st.sampled_from(["accepted", "rejected", "undecided"])
texts = st.sampled_from(["", "one", "two <&>\n  lines", "=three"])
places = st.integers(0, 7)
file_rows = st.tuples(
    spellings, verdicts, texts, st.sampled_from(["", "a", "b"]), spellings, usages
)
REFUSALS = UsageError, StaleError
CLAIMS = ("Added", "Saved", "Cleared", "Merged", "Moved")
CLAIMS += ("Picked", "Admitted", "Deprecated", "Corrected", "Removed")


def typed(entries, by=None):
    """What people have typed, whichever entry holds it now."""
    found = set()
    for entry in entries.values():
        for name in TEXTS:
            if by is None or by in entry.set_by.get(name, "").split(", "):
                parts = getattr(entry, name).replace("; ", "\n").splitlines()
                found |= {(name, part) for part in parts}
        found |= {
            ("decision", d.by, d.verdict, d.at) for d in entry.decisions if by in (None, d.by)
        }
        for variant in (v for v in entry.variants if v.by and by in (None, v.by)):
            name = variant.text if variant.language == "en" else (variant.language, variant.text)
            found.add(("variant", name))
            if variant.usage == "deprecated":
                found.add(("deprecated", name))
    return found


class TwoEditors(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.patch = mock.patch.object(links, "term_keys", lambda texts, _: self.key_rule(texts))
        self.patch.start()
        self.desk, self.pages = Desk(), {}
        self.refresh(RUNS[0])
        for name in ("editor", "reviewer"):
            self.load_page(name)

    def teardown(self):
        self.patch.stop()

    @property
    def entries(self):
        return self.desk.glossary.entries

    def on_page(self, by, place):
        """The key, entry and status of a row, as they were when the page was loaded."""
        return self.pages[by][place % len(self.pages[by])]

    def attempt(self, by, act, may_lose=lambda fact: False):
        """Nothing typed is lost, the message is true, and an undo at once restores everything."""
        glossary, steps, message = self.desk.glossary, len(self.desk.history[by]), None
        with suppress(*REFUSALS):
            message = act()
        assert not [f for f in typed(glossary.entries) - typed(self.entries) if not may_lose(f)]
        if self.entries == glossary.entries:
            assert not str(message).startswith(CLAIMS)
        if len(self.desk.history[by]) > steps:
            changed, step = self.desk.glossary, self.desk.history[by][-1]
            self.desk.undo(by)
            assert self.entries == glossary.entries
            self.desk.glossary = changed
            self.desk.history[by].append(step)

    @rule(by=editors)
    def load_page(self, by):
        keys = ((self.desk.glossary.key(a.entry), a.entry) for a in self.desk.articles())
        self.pages[by] = [(key, entry, self.desk.status(key)) for key, entry in keys]

    @rule(run=st.sampled_from(RUNS))
    def refresh(self, run):
        self.key_rule, listed, acronyms = run
        self.desk.refresh(listed, acronyms)
        for key, variants in listed.items():
            named = (v.text for e in self.entries.values() for v in links.naming_variants(e))
            if variants[0] in named:
                assert self.desk.glossary.holders(concept(key))

    @rule(by=editors, place=places, verdict=verdicts)
    def decide(self, by, place, verdict):
        key, _, seen = self.on_page(by, place)
        saw_all = self.desk.status(key) == seen

        def overruled(fact):
            return fact[0] == "decision" and fact[2] != verdict and (saw_all or fact[1] == by)

        self.attempt(by, lambda: self.desk.decide(key, verdict, seen, by), overruled)
        if saw_all and self.desk.glossary.find(key):
            assert self.desk.status(key) == verdict

    @rule(by=editors, place=places, name=st.sampled_from(TEXTS[:3]), text=texts)
    def type_text(self, by, place, name, text):
        key, entry, _ = self.on_page(by, place)
        asked = {"values": {name: text}, "was": {name: getattr(entry, name)}}
        seen = typed({entry.id: entry})
        act = lambda: self.desk.edit(key, by, entry.id, **asked)  # noqa: E731
        self.attempt(by, act, lambda fact: fact[0] == name and fact in seen)

    @rule(by=editors, place=places, text=spellings, usage=usages | st.sampled_from(["head", None]))
    def change_variant(self, by, place, text, usage):
        key, entry, _ = self.on_page(by, place)
        asked = {
            "head": {"values": {"headword": text}, "was": {"headword": entry.headword}},
            None: {"delete": [text]},
        }.get(usage, {"usages": {text: usage}})
        seen = {variant.text: variant.usage for variant in entry.in_language("en")}
        act = lambda: self.desk.edit(key, by, entry.id, was_usages=seen, **asked)  # noqa: E731
        self.attempt(by, act, lambda fact: fact[1] == text and text in seen)

    @rule(
        by=editors,
        place=places,
        text=translations,
        usage=usages | st.none(),
        corrects=st.none() | translations,
    )
    def choose_translation(self, by, place, text, usage, corrects):
        key, entry, _ = self.on_page(by, place)
        seen = {variant.text: variant.usage for variant in entry.translations}

        def act():
            message = self.desk.translate(
                key, text, usage, by, entry.id, corrects=corrects, seen=seen
            )
            shown = translations_of(self.entries[entry.id], FOUND)
            assert {each.text: each.usage for each in shown}.get(text, "gone") == (usage or "gone")
            assert usage != "preferred" or shown[0].text == text
            return message

        overruled = [("de", each) for each in (text, corrects) if each in seen]
        self.attempt(by, act, lambda fact: fact[1] in overruled)

    @rule(by=editors, one=places, other=places)
    def merge(self, by, one, other):
        keys = [self.on_page(by, place)[0] for place in (one, other)]
        self.attempt(by, lambda: self.desk.merge(*keys, by=by))

    @rule(by=editors, place=places, which=places)
    def split(self, by, place, which):
        key, entry, _ = self.on_page(by, place)
        text = entry.variants[which % len(entry.variants)].text
        act = lambda: self.desk.split(key, text, by=by, entry_id=entry.id)  # noqa: E731
        self.attempt(by, act, lambda fact: fact == ("deprecated", text))

    @rule(by=editors, term=spellings, definition=texts)
    def add(self, by, term, definition):
        self.attempt(by, lambda: self.desk.add(term, definition, by))

    @rule(by=editors, rows=st.lists(file_rows, min_size=1, max_size=3))
    def import_file(self, by, rows):
        lines = ["term,status,definition,subject,preferred,variants,deprecated"]
        for *cells, variant, usage in rows:
            cells += [variant * (usage == u) for u in ("preferred", "admitted", "deprecated")]
            lines.append(",".join(f'"{cell}"' for cell in cells))
        chosen = {n: e.headword for n, e in self.entries.items() if "headword" in e.set_by}
        self.attempt(by, lambda: self.desk.take_in("a.csv", "\n".join(lines), by))
        assert {name: self.entries[name].headword for name in chosen} == chosen

    @precondition(lambda self: any(self.desk.history.values()))
    @rule(by=editors)
    def undo(self, by):
        if self.desk.history[by]:
            other = {"editor": "reviewer", "reviewer": "editor"}[by]
            theirs = typed(self.entries, other) - typed(self.entries, by)
            self.desk.undo(by)
            assert theirs <= typed(self.entries)

    @rule(format=st.sampled_from(IMPORTABLE), subject=st.sampled_from(["corpus", "a"]))
    def import_own_export(self, format, subject):
        before = self.entries
        reports = self.desk.take_in(*self.desk.export(format, subject))
        assert {report.result for report in reports} == {"kept"}
        assert self.entries == before

    @invariant()
    def a_variant_is_in_one_entry_for_each_sense(self):
        owners = Counter(
            (variant.text, variant.sense)
            for entry in self.entries.values()
            for variant in links.naming_variants(entry)
        )
        assert max(owners.values(), default=1) == 1

    @invariant()
    def every_entry_is_well_formed_and_says_who_set_what(self):
        for entry in self.entries.values():
            assert entry.variants[0].usage == "preferred"
            assert len({(v.language, v.text) for v in entry.variants}) == len(entry.variants)
            assert all(variant.by for variant in entry.translations)
            assert not any(entry.variant(text, code) for code, text in entry.removed_translations)
            assert all(entry.set_by[name] for name in TEXTS if getattr(entry, name))
            assert not any(map(entry.variant, entry.removed))

    @invariant()
    def pages_search_and_exports_agree(self):
        glossary, articles = self.desk.glossary, self.desk.articles()
        assert len({article.entry.id for article in articles}) == len(articles)
        for article in articles:
            key = glossary.key(article.entry)
            assert article.entry in without_inflections(glossary.find(key), "en")
            assert article.status in ("undecided", self.desk.status(key))
            if article.entry.id in self.entries:
                found = glossary.search(article.entry.variants[-1].text)
                assert article.entry.id in [entry.id for entry in found]


TestTwoEditors = TwoEditors.TestCase
TestTwoEditors.settings = settings(
    max_examples=80,
    stateful_step_count=30,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],  # shrinking takes minutes; turn it on to study a failure
    suppress_health_check=list(HealthCheck),
)
