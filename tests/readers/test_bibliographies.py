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


WEB_OF_SCIENCE = (
    "\ufeffFN Clarivate Analytics Web of Science\nVR 1.0\n"
    "PT J\nAU Ash, A\n   Elm, B\nAB The planner hopes for\n   AI routes.\nID KEYWORD\n"
    "PY 2020\nUT WOS:1\nER\n\nPT J\nTI No abstract\nER\n\nEF"
)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_web_of_science_plain_text(read, ending):
    result = read(WEB_OF_SCIENCE.replace("\n", ending), "savedrecs.txt")
    assert summary(result) == [("WOS:1", "The planner hopes for AI routes.", 2020, 3)]
    assert result.records[0].fields["authors"] == "Ash, A; Elm, B"
    assert result.reported == [("no_text", 13)]


def test_web_of_science_exports_laid_end_to_end_and_cut_short(read):
    result = read(WEB_OF_SCIENCE + "\n" + WEB_OF_SCIENCE.partition(" routes")[0])
    assert result.texts == ["The planner hopes for AI routes.", "The planner hopes for AI"]
    assert sorted(result.reported) == [("no_text", 13), ("note", 20)]


def test_pubmed(read):
    result = read(
        "\nPMID- 11\nDP  - 2021 Jan-Feb\nAB  - The planner hopes for\n      AI - made routes.\n"
        "FAU - Ash, Ann\nAU  - Ash A\nAU  - Elm B\nJT  - Journal of\n      Routes\n\n"
        "PMID- 12\nTI  - No abstract\n"
    )
    assert summary(result) == [("11", "The planner hopes for AI - made routes.", 2021, 2)]
    fields = result.records[0].fields
    assert (fields["authors"], fields["venue"]) == ("Ash A; Elm B", "Journal of Routes")
    assert result.reported == [("no_text", 12)]
