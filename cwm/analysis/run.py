"""Analyse variants of a game: get a player for each, play its games in time, and sum them up."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cwm.agents.equilibrium import Solution, solve
from cwm.analysis import plan
from cwm.analysis.games import players
from cwm.analysis.games.archive import Archive, Shelf
from cwm.analysis.games.families import words_in
from cwm.analysis.games.orders import Pace, Survey
from cwm.analysis.games.players import Player
from cwm.analysis.games.sample import LADDER_FACTOR, Sample
from cwm.analysis.games.tables import Tables
from cwm.analysis.stats.reach import usual_moves
from cwm.analysis.stats.uses import Uses
from cwm.analysis.summary import Study, summarize
from cwm.arena.tables.cluster import ClusterPool
from cwm.arena.tables.pools import local_pool
from cwm.errors import InputError, ModelError
from cwm.game.pack import Pack
from cwm.runtime.cores import MAX_THREADS

DEFAULT_GAMES = 200
DEFAULT_SECONDS, DEFAULT_SECONDS_FOR_SEVERAL = 240.0, 300.0  # unless --games is given
TRAINING = 40.0  # processor seconds for a variant
LEAST_TRAINING = 4.0  # any less is not worth compiling for
PATIENCE = 3  # times as long for training on a busy machine, unless --seconds forbids it
MOST_TRAINING = 1_000_000
TRAINING_SHARE, SURVEY_SHARE = 0.35, 0.1  # of the time, at most
AIM = 0.8  # of the time left, for the planned games

Progress = Callable[[str, float], None]  # what is going on, and the share that is done

logger = logging.getLogger("cwm")


@dataclass(frozen=True, kw_only=True)
class Request:
    folder: Path  # for the games
    games: int | None = None
    simulations: int | None = None
    seconds: float | None = None  # for all the variants together
    training: float | None = None
    seed: int = 0
    jobs: int = 1
    cluster: str | None = None


def analyze(
    packs: Sequence[Pack], request: Request, progress: Progress = lambda stage, share: None
) -> list[Study]:
    """Starting workers, compiling and solving are off the clock. Training and play are on it."""
    if request.seconds is not None and not 0 < request.seconds < math.inf:
        raise InputError(f"--seconds must be a number above 0, not {request.seconds:g}.")
    if request.training is not None and not 0 <= request.training <= MOST_TRAINING:
        raise InputError(f"--train takes 0 to {MOST_TRAINING:,} seconds, not {request.training:g}.")
    pool = ClusterPool(request.cluster) if request.cluster else local_pool(request.jobs)
    with contextlib.closing(pool):
        # A cluster is kept busy with two orders for each of its threads.
        cores = max(1, pool.capacity() // 2) if request.cluster else request.jobs
        run = _Run(packs, request, cores, progress)
        studies = run.studies(Tables(pool, run.report))
    for study in studies:
        for caveat in study.analysis.caveats:
            logger.warning("%s: %s", study.analysis.game, caveat)
    return studies


class _Run:
    def __init__(
        self, packs: Sequence[Pack], request: Request, cores: int, progress: Progress
    ) -> None:
        self._packs = packs
        self._request = request
        self._cores = cores
        self._progress = progress
        self._planned = request.games or DEFAULT_GAMES
        usual = DEFAULT_SECONDS_FOR_SEVERAL if packs[1:] else DEFAULT_SECONDS
        self._left = request.seconds or (math.inf if request.games else usual)
        self._stage = "Getting ready"
        self._share: Callable[[], float] = lambda: 0.0

    def report(self) -> None:
        self._progress(self._stage, self._share())

    def studies(self, tables: Tables) -> list[Study]:
        self.report()
        solutions = list(map(_solved, self._packs))
        skilled = self._players(tables, solutions)
        shelves = [Shelf(self._request.folder, each.pack, self._request.seed) for each in skilled]
        simulations = self._request.simulations or self._simulations(tables, skilled, shelves)
        studies: list[Study] = []
        for player, shelf, solution in zip(skilled, shelves, solutions, strict=True):
            file, seed = shelf.file(simulations), self._request.seed
            sample = Sample(player.pack, file, seed, self._planned, simulations, solution)
            sample.focus = frozenset(word for name in self._changed() for word in words_in(name))
            sample.usual_size = not (self._request.games or self._request.seconds)
            sample.usual_moves = usual_moves(player.pack)
            uses = Uses(player.pack)
            self._play(tables, sample, uses, len(studies))
            studies.append(summarize(sample, uses, player))
        return studies

    def _changed(self) -> set[str]:
        """The options that set the variants apart, or else the one variant from the default."""
        first, *others = self._packs
        differing = {n for p in others for n in p.options if p.options[n] != first.options.get(n)}
        return differing or set(first.changed)

    def _players(self, tables: Tables, solutions: list[Solution | None]) -> list[Player]:
        packs, asked = self._packs, self._request.training
        found = list(map(players.as_it_is, packs))
        untrained = [
            n for n, p in enumerate(packs) if players.needs_training(p) and not solutions[n]
        ]
        if asked == 0 or not untrained:
            return players.untaught(found, untrained)
        work = asked or min(TRAINING, TRAINING_SHARE * self._left / self._clock(len(untrained)))
        for n in list(untrained):
            if earlier := players.remembered(packs[n], work):
                found[n] = earlier
                untrained.remove(n)
        if not untrained or (work < LEAST_TRAINING and not asked):
            return players.untaught(found, untrained)
        seconds = work * self._clock(len(untrained))
        if seconds >= self._left and self._request.seconds:
            raise InputError(
                f"Training takes {seconds:,.0f} of the {self._left:,.0f} seconds, which leaves none"
                " for games. Raise --seconds or lower --train."
            )
        self._left -= seconds if self._request.seconds or not asked else 0
        self._stage = f"Compiling, and training a player for {packs[untrained[0]].label}"
        self._stage += f" and {len(untrained) - 1} more" * (len(untrained) > 1)
        self.report()
        threads = self._threads(len(untrained))
        patience = 1 if self._request.seconds else PATIENCE if self._left < math.inf else math.inf
        trained = players.train_players(
            tables, [packs[n] for n in untrained], work, threads, patience=patience
        )
        for n, player in zip(untrained, trained, strict=True):
            found[n] = player
        return found

    def _threads(self, variants: int) -> int:
        return 1 if self._request.cluster else min(max(1, self._cores // variants), MAX_THREADS)

    def _clock(self, variants: int) -> float:
        """The seconds that pass while each of the variants trains for one processor second."""
        return math.ceil(variants / self._cores) / self._threads(variants)

    def _simulations(self, tables: Tables, skilled: list[Player], shelves: list[Shelf]) -> int:
        """One depth for all the variants. Kept games set it, unless it would be far off."""
        if self._left == math.inf:
            return players.USUAL_SIMULATIONS
        self._stage = "Compiling, and timing the search"
        self.report()
        each = self._left / len(skilled)
        surveys = tables.each([Survey(player.pack, SURVEY_SHARE * each) for player in skilled])
        paces = [Pace.model_validate_json(lines[0]) if lines else None for lines in surveys]
        self._left -= max(pace.seconds if pace else SURVEY_SHARE * each for pace in paces)
        a_game = AIM * each * self._cores / (self._planned * plan.COST)
        fitting = min(
            players.affordable(player.pack, pace, a_game)
            for player, pace in zip(skilled, paces, strict=True)
        )
        kept = max((level for shelf in shelves for level in shelf.strengths()), default=0)
        return kept if fitting <= kept * LADDER_FACTOR <= fitting * LADDER_FACTOR**2 else fitting

    def _play(self, tables: Tables, sample: Sample, uses: Uses, number: int) -> None:
        count = len(self._packs)
        seconds, archive = self._left / (count - number), Archive(sample.file)
        self._stage, self._share = f"Getting ready for {sample.pack.label}", lambda: number / count
        self.report()
        with archive.held():
            tables.start(sample, seconds)
            began, done = time.monotonic(), 0.0
            self._share = lambda: (number + max(done, (time.monotonic() - began) / seconds)) / count
            for share, wave in plan.waves(sample, uses):
                self._stage = f"Playing {sample.pack.label}: {len(sample.games):,} games so far"
                tables.play(sample, archive, wave)
                sample.games |= {t.id: archive.games[t.id] for t in wave if t.id in archive.games}
                if any(task.id not in sample.games for task in wave):
                    sample.cut_short = True
                    break
                done = share
        self._left = max(self._left - (time.monotonic() - began), 1e-9)


def _solved(pack: Pack) -> Solution | None:
    try:
        return solve(pack)
    except ModelError as error:
        logger.warning("Could not solve %s: %s", pack.label, error)
        return None
