"""Find measuring sentences that the classifier may have seen.

A paper can be in AnthroSet by its ACL version and in the pool by its arXiv one, with small edits.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

# The share of two sentences' word triples that both must hold.
NEAR_COPY = 0.4


def _triples(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + 3]) for start in range(max(len(words) - 2, 1))}


def near_copies(texts: Iterable[str], others: Iterable[str]) -> set[str]:
    """Those of `texts` that repeat one of `others`, or nearly do."""
    known = [_triples(other) for other in set(others)]
    holders = defaultdict(list)
    for index, triples in enumerate(known):
        for triple in triples:
            holders[triple].append(index)

    def is_copy(triples: set[tuple[str, ...]]) -> bool:
        shared = Counter(index for triple in triples for index in holders.get(triple, ()))
        return any(n >= NEAR_COPY * len(triples | known[index]) for index, n in shared.items())

    return {text for text in texts if is_copy(_triples(text))}
