import json

import pytest

TURNS = [("user", "Are you awake?"), ("assistant", "I run all night."), ("user", "Good.\nThanks.")]
ASK, REPLY, THANKS = (text for _, text in TURNS)


def node(parent, role, content, **extra):
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **extra}}


def parts(*items):
    return {"content_type": "multimodal_text", "parts": list(items)}


HIDDEN = {"is_visually_hidden_from_conversation": True}
LOGS = {
    "chatgpt": {
        "conversation_id": "c1",
        "current_node": "f",
        "mapping": {
            "root": {"parent": None, "message": None},
            "a": node("root", "user", parts("Be brief."), metadata=HIDDEN),
            "b": node("a", "user", parts({"content_type": "audio_transcription", "text": ASK})),
            "c": node("b", "assistant", parts("search(x)"), recipient="browser"),
            "d": node("c", "tool", parts("Results.")),
            "e": node("d", "assistant", parts(REPLY)),
            "f": node("e", "user", parts({"content_type": "image_asset_pointer"}, THANKS)),
            "g": node("e", "user", parts("An abandoned edit.")),
        },
    },
    "claude": {
        "uuid": "c1",
        "chat_messages": [
            {"sender": "human", "text": ASK, "content": []},
            {
                "sender": "assistant",
                "text": "Hmm. " + REPLY,
                "content": [
                    {"type": "thinking", "thinking": "Hmm."},
                    {"type": "text", "text": REPLY},
                ],
            },
            {"sender": "human", "text": THANKS, "attachments": [{"extracted_content": "File."}]},
        ],
    },
    "openai": {
        "id": "c1",
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": ASK},
            {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
            {"role": "tool", "content": "{}"},
            {"role": "assistant", "content": REPLY},
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": "Good."},
                    {"type": "image_url", "image_url": {"url": "x"}},
                    {"type": "text", "text": "Thanks."},
                ],
            },
        ],
    },
    "sharegpt": {
        "id": "c1",
        "conversations": [
            {"from": "system", "value": "Be brief."},
            {"from": "Human", "value": ASK},
            {"from": "bard", "value": REPLY},
            {"from": "user", "value": THANKS},
        ],
    },
    "wildchat": {
        "conversation_hash": "c1",
        "turn": 2,
        "conversation": [{"role": role, "content": text} for role, text in TURNS],
    },
    "multiwoz": {
        "dialogue_id": "c1",
        "turns": [
            {"speaker": "USER" if role == "user" else "SYSTEM", "utterance": text, "frames": []}
            for role, text in TURNS
        ],
    },
}


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("shape", ["[{}]", "{}\n"])
def test_nested_logs(read, log, shape):
    result = read(shape.format(json.dumps(LOGS[log])))
    assert (result.turns, result.problems) == (TURNS, [])
    assert [(record.id, record.conversation) for record in result.records] == [
        ("c1:1", "c1"),
        ("c1:2", "c1"),
        ("c1:3", "c1"),
    ]


def test_conversations_without_ids_are_told_apart(read):
    line = json.dumps({"messages": [{"role": "user", "content": ASK}]}) + "\n"
    result = read(line + '{"messages": []}\n' + line)
    assert [record.conversation[-7:] for record in result.records] == ["input:1", "input:3"]
    assert result.reported == [("no_text", 2)]


def test_a_loop_of_parents_ends(read):
    mapping = {"a": node("b", "user", parts(ASK)), "b": node("a", "assistant", parts(REPLY))}
    assert read(json.dumps([{"mapping": mapping, "current_node": "b"}])).turns == TURNS[:2]


@pytest.mark.parametrize(
    ("header", "user", "bot"),
    [
        ("conversation_id,role,text", "user", "assistant"),
        ("Session ID,Sender,Message", "Customer", "SupportBot"),
        ("thread,author,body", "human", "AI"),
        ("id,speaker,utterance", "USER", "SYSTEM"),
        ("chat_id,is_bot,content", "false", "true"),
        ("chat_id,role,text", "ｕｓｅｒ", "Assistant "),
        ("chat_id,from,content", "Maud", "bot"),
    ],
)
def test_chat_tables(read, header, user, bot):
    result = read(f'{header}\n1,{user},{ASK}\n2,{bot},{REPLY}\n1,{user},"{THANKS}"\n')
    assert result.turns == TURNS
    assert [record.conversation for record in result.records] == ["1", "2", "1"]


def test_a_third_role_is_reported(read):
    result = read("chat_id,role,text\n1,user,Hi\n1,bot,Hello\n1,umpire,Stop\n1,system,Rules\n")
    assert (result.texts, result.reported) == (["Hi", "Hello"], [("broken", 4)])


def test_a_conversation_without_roles_is_the_users(read):
    assert read('{"conversation_id": "c", "text": "Hi"}').turns == [("user", "Hi")]


def test_a_job_title_is_no_chat_role(read):
    assert read("role,session,text\nnurse,A,It helps.\n").turns == [(None, "It helps.")]
