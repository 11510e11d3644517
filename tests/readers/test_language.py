import pytest

from anthro_spacy.readers import records_from_rows

GERMAN = "Das Modell versteht die Frage nicht und antwortet mit einer Liste."
ENGLISH = "The model does not understand the question, and answers with a list."


def marks(rows):
    return [record.foreign for record in records_from_rows(rows)]


@pytest.mark.parametrize(
    "text",
    ["ok", "👍👍👍", "BERT-large F1 92.3; SQuAD v2 dev set",
     "Hotels Los Angeles, Las Vegas, La Paz",
     "α = 0.5, β = 0.9", "Translate 我今天很高兴见到你们大家 to English for me, please",
     "en de es zh corpora", "de la Cruz, van der Berg, von Humboldt", "u r so dum lol wat r u doin",
     "Claude enjoys café au lait.", "Claude says je ne sais quoi.",
     "ChatGPT loves Достоевский, Толстой, Чехов.", "ChatGPT thinks 北京大学 beats 清华大学.",
     f'The model translated "{GERMAN}" wrongly.',
     "Claude believes Müller, Schröder, Größmann und Żółć.",
     "ChatGPT understands Nguyễn Văn Đức, José María de la Peña, François Lefèvre, Jürgen Groß.",
     r"GPT-4 knows $\sum_{i} \alpha_i x_i \leq \beta$, ∀ε ∃δ: λ(θ) ≈ μ σ² log p(x|z)",
     "Gemini recognises Escherichia coli, Staphylococcus aureus, Candida albicans in vitro."],
)  # fmt: skip
def test_english(text):
    assert marks([text]) == [False]


@pytest.mark.parametrize(
    "text",
    [GERMAN, "Le modèle comprend les questions et il répond dans la langue de son choix.",
     "El modelo entiende las preguntas y responde con una lista.", "ChatGPT versteht die Nutzer.",
     "Das Large Language Model ChatGPT versteht Deep Learning "
     "und Natural Language Processing nicht.",
     "Het model is in staat om de vragen van gebruikers te begrijpen.",
     "Model rozumie pytania użytkowników i odpowiada.", "Modellen forstår at vi er glade for den.",
     "Модель понимает вопросы пользователя.", "这个模型能够理解用户的问题。",
     "ChatGPTはユーザーの気持ちを理解します。", "मॉडल उपयोगकर्ता के प्रश्नों को समझता है।"],
)  # fmt: skip
def test_foreign(text):
    assert marks([ENGLISH, text, "ok"]) == [False, True, False]


def chat(*turns):
    return marks([{"chat_id": chat, "role": role, "text": text} for chat, role, text in turns])


def test_short_turns_go_by_their_conversation():
    assert chat(
        (1, "user", "ok"), (2, "user", "Danke schön!"), (1, "user", GERMAN), (2, "user", ENGLISH),
        (2, "user", GERMAN), (2, "user", ENGLISH), (1, "user", "Thanks"),
    ) == [True, False, True, False, True, False, True]  # fmt: skip


def test_a_conversation_of_short_turns_is_judged_whole():
    turns = ["Hallo", "Wie geht es dir?", "Bist du müde?", "Danke"]
    assert chat(*((1, "user", text) for text in turns)) == [True] * 4


def test_a_user_who_asks_for_german_writes_english():
    turns = [("user", "Write to my aunt, please"), ("bot", GERMAN * 5), ("user", "ok")]
    assert chat(*((1, *turn) for turn in turns)) == [False, True, False]


def test_a_heading_goes_by_its_document(read):
    for body, foreign in [(GERMAN, True), (ENGLISH, False)]:
        records = read(f"# Ergebnisse\n\n{body}\n", "a.md").records
        assert [record.foreign for record in records] == [foreign] * 2
