"""Run a round robin into a folder, or finish the one that is there."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from cwm.arena.leaderboard.board import Leaderboard, build_leaderboard
from cwm.arena.leaderboard.publish import publish
from cwm.arena.lock import locked
from cwm.arena.scoring.bounds import find_bounds
from cwm.arena.scoring.tally import Progress, Tally
from cwm.arena.tables.cluster import ClusterPool
from cwm.arena.tables.ledger import Ledger
from cwm.arena.tables.pools import local_pool
from cwm.arena.tables.runner import check_entrants, play_missing
from cwm.arena.tables.schedule import Protocol
from cwm.arena.tables.seating import period, sides_of
from cwm.arena.tournament.definition import Definition, read_definition
from cwm.arena.tournament.log import Log
from cwm.arena.tournament.manifest import CUSTOMS, Manifest, manifest_of, merge, read_manifest
from cwm.errors import InputError
from cwm.game.files import write_atomic

LOG_FILE = "records.jsonl"
MANIFEST_FILE = "tournament.json"
EVEN_ENOUGH = 100  # games, from which an unfinished round of seating orders matters little

logger = logging.getLogger("cwm")


def run_tournament(
    file: str | Path | None = None,
    *,
    out: str | Path,
    game: str | Path | Sequence[str | Path] | None = None,
    agents: Sequence[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    protocol: Protocol | None = None,
    move_time: float | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    max_cost: float | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Leaderboard:
    """Play the games that `out` lacks, and write its leaderboard.

    The tournament is that of the TOML `file`. Each of `game` to `move_time` that is given
    replaces the key of the same name, and `game` and `agents` are enough without a file.
    """
    names = [game] if isinstance(game, str | Path) else game
    given = {
        "game": names and [str(name) for name in names],
        "agents": agents,
        "games": games,
        "seed": seed,
        "protocol": protocol,
        "move_time": move_time,
    }
    settings = {key: value for key, value in given.items() if value is not None}
    folder = Path(out)
    begun = _stored_manifest(folder)
    customs = begun.customs if begun else CUSTOMS
    definition = read_definition(None if file is None else Path(file), settings, customs)
    pairings = definition.pairings
    with locked(folder, "tournament"):
        manifest, log = _open(definition, folder)
        unfinished = [pairing for pairing in pairings if log.played.missing(pairing)]
        check_entrants(unfinished)
        ledger = Ledger(unfinished, folder / LOG_FILE, max_cost)
        _warn_of_uneven_seats(definition)
        write_atomic(folder / MANIFEST_FILE, manifest.model_dump_json(indent=2) + "\n")
        planned = sum(pairing.games for pairing in pairings)
        missing = sum(map(log.played.missing, pairings))

        def keep(lines: list[str]) -> None:
            nonlocal missing
            log.append(lines)
            missing -= len(lines)
            if on_progress:
                on_progress(Progress(planned - missing, planned, log.tally.totals()))

        keep([])
        if unfinished:
            pool = ClusterPool(cluster) if cluster else local_pool(jobs)
            with contextlib.closing(pool):
                play_missing(unfinished, log.played, pool, keep, ledger)
        for label, pack in {pairing.pack.label: pairing.pack for pairing in pairings}.items():
            if label in log.tally.by_game:
                find_bounds(log.tally.by_game[label], pack)
        board = build_leaderboard(manifest, log.tally, missing=missing)
        board.stopped_at_cost = ledger.cost if missing and ledger.spent else None
        publish(board, folder)
    for results in board.by_game:
        for caveat in results.caveats:
            logger.warning("%s: %s", results.name, caveat)
    return board


def _stored_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST_FILE
    return read_manifest(path) if path.exists() else None


def _open(definition: Definition, folder: Path) -> tuple[Manifest, Log]:
    new, old, path = manifest_of(definition), _stored_manifest(folder), folder / LOG_FILE
    if old is None and path.exists() and path.stat().st_size:
        raise InputError(
            f"{folder} has a {LOG_FILE} but no {MANIFEST_FILE} to say how its games were played."
            " Choose another --out."
        )
    manifest = old or new  # the games that are there are scored as they were played
    log = Log(path, Tally(lambda label, players: manifest.scoring(label, players)))
    manifest = merge(old, new, log.tally, folder) if old else new
    return manifest, log


def _warn_of_uneven_seats(definition: Definition) -> None:
    for label, pairing in {p.pack.label: p for p in definition.pairings}.items():
        games, players = pairing.games, pairing.pack.players
        cycle = period(sides_of(pairing.pack.teams)) if pairing.mixed else players
        if games % players:
            what, multiple = "have each seat", players
        elif games % cycle and games < EVEN_ENOUGH:
            what, multiple = "sit in each order", cycle
        else:
            continue
        logger.warning(
            "Agents will not %s of %s equally often: %d games is no multiple of %d.",
            what,
            label,
            games,
            multiple,
        )
