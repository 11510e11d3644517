"""VADER's shares of negative, positive and neutral words, in time linear in the text."""

from functools import cache
from types import SimpleNamespace
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

# VADER reads three words back from a word and two ahead.
_BEHIND, _AHEAD = 3, 2
_EXACT_WORDS = 1000


class _LinearVader(SentimentIntensityAnalyzer):
    def sentiment_valence(
        self, valence: float, sentitext: Any, item: str, i: int, sentiments: list[float]
    ) -> list[float]:
        """VADER copies all the words several times for each one it knows. Show it only a few."""
        if item.lower() not in self.lexicon:
            sentiments.append(valence)
            return sentiments
        start = max(i - _BEHIND, 0)
        window = SimpleNamespace(
            words_and_emoticons=sentitext.words_and_emoticons[start : i + _AHEAD + 1],
            is_cap_diff=sentitext.is_cap_diff,
        )
        return super().sentiment_valence(valence, window, item, i - start, sentiments)

    def _but_check(self, words: list[str], sentiments: list[float]) -> list[float]:
        """VADER's rule for "but" searches the list for each value. Long texts go by position."""
        if len(words) <= _EXACT_WORDS:
            return super()._but_check(words, sentiments)
        but = next((i for i, word in enumerate(words) if word.lower() == "but"), None)
        if but is None:
            return sentiments
        return [value * (0.5 if i < but else 1.5) for i, value in enumerate(sentiments)]


@cache
def _analyzer() -> _LinearVader:
    return _LinearVader()


def sentiment_shares(text: str) -> dict[str, float]:
    scores = _analyzer().polarity_scores(text)
    return {name: float(scores[name]) for name in ("neg", "pos", "neu")}
