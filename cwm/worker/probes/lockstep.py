"""Worker side of the kernel check: play the compiled kernel beside its model."""

import json
import math
import random
import time
from collections import deque
from typing import Any

import numpy as np
from numba import typeof

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, TERMINAL, Position, State
from cwm.game.position import describe
from cwm.worker import loader
from cwm.worker.calls.probes import CompileKernel, LoadKernel, LockstepGame, PlayLockstep
from cwm.worker.compiler.kernel import Kernel, compiler_errors
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.compiler.one_pass import in_one_pass
from cwm.worker.probes.walk import at_cap, next_action
from cwm.worker.serve import answers

SLICE_SECONDS = 3.0
GARBAGE = 0x5A5A5A5A5A5A  # fills scratch slots, which hold anything during a search


class Lockstep:
    def __init__(self, *, players: int, hidden: bool) -> None:
        self.model = loader.module("model")
        self.kernel = kernel = Kernel(loader.module("kernel"), hidden=hidden)
        self._code = kernel.compiled
        self._hidden = hidden
        self._out = np.zeros(kernel.max_actions, np.int64)
        self._weights = np.zeros(kernel.max_actions)
        self._rewards = np.zeros(players)
        self._keys: dict[tuple[int, str], tuple[int, State]] = {}
        self._observations: dict[tuple[int, int], str] = {}
        self._ids: dict[tuple[int, str], dict[str, int]] = {}
        self._encoded: deque[tuple[State, list[int]]] = deque(maxlen=3)  # the last few
        self._template: tuple[list[int], Any] = ([], None)

    def compile(self) -> None:
        s = self.array([0] * self.kernel.size)
        examples = {
            "player": (s,),
            "legal": (s, self._out),
            "chance": (s, self._out, self._weights),
            "apply": (s, 0, self._rewards),
            "observe": (s, 0),
            "random_action": (s, 0),
        }
        with compiler_errors(), in_one_pass():
            for name, example in examples.items():
                if hasattr(self._code, name):
                    getattr(self._code, name).compile(tuple(map(typeof, example)))

    def array(self, slots: list[int]) -> Any:
        if slots is not self._template[0]:
            self._template = slots, np.array(slots + [GARBAGE] * self.kernel.scratch, np.int64)
        return self._template[1].copy()

    def _encode(self, state: State) -> list[int]:
        for known, slots in self._encoded:
            if known is state:
                return slots
        self._encoded.append((state, slots := self.kernel.encode(state)))
        return slots

    def _call(self, name: str, slots: list[int], *args: Any) -> tuple[Any, list[int]]:
        """What a kernel function returns on a fresh copy of `slots`, and the slots afterwards."""
        s = self.array(slots)
        try:
            result = getattr(self._code, name)(s, *args)
        except Exception as error:
            shown = [arg for arg in args if isinstance(arg, int)]
            raise ModelError(f"{name}() raised {error!r} with s = {slots}, {shown}") from error
        return result, s[: self.kernel.size].tolist()

    def _ask(self, name: str, slots: list[int], *args: Any) -> int:
        result, after = self._call(name, slots, *args)
        if after != slots:
            raise ModelError(f"{name}() must leave the state as it was: {_slots(after, slots)}")
        if not isinstance(result, int):
            raise ModelError(f"{name}() must return an integer, but returned {result!r}")
        return result

    def compare(self, state: State, position: Position, rng: random.Random) -> dict[str, int]:
        """Hold the kernel to one position. Gives the kernel's id for each legal action."""
        slots = self._encode(state)
        if (mover := self._ask("player", slots)) != position.player:
            raise ModelError(f"player() returned {mover}, but the model has {position.player}")
        if mover == TERMINAL:
            return {}
        ids = self._listed(slots, position)
        if self._hidden:
            self._compare_keys(state, slots, position, ids)
        if mover != CHANCE and hasattr(self._code, "random_action"):
            self._compare_shortcut(slots, ids, rng.getrandbits(62))
        return ids

    def _listed(self, slots: list[int], position: Position) -> dict[str, int]:
        odds = position.chance_probabilities
        name = "legal" if odds is None else "chance"
        count = self._ask(name, slots, self._out, *([] if odds is None else [self._weights]))
        names = [self.kernel.action_name(slots, a) for a in self._out[: max(count, 0)]]
        if sorted(names) != position.legal_actions or count != len(names):
            missing = sorted(set(position.legal_actions) - set(names))
            extra = sorted(set(names) - set(position.legal_actions))
            raise ModelError(
                f"{name}() returned {count} actions and the model {len(position.legal_actions)}."
                f" Missing: {missing[:20]}. Not legal: {extra[:20]}. None may come twice."
            )
        if odds is not None:
            total = self._weights[:count].sum()
            for outcome, weight in zip(names, self._weights, strict=False):
                if not (total > 0 and math.isclose(weight / total, odds[outcome], abs_tol=1e-9)):
                    raise ModelError(
                        f"chance() weighs {outcome!r} {weight} of {total}, but its probability"
                        f" is {odds[outcome]}"
                    )
        return dict(zip(names, self._out[:count].tolist(), strict=True))

    def _compare_keys(
        self, state: State, slots: list[int], position: Position, ids: dict[str, int]
    ) -> None:
        for seat, observation in enumerate(position.observations):
            seen = json.dumps(observation, sort_keys=True)
            key = self._ask("observe", slots, seat)
            old_key, old_state = self._keys.setdefault((seat, seen), (key, state))
            if key != old_key:
                raise ModelError(
                    f"observe(s, {seat}) depends on something that player {seat} cannot see: it"
                    f" gives another key in the state {old_state!r}, with the same observation"
                )
            if (other := self._observations.setdefault((seat, key), seen)) != seen:
                raise ModelError(f"observe(s, {seat}) gives one key for {seen} and for {other}")
            known = self._ids.setdefault((seat, seen), ids) if seat == position.player else ids
            if any(known.get(name, id) != id for name, id in ids.items()):
                raise ModelError(f"Action ids depend on hidden information: {ids} and {known}")

    def _compare_shortcut(self, slots: list[int], ids: dict[str, int], bits: int) -> None:
        action = self._ask("random_action", slots, bits)
        if action not in ids.values():
            outcome = self.applied(slots, action)
            if all(self.applied(slots, other) != outcome for other in ids.values()):
                raise ModelError(
                    f"random_action(s, {bits}) returned {action}, which leads to a state that no"
                    f" legal action leads to. The legal ids are {ids}"
                )

    def applied(self, slots: list[int], action: int) -> tuple[list[int], list[float]]:
        self._rewards[:] = 1.0  # apply() must add to what is there
        after = self._call("apply", slots, action, self._rewards)[1]
        return after, (self._rewards - 1.0).tolist()

    def step(self, state: State, name: str, action: int) -> State:
        """Take one action on both sides, and compare where they arrive."""
        slots, earned = self.applied(self._encode(state), action)
        state = self.model.apply_action(state, name)
        if slots != (expected := self._encode(state)):
            raise ModelError(
                f"After apply(s, {action}) for {name!r}, s differs from encode() of the model's"
                f" next state: {_slots(slots, expected)}. The next state is {state!r}"
            )
        rewards = self.model.get_rewards(state)
        if earned != rewards and not np.allclose(earned, rewards, atol=1e-6):
            raise ModelError(f"apply(s, {action}) for {name!r} added {earned}, not {rewards}")
        return state


def _slots(got: list[int], expected: list[int]) -> str:
    pairs = enumerate(zip(got, expected, strict=True))
    return "; ".join([f"s[{i}] is {a}, not {b}" for i, (a, b) in pairs if a != b][:12])


_lockstep: Lockstep


@answers
def load(call: LoadKernel) -> None:
    global _lockstep
    _lockstep = Lockstep(players=call.players, hidden=call.hidden)


@answers
def compile_kernel(call: CompileKernel) -> None:
    _lockstep.compile()


@answers
def play(call: PlayLockstep) -> list[LockstepGame]:
    deadline = time.perf_counter() + SLICE_SECONDS
    games = []
    for line, seed in zip(call.lines, call.seeds, strict=True):
        games.append(_play(line, random.Random(seed), call.cap))
        if time.perf_counter() > deadline:
            break
    return games


def _play(line: list[str], rng: random.Random, cap: int | None) -> LockstepGame:
    decisions = 0
    actions: list[str] = []
    state = _lockstep.model.get_initial_state()
    try:
        while not at_cap(len(actions), decisions, cap):
            position = describe(_lockstep.model, state)
            ids = _lockstep.compare(state, position, rng)
            if position.terminal:
                break
            action = next_action(position, line, len(actions), rng)
            decisions += position.player != CHANCE
            # A side step reaches rules that the line passes by. It also makes two states that
            # differ in one hidden action, which shows whether observe() gives that action away.
            aside, here = rng.choice(position.legal_actions), state
            if aside != action:
                state = _lockstep.step(here, aside, ids[aside])
                actions.append(aside)
                _lockstep.compare(state, describe(_lockstep.model, state), rng)
                state = here
                actions.pop()
            state = _lockstep.step(state, action, ids[action])
            actions.append(action)
    except Exception as error:
        message = f"{loader.explain(error)}\nThe model's state there: {repr(state)[:3000]}"
        return LockstepGame(actions, message)
    return LockstepGame(actions, None)
