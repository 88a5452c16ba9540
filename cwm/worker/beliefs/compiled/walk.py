"""The compiled walk over the histories that look the same to one seat."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from cwm.worker.beliefs.compiled.arrays import (
    ACTION_SLOTS,
    KEY_SLOTS,
    MOST_LEADS,
    SETTLED,
    Arrays,
    History,
)
from cwm.worker.beliefs.compiled.changes import accept, build_changes, find
from cwm.worker.beliefs.mending import RECENT
from cwm.worker.calls.search import Table
from cwm.worker.compiler.bits import below
from cwm.worker.compiler.intrinsics import inline, outline, random_bits, uniform
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.steps import kernel_steps


class Task(IntEnum):
    """What one call does with the steps from `start` to `end`.

    The last three are surveys. They write a lead for each next step that would look new to the
    seat, and give how many they wrote.
    """

    REPLAY = 0  # play the actions and note the keys; gives the step that it got to
    LIST = 1  # write the actions on offer at `start` to `listed`; gives how many
    SAMPLE = 2  # walk by the odds, and write worlds at even intervals; gives how many
    AIM = 3  # stay, and try single changes, mostly of actions that are sought
    ROAM = 4  # walk by the odds
    SQUEEZE = 5  # walk to where the mover has few moves, as when it is short of the suit led


@inline
def _is_new(surveyed: Any, key: int) -> bool:
    """Notes the key. A crowded table forgets some."""
    slot = key & (KEY_SLOTS - 1)
    for _ in range(8):
        if surveyed[slot] == key | 1:
            return False
        if surveyed[slot] == 0:
            break
        slot = (slot + 1) & (KEY_SLOTS - 1)
    surveyed[slot] = key | 1
    return True


def build_walk(kernel: Kernel, table: Table) -> Callable[..., int]:
    """The one function that does every `Task`, so that the kernel is compiled once."""
    game = kernel_steps(kernel, table)
    changes = build_changes(game, getattr(kernel.compiled, "chance", None))
    new_state, new_actions, new_weights = game.new_state, game.new_actions, changes.new_weights
    offer, take, replay, propose = changes.offer, changes.take, changes.replay, changes.propose
    copy, player = game.copy, game.player
    replaying, listing, sampling, aiming, _, squeezing = map(int, Task)

    @inline
    def sample(arrays: Arrays, task: int, end: int, seat: int, picks: int, rows: int) -> int:
        rng, s, row, due = arrays.rng, new_state(), 0, 0
        for _ in range(picks):
            bits = random_bits(rng)
            lot = (bits >> 32) & 31  # recent steps are the cheapest to change, and the least known
            reach = end if lot == 0 else min(end, RECENT if lot < 16 else RECENT // 2)
            if reach:
                first = end - 1 - below(bits, reach)
                stop, ratio, _ = propose(arrays, first, end, seat, task == aiming)
                if ratio > 0 and uniform(rng) < ratio:
                    accept(arrays, first, stop)
            due += rows
            if due >= picks:
                due -= picks
                copy(arrays.current.states[end], s)
                if player(s) == seat:
                    copy(s, arrays.worlds[row])
                    row += 1
        return row

    @outline
    def look_ahead(
        arrays: Arrays, history: History, first: int, end: int, seat: int, row: int
    ) -> tuple[int, int]:
        """Write leads for the new steps after `history`. Gives the next row, and its moves."""
        s, out, weights = new_state(), new_actions(), new_weights()
        copy(history.states[end], s)
        mover, count, _ = offer(s, out, weights)
        own, expected = arrays.own[end], arrays.current.actions[end]
        settled = arrays.aims[expected % ACTION_SLOTS] == SETTLED
        only_that = own or (settled and find(out, count, expected) >= 0)
        for index in range(count if (mover == seat) == own else 0):
            action = out[index]
            if only_that and action != expected:
                continue
            copy(history.states[end], s)
            if row < MOST_LEADS and _is_new(arrays.surveyed, take(s, action, seat)):
                copy(history.states[end], arrays.worlds[row])
                for step in range(end):
                    source = arrays.current if step < first else history
                    arrays.leads[row, step] = source.actions[step]
                arrays.leads[row, end] = action
                row += 1
        return row, count

    @inline
    def survey(arrays: Arrays, task: int, start: int, end: int, seat: int, picks: int) -> int:
        zero = end - end  # not a literal, for which Numba would compile `look_ahead` again
        row, moves = look_ahead(arrays, arrays.current, end, end, seat, zero)
        for _ in range(picks if start < end else 0):
            if row >= MOST_LEADS:
                break
            first = start + below(random_bits(arrays.rng), end - start)
            stop, ratio, moved = propose(arrays, first, end, seat, task == aiming)
            count = moves
            if moved:
                row, count = look_ahead(arrays, arrays.trial, first, end, seat, row)
            if ratio > 0 and task == squeezing:
                ratio = 8.0 ** max(-3, min(1, moves - count))
            if ratio > 0 and task != aiming and uniform(arrays.rng) < ratio:
                accept(arrays, first, stop)
                moves = count
        return int(row)

    def run(
        arrays: Arrays, task: int, seat: int, start: int, end: int, picks: int, rows: int
    ) -> int:
        result: int
        if task == replaying:
            result = replay(arrays, start, end, seat)
        elif task == listing:
            s = new_state()
            copy(arrays.current.states[start], s)
            result = offer(s, arrays.listed, new_weights())[1]
        elif task == sampling:
            result = sample(arrays, task, end, seat, picks, rows)
        else:
            result = survey(arrays, task, start, end, seat, picks)
        return result

    return run
