"""A pack's features: held to their contract, and compiled together with its kernel."""

from typing import Any

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.limits import MAX_ACTIVE_FEATURES, MAX_FEATURES
from cwm.worker.compiler.kernel import Kernel, constant


class Features:
    """`compiled(s, seat, out)` writes the inputs that are on, and gives their count unchecked."""

    def __init__(self, module: Any, kernel: Kernel) -> None:
        file = Part.FEATURES.file
        if not callable(getattr(module, "features", None)):
            raise ModelError(f"{file} must define the function features", file=file)
        self.size = constant(module, "FEATURES", 1, MAX_FEATURES)
        self.max_active = constant(module, "MAX_ACTIVE", 1, MAX_ACTIVE_FEATURES)
        self.compiled: Any = kernel.compile_beside(module).features
