"""A short training for one use, with no checkpoint, curve or deciding match."""

import time

from cwm.game.network import Schooling, StoredNetwork, decode, training_digest
from cwm.game.pack import Pack
from cwm.runtime.learner import Learner

STEPS, LONGEST_STEP = 50, 1.0  # the learner's settings change from step to step


def brief_lesson(pack: Pack, start: bytes | None, seconds: float, threads: int) -> StoredNetwork:
    """A network that goes on from the stored one `start`, if that fits the pack's features."""
    first = decode(start).weights if start else None
    with Learner(pack, first, seconds=seconds, threads=threads, seed=0) as learner:
        began, games = time.monotonic(), 0
        while (spent := time.monotonic() - began) < seconds:
            games += learner.practise(min(seconds / STEPS, LONGEST_STEP), spent / seconds).games
        schooling = Schooling(games, seconds * threads, seconds * threads)
        return StoredNetwork(learner.weights(), training_digest(pack), schooling)
