import pytest

from anthro_spacy import AnthroError

WESTERN = "The model’s naïve “belief” – a café."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WESTERN, "mac_roman"),
        ("The Müller model visits cafés.", "cp850"),
        ("The model reads Достоевский.", "cp1251"),
        ("The model reads ユーザーの気持ち well.", "shift_jis"),
        ("The model reads 北京大学 well.", "gbk"),
    ],
)
def test_another_code_page_is_not_garbled_in_silence(read, text, encoding):
    with pytest.raises(AnthroError, match=r"not UTF-8.*--encoding"):
        read(text.encode(encoding), "a.txt")
    assert read(text.encode(encoding), "a.txt", encoding=encoding).texts == [text]


@pytest.mark.parametrize(
    "text", [WESTERN, "Größe, ação, Þórður, ÉCOLE, 5 µm, 20°C, £3, MATLAB®, “…”, Ångström, m²."]
)
def test_windows_text_draws_no_doubt(read, text):
    result = read(text.encode("cp1252"), "a.txt")
    assert (result.texts, result.problems) == ([text], [])


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_stray_byte_costs_one_character_and_is_placed(read, name):
    result = read(WESTERN.encode() + b"\n\nIt\x92s late.", name)
    assert result.texts == [WESTERN, "It\ufffds late."]
    assert result.reported == [("note", 3)]


def test_a_byte_that_windows_lacks_is_no_reason_to_refuse(read):
    result = read(b"The model thinks. \x81", "a.txt")
    assert (result.texts, result.reported) == (["The model thinks. \ufffd"], [("note", 1)])
