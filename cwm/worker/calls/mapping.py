"""Ask a mapping, which translates between a model's notation and a referee's."""

from dataclasses import dataclass
from typing import Any

from cwm.worker.calls import Call, Reply


@dataclass(frozen=True)
class Side:
    """One of the two games so far, as the mapping's functions get it."""

    actions: list[str]
    movers: list[int]  # who took each
    player: int
    forced: bool  # there is just one legal action
    returns: list[float]
    state: Any  # the worker fills in the model's


class _MappingCall(Call[Reply]):
    served_by = "cwm.worker.mapping"


@dataclass(frozen=True)
class Constants(_MappingCall[list[Any]]):
    """The value of each of `names`, or None. The `required` functions must exist."""

    names: list[str]
    required: list[str]


@dataclass(frozen=True)
class Consult(_MappingCall[list[Any]]):
    """Call `function` for each case: with the sides that are given, then the case's arguments.

    A function that the mapping lacks gives None.
    """

    function: str
    referee: Side | None
    model: Side | None
    cases: list[list[Any]]
