"""Test board.py: every seat's scene draws, reads well on a phone, and can be played by clicks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.game.scene import Scene
from cwm.runtime.board import Board
from cwm.validation.board.flaws import flaws
from cwm.validation.board.sights import Sight, sights_of
from cwm.validation.report import HANG, Failure, error_kind
from cwm.validation.wording import after, clip, show

KIND = "board"
_SIGHTS = (500, 60)  # for the default game, and for a variant or a brief check
_GIVE_UP = 40  # scenes that fail
_REDRAWN = 12
_ROOMY, _SHORT = 30, 640  # a target's size and a scene's height, beyond which none is better


@dataclass(frozen=True)
class Quality:
    """What can be measured of a board that passes."""

    told_apart: int  # different scenes
    clicks: float  # for an action, on average
    target: float  # the smallest
    height: float  # the greatest

    def loss_from(self, other: "Quality") -> str | None:
        """How this is clearly worse than `other` on the same games, if it is."""
        losses = {
            "it shows less of the game": self.told_apart < 0.9 * other.told_apart,
            "its moves take more clicks": self.clicks > other.clicks + 1,
            "its targets are smaller": self.target < 0.85 * min(other.target, _ROOMY),
            "it is taller": self.height > 1.1 * max(other.height, _SHORT),
        }
        return next((loss for loss, holds in losses.items() if holds), None)


@dataclass(frozen=True)
class BoardReport:
    failures: list[Failure]
    tried: int
    drawn: list[tuple[Sight, Scene]] = field(repr=False)  # those without a flaw

    @property
    def quality(self) -> Quality:
        scenes = [scene for _, scene in self.drawn]
        sequences = [sequence for scene in scenes for sequence in scene.clicks.values()]
        sizes = [
            min(item.w, item.h)
            for scene in scenes
            if (wanted := {name for names in scene.clicks.values() for name in names})
            for item in scene.items
            if item.id in wanted
        ]
        return Quality(
            len({(sight.seat, _content(scene)) for sight, scene in self.drawn}),
            fmean(map(len, sequences)) if sequences else 0,
            min(sizes, default=_ROOMY),
            max(scene.height for scene in scenes),
        )


def check_board(
    pack: Pack, *, seed: int = 0, lines: Sequence[Sequence[str]] = (), brief: bool = False
) -> BoardReport:
    """Draw what the seats see along `lines` and in random play. The model is taken to be sound."""
    sights = sights_of(pack, seed, lines, _SIGHTS[brief or bool(pack.changed)])
    found: dict[str, Failure] = {}  # the earliest of each kind
    drawn: list[tuple[Sight, Scene]] = []
    with Board(pack) as board:
        for number, sight in enumerate(sights):
            try:
                scene = board.scene(sight.observation, sight.seat, sight.legal)
                problems = dict(reversed(list(flaws(scene))))
            except ModelError as error:
                kind = HANG if error_kind(error) == HANG else str(error).rpartition("\n")[2][:20]
                problems = {kind: f"board.py failed.\n{clip(str(error), 3000)}"}
            for kind in problems.keys() - found.keys():
                found[kind] = _failure(sight, problems[kind])
            if not problems:
                drawn.append((sight, scene))
            if HANG in found or number - len(drawn) >= _GIVE_UP:
                break
        failures = [found[kind] for kind in sorted(found)] or _taken_together(board, drawn)
    return BoardReport(failures, len(sights), drawn)


def _taken_together(board: Board, drawn: list[tuple[Sight, Scene]]) -> list[Failure]:
    for sight, scene in drawn[:: -max(1, len(drawn) // _REDRAWN)]:
        try:
            same = board.scene(sight.observation, sight.seat, sight.legal) == scene
        except ModelError:
            same = False
        if not same:
            problem = (
                "a second call gave another scene. Use no chance, and keep nothing between calls:"
                " one seat could see another's secrets."
            )
            return [_failure(sight, problem)]
    watched = [(s, scene) for s, scene in drawn if s.seat == drawn[0][0].seat and not s.legal]
    if len(watched) > 2 and len({_content(scene) for _, scene in watched}) == 1:
        return [_failure(watched[-1][0], "the scene is the same as for every other observation.")]
    return []


def _content(scene: Scene) -> int:
    return hash(tuple((item.label, item.place) for item in scene.items))


def _failure(sight: Sight, problem: str) -> Failure:
    message = (
        f"For seat {sight.seat}, {problem}\n{after(sight.actions)} its observation is"
        f" {show(sight.observation, 3000)}\nand `legal` is {show(sight.legal, 1000)}"
    )
    return Failure(KIND, message, sight.actions)
