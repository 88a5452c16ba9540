"""What playing a model shows of the game: its players, its information and its returns."""

from dataclasses import dataclass
from typing import Any

from cwm.game.contract import Information
from cwm.game.pack import OPENSPIEL_PREFIX, Pack
from cwm.game.playout import derive_seed
from cwm.runtime.program import Program
from cwm.validation.probes import twins
from cwm.validation.report import Failure
from cwm.validation.wording import show

_GAMES = 100
_ACTIONS = 1_500


@dataclass(frozen=True)
class Twins:
    """Two lines of play between which `player` saw no difference."""

    player: int
    lines: list[list[str]]
    legal: list[list[str]] | None = None

    def __str__(self) -> str:
        return f"the actions {show(self.lines[0], 3000)} and {show(self.lines[1], 3000)}"


@dataclass(frozen=True)
class Shape:
    players: int
    min_return: float  # of the games played; rarer results may lie outside
    max_return: float
    hidden: Twins | None  # the games differ
    leak: Twins | None  # the player's own legal actions differ

    @property
    def information(self) -> Information:
        return "imperfect" if self.hidden else "perfect"


def measure_shape(source: str, *, seed: int = 0, trusted: bool = False) -> Shape:
    """Play the model in `source` at random. A fault in it raises `ModelError`."""
    games: list[dict[str, Any]] = []
    played = 0
    with Program({"model.py": source}, tools=[twins], trusted=trusted) as program:
        while len(games) < _GAMES and played < _ACTIONS:
            games.append(program.call(twins.play_twins, seed=derive_seed(seed, played, len(games))))
            played += games[-1]["length"]
    returns = [value for game in games for value in game["returns"]]
    hidden, leak = (
        min(
            (Twins(**game[key]) for game in games if key in game),
            key=lambda found: len(found.lines[0]),
            default=None,
        )
        for key in ("hidden", "leak")
    )
    return Shape(len(games[0]["returns"]), min(returns), max(returns), hidden, leak)


def check_shape(pack: Pack, *, seed: int) -> list[Failure]:
    """Hold the kind of information in game.toml to the model, and legal actions to the view."""
    shape = measure_shape(pack.files["model.py"], seed=seed, trusted=pack.bundled)
    if pack.information == "imperfect" and (leak := shape.leak):
        message = (
            f"Player {leak.player} has the same view after {leak}, but other legal actions:"
            f" {show(leak.legal)}. A player's legal actions must follow from what it has seen."
        )
        return [Failure("view", message, leak.lines[0])]
    # OpenSpiel states the kind itself, and its observations may leave out what the actions tell.
    stated = (pack.settings.referee or "").startswith(OPENSPIEL_PREFIX)
    if stated or shape.information == pack.information:
        return []
    if hidden := shape.hidden:
        message = (
            f"game.toml says that information is perfect, but {hidden} are different games, and"
            f" player {hidden.player}'s observations do not show where they parted."
        )
        return [Failure("information", message, hidden.lines[0])]
    message = (
        "game.toml says that information is imperfect, but in random play get_observations hid"
        " nothing from any player."
    )
    return [Failure("information", message)]
