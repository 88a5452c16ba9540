"""Grade one decision. A grade is kept in the cache, so that an interrupted review goes on."""

import contextlib

from pydantic import TypeAdapter, ValidationError

from cwm.agents.protocol import Turn
from cwm.analysis.review.results import Move
from cwm.game import cache
from cwm.game.knowledge import view_key
from cwm.play.coach.coach import Coach, Weighing
from cwm.play.coach.grades import grade_of
from cwm.runtime.machine_code import harness_version

FORMAT = 2  # of a cached weighing, and of the way in which the coach comes to it
_Stored = TypeAdapter(Weighing)


class Grader:
    def __init__(self, coach: Coach) -> None:
        self._coach = coach
        self._key = cache.digest(FORMAT, harness_version(), coach.pack.digest, coach.effort)

    def grade(self, step: int, turn: Turn, action: str) -> tuple[Move, list[str]]:
        """With notes on what went wrong. Raises `ModelError` if the search fails."""
        if turn.legal_actions == [action]:
            return Move(step, turn.player, action, action, "forced"), []
        weighing = self._weigh(turn, action)
        if not weighing.sound:
            return Move(step, turn.player, action, action, "ungraded"), weighing.notes
        played = next(move for move in weighing.moves if move.action == action)
        best = weighing.moves[0].action if played.loss else action
        grade = grade_of(played, self._coach.yardstick)
        move = Move(
            step, turn.player, action, best, grade, played.loss, played.margin, played.value
        )
        return move, weighing.notes

    def _weigh(self, turn: Turn, action: str) -> Weighing:
        knowledge = turn.player, view_key(turn.view), turn.legal_actions, turn.decisions_left
        key = cache.digest(self._key, knowledge, action)
        with contextlib.suppress(ValidationError):
            return _Stored.validate_json(cache.recall("review", key) or b"")
        weighing = self._coach.weigh(turn, action)
        if weighing.lasting:
            cache.remember("review", key, _Stored.dump_json(weighing))
        return weighing
