import pytest


def summary(result):
    return [(record.id, record.text, record.year, record.line) for record in result.records]


def test_ris(read):
    result = read(
        "Provider: A library\n\n"
        "TY  - JOUR\nAU  - Ash\nAU  - Elm\nAB  - The planner hopes for\nAI - made routes.\n"
        "AB  - It waits.\nPY  - 2020/06/15/\nDO  - 10.1/a\nER  - \n"
        "A stray line\n"
        "TY  - BOOK\nTI  - No abstract\nER  -\n"
        "TY  - CONF\nID  - b\nN2\xa0\xa0– Cut sho\nY1  - 2021///\n"
    )
    assert summary(result) == [
        ("10.1/a", "The planner hopes for AI - made routes. It waits.", 2020, 3),
        ("b", "Cut sho", 2021, 16),
    ]
    assert result.records[0].fields["authors"] == "Ash; Elm"
    assert sorted(result.reported) == [("no_text", 13), ("note", 16)]


def test_bibtex(read):
    result = read(
        '% @misc{old, abstract = {Commented out.}}\n@string{sys = "The robot"}\n'
        '@Article{a,\n  ABSTRACT = sys # " naps." # { Often.},\n  month = jul,\n  year = 2019\n}\n'
        "@misc{b,\n  title = {An {open brace},\n  abstract = {Lost.}\n}\n"
        "@online(c, abstract = {Kept.}, abstract = {Twice.}, date = {2021-05-06})\n"
    )
    assert summary(result) == [("a", "The robot naps. Often.", 2019, 3), ("c", "Kept.", 2021, 12)]
    assert result.reported == [("broken", 8)]


def test_an_entry_closed_too_early_is_noted(read):
    result = read("@misc{a,\n  abstract = {Kept.}},\n  year = 2020\n}\n")
    assert (result.texts, result.reported) == (["Kept."], [("note", 2)])


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"{C}hat{GPT} is na{\"i}ve", "ChatGPT is naïve"),
        (r"fa\c{c}ade, \v Skoda, Stra{\ss}e, na\"\i ve", "façade, Škoda, Straße, naïve"),
        (r"41% or 42\% of Q&A \textit{works}", "41% or 42% of Q&A works"),
        (r"It costs $5 or $10 at $3.5$ volts", "It costs $5 or $10 at 3.5 volts"),
        (r"It ``knows'' \cite{x}.", "It “knows”."),
        (r"Code is at \url{http://a.b/%7Ec} now", "Code is at now"),
    ],
)
def test_latex_in_bibtex(read, markup, text):
    assert read(f"@misc{{k, abstract = {{{markup}}}}}").texts == [text]
