"""The network on a kernel's states: the values after moves, and priors before them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import types

from cwm.game.contract import TERMINAL
from cwm.game.weights import MOVE_ROWS
from cwm.worker.compiler.bits import mix
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.intrinsics import inline, outline, stack_array
from cwm.worker.compiler.steps import KernelSteps
from cwm.worker.network.layers import (
    find_live,
    new_live,
    new_sums,
    output,
    shift_inputs,
    sum_inputs,
    top_layer,
)
from cwm.worker.network.weights import Network
from cwm.worker.steps import build_sharing

SOFT_EDGE = 0.15  # of the range of returns, at each end: values bend here, and never leave it
COMMON_ROW = 0  # the output that all the moves of a position share


@inline
def bounded(network: Network, raw: float) -> float:
    """An output of the value layers in the game's units."""
    value = network.centre + raw * network.scale
    edge = SOFT_EDGE * (network.highest - network.lowest) + 1e-12
    above, below = (value - network.highest) / edge + 1, (network.lowest - value) / edge + 1
    if above > 0:
        return network.highest - edge / (1 + above * (1 + above))
    if below > 0:
        return network.lowest + edge / (1 + below * (1 + below))
    return value


@inline
def move_row(action: int, seat: int) -> int:
    """An action has a row for each seat, since ids may differ by side, and one for seat -1."""
    return 1 + (mix(action, seat) & 0xFFFFFFFF) % (MOVE_ROWS - 1)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Compiled functions. `values` holds a row of each seat's value for every action."""

    new_inputs: Callable[[], Any]
    inputs: Callable[[Any, int, Any], int]  # (s, seat, out): the features, checked
    add_value: Callable[..., None]  # (network, s, seat, rewards): add what is still to come
    measure: Callable[..., None]  # (network, s, mover, actions, count, values, goes_on)
    rank: Callable[..., None]  # (network, s, mover, actions, count, priors, leading)


def build_evaluation(game: KernelSteps, features: Features) -> Evaluation:
    players, copy, apply, player = game.players, game.copy, game.apply, game.player
    new_state, new_rewards, share = game.new_state, game.new_rewards, inline(build_sharing(game))
    size, most, write = features.size, features.max_active, features.compiled
    new_inputs = stack_array(types.int64, most)
    new_marks = stack_array(types.int16, size)
    new_changed = stack_array(types.int64, 2 * most + 1)
    new_amounts = stack_array(types.float32, 2 * most + 1)

    @outline
    def inputs(s: Any, seat: int, out: Any) -> int:
        count: int = write(s, seat, out)
        if not 0 <= count <= most:
            raise ValueError("features.py gave more indices than MAX_ACTIVE")
        outside = 0
        for i in range(count):
            outside |= out[i] | (size - 1 - out[i])
        if outside < 0:
            raise ValueError("features.py gave an index outside 0 to FEATURES - 1")
        return count

    @inline
    def add_outputs(network: Network, sums: Any, seat: int, rewards: Any) -> None:
        layers, live = network.value, new_live()
        top = top_layer(layers, sums, live, find_live(layers, sums, live))
        for row in range(players):
            rewards[(seat + row) % players] += bounded(network, output(layers, top, row))

    @outline
    def add_value(network: Network, s: Any, seat: int, rewards: Any) -> None:
        on, sums = new_inputs(), new_sums()
        sum_inputs(network.value, on, inputs(s, seat, on), sums)
        add_outputs(network, sums, seat, rewards)

    @inline
    def follow_change(
        network: Network, old: Any, olds: int, new: Any, news: int, marks: Any, sums: Any
    ) -> None:
        """Bring `sums` from the inputs `old` to `new`. `marks` is all zero, and is left so."""
        changed, amounts = new_changed(), new_amounts()
        for i in range(news):
            marks[new[i]] += 1
        count = 0
        for i in range(olds):
            marks[old[i]] -= 1
        for i in range(news + olds):
            index = new[i] if i < news else old[i - news]
            changed[count], amounts[count] = index, marks[index]
            count += marks[index] != 0
            marks[index] = 0
        if count < news:
            shift_inputs(network.value, changed, amounts, count, sums)
        else:
            sum_inputs(network.value, new, news, sums)

    @outline
    def measure(
        network: Network, s: Any, mover: int, actions: Any, count: int, values: Any, goes_on: Any
    ) -> None:
        """What each action earns at once plus the value after it, and if the mover moves again."""
        after, rewards, sums, marks = new_state(), new_rewards(), new_sums(), new_marks()
        old, new = new_inputs(), new_inputs()
        olds = -1
        if count > 1:
            for i in range(size):
                marks[i] = 0
        for i in range(count):
            copy(s, after)
            for seat in range(players):
                rewards[seat] = 0.0
            apply(after, actions[i], rewards)
            share(rewards)
            following = player(after)
            goes_on[i] = following == mover
            if following != TERMINAL:
                news = inputs(after, mover, new)
                if olds < 0:
                    sum_inputs(network.value, new, news, sums)
                else:  # the positions after two moves differ in few inputs
                    follow_change(network, old, olds, new, news, marks, sums)
                old, new, olds = new, old, news
                add_outputs(network, sums, mover, rewards)
            for seat in range(players):
                values[i * players + seat] = rewards[seat]

    @outline
    def rank(
        network: Network, s: Any, mover: int, actions: Any, count: int, priors: Any, leading: int
    ) -> None:
        """Give each action its prior, and bring the `leading` best to the front, in order."""
        layers, on, sums, live = network.moves, new_inputs(), new_sums(), new_live()
        sum_inputs(layers, on, inputs(s, mover, on), sums)
        top = top_layer(layers, sums, live, find_live(layers, sums, live))
        common = output(layers, top, COMMON_ROW)
        for i in range(count):
            own = output(layers, top, move_row(actions[i], mover))
            shared = output(layers, top, move_row(actions[i], -1))
            priors[i] = network.centre + (common + own + shared) * network.scale
        for place in range(min(leading, count)):
            best = place
            for i in range(place + 1, count):
                best = i if priors[i] > priors[best] else best
            actions[place], actions[best] = actions[best], actions[place]
            priors[place], priors[best] = priors[best], priors[place]

    return Evaluation(
        new_inputs=new_inputs, inputs=inputs, add_value=add_value, measure=measure, rank=rank
    )
