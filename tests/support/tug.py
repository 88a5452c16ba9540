"""A game for four with options, to which a test adds teams or a cap."""

import sys
from types import SimpleNamespace
from unittest import mock

from cwm.game.code import Part
from cwm.game.engine import LocalEngine
from cwm.game.pack import Pack
from cwm.game.settings import Settings

MODEL = """
from options import pull, turns

def get_initial_state():
    return {"turn": 0, "pulled": 0}

def get_current_player(state):
    return -4 if state["turn"] == turns else state["turn"] % 4

def get_legal_actions(state):
    return [] if state["turn"] == turns else ["pull", "rest"]

def apply_action(state, action):
    return {"turn": state["turn"] + 1, "pulled": pull * (action == "pull")}

def get_rewards(state):
    return [state["pulled"] * (seat == (state["turn"] - 1) % 4) for seat in range(4)]

def get_observations(state):
    return [dict(state) for _ in range(4)]
"""
OPTIONS = {
    "pull": {"default": 1, "min": 1, "max": 9, "description": "Points for a pull"},
    "turns": {"default": 8},
}


def tug(**more):
    settings = Settings(
        format=1, name="tug", players=4, information="perfect", options=OPTIONS, **more
    )
    return Pack(settings, "A pull scores.", {Part.MODEL: MODEL})


def local(pack):
    """An engine over one of the tests' own models, in this process."""
    names = {}
    with mock.patch.dict(sys.modules, options=SimpleNamespace(**pack.options)):
        exec(pack.model, names)
    return LocalEngine(SimpleNamespace(**names))
