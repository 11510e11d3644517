"""In each source, "hidden" marks what is no prose."""

import json

import pytest

MDX = """\
---
title: hidden
---
import A from "hidden"
import {
  hidden,

  B } from './b'

export function f() {
  const s = "}";

  return <p>It's hidden</p>
}

# Title {#hidden}

{/* hidden

hidden */}
<A title="a > hidden" f={() => { return 1 > 0 }}
   style={{a: 'hidden'}}>
      Deep <b>chat</b>bot's words.

      ```js
      hidden({
      ```
</A>
<Tab label="hidden">First tab.</Tab>
<Tab>Second tab.</Tab>

{/* hidden */}Use `{x}` or <Icon name="hidden" /> when 1 < 2, and
export it.

:::tip[hidden]
Boxed.
:::

<CodeBlock>hidden</CodeBlock>
"""
MKDOCS = """\
# Title

!!! warning inline end "Caption"

    Outer words.

        hidden

    ??? tip
        Inner words.

        ```
        hidden
        ```

=== "One"

    First tab.

- Item

    ???+ note ""
        Listed.

After.

    hidden

```
!!! note

    hidden
```
"""
ASCIIDOC = """\
= Title
Hidden Author <hidden@a.org>
:product: Otto
:hidden: yes

// hidden
////
hidden

hidden
////

{product} *knows* the https://hidden.org[site] and <<hidden,more>>,
// hidden
over `two` lines.

[source,python]
hidden()
hidden()

 hidden literal

....
hidden
....

.Caption
[NOTE]
====
Boxed.

----
hidden
----
====

image::hidden.png[hidden]

* One
  wrapped
** Two

Term:: Meaning.

|===
|Cell a|Other
|===

TIP: Last.
"""
RST = """\
=====
Title
=====

.. hidden comment
   hidden

   hidden

.. _hidden:
.. |name| replace:: Otto

|name| **knows** the `site <https://hidden.org>`_ and :ref:`more <hidden>` [1]_,
over ``two`` lines::

    hidden

.. code-block:: python
   :caption: hidden

   # hidden

.. note:: Boxed and
   wrapped.

   .. code::

      hidden

   Still boxed.

.. figure:: hidden.png
   :alt: hidden
      hidden

   Caption.

>>> hidden()
hidden

- One
  more::

    hidden

  Resumed.
- Two

Term
   Meaning.

+-------+-------+
| Cell  | Other |
| below |       |
+-------+-------+

.. [1] Last.
"""
SOURCES = {
    "a.mdx": (MDX, ["Title", "Deep chatbot's words.", "First tab.", "Second tab.",
                    "Use {x} or when 1 < 2, and export it.", "Boxed."]),
    "a.md": (MKDOCS, ["Title", "Caption", "Outer words.", "Inner words.", "One", "First tab.",
                      "Item", "Listed.", "After."]),
    "a.adoc": (ASCIIDOC, ["Title", "Otto knows the site and more, over two lines.", "Caption",
                          "Boxed.", "One wrapped", "Two", "Term", "Meaning.", "Cell", "Other",
                          "Last."]),
    "a.rst": (RST, ["Title", "Otto knows the site and more, over two lines:", "Boxed and wrapped.",
                    "Still boxed.", "Caption.", "One more:", "Resumed.", "Two", "Term", "Meaning.",
                    "Cell below", "Other", "Last."]),
}  # fmt: skip


@pytest.mark.parametrize("name", SOURCES)
def test_prose_and_where_it_stands(read, name):
    source, texts = SOURCES[name]
    result = read(source, name)
    assert (result.texts, result.problems) == (texts, [])
    assert {record.heading for record in result.records} == {"Title"}
    lines = source.split("\n")
    for record in result.records:
        for offset, character in enumerate(record.text):
            if character != " " and not (record.text.startswith("Otto") and offset < 4):
                line, column = record.position(offset)
                assert lines[line - 1][column - 1] == character


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("a.mdx", "{/* anthro: ignore */}"),
        ("a.adoc", "// anthro: ignore"),
        ("a.rst", ".. anthro: ignore"),
    ],
)
def test_ignore_comments(read, name, comment):
    result = read(f"before\n\n{comment}\n\nnext\n\nafter\n", name)
    assert list(filter(result.is_ignored, result.texts)) == ["next"]


@pytest.mark.parametrize(("name", "opener"), [("a.mdx", "{open"), ("a.adoc", "----")])
def test_code_that_is_never_closed_is_a_loss(read, name, opener):
    result = read(f"Kept.\n\n{opener}\n\nLost.\n", name)
    assert (result.texts, result.reported) == (["Kept."], [("broken", 3)])


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_a_notebooks_words_are_placed_in_its_json(read, indent, ensure_ascii):
    cells = [
        {"cell_type": "markdown", "source": ["# Title\n", '"Café" 😀 \\\\ knows\n', "more."]},
        {"cell_type": "code", "source": ["# hidden"], "outputs": [{"text": ["hidden"]}]},
        {"cell_type": "markdown", "source": "```\nhidden\n```\nIt **thinks**."},
    ]
    source = json.dumps({"cells": cells, "nbformat": 4}, indent=indent, ensure_ascii=ensure_ascii)
    result = read(source)
    assert result.texts == ["Title", '"Café" 😀 \\ knows more.', "It thinks."]
    for word in ("knows", "more", "thinks"):
        before = source[: source.index(word)].split("\n")
        assert result.position(word) == (len(before), len(before[-1]) + 1)


@pytest.mark.parametrize(
    ("suffix", "include"), [(".rst", ".. include:: {}"), (".adoc", "include::{}[]")]
)
def test_includes_are_followed_once_and_a_missing_one_is_lost(read, suffix, include):
    read(f"Inner words.\n\n{include.format('main' + suffix)}\n", f"part{suffix}")
    includes = [include.format(name) for name in (f"part{suffix}", "code.py", f"gone{suffix}")]
    result = read("\n\n".join(["First words.", *includes, "Last words."]), f"main{suffix}")
    assert result.texts == ["First words.", "Inner words.", "Last words."]
    assert result.records[1].source.endswith(f"part{suffix}")
    assert result.reported == [("unread_file", 7)]
