"""Fit layers to remembered examples: the backward pass, and Adam."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from cwm.game.weights import TOP, WIDTH_STEP
from cwm.worker.compiler.bits import below
from cwm.worker.compiler.intrinsics import inline, outline, random_bits, stack_array
from cwm.worker.compiler.lanes import (
    load32,
    load64,
    positive,
    root,
    store,
    total,
    where_positive,
    zeros_like,
)
from cwm.worker.network.evaluation import COMMON_ROW, bounded
from cwm.worker.network.layers import (
    LEAK,
    Layers,
    find_live,
    new_live,
    new_sums,
    output,
    output_row,
    sum_inputs,
    top_layer,
    top_row,
)
from cwm.worker.network.weights import Network, aligned

BATCH = 256
MOVES_KEPT = 12  # in one example for the move layers
MOMENTUM, MEMORY = 0.9, 0.995  # of Adam's two averages
_new_errors = stack_array(types.float64, MOVES_KEPT)


class Pupil(NamedTuple):
    """What one thread keeps to fit one set of layers: a ring of examples, and Adam's state."""

    inputs: Any  # int16 [examples, max_active]
    counts: Any  # int16 [examples, 2]: how many inputs, and how many targets
    targets: Any  # float32 [examples, seats or MOVES_KEPT]
    rows: Any  # int16 [examples, 2 * MOVES_KEPT]: each move's two outputs
    written: Any  # int64 [1]: examples so far, counting those overwritten
    gradient: Any  # float32, like the weights, as are the next two
    mean: Any
    square: Any


def new_pupil(layers: Layers, examples: int, max_active: int, targets: int) -> Pupil:
    gradient, mean, square = (aligned(np.zeros(len(layers.weights))) for _ in range(3))
    return Pupil(
        np.zeros((examples, max_active), np.int16),
        np.zeros((examples, 2), np.int16),
        np.zeros((examples, targets), np.float32),
        np.zeros((examples, 2 * MOVES_KEPT), np.int16),
        np.zeros(16, np.int64),  # padded: two threads must not share a cache line
        gradient,
        mean,
        square,
    )


@inline
def remember(pupil: Pupil, inputs: Any, count: int, targets: int) -> int:
    """Begin an example in place of the oldest. The caller fills in its targets."""
    example: int = pupil.written[0] % len(pupil.counts)
    pupil.written[0] += 1
    pupil.counts[example, 0], pupil.counts[example, 1] = count, targets
    for i in range(count):
        pupil.inputs[example, i] = inputs[i]
    return example


@inline
def _draw(pupil: Pupil, rng: Any) -> int:
    return below(random_bits(rng), min(pupil.written[0], len(pupil.counts)))


@inline
def _blame_output(layers: Layers, gradient: Any, top: Any, row: int, error: float) -> Any:
    """Add an output's gradient, and give the top layer's share of its error."""
    start = output_row(layers, row)
    store(gradient, start, load32(gradient, start) + top * error)
    return load32(layers.weights, start) * error


@inline
def _blame_layers(
    layers: Layers, gradient: Any, inputs: Any, count: int, passed: tuple[Any, ...], errors: Any
) -> None:
    """Add the two layers' gradients, given the forward pass and the top layer's `errors`."""
    sums, live, lives, top = passed
    weights, width, blame = layers.weights, layers.width, new_sums()
    errors = where_positive(top, errors, errors * LEAK)
    bias = top_row(layers, width)
    store(gradient, bias, load32(gradient, bias) + errors)
    for start in range(0, width, TOP):
        store(blame, start, zeros_like(errors))
    for i in range(lives):
        unit = live[i]
        row = top_row(layers, unit)
        store(gradient, row, load32(gradient, row) + errors * sums[unit])
        blame[unit] = total(load32(weights, row) * errors)
    for i in range(count + 1):
        row = (inputs[i] if i < count else layers.inputs) * width
        for start in range(0, width, WIDTH_STEP):
            store(gradient, row + start, load64(gradient, row + start) + load64(blame, start))


@outline
def _step(layers: Layers, pupil: Pupil, rate: float) -> None:
    """One step of Adam. Weights that the batch did not touch keep their averages."""
    weights, gradient = layers.weights, pupil.gradient
    for start in range(0, len(weights), TOP):
        slope = load32(gradient, start)
        squared = slope * slope
        if positive(squared):
            # The tiny terms keep the averages from decaying into slow, denormal numbers.
            mean = load32(pupil.mean, start) * MOMENTUM + slope * (1 - MOMENTUM) + 1e-20
            square = load32(pupil.square, start) * MEMORY + squared * (1 - MEMORY) + 1e-20
            change = mean * rate / (root(square) + 1e-4)
            store(weights, start, load32(weights, start) - change)
            store(pupil.mean, start, mean)
            store(pupil.square, start, square)
            store(gradient, start, zeros_like(slope))


@outline
def fit_values(network: Network, pupil: Pupil, rate: float, rng: Any) -> None:
    layers, sums, live = network.value, new_sums(), new_live()
    for _ in range(BATCH):
        example = _draw(pupil, rng)
        inputs, count = pupil.inputs[example], pupil.counts[example, 0]
        sum_inputs(layers, inputs, count, sums)
        lives = find_live(layers, sums, live)
        top = top_layer(layers, sums, live, lives)
        errors = zeros_like(top)
        for row in range(pupil.counts[example, 1]):
            error = bounded(network, output(layers, top, row)) - pupil.targets[example, row]
            errors = errors + _blame_output(layers, pupil.gradient, top, row, error / network.scale)
        _blame_layers(layers, pupil.gradient, inputs, count, (sums, live, lives, top), errors)
    _step(layers, pupil, rate)


@outline
def fit_moves(network: Network, pupil: Pupil, rate: float, rng: Any) -> None:
    """The common output learns the position's level, and a move's own how it differs from that."""
    layers, sums, live, misses = network.moves, new_sums(), new_live(), _new_errors()
    for _ in range(BATCH):
        example = _draw(pupil, rng)
        count, moves = pupil.counts[example, 0], pupil.counts[example, 1]
        inputs, rows = pupil.inputs[example], pupil.rows[example]
        sum_inputs(layers, inputs, count, sums)
        lives = find_live(layers, sums, live)
        top = top_layer(layers, sums, live, lives)
        common, level = output(layers, top, COMMON_ROW), 0.0
        for i in range(moves):
            prior = common + output(layers, top, rows[2 * i]) + output(layers, top, rows[2 * i + 1])
            misses[i] = prior - (pupil.targets[example, i] - network.centre) / network.scale
            level += misses[i] / moves
        errors = _blame_output(layers, pupil.gradient, top, COMMON_ROW, level)
        for i in range(2 * moves):
            error = misses[i // 2] - level
            errors = errors + _blame_output(layers, pupil.gradient, top, rows[i], error)
        _blame_layers(layers, pupil.gradient, inputs, count, (sums, live, lives, top), errors)
    _step(layers, pupil, rate)
