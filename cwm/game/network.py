"""A network, as it crosses to a worker and as its file holds it.

The file is plain arrays in safetensors. Its header ties them by digest to the code that they were
trained on, and has a checksum.
"""

import base64
import json
import struct
from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from safetensors import SafetensorError

from cwm.errors import ModelError
from cwm.game import cache
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.store import network_file
from cwm.game.weights import (
    MAX_WIDTH,
    MOVE_ROWS,
    SEAT_ROWS,
    TOP,
    WIDTH_STEP,
    Weights,
)

_HEADER = "cwm"
_LAYERS = {"value": SEAT_ROWS, "moves": MOVE_ROWS}  # and how many outputs each has
_SECTIONS = ("first", "second", "outputs")


@dataclass(frozen=True)
class Schooling:
    """All the self-play behind a network."""

    games: int = 0
    seconds: float = 0.0
    asked: float = 0.0  # the seconds that its latest run was given
    unspent: float = 0.0  # of those, in a checkpoint of a run that is not over


class _Header(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format: Literal[1]
    trained_on: str
    checksum: str
    centre: float
    scale: float = Field(gt=0)
    lowest: float
    highest: float
    schooling: Schooling


@dataclass(frozen=True)
class StoredNetwork:
    weights: Weights
    trained_on: str  # a `training_digest`
    schooling: Schooling


def training_digest(pack: Pack) -> str:
    code = pack.digest_of(Part.MODEL, Part.KERNEL, Part.FEATURES)
    return cache.digest(code, pack.teams, pack.settings.turn_cap)


def network_of(pack: Pack) -> StoredNetwork | None:
    """The network for this variant, if the pack has one. A damaged or stale one is an error."""
    if pack.network is None:
        return None
    file = network_file(pack.variant)
    try:
        stored = decode(pack.network)
    except ModelError as error:
        raise ModelError(f"{file} {error}. `cwm train` makes a new one.", file=file) from error
    if stored.trained_on != training_digest(pack):
        raise ModelError(
            f"{file} is stale: the game's code or settings have changed since it was trained."
            " `cwm train` makes a new one.",
            file=file,
        )
    return stored


def network_problem(pack: Pack) -> str | None:
    try:
        network_of(pack)
    except ModelError as error:
        return str(error)
    return None


def encode(network: StoredNetwork) -> bytes:
    weights = network.weights
    arrays = {"revealing": np.frombuffer(base64.b64decode(weights.revealing), np.uint8)}
    for name, width in (("value", weights.value_width), ("moves", weights.move_width)):
        flat = np.frombuffer(base64.b64decode(getattr(weights, name)), "<f2")
        shapes = _shapes(weights.inputs, width, _LAYERS[name]) if width else []
        for section, (rows, columns) in zip(_SECTIONS, shapes, strict=False):
            arrays[f"{name}.{section}"] = flat[: rows * columns].reshape(rows, columns)
            flat = flat[rows * columns :]
    header = _Header(
        format=1,
        trained_on=network.trained_on,
        checksum=cache.digest(asdict(weights)),
        centre=weights.centre,
        scale=weights.scale,
        lowest=weights.lowest,
        highest=weights.highest,
        schooling=network.schooling,
    )
    return safetensors.numpy.save(arrays, {_HEADER: header.model_dump_json()})


def decode(data: bytes) -> StoredNetwork:
    """Raises a `ModelError` whose message goes on from the file's name."""
    try:
        arrays = safetensors.numpy.load(data)
        # The library reads metadata only from a file: it is JSON, after its length.
        text = data[8 : 8 + struct.unpack_from("<Q", data)[0]]
        fields = json.loads(json.loads(text)["__metadata__"][_HEADER])
        if fields["format"] != 1:
            raise ModelError("is in a format that only a later release of cwm can read")
        header = _Header.model_validate(fields)
        rows, value_width = arrays["value.first"].shape
        move_width = arrays["moves.first"].shape[1] if "moves.first" in arrays else 0
        weights = Weights(
            inputs=rows - 1,
            value_width=value_width,
            move_width=move_width,
            value=_joined(arrays, "value", rows - 1, value_width),
            moves=_joined(arrays, "moves", rows - 1, move_width) if move_width else "",
            revealing=base64.b64encode(arrays["revealing"].reshape(MOVE_ROWS).data).decode(),
            centre=header.centre,
            scale=header.scale,
            lowest=header.lowest,
            highest=header.highest,
        )
    except (SafetensorError, ValidationError, ValueError, LookupError, TypeError) as error:
        raise ModelError("is damaged") from error
    if cache.digest(asdict(weights)) != header.checksum:
        raise ModelError("is damaged")
    return StoredNetwork(weights, header.trained_on, header.schooling)


def _shapes(inputs: int, width: int, outputs: int) -> list[tuple[int, int]]:
    """Each layer's last row is its biases."""
    return [(inputs + 1, width), (width + 1, TOP), (outputs, TOP)]


def _joined(arrays: dict[str, np.ndarray], name: str, inputs: int, width: int) -> str:
    """One set of layers as a worker takes it. Compiled code relies on these shapes, unchecked."""
    sections = [arrays[f"{name}.{section}"] for section in _SECTIONS]
    fits = [section.shape for section in sections] == _shapes(inputs, width, _LAYERS[name])
    if not fits or width not in range(WIDTH_STEP, MAX_WIDTH + 1, WIDTH_STEP):
        raise ValueError("the wrong shape")
    flat = np.concatenate(sections, axis=None).astype("<f2")
    if not np.isfinite(flat).all():
        raise ValueError("not finite")
    return base64.b64encode(flat.tobytes()).decode()
