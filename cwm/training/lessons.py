"""The learning itself: self-play in a worker, with checkpoints and stages for the curve."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from cwm.game.network import Schooling, StoredNetwork, training_digest
from cwm.game.pack import Pack
from cwm.game.weights import Weights
from cwm.runtime.learner import Learner
from cwm.training.checkpoint import Checkpoint
from cwm.training.curve import Point

STEP_SECONDS = 1.0
CHECKPOINT_SECONDS = 20.0
STAGES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)  # shares of the run, for the curve
CURVE_SHARE = 0.02  # of the time, to measure them


@dataclass(frozen=True)
class Progress:
    activity: str
    seconds: float = 0.0  # of learning so far, out of those asked for
    games: int = 0
    error: float | None = None  # between the values during a game and its returns


@dataclass(frozen=True)
class Learned:
    network: StoredNetwork
    games: int  # in this run
    curve: list[Point]


def learn(
    pack: Pack,
    checkpoint: Checkpoint,
    *,
    seconds: float,
    threads: int,
    seed: int,
    say: Callable[[Progress], None],
) -> Learned:
    """A run of the same length as one that was cut short does only what was left of it."""
    start, source = checkpoint.starting_point()
    say(Progress("Compiling self-play"))
    first = start.weights if start else None
    with Learner(pack, first, seconds=seconds, threads=threads, seed=seed) as learner:
        if start and not learner.continued:
            say(Progress(f"The features do not fit {source}, so a new one begins"))
        earlier = start.schooling if start and learner.continued else Schooling()
        done = seconds - earlier.unspent if earlier.unspent and earlier.asked == seconds else 0.0
        activity = f"Learning, from {source}" if learner.continued else "Learning"
        learning = seconds * (1 - CURVE_SHARE)
        began = saved_at = time.monotonic()
        spent, games = 0.0, 0
        stages: list[tuple[int, Weights]] = []
        due = [share for share in STAGES if share * learning > done]

        def network(unspent: float) -> StoredNetwork:
            total = round(earlier.seconds + spent, 1)
            schooling = Schooling(earlier.games + games, total, seconds, unspent)
            return StoredNetwork(learner.weights(), training_digest(pack), schooling)

        while (left := learning - done - spent) > 1e-6:
            step = min(STEP_SECONDS, learning * STAGES[0], left)
            practised = learner.practise(step, (done + spent) / learning)
            spent, games = time.monotonic() - began, games + practised.games
            if due and done + spent >= due[0] * learning:
                due = [share for share in due if share * learning > done + spent]
                stages.append((games, learner.weights()))
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                checkpoint.save(network(max(seconds - done - spent, 0.0)))
                saved_at = time.monotonic()
            say(Progress(activity, min(done + spent, seconds), games, practised.error))

        finished = network(0.0)
        checkpoint.save(network(seconds - learning))  # only the match is left to do
        say(Progress("Measuring the learning curve", seconds, games))
        stages.append((games, finished.weights))
        each = min(seconds * CURVE_SHARE / len(stages), STEP_SECONDS)
        curve = []
        for played, weights in stages:
            result = learner.compare(weights, each)
            margin = 1.96 * result.deviation / result.games**0.5
            curve.append(Point(earlier.games + played, result.mean, margin))
    return Learned(finished, games, curve)
