"""Worker side of `Board`. This worker is given no state and no move list, only observations."""

import sys
from collections.abc import Iterable
from typing import Any

from cwm.errors import ModelError
from cwm.game import table
from cwm.game.code import Part
from cwm.worker import loader
from cwm.worker.calls.board import Draw
from cwm.worker.serve import answers

sys.modules["table"] = table


@answers
def draw(call: Draw) -> tuple[Any, list[Any]]:
    board = loader.module(Part.BOARD)
    if not all(callable(getattr(board, name, None)) for name in ("scene", "clicks")):
        raise ModelError("board.py must define the functions scene and clicks")
    scene = _plain(board.scene(call.observation, call.seat, list(call.legal)))
    return scene, [_plain(board.clicks(call.observation, call.seat, a)) for a in call.legal]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, table.Node):
        fields = {name: _plain(inner) for name, inner in vars(value).items()}
        return fields | {"kind": type(value).__name__}
    if isinstance(value, Iterable) and not isinstance(value, dict):
        return [_plain(inner) for inner in value]
    raise ModelError(f"board.py gave {repr(value)[:200]}, which is nothing from `table`")
