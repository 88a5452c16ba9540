"""What a referee tells about itself, for whoever has to learn its notation."""

from collections.abc import Sequence
from typing import Any

from cwm.game.contract import Engine
from cwm.game.engine import LocalEngine
from cwm.referees.source import Referee


def state_shown(engine: Engine, actions: Sequence[str]) -> Any:
    """OpenSpiel's text of the whole state, or else every seat's observation."""
    if isinstance(engine, LocalEngine):
        return str(engine.state(actions).spiel)
    return engine.position(actions).observations


def self_description(referee: Referee) -> str:
    """A file's source, or an OpenSpiel game's name, limits and parameters."""
    if referee.source is not None:
        return referee.source
    from cwm.referees.openspiel import load_model

    game = load_model(referee.spec).game
    facts = {
        "name": game.get_type().long_name,
        **referee.facts(),
        "max_decisions": game.max_game_length(),
        "parameters in force": game.get_parameters(),
        "all parameters": sorted(game.get_type().parameter_specification),
    }
    return "\n".join(f"{key}: {value}" for key, value in facts.items())
