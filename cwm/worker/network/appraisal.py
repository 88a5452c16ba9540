"""What the network makes of a player's moves, without a tree. Search and self-play share it.

A move is worth the value of the position after it. There are two exceptions, and the move
layers serve both. Of very many moves, only the most promising are tried. And a move whose result
depends on what the mover cannot see is not tried at all, since that would be peeking.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import types

from cwm.worker.compiler.intrinsics import inline, outline, stack_array
from cwm.worker.compiler.steps import KernelSteps
from cwm.worker.network.evaluation import Evaluation, move_row
from cwm.worker.network.weights import Network
from cwm.worker.steps import build_sharing

WIDE = 40  # with more moves than this, only a shortlist is tried
SHORTLIST = 20
FOLLOWED = 3  # the best moves that keep the turn are played out to its end
LONGEST_TURN = 8


@dataclass(frozen=True, kw_only=True)
class Appraisal:
    new_values: Callable[[], Any]  # a row of each seat's value for every action
    new_flags: Callable[[], Any]
    new_priors: Callable[[], Any]
    is_blind: Callable[[Network, Any, int], bool]  # (network, actions, count)
    # (network, s, mover, actions, count, values) -> the best one's index. It reorders `actions`.
    appraise: Callable[[Network, Any, int, Any, int, Any], int]


def build_appraisal(game: KernelSteps, evaluation: Evaluation) -> Appraisal:
    players, team_of, hidden = game.players, game.team_of, game.hidden
    copy, apply, player, legal = game.copy, game.apply, game.player, game.legal
    new_state, new_actions, new_rewards = game.new_state, game.new_actions, game.new_rewards
    measure, rank, share = evaluation.measure, evaluation.rank, inline(build_sharing(game))
    new_values = stack_array(types.float64, game.max_actions * players)
    new_flags = stack_array(types.uint8, game.max_actions)
    new_priors = stack_array(types.float64, game.max_actions)

    @inline
    def is_blind(network: Network, actions: Any, count: int) -> bool:
        blind = False
        if hidden:
            for i in range(count):
                blind |= network.revealing[move_row(actions[i], -1)] != 0
        return blind

    @inline
    def best_of(values: Any, mover: int, count: int) -> int:
        best = 0
        for i in range(1, count):
            best = i if values[i * players + mover] > values[best * players + mover] else best
        return best

    @inline
    def estimate(values: Any, index: int, like: int, mover: int, gain: float) -> None:
        """Row `index` is row `like`, with `gain` for the mover's team at the others' cost."""
        mates = 0
        for seat in range(players):
            mates += team_of[seat] == team_of[mover]
        cost = gain * mates / max(players - mates, 1)
        for seat in range(players):
            change = gain if team_of[seat] == team_of[mover] else -cost
            values[index * players + seat] = values[like * players + seat] + change

    @outline
    def glance(
        network: Network, s: Any, mover: int, actions: Any, count: int, values: Any, goes_on: Any
    ) -> None:
        """Fill in `values` by looking one action ahead."""
        blind = is_blind(network, actions, count)
        if network.moves.width == 0 or (count <= WIDE and not blind):
            measure(network, s, mover, actions, count, values, goes_on)
            return
        priors = new_priors()
        tried = 1 if blind else SHORTLIST
        rank(network, s, mover, actions, count, priors, tried)
        measure(network, s, mover, actions, tried, values, goes_on)
        if blind:
            estimate(values, 0, 0, mover, priors[0] - values[mover])
            goes_on[0] = False
        best = best_of(values, mover, tried)
        for i in range(tried, count):
            estimate(values, i, best, mover, priors[i] - priors[0] - 1e-9 * network.scale)
            goes_on[i] = False

    @inline
    def follow(network: Network, s: Any, mover: int, action: int, values: Any, index: int) -> None:
        """Replace a move's value by that of the whole turn that it begins."""
        after, earned = new_state(), new_rewards()
        actions, later, goes_on = new_actions(), new_values(), new_flags()
        copy(s, after)
        for seat in range(players):
            earned[seat] = 0.0
        for _ in range(LONGEST_TURN):
            apply(after, action, earned)
            share(earned)
            if player(after) != mover:
                return
            count = legal(after, actions)
            if is_blind(network, actions, count):
                return
            glance(network, after, mover, actions, count, later, goes_on)
            best = best_of(later, mover, count)
            for seat in range(players):
                values[index * players + seat] = earned[seat] + later[best * players + seat]
            action = actions[best]

    @outline
    def appraise(
        network: Network, s: Any, mover: int, actions: Any, count: int, values: Any
    ) -> int:
        goes_on = new_flags()
        glance(network, s, mover, actions, count, values, goes_on)
        for _ in range(FOLLOWED if count > 1 else 0):
            best = -1
            for i in range(count):
                worth = values[i * players + mover]
                if goes_on[i] and (best < 0 or worth > values[best * players + mover]):
                    best = i
            if best < 0:
                break
            goes_on[best] = False
            follow(network, s, mover, actions[best], values, best)
        chosen: int = best_of(values, mover, count)
        return chosen

    return Appraisal(
        new_values=new_values,
        new_flags=new_flags,
        new_priors=new_priors,
        is_blind=is_blind,
        appraise=appraise,
    )
