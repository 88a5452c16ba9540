"""Compiled changes to a history: take another hidden action, and replay what follows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import types

from cwm.game.contract import CHANCE, TERMINAL
from cwm.worker.beliefs.compiled.arrays import ACTION_SLOTS, SETTLED, SOUGHT, TRIES, WINS, Arrays
from cwm.worker.compiler.bits import below, mix
from cwm.worker.compiler.intrinsics import inline, outline, random_bits, stack_array, uniform
from cwm.worker.compiler.steps import KernelSteps

SWAP_REACH = 64  # steps between two outcomes that may trade places
UNSOUGHT = 0.06  # how often an aimed change takes an action that is not sought


@dataclass(frozen=True, kw_only=True)
class Changes:
    new_weights: Callable[[], Any]
    # (s, out, weights) -> the mover, how many actions it has, and the sum of chance's weights
    offer: Callable[[Any, Any, Any], tuple[int, int, float]]
    take: Callable[[Any, int, int], int]  # (s, action, seat) -> the key of what the seat sees then
    replay: Callable[[Arrays, int, int, int], int]  # (arrays, start, end, seat) -> the step reached
    # (arrays, first, end, seat, aimed) fills the trial with a random change at step `first`. It
    # gives the step from which the current history holds again, the Metropolis ratio, which is 0
    # unless the seat sees all as before, and whether the last state differs.
    propose: Callable[[Arrays, int, int, int, bool], tuple[int, float, bool]]


@outline
def accept(arrays: Arrays, first: int, stop: int) -> None:
    current, trial = arrays.current, arrays.trial
    for step in range(first, stop):
        current.actions[step] = trial.actions[step]
        current.odds[step] = trial.odds[step]
        for slot in range(current.states.shape[1]):
            current.states[step + 1, slot] = trial.states[step + 1, slot]


@inline
def find(actions: Any, count: int, action: int) -> int:
    for index in range(count):
        if actions[index] == action:
            return index
    return -1


@inline
def _promise(records: Any, index: int) -> float:
    """How often to try a kind of change: seldom if it fails, as when its card has been seen."""
    rate: float = (4 * records[index, WINS] + 2) / (records[index, TRIES] + 1)
    return max(0.03, min(1.0, rate))


@inline
def _interest(arrays: Arrays, action: int, aimed: bool) -> float:
    slot = action % ACTION_SLOTS
    if arrays.aims[slot]:
        return 0.0 if arrays.aims[slot] == SETTLED else 1.0
    promise: float = _promise(arrays.action_records, slot)
    return UNSOUGHT * promise if aimed else promise


@inline
def _record(records: Any, index: int, won: bool) -> None:
    records[index, TRIES] += 1
    records[index, WINS] += won


@inline
def _other(arrays: Arrays, actions: Any, count: int, old: int, aimed: bool) -> int:
    """Any of the actions but `old`. An aimed change mostly takes one that is sought."""
    new: int = actions[below(random_bits(arrays.rng), count - 1)]
    new = actions[count - 1] if new == old else new
    if aimed and random_bits(arrays.rng) & 3:
        sought = 0
        for index in range(count):
            if actions[index] != old and arrays.aims[actions[index] % ACTION_SLOTS] == SOUGHT:
                sought += 1
                new = actions[index] if below(random_bits(arrays.rng), sought) == 0 else new
    return new


@inline
def _partner(arrays: Arrays, action: int, start: int, stop: int) -> tuple[int, int]:
    """One of the others' steps that take `action`, and how many there are."""
    partner, partners = -1, 0
    for step in range(start, stop):
        if arrays.current.actions[step] == action and not arrays.own[step]:
            partners += 1
            if below(random_bits(arrays.rng), partners) == 0:
                partner = step
    return partner, partners


def build_changes(game: KernelSteps, chance: Any) -> Changes:
    """`chance` is the kernel's function of that name, or None."""
    players, size, most = game.players, game.size, game.max_actions
    new_state, new_actions, new_rewards = game.new_state, game.new_actions, game.new_rewards
    copy, player, legal, apply, observe = game.copy, game.player, game.legal, game.apply, game.key
    new_weights = stack_array(types.float64, most)
    chance = chance or inline(lambda s, out, weights: 0)

    @outline
    def offer(s: Any, out: Any, weights: Any) -> tuple[int, int, float]:
        mover = player(s)
        if mover != CHANCE:
            return mover, 0 if mover == TERMINAL else legal(s, out), 0.0
        listed = chance(s, out, weights)
        if not 1 <= listed <= most:
            raise ValueError("the kernel listed no action, or more than MAX_ACTIONS")
        count, total = 0, 0.0
        for index in range(listed):
            if weights[index] > 0:
                total += weights[index]
                out[count], weights[count] = out[index], weights[index]
                count += 1
        return mover, count, total

    @outline
    def take(s: Any, action: int, seat: int) -> int:
        rewards = new_rewards()
        for index in range(players):
            rewards[index] = 0.0
        apply(s, action, rewards)
        return 0 if player(s) == TERMINAL else mix(1, observe(s, seat))

    @inline
    def odds_of(mover: int, seat: int, count: int, weight: float, total: float) -> float:
        return weight / total if mover == CHANCE else 1.0 if mover == seat else 1.0 / count

    @outline
    def replay(arrays: Arrays, start: int, end: int, seat: int) -> int:
        current, s, out, weights = arrays.current, new_state(), new_actions(), new_weights()
        copy(current.states[start], s)
        for step in range(start, end):
            mover, count, total = offer(s, out, weights)
            index = find(out, count, current.actions[step])
            if index < 0:
                return step
            arrays.own[step] = mover == seat
            current.odds[step] = odds_of(mover, seat, count, weights[index], total)
            arrays.keys[step] = take(s, out[index], seat)
            copy(s, current.states[step + 1])
        return end

    @outline
    def substitute(state: Any, out: Any, count: int, rng: Any) -> tuple[int, float]:
        """One of the actions that were not on offer in `state`, and the Metropolis correction."""
        s, former, weights = new_state(), new_actions(), new_weights()
        copy(state, s)
        before = offer(s, former, weights)[1]
        chosen, fresh, cursor = -1, 0, 0
        for index in range(count):
            # Both lists usually have the same order.
            while cursor + 1 < before and former[cursor] < out[index]:
                cursor += 1
            if former[cursor] != out[index] and find(former, before, out[index]) < 0:
                fresh += 1
                if below(random_bits(rng), fresh) == 0:
                    chosen = index
        return chosen, fresh / max(1, before - (count - fresh))

    @outline
    def try_change(
        arrays: Arrays, first: int, action: int, partner: int, end: int, seat: int
    ) -> tuple[int, float]:
        """Fill the trial, with `action` at step `first` and the one that it ousts at `partner`.

        An action that is no longer possible gives way to one that has become so, which carries a
        changed card through a later deal or pass.
        """
        current, trial = arrays.current, arrays.trial
        s, out, weights = new_state(), new_actions(), new_weights()
        copy(current.states[first], s)
        ratio = 1.0
        for step in range(first, end):
            mover, count, total = offer(s, out, weights)
            if step > first:
                action = current.actions[first if step == partner else step]
            index = find(out, count, action)
            if index < 0 and step != partner and not arrays.own[step]:
                index, correction = substitute(current.states[step], out, count, arrays.rng)
                ratio *= correction
            if index < 0 or (mover == seat) != arrays.own[step]:
                return step, 0.0
            if take(s, out[index], seat) != arrays.keys[step]:
                return step, 0.0
            trial.actions[step] = out[index]
            trial.odds[step] = odds_of(mover, seat, count, weights[index], total)
            ratio *= trial.odds[step] / current.odds[step]
            differs = 0
            for slot in range(size):
                trial.states[step + 1, slot] = s[slot]
                differs |= s[slot] ^ current.states[step + 1, slot]
            if differs == 0 and step >= partner:
                return step + 1, ratio
        return end, ratio

    @outline
    def propose(
        arrays: Arrays, first: int, end: int, seat: int, aimed: bool
    ) -> tuple[int, float, bool]:
        current, trial, rng = arrays.current, arrays.trial, arrays.rng
        old, luck = current.actions[first], uniform(rng)
        interest = _interest(arrays, old, aimed)
        if arrays.aims[old % ACTION_SLOTS] != SOUGHT:
            interest *= _promise(arrays.step_records, first)
        if arrays.own[first] or luck >= interest:
            return first, 0.0, False
        s, out, weights = new_state(), new_actions(), new_weights()
        copy(current.states[first], s)
        count = offer(s, out, weights)[1]
        if count < 2:
            _record(arrays.step_records, first, False)
            return first, 0.0, False
        new = _other(arrays, out, count, old, aimed)
        if luck >= interest * _interest(arrays, new, aimed):
            return first, 0.0, False

        # In a deck with several of a kind, only a swap keeps the later draws possible.
        partner, partners, horizon = -1, 0, min(end, first + SWAP_REACH)
        if random_bits(rng) & 1:
            partner, partners = _partner(arrays, new, first + 1, horizon)
            if partners == 0:
                return first, 0.0, False
        stop, ratio = try_change(arrays, first, new, partner, end, seat)
        if ratio > 0 and partners > 0:
            ways_back = 0
            for step in range(first + 1, horizon):
                action = trial.actions[step] if step < stop else current.actions[step]
                ways_back += action == old and not arrays.own[step]
            ratio *= partners / ways_back

        moved = False
        if ratio > 0 and stop == end:
            for slot in range(size):
                moved |= trial.states[end, slot] != current.states[end, slot]
        _record(arrays.step_records, first, moved)
        if stop > first:  # or else the step is to blame, and not its actions
            _record(arrays.action_records, old % ACTION_SLOTS, moved)
            _record(arrays.action_records, new % ACTION_SLOTS, moved)
        return stop, ratio, moved

    return Changes(new_weights=new_weights, offer=offer, take=take, replay=replay, propose=propose)
