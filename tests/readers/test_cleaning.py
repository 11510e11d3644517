import pytest

from anthro_spacy.readers import records_from_rows

START = "The model reads every letter."


def cleaned(text, column="abstract"):
    return next(records_from_rows([{column: text}])).text


@pytest.mark.parametrize(
    "notice",
    ["(PsycInfo Database Record (c) 2020 APA, all rights reserved)",
     "(PsycINFO Database Record (c) 2016 APA, all rights reserved) (Source: journal abstract)",
     "[ABSTRACT FROM AUTHOR] Copyright of Tea is the property of Us and its content may not be "
     "copied. " + "Users should refer to the original. " * 15,
     "Copyright of Tea is the property of Us, Inc. and its content may not be copied.",
     "© 2020 by the authors. Licensee MDPI, Basel, Switzerland.", "©Ann Ash, Bo Elm.",
     "(C) 2019 Elsevier B.V. All rights reserved.", "Copyright 2021 Example Press.",
     "Copyright (c) 2004 John Wiley & Sons, Ltd.", "(c) 2000 The Author(s).",
     "This article is protected by copyright. All rights reserved."],
)  # fmt: skip
def test_notices_go(notice):
    assert cleaned(f"{START} {notice}") == START


@pytest.mark.parametrize(
    "ending",
    ["(c) 2000 users were asked about it.", "Copyright 2024 rulings say that it may not.",
     "(c) 2000 Americans were asked.", "We asked (b) some Danes. (c) 2000 Americans.",
     "© signs confuse it.", "Copyright law is the subject.", "Copyright of art is disputed."],
)  # fmt: skip
def test_sentences_that_look_like_notices_stay(ending):
    assert cleaned(f"{START} {ending}") == f"{START} {ending}"


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("<jats:sec><jats:title>Aim</jats:title><jats:p>A.</jats:p></jats:sec><p>B.</p>", "A.\nB."),
        ("&lt;p&gt;Mud &amp;amp; CO&lt;sub&gt;2&lt;/sub&gt;&lt;/p&gt;", "Mud & CO2"),
        (
            'It <i>knows</i> <a href="x">this</a>.<p>It&#x27;s &amp;#39;so',
            "It knows this.\nIt's 'so",
        ),
        ("<p>If a < b and c > d, or x <y and z> 1.</p>", "If a < b and c > d, or x <y and z> 1."),
    ],
)
def test_markup_goes(field, text):
    assert cleaned(field, "text") == text


@pytest.mark.parametrize(
    "text",
    ["The <mask> knows.", "Use a <div> here.", "Hi <script>alert(1)</script> <b>x</b>",
     "R&D at a.org/?a=1&copy=2 &nosuch;", "It was [removed] by hand."],
)  # fmt: skip
def test_text_that_only_looks_like_markup_stays(text):
    assert cleaned(text, "text") == text


@pytest.mark.parametrize(
    "notice",
    [
        "(APA PsycInfo Database Record (c) 2024 APA, all rights reserved)",
        "PsycInfo Database Record (c) 2025 APA, all rights reserved",
        "[Copyright &y& Elsevier]",
        "(Copyright applies to all Abstracts.)",
        "(English) [ABSTRACT FROM AUTHOR]",
        "Copyright The Authors 2020.",
    ],
)
def test_other_wordings_of_a_databases_notice(read, notice):
    assert read(f'id,abstract\n1,"It works. {notice}"\n', "a.csv").texts == ["It works."]


def test_cdata_and_comments_are_markup(read):
    content = "id,text\n1,<![CDATA[<p>It <!-- draft --> works.</p>]]>\n"
    assert read(content, "a.csv").texts == ["It works."]
