"""Test a sampled history or state against the view that it was drawn from."""

from dataclasses import dataclass, field

from cwm.errors import ModelError
from cwm.game.contract import Engine, Position
from cwm.game.engine import IllegalActionError
from cwm.game.records import Record
from cwm.validation.compare import Expected, differences, some_actions
from cwm.validation.inference.draws import GENERIC, STATE, Draws, Point
from cwm.validation.report import Failure, error_kind
from cwm.validation.wording import clip, mover, show, show_view

_NAMES = ("the view has", "the model gives")


@dataclass(frozen=True)
class Replay:
    failure: Failure | None = None
    matched: int = 0  # how many leading entries of the view came back
    history: list[str] = field(default_factory=list)


def end_of(record: Record, player: int) -> Point:
    """What `player` knows at the end of a record."""
    legal = {
        index: step.legal_actions
        for index, step in enumerate(record.steps)
        if step.player == player and step.legal_actions is not None
    }
    return Point(player, record.view(player), legal, to_move=False)


def cut(point: Point, count: int) -> Point:
    """The earlier point after `count` actions."""
    observation, action = point.view[count]
    view = [*point.view[:count], (observation, None)]
    return Point(point.player, view, point.legal_actions, to_move=action is not None)


def try_sampler(model: Engine, draws: Draws, method: str, point: Point) -> Replay:
    """Draw once, and test the draw."""
    try:
        if method == STATE:
            position = draws.state_position(point)
            if lines := _entry_differences(point, len(point.view) - 1, position):
                return Replay(fault(method, point, "returned a state that does not fit:", lines))
            return Replay()
        if drawn := draws.histories(method, point):
            return replay(model, method, point, drawn[0])
        return Replay(fault(method, point, "found no history that gives this view."))
    except ModelError as error:
        going_on = ", or play from its state did" if method == STATE else ""
        problem = f"failed{going_on}:\n{clip(str(error), 2500)}"
        return Replay(fault(method, point, problem, kind=error_kind(error)))


def replay(model: Engine, method: str, point: Point, history: list[str]) -> Replay:
    """Play `history` on the model, and compare what the player sees with the view."""
    needed = len(point.view) - 1
    try:
        positions = model.positions(history[:needed])
    except IllegalActionError as error:
        positions = model.positions(history[: error.index])
    for index, position in enumerate(positions):
        own = point.view[index][1]
        action = history[index] if index < min(len(history), needed) else None
        lines = _entry_differences(point, index, position)
        if action is not None and own not in (None, action):
            lines.append(f"the player played {show(own)}, but the history has {show(action)}")
        elif action is not None and action not in position.legal_actions:
            lines.append(f"{show(action)} is not among {some_actions(position.legal_actions)}")
        elif action is None and len(history) != needed:
            lines.append(f"the history has {len(history)} actions, and the view needs {needed}")
        if lines:
            problem = (
                f"returned {show(history, 4000)}.\nReplayed, it goes wrong at view[{index}],"
                f" after {index} actions:"
            )
            return Replay(fault(method, point, problem, lines, actions=history), index, history)
    return Replay(None, len(point.view), history)


def fault(
    method: str,
    point: Point,
    problem: str,
    lines: list[str] | None = None,
    *,
    kind: str = "inference",
    actions: list[str] | None = None,
) -> Failure:
    """A failure that shows the view, and nothing that the player could not see."""
    name = "the generic sampler" if method == GENERIC else method
    listed = "".join(f"\n- {line}" for line in lines or [])
    message = (
        f"Given player {point.player}'s view of {len(point.view) - 1} actions, {name}"
        f" {problem}{listed}\n{show_view(point.view)}"
    )
    return Failure(kind, message, actions or [action or "?" for _, action in point.view[:-1]])


def _entry_differences(point: Point, index: int, position: Position) -> list[str]:
    observation, action = point.view[index]
    last = index == len(point.view) - 1
    own_turn = point.to_move if last else action is not None
    seats = range(max(len(position.observations), point.player + 1))
    expected = Expected(
        player=point.player if own_turn else None,
        legal_actions=point.legal_actions.get(index) if own_turn else None,
        observations=[observation if seat == point.player else None for seat in seats],
    )
    found = differences(expected, position, names=_NAMES)
    lines = [line for lines in found.values() for line in lines]
    if not own_turn and not last and position.player == point.player:
        lines.append(f"get_current_player: {mover(position.player)}, but it was not their turn")
    return lines
