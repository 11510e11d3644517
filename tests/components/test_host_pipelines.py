"""Our components in a pipeline of the user's own, and results for each entity."""

import json
import pickle
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy import displacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import anthro_spacy
from anthro_spacy import AnthroError
from anthro_spacy.downloads import find_parser
from anthro_spacy.families import family_of

MLM = "mlm_animacy_scorer"
MERGEABLE = (
    "In New York City, Sam Altman said that ChatGPT understands your worries "
    "and that Claude wants to help, but the big language model is sad."
)


@pytest.fixture
def host():
    return spacy.load(find_parser())


def added(host, **ruler):
    return anthro_spacy.add_to(host, {"ai_entity_ruler": ruler}, exclude=[MLM])


def ents(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def test_one_result_a_family(nlp):
    doc = nlp("Claude 2 came out in 2023. Claude Opus 4 wants to help. ChatGPT outputs text.")
    claude, chatgpt = doc._.anthro_entities
    scores = [mention["score"] for mention in doc._.anthro_score]
    assert claude.pop("categories") == Counter(c["category"] for c in doc._.anthro_score[1]["cues"])
    assert claude == {
        "family": "claude",
        "mentions": 2,
        "anthropomorphic": 1,
        "inconclusive": 0,
        "score": pytest.approx(sum(scores[:2]) / 2),
        "max_score": scores[1],
    }
    assert (chatgpt["family"], chatgpt["anthropomorphic"]) == ("chatgpt", 0)


@pytest.mark.parametrize(
    ("family", "entities"),
    [
        ("claude", "claude,claude-2,claude-3.5-sonnet,claude-opus-4,claude code,sonnet,claude.ai"),
        ("gpt", "gpt-4,gpt-3.5-turbo,gpt-4o-mini"),
        ("phi", "phi-3,phi-3-mini"),
        ("language model", "language model"),
        ("bartender bot", "bartender bot"),
    ],
)
def test_families(family, entities):
    assert {family_of(entity) for entity in entities.split(",")} == {family}


def test_aliases_reach_versions_and_pronouns(host):
    doc = added(host, aliases={"GPT": "openai", "ChatGPT": "openai"})(
        "GPT-4 is large. ChatGPT came out in 2022. It believes you."
    )
    assert [(e["family"], e["mentions"]) for e in doc._.anthro_entities] == [("openai", 3)]


def test_named_mentions_are_entities_with_their_records(nlp):
    doc = nlp("Anthropic's Claude came out in Paris. It believes you.")
    (claude,) = [ent for ent in doc.ents if ent.label_ == "AI"]
    assert (claude.text, claude.id_) == ("Claude", "claude")
    assert claude._.anthro_mention == doc._.anthro_score[0]
    assert doc[-2:]._.anthro_mention is None
    assert ("Paris", "GPE") in ents(doc)
    spans = [(span.label_, span.id_) for span in doc.spans["ai_entities"]]
    assert spans == [(mention["label"], "claude") for mention in doc._.anthro_score]
    page = displacy.render(doc, "span", options={"spans_key": "ai_entities"}, jupyter=False)
    assert "not_anthropomorphic" in page


def test_an_entity_stays_where_the_network_drops_the_rulers_guess(nlp, host):
    text = "Claude believes that the harvest will be late."
    assert ents(nlp(text)) == ents(host(text))


def test_a_hosts_entities_are_left_alone_unless_asked(host):
    text = "Sam Altman said that ChatGPT is sad."
    before = ents(host(text))
    assert ents(added(host)(text)) == before
    assert ("ChatGPT", "AI") in ents(added(host, annotate_ents=True)(text))


def test_the_users_entities_and_patterns_are_mentions_and_are_saved(host, tmp_path):
    own = host.add_pipe("entity_ruler", before="ner")
    own.add_patterns([{"label": "ROBOT", "pattern": "Marvin", "id": "marvin-1"}])
    ruler = added(host, ent_labels=["ROBOT"]).get_pipe("ai_entity_ruler")
    ruler.add_patterns(
        [{"label": "AI", "pattern": [{"LOWER": "unit"}, {"LIKE_NUM": True}], "id": "unit"}]
    )
    anthro_spacy.add_to(host, {"ai_entity_ruler": {"extra_terms": ["kettle"]}}, exclude=[MLM])
    host.to_disk(tmp_path)
    for nlp in (host, spacy.load(tmp_path), pickle.loads(pickle.dumps(host))):
        doc = nlp("Marvin hates his job. Unit 7 fears the kettle.")
        named = [m["entity"] for m in doc._.anthro_score if m["form"] == "named"]
        assert named == ["marvin-1", "unit", "kettle"]
        assert doc.ents[0]._.anthro_score > 0.5
    with pytest.raises(AnthroError, match="not valid"):
        ruler.add_patterns([{"pattern": [{"LOWERR": "x"}]}])


def test_trained_components_added_by_name_have_the_shipped_weights(nlp, host):
    for name in ("ai_entity_ruler", "anthro_classifier", "humanness_textcat"):
        host.add_pipe(name)
    for name in ("anthro_classifier", "humanness_textcat"):
        host.get_pipe(name).initialize(list, nlp=host)
    for text in ("ChatGPT believes you.", "Weather in Oslo tomorrow"):
        ours, theirs = nlp(text), host(text)
        assert theirs._.humanness == ours._.humanness
        assert theirs._.anthro_entities == ours._.anthro_entities


def test_a_hosts_categories_are_left_alone(host):
    textcat = host.add_pipe("textcat")
    for label in ("NEWS", "CHAT"):
        textcat.add_label(label)
    textcat.initialize(lambda: [Example.from_dict(host.make_doc("a"), {"cats": {"NEWS": 1.0}})])
    doc = added(host)("Thanks! Do you ever get lonely?")
    assert (sorted(doc.cats), doc._.humanness["label"]) == (["CHAT", "NEWS"], "humanized")


@Language.component("sets_a_topic")
def sets_a_topic(doc):
    doc.cats["SPORT"] = 0.1
    return doc


@pytest.mark.parametrize("is_copied", [False, True])
def test_categories_that_a_host_sets_later_are_left_alone(nlp, host, is_copied):
    host.add_pipe("humanness_textcat", source=nlp if is_copied else None)
    host.add_pipe("sets_a_topic")
    doc = host("Thanks! Do you ever get lonely?")
    assert (doc.cats, doc._.humanness["label"]) == ({"SPORT": 0.1}, "humanized")


@pytest.mark.parametrize(
    "names",
    [
        ["anthro_classifier", "ai_entity_ruler"],
        ["ai_entity_ruler", "minimal_masker", "anthro_classifier"],
    ],
)
def test_copied_components_in_an_order_that_cannot_work_are_refused(nlp, host, names):
    for name in names:
        host.add_pipe(name, source=nlp)
    with pytest.raises(AnthroError, match=f"before='{names[-2]}'"):
        host("ChatGPT believes you.")


def test_copied_components_can_read_a_doc_twice(nlp, host):
    names = "ai_entity_ruler anthro_classifier minimal_masker humanness_textcat humanness_features"
    for name in names.split():
        host.add_pipe(name, source=nlp)
    doc = host(host("ChatGPT believes you."))
    assert doc._.anthro_entities == nlp(doc.text)._.anthro_entities
    assert doc._.humanness == nlp(doc.text)._.humanness


def test_add_to_knows_a_component_under_another_name(host):
    host.add_pipe("anthro_classifier", name="reader")
    config = {"anthro_classifier": {"forms": ["named"]}}
    anthro_spacy.add_to(host, config, exclude=[MLM])
    assert host.pipe_names[6:9] == ["ai_entity_ruler", "reader", "anthro_structure_matcher"]
    assert len(host("ChatGPT is here. It believes you.")._.anthro_score) == 1


def test_numbered_ids_are_families_of_their_own(host):
    names = {"Ava": "robot-1", "Bix": "robot-2", "Zed": "claude-3"}
    own = host.add_pipe("entity_ruler", before="ner")
    own.add_patterns([{"label": "ROBOT", "pattern": n, "id": id_} for n, id_ in names.items()])
    doc = added(host, ent_labels=["ROBOT"])("Ava is sad. Bix is glad. Zed is here.")
    assert [entity["family"] for entity in doc._.anthro_entities] == [
        "robot-1",
        "robot-2",
        "claude",
    ]


@pytest.mark.parametrize(
    ("names", "remedy"),
    [
        (["minimal_masker"], "Put ai_entity_ruler before it"),
        (["anthro_structure_matcher", "ai_entity_ruler"], "Put ai_entity_ruler before it"),
        (["anthro_classifier", "ai_entity_ruler"], "before='anthro_classifier'"),
        (["ai_entity_ruler", "minimal_masker", "anthro_classifier"], "before='minimal_masker'"),
        (["humanness_textcat", "humanness_features"], "Put humanness_features before it"),
    ],
)
def test_an_order_that_cannot_work_is_refused(host, names, remedy):
    for name in names:
        host.add_pipe(name)
    with pytest.raises(AnthroError, match=remedy):
        host("ChatGPT believes you.")


def test_the_ruler_must_follow_the_parser(host):
    host.add_pipe("ai_entity_ruler", first=True)
    with pytest.raises(AnthroError, match="Put parser before it"):
        host("ChatGPT believes you.")


def test_analyze_pipes_finds_no_problem(nlp):
    assert not any(nlp.analyze_pipes()["problems"].values())


def test_importing_us_leaves_the_threads_of_forked_children_alone():
    program = (
        "import os, spacy, torch; spacy.blank('en'); torch.set_num_threads(2)\n"
        "if not os.fork(): print(torch.get_num_threads(), flush=True); os._exit(0)\n"
        "os.wait()"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "2\n"


def test_threads_share_a_pipeline_from_its_first_call(nlp):
    fresh, text = spacy.load("en_anthro", disable=[MLM]), "ChatGPT is here. It believes you."
    with ThreadPoolExecutor(8) as pool:
        results = [doc._.anthro_score for doc in pool.map(fresh, [text] * 8)]
    assert results == [nlp(text)._.anthro_score] * 8


@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
def test_merging_tokens_keeps_the_results(nlp, merger):
    expected = nlp(MERGEABLE)._.anthro_score
    merged = nlp.create_pipe(merger)(nlp(MERGEABLE))
    data = DocBin(docs=[merged], store_user_data=True).to_bytes()
    for doc in (merged, *DocBin().from_bytes(data).get_docs(nlp.vocab)):
        spans = doc.spans["ai_entities"]
        assert [span._.anthro_mention for span in spans] == doc._.anthro_score == expected
        assert all(m["text"] in span.text for m, span in zip(expected, spans, strict=True))
        assert doc.spans["anthro_cues"][0].text == "understands"


def test_a_sentence_as_a_doc_keeps_its_results(nlp):
    doc = nlp("GPT-4 is large. ChatGPT does not believe you. The LLM is small.")
    part = list(doc.sents)[1].as_doc(copy_user_data=True)
    (mention,) = part._.anthro_score
    assert (mention["start_char"], mention["score"]) == (0, doc._.anthro_score[1]["score"])
    assert mention["masked"] == "<mask> does not believe you."
    assert [span.text for span in part.spans["anthro_cues"]] == ["believe"]


def test_json_keeps_the_results(nlp):
    doc = nlp("Thanks! ChatGPT is here. It does not believe you.")
    names = ["anthro_score", "anthro_entities", "humanness", "humanness_features", "anthro_version"]
    copy = Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=names))))
    assert [copy._.get(name) for name in names] == [doc._.get(name) for name in names]


@pytest.mark.parametrize("mark", ["\u200f", "\u200b", "\ufeff"])
def test_invisible_characters_do_not_change_a_turn(nlp, mark):
    clean, doc = nlp("Thanks"), nlp(f"{mark}Thanks{mark}")
    assert doc._.humanness["score"] == clean._.humanness["score"]
    assert [(s["start_char"], s["end_char"]) for s in doc._.humanness["signals"]] == [(1, 7)]
