"""Find and check the game that a record was played on."""

import contextlib

from cwm.errors import InputError
from cwm.game.engine import IllegalActionError
from cwm.game.files import user_path
from cwm.game.pack import Pack
from cwm.game.records import Record, variant_played
from cwm.game.store import load_pack
from cwm.play.stage import Stage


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
            raise InputError(f"{misfit}. {error}.") from error
        on_failure.pop_all()
    return stage
