"""Simulations a second: our search beside OpenSpiel's, from the same decision in the same run."""

import contextlib
import random
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean, geometric_mean

from cwm.agents.openspiel.agent import open_search
from cwm.agents.openspiel.bridged import BridgedSearch
from cwm.agents.openspiel.native import NativeSearch
from cwm.agents.protocol import Turn
from cwm.errors import InputError
from cwm.game.code import Part
from cwm.game.contract import Engine, Tier
from cwm.game.engine import LocalEngine
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, random_action
from cwm.referees.source import Referee, open_referee
from cwm.runtime.program import Program
from cwm.runtime.searcher import Searcher
from cwm.spiel.terms import Budget
from cwm.worker.calls.engine import Offers
from cwm.worker.calls.search import SearchOptions

ROUNDS = 4  # the sides take turns, so that a change in the machine's load meets both
WARM_UP_SIMULATIONS = 20
SAMPLE_ROLLOUTS = 20
SECONDS = (0.01, 600.0)


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    game: str
    tier: Tier
    threads: int
    simulations_per_second: float  # without a network
    network_simulations_per_second: float | None  # with the pack's, if it has one
    thread_gain: float | None  # over our own single thread, if there are several
    baseline: str
    baseline_simulations_per_second: float
    rollout_steps: float  # the mean length of a random game from the decision
    baseline_rollout_steps: float
    differences: list[str]  # how the two sides' work differs

    @property
    def ratio(self) -> float:
        return self.simulations_per_second / self.baseline_simulations_per_second


@dataclass(frozen=True)
class _Side:
    """One of our searches in the race."""

    threads: int
    network: bool = False


def bench(
    pack: Pack, *, seconds: float, threads: int = 1, tier: Tier | None = None, seed: int = 0
) -> Benchmark:
    """Give each side `seconds` in all, with one rollout a simulation and nothing solved or kept.

    With `tier="python"`, the baseline is OpenSpiel's Python bot over the pack's own model. A pack's
    network, which takes the place of rollouts, is timed as one more side.
    """
    if not SECONDS[0] <= seconds <= SECONDS[1]:
        raise InputError(f"--seconds must be from {SECONDS[0]:g} to {SECONDS[1]:g}, not {seconds}.")
    if tier == "compiled" and Part.KERNEL not in pack.parts:
        raise InputError(f"{pack.label} has no kernel. Try --tier python.")
    with contextlib.ExitStack() as stack:
        referee = stack.enter_context(contextlib.closing(open_referee(pack)))
        line = _first_decision(pack, referee, random.Random(seed))
        player = line.position.player
        turn = Turn(
            player=player,
            view=line.view(player, pack.information),
            legal_actions=None,
            seed=seed,
            decisions_left=line.decisions_left,
        )
        plain, alone, learned = _Side(threads), _Side(1), _Side(threads, network=True)
        rollouts = pack.without(Part.FEATURES)
        searchers = {
            side: stack.enter_context(Searcher(rollouts, tier=tier, use_value=False))
            for side in dict.fromkeys([alone, plain])
        }
        tier_played = searchers[plain].prepare()
        if pack.network and tier_played == "compiled":
            searchers[learned] = stack.enter_context(Searcher(pack, tier=tier))
        baseline = _same_model(pack) if tier == "python" else open_search(pack)
        stack.callback(baseline.close)
        ours, theirs = _race(searchers, baseline, turn, seconds / ROUNDS)
        if learned in searchers and searchers[learned].failures:
            del ours[learned]  # it has warned, and what was timed is not the network
        native = isinstance(baseline, NativeSearch)
        steps, whole = _rollout_lengths(
            pack, referee, line.actions, random.Random(seed), native=native
        )
        return Benchmark(
            game=pack.label,
            tier=tier_played,
            threads=threads,
            simulations_per_second=ours[plain],
            network_simulations_per_second=ours.get(learned),
            thread_gain=ours[plain] / ours[alone] if threads > 1 else None,
            baseline=baseline.bot,
            baseline_simulations_per_second=theirs,
            rollout_steps=steps,
            baseline_rollout_steps=whole,
            differences=_differences(pack, tier_played, baseline, split=steps != whole),
        )


def _same_model(pack: Pack) -> BridgedSearch:
    model = Referee(Part.MODEL.file, pack.model, pack.bundled, pack.options)
    return BridgedSearch(pack, model)


def _first_decision(pack: Pack, referee: Engine, rng: random.Random) -> Line:
    """The way to the first position in which a player has a choice."""
    line = Line(referee, turn_cap=pack.settings.turn_cap)
    while not line.over:
        if line.position.player >= 0 and len(line.position.legal_actions) > 1:
            return line
        line.push(random_action(line.position, rng))
    raise InputError(f"No player had a choice in this game of {pack.label}. Try another --seed.")


def _race(
    searchers: dict[_Side, Searcher],
    baseline: NativeSearch | BridgedSearch,
    turn: Turn,
    seconds: float,
) -> tuple[dict[_Side, float], float]:
    """Simulations a second: ours by side, paying for round trips, and the baseline's."""
    options = SearchOptions(seconds=seconds, solver=False, reuse=False, hurry=False)
    budget = Budget(simulations=WARM_UP_SIMULATIONS, solver=False, repeatable=False)
    warm_up = replace(options, seconds=None, simulations=WARM_UP_SIMULATIONS)
    for side, searcher in searchers.items():
        searcher.search(turn.view, turn.player, seed=turn.seed, options=warm_up)
        searcher.prepare(replace(options, threads=side.threads))
    last = baseline.decide(turn, budget)
    # The C++ ISMCTSBot does not tell how many simulations it ran in a given time.
    counted = baseline.bot == "C++ ISMCTSBot"
    while counted and last.seconds < seconds / 10:
        last = baseline.decide(turn, replace(budget, simulations=4 * last.simulations))
    ours, our_seconds = dict.fromkeys(searchers, 0), dict.fromkeys(searchers, 0.0)
    theirs, their_seconds = 0, 0.0
    for number in range(ROUNDS):
        seed = derive_seed(turn.seed, number)
        for side, searcher in searchers.items():
            started, own = time.perf_counter(), replace(options, threads=side.threads)
            ours[side] += searcher.search(
                turn.view, turn.player, seed=seed, options=own, decisions_left=turn.decisions_left
            ).simulations
            our_seconds[side] += time.perf_counter() - started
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
    pack: Pack, referee: Engine, start: list[str], rng: random.Random, *, native: bool
) -> tuple[float, float]:
    """The mean number of steps in our notation, and of the baseline's actions in the same games."""
    steps, whole = [], []
    for _ in range(SAMPLE_ROLLOUTS):
        line = Line(referee, start, turn_cap=pack.settings.turn_cap)
        while not line.over:
            line.push(random_action(line.position, rng))
        actions = line.actions
        steps.append(len(actions) - len(start))
        if native and isinstance(referee, LocalEngine):
            first, last = (referee.state(way).spiel.move_number() for way in (start, actions))
            whole.append(last - first)
    return fmean(steps), fmean(whole or steps)


def _differences(
    pack: Pack, tier: Tier, baseline: NativeSearch | BridgedSearch, *, split: bool
) -> list[str]:
    native, hidden = isinstance(baseline, NativeSearch), pack.hidden
    notes = {
        "Our kernel picks each rollout move with `random_action`, without listing the legal"
        " moves, and perhaps not uniformly.": tier == "compiled" and _picks_its_own_moves(pack),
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


def _picks_its_own_moves(pack: Pack) -> bool:
    with Program(pack.code(Part.KERNEL), [Offers]) as program:
        return bool(program.ask(Offers(Part.KERNEL, ["random_action"])))


def geometric_means(results: Iterable[Benchmark]) -> dict[str, float]:
    """The mean ratio against C++ baselines, and apart from it against Python ones."""
    ratios = defaultdict(list)
    for result in results:
        ratios[result.baseline.split()[0]].append(result.ratio)
    return {language: geometric_mean(group) for language, group in ratios.items()}
