"""The reviewed copy of a Word document."""

import shutil
import subprocess
import zipfile
from copy import deepcopy
from pathlib import Path

import docx
import pytest
from command_line import anthro, error_of
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from lxml import etree

BELIEF = "The chatbot believes that the earth is flat."
THEIRS = 'w:author="Ana" w:date="2024-01-01T00:00:00Z"'
PARTS = ("word/document.xml", "word/footnotes.xml")


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


PARAGRAPHS = [
    # A word in two styles, after a tab, two spaces and hidden text.
    "<w:r><w:t>Note:</w:t><w:tab/><w:t>see  below.</w:t></w:r>"
    + run("Hidden. ", "<w:vanish/>")
    + run(" The chatbot bel", "<w:b/>")
    + '<w:bookmarkStart w:id="1" w:name="mark"/><w:bookmarkEnd w:id="1"/>'
    + run("ieves that the earth is flat.", "<w:i/>")
    + '<w:r><w:footnoteReference w:id="2"/></w:r>',
    f'<w:del w:id="3" {THEIRS}><w:r><w:delText>Gone.</w:delText></w:r></w:del>'
    f'<w:ins w:id="4" {THEIRS}>{run(BELIEF)}</w:ins>',
    f'<w:hyperlink w:anchor="mark">{run("We asked ChatGPT a question.")}</w:hyperlink>',
    run("ChatGPT wants to be free."),
    '<w:r><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="width:99pt;height:99pt">'
    f"<v:textbox><w:txbxContent><w:p>{run(BELIEF)}</w:p></w:txbxContent></v:textbox>"
    "</v:shape></w:pict></w:r>",
]


@pytest.fixture
def book():
    document = docx.Document()
    document.add_heading("Chapter one", 1)
    for content in PARAGRAPHS:
        document.add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    cell = document.add_table(1, 1).cell(0, 0)
    document.add_comment(cell.paragraphs[0].add_run(BELIEF), "Source?", author="Ana")
    notes = "".join(
        f'<w:footnote w:id="{number}" w:type="{kind}"><w:p>{content}</w:p></w:footnote>'
        for number, kind, content in [
            (0, "separator", "<w:r><w:separator/></w:r>"),
            (1, "continuationSeparator", "<w:r><w:continuationSeparator/></w:r>"),
            (2, "normal", run(BELIEF)),
        ]
    )
    xml = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI(f"/{PARTS[1]}"), CONTENT_TYPE.WML_FOOTNOTES, xml, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save("book.docx")
    return Path("book.docx")


def review(book, *flags, output="reviewed.docx"):
    anthro("lint", book, "-o", output, *flags, exit_code=1)
    return Path(output)


def roots(path):
    with zipfile.ZipFile(path) as archive:
        return [etree.fromstring(archive.read(name)) for name in PARTS]


def select(element, query):
    return element.xpath(query, namespaces=nsmap)


def without_ours(root, tag):
    root = deepcopy(root)
    for change in select(root, f"//w:{tag}[@w:author='anthro']"):
        change.getparent().remove(change)
    return root


def characters(root):
    """Each with its style, and with the other author's change or the link that it lies in."""
    return [
        (
            character,
            [style.tag for style in select(text, "../w:rPr/*")],
            [up.tag for up in select(text, "ancestor::*[@w:author='Ana' or @w:anchor]")],
        )
        for text in select(root, "//w:t | //w:delText | //w:tab[parent::w:r]")
        for character in text.text or "\t"
    ]


def test_rejecting_our_changes_gives_the_original(book):
    before = book.read_bytes()
    for old, new in zip(roots(book), roots(review(book)), strict=True):
        assert characters(without_ours(new, "ins")) == characters(old)
    assert book.read_bytes() == before


def test_accepting_our_changes_gives_the_rewrites(book):
    accepted = [without_ours(root, "del") for root in roots(review(book))]
    texts = [
        "".join(select(p, ".//w:t/text()"))
        for r in accepted
        for p in select(r, "//w:p[not(.//w:p)]")
    ]
    assert sum(text.endswith("The chatbot predicts that the earth is flat.") for text in texts) == 5
    assert "We prompted ChatGPT with a question." in texts
    assert "ChatGPT wants to be free." in texts
    assert select(accepted[0], "//w:ins[@w:author='anthro']/w:r[w:rPr/w:b]/w:t/text()") == [
        "predicts"
    ]


def test_each_finding_has_a_comment_on_its_words_and_theirs_is_kept(book):
    reviewed = review(book)
    covered = {}
    for root in (without_ours(root, "ins") for root in roots(reviewed)):
        for number in select(root, "//w:commentRangeStart/@w:id"):
            between = (
                f"[preceding::w:commentRangeStart/@w:id={number}]"
                f"[following::w:commentRangeEnd/@w:id={number}]"
            )
            covered[int(number)] = "".join(select(root, f"(//w:t | //w:delText){between}/text()"))
    theirs, *ours = docx.Document(reviewed).comments
    assert (theirs.author, theirs.text, covered[theirs.comment_id]) == ("Ana", "Source?", BELIEF)
    assert len(ours) >= 6
    in_text = [comment for comment in ours if "In this note" not in comment.text]
    assert all(comment.text.startswith(f'"{covered[comment.comment_id]}"') for comment in in_text)
    assert [comment.text.endswith(BELIEF) for comment in ours].count(True) == 2
    assert select(
        roots(reviewed)[0], "//w:commentRangeStart/following-sibling::*[1]/w:footnoteReference"
    )


def test_revisions_have_ids_of_their_own_and_no_insertion_holds_another(book):
    reviewed = roots(review(book))
    ids = [n for root in reviewed for n in select(root, "(//w:ins | //w:del)/@w:id")]
    assert len(set(ids)) == len(ids) == sum(len(select(r, "//w:ins | //w:del")) for r in reviewed)
    assert not select(reviewed[0], "//w:ins//w:ins | //w:del//w:t")


def test_the_other_parts_are_kept(book):
    with zipfile.ZipFile(book) as old, zipfile.ZipFile(review(book)) as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {*PARTS, "word/comments.xml"}


def test_a_second_review_repeats_no_comment(book):
    first = review(book)
    second = review(first, output="again.docx")
    assert len(docx.Document(second).comments) == len(docx.Document(first).comments)


def test_the_copy_replaces_only_a_copy_that_nobody_has_worked_on(book):
    review(book)
    reviewed = review(book)
    docx.Document(reviewed).save(reviewed)
    worked_on = reviewed.read_bytes()
    assert "--force" in error_of("lint", book, "-o", reviewed)
    assert reviewed.read_bytes() == worked_on
    assert review(book, "--force").read_bytes() != worked_on
    assert "also an input" in error_of("lint", book, "-o", book, "--force")


def test_the_copy_is_as_private_as_the_document(book):
    book.chmod(0o600)
    assert review(book).stat().st_mode & 0o777 == 0o600


def test_context_gives_the_heading_and_the_sentence(book):
    lines = anthro("lint", book, "--context", exit_code=1).stdout.splitlines()
    assert lines[1:3] == ['    under "Chapter one"', f"    {BELIEF}"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_shows_the_comments_and_changes(book, tmp_path):
    reviewed = review(book)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "fodt", reviewed], check=True)
    root = etree.parse("reviewed.fodt").getroot()

    def ours(element):
        return root.xpath(f"//{element}[.//dc:creator='anthro']", namespaces=root.nsmap)

    assert len(ours("office:annotation")) == len(docx.Document(reviewed).comments) - 1
    insertions = [select(part, "//w:ins[@w:author='anthro']") for part in roots(reviewed)]
    assert len(ours("text:insertion")) == sum(map(len, insertions))
    assert len(ours("text:deletion")) >= 5


def test_a_phonetic_guide_is_no_part_of_the_text():
    guided = f"<w:ruby><w:rt>{run('kyo')}</w:rt><w:rubyBase>{run('Today')}</w:rubyBase></w:ruby>"
    document = docx.Document()
    content = f"<w:r>{guided}</w:r>" + run(" the chatbot believes that the earth is flat.")
    document.add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    document.save("guided.docx")
    body = docx.Document(review("guided.docx")).element
    assert select(etree.fromstring(etree.tostring(body)), "//w:delText/text()") == ["believes"]
    assert "Today the chatbot" in anthro("lint", "guided.docx", "--context", exit_code=1).stdout
