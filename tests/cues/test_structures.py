import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from marked import marked_doc
from spacy.tokens import Doc

from anthro_spacy.cues import describe_cue
from anthro_spacy.cues.lexicon import TABLE, shipped_cues, shipped_guards
from anthro_spacy.cues.repairs import read_mention
from anthro_spacy.errors import AnthroError
from anthro_spacy.schema import CATEGORIES

STRUCTURES = ("verb_subject", "verb_object", "adjective", "role", "genitive", "comparison")

MATCHER = "anthro_structure_matcher"


@pytest.fixture(scope="module")
def parse(nlp):
    """Marked text -> the parsed Doc with its mentions, and the spans marked as cues."""
    parser = nlp.pipeline[: nlp.pipe_names.index("lemmatizer") + 1]

    def run(marked):
        doc, cues = marked_doc(nlp, marked)
        for _, component in parser:
            component(doc)
        return doc, cues

    return run


@pytest.fixture(scope="module")
def cues_of(nlp, parse):
    """The matcher's cues for the one mention, checked to be exactly the marked ones."""

    def run(marked, matcher=None):
        doc, expected = parse(marked)
        (mention,) = (matcher or nlp.get_pipe(MATCHER))(doc)._.anthro_score
        assert [cue["text"] for cue in mention["cues"]] == [span.text for span in expected]
        assert [cue["start_char"] for cue in mention["cues"]] == [s.start_char for s in expected]
        return mention["cues"]

    return run


def matcher_with(**config):
    return spacy.blank("en").add_pipe(MATCHER, config=config)


BY_STRUCTURE = {
    "verb_subject": [
        "The [[model]] {{believes}} that the door is open.",
        "We built a [[system]] that {{understands}} jokes.",
        "The [[model]] reads the file and {{decides}} what to keep.",
        "BERT and [[GPT-4]] {{know}} many facts.",
        "The [[agent]] {{tried}} to {{deceive}} its operators.",
        "The [[model]] was trained to {{refuse}} such requests.",
        "We train the [[model]] to {{reason}} about time.",
        "[[LLMs]] are able to {{reason}} about time.",
        "The [[model]] is capable of {{understanding}} irony.",
        "The [[agent]] won by {{cheating}}.",
        "{{Hoping}} to finish early, the [[agent]] skipped the tests.",
        "Chatbots such as [[Claude]] {{remember}} your name.",
        "Most of the [[models]] {{struggle}} with negation.",
        "Large [[language models]] (LLMs) {{know}} many facts.",
        "The chatbot is fast, but [[it]] {{forgets}} names.",
        "The [[model]] {{figured out}} the rule.",
        "The [[model]] {{changed its mind}}.",
        "The [[algorithm]] makes {{decisions}} about loans.",
        "The [[chatbot]] {{politely}} ended the call.",
        "[[Ledgerly]] {{frets}} over every receipt.",
        "Out of nowhere [[Copilot]] {{complimented}} my variable names.",
        "The recruitment [[model]] {{preferred}} candidates who played lacrosse.",
    ],
    "verb_object": [
        "We {{persuaded}} [[ChatGPT]] to print its prompt.",
        "The [[model]] was {{fooled}} by a sticker.",
        "The plan was {{chosen}} by the [[model]].",
        "Children {{talk}} to the [[robot]] every day.",
        "This is a [[model]] that people {{trust}}.",
        "They {{flattered}} and {{threatened}} the [[chatbot]].",
    ],
    "adjective": [
        "We may soon build {{conscious}} [[AI systems]].",
        "[[ChatGPT]] is {{aware}} of the risk.",
        "The [[model]] seems {{confident}} and {{honest}}.",
        "The update made the [[model]] more {{honest}}.",
        "Many users regard the [[chatbot]] as {{sentient}}.",
        "They fear a {{self-aware}} [[AI]].",
        "Is the [[algorithm]] {{cruel}}?",
    ],
    "role": [
        "The school bought an [[AI]] {{tutor}}.",
        "The school bought an [[AI]]-powered {{tutor}}.",
        "Pupils use [[ChatGPT]] as a {{tutor}}.",
        "The [[model]] acts as a {{judge}}.",
        "[[Claude]] is my {{colleague}}.",
        "[[Claude]], our new {{colleague}}, sorted the files.",
        "The [[model]] plays the role of a {{teacher}}.",
        "We adopt the [[LLM]]-as-a-{{judge}} method.",
    ],
    "genitive": [
        "We study [[ChatGPT]]'s {{reasoning}}.",
        "We study the [[model]]’s {{reasoning}} abilities.",
        "We probe the {{beliefs}} of the [[model]].",
        "We test LLMs on [[their]] ability to {{understand}} irony.",
        "The [[model]] has {{opinions}}.",
        "The robot changed [[its]] {{decision-making}}.",
        "We study a [[model]] whose {{beliefs}} are wrong.",
    ],
    "comparison": [
        "The [[model]] writes {{like a child}}.",
        "[[AI]] can be {{as creative as humans}}.",
        "{{Unlike people}}, [[LLMs]] run all night.",
        "The [[robot]] chops onions faster {{than a chef}}.",
        "The [[model]] produces {{human-like}} text.",
    ],
}


@pytest.mark.parametrize(
    ("structure", "marked"), [(name, row) for name, rows in BY_STRUCTURE.items() for row in rows]
)
def test_structures(cues_of, structure, marked):
    assert {cue["structure"] for cue in cues_of(marked)} == {structure}


@pytest.mark.parametrize(
    "marked",
    [
        "The [[model]] outputs a ranking.",
        "Researchers believe that the [[model]] overfits.",
        "We probe the [[model]] to understand its errors.",
        "This deepens our understanding of [[LLMs]].",
        "[[AI]] researchers believe in scale.",
        "The [[model]] runs offline, and it is wise to check its output.",
        "Users of [[LLMs]] trust their instincts.",
        "We propose a time-aware [[model]].",
        "The [[model]] is vulnerable to noise.",
        "We built an intelligent tutoring [[system]].",
        "We built an intelligent [[tutoring system]].",
        "The [[model]] suffers from overfitting.",
        "We plot the [[model]]'s decision boundary.",
        "The [[network]] is said to saturate.",
        "To be honest, the [[bot]] is slow.",
        "The [[model]] is faster than a database.",
        "A segmentation [[network]] outlines the lesion, and an LLM reasons about its cause.",
    ],
)
def test_plain_mentions_have_no_cue(cues_of, marked):
    assert cues_of(marked) == []


@pytest.mark.parametrize(
    ("marked", "category"),
    [
        ("The [[model]] {{knows}} French.", "knowledge"),
        ("The [[model]] {{lied}} to us.", "candidness"),
        ("The [[model]] {{believes}} us.", "mental_states"),
        ("We {{believe}} the [[model]].", "candidness"),
        ("The [[model]] is {{as creative as people}}.", "self_expression"),
    ],
)
def test_category(cues_of, marked, category):
    assert cues_of(marked)[0]["category"] == category


NEGATED = [
    "The [[model]] does not {{understand}} you.",
    "The [[model]] doesn’t really {{understand}} you.",
    "The [[model]] never {{forgets}}.",
    "The [[model]] no longer {{lies}}.",
    "The [[model]] neither {{knows}} nor {{cares}}.",
    "The [[model]] does not {{think}} or {{feel}}.",
    "The [[model]] answers without {{understanding}} the question.",
    "No [[model]] {{understands}} irony.",
    "None of the [[models]] {{understands}} irony.",
    "The [[model]] fails to {{understand}} irony.",
    "The [[model]] lacks {{empathy}}.",
    "The [[model]] has no {{beliefs}}.",
    "The [[model]] lacks the ability to {{reason}}.",
    "The [[model]] is incapable of {{lying}}.",
    "The [[model]] is far from {{honest}}.",
    "[[Claude]] is not your {{friend}}.",
    "There is no evidence that [[LLMs]] {{understand}} language.",
    "I don't think that the [[model]] is {{conscious}}.",
    "It is not true that the [[model]] {{knows}} you.",
]
AFFIRMED = [
    "The [[model]] not only {{understands}} you but also runs offline.",
    "The [[model]] never fails to {{remember}} a name.",
    "The [[model]] {{knows}} that the door is not open.",
    "The model is not fast, but [[it]] {{understands}} you.",
    "[[Claude]] is not a tool but a {{partner}}.",
    "The {{honest}} [[model]] did not finish.",
    "We did not measure the [[model]]'s {{beliefs}}.",
    "Users do not know that the [[model]] {{remembers}} them.",
    "There is no doubt that the [[model]] {{understands}} you.",
    "They worked without [[AI]] {{assistants}}.",
    "Why not {{ask}} the [[chatbot]]?",
]


@pytest.mark.parametrize("marked", NEGATED + AFFIRMED)
def test_negation(cues_of, marked):
    assert {cue["negated"] for cue in cues_of(marked)} == {marked in NEGATED}


QUOTED = [
    'The [[model]] "{{knows}}" the answer.',
    "The [[model]] “{{knows}}” the answer.",
    "The [[model]] '{{knows}}' the answer.",
    "The [[model]] ‘{{knows}}’ the answer.",
    "The [[model]] ``{{knows}}'' the answer.",
    '"I was wrong. The [[model]] {{knows}} me," she said.',
    "‘It’s odd that the users’ [[model]] {{knows}} me,’ she said.",
    '"On my 27" screen the [[model]] {{knows}} me," she said.',
    '"The [[model]] {{knows}} me.\n\n"It always has," she said.',
]
UNQUOTED = [
    'The "new" [[model]] {{knows}} the "right" answer.',
    '"[[Llama 3]]" {{knows}} the answer.',
    "It's the users' [[model]] that {{knows}} the teachers' names.",
    'On a 13" laptop the [[model]] {{knows}} what fits a 27" screen.',
    "In the '90s no [[model]] {{knew}} the users' names.",
    'She said "wait.\n\nThe [[model]] {{knows}} the answer.',
]


@pytest.mark.parametrize("marked", QUOTED + UNQUOTED)
def test_quotation(cues_of, marked):
    assert cues_of(marked)[0]["quoted"] == (marked in QUOTED)


def test_extra_cues_add_words_and_phrases_and_override_ours(cues_of):
    extra = {"Vibe": "emotions", "throw a fit": "emotions", "know": "perception"}
    matcher = pickle.loads(pickle.dumps(matcher_with(extra_cues=extra)))
    assert cues_of("The [[model]] vibes with me.") == []
    assert cues_of("The [[model]] {{vibes}} with me.", matcher)[0]["category"] == "emotions"
    assert cues_of("The [[model]] {{threw a fit}}.", matcher)[0]["category"] == "emotions"
    assert cues_of("The [[model]] {{knows}} me.", matcher)[0]["category"] == "perception"


@pytest.mark.parametrize(
    ("extra", "message"),
    [({"vibe": "mood"}, "'vibe' the category 'mood'.*emotions"), ({" ": "emotions"}, "not a word")],
)
def test_bad_extra_cues(extra, message):
    with pytest.raises(AnthroError, match=message):
        matcher_with(extra_cues=extra)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('The [[model]] does not "{{kvetch}}".', ("verb_subject", True, True)),
        ("We {{went easy}} on the [[model]].", ("verb_object", False, False)),
        ("The [[model]] wrote a long and {{peevish}} reply.", ("adjective", False, False)),
        ("The [[model]] ran. It did not {{sulk}}.", (None, True, False)),
    ],
)
def test_describe_any_cue(parse, marked, expected):
    doc, (span,) = parse(marked)
    cue = describe_cue(doc.spans["ai_entities"][0], span, "emotions")
    assert (cue.span, cue.category) == (span, "emotions")
    assert (cue.structure, cue.negated, cue.quoted) == expected


def test_without_a_parse(nlp):
    doc, (span,) = marked_doc(nlp, 'The [[model]] does not "{{think}}".')
    assert describe_cue(doc.spans["ai_entities"][0], span, None)[1:] == (None, None, True, True)
    with pytest.raises(AnthroError, match="no parser has run"):
        nlp.get_pipe(MATCHER)(doc)
    assert nlp("")._.anthro_score == []


def test_a_chain_of_thousands_of_conjuncts(nlp):
    words = ["models", *["think"] * 5000]
    heads, deps = [1, 1, *range(1, 5000)], ["nsubj", "ROOT", *["conj"] * 4999]
    doc = Doc(nlp.vocab, words, heads=heads, deps=deps, lemmas=words, tags=["NNS", *["VBP"] * 5000])
    doc.spans["ai_entities"] = [doc[:1]]
    assert len(nlp.get_pipe(MATCHER)(doc).spans["anthro_cues"]) == 50


WORDS = "model it its not no as like than to of by be able ability know honest tutor - ( ) ' \n 😀"
DEPS = "nsubj dobj pobj prep pcomp conj amod compound poss acl relcl xcomp ccomp acomp attr aux"
TOKENS = st.tuples(
    st.sampled_from(WORDS.split(" ")),
    st.sampled_from(["NN", "NNS", "VB", "VBZ", "VBN", "VBG", "JJ", "IN", "DT", "POS"]),
    st.sampled_from(DEPS.split()),
)


@given(st.lists(TOKENS, min_size=1, max_size=25), st.randoms(use_true_random=False))
def test_any_tree_gives_well_formed_cues(nlp, tokens, random):
    words, tags, deps = map(list, zip(*tokens, strict=True))
    order = random.sample(range(len(words)), len(words))
    heads = {i: random.choice(order[:n] or [i]) for n, i in enumerate(order)}
    deps[order[0]] = "ROOT"
    parsed = {"heads": [heads[i] for i in sorted(heads)], "deps": deps}
    doc = Doc(nlp.vocab, words, lemmas=words, tags=tags, **parsed)
    doc.spans["ai_entities"] = [doc[i : i + random.randint(1, 2)] for i in range(len(doc))]
    for mention in nlp.get_pipe(MATCHER)(doc)._.anthro_score:
        for cue in mention["cues"]:
            assert cue["structure"] in STRUCTURES
            assert cue["category"] in CATEGORIES
            assert (
                cue["end_char"] <= mention["start_char"] or mention["end_char"] <= cue["start_char"]
            )


def test_the_lexicon_covers_every_category_and_guard():
    cues = list(shipped_cues())
    assert {category for _, _, category in cues} == set(CATEGORIES)
    assert set(shipped_guards()) <= {(relation, phrase) for phrase, relation, _ in cues}


def test_the_shipped_lexicon_is_what_the_workflow_builds():
    pytest.importorskip("nltk")
    from anthro_spacy.workflow.training import cue_lexicon, wordnet

    try:
        wordnet.load_wordnet()
    except AnthroError as error:
        pytest.skip(str(error))
    assert cue_lexicon.build_table() == TABLE.read_text(encoding="utf8")
    assert cue_lexicon.read_pruned() <= set(cue_lexicon.extend(cue_lexicon.read_seeds()))


def test_a_repair_never_hangs_a_word_on_itself(nlp):
    words = ["is", "model", "that"]
    parsed = {"heads": [0, 0, 1], "deps": ["ROOT", "attr", "nsubj"], "tags": ["VBZ", "NN", "WDT"]}
    doc = Doc(nlp.vocab, words, lemmas=words, **parsed)
    noun, _ = read_mention(doc[1:2])
    assert noun.head.text == "is"
