"""The `random` agent."""

import random

from pydantic import BaseModel

from cwm.agents.options import read_options
from cwm.agents.protocol import Agent, Turn
from cwm.game.pack import Pack


class UniformAgent:
    """Picks any legal move with equal odds."""

    # It has no rules to work them out from, so the paper's protocol shows them to it too.
    needs_legal_actions = True

    def act(self, turn: Turn) -> str:
        return random.Random(turn.seed).choice(turn.legal_actions or [])


class _Options(BaseModel):
    """It has none of its own."""


def from_spec(pack: Pack, options: dict[str, str]) -> Agent:
    read_options("random", options, _Options)
    return UniformAgent()
