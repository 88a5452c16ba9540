"""The games in a file of records, each in a line."""

import functools
from dataclasses import dataclass
from pathlib import Path

from cwm.errors import InputError
from cwm.game.outcome import Outcome, has_winners, outcomes, standing
from cwm.game.pack import Pack
from cwm.game.records import Record, each_record, variant_played
from cwm.game.store import known_games, load_pack
from cwm.play.replays import pack_in_folder


@dataclass(frozen=True)
class Listed:
    number: int  # in the file, from 1
    id: str
    game: str  # with its options, if its pack is at hand
    agents: list[str]
    returns: list[float]
    outcomes: list[Outcome] | None  # None if unfinished, or if its pack is not at hand
    note: str

    def fits(self, game: str | None, agent: str | None, result: str | None) -> bool:
        """`result` is that of `agent`."""
        seats = [seat for seat, name in enumerate(self.agents) if agent in (None, name)]
        ended = [self.outcomes[seat] for seat in seats] if self.outcomes else []
        return game in (None, self.game) and bool(seats) and result in (None, *ended)


def catalogue(path: Path) -> list[Listed]:
    state = path.stat()
    return _catalogue(path, (state.st_mtime_ns, state.st_size))


@functools.lru_cache(maxsize=4)
def _catalogue(path: Path, state: object) -> list[Listed]:
    packs: dict[str, Pack | None] = {}
    listed = []
    for number, record in enumerate(each_record(path), start=1):
        if (key := repr((record.game, record.game_folder, record.options))) not in packs:
            packs[key] = _pack(record)
        pack, results, players = packs[key], None, len(record.returns)
        unfinished = record.unfinished and not record.forfeit
        if pack and has_winners(pack) and pack.players == players and not unfinished:
            results = outcomes(pack, standing(record))
        notes = {"unfinished": unfinished, "forfeit": record.forfeit, "turn cap": record.capped}
        agents = dict(enumerate(record.agents or []))
        listed.append(
            Listed(
                number,
                record.id,
                pack.label if pack else record.game,
                [agents.get(seat, f"Player {seat}") for seat in range(players)],
                record.returns,
                results,
                ", ".join(note for note, applies in notes.items() if applies),
            )
        )
    return listed


def _pack(record: Record) -> Pack | None:
    try:
        if record.game_folder:
            return variant_played(pack_in_folder(record), record)
        if record.game in known_games():
            return variant_played(load_pack(record.game), record)
    except InputError:
        pass  # opening the game says why
    return None
