"""A pack's code, as it is handed to a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

OptionValue = int | bool | str
Options = dict[str, OptionValue]

# This list keeps generated code self-contained. The sandbox is the boundary, not the list.
ALLOWED_IMPORTS = (
    "__future__",
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "json",
    "math",
    "operator",
    "random",
    "re",
    "string",
    "typing",
)


class CodeFile(StrEnum):
    @property
    def file(self) -> str:
        return f"{self}.py"


class Part(CodeFile):
    """A file of code in a pack. Only the model is required."""

    MODEL = "model"
    KERNEL = "kernel"
    VALUE = "value"
    INFERENCE = "inference"
    FEATURES = "features"
    BOARD = "board"


class Aid(CodeFile):
    """A file of code that runs beside a pack and is no part of it."""

    MAPPING = "mapping"


@dataclass(frozen=True)
class Code:
    """Sources, with the constants that they import from `options`."""

    sources: Mapping[CodeFile, str] = field(repr=False)
    options: Options = field(default_factory=dict)
    trusted: bool = field(default=False, compare=False)  # bundled, so it may run unconfined
    model_name: str = Part.MODEL.file  # what errors call the model: a referee has its own name
