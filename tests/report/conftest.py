import pytest


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes most of a small report's time."""
    monkeypatch.setattr("anthro_spacy.report.page.Page.charts", {})
