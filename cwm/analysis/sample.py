"""Play the games that an analysis rests on, within its time."""

import contextlib
import itertools
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cwm.agents.equilibrium import Solution, solve
from cwm.agents.protocol import Agent, Turn, VoidGameError
from cwm.errors import CwmError, ModelError
from cwm.game.contract import Tier
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.play.loop import play_game
from cwm.referees.source import open_referee
from cwm.runtime.searcher import Searcher
from cwm.worker.calls.search import SearchOptions

Progress = Callable[[str, float], None]  # what is going on, and the share that is done

RANDOM = 0  # the simulations of a player that does not search
_FEWEST_SIMULATIONS, _MOST_SIMULATIONS = 16, 1024
_LADDER_FACTOR = 4
_COST_OF_A_ROUND = 4  # in self-play games, the ladder's deeper searches included


@dataclass(frozen=True)
class Played:
    record: Record
    options: list[list[str]]  # the legal moves at each decision
    moves: list[tuple[int, str]]  # who chose what there


@dataclass
class Sample:
    tier: Tier
    simulations: int
    solution: Solution | None
    random: list[Played] = field(default_factory=list)
    skilled: list[Played] = field(default_factory=list)
    openings: list[Played] = field(default_factory=list)  # the first move imposed
    # By (stronger, weaker) simulations: for each deal, a game with the stronger in each seat.
    ladder: dict[tuple[int, int], list[list[Record]]] = field(default_factory=dict)


def play_sample(
    pack: Pack,
    *,
    games: int,
    simulations: int | None,
    seconds: float | None,
    seed: int,
    progress: Progress,
) -> Sample:
    """Play rounds of every experiment until `games` are done or `seconds` have passed."""
    with _Experiments(pack, seed) as experiments:
        progress("Getting ready", 0)
        sample = Sample(experiments.prepare(), simulations or 0, solve(pack))
        if not simulations:
            sample.simulations = experiments.affordable(games, seconds)
        start = time.monotonic()
        experiments.deadline = start + (seconds or math.inf)
        with contextlib.suppress(VoidGameError):
            for number in range(games):
                spent = (time.monotonic() - start) / (seconds or math.inf)
                progress("Playing", max(number / games, spent))
                experiments.play_round(sample, number)
    if not sample.skilled:
        raise CwmError("The time ran out before one game ended. Raise --seconds or lower --sims.")
    return sample


class _Experiments(contextlib.ExitStack):
    def __init__(self, pack: Pack, seed: int) -> None:
        super().__init__()
        self.deadline = math.inf
        self._pack = pack
        self._seed = seed
        self._referee = self.enter_context(contextlib.closing(open_referee(pack)))
        # Where there are secrets, each seat searches in a worker of its own.
        count = pack.players if pack.information == "imperfect" else 1
        self._searchers = [self.enter_context(Searcher(pack)) for _ in range(count)]
        self._imposed: Counter[str] = Counter()
        self._ids = itertools.count()

    def prepare(self) -> Tier:
        return min(searcher.prepare() for searcher in self._searchers)

    def affordable(self, games: int, seconds: float | None) -> int:
        """The power of two of simulations a move at which `games` rounds fit the time."""
        if seconds is None:
            return _MOST_SIMULATIONS // _LADDER_FACTOR
        turns: list[Turn] = []

        def note(turn: Turn) -> str:
            turns.append(turn)
            return self._choose(turn, RANDOM)

        self._play([note] * self._pack.players, "speed")
        open_turns = [turn for turn in turns if len(turn.legal_actions or ()) > 1]
        if not open_turns:
            return _FEWEST_SIMULATIONS
        first = open_turns[0]
        result = self._searcher(first).search(
            first.view, first.player, seed=0, options=SearchOptions(seconds=0.3, solver=False)
        )
        speed = result.simulations / max(result.seconds, 1e-6)
        budget = speed * seconds / (games * _COST_OF_A_ROUND * len(open_turns))
        power = 1 << int(math.log2(max(budget, _FEWEST_SIMULATIONS)))
        return min(power, _MOST_SIMULATIONS)

    def play_round(self, sample: Sample, number: int) -> None:
        seats, level = self._pack.players, sample.simulations
        skilled = self._player(level, sample.solution)
        sample.random.append(self._play([self._player(RANDOM)] * seats, "random", number))
        sample.skilled.append(self._play([skilled] * seats, "skilled", number))
        sample.openings.append(self._play([self._opening(skilled)] * seats, "opening", number))
        if number % (2 * seats):
            return
        levels = (int(level * _LADDER_FACTOR**power) for power in (-2, -1, 0, 1))
        rungs = [RANDOM, *(rung for rung in levels if rung >= _LADDER_FACTOR)]
        for weaker, stronger in itertools.pairwise(rungs):
            lineups = (
                [self._player(stronger if seat == own else weaker) for seat in range(seats)]
                for own in range(seats)
            )
            deal = [self._play(lineup, "ladder", number).record for lineup in lineups]
            sample.ladder.setdefault((stronger, weaker), []).append(deal)

    def _player(self, simulations: int, solution: Solution | None = None) -> Callable[[Turn], str]:
        def choose(turn: Turn) -> str:
            if solution and (odds := solution.probabilities(turn.view, turn.player)):
                return random.Random(turn.seed).choices(list(odds), list(odds.values()))[0]
            return self._choose(turn, simulations)

        return choose

    def _opening(self, then: Callable[[Turn], str]) -> Callable[[Turn], str]:
        """Makes the game's first choice with the move least tried so far, then plays on."""
        opened = False

        def choose(turn: Turn) -> str:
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

    def _choose(self, turn: Turn, simulations: int) -> str:
        if time.monotonic() > self.deadline:
            raise VoidGameError("Out of time")
        legal = turn.legal_actions or []
        if simulations == RANDOM or len(legal) == 1:
            return random.Random(turn.seed).choice(legal)
        result = self._searcher(turn).search(
            turn.view,
            turn.player,
            seed=turn.seed,
            options=SearchOptions(simulations=simulations, reuse=False),
            legal_actions=legal,
            game_id=turn.game_id,
        )
        return result.action

    def _searcher(self, turn: Turn) -> Searcher:
        return self._searchers[turn.player % len(self._searchers)]

    def _play(self, lineup: Sequence[Callable[[Turn], str]], *deal: object) -> Played:
        agents: list[Agent] = [_Scripted(choose) for choose in lineup]
        seed = derive_seed(self._seed, *deal)
        record = play_game(
            self._pack, self._referee, agents, seed=seed, game_id=str(next(self._ids))
        )
        if record.forfeit:
            raise ModelError(f"The search could not finish a game. {record.forfeit.reason}")
        steps = zip(self._referee.positions(record.actions), record.actions, strict=False)
        decisions = [(position, action) for position, action in steps if position.player >= 0]
        return Played(
            record,
            [position.legal_actions for position, _ in decisions],
            [(position.player, action) for position, action in decisions],
        )


@dataclass(frozen=True)
class _Scripted:
    choose: Callable[[Turn], str]

    def act(self, turn: Turn) -> str:
        return self.choose(turn)
