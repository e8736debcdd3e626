import gc

import pytest


def pytest_collection_finish():
    """All that is imported by now stays, so the collector need not walk it again in every test."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def piped_width(monkeypatch):
    """Lines wrap at COLUMNS, which the user's shell or pytest-xdist may have set."""
    monkeypatch.delenv("COLUMNS", raising=False)
