"""Play the games that an analysis rests on, within its time."""

import contextlib
import itertools
import logging
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from cwm.agents.equilibrium import Solution, solve
from cwm.agents.protocol import Decision, Turn, VoidGameError
from cwm.agents.search import SearchAgent
from cwm.errors import CwmError, ModelError
from cwm.game.contract import Tier
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.play.loop import Choose, Game
from cwm.referees.source import open_referee
from cwm.worker.calls.search import SearchOptions

Progress = Callable[[str, float], None]  # what is going on, and the share that is done

RANDOM = 0  # the simulations of a player that does not search
_FEWEST_SIMULATIONS, _MOST_SIMULATIONS = 16, 1024
_LADDER_FACTOR = 4
_COST_OF_A_ROUND = 4  # in self-play games, the ladder's deeper searches included
_TRIAL_SHARE = 0.1  # of the time: the most for a trial game, and again for a trial search
_TRIAL_SECONDS = 0.3


@dataclass(frozen=True)
class Played:
    record: Record
    offered: list[list[str]]  # the legal moves at each decision
    moves: list[tuple[int, str]]  # who chose what there


@dataclass
class Sample:
    planned: int  # games in each experiment
    simulations: int
    solution: Solution | None
    tier: Tier = "python"
    cut_short: bool = False  # by the clock
    random: list[Played] = field(default_factory=list)
    skilled: list[Played] = field(default_factory=list)
    openings: list[Played] = field(default_factory=list)  # the first move imposed
    # By (stronger, weaker) simulations: for each deal, a game with the stronger as each team.
    ladder: dict[tuple[int, int], list[list[Record]]] = field(default_factory=dict)

    def records(self) -> Iterator[Record]:
        yield from (game.record for game in (*self.random, *self.skilled, *self.openings))
        yield from (record for deals in self.ladder.values() for deal in deals for record in deal)


def play_sample(
    pack: Pack,
    *,
    games: int,
    simulations: int | None,
    seconds: float | None,
    seed: int,
    progress: Progress,
) -> Sample:
    """Play rounds of every experiment until `games` are done or `seconds` have passed.

    Starting workers, compiling and solving are off the clock. Every move is on it.
    """
    with _Experiments(pack, seed) as experiments:
        progress("Getting ready", 0)
        experiments.prepare()
        try:
            solution = solve(pack)
        except ModelError as error:
            logging.getLogger("cwm").warning("Could not solve %s: %s", pack.label, error)
            solution = None
        start, limit = time.monotonic(), seconds or math.inf
        sample = Sample(games, simulations or experiments.affordable(games, seconds), solution)
        experiments.deadline = start + limit
        try:
            for number in range(games):
                progress("Playing", max(number / games, (time.monotonic() - start) / limit))
                experiments.play_round(sample, number)
        except _OutOfTimeError:
            sample.cut_short = True
        sample.tier = max(experiments.tiers, default=pack.tier)
    if not sample.skilled:
        raise CwmError(
            "The time ran out before one game of skilled play ended. Raise --seconds or lower"
            " --sims."
        )
    return sample


class _OutOfTimeError(VoidGameError):
    """The game under way is given up."""


class _Experiments(contextlib.ExitStack):
    def __init__(self, pack: Pack, seed: int) -> None:
        super().__init__()
        self.deadline = math.inf
        self.tiers: set[Tier] = set()  # on which the search has played
        self._pack = pack
        self._seed = seed
        self._referee = self.enter_context(contextlib.closing(open_referee(pack)))
        # Where there are secrets, each seat searches in a worker of its own.
        self._agents = [
            self.enter_context(contextlib.closing(SearchAgent(pack, SearchOptions())))
            for _ in range(pack.players if pack.hidden else 1)
        ]
        self._imposed: Counter[str] = Counter()
        self._ids = itertools.count()

    def prepare(self) -> None:
        for agent in self._agents:
            agent.prepare()

    def affordable(self, games: int, seconds: float | None) -> int:
        """The power of two of simulations a move at which `games` rounds fit the time."""
        if seconds is None:
            return _MOST_SIMULATIONS // _LADDER_FACTOR
        first: Turn | None = None
        choices = 0

        def note(turn: Turn) -> str | Decision:
            nonlocal first, choices
            if len(turn.legal_actions or ()) > 1:
                first, choices = first or turn, choices + 1
            return self._choose(turn, RANDOM)

        self.deadline = time.monotonic() + _TRIAL_SHARE * seconds
        try:
            self._play([note] * self._pack.players, "speed")
        except _OutOfTimeError:
            return _FEWEST_SIMULATIONS
        if first is None:
            return _FEWEST_SIMULATIONS
        allowed = min(_TRIAL_SECONDS, _TRIAL_SHARE * seconds)
        trial = SearchOptions(seconds=allowed, solver=False, hurry=False)
        result = self._agent(first).act(first, trial)
        speed = result.simulations / max(result.seconds, 1e-6)
        budget = speed * seconds / (games * _COST_OF_A_ROUND * choices)
        power = 1 << int(math.log2(max(budget, _FEWEST_SIMULATIONS)))
        return min(power, _MOST_SIMULATIONS)

    def play_round(self, sample: Sample, number: int) -> None:
        seats, teams, level = self._pack.players, self._pack.teams, sample.simulations
        skilled = self._player(level, sample.solution)
        sample.random.append(self._play([self._player(RANDOM)] * seats, "random", number))
        sample.skilled.append(self._play([skilled] * seats, "skilled", number))
        sample.openings.append(self._play([self._opening(skilled)] * seats, "opening", number))
        if number % (2 * len(teams)):
            return
        levels = (int(level * _LADDER_FACTOR**power) for power in (-2, -1, 0, 1))
        rungs = [RANDOM, *(rung for rung in levels if rung >= _LADDER_FACTOR)]
        for weaker, stronger in itertools.pairwise(rungs):
            lineups = (
                [self._player(stronger if seat in team else weaker) for seat in range(seats)]
                for team in teams
            )
            deal = [self._play(lineup, "ladder", number).record for lineup in lineups]
            sample.ladder.setdefault((stronger, weaker), []).append(deal)

    def _player(self, simulations: int, solution: Solution | None = None) -> Choose:
        def choose(turn: Turn) -> str | Decision:
            odds = solution.probabilities(turn.view, turn.player) if solution else None
            if odds and odds.keys() == set(turn.legal_actions or ()):
                return random.Random(turn.seed).choices(list(odds), list(odds.values()))[0]
            return self._choose(turn, simulations)

        return choose

    def _opening(self, then: Choose) -> Choose:
        """Makes the game's first choice with the move least tried so far, then plays on."""
        opened = False

        def choose(turn: Turn) -> str | Decision:
            nonlocal opened
            legal = list(turn.legal_actions or ())
            if opened or len(legal) == 1:
                return then(turn)
            opened = True
            random.Random(turn.seed).shuffle(legal)
            move = min(legal, key=self._imposed.__getitem__)
            self._imposed[move] += 1
            return move

        return choose

    def _choose(self, turn: Turn, simulations: int) -> str | Decision:
        legal = turn.legal_actions or []
        if simulations == RANDOM or len(legal) == 1:
            return random.Random(turn.seed).choice(legal)
        options = SearchOptions(simulations=simulations, seconds=self._time_left(), reuse=False)
        decision = self._agent(turn).act(turn, options)
        self._time_left()  # a search that the clock stopped is not of the strength that is reported
        if decision.tier:
            self.tiers.add(decision.tier)
        return decision

    def _time_left(self) -> float | None:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise _OutOfTimeError
        return left if left < math.inf else None

    def _agent(self, turn: Turn) -> SearchAgent:
        return self._agents[turn.player % len(self._agents)]

    def _play(self, lineup: Sequence[Choose], *deal: object) -> Played:
        seed = derive_seed(self._seed, *deal)
        game = Game(self._pack, self._referee, seed=seed, game_id=str(next(self._ids)))
        while not game.over:
            self._time_left()
            game.step(lambda turn: lineup[turn.player](turn))
        if game.forfeit:
            raise ModelError(f"The search could not finish a game. {game.forfeit.reason}")
        steps = zip(game.line.positions, game.line.actions, strict=False)
        decisions = [(position, action) for position, action in steps if position.player >= 0]
        return Played(
            game.record(),
            [position.legal_actions for position, _ in decisions],
            [(position.player, action) for position, action in decisions],
        )
