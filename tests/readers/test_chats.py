import json

import pytest

from anthro_spacy.errors import AnthroError

TURNS = [("user", "Are you awake?"), ("assistant", "I run all night."), ("user", "Good.\nThanks.")]
ASK, REPLY, THANKS = (text for _, text in TURNS)


def node(parent, role, content, **extra):
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **extra}}


def parts(*items):
    return {"content_type": "multimodal_text", "parts": list(items)}


def typed(role, *items):
    return {"role": role, "parts": [{"type": kind, "content": text} for kind, text in items]}


def link(name, parent, sender, text):
    parent = parent or "00000000-0000-4000-8000-000000000000"
    return {"uuid": name, "parent_message_uuid": parent, "sender": sender, "text": text}


TYPED = [
    typed("system", ("text", "Be brief.")),
    typed("user", ("text", ASK)),
    typed("assistant", ("tool_call", "clock")),
    typed("tool", ("tool_call_response", "3 am")),
    typed("assistant", ("reasoning", "Hmm."), ("text", REPLY)),
    typed("user", ("text", THANKS)),
]
ITEMS = [
    {"role": "user", "content": [{"type": "input_text", "text": ASK}]},
    {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}]},
    {"type": "function_call", "name": "clock", "arguments": "{}"},
    {"type": "function_call_output", "output": "3 am"},
    {"type": "web_search_call", "status": "completed"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": REPLY}]},
    {"role": "user", "content": THANKS},
]
EVENTS = [
    {"event": "action", "name": "action_listen"},
    {"event": "user", "text": "/session_start"},
    {"event": "user", "text": ASK},
    {"event": "slot", "name": "mood", "value": "a very long night indeed"},
    {"event": "bot", "text": None, "data": {"image": "x"}},
    {"event": "bot", "text": REPLY},
    {"event": "user", "text": THANKS},
]
HIDDEN = {"is_visually_hidden_from_conversation": True}
LOGS = {
    "claude tree": {
        "uuid": "c1",
        "chat_messages": [
            link("a", None, "human", "An abandoned start."),
            link("b", None, "human", ASK),
            link("c", "b", "assistant", "A retried reply."),
            link("d", "b", "assistant", REPLY),
            link("e", "d", "human", "An abandoned edit."),
            link("f", "d", "human", THANKS),
        ],
    },
    "typed parts": {"id": "c1", "messages": TYPED},
    "span": {
        "attributes": {
            "gen_ai.conversation.id": "c1",
            "gen_ai.input.messages": json.dumps(TYPED[:4]),
            "gen_ai.output.messages": json.dumps(TYPED[4:]),
        }
    },
    "responses": {"id": "c1", "input": ITEMS[:1], "output": ITEMS[1:]},
    "responses as messages": {"id": "c1", "messages": ITEMS},
    "rasa": {"sender_id": "c1", "latest_message": {"text": THANKS}, "events": EVENTS},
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


TAVERN = [
    {"user_name": "Claude", "character_name": "Luna", "chat_metadata": {}},
    {"name": "Claude", "is_user": True, "mes": ASK},
    {"name": "System", "is_user": False, "is_system": True, "mes": "Saved."},
    {"name": "Luna", "is_user": False, "mes": REPLY, "swipes": ["No.", REPLY]},
    {"name": "Claude", "is_user": True, "mes": THANKS},
]


@pytest.mark.parametrize("rows", [TYPED, ITEMS, [{"sender_id": "s", **e} for e in EVENTS], TAVERN])
@pytest.mark.parametrize("as_lines", [True, False])
def test_logs_of_one_message_a_row(read, rows, as_lines):
    result = read("\n".join(map(json.dumps, rows)) if as_lines else json.dumps(rows))
    assert (result.turns, result.problems) == (TURNS, [])
    assert len({record.conversation for record in result.records}) == 1


def test_spans_that_repeat_the_history_give_each_turn_once(read):
    def span(**attributes):
        pairs = [{"key": f"gen_ai.{k}.messages", "value": {"stringValue": json.dumps(v)}}
                 for k, v in attributes.items()]  # fmt: skip
        return {"traceId": "t", "spanId": "s", "attributes": pairs}

    spans = [span(), span(input=TYPED[:2], output=TYPED[4:5]), span(input=TYPED)]
    result = read(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}))
    assert (result.turns, result.problems) == (TURNS, [])
    assert [record.id for record in result.records] == ["t:1", "t:2", "t:3"]


def test_claudes_current_leaf_wins_over_the_newest(read):
    log = {**LOGS["claude tree"], "current_leaf_message_uuid": "c"}
    assert read(json.dumps([log])).texts == [ASK, "A retried reply."]


def test_conversations_with_one_hash_stay_apart(read):
    row = {"conversation_hash": "h", "conversation": [{"role": "user", "content": "hi"}]}
    assert [r.conversation for r in read(json.dumps([row] * 3)).records] == ["h", "h#2", "h#3"]


def log_of(layout, user, bot):
    turns = [(user, ASK), (bot, REPLY), (user, THANKS)]
    if layout == "nested":
        return json.dumps({"messages": [{"speaker": who, "text": text} for who, text in turns]})
    about = {"conversation_id": "c"} if layout == "flat" else {}
    return json.dumps([{**about, "speaker": who, "text": text} for who, text in turns])


@pytest.mark.parametrize("layout", ["nested", "flat", "no conversation column"])
@pytest.mark.parametrize("user", ["Maria", "Claude", "Mr Talbot", "Ai", "Chandler Bing"])
def test_the_bot_is_never_guessed_from_a_name(read, layout, user):
    log = log_of(layout, user, "Luna")
    for wrong in [(), ("Nova",)]:
        with pytest.raises(AnthroError, match=f"Speakers: {user}, Luna. Name it with --bot NAME"):
            read(log, as_chat=True, bots=wrong)
    assert read(log, bots="luna").turns == TURNS


@pytest.mark.parametrize("layout", ["nested", "flat"])
@pytest.mark.parametrize(("user", "bot"), [("Claude", "assistant"), ("user", "Claude")])
def test_a_name_takes_the_side_that_is_left(read, layout, user, bot):
    assert read(log_of(layout, user, bot)).turns == TURNS


def test_a_second_bot_late_in_a_log_is_not_taken_for_a_user(read):
    start = "".join(f"{n},Ann,Hi\n{n},Luna,Hello\n" for n in range(80))
    with pytest.raises(AnthroError, match="Speakers: Tom, Nova"):
        read(f"chat_id,speaker,text\n{start}x,Tom,Hi\nx,Nova,Hello\n", bots=["Luna"])


def test_speeches_need_no_bot(read):
    assert read("speaker,text\nAsh,It helps.\nElm,It harms.\n").turns == [
        (None, "It helps."),
        (None, "It harms."),
    ]


def test_a_name_beside_each_side_in_turn_is_not_guessed(read):
    with pytest.raises(AnthroError, match="--bot NAME"):
        read("chat_id,speaker,text\n1,user,Hi\n1,Luna,Hello\n2,Ann,Hi\n2,bot,Hello\n")


def test_a_list_of_users_messages_needs_no_bot(read):
    assert len(read("name,text\nAsh,Hi\nElm,Hello\nOak,Bye\n", as_chat=True).records) == 3
    log = "name,text\nAsh,Hi\nElm,Hello\n"
    assert read(log, as_chat=True, conversation_column="name").turns == [
        ("user", "Hi"),
        ("user", "Hello"),
    ]


@pytest.mark.parametrize(
    "log",
    [
        "chat_id,speaker,text\n1,system,Joined\n1,Maria,Hi\n1,Luna,Hello\n",
        "chat_id,character,message\n1,Maria,Hi\n1,Luna,Hello\n",
        "user,message\nMaria,Hi\nLuna,Hello\n",
        "Maria: Hi\nLuna: Hello\n",
        "[12:03] Maria: Hi\n[12:04] Luna: Hello\n",
    ],
)
def test_two_names_need_the_bot_named_in_any_layout(read, log):
    with pytest.raises(AnthroError, match="Speakers: Maria, Luna"):
        read(log, as_chat=True)
    assert read(log, bots="Luna").turns[-2:] == [("user", "Hi"), ("assistant", "Hello")]


def test_a_transcript_in_plain_text(read):
    log = "# Monday\n\n**User:** Hi\n\n**Assistant:** Hello.\nNote: I nap.\n\n**User:** Bye\n"
    assert read(log, "a.md", as_chat=True).turns == [
        ("user", "Hi"),
        ("assistant", "Hello.\nNote: I nap."),
        ("user", "Bye"),
    ]
    assert {record.role for record in read(log, "a.md").records} == {None}


def test_a_sillytavern_header_may_have_more_keys(read):
    result = read(
        '{"user_name": "U", "character_name": "L", "chat_metadata": {}, "version": 2}\n'
        '{"name": "L", "is_user": false, "mes": "Hello"}\n'
    )
    assert (result.turns, result.problems) == ([("assistant", "Hello")], [])


def test_wildchat_with_one_turn_a_row_keeps_users_apart(read):
    rows = "".join(f"h,{user},user,hi\nh,,assistant,Hello\n" for user in "ab")
    records = read(f"conversation_hash,hashed_ip,role,content\n{rows}").records
    assert [record.conversation for record in records] == ["h", "h", "h#2", "h#2"]
