import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    """The fast lane."""
    import spacy

    return spacy.load("en_anthro", disable=["mlm_animacy_scorer"])


@pytest.fixture(scope="session")
def data_dir():
    """The public benchmarks, where ANTHRO_DATA names them."""
    if not os.environ.get("ANTHRO_DATA"):
        pytest.skip("ANTHRO_DATA is not set")
    return Path(os.environ["ANTHRO_DATA"]).resolve()
