import json

import pytest

from anthro_spacy.errors import AnthroError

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
        json.dumps([{**work, "cites": float("nan")} for work in WORKS]),
        json.dumps({"status": "ok", "response": {"total": 3, "docs": WORKS}}, indent=1),
        json.dumps({"hits": {"hits": [{"_source": work} for work in WORKS]}}),
        "".join(json.dumps({"message": {"items": [work]}}) + "\n" for work in WORKS),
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


@pytest.mark.parametrize(("indent", "line"), [(None, 1), (2, 7)])
@pytest.mark.parametrize("fault", ['"w1', "w1", '{"w1"'])
def test_a_fault_in_an_array_says_that_the_rest_is_lost(read, indent, line, fault):
    result = read(json.dumps(WORKS, indent=indent).replace('"w1"', fault))
    assert (result.texts, result.reported) == ([TEXTS[0]], [("broken", line)])
    assert "Nothing from here on" in result.problems[0].message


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


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("before", [3, 150])
@pytest.mark.parametrize("name", ["text", "body", "summary"])
def test_a_key_that_changes_partway(read, before, name):
    first = [{"title": "On some rather slow models", "abstract": TEXTS[0]}] * before
    result = read(lines(*first, *[{"title": "On some others", name: TEXTS[1]}] * 2))
    assert (result.texts, result.problems) == ([TEXTS[0]] * before + [TEXTS[1]] * 2, [])
    assert name not in result.records[-1].fields


def test_a_column_beside_the_text_never_stands_in_for_it(read):
    note = "Seen by the second reader."
    result = read(lines({"abstract": TEXTS[0], "body": note}, {"body": note}))
    assert (result.texts, result.reported) == ([TEXTS[0]], [("no_text", 2)])


def test_text_under_another_key_than_the_named_one_is_a_loss(read):
    result = read(lines({"abstract": TEXTS[0]}, {"text": TEXTS[1]}), text_column="abstract")
    assert (result.texts, result.reported) == ([TEXTS[0]], [("broken", 2)])


NEWS = {
    "response": {
        "results": [
            {
                "id": "a",
                "webTitle": "A kiosk that talks to bathers",
                "webPublicationDate": "2020-02-03T10:00:00Z",
                "fields": {"body": "<p>It sulks all day long.</p>", "bodyText": TEXTS[0]},
                "blocks": {"body": [{"summary": "One."}, {"summary": "Two."}]},
            }
        ]
    }
}


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (None, TEXTS[0]),
        ("bodyText", TEXTS[0]),
        ("fields.body", "It sulks all day long."),
        ("response.results.fields.bodyText", TEXTS[0]),
        ("blocks.body.summary", "One.\nTwo."),
        ("blocks.body[1].summary", "Two."),
    ],
)
def test_nested_fields(read, column, text):
    (record,) = read(json.dumps(NEWS), text_column=column).records
    assert (record.id, record.text, record.year) == ("a", text, 2020)
    assert record.title == "A kiosk that talks to bathers"


WORK = {
    "DOI": "10.5555/Ab",
    "title": ["Kites"],
    "created": {"date-parts": [[2024, 1, 5]]},
    "issued": {"date-parts": [[2019, 11]]},
    "reference": [{"DOI": "10.5555/other", "unstructured": "A book of some length"}],
    "abstract": "<jats:title>Aim</jats:title><jats:p>It <jats:bold>soars</jats:bold>.</jats:p>",
}


@pytest.mark.parametrize(
    "content",
    [
        {"status": "ok", "message": WORK},
        {
            "message": {
                "items": [*[{"DOI": "10.1/x", "issued": {"date-parts": [[None]]}}] * 120, WORK]
            }
        },
    ],
)
def test_crossref(read, content):
    (record,) = read(json.dumps(content)).records
    assert (record.text, record.year) == ("It soars.", 2019)
    assert (record.doi, record.title) == ("10.5555/ab", "Kites")


def test_a_reddit_listing(read):
    posts = [
        {"id": "a", "created_utc": 1620000000.0, "selftext": "Salt &amp;amp; pepper &lt;3"},
        {"id": "b", "created_utc": 1620000000.0, "selftext": "[removed]"},
    ]
    listing = {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": p} for p in posts]}}
    result = read(json.dumps(listing))
    assert [(r.id, r.text, r.year) for r in result.records] == [("a", "Salt & pepper <3", 2021)]
    assert result.reported == [("no_text", 1)]


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_an_inverted_index_kept_as_a_string(read, write):
    index = write({"It": [0], "naps.": [1]})
    result = read(lines(*({"abstract_inverted_index": cell} for cell in (index, index[:-3]))))
    assert (result.texts, result.reported) == (["It naps."], [("broken", 2)])


def test_rows_without_any_text_are_refused(read):
    with pytest.raises(AnthroError, match=r"no row has text \(2 read\): column abstract is empty"):
        read(lines({"id": 1, "abstract": None}, {"id": 2, "abstract": "[No abstract available]"}))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_lone_record_past_a_limit_names_the_limit(read, name):
    (problem,) = read('{"text": "a", "x": ' + "[" * 150 + "]" * 150 + "}", name).problems
    assert problem.is_loss
    assert "limit of 100 levels" in problem.message


def test_a_date_above_a_nested_text(read):
    content = {"response": {"status": "ok", "content": NEWS["response"]["results"][0]}}
    (record,) = read(json.dumps(content)).records
    assert (record.id, record.text, record.year) == ("a", TEXTS[0], 2020)


def test_a_reddit_threads_replies_are_read(read):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": list(children)}}

    reply = {"kind": "t1", "data": {"id": "b", "body": "It does not.", "replies": ""}}
    more = {"kind": "more", "data": {"id": "c", "children": ["d"]}}
    top = {"kind": "t1", "data": {"id": "a", "body": "It thinks.", "replies": listing(reply, more)}}
    result = read(json.dumps([listing(top)]))
    assert (result.texts, result.problems) == (["It thinks.", "It does not."], [])
