"""The vectorised passes against the same arithmetic in plain NumPy."""

import numba
import numpy as np
import pytest

from cwm.game.weights import SEAT_ROWS
from cwm.worker.compiler.intrinsics import OPTIONS
from cwm.worker.learning import fitting
from cwm.worker.network import layers as forward
from cwm.worker.network.layers import find_live, new_live, new_sums, output, sum_inputs, top_layer
from cwm.worker.network.weights import (
    FILE_BYTES,
    grown,
    new_layers,
    new_network,
    pack,
    sections,
    unpack,
)

INPUTS = 50
ON = np.array([3, 7, 7, 20, 49])


def dense(layers, on):
    first, second, outputs = (section.astype(float) for section in sections(layers))
    wide = np.maximum(first[on].sum(0) + first[-1], 0)
    top = wide @ second[:-1] + second[-1]
    return outputs @ np.where(top > 0, top, top * forward.LEAK)


@numba.njit(**OPTIONS)
def sparse(layers, on, row):
    sums, live = new_sums(), new_live()
    sum_inputs(layers, on, len(on), sums)
    return output(layers, top_layer(layers, sums, live, find_live(layers, sums, live)), row)


@numba.njit(**OPTIONS)
def fit(network, pupil, rate, rng):
    fitting.fit_values(network, pupil, rate, rng)


def some_layers(width, seed=0):
    rng = np.random.default_rng(seed)
    layers = new_layers(INPUTS, width, SEAT_ROWS, rng)
    layers.weights[:] = rng.normal(0, 0.3, len(layers.weights))
    return layers


@pytest.mark.parametrize("width", [64, 128, 512])
def test_the_sparse_pass_is_the_dense_one(width):
    layers = some_layers(width)
    for on in (ON, ON[:0]):
        found = [sparse(layers, on, row) for row in range(SEAT_ROWS)]
        assert found == pytest.approx(dense(layers, on), abs=1e-4)


def test_the_backward_pass_follows_the_slope():
    layers, target = some_layers(64), 0.25
    network = new_network(INPUTS, False, np.random.default_rng(0), 64)
    network = network._replace(value=layers, lowest=-1e3, highest=1e3)
    pupil = fitting.new_pupil(layers, 1, len(ON), 1)
    pupil.inputs[0], pupil.counts[0], pupil.targets[0], pupil.written[0] = ON, (5, 1), target, 1
    fit(network, pupil, 0.0, np.ones(32, np.int64))
    slopes = pupil.mean / (1 - fitting.MOMENTUM) / fitting.BATCH
    assert np.count_nonzero(abs(slopes) > 1e-6) > 500
    for index in np.random.default_rng(0).permutation(len(slopes))[:400]:
        weight, losses = layers.weights[index], []
        for change in (1e-3, -1e-3):
            layers.weights[index] = weight + change
            losses.append((dense(layers, ON)[0] - target) ** 2 / 2)
        layers.weights[index] = weight
        assert slopes[index] == pytest.approx((losses[0] - losses[1]) / 2e-3, rel=0.01, abs=1e-3)


def test_a_grown_network_gives_the_same_values():
    old = some_layers(64)
    wider = grown(old, some_layers(128, seed=1))
    assert wider.width == 128
    assert dense(wider, ON) == pytest.approx(dense(old, ON))
    assert grown(wider, old) is wider


@pytest.mark.parametrize("inputs", [10, 3000, 6000])
def test_a_new_network_fits_its_file(inputs):
    network = new_network(inputs, True, np.random.default_rng(0), 256)
    assert 2 * (len(network.value.weights) + len(network.moves.weights)) <= FILE_BYTES
    again = unpack(pack(network))
    assert again.value.weights == pytest.approx(network.value.weights, abs=1e-3)
