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
    from cwm.referees.bridge import to_openspiel
    from cwm.synthesis.new import synthesize

__all__ = [
    "Agent",
    "CwmError",
    "Decision",
    "InputError",
    "Turn",
    "VoidGameError",
    "load_game",
    "play_match",
    "run_tournament",
    "synthesize",
    "to_openspiel",
]

_SOURCES = {
    "Agent": "agents.protocol:Agent",
    "CwmError": "errors:CwmError",
    "Decision": "agents.protocol:Decision",
    "InputError": "errors:InputError",
    "Turn": "agents.protocol:Turn",
    "VoidGameError": "agents.protocol:VoidGameError",
    "load_game": "game.store:load_pack",
    "play_match": "arena.match:play_match",
    "run_tournament": "arena.tournament.run:run_tournament",
    "synthesize": "synthesis.new:synthesize",
    "to_openspiel": "referees.bridge:to_openspiel",
}


def __getattr__(name: str) -> object:
    if name not in _SOURCES:
        raise AttributeError(f"module 'cwm' has no attribute {name!r}")
    module, _, attribute = _SOURCES[name].partition(":")
    return getattr(importlib.import_module(f"cwm.{module}"), attribute)


def __dir__() -> list[str]:
    return __all__
