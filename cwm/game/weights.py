"""A network as it crosses the boundary, and the shapes that both sides agree on."""

from dataclasses import dataclass

TOP = 32  # units in the second layer
SEAT_ROWS = 32  # outputs of the value layers: one for each seat, counted from the viewer's
MOVE_ROWS = 4096  # outputs of the move layers, which actions share by a hash of their ids
WIDTH_STEP, MAX_WIDTH = 64, 512  # units in the first layer


def weight_count(inputs: int, width: int, rows: int) -> int:
    """Each of the two layers has a row of biases after its weights. A width of 0 is no layers."""
    return (inputs + 1) * width + (width + 1 + rows) * TOP if width else 0


@dataclass(frozen=True, kw_only=True)
class Weights:
    """The arrays are in base64: `value` and `moves` of float16, `revealing` of a byte a row."""

    inputs: int
    value_width: int
    move_width: int
    value: str
    moves: str
    revealing: str
    centre: float  # of the rewards still to come: what an output of 0 means
    scale: float  # and how much more an output of 1 does
    lowest: float  # the least and the most that were seen
    highest: float
