"""Backgammon, one checker at a time, with points numbered from the mover's side."""

from itertools import combinations

import pyspiel

from cwm.game.contract import CHANCE, TERMINAL, Observation
from cwm.referees.adapter import Node, SpielModel, Steps

OFF, BAR = 0, 25
CHECKERS = 15
LAST_TURN = 501
NAMES = ["off", *map(str, range(1, BAR)), "bar"]
SPIEL_BAR = 100
# OpenSpiel's index of each player's points 1 to 24, and of the bar.
SPIEL_POINTS = ([*range(23, -1, -1), SPIEL_BAR], [*range(24), SPIEL_BAR])
# OpenSpiel's chance outcomes. In the opening roll an even one lets player 0 start.
ROLLS = [
    *(roll for low, high in combinations(range(1, 7), 2) for roll in ((high, low), (low, high))),
    *((die, die) for die in range(1, 7)),
]


class Backgammon(SpielModel):
    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        if spiel.current_player() != CHANCE:
            return [_checker_moves(spiel, action) or ("pass",) for action in actions]
        opening = spiel.move_number() == 0
        rolls = [ROLLS[roll] if opening else sorted(ROLLS[roll])[::-1] for roll in actions]
        return [(f"{first}-{second}",) for first, second in rolls]

    def advance(self, spiel: pyspiel.State, action: int) -> pyspiel.State:
        """OpenSpiel plays a double in two halves. A second half with no move is skipped."""
        after = spiel.child(action)
        if after.current_player() == spiel.current_player():
            first = after.legal_actions()[0]
            if not _checker_moves(after, first):
                after.apply_action(first)
        return after

    def max_length(self) -> int:
        return 5 * LAST_TURN

    def get_observations(self, state: Node) -> list[Observation]:
        return [self.observe(state, 0)] * 2

    def observe(self, node: Node, seat: int) -> Observation:
        player = node.spiel.current_player()
        rolls = [index for index, step in enumerate(node.history) if "-" in step]
        checkers = [[node.spiel.board(side, at) for at in SPIEL_POINTS[side]] for side in (0, 1)]
        checkers = [[CHECKERS - sum(points), *points] for points in checkers]
        for step in node.pending:
            _move(checkers[player], checkers[1 - player], step)
        dice = _dice_left(node.history[rolls[-1] :], checkers[player]) if player >= 0 else []
        if player == CHANCE and rolls:
            first, second = node.history[0].split("-")
            player = ((second > first) + len(rolls)) % 2
        return {
            "checkers": checkers,
            "dice": dice,
            "player": None if player in (CHANCE, TERMINAL) else player,
            "rolls": len(rolls),
        }

    def render(self, observation: Observation) -> str:
        side = observation["player"] or 0
        checkers = observation["checkers"]

        def stack(point: int) -> str:
            counts = {
                "xo"[side]: checkers[side][point],
                "ox"[side]: checkers[1 - side][BAR - point],
            }
            return "".join(f"{count}{mark}" for mark, count in counts.items() if count) or "."

        def row(cells: list[str]) -> str:
            return " |".join(
                "".join(f"{cell:>4}" for cell in half) for half in (cells[:6], cells[6:])
            )

        top, bottom = range(13, BAR), range(12, 0, -1)
        lines = [
            row([str(point) for point in top]),
            row([stack(point) for point in top]),
            "",
            row([stack(point) for point in bottom]),
            row([str(point) for point in bottom]),
            "",
            *(
                f"{mark}: {own[BAR]} on the bar, {own[OFF]} off"
                for mark, own in zip("xo", checkers, strict=True)
            ),
        ]
        if observation["dice"]:
            lines.append(f"{'xo'[side]} to play {' '.join(map(str, observation['dice']))}")
        return "\n".join(lines)


def _checker_moves(spiel: pyspiel.State, action: int) -> Steps:
    player = spiel.current_player()
    moves = [move for move in spiel.spiel_move_to_checker_moves(player, action) if move.pos >= 0]
    starts = [SPIEL_POINTS[player].index(move.pos) + 1 for move in moves]
    return tuple(
        f"{NAMES[start]}/{NAMES[max(start - move.num, OFF)]}"
        for start, move in zip(starts, moves, strict=True)
    )


def _points(step: str) -> list[int]:
    return [NAMES.index(name) for name in step.split("/")]


def _move(own: list[int], other: list[int], step: str) -> None:
    start, end = _points(step)
    own[start] -= 1
    own[end] += 1
    if end != OFF and other[BAR - end]:
        other[BAR - end] -= 1
        other[BAR] += 1


def _dice_left(turn: Steps, own: list[int]) -> list[int]:
    """The unplayed dice of a turn that is still going on: its roll, then its checker moves."""
    high, low = sorted(map(int, turn[0].split("-")), reverse=True)
    if high == low:
        return [high] * (5 - len(turn))
    if len(turn) == 1:
        return [high, low]
    start, end = _points(turn[1])
    either = end == OFF and not any(own[start + 1 :])  # then the larger die counts as played
    return [high if start - end == low and not either else low]
