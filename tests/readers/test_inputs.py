import gzip
import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from anthro_spacy.errors import AnthroError
from anthro_spacy.readers import expand_paths, read_records

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 4


def test_folders(tmp_path):
    files = {
        "b.txt": b"Second.",
        "a/z.md": b"First.",
        "c.export": b"id,text\n1,Third.\n",
        "code.py": b"print('no prose')",
        "cut.pdf": b"%PDF-1.4\n",
        "logo.png": PNG,
        "settings.json": b'{"debug": true}',
        ".git/config": b"Hidden.",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    problems = []
    records = list(read_records([tmp_path, tmp_path / "b.txt"], on_problem=problems.append))
    assert [record.text for record in records] == ["First.", "Second.", "Third."]
    assert len({record.id for record in records}) == 3
    assert {Path(problem.source).name: problem.kind for problem in problems} == {
        ".git": "skipped_file",
        "code.py": "skipped_file",
        "logo.png": "skipped_file",
        "settings.json": "skipped_file",
        "cut.pdf": "unread_file",
    }
    assert [Path(path).name for path in expand_paths(tmp_path)] == [
        "z.md", "b.txt", "c.export", "cut.pdf", "settings.json",
    ]  # fmt: skip


def test_a_missing_file_fails_before_any_is_read():
    with pytest.raises(AnthroError, match="nowhere: no such file"):
        next(read_records([__file__, "nowhere"]))


def test_a_named_picture_is_refused(read):
    with pytest.raises(AnthroError, match="not text"):
        read(PNG)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.xlsx"])
def test_an_empty_file_is_noted(read, name):
    result = read("", name)
    assert (result.records, result.reported) == ([], [("note", None)])


def test_standard_input_loads_nothing_heavy():
    script = (
        "import sys; from anthro_spacy.readers import read_records;"
        "print([(r.id, r.text) for r in read_records('-')],"
        " {'spacy', 'torch', 'pandas', 'pyarrow', 'numpy'} & set(sys.modules))"
    )
    content = gzip.compress(b"year,text\n2020,Piped in.\n")
    done = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True)
    assert done.stdout.strip() == b"[('-:1', 'Piped in.')] set()"


@pytest.mark.parametrize("layout", ["csv", "lines", "array", "wrapped"])
def test_memory_stays_below_the_size_of_the_file(tmp_path, layout):
    rows = [{"id": n, "text": "word " * 800} for n in range(2000)]
    path = tmp_path / "big"
    path.write_text(
        {
            "csv": "id,text\n" + "".join(f"{row['id']},{row['text']}\n" for row in rows),
            "lines": "\n".join(map(json.dumps, rows)),
            "array": json.dumps(rows),
            "wrapped": json.dumps({"results": rows}),
        }[layout]
    )
    tracemalloc.start()
    count = sum(1 for _ in read_records(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == len(rows)
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (lambda: json.dumps({"text": "a" * 5_000_001}), "limit of 5,000,000"),
        (lambda: json.dumps({"text": "a" * 20_500_000}), "limit of 20,000,000"),
        (lambda: '{"text": "a", "x": ' + "[" * 100 + "]" * 100 + "}", "limit of 100 levels"),
        (lambda: '{"text": "a", "x": ' + "[" * 50_000 + "]" * 50_000 + "}", "limit of 100 levels"),
    ],
)
@pytest.mark.parametrize("shape", ["{0}\n{1}\n{0}\n", "[{0},\n{1},\n{0}]"])
def test_a_record_past_a_limit_costs_only_itself(read, line, message, shape):
    result = read(shape.format('{"text": "Kept."}', line()))
    assert (result.texts, result.reported) == (["Kept."] * 2, [("broken", 2)])
    assert message in result.problems[0].message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gz", lambda: gzip.compress(b"a" * 21_000_000), "500 times its size"),
        ("a.gz", lambda: gzip.compress(b"Some words. " * 99)[:-12], "damaged or cut short"),
        ("a.md", lambda: "a" * 20_000_001, "limit of 20,000,000"),
        ("a.md", lambda: "a\n" * 1_000_001, "over 1,000,000 lines"),
        ("a.md", lambda: ">" * 200 + " Deep.", "limit of 100 levels"),
    ],
)
def test_a_file_past_a_limit_is_refused(read, name, content, message):
    with pytest.raises(AnthroError, match=message):
        read(content(), name)


PROSE = "The model reads every letter twice."


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("two.csv", f"id,before,after\n1,{PROSE},{PROSE}\n", "unread_file"),
        ("names.csv", "chat_id,speaker,text\n1,Ann,Hi\n1,Luna,Hello\n", "unread_file"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "unread_file"),
        ("feed.xml", f"<rss><item>{PROSE}</item></rss>", "unread_file"),
        ("dump.jsonl.zst", b"\x28\xb5\x2f\xfd" + bytes(99), "unread_file"),
        ("mac.txt", "The model’s “belief”.".encode("mac_roman"), "unread_file"),
        ("jats.xml", f"<!DOCTYPE article><article><p>{PROSE}</p></article>", "unread_file"),
        ("binary.txt", PNG, "unread_file"),
        ("numbers.csv", "id,year\n1,2020\n", "skipped_file"),
        ("empty.csv", "id,abstract\n1,\n", "skipped_file"),
        ("build.xml", '<?xml version="1.0"?><project name="a"/>', "skipped_file"),
        ("logo.svg", f"<svg><text>{PROSE}</text></svg>", "skipped_file"),
    ],
)
def test_a_file_in_a_folder_is_named_and_spares_the_others(tmp_path, name, content, kind):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (tmp_path / "z.txt").write_text(PROSE)
    problems = []
    assert [r.text for r in read_records(tmp_path, on_problem=problems.append)] == [PROSE]
    assert (Path(problems[-1].source).name, problems[-1].kind) == (name, kind)


def test_a_reader_that_crashes_spares_the_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr("html.parser.HTMLParser.feed", lambda *arguments: int("x"))
    (tmp_path / "a.html").write_text("<p>Hi</p>")
    (tmp_path / "z.txt").write_text(PROSE)
    problems = []
    assert [r.text for r in read_records(tmp_path, on_problem=problems.append)] == [PROSE]
    assert [(Path(p.source).name, p.kind) for p in problems] == [("a.html", "unread_file")]


def test_a_damaged_file_among_named_ones_spares_them(tmp_path):
    paths = [tmp_path / "cut.pdf", tmp_path / "z.txt"]
    paths[0].write_text("%PDF-1.4\n")
    paths[1].write_text(PROSE)
    problems = []
    assert [r.text for r in read_records(paths, on_problem=problems.append)] == [PROSE]
    assert [problem.is_loss for problem in problems] == [True]


def test_what_comes_before_the_damage_is_kept(read):
    rows = "".join(f"{n},Model {n * 7919} reads.\n" for n in range(60_000))
    result = read(gzip.compress(f"id,text\n{rows}".encode())[:40_000], "a.csv.gz")
    assert result.texts[0] == "Model 0 reads."
    assert result.reported == [("unread_file", None)]


@pytest.mark.parametrize("name", ["a.xml", "a.txt"])
def test_unknown_xml_is_refused(read, name):
    with pytest.raises(AnthroError, match=r"XML of a kind that is not read \(<records>\)"):
        read(f"<records>\n<record>{PROSE}</record></records>", name)
