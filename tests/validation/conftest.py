import pytest


@pytest.fixture(autouse=True)
def fewer_games(monkeypatch):
    """The small packs show their faults in far fewer games than a real one."""
    monkeypatch.setattr("cwm.validation.properties._GAMES", 30)
    monkeypatch.setattr("cwm.validation.shape._GAMES", 20)
    monkeypatch.setattr("cwm.validation.inference._POINTS", 30)
    monkeypatch.setattr("cwm.validation.spread._POINTS", 3)
    monkeypatch.setattr("cwm.validation.lockstep._SEARCH_POSITIONS", 300)
    monkeypatch.setattr("cwm.validation.lockstep._SHRINK_POSITIONS", 600)
