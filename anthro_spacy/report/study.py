"""Count a corpus, with the audit of it if there is one."""

from collections.abc import Callable, Sequence

from ..errors import AnthroError
from ..runs.tasks import MENTIONS, REPLIES, TEXTS, TURNS
from .analysis import Analysis
from .audit import Audit
from .audit_units import trained_texts
from .both_sides import ConversationTally
from .chats import TurnTally
from .corpus import Corpus, Scoring, nothing_in
from .examples import Passages
from .grouping import columns_named
from .tally import Tally
from .writing import MentionTally, TextTally

# Beyond so many values of a column the rarest are pooled: in the table of rates, and elsewhere.
TABLE_GROUPS, PAGE_GROUPS = 200, 20
_TALLIES: dict[object, type[Tally]] = {
    MENTIONS: MentionTally,
    TEXTS: TextTally,
    TURNS: ConversationTally,
    REPLIES: ConversationTally,
}


class Study:
    """Making one checks all that can be checked before the long work, which `count` does."""

    def __init__(
        self,
        corpus: Corpus,
        by: Sequence[str],
        audits: Sequence[str],
        passages: Passages | None,
        warn: Callable[[str], None],
    ) -> None:
        self.corpus = corpus
        counter = TurnTally if corpus.lacks_replies else _TALLIES[corpus.task]
        self.tally = counter(columns_named(by), passages)
        for column in self.tally.columns:
            if column.wanted not in self.tally.item_columns:
                corpus.check(column, self.tally.item_columns)
        self.audit = Audit(audits, trained_texts(corpus), warn) if audits else None

    def count(self, scoring: Scoring) -> None:
        for about, rows in self.corpus.tabulated(scoring):
            self.tally.add(about, rows)
            if self.audit:
                self.audit.add(about, rows)
        if not len(self.tally):
            raise nothing_in(self.corpus.counts)
        for column in self.tally.columns:
            if column.wanted not in self.tally.item_columns and not column.values():
                raise AnthroError(f"No record has a value in a column named '{column.name}'.")
        if self.audit:
            self.audit.check()

    def analysis(self, limit: int) -> Analysis:
        return Analysis(self.tally, self.tally.groupings(limit), self.audit)
