import json

import pytest

WORKS = [{"id": f"w{n}", "abstract": f"Model {n} waits, [then] {{acts}}."} for n in range(3)]
TEXTS = [work["abstract"] for work in WORKS]
LINES = "".join(json.dumps(work) + "\n" for work in WORKS)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "// exported\n\n" + LINES.replace("\n", ",\r\n"),
        json.dumps(WORKS),
        json.dumps(WORKS, indent=2),
        json.dumps(WORKS)[:-1] + ",]",
        json.dumps(WORKS).replace('"}', '",}'),
        "".join(json.dumps(work, indent=1) for work in WORKS),
        json.dumps({"meta": {"count": 3}, "results": WORKS}),
        json.dumps({"hits": WORKS}),
        json.dumps({work["id"]: {"abstract": work["abstract"]} for work in WORKS}),
        json.dumps({"abstract": dict(enumerate(TEXTS))}),
        json.dumps(TEXTS),
    ],
)
def test_layouts(read, content):
    result = read(content)
    assert (result.texts, result.problems) == (TEXTS, [])


def test_a_broken_line_costs_one_record(read):
    result = read('{"id": "cut", "abstract": "Sho\n' + LINES + "17\n")
    assert (result.texts, result.reported) == (TEXTS, [("broken", 1), ("broken", 5)])


@pytest.mark.parametrize(("indent", "line"), [(None, 1), (2, 6)])
@pytest.mark.parametrize("fault", ['"w1', "w1", '{"w1"'])
def test_a_broken_item_of_an_array_costs_one_record(read, indent, line, fault):
    result = read(json.dumps(WORKS, indent=indent).replace('"w1"', fault))
    assert (result.texts, result.reported) == ([TEXTS[0], TEXTS[2]], [("broken", line)])


@pytest.mark.parametrize("cut", [2, 20])
def test_an_array_cut_short_keeps_what_is_whole(read, cut):
    result = read(json.dumps([*WORKS, WORKS[0]], indent=1)[:-cut])
    assert result.texts[:3] == TEXTS
    assert [problem.kind for problem in result.problems] == ["broken"]


def test_a_long_array_keeps_its_line_numbers(read):
    result = read(
        json.dumps([{"text": "é\U0001f600 " * (n % 90 + 1)} for n in range(2000)], indent=1)
    )
    assert [record.line for record in result.records] == list(range(2, 6002, 3))


def test_values_are_safe_to_write(read):
    (record,) = read('{"text": "a\\ud800b\\u0000c", "x\\udc00": NaN, "m": {"n": 1}}').records
    assert (record.text, record.fields) == ("a\ufffdb c", {"x\ufffd": None, "m.n": 1})


def test_arxiv(read):
    work = {
        "id": "1901.00001",
        "abstract": "  The model\nhesitates.\n",
        "versions": [{"created": "Tue, 1 Jan 2019 09:00:00 GMT"}, {"created": "1 Jan 2020"}],
        "update_date": "2024-01-01",
    }
    (record,) = read(json.dumps(work) + "\n", "dump.json").records
    assert (record.id, record.text, record.year) == ("1901.00001", "The model hesitates.", 2019)


@pytest.mark.parametrize("paged", [True, False])
def test_openalex(read, paged):
    index = {"model.": [4.0], "the": ["3"], "The": [0], "model": [1], "likes": [2, 6], "It": [5]}
    works = [
        {"id": "W1", "publication_year": 2020, "abstract_inverted_index": None},
        {"id": "W2", "publication_year": 2021, "abstract_inverted_index": index},
    ]
    result = read(json.dumps({"results": works}) if paged else "\n".join(map(json.dumps, works)))
    assert [(record.id, record.text, record.year) for record in result.records] == [
        ("W2", "The model likes the model. It likes", 2021)
    ]
    assert result.reported == [("no_text", 1)]
