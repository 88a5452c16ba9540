"""Simulations a second: our search beside OpenSpiel's, from the same decision in the same run."""

import contextlib
import random
import re
import time
from dataclasses import dataclass, replace
from statistics import fmean

from cwm.agents.openspiel.agent import open_search
from cwm.agents.openspiel.bridged import BridgedSearch
from cwm.agents.openspiel.native import NativeSearch
from cwm.agents.protocol import Turn
from cwm.errors import InputError
from cwm.game.contract import Engine, Tier, view_of
from cwm.game.engine import LocalEngine
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, random_action
from cwm.referees.source import Referee, open_referee
from cwm.runtime.searcher import Searcher
from cwm.spiel.terms import Budget
from cwm.worker.calls.search import SearchOptions

ROUNDS = 4  # the sides take turns, so that a change in the machine's load meets both
WARM_UP_SIMULATIONS = 20
SAMPLE_ROLLOUTS = 20


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    game: str
    tier: Tier
    threads: int
    simulations_per_second: float
    thread_gain: float | None  # over our own single thread, if there are several
    baseline: str
    baseline_simulations_per_second: float
    rollout_steps: float  # the mean length of a random game from the decision
    baseline_rollout_steps: float
    differences: list[str]  # how the two sides' work differs

    @property
    def ratio(self) -> float:
        return self.simulations_per_second / self.baseline_simulations_per_second


def bench(
    pack: Pack, *, seconds: float, threads: int = 1, tier: Tier | None = None, seed: int = 0
) -> Benchmark:
    """Give each side `seconds` in all, with one rollout a simulation and nothing solved or kept.

    With `tier="python"`, the baseline is OpenSpiel's Python bot over the pack's own model.
    """
    if tier == "compiled" and "kernel.py" not in pack.files:
        raise InputError(f"{pack.name} has no kernel. Try --tier python.")
    with contextlib.ExitStack() as stack:
        referee = stack.enter_context(contextlib.closing(open_referee(pack)))
        actions = _first_decision(pack, referee, random.Random(seed))
        positions = referee.positions(actions)
        player = positions[-1].player
        view = view_of(positions, actions, player, pack.information)
        turn = Turn(player=player, view=view, legal_actions=None, seed=seed)
        searchers = {
            count: stack.enter_context(Searcher(pack, tier=tier, use_value=False))
            for count in {1, threads}
        }
        tier_played = searchers[threads].prepare()
        baseline = _same_model(pack) if tier == "python" else open_search(pack)
        stack.callback(baseline.close)
        ours, theirs = _race(searchers, baseline, turn, seconds / ROUNDS)
        native = isinstance(baseline, NativeSearch)
        steps, whole = _rollout_lengths(referee, actions, random.Random(seed), native=native)
        return Benchmark(
            game=pack.name,
            tier=tier_played,
            threads=threads,
            simulations_per_second=ours[threads],
            thread_gain=ours[threads] / ours[1] if threads > 1 else None,
            baseline=baseline.bot,
            baseline_simulations_per_second=theirs,
            rollout_steps=steps,
            baseline_rollout_steps=whole,
            differences=_differences(pack, tier_played, baseline, split=steps != whole),
        )


def _same_model(pack: Pack) -> BridgedSearch:
    model = Referee("model.py", pack.model, pack.bundled)
    return BridgedSearch(pack, model)


def _first_decision(pack: Pack, referee: Engine, rng: random.Random) -> list[str]:
    """The way to the first position in which a player has a choice."""
    actions: list[str] = []
    while not (position := referee.position(actions)).terminal and len(actions) < MAX_GAME_LENGTH:
        if position.player >= 0 and len(position.legal_actions) > 1:
            return actions
        actions.append(random_action(position, rng))
    raise InputError(f"No player had a choice in this game of {pack.name}. Try another --seed.")


def _race(
    searchers: dict[int, Searcher],
    baseline: NativeSearch | BridgedSearch,
    turn: Turn,
    seconds: float,
) -> tuple[dict[int, float], float]:
    """Simulations a second: ours by thread count, paying for round trips, and the baseline's."""
    options = SearchOptions(seconds=seconds, solver=False, reuse=False)
    budget = Budget(simulations=WARM_UP_SIMULATIONS, solver=False, repeatable=False)
    warm_up = replace(options, seconds=None, simulations=WARM_UP_SIMULATIONS)
    for threads, searcher in searchers.items():
        searcher.search(turn.view, turn.player, seed=turn.seed, options=warm_up)
        searcher.prepare(replace(options, threads=threads))
    last = baseline.decide(turn, budget)
    # The C++ ISMCTSBot does not tell how many simulations it ran in a given time.
    counted = baseline.bot == "C++ ISMCTSBot"
    while counted and last.seconds < seconds / 10:
        last = baseline.decide(turn, replace(budget, simulations=4 * last.simulations))
    ours, our_seconds = dict.fromkeys(searchers, 0), dict.fromkeys(searchers, 0.0)
    theirs, their_seconds = 0, 0.0
    for number in range(ROUNDS):
        seed = derive_seed(turn.seed, number)
        for threads, searcher in searchers.items():
            started, own = time.perf_counter(), replace(options, threads=threads)
            ours[threads] += searcher.search(
                turn.view, turn.player, seed=seed, options=own
            ).simulations
            our_seconds[threads] += time.perf_counter() - started
        budget = (
            replace(budget, simulations=round(seconds * last.simulations / last.seconds))
            if counted
            else replace(budget, seconds=seconds)
        )
        last = baseline.decide(replace(turn, seed=seed), budget)
        theirs += last.simulations
        their_seconds += last.seconds
    return {n: ours[n] / our_seconds[n] for n in ours}, theirs / their_seconds


def _rollout_lengths(
    referee: Engine, start: list[str], rng: random.Random, *, native: bool
) -> tuple[float, float]:
    """The mean number of steps in our notation, and of the baseline's actions in the same games."""
    steps, whole = [], []
    for _ in range(SAMPLE_ROLLOUTS):
        actions = list(start)
        while not (position := referee.position(actions)).terminal:
            actions.append(random_action(position, rng))
        steps.append(len(actions) - len(start))
        if native and isinstance(referee, LocalEngine):
            first, last = (referee.state(line).spiel.move_number() for line in (start, actions))
            whole.append(last - first)
    return fmean(steps), fmean(whole or steps)


def _differences(
    pack: Pack, tier: Tier, baseline: NativeSearch | BridgedSearch, *, split: bool
) -> list[str]:
    native, hidden = isinstance(baseline, NativeSearch), pack.information == "imperfect"
    shortcut = re.search(r"^def random_action\(", pack.files.get("kernel.py", ""), re.MULTILINE)
    notes = {
        "Our kernel picks each rollout move with `random_action`, without listing the legal"
        " moves, and perhaps not uniformly.": tier == "compiled" and shortcut,
        "Our notation splits OpenSpiel's moves, so our rollouts pick a step at a time where"
        " OpenSpiel's list and pick whole moves.": split,
        "We draw each simulation's world from a pool sampled once a search, where OpenSpiel"
        " resamples for every simulation.": hidden and baseline.bot == "C++ ISMCTSBot",
        "Both sides draw each simulation's world from a pool sampled once a search; only ours"
        " pays for the sampling.": hidden and baseline.bot != "C++ ISMCTSBot",
        "The baseline has no C++ game here: it runs in a sandbox like ours, and its rollouts call"
        " the game's Python code directly.": not native,
    }
    return [note for note, applies in notes.items() if applies]
