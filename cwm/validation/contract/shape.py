"""What playing a model shows of its information: whether any is hidden, and whether it leaks."""

from dataclasses import dataclass

from cwm.game.contract import Information
from cwm.game.pack import OPENSPIEL_PREFIX, Pack
from cwm.game.playout import derive_seed
from cwm.runtime.untyped import Program
from cwm.validation.replies import checked
from cwm.validation.report import Failure
from cwm.validation.wording import show
from cwm.worker.probes import twins

_GAMES = 100
_ACTIONS = 1_500


@dataclass(frozen=True)
class Twins:
    """Two lines of play between which `player` saw no difference."""

    player: int
    lines: tuple[list[str], list[str]]
    legal: list[list[str]] | None = None

    def __str__(self) -> str:
        return f"the actions {show(self.lines[0], 3000)} and {show(self.lines[1], 3000)}"


@dataclass(frozen=True)
class Shape:
    length: int  # of the play that it rests on, in actions
    hidden: Twins | None = None  # the games differ
    leak: Twins | None = None  # the player's own legal actions differ

    @property
    def information(self) -> Information:
        return "imperfect" if self.hidden else "perfect"


def measure_shape(source: str, *, seed: int = 0, trusted: bool = False) -> Shape:
    """Play the model in `source` at random. A fault in it raises `ModelError`."""
    games: list[Shape] = []
    played = 0
    with Program({"model.py": source}, tools=[twins], trusted=trusted) as program:
        while len(games) < _GAMES and played < _ACTIONS:
            reply = program.call(twins.play_twins, seed=derive_seed(seed, played, len(games)))
            games.append(checked(Shape, reply))
            played += games[-1].length
    hidden, leaks = [game.hidden for game in games], [game.leak for game in games]
    return Shape(played, _shortest(hidden), _shortest(leaks))


def _shortest(found: list[Twins | None]) -> Twins | None:
    return min(filter(None, found), key=lambda pair: len(pair.lines[0]), default=None)


def check_shape(pack: Pack, *, seed: int) -> list[Failure]:
    """Hold the kind of information in game.toml to the model, and legal actions to the view."""
    shape = measure_shape(pack.model, seed=seed, trusted=pack.bundled)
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
