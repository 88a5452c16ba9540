"""A kernel's functions with the checks and the randomness that the harness owns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import types

from cwm.game.contract import CHANCE, TERMINAL
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.calls.search import Table
from cwm.worker.compiler.bits import below, mix
from cwm.worker.compiler.intrinsics import inline, random_bits, stack_array, uniform
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.steps import Steps, team_numbers


@dataclass(frozen=True, kw_only=True)
class KernelSteps(Steps):
    size: int  # slots in a state
    max_actions: int
    has_chance: bool
    outcome_at: Callable[[Any, float], int]  # (s, a point from 0 up to 1 along the odds)
    is_possible: Callable[[Any, int], bool]  # (s, a move or an outcome)


def kernel_steps(kernel: Kernel, table: Table) -> KernelSteps:
    players, hidden = table.players, table.hidden
    code, size, most = kernel.compiled, kernel.size, kernel.max_actions
    kernel_player, kernel_legal, apply = code.player, code.legal, code.apply
    new_state = stack_array(types.int64, size + kernel.scratch)
    new_actions = stack_array(types.int64, most)
    new_weights = stack_array(types.float64, most)

    @inline
    def copy(source: Any, target: Any) -> None:
        for i in range(size):
            target[i] = source[i]

    @inline
    def player(s: Any) -> int:
        mover: int = kernel_player(s)
        if mover >= players or (mover < CHANCE and mover != TERMINAL):
            raise ValueError("kernel.py's player() named no player")
        return mover

    @inline
    def checked(count: int) -> int:
        if not 1 <= count <= most:
            raise ValueError("kernel.py listed no action, or more than MAX_ACTIONS")
        return count

    @inline
    def legal(s: Any, out: Any) -> int:
        count: int = checked(kernel_legal(s, out))
        return count

    @inline
    def listed_move(s: Any, rng: Any) -> Any:
        actions = new_actions()
        return actions[below(random_bits(rng), legal(s, actions))]

    shortcut: Any = getattr(code, "random_action", None)

    @inline
    def shortcut_move(s: Any, rng: Any) -> Any:
        return shortcut(s, random_bits(rng))

    chance = getattr(code, "chance", None) or inline(lambda s, out, weights: 0)

    @inline
    def outcome_at(s: Any, share: float) -> Any:
        outcomes, weights = new_actions(), new_weights()
        count = checked(chance(s, outcomes, weights))
        total = 0.0
        for i in range(count):
            total += weights[i]
            weights[i] = total
        point = total * share
        chosen = 0
        for i in range(count - 1):
            chosen += weights[i] <= point
        return outcomes[chosen]

    @inline
    def random_outcome(s: Any, rng: Any) -> Any:
        return outcome_at(s, uniform(rng))

    @inline
    def is_possible(s: Any, action: int) -> bool:
        actions, weights = new_actions(), new_weights()
        by_chance = player(s) == CHANCE
        for i in range(checked(chance(s, actions, weights)) if by_chance else legal(s, actions)):
            if actions[i] == action:
                return not by_chance or weights[i] > 0
        return False

    random_move = listed_move if shortcut is None else shortcut_move

    @inline
    def roll_out(leaf: Any, rewards: Any, rng: Any, decisions: int) -> None:
        s = new_state()
        copy(leaf, s)
        draws = MAX_GAME_LENGTH
        while True:
            mover = player(s)
            if mover == TERMINAL:
                break
            if mover == CHANCE:
                draws -= 1
                if draws < 0 or decisions == 0:
                    break
                action = random_outcome(s, rng)
            else:
                decisions -= 1
                if decisions < 0:
                    break
                action = random_move(s, rng)
            apply(s, action, rewards)

    @inline
    def state_key(s: Any, seat: int) -> int:
        key = 0
        for i in range(size):
            key = mix(key, s[i])
        return key

    return KernelSteps(
        size=size,
        max_actions=most,
        has_chance=hasattr(code, "chance"),
        outcome_at=outcome_at,
        is_possible=is_possible,
        team_of=team_numbers(table.teams),
        hidden=hidden,
        new_state=new_state,
        new_actions=new_actions,
        new_rewards=stack_array(types.float64, players),
        new_keys=stack_array(types.int64, players),
        copy=copy,
        player=player,
        legal=legal,
        apply=apply,
        roll_out=roll_out,
        random_outcome=random_outcome,
        key=code.observe if hidden else state_key,
        value=kernel.value,
        random_bits=random_bits,
    )
