"""A short training for one use, with no checkpoint, curve or deciding match."""

import time

from cwm.game.network import Schooling, StoredNetwork, decode, training_digest
from cwm.game.pack import Pack
from cwm.runtime.learner import Learner

STEPS, LONGEST_STEP = 50, 1.0  # the learner's settings change from step to step


def brief_lesson(
    pack: Pack, start: bytes | None, *, work: float, threads: int, limit: float
) -> StoredNetwork:
    """Learn for `work` processor seconds, or until `limit` seconds have passed.

    It goes on from the stored network `start`, if that fits the pack's features.
    """
    first, seconds = decode(start).weights if start else None, work / threads
    with Learner(pack, first, seconds=seconds, threads=threads, seed=0) as learner:
        began, games, spent = time.monotonic(), 0, 0.0
        while (progress := max(spent / work, (time.monotonic() - began) / limit)) < 1:
            step = learner.practise(min(seconds / STEPS, LONGEST_STEP), progress)
            games, spent = games + step.games, spent + step.processor_seconds
        schooling = Schooling(games, spent, work)
        return StoredNetwork(learner.weights(), training_digest(pack), schooling)
