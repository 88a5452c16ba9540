"""Code world models: from a game's rules to a strong player.

These names are the whole public API. Each is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cwm.agents.protocol import Agent, Decision, Turn, VoidGameError
    from cwm.arena.match import play_match
    from cwm.arena.tournament.run import run_tournament
    from cwm.errors import CwmError, InputError
    from cwm.game.store import load_pack as load_game
    from cwm.library.game import Evaluation, Game, open_game
    from cwm.library.openspiel import to_openspiel
    from cwm.library.position import Position
    from cwm.library.to_pettingzoo import to_pettingzoo
    from cwm.synthesis.new import synthesize

__all__ = [
    "Agent",
    "CwmError",
    "Decision",
    "Evaluation",
    "Game",
    "InputError",
    "Position",
    "Turn",
    "VoidGameError",
    "load_game",
    "open_game",
    "play_match",
    "run_tournament",
    "synthesize",
    "to_openspiel",
    "to_pettingzoo",
]

_SOURCES = {
    "Agent": "agents.protocol:Agent",
    "CwmError": "errors:CwmError",
    "Decision": "agents.protocol:Decision",
    "Evaluation": "library.game:Evaluation",
    "Game": "library.game:Game",
    "InputError": "errors:InputError",
    "Position": "library.position:Position",
    "Turn": "agents.protocol:Turn",
    "VoidGameError": "agents.protocol:VoidGameError",
    "load_game": "game.store:load_pack",
    "open_game": "library.game:open_game",
    "play_match": "arena.match:play_match",
    "run_tournament": "arena.tournament.run:run_tournament",
    "synthesize": "synthesis.new:synthesize",
    "to_openspiel": "library.openspiel:to_openspiel",
    "to_pettingzoo": "library.to_pettingzoo:to_pettingzoo",
}


def __getattr__(name: str) -> object:
    if name not in _SOURCES:
        raise AttributeError(f"module 'cwm' has no attribute {name!r}")
    module, _, attribute = _SOURCES[name].partition(":")
    return getattr(importlib.import_module(f"cwm.{module}"), attribute)


def __dir__() -> list[str]:
    return __all__
