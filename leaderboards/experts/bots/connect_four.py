"""A perfect connect four player, on the BitBully solver."""

import random

import bitbully

from cwm import Turn


class Solver:
    """Plays at random among the moves that keep its best result, so that its defences vary.

    When it is lost, any move will do that holds out to within `slack` turns of the longest defence.
    """

    def __init__(self, slack: str = "2") -> None:
        self._slack = int(slack)
        self._solver = bitbully.BitBully()

    def act(self, turn: Turn) -> str:
        columns = [int(action) - 1 for _, action in turn.view if action]
        # A score is positive for a win, and one further from 0 for each turn sooner that it ends.
        scores = self._solver.score_all_moves(bitbully.Board.from_moves(columns))
        best = max(scores.values())
        enough = best - self._slack if best < 0 else min(best, 1)
        good = sorted(column for column, score in scores.items() if score >= enough)
        return str(random.Random(turn.seed).choice(good) + 1)

    def changes_of_result(self, actions: list[str]) -> set[int]:
        """The numbers of the moves that turn a win into less, or a draw into a loss."""
        columns, changes = [int(action) - 1 for action in actions], set()
        for number, column in enumerate(columns):
            scores = self._solver.score_all_moves(bitbully.Board.from_moves(columns[:number]))
            own, best = scores[column], max(scores.values())
            if own <= 0 < best or own < 0 <= best:
                changes.add(number)
        return changes
