"""A pack that still lacks its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from cwm.errors import ModelError
from cwm.game.code import Code, OptionValue, Part
from cwm.game.limits import MAX_PLAYERS
from cwm.game.pack import Pack
from cwm.game.settings import Settings
from cwm.runtime.program import Program
from cwm.synthesis.asking.edits import Edit
from cwm.synthesis.rules.account import Gap, Reading
from cwm.synthesis.rules.setup import Setup
from cwm.worker.calls.authoring import Declarations, Declare


@dataclass(frozen=True)
class Blueprint:
    rules: str = field(repr=False)
    settings: Mapping[str, Any]  # other keys of game.toml that are known in advance
    setup: Setup = field(default_factory=Setup)
    referee_source: str | None = field(default=None, repr=False)
    parts: Mapping[Part, str] = field(default_factory=dict)  # that need no LLM
    reading: Reading | None = field(default=None, repr=False)
    revised: tuple[Edit, ...] = ()  # what a repair has changed in the rules
    overruled: tuple[Gap, ...] = ()  # and the earlier answers that it has set aside
    doubts: tuple[str, ...] = ()  # about the rules, for the list of what is not verified

    def doubting(self, *doubts: str) -> Self:
        return replace(self, doubts=tuple(dict.fromkeys([*self.doubts, *doubts])))

    def without_guesses(self, gaps: Sequence[Gap]) -> Self:
        """With these guesses gone from the rules, and from their list."""
        rules, gone = self.rules, [gap.as_rule.rule for gap in gaps]
        for gap in gaps:
            rules = rules.replace(f"{gap.as_guess}\n", "")
        if reading := self.reading:
            reading = reading.but(rules=[rule for rule in reading.rules if rule.rule not in gone])
        return replace(self, rules=rules, reading=reading)

    def with_model(self, code: str) -> Pack:
        """The pack, with the model telling what is not known. Raises `ModelError` if it can't."""
        settings = {**self.settings, **self.setup.settings}
        declared = _declarations(code, tuple(self.setup.defaults.items()))
        if not 1 <= settings.setdefault("players", declared.players) <= MAX_PLAYERS:
            raise ModelError(f"A game must have from 1 to {MAX_PLAYERS} players.")
        if settings.setdefault("information", declared.information) not in ("perfect", "imperfect"):
            raise ModelError(
                'model.py must set INFORMATION = "perfect" or INFORMATION = "imperfect".'
            )
        parts = {Part.MODEL: code, **self.parts}
        return Pack(Settings(format=1, **settings), self.rules, parts, self.referee_source)


def unread_options(pack: Pack) -> list[str]:
    """The options that the model never imports, so that choosing them would change nothing."""
    read = _declarations(pack.model, tuple(pack.options.items())).options_read
    return [] if "*" in read else [name for name in pack.options if name not in read]


@lru_cache(maxsize=32)  # each asking costs a worker, and a model is packed at every stage
def _declarations(code: str, options: tuple[tuple[str, OptionValue], ...]) -> Declarations:
    with Program(Code({Part.MODEL: code}, dict(options)), [Declare]) as program:
        return program.ask(Declare(code))
