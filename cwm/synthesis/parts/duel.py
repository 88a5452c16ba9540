"""A match at equal time between a search with a value function and one with random rollouts."""

from dataclasses import asdict
from functools import partial
from typing import Any

from cwm.agents.search import SearchAgent
from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.play import duel as duels


def duel(pack: Pack, *, seed: int, seconds: float) -> dict[str, Any]:
    """How much more a game `value.py` earns than rollouts do, in about `seconds` of play."""
    new, old = (partial(SearchAgent, pack, use_value=side) for side in (True, False))
    result = duels.duel(pack, new, old, seed=seed, seconds=seconds)
    if crash := next((note for note in result.notes if Part.VALUE.file in note), None):
        raise ModelError(crash)  # the rest of the match was rollouts against rollouts
    return asdict(result)
