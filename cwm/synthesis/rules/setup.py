"""A game's options, teams and turn cap, which are settled before its model is written."""

import json
import random
from collections.abc import Callable, Iterator
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from cwm.errors import ModelError
from cwm.game.code import Options, OptionValue
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.settings import PLAYERS, Option, Settings, Teams
from cwm.synthesis.asking.refine import Grade

NEARBY = 2  # how far a sampled number strays from its default, or by a quarter if that is more


class Setup(BaseModel):
    """Those keys of `game.toml`. Prompts show them through `prompts/setup.md.j2`."""

    model_config = ConfigDict(frozen=True)

    options: dict[str, Option] | None = None
    teams: Teams | Literal["all"] | dict[str, Teams | Literal["all"]] | None = None
    turn_cap: int | None = None
    win_above: float | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(**settings.model_dump(include=set(cls.model_fields)))

    @model_validator(mode="after")
    def _fits_a_pack(self) -> Self:
        others = {"format": 1, "name": "game", "information": "perfect", "players": 1}
        Settings.model_validate(others | self.settings)
        return self

    @property
    def players(self) -> int | None:
        """The default game's, where the options or the teams tell."""
        if seats := (self.options or {}).get(PLAYERS):
            return seats.default if isinstance(seats.default, int) else None
        if isinstance(self.teams, dict):
            return next((int(count) for count in self.teams if count.isdecimal()), None)
        return sum(map(len, self.teams)) if isinstance(self.teams, list) else None

    @property
    def settings(self) -> dict[str, Any]:
        """What is stated, as keys of `game.toml`."""
        stated = self.model_dump(exclude_none=True) | {"players": self.players}
        return {key: value for key, value in stated.items() if value or value == 0}

    @property
    def defaults(self) -> Options:
        return {name: option.default for name, option in (self.options or {}).items()}

    @property
    def key(self) -> list[object]:
        """For the digest of a prompt. An empty setup adds nothing to the prompt, nor to this."""
        return [self.settings] if self.settings else []

    @property
    def teams_text(self) -> str:
        return json.dumps(self.teams)


def sample_variants(pack: Pack, seed: int) -> Iterator[Pack]:
    """The fewest and the most players, each with every other option moved off its default."""
    options, counts = pack.settings.options or {}, pack.settings.player_counts
    rng = random.Random(derive_seed("variants", seed))
    seen = {pack.variant}
    for count in dict.fromkeys([counts[0], counts[-1]]):
        values = {
            name: count if name == PLAYERS else rng.choice(_others(option) or [option.default])
            for name, option in options.items()
        }
        if (variant := pack.with_options(values)).variant not in seen:
            seen.add(variant.variant)
            yield variant


def grade_variants(pack: Pack, seed: int, check: Callable[[Pack], Grade]) -> Grade:
    """The grade of the first sampled variant that fails `check`, with its options named."""
    for variant in sample_variants(pack, seed):
        try:
            grade = check(variant)
        except ModelError as error:
            grade = Grade(0.0, [str(error)])
        if grade.failures:
            # The default game has passed, so this is still better than code that fails there.
            return Grade(1.0, [f"With {variant.variant}: {text}" for text in grade.failures])
    return Grade(1.0)


def _others(option: Option) -> list[OptionValue]:
    """Other values. A number stays near its default, since far ones together may be no game."""
    default = option.default
    near: list[OptionValue] = []
    if isinstance(default, bool):
        near = [not default]
    elif isinstance(default, int):
        reach = min(max(NEARBY, abs(default) // 4), 1000)
        # Where no lower end is stated, a count of things is not tried at none.
        lowest = min(default, 1) if option.min is None else option.min
        near = list(range(max(default - reach, lowest), default + reach + 1))
    return [value for value in option.values or near if value != default and option.allows(value)]
