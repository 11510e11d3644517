import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anthro_spacy.errors import AnthroError

quick = settings(max_examples=100, deadline=None, derandomize=True, database=None)

WORD = "zebra"
SYNTAX = {
    "a.txt": ["anthro: ignore", "-\n", "- A", "\f", "\x85", "\u2028", "\0"],
    "a.md": ["# ", "> ", "- ", "*", "**", "_", "`", "```", "[", "](x)", "]", "![", "|", "\n|-|-|\n",
             "\\", "&amp;", "<b>", "<div>", "<!--", "-->", "    ", "---", "~~", "[^1]", "<x:y>"],
    "a.tex": ["\\", "{", "}", "$", "$$", "%", "[", "]", "\\[", "\\'{e}", "\\emph{", "\\cite", "~",
              "\\footnote{", "\\section{", "\\begin{align}", "\\end{align}", "\\def\\a{b}", "&",
              "\\newcommand", "\\verb|", "\\iffalse ", "\\url{", "\\end{document}"],
    "a.html": ["<", ">", "<p>", "</p>", "<nav>", "</nav>", "<script>", "</script>", "<!--", "-->",
               "<![", "&", "&#", "&amp;", "&#xd800;", "&#9999999999;", '<a b="', "<br/>", "<?"],
    "a.mdx": ["<A>", "</A>", "<b>", '<A b="', "/>", "{", "}", "/*", "*/", "import ", "```",
              "`", "  ", "- ", ":::", '"'],
    "b.md": ["!!! note", '??? tip "', '"', '=== "a"', "    ", "- ", "> ", ":::", "```", "|"],
    "a.rst": [".. ", ".. note:: ", "::", "   ", "===", "+--+", "|", "* ", ":a: ", "`", "``",
              "*", ">>>", "\\", "_", "| "],
    "a.adoc": ["= ", "----", "====", "|===", "|", "[source]", "//", ":a: ", "{a}", "* ", ":: ", "*",
               "`", "link:a[", "]", ".", " +"],
    "a.csv": ["id,text\n", "role,", ",", ";", '"', '""', "sep=;\n", "user", "\0"],
    "a.json": ["[", "]", "{", "}", ",", ":", '"', '"text":', '{"text":"a"}', '"results":', "null",
               "\\", "\\ud800", "//", "1e999"],
    "a.bib": ["@a{k,", "@string{", "@", "abstract=", "{", "}", '"', "#", ",", "%", "\\", "$", "("],
    "a.ris": ["\nTY  - ", "\nAB  - ", "\nER  - ", "\nPY  - ", "2020"],
}  # fmt: skip
PROSE = ["a.txt", "a.md", "a.tex", "a.html", "a.mdx", "b.md", "a.rst", "a.adoc"]


def documents(name):
    pieces = [*SYNTAX[name], WORD, f" {WORD} ", " ", "\t", "\n", "\n\n", "é", "😀"]
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


def records_or_refusal(read, content, name):
    """Whatever comes in, there is a clear error or there are records that can be written out."""
    try:
        records = read(content, name).records
    except AnthroError as error:
        message = str(error)
    else:
        for record in records:
            assert record.text == record.text.strip() != ""
            values = [record.id, record.text, record.conversation, record.fields]
            json.dumps(values, ensure_ascii=False, allow_nan=False).encode()
        return records
    assert name in message
    assert ": cannot be read: " not in message, "a reader crashed"
    return []


@pytest.mark.parametrize("name", SYNTAX)
@quick
@given(data=st.data())
def test_jumbled_syntax(read, name, data):
    source = data.draw(documents(name))
    records = records_or_refusal(read, source, name)
    lines = source.split("\n")
    for record in records if name in PROSE else []:
        if record.anchors and (offset := record.text.rfind(WORD)) >= 0:
            line, column = record.position(offset)
            assert lines[line - 1].startswith(WORD, column - 1)


@quick
@given(st.binary(max_size=200), st.sampled_from([b"", b"\xff\xfe", b"\x1f\x8b", b"id,text\n"]))
def test_any_bytes(read, content, start):
    records_or_refusal(read, start + content, "input")


KEYS = (
    "text abstract id year role content parts type messages conversation mapping current_node "
    "message parent author versions created abstract_inverted_index results user"
)
names = st.sampled_from(KEYS.split())
values = st.recursive(
    st.none() | st.integers() | st.floats() | names | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=4),
    max_leaves=15,
)


@quick
@given(st.lists(st.dictionaries(names, values, max_size=4), max_size=3))
def test_json_of_any_shape(read, rows):
    records_or_refusal(read, json.dumps(rows), "a.json")


cells = st.text(st.sampled_from('ab ,;|\t"\n\\é😀'), max_size=12).map(lambda text: f"x{text}y")


@quick
@given(st.lists(cells, min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_csv_comes_back_as_written(read, texts, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read(out.getvalue(), "a.csv").texts == texts


@quick
@given(st.lists(cells, min_size=1, max_size=6), st.sampled_from([None, 0, 2]))
def test_json_comes_back_as_written(read, texts, indent):
    assert read(json.dumps([{"text": text} for text in texts], indent=indent)).texts == texts
