"""A game pack: its settings, rules and code, held as text and never imported here."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from cwm.errors import InputError, unknown
from cwm.game import cache
from cwm.game.contract import Information, Tier
from cwm.game.files import parse, read_text, read_toml, user_path, write_atomic
from cwm.game.folders import bundled_games, user_games
from cwm.game.limits import MAX_GAME_LENGTH, MAX_PLAYERS

OPENSPIEL_PREFIX = "openspiel:"
REQUIRED_FILES = ("rules.md", "model.py")
OPTIONAL_FILES = ("kernel.py", "value.py", "inference.py")


class Settings(BaseModel):
    """The contents of `game.toml`."""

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
    # The `kernel_digest` of the model and kernel that matched in lockstep.
    kernel_checked: str | None = None

    @field_validator("max_return")
    @classmethod
    def _not_below_the_minimum(cls, value: float | None, info: ValidationInfo) -> float | None:
        lowest = info.data.get("min_return")
        if value is not None and lowest is not None and value < lowest:
            raise PydanticCustomError("bounds", "Input should be at least min_return")
        return value


@dataclass(frozen=True)
class Pack:
    """A game by content, so that it can be checked before it is saved, or sent elsewhere."""

    settings: Settings
    files: dict[str, str] = field(repr=False)  # by name: the rules, the code and a referee file
    path: Path | None = None
    bundled: bool = False

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def players(self) -> int:
        return self.settings.players

    @property
    def information(self) -> Information:
        return self.settings.information

    @property
    def rules(self) -> str:
        return self.files["rules.md"]

    @property
    def digest(self) -> str:
        """Changes with anything that can change how the game is played."""
        return cache.digest(self.settings.model_dump(exclude_none=True), self.files)

    @property
    def kernel_digest(self) -> str:
        return cache.digest(self.files["model.py"], self.files.get("kernel.py"))

    @property
    def tier(self) -> Tier:
        """Compiled only if this very kernel has matched this very model."""
        checked = "kernel.py" in self.files and (
            self.settings.kernel_checked == self.kernel_digest
            or cache.recall("lockstep", self.kernel_digest) is not None
        )
        return "compiled" if checked else "python"

    def with_files(self, changes: dict[str, str | None]) -> Self:
        """A copy with files replaced, or removed where the change is None."""
        files = {name: text for name, text in (self.files | changes).items() if text is not None}
        return replace(self, files=files, bundled=False)

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=Settings(**self.settings.model_dump() | changes))


def known_games() -> dict[str, Path]:
    """The folder of each game that has a name. A bundled name wins over the user's."""
    return {
        settings.parent.name: settings.parent
        for root in (user_games(), bundled_games())
        for settings in sorted(root.glob("*/game.toml"))
    }


def load_pack(game: str | Path) -> Pack:
    """Open a bundled game, a game that the user made, or the pack in a folder."""
    folder = _find(game)
    settings = parse(Settings, read_toml(folder / "game.toml"), folder / "game.toml")
    names = [*REQUIRED_FILES, *(name for name in OPTIONAL_FILES if (folder / name).exists())]
    if settings.referee and not settings.referee.startswith(OPENSPIEL_PREFIX):
        if not (folder / settings.referee).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder / 'game.toml'}: a referee file must be inside the pack.")
        names.append(settings.referee)
    files = {name: read_text(folder / name) for name in names}
    return Pack(settings, files, folder, folder.resolve().parent == bundled_games().resolve())


def save_pack(pack: Pack, folder: Path) -> Pack:
    """Write `pack` into `folder`, removing optional code that it no longer has."""
    for name, text in pack.files.items():
        write_atomic(folder / name, text)
    for name in set(OPTIONAL_FILES) - pack.files.keys():
        (folder / name).unlink(missing_ok=True)
    write_atomic(folder / "game.toml", tomli_w.dumps(pack.settings.model_dump(exclude_none=True)))
    return replace(pack, path=folder)


def _find(game: str | Path) -> Path:
    known = known_games()
    if isinstance(game, str) and game in known:
        return known[game]
    path = user_path(game)
    if (path / "game.toml").is_file():
        return path
    if path.name == "game.toml" and path.is_file():
        return path.parent
    if path.exists():
        raise InputError(f"{path} is not a game pack: a pack is a folder with a game.toml.")
    raise unknown("game", str(game), known)
