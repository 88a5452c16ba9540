"""One model under several sets of options, each running in a worker once it is needed."""

from contextlib import ExitStack
from typing import Self

from cwm.game.code import Options
from cwm.game.pack import Pack
from cwm.runtime.engine import SandboxedEngine, open_model


class VariantModels(ExitStack):
    def __init__(self, pack: Pack) -> None:
        super().__init__()
        self._pack = pack
        self._open: dict[str, SandboxedEngine] = {}

    def __enter__(self) -> Self:
        return self

    def of(self, options: Options) -> SandboxedEngine:
        variant = self._pack.with_options(options)
        if variant.variant not in self._open:
            self._open[variant.variant] = self.enter_context(open_model(variant))
        return self._open[variant.variant]
