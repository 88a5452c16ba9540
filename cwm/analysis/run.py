"""Analyse a game: play a sample, sum it up, and warn of what weakens it."""

import logging
import math

from cwm.analysis.sample import Progress, play_sample
from cwm.analysis.summary import Analysis, summarize
from cwm.errors import InputError
from cwm.game.pack import Pack

DEFAULT_GAMES = 200
DEFAULT_SECONDS = 35.0  # unless a number of games is asked for

logger = logging.getLogger("cwm")


def analyze(
    pack: Pack,
    *,
    games: int | None = None,
    simulations: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    progress: Progress = lambda stage, share: None,
) -> Analysis:
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"--seconds must be a number above 0, not {seconds:g}.")
    sample = play_sample(
        pack,
        games=games or DEFAULT_GAMES,
        simulations=simulations,
        seconds=seconds or (None if games else DEFAULT_SECONDS),
        seed=seed,
        progress=progress,
    )
    analysis = summarize(pack, sample, seed=seed)
    for caveat in analysis.caveats:
        logger.warning("%s: %s", pack.label, caveat)
    return analysis
