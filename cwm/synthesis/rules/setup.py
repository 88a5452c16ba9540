"""A game's options, teams and turn cap, which are settled before its model is written."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from cwm.errors import unknown
from cwm.game.code import Options
from cwm.game.settings import PLAYERS, Option, Settings, Teams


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

    def changed(self, chosen: Options) -> Options:
        """Those of `chosen` that are not defaults. One that is not allowed is an `InputError`."""
        declared = self.options or {}
        if strangers := chosen.keys() - declared.keys():
            raise unknown("option", min(strangers), declared)
        values = {name: declared[name].read(name, chosen[name]) for name in sorted(chosen)}
        return {name: value for name, value in values.items() if value != declared[name].default}

    @property
    def key(self) -> list[object]:
        """For the digest of a prompt. An empty setup adds nothing to the prompt, nor to this."""
        return [self.settings] if self.settings else []

    @property
    def teams_text(self) -> str:
        return json.dumps(self.teams)
