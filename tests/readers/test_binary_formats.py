import datetime
import gzip
import io
import re
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from anthro_spacy.errors import AnthroError
from anthro_spacy.readers import read_records, read_table


def archive(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return out.getvalue()


def word_xml(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return f'<document xmlns="{namespace}">{body}</document>'


def docx(body, **others):
    parts = {"document": body, **others}
    return archive({f"word/{name}.xml": word_xml(xml) for name, xml in parts.items()})


def run(text):
    return f"<r><t>{text}</t></r>"


def paragraph(text):
    return f"<p>{run(text)}</p>"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def parquet(rows, **settings):
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), out, **settings)
    return out.getvalue()


SCAN, FIGURE = "a picture of a page", "a small picture"


def pdf(*pages, **settings):
    out = io.BytesIO()
    # Unlike the standard fonts, this one has ligatures.
    registerFont(TTFont("Vera", "Vera.ttf"))
    canvas = Canvas(out, **settings)
    for lines in pages:
        canvas.setFont("Vera", 10)
        for index, line in enumerate(lines):
            if size := {SCAN: (590, 840), FIGURE: (400, 250)}.get(line):
                canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, *size)
                continue
            canvas.drawString(50, 800 - 15 * index, line)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def test_docx(read):
    body = (
        f"<p>{run('It under')}{run('stands ')}<hyperlink>{run('links')}</hyperlink>"
        f"<r><tab/></r><del><r><delText>never</delText></r></del><ins>{run('now')}</ins>"
        f"<moveFrom>{run('moved')}</moveFrom><r><instrText>PAGE</instrText></r>"
        "<r><rPr><vanish/></rPr><t>hidden</t></r></p><p/>"
        f"{paragraph('anthro: ignore')}<tbl><tr><tc>{paragraph('A cell.')}</tc></tr></tbl>"
    )
    aside = paragraph("Aside.")
    result = read(docx(body, comments=aside, header1=aside, footnotes=paragraph("A note.")))
    assert result.texts == ["It understands links now", "A cell.", "A note."]
    assert result.position("cell") == (4, 3)
    assert list(filter(result.is_ignored, ["links", "cell", "note"])) == ["cell"]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (lambda: word_xml(" " * 21_000_000), "500 times its size"),
        (lambda: word_xml("<sdt>" * 101), "deeper than the limit"),
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DOCTYPE"),
        (lambda: word_xml("<p>"), "cannot be read as a Word document"),
    ],
)
def test_docx_refusals(read, xml, message):
    with pytest.raises(AnthroError, match=message):
        read(archive({"word/document.xml": xml()}))


def test_a_docx_that_declares_too_much_is_refused_unopened(read):
    content = bytearray(docx(paragraph("Small.")))
    size_at = content.index(b"PK\x01\x02") + 24
    content[size_at : size_at + 4] = (201_000_000).to_bytes(4, "little")
    with pytest.raises(AnthroError, match="201 MB, over the limit of 200 MB"):
        read(bytes(content))


PAPERS = [
    ["Screening"],
    [],
    [None, "ID", "Year", "Abstract"],
    [None, 1, 2019, "One."],
    [],
    [None, 2, "2020", "Two."],
    [None, 3, datetime.date(2021, 5, 6), "Three."],
]
NOTES = [["These notes are not the data."]]


def test_xlsx_with_notes_first_and_wrong_dimensions(read):
    with zipfile.ZipFile(io.BytesIO(workbook(Notes=NOTES, Papers=PAPERS))) as book:
        parts = {
            name: re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1"', book.read(name))
            for name in book.namelist()
        }
    records = read(archive(parts)).records
    assert [(record.id, record.text, record.year, record.line) for record in records] == [
        ("1", "One.", 2019, 4),
        ("2", "Two.", 2020, 6),
        ("3", "Three.", 2021, 7),
    ]


def test_xlsx_sheets(read):
    book = workbook(A=[["text"], ["One."]], Notes=NOTES, B=[["Abstract"], ["Two."]])
    records = read(book).records
    assert [(record.text, record.fields["sheet"]) for record in records] == [
        ("One.", "A"),
        ("Two.", "B"),
    ]
    assert records[0].id != records[1].id
    assert read(book, sheet="b").texts == read(book, sheet="3").texts == ["Two."]
    with pytest.raises(AnthroError, match="Sheets: A, Notes, B"):
        read(book, sheet="C")


def test_parquet(read):
    rows = [{"id": n, "abstract": None if n == 1 else f"Text {n}.", "year": 2020} for n in range(4)]
    result = read(gzip.compress(parquet(rows, row_group_size=3)))
    assert [(record.id, record.line) for record in result.records] == [("0", 1), ("2", 3), ("3", 4)]
    assert result.reported == [("no_text", 2)]


def test_a_damaged_row_group_costs_only_its_rows(read):
    content = parquet([{"text": f"Text {n}."} for n in range(4)], row_group_size=2)
    result = read(content[:5] + b"\xff" * 20 + content[25:])
    assert (result.texts, result.reported) == (["Text 2.", "Text 3."], [("broken", 1)])


def test_parquet_chat(read):
    turns = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]
    result = read(parquet([{"conversation_id": "c", "conversation": turns}]))
    assert result.turns == [("user", "Hi."), ("assistant", "Hello.")]


def test_pdf(read):
    result = read(
        pdf(
            ["Kettle Studies 7", "A Short Title",
             "The \ufb01rst kettle, which nobody had trained, under-",
             "stands very little about tea. It is only a very low-",
             "cost device, with a small and rather odd tokeni-", "1"],
            ["Kettle Studies 8", "zation step and a kind of self-",
             "attention, much like the well-known model GPT-", "4 has.", "It boils.",
             "Page 2 of 2"],
        )
    )  # fmt: skip
    assert result.texts == [
        "A Short Title",
        "The first kettle, which nobody had trained, understands very little about tea. It is "
        "only a very low-cost device, with a small and rather odd tokenization step and a kind of "
        "self-attention, much like the well-known model GPT-4 has.",
        "It boils.",
    ]
    assert [result.position(word)[0] for word in ("kettle", "step")] == [1, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: pdf([]), "no text layer"),
        (lambda: pdf(["Secret."], encrypt="word"), "needs a password"),
        (lambda: pdf(["Cut."])[:300], "cannot be read as a PDF"),
        (lambda: parquet([{"text": "Cut."}])[:-9], "cannot be read as Parquet"),
        (lambda: workbook(A=PAPERS)[:900], "cannot be read as a Word or Excel file"),
        (lambda: archive({"a.txt": "Text."}), "no Word or Excel file"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .docx or .xlsx"),
    ],
)
def test_unreadable_files(read, content, message):
    with pytest.raises(AnthroError, match=f"input: .*{message}"):
        read(content())


def test_a_missing_parser_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(AnthroError, match=r"pip install .pypdf.*en_anthro\[formats\]"):
        read(pdf(["Text."]))


def test_the_advice_for_bibtexparser_1_upgrades_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "bibtexparser.model", None)
    with pytest.raises(AnthroError, match='pip install "bibtexparser>=2"'):
        read("@misc{k, abstract = {Words.}}")


def test_scanned_pages_are_lost_and_blank_ones_are_not(read):
    result = read(pdf(["It boils."], [SCAN], [], [SCAN, "Downloaded from the library"]))
    assert result.texts[0] == "It boils."
    assert result.reported == [("broken", 2), ("broken", 4)]


def test_a_page_that_is_only_a_figure_is_no_loss(read):
    assert read(pdf(["It boils."], [FIGURE], [SCAN, "Figure 2: The kettle"])).problems == []


def test_a_hidden_sheet_with_the_tables_header_is_a_loss(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Papers=PAPERS, Rest=PAPERS)))
    book["Rest"].sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    assert ("unread_file", None) in read(saved.getvalue()).reported


def test_sheets_with_one_header_are_all_read(tmp_path):
    sheets = {name: [["no", "blurb"], [1, f"Model {name} reads each letter."]] for name in "AB"}
    path = tmp_path / "a.xlsx"
    path.write_bytes(workbook(**sheets, Notes=NOTES))
    problems = []
    assert [r.fields["sheet"] for r in read_records(path, on_problem=problems.append)] == ["A", "B"]
    assert [problem.kind for problem in problems] == ["note"]
    assert len(list(read_table(path))) == 2


def test_a_table_of_text_on_an_unread_sheet_is_a_loss(read):
    other = [["who", "said"], ["Ann", "The model reads each letter."]]
    result = read(workbook(Papers=PAPERS, More=other, Empty=[["ID", "Abstract"], [4, None]]))
    assert len(result.records) == 3
    assert [p.message for p in result.problems if p.is_loss] == [
        "sheet More is not read. Name it with --sheet."
    ]


def repeated(text, times):
    return pa.DictionaryArray.from_arrays([0] * times, [text])


def packed(column):
    out = io.BytesIO()
    pq.write_table(pa.table({"text": column}), out, compression="zstd", store_schema=False)
    return out.getvalue()


@pytest.mark.parametrize("nested", [False, True])
def test_a_parquet_bomb_is_refused(read, nested):
    column = repeated("word " * 200_000, 200)
    with pytest.raises(AnthroError, match="500 times its size"):
        read(packed(pa.ListArray.from_arrays([0, 200], column) if nested else column))


def test_short_rows_may_repeat_in_parquet(read):
    assert len(read(packed(repeated("The model reads it. " * 400, 2600))).records) == 2600


def test_openalex_in_parquet_folders_named_by_year(tmp_path):
    index = pa.array([[("It", [0]), ("naps.", [1])]], pa.map_(pa.string(), pa.list_(pa.int32())))
    for year, column in [(2020, index), (2021, ['{"It": [0], "naps.": [1]}'])]:
        (folder := tmp_path / f"year={year}" / "kind=a%20b").mkdir(parents=True)
        pq.write_table(pa.table({"abstract_inverted_index": column}), folder / "0.parquet")
    assert [(r.text, r.year, r.fields["kind"]) for r in read_records(tmp_path)] == [
        ("It naps.", 2020, "a b"),
        ("It naps.", 2021, "a b"),
    ]


def test_docx_headings(read):
    heading = f'<p><pPr><pStyle val="Heading1"/></pPr>{run("Tea")}</p>'
    records = read(docx(paragraph("Before.") + heading + paragraph("After."))).records
    assert [record.heading for record in records] == [None, "Tea", "Tea"]
