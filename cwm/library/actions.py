"""Stable numbers for the players' moves."""

import json
import logging
from collections import Counter
from typing import Literal

from pydantic import BaseModel, ConfigDict

from cwm.errors import CwmError, InputError
from cwm.game.files import parse, read_text
from cwm.game.pack import Pack
from cwm.library.stored import stored
from cwm.runtime.stepper import Stepper
from cwm.worker.calls.stepping import GatherMoves, MoveNames

MAX_NAMES = 50_000

log = logging.getLogger("cwm")


class _ActionsFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    actions: list[str]


class Numbering:
    """Number `n` is `names[n]`. Spare numbers follow, for a position's other moves in order."""

    def __init__(self, pack: Pack, names: list[str], spare: int) -> None:
        self.names = tuple(names)
        self.size = len(names) + spare
        self._pack = pack
        self._numbers = {name: number for number, name in enumerate(names)}

    def of(self, legal: list[str]) -> dict[int, str]:
        """A position's sorted moves by number."""
        numbers = self._numbers
        moves = {numbers[name]: name for name in legal if name in numbers}
        if len(moves) < len(legal):
            others = [name for name in legal if name not in numbers]
            if len(self.names) + len(others) > self.size:
                raise CwmError(
                    f"{self._pack.label}: the move {others[-1][:80]!r} is legal here, but is not"
                    f" among the {len(self.names):,} that have numbers. List the moves in the"
                    f" pack's {actions_file(self._pack)}, or pass spare_actions={len(others)} or"
                    " more."
                )
            moves.update(enumerate(others, len(self.names)))
        return moves


def actions_file(pack: Pack) -> str:
    """`actions.json`, or for a variant `actions.players=3.json`."""
    return ".".join(filter(None, ["actions", pack.variant, "json"]))


def numbering_of(stepper: Stepper, spare: int) -> Numbering:
    """By the pack's own list if it has one, else by the sorted names that play meets."""
    if type(spare) is not int or not 0 <= spare <= MAX_NAMES:
        raise InputError(f"spare_actions must be a whole number from 0 to {MAX_NAMES:,}.")
    pack = stepper.pack
    if (names := listed_moves(pack)) is None:
        names = _gathered(stepper, spare)
    if not (names or spare):
        raise InputError(f"{pack.label} has no moves to number.")
    return Numbering(pack, names, spare)


def listed_moves(pack: Pack) -> list[str] | None:
    if not (pack.path and (path := pack.path / actions_file(pack)).exists()):
        return None
    try:
        names = parse(_ActionsFile, json.loads(read_text(path)), path).actions
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if len(names) > MAX_NAMES:
        raise InputError(f"{path} lists more than the limit of {MAX_NAMES:,} moves.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{path} lists {twice[0][:80]!r} twice.")
    return names


def moves_met(stepper: Stepper) -> MoveNames:
    """The players' moves that seeded play comes upon."""
    pack = stepper.pack

    def gather() -> MoveNames:
        while (found := stepper.ask(GatherMoves(pack.settings.turn_cap, MAX_NAMES))) is None:
            log.info("%s: still playing to find the moves, which is done once.", pack.label)
        return found

    return stored(pack, MoveNames, gather)


def _gathered(stepper: Stepper, spare: int) -> list[str]:
    pack, found = stepper.pack, moves_met(stepper)
    if len(found.names) > MAX_NAMES:
        problem = f"{pack.label} has over {MAX_NAMES:,} different moves, too many to number each."
        if not spare:
            raise InputError(
                f"{problem} Split its moves into steps, or pass spare_actions=N to number up to N"
                " legal moves of each position in sorted order."
            )
        log.warning("%s Number n is a position's nth legal move.", problem)
        return []
    if not (found.settled or spare):
        log.warning(
            "%s: play was still finding new moves when it stopped at %d, so one without a number"
            " may come up. Pass spare_actions, or list them all in the pack's %s.",
            *(pack.label, len(found.names), actions_file(pack)),
        )
    return found.names
