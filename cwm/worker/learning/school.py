"""Run self-play on every core. Each thread fits its own copy, and the copies are averaged."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.random import default_rng

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.playout import derive_seed
from cwm.game.weights import MOVE_ROWS, Weights
from cwm.worker import loader
from cwm.worker.calls.learning import Begin, Begun, Compare, Compared, Export, Practise, Practised
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.kernel import Kernel
from cwm.worker.compiler.machine_code import Compiled
from cwm.worker.compiler.machine_code import warm_up as warm_up
from cwm.worker.compiler.steps import kernel_steps
from cwm.worker.learning import recipe
from cwm.worker.learning.fitting import MOVES_KEPT, new_pupil
from cwm.worker.learning.revealing import OFTEN, build_survey
from cwm.worker.learning.selfplay import TALLY_FIELDS, Desk, Plan, build_practice, new_desk
from cwm.worker.network.appraisal import WIDE
from cwm.worker.network.weights import (
    Network,
    copy_of,
    grown,
    new_layers,
    new_network,
    pack,
    sections,
    unpack,
)
from cwm.worker.serve import answers

ROUND_SECONDS = 0.25  # between two averagings
DECISIONS_A_CALL = 100
SURVEY_STEPS = 100_000


class School:
    def __init__(self, call: Begin) -> None:
        table, self._cap = call.table, call.turn_cap
        kernel = Kernel(loader.module(Part.KERNEL), hidden=table.hidden)
        features = Features(loader.module(Part.FEATURES), kernel)
        game = kernel_steps(kernel, table)
        self._hidden = table.hidden
        self._start = np.array(kernel.encode(loader.module(Part.MODEL).get_initial_state()))
        self.compiled: dict[str, Compiled] = {}

        capped = recipe.AT_RANDOM._replace(cap=self._cap or MAX_GAME_LENGTH)
        counts = np.zeros((MOVE_ROWS, 2), np.int64)
        if table.hidden:
            bits = np.full(1, derive_seed(call.seed, "survey"))
            arguments = (self._start, bits, SURVEY_STEPS, capped.cap, counts)
            saved = call.saved.get("survey")
            survey = Compiled(lambda: build_survey(game, features), arguments, saved)
            self.compiled["survey"] = survey
            survey.call(*arguments)
        revealing = (counts[:, 1] > OFTEN * counts[:, 0]).astype(np.uint8)
        with_moves = bool(revealing.any()) or kernel.max_actions > WIDE
        self._work = call.seconds * call.threads
        rng = default_rng(derive_seed(call.seed, "weights"))
        network = new_network(features.size, with_moves, rng, recipe.width(self._work))
        self.continued = call.weights is not None and call.weights.inputs == features.size
        inherited_moves = bool(call.weights and self.continued and call.weights.move_width)
        if call.weights and self.continued:
            old = unpack(call.weights)
            value, moves = grown(old.value, network.value), grown(old.moves, network.moves)
            network = old._replace(value=value, moves=moves)
        self._networks = [
            copy_of(network._replace(revealing=revealing)) for _ in range(call.threads)
        ]

        examples = max(recipe.memory(self._work) // call.threads, MAX_GAME_LENGTH)
        self._desks = [
            new_desk(
                new_pupil(network.value, examples, features.max_active, table.players),
                new_pupil(network.moves, examples, features.max_active, MOVES_KEPT),
                table.players,
                derive_seed(call.seed, thread),
            )
            for thread in range(call.threads)
        ]
        example = (network, network, self._start, self._desks[0], recipe.AT_RANDOM, 0)
        saved = call.saved.get("practice")
        self.compiled["practice"] = Compiled(lambda: build_practice(game, features), example, saved)
        self._pool = ThreadPoolExecutor(call.threads)
        self._rounds = 0
        first = capped._replace(blunders=0.05) if self.continued else capped
        self._lately = self._play(self._networks, first, ROUND_SECONDS)
        if not self._lately["decisions"]:
            raise ModelError("No player ever moves in this game, so there is nothing to learn")
        if not self.continued:
            self._change(centre=self._lately["sums"] / self._lately["samples"])
        if not (revealing.any() or self._lately["wide"] or inherited_moves):
            self._change(moves=new_layers(features.size, 0, MOVE_ROWS, rng))
        self._rescale(self._lately, weight=0.0 if self.continued else 1.0)

    @property
    def network(self) -> Network:
        return self._networks[0]

    def practise(self, seconds: float, progress: float) -> Practised:
        games = decisions = misses = 0.0
        rounds, began = math.ceil(seconds / ROUND_SECONDS), time.process_time()
        for _ in range(rounds):
            self._rounds += 1
            tally = self._play(self._networks, self._plan(progress), seconds / rounds)
            self._average()
            self._rescale(tally, weight=0.05)
            self._lately = {name: 0.8 * self._lately[name] + tally[name] for name in tally}
            games, decisions = games + tally["games"], decisions + tally["decisions"]
            misses += tally["misses"]
        if not math.isfinite(misses):
            raise ModelError("The game's rewards are not finite numbers, so nothing can be learned")
        error = math.sqrt(misses / max(decisions, 1))
        return Practised(int(games), int(decisions), error, time.process_time() - began)

    def compare(self, other: Network, seconds: float) -> Compared:
        plan = self._plan(1.0)._replace(rate=0.0)
        tally = self._play([other] * len(self._desks), plan, seconds)
        games = tally["games"]
        mean = tally["returns"] / games
        variance = max(tally["return_squares"] / games - mean**2, 0.0)
        return Compared(int(games), mean, math.sqrt(variance))

    def _plan(self, progress: float) -> Plan:
        lately = self._lately
        decisions = max(lately["decisions"], 1.0)
        return recipe.plan(
            progress,
            work=self._work,
            rounds=self._rounds,
            continued=self.continued,
            hidden=self._hidden,
            turn_cap=self._cap,
            length=decisions / lately["games"],
            options=lately["options"] / decisions,
            gap=lately["gaps"] / decisions,
            alike=lately["alike"] / lately["games"],
        )

    def _play(self, networks: list[Network], plan: Plan, seconds: float) -> dict[str, float]:
        """Play on every thread, each with one of `networks`, and gather the tallies."""
        practise, deadline = self.compiled["practice"].call, time.perf_counter() + seconds

        def work(network: Network, rival: Network, desk: Desk) -> Any:
            for name in TALLY_FIELDS:
                desk.tally[name] = 0
            while not desk.tally["games"][0] or time.perf_counter() < deadline:
                practise(network, rival, self._start, desk, plan, DECISIONS_A_CALL)
            return desk.tally[0]

        tallies = list(self._pool.map(work, networks, self._networks, self._desks))
        gather: dict[str, Any] = {"lowest": min, "highest": max}
        return {
            name: float(gather.get(name, sum)(tally[name] for tally in tallies))
            for name in TALLY_FIELDS
        }

    def _average(self) -> None:
        for copies in zip(*(network[:2] for network in self._networks), strict=True):
            first, *others = (layers.weights for layers in copies)
            for other in others:
                first += other
            first /= len(copies)
            for other in others:
                other[:] = first

    def _rescale(self, tally: dict[str, float], weight: float) -> None:
        """Follow the spread of the rewards, which changes with skill, and keep the values."""
        old = self.network
        mean, square = (tally[name] / max(tally["samples"], 1) for name in ("sums", "squares"))
        seen = math.sqrt(max(square - old.centre * (2 * mean - old.centre), 0.0)) or old.scale
        scale = (1 - weight) * old.scale + weight * seen
        lowest, highest = min(old.lowest, tally["lowest"]), max(old.highest, tally["highest"])
        for network in self._networks:
            for layers in network[:2]:
                if layers.width and weight < 1:
                    sections(layers)[2][:] *= old.scale / scale
        self._change(scale=scale, lowest=lowest, highest=highest)

    def _change(self, **fields: Any) -> None:
        self._networks = [network._replace(**fields) for network in self._networks]


_school: School


@answers
def begin(call: Begin) -> Begun:
    global _school
    _school = School(call)
    made = {name: each.machine_code for name, each in _school.compiled.items() if each.machine_code}
    return Begun(made, _school.continued)


@answers
def practise(call: Practise) -> Practised:
    return _school.practise(call.seconds, call.progress)


@answers
def export(call: Export) -> Weights:
    return pack(_school.network)


@answers
def compare(call: Compare) -> Compared:
    return _school.compare(unpack(call.weights), call.seconds)
