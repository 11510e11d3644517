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
    assert sorted(result.reported) == [("no_text", 13), ("unread_file", 20)]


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


def test_endnote(read):
    result = read("%0 Journal Article\n%T Routes\n%D 2020\n%X The planner\nhopes.\n%R 10.1/a\n")
    assert summary(result) == [("10.1/a", "The planner hopes.", 2020, 1)]


def test_pubmeds_doi(read):
    (record,) = read("PMID- 1\nAB  - It hopes.\nAID - S01 [pii]\nAID - 10.1/A [doi]\n").records
    assert record.doi == "10.1/a"


PUBMED_XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>1</PMID><DateRevised><Year>2025</Year></DateRevised>
 <Article><Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>
 </JournalIssue></Journal><Abstract>
 <AbstractText Label="AIM">It smells CO<sub>2</sub>.</AbstractText>
 <AbstractText>Caf&#xe9; &lt; bar.</AbstractText><CopyrightInformation>Us.</CopyrightInformation>
 </Abstract></Article></MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
 <ArticleId IdType="doi">10.1/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
 <ArticleIdList><ArticleId IdType="doi">10.1/own</ArticleId></ArticleIdList></PubmedData>
</PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><PubDate><Year>2010</Year></PubDate></Book>
 <Abstract><AbstractText>It reads.</AbstractText></Abstract></BookDocument></PubmedBookArticle>
</PubmedArticleSet>
"""


def test_pubmed_xml(read):
    result = read(PUBMED_XML)
    assert summary(result) == [
        ("1", "It smells CO2. Café < bar.", 1998, 4),
        ("2", "It reads.", 2010, 13),
    ]
    assert (result.records[0].doi, result.problems) == ("10.1/own", [])


def test_pubmed_xml_joined_and_cut_short(read):
    result = read(PUBMED_XML + PUBMED_XML.partition("It reads")[0])
    assert ([r.id for r in result.records], result.reported) == (
        ["1", "2", "1"],
        [("unread_file", 29)],
    )


def test_pubmed_xml_expands_no_entities(read):
    declared = PUBMED_XML.replace('"pubmed.dtd">', '"p" [<!ENTITY a "b">]>').replace("CO", "&a;")
    result = read(declared)
    assert (result.records, result.reported) == ([], [("unread_file", 2)])
