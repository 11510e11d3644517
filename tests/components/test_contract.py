"""The public contract: what a Doc holds, and that it survives being stored."""

import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import anthro_spacy
from anthro_spacy.downloads import find_parser

TEXT = "ChatGPT understands your worries, while the language model outputs a ranking."
TEXTS = [TEXT, "Thanks! Do you ever get lonely?", "", "It rained. Claude does not “believe” it."]
WORDS = ["ChatGPT", "the model", "LLMs", "'s", "believes", "not", "“", ".", "\n", "<mask>", "🙂"]
ANY_TEXT = st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=25).map(" ".join)


def results(doc):
    spans = {key: [(s.start_char, s.end_char, s.label_) for s in g] for key, g in doc.spans.items()}
    by_span = [span._.anthro_score for span in doc.spans["ai_entities"]]
    chat = doc._.humanness, doc._.humanness_features, doc.cats
    return doc._.anthro_score, by_span, spans, chat, doc._.anthro_version


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def test_the_record_of_a_mention(nlp):
    doc = nlp(TEXT)
    human, plain = doc._.anthro_score
    assert human["score"] > 0.9
    assert human == {
        "text": "ChatGPT",
        "start_char": 0,
        "end_char": 7,
        "form": "named",
        "entity": "chatgpt",
        "family": "chatgpt",
        "score": human["score"],
        "label": "anthropomorphic",
        "scorer": "classifier",
        "scores": {"classifier": human["score"]},
        "cues": [
            {
                "text": "understands",
                "start_char": 8,
                "end_char": 19,
                "structure": "verb_subject",
                "category": "reasoning",
                "negated": False,
                "quoted": False,
            }
        ],
        "negated": False,
        "quoted": False,
        "sent_start_char": 0,
        "sent_end_char": 77,
        "masked": "<mask> understands your worries, while the language model outputs a ranking.",
    }
    assert (plain["text"], plain["label"]) == ("language model", "not_anthropomorphic")
    assert plain["cues"] == []
    assert [span.text for span in doc.spans["anthro_cues"]] == ["understands"]
    assert doc[:1]._.anthro_score == human["score"]
    assert doc[1:2]._.anthro_score is None
    assert doc._.anthro_version == anthro_spacy.__version__ == nlp.meta["version"]
    assert nlp.meta["name"] == "anthro"


def test_editing_a_result_changes_nothing(nlp):
    doc = nlp(TEXT)
    doc._.anthro_score[0]["scores"].clear()
    assert "classifier" in doc._.anthro_score[0]["scores"]


def test_given_spans_are_scored_as_given(nlp):
    doc = nlp.make_doc("The toaster believes that ChatGPT is lying.")
    doc.spans["ai_entities"] = [doc[1:2]]
    for _ in range(2):
        (mention,) = nlp(doc)._.anthro_score
        assert (mention["text"], mention["label"]) == ("toaster", "anthropomorphic")
    doc.spans["ai_entities"] = []
    assert nlp(doc)._.anthro_score == []
    assert doc[1:2]._.anthro_score is None


def test_a_second_run_finds_mentions_afresh(nlp):
    doc = through_docbin(nlp(TEXT))
    ruler = spacy.blank("en").add_pipe("ai_entity_ruler", config={"ignore_terms": ["ChatGPT"]})
    assert [m["text"] for m in ruler(doc)._.anthro_score] == ["language model"]


def test_without_a_scorer_there_is_no_score(nlp):
    mention = nlp(TEXT, disable=["anthro_classifier"])._.anthro_score[0]
    assert [mention[key] for key in ("score", "label", "scorer", "scores")] == [None] * 3 + [{}]
    assert [cue["text"] for cue in mention["cues"]] == ["understands"]


@given(ANY_TEXT)
def test_any_text_gives_true_offsets_that_survive_storage(nlp, text):
    doc = nlp(text)
    mentions = doc._.anthro_score
    cues = [cue for mention in mentions for cue in mention["cues"]]
    for found in (*mentions, *cues, *doc._.humanness["signals"]):
        assert text[found["start_char"] : found["end_char"]] == found["text"]
    for mention in mentions:
        assert mention["sent_start_char"] <= mention["start_char"] < mention["sent_end_char"]
        assert 0 <= mention["score"] <= 1
    assert results(through_docbin(doc)) == results(doc)
    assert results(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == results(doc)


def test_merged_docs_keep_their_mentions(nlp):
    first, second = nlp(TEXT), nlp(TEXTS[3])
    merged = Doc.from_docs([first, second])
    mention, alone = merged._.anthro_score[-1], second._.anthro_score[-1]
    assert mention["start_char"] == alone["start_char"] + len(TEXT) + 1
    assert (mention["score"], mention["masked"]) == (alone["score"], alone["masked"])
    assert [merged.text[c["start_char"] : c["end_char"]] for c in mention["cues"]] == ["believe"]
    assert merged._.anthro_version == anthro_spacy.__version__


def test_results_of_a_later_format_are_refused(nlp):
    doc = nlp(TEXT)
    for stored in doc.user_data.values():
        stored["format"] += 1
    with pytest.raises(anthro_spacy.AnthroError, match="Upgrade"):
        _ = doc._.anthro_score


def test_a_saved_or_pickled_pipeline_gives_equal_results(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    expected = [results(nlp(text)) for text in TEXTS]
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [results(copy(text)) for text in TEXTS] == expected


def test_add_to_uses_the_callers_pipeline(nlp):
    own = spacy.load(find_parser())
    entities = [(ent.text, ent.label_) for ent in own(TEXTS[3]).ents]
    own.add_pipe("anthro_classifier", source=nlp)
    anthro_spacy.add_to(own, {"minimal_masker": {"strategy": "noun_chunk"}})
    own.disable_pipe("mlm_animacy_scorer")
    assert own.pipe_names == nlp.pipe_names
    assert [(ent.text, ent.label_) for ent in own(TEXTS[3]).ents] == entities
    ours, theirs = nlp(TEXT)._.anthro_score[1], own(TEXT)._.anthro_score[1]
    assert theirs["score"] == ours["score"]
    assert theirs["masked"] == "ChatGPT understands your worries, while <mask> outputs a ranking."


@pytest.mark.parametrize(("language", "message"), [("en", "no parser"), ("de", "English only")])
def test_add_to_refuses_an_unfit_pipeline(language, message):
    with pytest.raises(anthro_spacy.AnthroError, match=message):
        anthro_spacy.add_to(spacy.blank(language))


def test_long_sentences_are_windowed(nlp):
    text = "cats, " * 2500 + "and the chatbot believes in " + "dogs, " * 2500
    doc = nlp.make_doc(text)
    for token in doc[1:]:
        token.is_sent_start = False
    (mention,) = nlp(doc, disable=["ner"])._.anthro_score
    assert len(mention["masked"]) < 1300
    assert "the <mask> believes" in mention["masked"]
    assert mention["label"] == "anthropomorphic"
