"""What LaTeX's commands and environments mean for prose. Any other command keeps its words."""

# Word lists read better as one string.
# ruff: noqa: SIM905

# Commands whose first arguments are no prose, by how many.
_DROPPED = {
    1: "ref eqref pageref autoref cref Cref vref nameref label index url href includegraphics "
    "includeonly usepackage RequirePackage documentclass bibliography bibliographystyle "
    "addbibresource bibitem vspace hspace color textcolor colorbox cellcolor rowcolor pagestyle "
    "thispagestyle author date thanks email affiliation affil address institute orcid keywords "
    "ccsdesc todo marginpar sout deleted ensuremath hypersetup graphicspath captionsetup cline "
    "cmidrule scalebox rotatebox raisebox parbox foreignlanguage selectlanguage lstinputlisting "
    "newcounter newlength phantom pagenumbering linespread hyperlink hypertarget",
    2: "setlength addtolength setcounter addtocounter multicolumn multirow resizebox rule "
    "newtheorem fontsize markboth DeclareMathOperator",
    3: "definecolor addcontentsline newenvironment renewenvironment",
}
DROPPED_ARGUMENTS = {name: count for count, names in _DROPPED.items() for name in names.split()}
DEFINITIONS = frozenset("newcommand renewcommand providecommand DeclareRobustCommand def".split())
# Commands that include a file, by how many arguments make up its path.
INCLUDES = {
    **dict.fromkeys("input include subfile subfileinclude InputIfFileExists".split(), 1),
    **dict.fromkeys(
        "import subimport inputfrom subinputfrom includefrom subincludefrom".split(), 2
    ),
}
SECTIONS = frozenset(
    "part chapter section subsection subsubsection paragraph subparagraph title frametitle".split()
)
HEADINGS = SECTIONS | {"subtitle", "caption", "abstract"}
BREAKS = frozenset("par item maketitle".split())
FOOTNOTES = frozenset("footnote footnotetext".split())

MATH_ENVIRONMENTS = frozenset(
    "equation align alignat flalign gather multline eqnarray displaymath math dmath "
    "IEEEeqnarray".split()
)
SKIPPED_ENVIRONMENTS = frozenset(
    "verbatim Verbatim lstlisting minted alltt comment tikzpicture picture algorithmic "
    "thebibliography filecontents CCSXML".split()
)
# Environments that take a width or a column layout, by how many arguments.
ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys("tabular longtable minipage subfigure multicols adjustbox".split(), 1),
    **dict.fromkeys("tabular* tabularx tabulary wrapfigure wraptable".split(), 2),
}

ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
LIGATURES = {"``": "“", "''": "”", "---": "—", "--": "–", "~": " ", "`": "‘"}
# Symbols that pylatexenc lacks, or spells for a terminal.
SYMBOLS = {
    **{mark: mark for mark in "%&$#_{}"},
    **dict.fromkeys([*" \n\t,;:\\", "newline", "quad", "qquad", "hfill"], " "),
    **dict.fromkeys([*"-/@!", "today", "xspace"], ""),
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textless": "<",
    "textgreater": ">",
}
