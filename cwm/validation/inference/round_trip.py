"""The test of a closed-deck record: view, to history, to the same view."""

from dataclasses import replace

from cwm.errors import ModelError
from cwm.game.contract import Engine
from cwm.game.playout import returns_of
from cwm.game.records import Record
from cwm.validation.compare import same_numbers
from cwm.validation.inference.draws import GENERIC, HISTORY, Draws, Point
from cwm.validation.inference.replay import Replay, cut, end_of, fault, replay, try_sampler
from cwm.validation.report import HANG, Failure, error_kind
from cwm.validation.wording import clip, mover, show

_DRAWS_FOR_RETURNS = 200
_NEXT_ACTIONS = 60


def round_trip(model: Engine, draws: Draws, record: Record) -> tuple[int, Failure | None]:
    """How many leading transitions of the viewer's game come back, and why no more do."""
    assert record.viewer is not None
    method = HISTORY if HISTORY in draws.methods else GENERIC
    whole = end_of(record, record.viewer)
    steps = len(record.steps)
    result = try_sampler(model, draws, method, whole)
    if result.failure:
        return _longest_prefix(model, draws, method, whole, result)
    if record.stopped:
        return steps, None
    try:
        failure = _check_ending(model, draws, method, whole, result.history, record.returns)
    except ModelError as error:
        failure = fault(method, whole, f"failed:\n{clip(str(error), 2500)}", kind=error_kind(error))
    return max(steps - bool(failure), 0), failure


def _check_ending(
    model: Engine,
    draws: Draws,
    method: str,
    whole: Point,
    history: list[str],
    returns: list[float],
) -> Failure | None:
    """The returns may rest on what was never shown, so one history that gives them is enough."""

    def fits(line: list[str]) -> bool:
        if replay(model, method, whole, line).failure:
            return False
        positions = model.positions(line)
        return positions[-1].terminal and same_numbers(returns, returns_of(positions))

    if fits(history) or any(map(fits, draws.histories(method, whole, _DRAWS_FOR_RETURNS))):
        return None
    positions = model.positions(history)
    problem = (
        f"returned {show(history, 4000)}, which gives the view. The game then ended with the"
        f" returns {returns}, but in the model get_current_player is"
        f" {mover(positions[-1].player)} and the rewards sum to {returns_of(positions)}."
        " No other sampled history ends as the game did."
    )
    return fault(method, whole, problem, kind="rewards", actions=history)


def _longest_prefix(
    model: Engine, draws: Draws, method: str, whole: Point, failed: Replay
) -> tuple[int, Failure | None]:
    """Bisect for the shortest view that fails. inference.py is asked only at the player's turns."""
    cuts = [n for n, (_, own) in enumerate(whole.view[:-1]) if own or method == GENERIC]
    passed: Replay | None = None
    while cuts and failed.failure and failed.failure.kind != HANG:
        middle = len(cuts) // 2
        result = try_sampler(model, draws, method, cut(whole, cuts[middle]))
        if result.failure:
            failed, cuts = result, cuts[:middle]
        else:
            passed, cuts = result, cuts[middle + 1 :]
    matched = max(failed.matched, passed.matched if passed else 0)
    failure = failed.failure
    if method == GENERIC and failure and failure.kind != HANG:
        failure = _nearest_miss(model, whole, passed) or failure
    return max(min(matched, len(whole.view) - 1) - 1, 0), failure


def _nearest_miss(model: Engine, whole: Point, passed: Replay | None) -> Failure | None:
    """Where the generic sampler finds nothing, show the best way on from a history that worked."""
    point = cut(whole, passed.matched if passed else 0)
    try:
        lines: list[list[str]] = [[]]
        if passed:
            own = point.view[-2][1]
            options = [own] if own else model.position(passed.history).legal_actions
            lines = [[*passed.history, action] for action in options[:_NEXT_ACTIONS]] or [
                passed.history
            ]
        misses = [replay(model, GENERIC, point, line).failure for line in lines]
    except ModelError:
        return None
    if not all(misses):
        return None
    miss = min(filter(None, misses), key=lambda failure: failure.message.count("\n- "))
    opening = "No history was found that gives this view in the model. This one comes nearest. "
    return replace(miss, message=opening + miss.message)
