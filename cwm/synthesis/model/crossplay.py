"""Drop bad models by letting their agents play inside each other's models."""

import itertools
import random
import statistics
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from cwm.agents.search import SearchAgent
from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, playout
from cwm.play.loop import play_game
from cwm.runtime.engine import open_model
from cwm.synthesis.asking.refine import Attempt
from cwm.synthesis.model.modeller import Written
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run
from cwm.worker.calls.search import SearchOptions

TOLERANCE = 0.1  # of the range of returns, by which a model may trail the best
GAMES_WANTED = 72
STEPS_A_MOVE = 500  # of rollouts: counted, so that a seed repeats and a slow model loses nothing
MIN_SIMULATIONS, MAX_SIMULATIONS = 2, 100


def best_of(run: Run, blueprint: Blueprint, attempts: Sequence[Attempt[Any]]) -> Written:
    """The sample that does best in its tests, of those that cross-play keeps, and how each did."""
    samples = [attempt.best for attempt in attempts]
    if len(samples) == 1:
        return Written(samples[0], attempts[0].stopped)
    table: list[dict[str, Any]] = [
        {"passes": sample.passes, "score": sample.score} if sample else {} for sample in samples
    ]
    packs: dict[int, Pack] = {}
    for number, sample in enumerate(samples):
        with suppress(ModelError):
            if sample:
                packs[number] = blueprint.with_model(sample.code)
    # Models that differ on the number of players cannot meet: the majority stays.
    players = statistics.mode(pack.players for pack in packs.values()) if packs else 0
    packs = {number: pack for number, pack in packs.items() if pack.players == players}
    if len(packs) > 1:
        entrants = list(packs.values())
        with run.step(f"model.py: cross-play between {len(packs)} samples"):
            results = run.measured(
                digest("cross-play", [pack.digest for pack in entrants]),
                lambda: cross_play(entrants, seed=run.seed("cross-play")),
            )
        for number, result in zip(packs, results, strict=True):
            table[number] |= result

    def merit(number: int) -> tuple[bool, bool, float, float]:
        row = table[number]
        kept = row.get("kept", number in packs)
        return row.get("passes", False), kept, row.get("score", -1), row.get("mean_return") or 0

    best = max(range(len(samples)), key=merit)
    table[best]["chosen"] = True
    return Written(samples[best], attempts[best].stopped, table)


def cross_play(packs: Sequence[Pack], *, seed: int) -> list[dict[str, Any]]:
    """Each model's mean return, with no legal moves shown, and whether it stays."""
    earned: list[list[float]] = [[] for _ in packs]
    pairs = list(itertools.permutations(range(len(packs)), 2))
    deals = max(1, GAMES_WANTED // (len(packs) * len(pairs)))
    search = SearchOptions(simulations=_simulations(packs))
    with ExitStack() as stack:
        agents = [stack.enter_context(closing(SearchAgent(pack, search))) for pack in packs]
        for number, host in enumerate(packs):
            with open_model(host) as referee:
                for deal, pair in itertools.product(range(deals), pairs):
                    seated = [pair[seat % 2] for seat in range(host.players)]
                    with suppress(ModelError):  # a broken host is no fault of its guests
                        record = play_game(
                            host,
                            referee,
                            [agents[index] for index in seated],
                            seed=derive_seed(seed, deal),
                            game_id=f"{number}-{deal}-{pair}",
                            paper=True,
                        )
                        for index, result in zip(seated, record.returns, strict=True):
                            earned[index].append(result)
    if not all(earned):
        return [{"mean_return": None, "kept": True} for _ in packs]
    means = [statistics.fmean(results) for results in earned]
    margin = TOLERANCE * (max(map(max, earned)) - min(map(min, earned)))
    return [{"mean_return": round(mean, 4), "kept": mean >= max(means) - margin} for mean in means]


def _simulations(packs: Sequence[Pack]) -> int:
    """Fewer in a longer game, by the first model that can play one through."""
    for pack in packs:
        with suppress(ModelError), open_model(pack) as model:
            length = len(playout(model, random.Random(0), turn_cap=pack.settings.turn_cap)[0])
            return min(max(STEPS_A_MOVE // max(length, 1), MIN_SIMULATIONS), MAX_SIMULATIONS)
    return MIN_SIMULATIONS
