"""`game.toml`: a game's players, teams, options and limits."""

import keyword
import re
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from cwm.errors import InputError, unknown
from cwm.game.code import OptionValue
from cwm.game.contract import Information
from cwm.game.limits import MAX_GAME_LENGTH, MAX_OPTIONS, MAX_PLAYERS

PLAYERS = "players"  # the option that sets the seats
WORD = r"[A-Za-z][A-Za-z0-9_-]{0,39}"

Teams = list[list[int]]
_Teams = Teams | Literal["all"]
_Integer = Annotated[StrictInt, Field(ge=-(2**31), le=2**31)]
_Value = StrictBool | _Integer | Annotated[StrictStr, Field(pattern=f"^{WORD}$")]
_BOOLEANS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def _mistake(message: str) -> PydanticCustomError:
    return PydanticCustomError("settings", "{message}", {"message": message})


def spell(value: OptionValue) -> str:
    """An option's value as a person types it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


class Option(BaseModel):
    """A constant of the game that can be chosen: an integer, a boolean or a short word."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    default: _Value
    values: list[_Value] | None = Field(default=None, min_length=1, max_length=1000)
    min: _Integer | None = None
    max: _Integer | None = None
    description: str | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if any(type(value) is not type(self.default) for value in self.values or ()):
            raise _mistake("Its values must be of the same kind as its default")
        if type(self.default) is not int and (self.min, self.max) != (None, None):
            raise _mistake("Only an integer has a min and a max")
        if not self.allows(self.default):
            raise _mistake(f"Its default must be {self.choices}")
        return self

    def allows(self, value: OptionValue) -> bool:
        if type(value) is not type(self.default) or value not in (self.values or [value]):
            return False
        if isinstance(value, str):
            return re.fullmatch(WORD, value) is not None
        lowest = -(2**31) if self.min is None else self.min
        return lowest <= value <= (2**31 if self.max is None else self.max)

    @property
    def choices(self) -> str:
        """What is allowed, in words."""
        if self.values:
            return f"one of {', '.join(map(spell, self.values))}"
        if type(self.default) is not int:
            return "true or false" if isinstance(self.default, bool) else "a short word"
        ends = [
            f" {word} {n}" for word, n in (("from", self.min), ("up to", self.max)) if n is not None
        ]
        return "an integer" + "".join(ends)

    def read(self, name: str, given: OptionValue) -> OptionValue:
        """The value that `given` means, whether it was typed or is a value already."""
        value = given
        if isinstance(given, str) and isinstance(self.default, bool):
            value = _BOOLEANS.get(given.lower(), given)
        elif isinstance(given, str) and re.fullmatch(r"[-+]?[0-9]{1,12}", given):
            value = int(given)
        if not self.allows(value):
            raise InputError(
                f"The option {name} must be {self.choices}, not {spell(given)[:80]!r}."
            )
        return value


class Settings(BaseModel):
    """The contents of `game.toml`. The bounds on returns and length are the default game's."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format: Literal[1]
    name: str = Field(min_length=1, max_length=100)
    players: int = Field(ge=1, le=MAX_PLAYERS)
    information: Information
    referee: str | None = Field(default=None, pattern=r"^[^\x00]*$")
    description: str | None = None
    min_return: float | None = None
    max_return: float | None = None
    max_length: int | None = Field(default=None, ge=1, le=MAX_GAME_LENGTH)
    turn_cap: int | None = Field(default=None, ge=1, le=MAX_GAME_LENGTH)  # players' decisions
    win_above: float | None = None  # the return that a co-operative game must pass
    # The `kernel_digest` of the model and kernel that matched in lockstep.
    kernel_checked: str | None = None
    teams: _Teams | dict[str, _Teams] | None = None  # the table is by player count
    options: dict[str, Option] | None = Field(default=None, max_length=MAX_OPTIONS)

    @field_validator("max_return")
    @classmethod
    def _not_below_the_minimum(cls, value: float | None, info: ValidationInfo) -> float | None:
        lowest = info.data.get("min_return")
        if value is not None and lowest is not None and value < lowest:
            raise PydanticCustomError("bounds", "Input should be at least min_return")
        return value

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        for name in self.options or ():
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name) or keyword.iskeyword(name):
                raise _mistake(f"The option {name[:80]!r} needs a name that Python can import")
        if seats := (self.options or {}).get(PLAYERS):
            if type(seats.default) is not int or seats.default != self.players:
                raise _mistake(f"The option players must have the default {self.players}")
            ends = list(seats.values or ()) or (seats.min, seats.max)
            if not all(isinstance(end, int) and 1 <= end <= MAX_PLAYERS for end in ends):
                raise _mistake(
                    f"The option players needs values, or a min and a max, from 1 to {MAX_PLAYERS}"
                )
        return self

    @model_validator(mode="after")
    def _teams_fit(self) -> Self:
        counts = self.player_counts
        if isinstance(self.teams, dict) and (odd := self.teams.keys() - set(map(str, counts))):
            raise _mistake(f"There are teams for {min(odd)[:20]!r} players, but no such game")
        for count in counts:
            teams = self.teams_for(count)
            if not all(teams) or sorted(sum(teams, [])) != list(range(count)):  # noqa: RUF017
                table = " Give a table of teams by player count." * (len(counts) > 1)
                raise _mistake(f"The teams must hold each seat from 0 to {count - 1} once.{table}")
        return self

    @property
    def player_counts(self) -> list[int]:
        if seats := (self.options or {}).get(PLAYERS):
            return [count for count in range(1, MAX_PLAYERS + 1) if seats.allows(count)]
        return [self.players]

    def teams_for(self, players: int) -> Teams:
        """Every seat's team. Where none is stated, each seat is its own."""
        stated = self.teams.get(str(players)) if isinstance(self.teams, dict) else self.teams
        if stated is None:
            return [[seat] for seat in range(players)]
        return [list(range(players))] if stated == "all" else stated

    def option(self, name: str) -> Option:
        if name not in (options := self.options or {}):
            if not options:
                raise InputError(f"{self.name} has no options, so it cannot take {name[:80]!r}.")
            raise unknown(f"{self.name} option", name, options)
        return options[name]
