"""Corpora with a known rate."""


def corpus(random, records, share, mentions=3, correlation=0.3):
    """Each record's cases and mentions. It has a leaning of its own, and `mentions` on average."""
    totals, weight = random.geometric(1 / mentions, records), 1 / correlation - 1
    leanings = random.beta(weight * share, weight * (1 - share), records)
    return random.binomial(totals, leanings), totals
