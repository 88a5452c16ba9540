"""Every check of a pack, in one call."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.referees.source import Referee
from cwm.runtime.engine import open_model
from cwm.runtime.kernels import check_kernel, check_value
from cwm.validation.contract.properties import check_properties
from cwm.validation.features import check_features
from cwm.validation.games import PlayError, sample_games
from cwm.validation.inference.check import check_inference
from cwm.validation.report import Failure, Report, hung, shortest
from cwm.validation.transitions.difference import find_difference
from cwm.validation.transitions.records import check_records

_OWN_TRANSITIONS = 3_000


def check_pack(
    pack: Pack,
    *,
    referee: Referee | None = None,
    records: Sequence[Record] = (),
    seed: int = 0,
    transitions: int = 10_000,
    observations: bool = True,
    on_progress: Callable[[str], None] = lambda stage: None,
) -> Report:
    """Test the model against `referee` and `records`, the contract, and the pack's other code."""
    on_progress("Checking the contract")
    failures = check_properties(pack, seed=seed)
    unverified = _gaps(referee, records, observations)
    if hung(failures):
        return Report(failures=failures, unverified=("all else, because the model hangs or dies.",))
    sound = not failures
    # A planner is of use only on a sound model that can read the referee's observations.
    planner = pack if sound and (observations or pack.information == "perfect") else None
    on_progress("Playing test games")
    tests = list(records)
    if referee:
        tests += _referee_games(referee, pack, planner, seed, transitions)
    on_progress("Comparing transitions")
    report = check_records(pack, tests, observations=observations, seed=seed)
    differences = report.failures
    if referee and not hung(differences):
        differences = _with_lockstep(pack, referee, differences, seed, observations)
    if not (referee or failures or differences):
        own, failures = _own_games(pack, seed, min(transitions, _OWN_TRANSITIONS))
        tests += own
    failures = shortest(differences + failures)
    # The checks below play random games of their own, and take the others from here.
    played = [record for record in tests if set(record.agents or ()) != {"random"}]
    distinct = dict.fromkeys(tuple(record.actions) for record in played if record.viewer is None)
    lines = [list(line) for line in distinct]
    if lines and not failures:
        failures = check_properties(pack, seed=seed + 1, lines=lines)
    inference = Report()
    if pack.information == "imperfect" and sound and not hung(failures):
        on_progress("Testing inference")
        inference = check_inference(pack, seed=seed, records=tests)
    if not failures:
        on_progress("Checking the kernel and the value function")
        failures = _other_code(pack, lines, seed, transitions)
        if not failures and Part.FEATURES in pack.parts:
            on_progress("Checking the features")
            features = check_features(pack, seed=seed, lines=lines)
            failures, unverified = features.failures, unverified + features.unverified
            report = replace(report, features=features.features)
    elif pack.files.keys() & {"kernel.py", "value.py"}:
        unverified += ("the kernel and the value function, because the model fails.",)
    if pack.information == "imperfect" and not sound:
        unverified += ("inference, because the model breaks the contract.",)
    return replace(
        report,
        inference=inference.inference,
        failures=failures + inference.failures,
        unverified=unverified,
    )


def _gaps(referee: Referee | None, records: Sequence[Record], compared: bool) -> tuple[str, ...]:
    if referee is None and not records:
        return ("that the model follows the rules: there is no referee, and there are no records.",)
    gaps = () if compared else ("the observations, which were not compared.",)
    if referee is None:
        written = all("scenario" in (record.model_extra or {}) for record in records)
        tests = "model-written scenarios" if written else "recorded games"
        return (f"play beyond the {len(records)} {tests}: there is no referee.", *gaps)
    return gaps


def _referee_games(
    referee: Referee, pack: Pack, planner: Pack | None, seed: int, transitions: int
) -> list[Record]:
    try:
        with closing(referee.open()) as engine:
            return sample_games(
                engine, pack.name, seed=seed, transitions=transitions, planner=planner
            )
    except ModelError as error:
        raise ModelError(f"The referee {referee.spec} failed: {error}") from error


def _own_games(pack: Pack, seed: int, transitions: int) -> tuple[list[Record], list[Failure]]:
    """With no referee, the model deals its own test games."""
    try:
        with open_model(pack) as model:
            games = sample_games(model, pack.name, seed=seed, transitions=transitions, planner=pack)
    except PlayError as error:
        return [], [error.failure]
    return games, []


def _with_lockstep(
    pack: Pack, referee: Referee, failures: list[Failure], seed: int, observations: bool
) -> list[Failure]:
    """Look for a difference that the test games missed, or a shorter way to one they found."""
    lines = [failure.actions for failure in failures]
    with closing(referee.open()) as engine, open_model(pack) as model:
        found = find_difference(engine, model, seed=seed, lines=lines, observations=observations)
    if found is None:
        return failures
    return [found, *(failure for failure in failures if failure.kind != found.kind)]


def _other_code(pack: Pack, lines: list[list[str]], seed: int, steps: int) -> list[Failure]:
    failures = []
    if "kernel.py" in pack.files:
        kernel = check_kernel(pack, seed=seed, steps=steps, lines=lines)
        if not kernel.ok:
            failures.append(Failure("kernel", kernel.message, list(kernel.actions)))
    if "value.py" in pack.files and (problem := check_value(pack)):
        failures.append(Failure("value", problem))
    return failures
