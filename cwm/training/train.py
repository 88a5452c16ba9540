"""Train a pack's network, and keep it if it beats the pack's best earlier player."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cwm.agents.equilibrium import solve
from cwm.agents.search import SearchAgent
from cwm.errors import InputError, ModelError
from cwm.game.code import Part
from cwm.game.files import write_atomic
from cwm.game.network import encode, network_problem
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.store import network_file
from cwm.play.duel import Duel, Player, duel
from cwm.runtime.cores import cores
from cwm.runtime.searcher import NETWORK_FAILED
from cwm.training.checkpoint import Checkpoint
from cwm.training.curve import curve_file, draw_curve
from cwm.training.lessons import Progress, learn

DEFAULT_SECONDS = 300.0
MIN_SECONDS, MAX_SECONDS = 1, 1_000_000
MATCH_SHARE = 0.24  # of the time for learning
STANDARD_ERRORS = 1.3  # a lead this large is luck in one match of ten
ROLLOUTS = "random rollouts"


@dataclass(frozen=True)
class Training:
    kept: bool
    games: int  # of self-play in this run
    rival: str  # the pack's best earlier player
    match: Duel
    against_rollouts: Duel | None  # of the player that the pack has now, if it was asked for
    network: Path  # in the pack if it was kept, else the checkpoint
    curve: Path


def check_seconds(seconds: float, flag: str) -> None:
    if not (math.isfinite(seconds) and MIN_SECONDS <= seconds <= MAX_SECONDS):
        raise InputError(f"{flag} takes {MIN_SECONDS} to {MAX_SECONDS:,} seconds, not {seconds:g}.")


def lacking_parts(pack: Pack) -> list[Part]:
    return [part for part in (Part.KERNEL, Part.FEATURES) if part not in pack.parts]


def train(
    pack: Pack,
    *,
    seconds: float,
    seed: int = 0,
    threads: int | None = None,
    against_rollouts: bool = False,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Training:
    """Learn for `seconds`, then play the deciding match. The files go to the pack's folder."""
    if pack.path is None or lacking_parts(pack):
        raise InputError("Training needs a saved pack with kernel.py and features.py.")
    folder, checkpoint = pack.path, Checkpoint(pack, pack.path)
    threads = threads or cores()
    with checkpoint.held():
        earlier = pack.with_network(None) if network_problem(pack) else pack
        rival = _describe(earlier)
        learned = learn(
            pack, checkpoint, seconds=seconds, threads=threads, seed=seed, say=on_progress
        )
        data = encode(learned.network)

        def match(new: Player, old: Player, name: str, share: float) -> Duel:
            def say(games: int) -> None:
                on_progress(Progress(f"Playing against {name}, at equal time", seconds, games))

            say(0)
            result = duel(
                pack,
                new,
                old,
                seed=derive_seed(seed, "match", learned.network.schooling.games),
                seconds=seconds * MATCH_SHARE * share,
                on_deal=say,
            )
            if NETWORK_FAILED in result.notes:
                raise ModelError("The search failed with a network, so the match decides nothing.")
            return result

        twice = against_rollouts and rival != ROLLOUTS
        trained = partial(SearchAgent, pack.with_network(data))
        untrained = partial(SearchAgent, earlier, use_equilibrium=True)
        deciding = match(trained, untrained, rival, 2 / 3 if twice else 1)
        kept = deciding.advantage > STANDARD_ERRORS * deciding.standard_error
        place = folder if kept else checkpoint.path.parent
        network, curve = place / network_file(pack.variant), place / curve_file(pack.variant)
        write_atomic(curve, draw_curve(pack, learned.curve))
        if kept:
            write_atomic(network, data)
            checkpoint.path.unlink()
        else:
            checkpoint.save(learned.network)
        plain = deciding if against_rollouts and not twice else None
        if twice:
            rollouts = partial(SearchAgent, pack.without(Part.FEATURES, Part.VALUE))
            with contextlib.suppress(KeyboardInterrupt):  # the verdict stands without this figure
                plain = match(trained if kept else untrained, rollouts, ROLLOUTS, 1 / 3)
    return Training(kept, learned.games, rival, deciding, plain, network, curve)


def _describe(pack: Pack) -> str:
    if solve(pack):
        return "the solved policy"
    if pack.network:
        return "the earlier network"
    return Part.VALUE.file if Part.VALUE in pack.parts else ROLLOUTS
