"""A pack's `board.py`, running in a confined worker of its own."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Self

from pydantic import ConfigDict, TypeAdapter, ValidationError

from cwm.errors import ModelError
from cwm.game import table
from cwm.game.code import Part
from cwm.game.contract import Observation
from cwm.game.pack import Pack
from cwm.game.scene import UNNAMED, Scene
from cwm.report.drawing.layout import lay_out
from cwm.runtime.program import GARBLED, Program
from cwm.worker.calls.board import Draw

MAX_NODES = 3_000
MAX_DEPTH = 40  # of nodes and lists within each other
MAX_TEXT_LENGTH = 600
MAX_VALUES = 100_000  # numbers, texts and nodes in all
MAX_CLICKS = 24  # for one action

_KINDS = {
    name: kind
    for name, kind in vars(table).items()
    if isinstance(kind, type) and issubclass(kind, table.Node)
    if kind not in (table.Node, table.Thing)
}
_LIMITS = ConfigDict(
    str_max_length=MAX_TEXT_LENGTH, allow_inf_nan=False, coerce_numbers_to_str=True
)


class Board:
    def __init__(self, pack: Pack) -> None:
        self._program = Program(pack.code(Part.MODEL, Part.BOARD), [Draw], urgent=True)

    def scene(self, observation: Observation, seat: int, legal: Sequence[str] = ()) -> Scene:
        """What `seat` sees, given its own legal actions. Any fault is a `ModelError`."""
        tree, sequences = self._program.ask(Draw(observation, seat, list(legal)))
        if len(sequences) != len(legal):
            raise ModelError(GARBLED)
        root = _read(tree, itertools.count(1), itertools.count(1), 0)
        if not isinstance(root, table.Node):
            raise ModelError(f"scene must return one node, such as a Column, not {root!r:.200}")
        scene = lay_out(root)
        clicks = dict(zip(legal, sequences, strict=True))
        _require_targets(clicks, _ids(scene))
        _require_distinct(clicks)
        return replace(scene, clicks=clicks)

    def close(self) -> None:
        self._program.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _read(value: Any, nodes: Iterator[int], values: Iterator[int], depth: int) -> Any:
    """`value` with its dicts as validated nodes."""
    if depth > MAX_DEPTH or next(values) > MAX_VALUES:
        raise ModelError("The scene is too large, or nested too deeply")
    if isinstance(value, list):
        return [_read(inner, nodes, values, depth + 1) for inner in value]
    if not isinstance(value, dict):
        return value
    if next(nodes) > MAX_NODES:
        raise ModelError(f"The scene has more than {MAX_NODES:,} nodes")
    if (kind := str(value.pop("kind", None))) not in _KINDS:
        raise ModelError(f"{kind:.80} cannot be drawn. Use the classes of `table` as they are")
    for name, inner in value.items():
        if isinstance(inner, list | dict):
            value[name] = _read(inner, nodes, values, depth + 1)
    if kind == "Cell" and not isinstance(value.get("holds"), list):
        raise ModelError("A Cell holds things, such as a Piece. Give its id as id=...")
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].replace("a dictionary or ", "")
        where = "".join(map(str, first["loc"][:1]))
        raise ModelError(
            f"In a {kind}, `{where}`: {problem}, not {first['input']!r:.200}"
        ) from error


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    optional: Any = _KINDS[kind] | None  # pydantic takes no configuration for a bare dataclass
    return TypeAdapter(optional, config=_LIMITS)


def _ids(scene: Scene) -> set[str]:
    ids: set[str] = set()
    for item in scene.items:
        if item.id in ids:
            raise ModelError(f"Two things have the id {item.id!r}. Each needs its own, or none")
        if not item.id.isprintable():
            raise ModelError(f"The id {item.id!r} has a character that cannot be printed")
        ids.add(item.id)
    return {name for name in ids if not name.startswith(UNNAMED)}


def _require_targets(clicks: dict[str, Any], ids: set[str]) -> None:
    for action, sequence in clicks.items():
        listed = isinstance(sequence, list) and all(isinstance(name, str) for name in sequence)
        if not (listed and 1 <= len(sequence) <= MAX_CLICKS):
            raise ModelError(
                f"clicks must give a list of 1 to {MAX_CLICKS} ids, as strings, but gave"
                f" {sequence!r:.200} for the action {action!r}"
            )
        if missing := [name for name in sequence if name not in ids]:
            raise ModelError(
                f"The action {action!r} needs a click on {missing[0]!r:.200}, but nothing in the"
                " scene has that id. What a Cell holds is clicked by the Cell's id."
                f" The ids are {sorted(ids)!r:.1500}"
            )


def _require_distinct(clicks: dict[str, list[str]]) -> None:
    for first, second in itertools.pairwise(sorted(clicks, key=clicks.__getitem__)):
        if clicks[second][: len(clicks[first])] == clicks[first]:
            raise ModelError(
                f"The clicks {clicks[first]} for {first!r} are the same as, or the start of, the"
                f" clicks {clicks[second]} for {second!r}. A move is played at its last click, so"
                " add a click that tells them apart, such as a Button"
            )
