import pytest


@pytest.fixture(autouse=True)
def fewer_games(monkeypatch):
    """The small packs show their faults in far fewer games than a real one."""
    monkeypatch.setattr("cwm.validation.contract.properties._GAMES", 30)
    monkeypatch.setattr("cwm.validation.features._GAMES", (5, 60))
    monkeypatch.setattr("cwm.validation.contract.shape._GAMES", 20)
    monkeypatch.setattr("cwm.validation.inference.check._POINTS", 30)
    monkeypatch.setattr("cwm.validation.inference.spread._POINTS", 3)
    monkeypatch.setattr("cwm.validation.transitions.difference._SEARCH_POSITIONS", 300)
    monkeypatch.setattr("cwm.validation.transitions.difference._SHRINK_POSITIONS", 600)
