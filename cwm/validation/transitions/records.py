"""One test per transition of recorded games."""

from collections.abc import Sequence

from cwm.errors import ModelError
from cwm.game.contract import TERMINAL, Engine, Position
from cwm.game.pack import Pack
from cwm.game.playout import returns_of
from cwm.game.records import Record
from cwm.runtime.engine import open_model
from cwm.validation.compare import (
    Expected,
    differences,
    last_move,
    mismatch,
    same_numbers,
    some_actions,
)
from cwm.validation.inference.draws import Draws
from cwm.validation.inference.round_trip import round_trip
from cwm.validation.progress import Meter, OnProgress, quiet
from cwm.validation.report import Failure, Report, crash, hung, shortest
from cwm.validation.wording import show


def check_records(
    pack: Pack,
    records: Sequence[Record],
    *,
    observations: bool = True,
    seed: int = 0,
    on_progress: OnProgress = quiet,
) -> Report:
    """Test the model on every transition, and closed-deck records by the round trip.

    What follows the point where the model loses a record counts as failed, as does every
    record after a hang.
    """
    passed, meter = 0, Meter("Comparing transitions", on_progress)
    failures: list[Failure] = []
    try:
        with open_model(pack) as model, Draws(pack, seed=seed) as draws:
            for number, record in enumerate(records):
                meter.at(number / len(records))
                if record.viewer is None:
                    count, failure = _follow(model, record, observations)
                else:
                    count, failure = round_trip(model, draws, record)
                passed += count
                failures += [failure] if failure else []
                if hung(failures[-1:]):
                    break
    except ModelError as error:
        failures.append(crash(error, []))
    total = sum(len(record.steps) for record in records)
    return Report(passed / total if total else None, None, total, shortest(failures))


def _follow(model: Engine, record: Record, observations: bool) -> tuple[int, Failure | None]:
    """How many of a record's transitions pass, and its first failure."""
    actions = record.actions
    positions: list[Position] = []
    failures: dict[int, Failure] = {}  # by transition; the initial state goes with the first
    for count in range(len(actions) + 1):
        line, before = actions[:count], positions[-1] if positions else None
        transition = max(count - 1, 0)
        try:
            positions.append(position := model.position(line))
        except ModelError as error:
            failure = crash(error, line, last_move(line, before))
            first = failure if hung([failure]) else next(iter(failures.values()), failure)
            return transition - len(failures.keys() - {transition}), first
        expected = _expected(record, count)
        found = differences(expected, position, observations=observations)
        lost = count < len(actions) and actions[count] not in position.legal_actions
        if lost and "legal_actions" not in found:
            found["legal_actions"] = [
                f"get_legal_actions: the game went on with {show(actions[count])},"
                f" which is not among {some_actions(position.legal_actions)}"
            ]
        if expected.player == TERMINAL and not found:
            returns = returns_of(positions)
            if not same_numbers(record.returns, returns):
                found["rewards"] = [
                    f"get_rewards, summed over the game: expected {record.returns}, got {returns}"
                ]
        if found:
            now = (expected.observations if observations else None) or position.observations
            failures.setdefault(transition, mismatch(found, line, before, now))
        if lost:
            return transition + 1 - len(failures), next(iter(failures.values()))
    return max(len(actions) - len(failures), 0), next(iter(failures.values()), None)


def _expected(record: Record, count: int) -> Expected:
    """What `record` holds about the position after `count` actions."""
    rewards = record.steps[count - 1].rewards if count else None
    if count == len(record.steps):
        ended = not record.stopped
        return Expected(
            player=TERMINAL if ended else None,
            observations=record.final_observations,
            rewards=rewards,
        )
    step = record.steps[count]
    return Expected(
        step.player, step.legal_actions, step.chance_probabilities, step.observations, rewards
    )
