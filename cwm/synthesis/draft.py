"""What passes from stage to stage, and what the last one gives."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from cwm.errors import CwmError
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.synthesis.parts.recipe import Made
from cwm.synthesis.summary import Summary


@dataclass(frozen=True)
class Draft:
    """A pack in the making, with the account of it so far."""

    pack: Pack
    summary: Summary

    def noting(self, **facts: Any) -> Self:
        return replace(self, summary=self.summary.but(**facts))

    def with_shortfall(self, part: Part, reason: str | None) -> Self:
        others = {file: why for file, why in self.summary.shortfalls.items() if file != part.file}
        return self.noting(shortfalls=others | ({part.file: reason} if reason else {}))

    def with_parts(self, *parts: Made) -> Self:
        """With each part that passed, and without each that did not."""
        draft = self
        for made in parts:
            part = made.recipe.part
            if made.code is not None:
                pack = made.recipe.with_code(draft.pack, made.code)
            else:
                pack = draft.pack.without(part)
            if Part.KERNEL not in pack.parts:
                pack = pack.with_settings(kernel_checked=None)
            draft = replace(draft, pack=pack).with_shortfall(part, made.shortfall)
        return draft


@dataclass(frozen=True)
class Synthesis:
    """What making, repairing or extending a pack gave."""

    pack: Pack
    summary: Summary
    installed: bool  # False if the folder's earlier pack was better, and so stays
    backup: Path | None  # a copy of the pack that this one replaced
    retired_networks: bool  # that pack had some which do not fit this one

    @property
    def ok(self) -> bool:
        return self.summary.ok

    def model_dump(self) -> dict[str, Any]:
        """The summary, with the pack's name and folder: what `cwm new --json` prints."""
        return self.summary.model_dump() | {"name": self.pack.name, "path": str(self.pack.path)}


class SynthesisError(CwmError):
    """No reply gave a model that runs, so there is no pack."""

    def __init__(self, message: str, summary: Summary) -> None:
        super().__init__(message)
        self.summary = summary
