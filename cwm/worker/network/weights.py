"""A network in memory: made new, read from what crosses the boundary, and written back."""

import base64
from typing import Any, NamedTuple

import numpy as np

from cwm.game.weights import MOVE_ROWS, SEAT_ROWS, TOP, Weights, weight_count
from cwm.worker.network.layers import Layers

FILE_BYTES = 1_980_000  # what a new network's weights may take
WIDTHS = [(256, 128), (256, 64), (128, 128), (128, 64), (64, 64)]  # value, moves; the best first
_LINE = 16  # floats in a cache line


class Network(NamedTuple):
    value: Layers  # the rewards that each seat can still expect, after the viewer's move
    moves: Layers  # what each move is worth to the mover, before it; of width 0 if not needed
    revealing: Any  # uint8 [MOVE_ROWS]: whether a move's result depends on what the mover can't see
    centre: float
    scale: float
    lowest: float
    highest: float


def aligned(values: Any) -> Any:
    """A float32 copy that starts on a cache line."""
    room = np.empty(len(values) + _LINE, np.float32)
    start = -room.ctypes.data // 4 % _LINE
    copy = room[start : start + len(values)]
    copy[:] = values
    return copy


def sections(layers: Layers) -> tuple[Any, Any, Any]:
    """Views of the two layers' weights and of the outputs', a row for each input or output."""
    wide, top = (layers.inputs + 1) * layers.width, (layers.width + 1) * TOP
    first, second, outputs = np.split(layers.weights, [wide, wide + top])
    return first.reshape(-1, layers.width), second.reshape(-1, TOP), outputs.reshape(-1, TOP)


def new_layers(inputs: int, width: int, rows: int, rng: np.random.Generator) -> Layers:
    layers = Layers(aligned(np.zeros(weight_count(inputs, width, rows))), inputs, width)
    if width:
        first, second, outputs = sections(layers)
        first[:-1] = rng.normal(0, 0.03, first[:-1].shape)
        second[:-1, :-1] = rng.normal(0, (2 / width) ** 0.5, second[:-1, :-1].shape)
        second[-1, -1] = 1  # the last top unit starts as the outputs' bias
        outputs[:] = rng.normal(0, 0.03, outputs.shape)
    return layers


def new_network(inputs: int, with_moves: bool, rng: np.random.Generator, widest: int) -> Network:
    """An untrained network, the widest that fits `FILE_BYTES`, or else the narrowest."""
    for value_width, move_width in WIDTHS:
        move_width *= with_moves
        counts = (
            weight_count(inputs, value_width, SEAT_ROWS),
            weight_count(inputs, move_width, MOVE_ROWS),
        )
        if 2 * sum(counts) <= FILE_BYTES and value_width <= widest:
            break
    value = new_layers(inputs, value_width, SEAT_ROWS, rng)
    moves = new_layers(inputs, move_width, MOVE_ROWS, rng)
    return Network(value, moves, np.zeros(MOVE_ROWS, np.uint8), 0.0, 1.0, 0.0, 0.0)


def grown(old: Layers, fresh: Layers) -> Layers:
    """`old`, with the extra units of `fresh` if that is wider. They do not count until trained."""
    if not 0 < old.width < fresh.width:
        return old if old.width else fresh
    wider = fresh._replace(weights=aligned(fresh.weights))
    (first, second, outputs), (old_first, old_second, old_outputs) = sections(wider), sections(old)
    first[:, : old.width] = old_first
    second[:] = 0
    second[: old.width], second[-1] = old_second[:-1], old_second[-1]
    outputs[:] = old_outputs
    return wider


def copy_of(network: Network) -> Network:
    value, moves = (each._replace(weights=aligned(each.weights)) for each in network[:2])
    return network._replace(value=value, moves=moves)


def unpack(weights: Weights) -> Network:
    def array(text: str, kind: str) -> Any:
        return np.frombuffer(base64.b64decode(text), kind)

    return Network(
        Layers(aligned(array(weights.value, "<f2")), weights.inputs, weights.value_width),
        Layers(aligned(array(weights.moves, "<f2")), weights.inputs, weights.move_width),
        array(weights.revealing, "u1").copy(),
        float(weights.centre),
        float(weights.scale),
        float(weights.lowest),
        float(weights.highest),
    )


def pack(network: Network) -> Weights:
    def text(array: Any, kind: str) -> str:
        return base64.b64encode(array.astype(kind).tobytes()).decode()

    return Weights(
        inputs=network.value.inputs,
        value_width=network.value.width,
        move_width=network.moves.width,
        value=text(network.value.weights, "<f2"),
        moves=text(network.moves.weights, "<f2"),
        revealing=text(network.revealing, "u1"),
        centre=network.centre,
        scale=network.scale,
        lowest=network.lowest,
        highest=network.highest,
    )
