"""Markdown, reStructuredText and LaTeX give what their rendered pages show."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.config.options import Options
from termloom.sources import formats
from termloom.sources.markup import Markup
from termloom.sources.records import Content
from tests.saved_files import line_of, marks, save, texts

MARKDOWN = {
    '??? tip "Hot parts"\n    Wait.\n\n    === "Gas"\n\n        Shut it.\n\n            x = 1\n'
    "\n        ```\n        code\n        ```\nDone.": "Hot parts|Wait.|Gas|Shut it.|Done.",
    "1. Open it.\n\n    !!! note\n\n        It is hot.": "Open it.|It is hot.",
    ":::warning[Hot parts]\nWait.\n:::": "Hot parts|Wait.",
    "```{note}\n:class: x\nSee the {term}`rotor`.\n```\n```{code-block} c\nint x\n```": (
        "See the rotor."
    ),
    "A heat $Q_1$ pump, TNF-$\\alpha$, CO$_2$, US$5 or US$9.": (
        "A heat … pump, TNF-α, CO2, US$5 or US$9."
    ),
    "$$\na\n\n- \\frac{b}{c}\n$$\n\\[ \\nabla x \\]\n\nIt is \\(a^2\\) wide.": "It is … wide.",
    "{% highlight c %}\nint x;\n\nint y;\n{% endhighlight %}\nA [{{ site.name }} "
    'pump]({{< ref "a" >}}).': ("A … pump."),
    "{{% notice tip %}}\nDrain it.\n{{% /notice %}}": "Drain it.",
    "+++\ntitle = 'x'\n+++\n# Pumps {#id}\n\n---\nKept: yes\n\n---\n[TOC]": "Pumps|Kept: yes",
    "A ![alt](a.png){ width=50% } :material-check: fan <https://example.org/a>": "A fan …",
    'import Tabs from "@theme/Tabs";\n\n<Tabs groupId={{a: 1}}>\n  <TabItem label="Gas">\n'
    "    Shut it.\n\n    Wait.\n  </TabItem>\n</Tabs>\n\nimport duty is due.": (
        "Gas|Shut it.|Wait.|import duty is due."
    ),
}
RST = {
    "=====\nPumps\n=====\n\nRun it::\n\n    x = 1\n\n>>> start()\nok\n\nDone.": (
        "Pumps|Run it:|Done."
    ),
    ".. note:: The heat\n   pump is hot.\n\n   .. math::\n\n      a^2\n\n   Wait.": (
        "The heat pump is hot.|Wait."
    ),
    ".. figure:: a.png\n   :alt: x\n      y\n\n   A fan.\n\n.. a comment\n   goes on\n\n.. _top:": (
        "A fan."
    ),
    ".. unknown:: arg\n\n   Kept.\n\n.. include:: /etc/hostname\n\n.. versionadded:: 2 A fan.": (
        "Kept.|A fan."
    ),
    ".. |hp| replace:: heat pump\n\nA |hp| [#]_, `a fan <http://a.b>`_, :ref:`x`, "
    "H\\ :sub:`2`\\ O, tank_.": ("A heat pump , a fan, …, H2O, tank."),
    "+------+-----+\n| heat | gas |\n| pump | can |\n+======+=====+\n| a    | b   "
    "|\n+------+-----+": ("heat pump|gas can|a|b"),
    "===== ====\nrotor gas\n      can\n===== ====": "rotor|gas can",
    "- heat\n  pump\n- fan\n\n:param x: The flow\n   rate.\n:type x: int": (
        "heat pump|fan|The flow rate."
    ),
}
LATEX = {
    r"See \href{http://a.b/c%20d}{the fan} now. \item[(iv)] a can": "See the fan now.|a can",
    r"\def\be{\begin{equation}}\def\ee{\end{equation}}a fan \be rate_1 \ee a can": "a fan|a can",
    r"W\"arme, caf\'{e}, gar\c con, Stra\ss e, na\"{\i}ve, 5\% --- ``so''": (
        "Wärme, café, garçon, Straße, naïve, 5% — “so”"
    ),
    '\\usepackage[ngerman]{babel}\\begin{document}W"arme"=Pumpe\\end{document}after': (
        "Wärme-Pumpe"
    ),
    "\\newcommand{\\hp}{heat pump\\xspace}\\title{Fans}\\author{X}\n"
    "\\begin{document}A \\hp hums.": ("Fans|A heat pump hums."),
    "heat % note\n% more\npump\\footnote{A fan.} "
    "hums~\\cite[p.~2]{a}.\\label{x}\\input{/etc/hostname}": ("heat pump hums ….|A fan."),
    "a $x^2$ b \\[y\\] $\\beta$-blocker\\begin{align*}\\frac{a}{b}\\end{align*}c": (
        "a … b … β-blocker|c"
    ),
    "\\begin{lstlisting}\n% { $\n\\end{lstlisting}\\iffalse old \\fi fan": "fan",
    "\\begin{table}[htb]\\begin{tabular}{lp{3cm}}heat pump & "
    "\\multicolumn{2}{c}{fan}\\\\[2pt]\\hline"
    "\\end{tabular}\\caption[x]{Parts}\\end{table}": "heat pump|fan|Parts",
    "\\newacronym{hp}{HP}{heat pump}Two \\glspl{hp}, \\textcolor{red}{one} \\odd{gas}{can}": (
        "heat pump (HP)|Two HPs, one gas|can"
    ),
}
CASES = [
    (name, *case)
    for name, cases in {"a.md": MARKDOWN, "a.rst": RST, "a.tex": LATEX}.items()
    for case in cases.items()
]


@pytest.mark.parametrize(("name", "source", "shown"), CASES)
def test_what_is_shown(tmp_path, name, source, shown):
    assert texts(save(tmp_path, name, source)) == [shown.replace("|", "\n\n")]


def test_mdx_has_expressions_and_no_indented_code(tmp_path):
    source = "export const a = {\n  b: 1,\n};\n\n{/* note */}\n\n    A {props.kind} pump, `{x}`."
    assert texts(save(tmp_path, "a.mdx", source)) == ["A … pump, {x}."]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "# Pumps\n\n\nRun `start` on the\n*old* tank.\n\n\nrotor\n: It turns."),
        (
            "a.rst",
            "Pumps\n=====\n\nRun ``start`` on the\n*old* tank.\n\n.. glossary::\n"
            "   rotor\n      It turns.",
        ),
        (
            "a.tex",
            "\\section*{Pumps}\n\n% x\nRun \\verb|start| on the\n{\\em old} tank.\n\n"
            "\\begin{description}\n\\item[rotor]\nIt turns.\\end{description}",
        ),
    ],
)
def test_markup_and_lines(tmp_path, name, source):
    path = save(tmp_path, name, source)
    assert texts(path) == ["Pumps\n\nRun start on the old tank.\n\nrotor\n\nIt turns."]
    assert marks(path) == [
        ("Pumps", Markup.HEADING),
        ("start", Markup.CODE),
        ("old", Markup.EMPHASIS),
        ("rotor", Markup.DEFINED_TERM),
    ]
    words = ("Pumps", "Run", "old", "rotor", "turns")
    assert [line_of(path, word) for word in words] == [1, 4, 5, 8, 9]


PIECES = [
    *"{}[]$%&\\`*|:<>\n -=+",
    *[
        "\n\n",
        "   ",
        "pump",
        "{{",
        "{%",
        "$$",
        "```",
        "..",
        ".. note::",
        "::",
        "!!! a",
        "== ==",
        "+---+",
    ],
    *[
        "\\(",
        "\\[",
        "\\begin{math}",
        "\\emph{",
        "\\em ",
        "\\footnote{",
        "\\def\\a",
        "\\item[",
        "\\title",
    ],
    *["<a href=#>", "<b>", "<Tab ", "<hr>", "<h1>", "<li>", "</b>", "<div>", "\\begin{document}"],
]
NAMES = ["a.md", "a.mdx", "a.rst", "a.tex", "a.html"]


def records(name, source):
    return list(formats.read(Content(name, source.encode(), Options())))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_without_a_fault(source):
    assert [record.fault for name in NAMES for record in records(name, source)] == [None] * 5


@pytest.mark.parametrize("name", NAMES)
def test_syntax_that_is_never_closed_takes_little_time(name):
    for piece in PIECES:
        began = time.process_time()
        records(name, piece * 5_000)
        assert time.process_time() - began < 1, piece
