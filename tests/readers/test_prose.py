from pathlib import Path

import pytest

from anthro_spacy.readers import read_records

MARKDOWN = """\
---
title: Hidden
---
## A heading ##

> - The [bot](http://x.org/bot "bot") **knows** &amp; \\*waits
>   for `gpt-4` ![alt](a.png)<https://x.org>here.[^1]

```
fenced
```

    indented code

<!-- hidden

still hidden -->

| a \\| b | cell |
|---|---|
| same | same twice |

<div>
  <p>Boxed text.</p>
</div>

[ref]: http://x.org
"""
LATEX = r"""\documentclass{article}
\newcommand{\sys}{\textsc{Otto}\xspace}
\newcommand{\remark}[1]{}
\title{Hidden}
\begin{document}
\section[Short]{Long title}\label{s}
\sys{} \emph{knows} 9\% of caf\'es~\citep[p.~3]{key}. % hidden
It\footnote{A note.} sums $x_{hidden}$ and\remark{hidden}
\begin{align*} hidden \end{align*}
then \href{http://a.b/%20}{rests}. A stray $ stays.

\begin{verbatim}
hidden % }
\end{verbatim}
\iffalse hidden \fi
\begin{itemize}\item One \item Two\end{itemize}
\end{document}
hidden
"""
HTML = """\
<!DOCTYPE html><html><head><title>Hidden</title><style>p {}</style>
<script>let a = "<p>hidden</p>";</script>
<body><nav><ul><li>Hidden<li>Hidden</nav>
<p>The caf&eacute; bot <b>kn</b>ows 1 < 2 &amp;
  waits<br>here.<p hidden>Hidden<p>Next<![if x]></p><div>Last &#x1F600; R&D
"""
DOCUMENTS = {
    "markdown": (
        MARKDOWN,
        ["A heading", "The bot knows & *waits for gpt-4 here.", "a | b", "cell", "same",
         "same twice", "Boxed text."],
        ["heading", "knows", "waits", "gpt-4", "here", "cell", "twice", "Boxed"],
    ),
    "latex": (
        LATEX,
        ["Long title", "Otto knows 9% of cafés. It sums and then rests. A stray $ stays.",
         "A note.", "One", "Two"],
        ["Long", "knows", "sums", "rests", "stays", "note.", "Two"],
    ),
    "html": (
        HTML,
        ["The café bot knows 1 < 2 & waits here.", "Next", "Last 😀 R&D"],
        ["bot", "ows", "waits", "here", "Next", "R&D"],
    ),
    "text": (
        "A title\n\n  The bot  knows a well-\nknown\ttrick.\n \n- One\n- Two\n",
        ["A title", "The bot knows a well-known trick.", "- One", "- Two"],
        ["title", "knows", "known", "trick", "Two"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", DOCUMENTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_prose_and_where_it_stands(read, kind, line_end):
    source, texts, words = DOCUMENTS[kind]
    result = read(source.replace("\n", line_end))
    assert (result.texts, result.problems) == (texts, [])
    for word in words:
        before = source[: source.index(word)].split("\n")
        assert result.position(word) == (len(before), len(before[-1]) + 1), word


def test_a_word_is_not_placed_in_a_link_target_that_repeats_it(read):
    assert read("[a](knows) knows", "a.md").position("knows") == (1, 12)


def test_a_rule_at_the_top_is_no_front_matter(read):
    assert read("---\n\nFirst words.\n\n---\n\nMore.", "a.md").texts == ["First words.", "More."]


@pytest.mark.parametrize(
    ("name", "comment", "gap"),
    [
        ("a.txt", "anthro: ignore", "\n\n"),
        ("a.md", "<!-- anthro: ignore -->", "\n\n"),
        ("a.tex", "% anthro: ignore", "\n\n"),
        ("a.html", "<!-- anthro: ignore -->", "\n<p>\n"),
    ],
)
def test_ignore_comments(read, name, comment, gap):
    paragraphs = [f"above\nbeside {comment}\nbelow", comment, "next\nwhole", "after"]
    result = read(gap.join(paragraphs), name)
    assert result.texts == ["above beside below", "next whole", "after"]
    words = ["above", "beside", "below", "next", "whole", "after"]
    assert list(filter(result.is_ignored, words)) == ["beside", "next", "whole"]


def test_an_ignore_comment_covers_every_block_on_its_line(read):
    result = read("<p>one</p><p>two</p> <!-- anthro: ignore -->\n<p>three</p>")
    assert list(filter(result.is_ignored, ["one", "two", "three"])) == ["one", "two"]


@pytest.mark.parametrize(
    ("name", "source"),
    [("a.html", "<p>Kept.\n<!-- open <p>Lost."), ("a.tex", "Kept.\n\\begin{equation} lost")],
)
def test_unclosed_markup_is_reported(read, name, source):
    result = read(source, name)
    assert (result.texts, result.reported) == (["Kept."], [("broken", 2)])


@pytest.mark.parametrize("name", ["book.txt", "book.md", "book.tex", "book.html"])
def test_a_book_on_one_line_is_cut_between_sentences(read, name):
    book = "The model reads one more long page. " * 5000
    result = read(book, name)
    assert " ".join(result.texts) == book.strip()
    assert len(result.texts) == 4
    assert all(text.endswith("page.") for text in result.texts)
    assert result.records[1].position(0) == (1, len(result.texts[0]) + 2)


def test_latex_follows_what_it_includes_within_its_folder(tmp_path):
    files = {
        "secret.tex": "Outside.",
        "paper/macros.tex": r"\newcommand{\sys}{Otto}",
        "paper/main.tex": "\\documentclass{book}\\input{macros}\\input{glyphtounicode}\n"
        "\\begin{document}\\chapter{Start}First.\n\\include{a/one}\n% \\input{a/no}\n"
        "\\input{../secret}\n\\input{gone}\nLast.\\end{document}",
        "paper/a/one.tex": "\n\\sys{} knows. \\input a/two \\input{main}",
        "paper/a/two.tex": "Second. \\input{a/one.tex}",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    for path in (tmp_path / "paper", tmp_path / "paper/main.tex"):
        problems = []
        records = list(read_records(path, on_problem=problems.append))
        assert [(Path(r.source).name, r.line, r.text, r.heading) for r in records] == [
            ("main.tex", 2, "Start", "Start"),
            ("main.tex", 2, "First.", "Start"),
            ("one.tex", 2, "Otto knows.", "Start"),
            ("two.tex", 1, "Second.", "Start"),
            ("main.tex", 7, "Last.", "Start"),
        ]
        assert [(p.kind, p.line) for p in problems] == [("unread_file", 5), ("unread_file", 6)]
    assert "Second." in [record.text for record in read_records(tmp_path / "paper/a/one.tex")]


def test_rtf(read):
    result = read(
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}It {\deleted never }knows caf\'e9s{\footnote A note.}"
        r' and {\field{\*\fldinst{HYPERLINK "http://a.b"}}{\fldrslt{\ul links}}}{\v  hidden}'
        r" \u-10179?\u-8704?.\par One\cell Two\cell\row}"
    )
    assert result.texts == ["It knows cafés and links 😀.", "One", "Two", "A note."]
    assert result.problems == []


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_character_number_of_any_length(read, name):
    source = f"<p title='&#{'9' * 4301};'>It &#{'9' * 4301}; thinks&#{'0' * 4301}33;</p>"
    assert read(source, name).texts == ["It \ufffd thinks!"]
