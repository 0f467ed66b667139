"""What the commands and environments of LaTeX and its common packages do to the text."""

import re

from termloom.sources.markup import Markup
from termloom.text.languages import word_set


def _each(names: str, value: Markup) -> dict[str, Markup]:
    return dict.fromkeys(names.split(), value)


# Commands that mark their argument, and those that mark the rest of their group.
MARKING = {
    **_each("title subtitle part chapter section subsection subsubsection", Markup.HEADING),
    **_each("paragraph subparagraph frametitle framesubtitle addchap addsec", Markup.HEADING),
    **_each("emph textit textbf textsl underline uline alert", Markup.EMPHASIS),
    **_each("term dfn defn newterm", Markup.DEFINED_TERM),
    **_each("texttt code", Markup.CODE),
}
SWITCHES = _each("em it bf sl itshape bfseries", Markup.EMPHASIS) | _each(
    "tt ttfamily", Markup.CODE
)
NOTES = word_set("footnote footnotetext endnote marginpar sidenote")
BREAKS = word_set("par item bibitem caption newpage clearpage and maketitle hline tabularnewline")
# Commands that change the look of what follows, and so may stand inside a phrase.
SILENT = re.compile(
    r"xspace|protect|relax|noindent|centering|(?:allow|no)break|footnotemark|rm|sf|sc|tiny|small"
    r"|\w+(?:size|shape|series|family|rule|skip|fill|font)|(?i:large|huge)|ragged\w+|appendix"
    r"|tableofcontents|listof\w+|print\w+|make\w+|\w+matter|else|fi"
)
# How many arguments are not shown as text. Those that follow them are.
HIDDEN_ARGUMENTS = {
    name: count
    for count, names in {
        1: "label index glossary vspace hspace includegraphics input include includeonly subfile "
        "bibliography bibliographystyle addbibresource usepackage documentclass pagestyle color "
        "thispagestyle textcolor colorbox href hyperlink hypertarget author date thanks email "
        "affiliation address institute orcid todo nocite lstinputlisting verbatiminput lstset "
        "hypersetup graphicspath cline cmidrule parbox scalebox rotatebox raisebox phantom sout "
        "selectlanguage foreignlanguage pagenumbering markright bibitem tikzset captionsetup "
        "hyphenation newcounter usetikzlibrary deleted",
        2: "setlength addtolength setcounter addtocounter multicolumn multirow resizebox rule "
        "markboth inputminted fontsize newtheorem DeclareMathOperator fcolorbox import",
        3: "addcontentsline definecolor newenvironment renewenvironment",
    }.items()
    for name in names.split()
}
# These show something that is no word of the text: a number, an address, a formula.
REFERENCE = re.compile(r"\w*cite\w*|(?!href|hyperref)\w*ref|url|path|doi|ensuremath|num|si|unit")
QUANTITIES = word_set("SI qty")
DEFINITIONS = word_set("newcommand renewcommand providecommand DeclareRobustCommand def gdef")
GLOSSARY_USE = re.compile(r"(?i)gls(?:pl)?|ac[slf]?p?|acr(?:short|long|full)")
NO_PROSE = re.compile(
    r"(?i)(?:\w*verbatim|lstlisting|minted|alltt|\w*code|comment|filecontents|algorithmic|ccsxml"
    r"|(?:sub)?equations?|(?:fl)?align(?:at)?|gather|multline|\w*eqnarray|(?:display|d)?math"
    r"|\w*picture|tikzcd|thebibliography)\*?"
)
# How many arguments of an environment set its layout.
LAYOUT_ARGUMENTS = {
    **dict.fromkeys(["tabular", "longtable", "array", "minipage", "multicols", "column"], 1),
    **dict.fromkeys(["subfigure", "otherlanguage", "spacing", "adjustbox", "tblr"], 1),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "wrapfigure", "wraptable", "list"], 2),
}
ACCENTS = dict(
    zip(
        "`'^\"~=.uvHcdbrk",
        "\u0300\u0301\u0302\u0308\u0303\u0304\u0307\u0306\u030c\u030b\u0327\u0323\u0331\u030a\u0328",
        strict=True,
    )
)
SYMBOLS = {
    **{sign: sign for sign in "%&$#_{}"},
    **dict.fromkeys([" ", "\n", "\t", ",", ";", ":", "quad", "qquad", "space", "newline"], " "),
    **dict.fromkeys(["-", "/", "@", "!"], ""),
    **{"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å", "o": "ø"},
    **{"O": "Ø", "l": "ł", "L": "Ł", "i": "i", "j": "j", "S": "§", "LaTeX": "LaTeX", "TeX": "TeX"},
    **{"hyp": "-", "slash": "/", "textendash": "–", "textemdash": "—", "textdegree": "°"},
    **{"glqq": "„", "grqq": "“", "og": "« ", "fg": " »", "textquotesingle": "'"},
}
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " "}
# With babel's German, a quotation mark starts a shorthand.
GERMAN = {
    **{f'"{plain}': umlaut for plain, umlaut in zip("aouAOUs", "äöüÄÖÜß", strict=True)},
    **{'"`': "„", "\"'": "“", '"=': "-", '"~': "-", '"-': "", '"|': "", '""': ""},
}
