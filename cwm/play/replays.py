"""Find and check the game that a record was played on."""

import contextlib
import logging

from cwm.agents.specs import HUMAN
from cwm.errors import CwmError, InputError
from cwm.game.engine import IllegalActionError
from cwm.game.files import user_path
from cwm.game.pack import Pack
from cwm.game.records import Record, variant_played
from cwm.game.store import known_games, load_pack
from cwm.play.stage import Stage

_STAND_IN = "The pack that this game was played with has moved or changed. Another stands in."


class NoPackError(InputError):
    """The game that a record was played on is not to be found."""


def find_stage(record: Record, game: str | None) -> Stage:
    """A stage of `game`, else of the pack that the record was played with, else of one by name."""
    if game:
        return stage_for(record, load_pack(game))
    problem = f"No game here is named {record.game[:100]!r}."
    if record.game_folder:
        try:
            return stage_for(record, pack_in_folder(record))
        except CwmError as error:
            problem = f"The pack that it was played with has moved or changed. {error}"
    if record.game not in known_games():
        raise NoPackError(problem)
    stage = stage_for(record, load_pack(record.game))
    if record.game_folder:
        logging.getLogger("cwm.records").warning("%s Another of its name stands in.", problem)
        stage.caveats.append(_STAND_IN)
    return stage


def viewer_of(record: Record, asked: int | None) -> int | None:
    """The seat to keep to. A game that a person may still finish keeps its secrets."""
    if asked is not None and asked >= len(record.returns):
        raise InputError(f"This game has no seat {asked}. The last is {len(record.returns) - 1}.")
    if record.viewer is not None and asked not in (None, record.viewer):
        raise InputError(f"This record is closed-deck: it holds only --seat {record.viewer}.")
    if record.viewer is not None:
        return record.viewer
    if asked is None and record.unfinished and HUMAN in (record.agents or []):
        return (record.agents or []).index(HUMAN)
    return asked


def pack_in_folder(record: Record) -> Pack:
    """The pack where the record says that it was."""
    folder = user_path(record.game_folder or "")
    try:
        pack = load_pack(folder) if folder.is_dir() else None
    except OSError:
        pack = None
    if pack is None or pack.name != record.game:
        raise InputError(f"{str(folder)[:300]} no longer holds {record.game[:100]}.")
    return pack


def stage_for(record: Record, pack: Pack) -> Stage:
    """A stage for the record's variant of `pack`, on which its actions are known to be legal."""
    pack = variant_played(pack, record)
    misfit = f"Game {record.id!r} does not fit {pack.label}"
    if {len(record.returns), len(record.agents or record.returns)} != {pack.players}:
        raise InputError(f"{misfit}, whose number of players is {pack.players}.")
    with contextlib.ExitStack() as on_failure:
        stage = on_failure.enter_context(Stage(pack))
        try:
            if record.viewer is None:
                stage.referee.position(record.actions)
        except IllegalActionError as error:
            # The action itself may be somebody's hidden card.
            why = f"Its action {error.index + 1} is not legal" if pack.hidden else error
            raise InputError(f"{misfit}. {why}.") from error
        on_failure.pop_all()
    return stage
