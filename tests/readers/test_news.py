import io

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

BODIES = [
    ["The chatbot believes the ferry.", "Subject: its timetable.", "Riders disagree."],
    ["The robot prefers pears."],
]
ARTICLES = [
    ("Ferry plans for May 2030", "The Bugle", 2019, "\n".join(BODIES[0])),
    ("Orchard trial ends", "The Post", 2022, "\n".join(BODIES[1])),
]
NEXIS = [
    "Date and Time: Monday, 3 February 2025", "Job Number: 1", "Documents (2)",
    "1. Ferry plans for May 2030", "Client/Matter: -None-", "Search Terms: chatbot",
    "Ferry plans for May 2030", "The Bugle", "March 4, 2019 Monday", "Final Edition",
    "Copyright 2018 The Bugle All Rights Reserved", "Section: NEWS", "Length: 212 words",
    "Highlight: June 2001 was worse", "Body", *BODIES[0], "Graphic", "A ferry.", "Classification",
    "Language: ENGLISH", "Load-Date: March 5, 2020", "End of Document",
    "Orchard trial ends", "The Post", "31 December 2022", "Length: 9 words", "Body", *BODIES[1],
    "Load-Date: January 2, 2023", "End of Document",
]  # fmt: skip
LEXISNEXIS = [
    "Download Request: Selected Items", "1 of 2 DOCUMENTS", "The Bugle", "March 4, 2019 Monday",
    "Ferry plans for May 2030", "BYLINE: Ash", "LENGTH: 212 words", *BODIES[0],
    "LOAD-DATE: March 5, 2020", "Copyright 2019 The Bugle",
    "2 of 2 DOCUMENTS", "The Post", "December 31, 2022", "Orchard trial ends", "LENGTH: 9 words",
    *BODIES[1], "LANGUAGE: ENGLISH",
]  # fmt: skip
PROQUEST = [
    "_" * 60, "Report Information from ProQuest", "_" * 60, "Document 1 of 2",
    "Ferry plans for May 2030", "Publication info: The Bugle ; Leeds [Leeds]. 04 Mar 2019: 7.",
    "Abstract: A ferry.", f"Full text: {BODIES[0][0]}", *BODIES[0][1:], "Subject: Ferries",
    "ProQuest document ID: 1", "Last updated: 2025-01-08", "_" * 60,
    "Orchard trial ends", f"Abstract: {BODIES[1][0]}", "Full text: Not available.",
    "Publication title: The Post", "Publication year: 2022", "ProQuest document ID: 2", "_" * 60,
    "Contact ProQuest",
]  # fmt: skip
FACTIVA = [
    "News", "Ferry plans for May 2030", "By Ann Ash", "212 words", "4 March 2019", "09:30",
    "The Bugle", "BUGL", "English", "© 2019 The Bugle", *BODIES[0],
    "Document BUGL000020190304ef3400001",
    "Orchard trial ends", "9 words", "31 December 2022", "The Post", "POST", "7", "English",
    "Copyright 2022", *BODIES[1], "Document POST000020221231eicv00002", "Search Summary",
]  # fmt: skip


def as_text(lines):
    return "\r\n\r\n".join(lines)


def as_rtf(lines):
    return r"{\rtf1\ansi " + r"\par ".join(lines).replace("©", r"\'a9") + "}"


def as_docx(lines):
    document, out = docx.Document(), io.BytesIO()
    for line in lines:
        document.add_paragraph(line)
    document.save(out)
    return out.getvalue()


def as_pdf(lines):
    canvas = Canvas(out := io.BytesIO())
    for index, line in enumerate(lines):
        canvas.drawString(50, 800 - 15 * index, line)
    canvas.save()
    return out.getvalue()


@pytest.mark.parametrize("save", [as_text, as_rtf, as_docx, as_pdf])
@pytest.mark.parametrize("lines", [NEXIS, LEXISNEXIS, PROQUEST, FACTIVA], ids=range(4))
def test_one_record_an_article(read, lines, save):
    result = read(save(lines))
    assert [(r.title, r.fields["outlet"], r.year, r.text) for r in result.records] == ARTICLES
    assert result.problems == []


def test_a_manuscript_with_a_heading_named_body_is_no_export(read):
    lines = ["Body", "It aches.", "End of Document"]
    assert read(as_docx(lines)).texts == lines


def test_proquest_without_its_rules(read):
    export = "".join(
        f"Document {n} of 2\n\nStory {n}\n\nFull text: It ran {n}.\n\n"
        f"Publication date: Feb 3, 202{n}\n\nProQuest document ID: {n}\n\n"
        for n in (1, 2)
    )
    assert [(r.title, r.text, r.year) for r in read(export, "a.txt").records] == [
        ("Story 1", "It ran 1.", 2021),
        ("Story 2", "It ran 2.", 2022),
    ]
