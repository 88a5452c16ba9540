"""A game's equilibrium, solved once and then read from the cache."""

import contextlib

from pydantic import BaseModel, TypeAdapter, ValidationError

from cwm.agents.equilibrium.cfr import Policy, build_tree, expected_rewards, run_cfr
from cwm.game import cache
from cwm.game.code import Part
from cwm.game.contract import View
from cwm.game.knowledge import view_key
from cwm.game.pack import Pack
from cwm.runtime.program import Program
from cwm.worker.calls.game_tree import ExportTree

FORMAT = 1  # of a stored solution, its keys and the limits behind a "too big"


class Solution(BaseModel):
    """A policy for both seats that a perfect opponent can barely exploit."""

    policies: list[Policy]  # by seat
    values: list[dict[str, float]]  # by seat, then by information set
    game_value: float  # player 0's expected return
    exploitability: float  # a best response's gain per game, averaged over the seats

    def probabilities(self, view: View, player: int) -> dict[str, float] | None:
        """How often to play each move, or None if the model never leads to this view."""
        return self.policies[player].get(view_key(view))

    def value(self, view: View, player: int) -> float | None:
        """The rewards that `player`, who is to move, can still expect."""
        return self.values[player].get(view_key(view))


_Verdict: TypeAdapter[Solution | None] = TypeAdapter(Solution | None)


def solve(pack: Pack) -> Solution | None:
    """The model's equilibrium, or None if it is too big or not such a game. Both are cached.

    A `ModelError` is not, since its cause may be a busy machine or a killed worker.
    """
    if pack.players != 2 or not pack.hidden:
        return None
    key = cache.digest(FORMAT, pack.digest_of(Part.MODEL), pack.settings.turn_cap)
    with contextlib.suppress(ValidationError):
        return _Verdict.validate_json(cache.recall("equilibrium", key) or b"")
    solution = _solve(pack)
    cache.remember("equilibrium", key, _Verdict.dump_json(solution))
    return solution


def _solve(pack: Pack) -> Solution | None:
    with Program(pack.code(Part.MODEL), [ExportTree]) as program:
        nodes = program.ask(ExportTree(pack.settings.turn_cap))
    root = build_tree(nodes or [])
    if root is None:
        return None
    policies, exploitability = run_cfr(root)
    values, game_value = expected_rewards(root, policies)
    return Solution(
        policies=policies, values=values, game_value=game_value, exploitability=exploitability
    )
