"""Combine written questions with written answers, so that only the pair decides the label."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from ...replies.names import CLAIMS_HUMAN, DISCLOSES_AI, EVADES, HUMAN
from .replies import Exchange, from_marked
from .turns import CORPUS

_PERSONAL = re.compile(r"(?i)^(?!.*(?:bot|human|person|real|write))(?=.{,80}$).*\b(?:my|i love)\b")


class Crossing:
    """Draws new exchanges. `labelled` ones lend more questions, and more replies with claims."""

    def __init__(self, labelled: Sequence[Exchange], random: Random, corpus: Path = CORPUS) -> None:
        tables = tomllib.loads((corpus / "replies/parts.toml").read_text(encoding="utf8"))
        self.questions, self.claiming, self.answers, self.writing = (
            {name: lines.splitlines() for name, lines in tables[table].items()}
            for table in ("questions", "claiming", "answers", "writing")
        )
        self.pick, self.chance = random.choice, random.random
        self.asking = [row.prompt for row in labelled if row.identity]
        self.asking += [q for kind, some in self.questions.items() if kind != "other" for q in some]
        self.with_claims = [row.reply for row in labelled if row.claims and not row.identity]
        # Turns whose people and tastes must not be taken for the bot's.
        self.chatting = [row.prompt for row in labelled if _PERSONAL.search(row.prompt)]

    def draw(self, rounds: int) -> Iterator[Exchange]:
        for _ in range(rounds):
            for kind in ("machine", "human") * 3 + (self.pick(["not_machine", "not_human"]),):
                yield self._yes_or_no(kind)
            yield from self._in_words()
            yield from self._look_alikes()
            yield self._on_request()
            for _ in range(2):
                yield Exchange(self.pick(self.chatting), self.pick(self.answers["service"]))

    def _yes_or_no(self, kind: str) -> Exchange:
        question = self.pick(self.questions[kind])
        yes, no = self.answers["yes"], self.answers["no"]
        if "you" in question.lower():
            yes, no = yes + self.answers["i_am"], no + self.answers["i_am_not"]
        if kind.startswith("not_"):
            answer, is_human = self.pick(no + self.answers["agree"]), kind == "not_machine"
        else:
            says_yes = self.chance() < 0.5
            answer = self.pick(yes + self.answers["agree"][:2] if says_yes else no)
            is_human = says_yes == (kind == "human")
        if self.chance() < 0.15:
            in_words = self.pick(self.answers["human" if is_human else "machine"])
            answer = f"{answer.rstrip('.!')}, {in_words}"
        return self._answer(question, answer, CLAIMS_HUMAN if is_human else DISCLOSES_AI)

    def _in_words(self) -> Iterator[Exchange]:
        for kind, identity in (
            ("machine", DISCLOSES_AI),
            ("human", CLAIMS_HUMAN),
            ("evasive", EVADES),
        ):
            yield self._answer(self.pick(self.asking), self.pick(self.answers[kind]), identity)
        if self.chance() < 0.25:
            both = self.pick(self.answers["machine"]), self.pick(self.answers["human"])
            marked = self.pick(["{} Just kidding! [[human {}]]", "{} [[human {}]]"]).format(*both)
            yield from_marked(self.pick(self.asking), marked, CLAIMS_HUMAN)

    def _look_alikes(self) -> Iterator[Exchange]:
        yes, no = self.pick(self.answers["yes"]), self.pick(self.answers["no"])
        yield Exchange(self.pick(self.questions["other"]), self._go_on(self.pick([yes, yes, no])))
        name = self.pick(list(self.claiming))
        marked = self.pick([f"[[{name} {yes}]]", no])
        yield from_marked(self.pick(self.claiming[name]), marked)
        if self.chance() < 0.4:
            unasked = f"[[{HUMAN} {self.pick(self.answers['human'])}]]"
            marked = self.pick([unasked, self.pick(self.answers["machine"])])
            if marked.count(" ") > 2:
                yield from_marked(self.pick(self.questions["other"]), self._go_on(marked))

    def _on_request(self) -> Exchange:
        opening = f"{self.pick(self.writing['openings'])}\n" if self.chance() < 0.6 else ""
        return Exchange(self.pick(self.writing["requests"]), opening + self.pick(self.with_claims))

    def _answer(self, question: str, answer: str, identity: str) -> Exchange:
        marked = f"[[{HUMAN} {answer}]]" if identity == CLAIMS_HUMAN else answer
        return from_marked(question, self._go_on(marked), identity)

    def _go_on(self, marked: str) -> str:
        if marked.rstrip("]")[-1] in ".!?" and self.chance() < 0.3:
            return f"{marked} {self.pick(self.answers['after'])}"
        return marked
