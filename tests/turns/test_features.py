import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

COLUMNS = (
    "words,sentences,simple_quest,whq,imper_quest,places,sensitive_data,relatives,first_names,"
    "conditional_vb,gratitude,thanksgiving,excuses,greetings,self_references,you_references,"
    "neutral_references,neg,pos,neu"
)
NUMBERS = {"words", "sentences", "neg", "pos", "neu"}


@pytest.fixture(scope="module")
def vader():
    return SentimentIntensityAnalyzer()


def spans(doc, name):
    return [signal["text"] for signal in doc._.humanness["signals"] if signal["name"] == name]


def test_features_are_named_as_humanicas_columns(nlp):
    features = nlp("I don't know. Book it, please!")._.humanness_features
    assert ",".join(features) == COLUMNS
    assert (features["words"], features["sentences"]) == (6, 2)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("simple_quest", "Is the pool heated?", ["Is the pool heated?"]),
        ("whq", "And where does it stop?", ["where"]),
        ("whq", "Can you book it?", ["Can"]),
        ("imper_quest", "OK, now please book a room.", ["book"]),
        ("imper_quest", "That was long. Don't repeat it.", ["Do"]),
        ("places", "A hotel in New York or Kenya", ["hotel", "New York", "Kenya"]),
        ("places", "flights from cambridge to san diego", ["cambridge", "san diego"]),
        ("places", "We are going to Nice.", ["Nice"]),
        ("sensitive_data", "Come at 9:30 on 3 March", ["9:30", "3 March"]),
        ("sensitive_data", "I live at 12 Mill Road.", ["12 Mill Road"]),
        (
            "sensitive_data",
            "Use a.b@example.com or 555-010-1234",
            ["a.b@example.com", "555-010-1234"],
        ),
        ("sensitive_data", "The code is RSSMRA85T10A562S", ["RSSMRA85T10A562S"]),
        ("relatives", "My little brother and our kids came.", ["brother", "kids"]),
        ("first_names", "I asked Rebecca about it.", ["Rebecca"]),
        ("first_names", "my name is bill", ["bill"]),
        ("conditional_vb", "I’d go if I could.", ["’d", "could"]),
        ("gratitude", "Much appreciated.", ["appreciated"]),
        ("thanksgiving", "thx, thank u", ["thx", "thank u"]),
        ("thanksgiving", "Cheers!", ["Cheers"]),
        ("excuses", "Excuse me, one more pls", ["Excuse me", "pls"]),
        ("greetings", "Good morning, and good-bye", ["Good morning", "good-bye"]),
        ("self_references", "I'm by myself", ["I", "myself"]),
        ("you_references", "Thank you for your time", ["you", "your"]),
        ("neutral_references", "It corrects itself.", ["It", "itself"]),
    ],
)
def test_feature_fires_on_its_words(nlp, name, text, expected):
    doc = nlp(text)
    assert spans(doc, name) == expected
    assert doc._.humanness_features[name] == 1


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Could you resend the invoice?", "politeness"),
        ("Could I change my seat?", "politeness"),
        ("I'd really like a refund.", "politeness"),
        ("Would it be possible to pay later?", "politeness"),
        ("The parcel should have arrived.", "style"),
        ("It might be the battery.", "style"),
        ("I could not log in.", "style"),
        ("Why would I pay twice?", "style"),
    ],
)
def test_a_modal_is_politeness_only_in_a_request(nlp, text, kind):
    signals = nlp(text)._.humanness["signals"]
    assert [s["kind"] for s in signals if s["name"] == "conditional_vb"] == [kind]


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ("places first_names", "Of course"),
        ("places first_names", "Nice work"),
        ("places first_names sensitive_data", "May I have 2 more?"),
        ("places first_names", "Will it rain in March? Mark the best date."),
        ("places first_names", "Reading is my hobby."),
        ("places", "I am moving to a new city."),
        ("first_names", "Say it in German."),
        ("imper_quest", "I love you"),
        ("imper_quest", "I need a train"),
        ("imper_quest", "Thank you."),
        ("imper_quest", "Do you deliver?"),
        ("sensitive_data", "Multiply 12 by 3.50 for 5 people"),
        ("relatives", "Kill the child process of a family of models."),
        ("thanksgiving", "It is faster thanks to caching."),
        ("greetings", "Print hello world every morning."),
        ("neutral_references", "Call the IT department."),
        ("simple_quest", "Does the hotel near the river have parking?"),
    ],
)
def test_look_alikes_fire_nothing(nlp, names, text):
    features = nlp(text)._.humanness_features
    assert [name for name in names.split() if features[name]] == []


@pytest.mark.parametrize(
    ("text", "degree"),
    [
        ("", 0),
        ("Close the window.", 0),
        # Command 0, self-reference 0.5, neutral tone 0.
        ("Send me the address.", 0.5 / 3),
        # Question 0.5, self-reference 0.5, you-reference 1, excuse 1, neutral tone 0.
        ("Can you send me the address, please?", 3 / 5),
    ],
)
def test_degree_is_the_mean_weight_of_the_features_present(nlp, text, degree):
    assert nlp(text)._.humanness["degree"] == pytest.approx(degree)


WORDS = (
    "not no never so this very kind of but least at GOOD good bad the bomb to die for nor :) 😍 !"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=25).map(" ".join))
def test_sentiment_equals_vaders(nlp, vader, text):
    features, expected = nlp(text)._.humanness_features, vader.polarity_scores(text)
    assert all(features[name] == expected[name] for name in ("neg", "pos", "neu"))


def test_ten_thousand_emoji(nlp, vader):
    doc = nlp("but " + "😀" * 10_000)
    # Split one by one, they would take the tokenizer a quarter of a minute.
    assert len(doc) == 2
    features = doc._.humanness_features
    assert features["words"] == 1
    assert features["pos"] == pytest.approx(vader.polarity_scores("😀")["pos"], abs=0.06)


CHAT = "are you i love my wife Paris 5 pm thanks ? . , \" : - ' \n write pretend not real"


@given(st.text() | st.lists(st.sampled_from(CHAT.split(" "))).map(" ".join))
def test_any_text_gives_sound_results(nlp, text):
    doc = nlp(text)
    result, features = doc._.humanness, doc._.humanness_features
    for signal in result["signals"]:
        assert text[signal["start_char"] : signal["end_char"]] == signal["text"] != ""
    named = {signal["name"] for signal in result["signals"] if signal["kind"] != "attribution"}
    assert named == {name for name, value in features.items() if value} - NUMBERS
    assert 0 <= result["score"] == doc.cats["HUMANIZED"] <= 1
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [restored] = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert (restored._.humanness, restored._.humanness_features) == (result, features)


def test_a_pipeline_with_no_parser_does_not_crash():
    blank = spacy.blank("en")
    blank.add_pipe("sentencizer")
    blank.add_pipe("humanness_features")
    doc = blank("Rooms (two): book them. Doors (one): lock it. Ask Anna now.")
    assert spans(doc, "first_names") == ["Anna"]
    assert "Ask" in spans(doc, "imper_quest")
