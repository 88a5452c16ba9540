"""Find the moves whose result depends on what the mover cannot see, such as calling a bluff.

A random game is played beside a shadow: the same game with other secrets, kept such that one seat
sees no difference. A move is revealing if it often leads to different results in the two.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from cwm.game.contract import CHANCE, TERMINAL
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.compiler.bits import below, mix
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.intrinsics import inline, outline, random_bits
from cwm.worker.compiler.steps import KernelSteps
from cwm.worker.network.evaluation import build_evaluation, move_row
from cwm.worker.steps import build_sharing

OTHER_SECRETS = 4  # tried at each step, before the shadow takes the game's own action
MOVES_COMPARED = 8
OFTEN = 0.02


def build_survey(game: KernelSteps, features: Features) -> Callable[..., None]:
    """`survey(start, rng, steps, cap, counts)` counts tries and differences by `move_row`."""
    players, copy, apply, player = game.players, game.copy, game.apply, game.player
    legal, key, random_outcome, size = game.legal, game.key, game.random_outcome, game.size
    new_state, new_actions, new_rewards = game.new_state, game.new_actions, game.new_rewards
    is_possible, share = game.is_possible, inline(build_sharing(game))
    evaluation = build_evaluation(game, features)
    new_inputs, inputs = evaluation.new_inputs, evaluation.inputs

    @outline
    def random_action(s: Any, rng: Any) -> Any:
        if player(s) == CHANCE:
            return random_outcome(s, rng)
        actions = new_actions()
        return actions[below(random_bits(rng), legal(s, actions))]

    @outline
    def advance(s: Any, action: int, after: Any, seat: int) -> int:
        """Write the state after `action`, and give a hash of the rewards and of who moves next."""
        rewards = new_rewards()
        for other in range(players):
            rewards[other] = 0.0
        copy(s, after)
        apply(after, action, rewards)
        share(rewards)
        return mix(player(after), int(np.float32(rewards[seat]).view(np.int32)))

    @outline
    def result(s: Any, action: int, seat: int) -> int:
        """A hash of all that the network would be shown about a move."""
        after, on = new_state(), new_inputs()
        shown: int = advance(s, action, after, seat)
        if player(after) != TERMINAL:
            for i in range(inputs(after, seat, on)):
                shown += mix(on[i], 0) >> 16
        return shown

    @inline
    def differ(s: Any, shadow: Any) -> bool:
        unlike = 0
        for i in range(size):
            unlike |= s[i] ^ shadow[i]
        return unlike != 0

    @inline
    def keep_up(shadow: Any, s: Any, action: int, own: bool, seat: int, rng: Any) -> None:
        """Move the shadow on, so that `seat` sees it as it sees `s`, which `action` led to."""
        after = new_state()
        for left in range(0 if own else OTHER_SECRETS, -1, -1):
            step = random_action(shadow, rng) if left else action
            if left or is_possible(shadow, step):
                advance(shadow, step, after, seat)
                if player(after) == player(s) and key(after, seat) == key(s, seat):
                    copy(after, shadow)
                    return
        copy(s, shadow)

    def survey(start: Any, rng: Any, steps: int, cap: int, counts: Any) -> None:
        s, shadow = new_state(), new_state()
        while steps > 0:
            seat = below(random_bits(rng), players)
            copy(start, s)
            copy(start, shadow)
            left = cap
            for _ in range(MAX_GAME_LENGTH):
                steps -= 1
                mover = player(s)
                if mover == TERMINAL or left == 0:
                    break
                left -= mover != CHANCE
                for _ in range(MOVES_COMPARED if mover == seat and differ(s, shadow) else 0):
                    move = random_action(s, rng)
                    if is_possible(shadow, move):
                        row = move_row(move, -1)
                        counts[row, 0] += 1
                        counts[row, 1] += result(s, move, seat) != result(shadow, move, seat)
                action = random_action(s, rng)
                advance(s, action, s, seat)
                if player(s) != TERMINAL:
                    keep_up(shadow, s, action, mover == seat, seat, rng)

    return survey
