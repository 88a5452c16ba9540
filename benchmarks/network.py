"""The network's speed: `python benchmarks/network.py cost GAME`, or `threads GAME`.

Run it on an idle machine. It takes bundled games only, since `cost` runs their code unconfined.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numba
import numpy as np
import typer

from cwm.game.code import Part
from cwm.game.network import network_of
from cwm.game.pack import Pack
from cwm.game.playout import playout
from cwm.game.store import load_pack
from cwm.runtime.engine import open_model
from cwm.runtime.learner import Learner
from cwm.runtime.seating import table_of
from cwm.worker import loader
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.intrinsics import OPTIONS
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.steps import KernelSteps, kernel_steps
from cwm.worker.network.appraisal import build_appraisal
from cwm.worker.network.evaluation import build_evaluation
from cwm.worker.network.layers import LEAK
from cwm.worker.network.weights import Network, sections, unpack

POSITIONS, ROUNDS = 1024, 4
app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def cost(game: str, seconds: float = 2.0) -> None:
    """One evaluation as the search makes it, beside one position of NumPy's batched dense pass."""
    pack = load_pack(game)
    stored = network_of(pack)
    if not (pack.bundled and stored):
        raise typer.BadParameter("name a bundled game that has a network")
    loader.install({p.value: code for p, code in pack.parts.items()}, pack.options, Part.MODEL.file)
    kernel = Kernel(loader.module(Part.KERNEL), hidden=pack.hidden)
    features = Features(loader.module(Part.FEATURES), kernel)
    network, states = unpack(stored.weights), _decisions(pack, kernel)
    evaluate = _evaluator(kernel_steps(kernel, table_of(pack)), features)
    ours, dense = _race(lambda: evaluate(network, states), _dense_pass(network), seconds=seconds)
    typer.echo(
        f"{game}, {network.value.inputs} x {network.value.width}: {ours * 1e6:.2f} µs an"
        f" evaluation, {dense * 1e6:.2f} µs in NumPy, a ratio of {ours / dense:.2f}"
    )


@app.command()
def threads(game: str, seconds: float = 8.0) -> None:
    """Decisions of self-play a second, with two threads over one, from the pack's network."""
    pack = load_pack(game)
    stored = network_of(pack)
    weights = stored.weights if stored else None
    with ExitStack() as stack:
        one, two = (
            stack.enter_context(Learner(pack, weights, seconds=60 / n, threads=n, seed=0))
            for n in (1, 2)
        )
        slow, fast = _race(
            lambda: one.practise(1.0, 0.5).decisions,
            lambda: two.practise(1.0, 0.5).decisions,
            seconds=seconds,
        )
    typer.echo(f"{game}: {1 / slow:,.0f} and {1 / fast:,.0f} a second, a gain of {slow / fast:.2f}")


def _race(*sides: Callable[[], int], seconds: float) -> list[float]:
    """The seconds for each unit of a side's work, which a call counts. The sides take turns."""
    spent, done = [0.0] * len(sides), [0] * len(sides)
    for side in sides:
        side()
    for number in range(1, ROUNDS + 1):
        for index, side in enumerate(sides):
            while spent[index] < seconds * number / ROUNDS:
                began = time.perf_counter()
                done[index] += side()
                spent[index] += time.perf_counter() - began
    return [time_taken / units for time_taken, units in zip(spent, done, strict=True)]


def _decisions(pack: Pack, kernel: Kernel) -> Any:
    """States of random games in which a player is to move."""
    model, rng = loader.module(Part.MODEL), random.Random(0)
    states: list[Any] = []
    with open_model(pack) as engine:
        while len(states) < POSITIONS:
            state = model.get_initial_state()
            for action in playout(engine, rng, turn_cap=pack.settings.turn_cap)[0]:
                if model.get_current_player(state) >= 0:
                    states.append(kernel.encode(state))
                state = model.apply_action(state, action)
    return np.array(states, np.int64)


def _evaluator(game: KernelSteps, features: Features) -> Any:
    """Values every move of each state. That includes making the move and finding its features."""
    evaluation = build_evaluation(game, features)
    appraisal = build_appraisal(game, evaluation)
    measure, new_values, new_flags = evaluation.measure, appraisal.new_values, appraisal.new_flags
    new_state, new_actions, copy = game.new_state, game.new_actions, game.copy
    player, legal = game.player, game.legal

    def evaluate(network: Network, states: Any) -> int:
        s, actions, values, flags = new_state(), new_actions(), new_values(), new_flags()
        evaluations = 0
        for index in range(len(states)):
            copy(states[index], s)
            count = legal(s, actions)
            measure(network, s, player(s), actions, count, values, flags)
            evaluations += count
        return evaluations

    return numba.njit(evaluate, **OPTIONS)


def _dense_pass(network: Network) -> Callable[[], int]:
    """Its time does not depend on which inputs are on, so they are random, and given for free."""
    first, second, outputs = sections(network.value)
    batch = (np.random.default_rng(0).random((POSITIONS, len(first) - 1)) < 0.05).astype("f4")

    def run() -> int:
        top = np.maximum(batch @ first[:-1] + first[-1], 0) @ second[:-1] + second[-1]
        return len(np.maximum(top, LEAK * top) @ outputs[0])

    return run


if __name__ == "__main__":
    app()
