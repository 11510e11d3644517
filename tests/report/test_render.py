import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from report_support import HOSTILE
from spacy.tokens import DocBin

import anthro_spacy
from anthro_spacy import AnthroError, render
from anthro_spacy.report.highlight import Mark, runs

TEXT = "Thank you. ChatGPT does not understand jokes."


def marked(html, kind):
    found = re.findall(rf'<mark class="[^"]*anthro-{kind}\b[^>]*>([^<]*)', html)
    return unescape("".join(found))


def test_mentions_cues_and_signals_are_marked(nlp):
    doc = nlp(TEXT)
    html = anthro_spacy.render(doc)
    mention = doc._.anthro_score[0]
    assert marked(html, mention["label"]) == "ChatGPT"
    assert marked(html, "cue") == "understand"
    assert marked(html, "politeness") == "Thank you"
    assert f'data-tag="{mention["score"]:.2f}"' in html
    assert 'data-tag="anthropomorphic"' in html
    assert re.search(r'data-tag="[a-z ]+, negated"', html)


def test_a_style_shows_one_side(nlp):
    mentions, chat = (render(nlp(TEXT), style) for style in ("mentions", "chat"))
    assert (marked(mentions, "cue"), marked(mentions, "politeness")) == ("understand", "")
    assert (marked(chat, "cue"), marked(chat, "politeness")) == ("", "Thank you")
    assert re.search(r'data-tag="(not )?humanized \d\.\d\d"', chat)


@pytest.mark.parametrize("text", ["", f"ChatGPT knows 😀\n\n  you {HOSTILE} & thanks you."])
def test_the_text_comes_through_unchanged(nlp, text):
    body = re.search(r"<div[^>]*>(.*)</div>", render(nlp(text)), re.S)[1]
    assert unescape(re.sub(r"</?(mark|span)\b[^>]*>", "", body)) == text
    assert "<img" not in body


def test_several_docs_and_stored_ones(nlp):
    docs = list(nlp.pipe([TEXT, "Claude believes it."]))
    stored = DocBin(store_user_data=True, docs=docs).get_docs(nlp.vocab)
    assert render(stored) == render(docs)
    assert render(docs).count("<div") == 2


def test_in_a_notebook_it_is_displayed(nlp, monkeypatch, tmp_path):
    doc = nlp(TEXT)
    html = render(doc)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setattr("anthro_spacy.report.notebook.is_in_jupyter", lambda: True)
    shell = InteractiveShell.instance(user_ns={})
    try:
        with capture_output() as captured:
            assert render(doc) is None
            assert render(doc, jupyter=False) == html
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
    assert [output.data["text/html"] for output in captured.outputs] == [html]


def test_mistakes_are_explained(nlp):
    with pytest.raises(AnthroError, match=r"render\(nlp\(text\)\)"):
        render(TEXT)
    with pytest.raises(AnthroError, match="holds no results"):
        render(nlp.make_doc(TEXT))
    with pytest.raises(AnthroError, match="all, mentions, chat"):
        render(nlp(TEXT), "ent")


offsets = st.integers(0, 30)


@given(st.text(max_size=20), st.lists(st.tuples(offsets, offsets, st.sampled_from("abc"))), offsets)
def test_every_character_gets_the_marks_that_cover_it(text, spans, offset):
    found = runs(text, [Mark(*span, "", "") for span in spans], offset)
    assert [(character, run.kinds) for run in found for character in run.text] == [
        (character, sorted({kind for start, end, kind in spans if start <= at < end}))
        for at, character in enumerate(text, offset)
    ]
