import pytest

from support.synthesis import shorten_checks


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    shorten_checks(monkeypatch)
