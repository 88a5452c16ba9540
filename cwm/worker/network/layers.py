"""The forward pass: sparse inputs, a wide layer, a layer of `TOP` units, and chosen outputs.

Only the rows of inputs that are on are added, and only the wide layer's live units go on, so a
pass costs a small part of the dense product.
"""

from typing import Any, NamedTuple

from numba import types

from cwm.game.weights import MAX_WIDTH, TOP, WIDTH_STEP
from cwm.worker.compiler.bits import ctz
from cwm.worker.compiler.intrinsics import inline, stack_array
from cwm.worker.compiler.lanes import (
    load32,
    load64,
    positive,
    store,
    total,
    where_positive,
    zeros_like,
)

LEAK = 0.05  # the slope of a top unit below zero, so that none of the few dies

new_sums = stack_array(types.float32, MAX_WIDTH)
new_live = stack_array(types.int32, MAX_WIDTH)


class Layers(NamedTuple):
    weights: Any  # float32, flat: [inputs + 1, width], [width + 1, TOP], [outputs, TOP]
    inputs: int
    width: int  # a multiple of WIDTH_STEP


@inline
def top_row(layers: Layers, unit: int) -> int:
    """Where the weights from a unit of the wide layer begin. Unit `width` is the bias."""
    return (layers.inputs + 1) * layers.width + unit * TOP


@inline
def output_row(layers: Layers, output: int) -> int:
    row: int = top_row(layers, layers.width + 1 + output)
    return row


@inline
def sum_inputs(layers: Layers, indices: Any, count: int, sums: Any) -> None:
    weights, width = layers.weights, layers.width
    for start in range(0, width, WIDTH_STEP):
        part = load64(weights, layers.inputs * width + start)
        for i in range(count):
            part = part + load64(weights, indices[i] * width + start)
        store(sums, start, part)


@inline
def shift_inputs(layers: Layers, indices: Any, amounts: Any, count: int, sums: Any) -> None:
    """Update `sums` for inputs that have changed by `amounts`."""
    weights, width = layers.weights, layers.width
    for start in range(0, width, WIDTH_STEP):
        part = load64(sums, start)
        for i in range(count):
            part = part + load64(weights, indices[i] * width + start) * amounts[i]
        store(sums, start, part)


@inline
def find_live(layers: Layers, sums: Any, live: Any) -> int:
    """List the wide layer's units that are above zero."""
    count = 0
    for start in range(0, layers.width, WIDTH_STEP):
        mask = positive(load64(sums, start))
        while mask:
            live[count] = start + ctz(mask)
            count += 1
            mask &= mask - 1
    return count


@inline
def top_layer(layers: Layers, sums: Any, live: Any, count: int) -> Any:
    weights = layers.weights
    even = load32(weights, top_row(layers, layers.width))
    odd = zeros_like(even)  # two sums, so that one addition need not wait for the last
    for i in range(0, count - 1, 2):
        first, second = live[i], live[i + 1]
        even = even + load32(weights, top_row(layers, first)) * sums[first]
        odd = odd + load32(weights, top_row(layers, second)) * sums[second]
    if count & 1:
        last = live[count - 1]
        even = even + load32(weights, top_row(layers, last)) * sums[last]
    both = even + odd
    return where_positive(both, both, both * LEAK)


@inline
def output(layers: Layers, top: Any, row: int) -> float:
    value: float = total(load32(layers.weights, output_row(layers, row)) * top)
    return value
