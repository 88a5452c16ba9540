"""A game pack: its settings, rules, code and network, held as data and never imported here."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cwm.game import cache
from cwm.game.code import Code, Options, OptionValue, Part
from cwm.game.contract import Information, Tier
from cwm.game.settings import PLAYERS, Settings, Teams, spell

OPENSPIEL_PREFIX = "openspiel:"
RULES_FILE = "rules.md"


@dataclass(frozen=True)
class Pack:
    """One variant of a game, by content, so that it can be checked before it is saved."""

    settings: Settings
    rules: str = field(repr=False)
    parts: Mapping[Part, str] = field(repr=False)  # the source of each
    referee_source: str | None = field(default=None, repr=False)  # if the referee is a file
    networks: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # by `variant`
    changed: Options = field(default_factory=dict)  # the options that are not at their default
    path: Path | None = None
    bundled: bool = False

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def variant(self) -> str:
        """The changed options as a person types them: empty for the default game."""
        return ",".join(f"{name}={spell(value)}" for name, value in sorted(self.changed.items()))

    @property
    def label(self) -> str:
        """The name with the variant, as tables show it: `hearts:players=3`."""
        return f"{self.name}:{self.variant}" if self.changed else self.name

    @property
    def options(self) -> Options:
        """The value of every option."""
        declared = self.settings.options or {}
        return {name: option.default for name, option in declared.items()} | self.changed

    @property
    def players(self) -> int:
        return int(self.changed.get(PLAYERS, self.settings.players))

    @property
    def information(self) -> Information:
        return self.settings.information

    @property
    def hidden(self) -> bool:
        return self.information == "imperfect"

    @property
    def teams(self) -> Teams:
        """Every seat is in one. Without teams, each seat is its own."""
        return self.settings.teams_for(self.players)

    @property
    def cooperative(self) -> bool:
        """All seats are one stated team, which wins with a return above `win_above`."""
        stated = self.settings.teams
        listed = str(self.players) in stated if isinstance(stated, dict) else stated is not None
        return listed and len(self.teams) == 1

    @property
    def min_return(self) -> float | None:
        """As stated. No bound is known for a variant, here or in the next two."""
        return None if self.changed else self.settings.min_return

    @property
    def max_return(self) -> float | None:
        return None if self.changed else self.settings.max_return

    @property
    def max_length(self) -> int | None:
        return None if self.changed else self.settings.max_length

    @property
    def model(self) -> str:
        return self.parts[Part.MODEL]

    @property
    def network(self) -> bytes | None:
        """The stored weights for this variant, which may be damaged or stale."""
        return self.networks.get(self.variant)

    @property
    def files(self) -> dict[str, str]:
        """The pack's texts by file name, as they are saved."""
        files = {RULES_FILE: self.rules} | {part.file: text for part, text in self.parts.items()}
        if self.settings.referee and self.referee_source is not None:
            files[self.settings.referee] = self.referee_source
        return files

    def code(self, *parts: Part) -> Code:
        """What a worker needs to run those of `parts` that the pack has."""
        return Code(
            {p: self.parts[p] for p in parts if p in self.parts}, self.options, self.bundled
        )

    def digest_of(self, *parts: Part) -> str:
        """A key for whatever depends on just these parts, and on the options that they read."""
        options = [self.options] if self.options else []
        return cache.digest(*(self.parts.get(part) for part in parts), *options)

    @property
    def digest(self) -> str:
        """Changes with anything that can change how the game is played."""
        network = [hashlib.sha256(self.network).hexdigest()] if self.network else []
        variant = [self.changed] if self.changed else []
        settings = self.settings.model_dump(exclude_none=True)
        return cache.digest(settings, self.without(Part.BOARD).files, *variant, *network)

    @property
    def kernel_digest(self) -> str:
        return self.digest_of(Part.MODEL, Part.KERNEL)

    @property
    def tier(self) -> Tier:
        """Compiled only if this very kernel has matched this very model, with these options."""
        checked = Part.KERNEL in self.parts and (
            self.settings.kernel_checked == self.kernel_digest
            or cache.recall("lockstep", self.kernel_digest) is not None
        )
        return "compiled" if checked else "python"

    def with_part(self, part: Part, source: str | None) -> Self:
        """A copy with a part replaced, or removed where `source` is None."""
        if source is None:
            return self.without(part)
        return replace(self, parts={**self.parts, part: source}, bundled=False)

    def without(self, *parts: Part) -> Self:
        """A copy that lacks `parts`. The networks go with the features that they read."""
        kept = {part: source for part, source in self.parts.items() if part not in parts}
        return replace(self, parts=kept, networks={} if Part.FEATURES in parts else self.networks)

    def with_network(self, weights: bytes | None) -> Self:
        """A copy with this variant's network replaced, or removed."""
        others = {key: data for key, data in self.networks.items() if key != self.variant}
        return replace(self, networks=others | ({self.variant: weights} if weights else {}))

    def with_options(self, chosen: Mapping[str, OptionValue]) -> Self:
        """The variant in which `chosen` replaces this one's values. They may be as typed."""
        option = self.settings.option
        values = self.changed | {name: option(name).read(name, chosen[name]) for name in chosen}
        changed = {name: value for name, value in values.items() if value != option(name).default}
        return replace(self, changed=dict(sorted(changed.items())))

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=Settings(**self.settings.model_dump() | changes))

    def with_files(self, changes: Mapping[str, str | None]) -> Self:
        """A copy with texts replaced by file name, or removed where the change is None."""
        files = {name: text for name, text in {**self.files, **changes}.items() if text is not None}
        return replace(
            self,
            rules=files[RULES_FILE],
            parts={part: files[part.file] for part in Part if part.file in files},
            referee_source=files.get(self.settings.referee or ""),
            bundled=False,
        )
