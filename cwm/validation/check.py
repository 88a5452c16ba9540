"""Every check of a pack, in one call."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace

from cwm.errors import InputError, ModelError
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.network import network_problem
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.game.staleness import stale_rules
from cwm.game.store import split_options
from cwm.referees.source import Referee
from cwm.runtime.engine import open_model
from cwm.validation.contract.properties import check_properties
from cwm.validation.games import PlayError, endings_for, sample_games
from cwm.validation.inference.check import check_inference
from cwm.validation.parts import check_parts
from cwm.validation.progress import OnProgress, quiet
from cwm.validation.report import Failure, Report, hung, shortest
from cwm.validation.transitions.difference import find_difference
from cwm.validation.transitions.records import check_records
from cwm.validation.truth import Truth
from cwm.validation.variants import variants_to_check

_OWN_TRANSITIONS = 3_000
_VARIANT_SHARE = 5  # a variant gets one in so many of the transitions


def check_pack(
    pack: Pack,
    truth: Truth,
    *,
    seed: int = 0,
    transitions: int = 10_000,
    on_progress: OnProgress = quiet,
) -> Report:
    """Test the model against `truth` and the contract, then the other parts, then some variants.

    A fault in the referee raises `ModelError`.
    """
    report = _Check(pack, truth.for_variant(pack), seed, transitions, on_progress).run()
    failures, gaps = report.failures, list(report.unverified)
    covered: list[str] = []
    if stale := stale_rules(pack):
        gaps.insert(0, f"that the model follows the rules as they are now. {stale}")
    variants = variants_to_check(pack, truth.records, seed=seed)
    for number, variant in enumerate(variants, start=1):
        if failures:
            gaps.append(f"{len(variants) - len(covered)} variant(s), because a check has failed.")
            break

        def say(line: str, place: str = f"{variant.label} ({number} of {len(variants)})") -> None:
            on_progress(f"{place}: {line}")

        size = max(transitions // _VARIANT_SHARE, 1)
        found = _Check(variant, truth.for_variant(variant), seed, size, say).run()
        covered.append(variant.variant)
        failures = [_in_variant(variant, failure) for failure in found.failures]
        news = [gap for gap in found.unverified if gap not in report.unverified]
        gaps += [f"with {variant.variant}, {gap}" for gap in news]
    problems = (network_problem(each) for each in _with_networks(pack))
    failures = [*failures, *(Failure("network", problem) for problem in problems if problem)]
    return replace(report, failures=failures, unverified=tuple(gaps), variants=tuple(covered))


def _with_networks(pack: Pack) -> Iterator[Pack]:
    """The variant that is checked, or for the default game each variant that has a network."""
    yield pack
    for variant in filter(None, () if pack.changed else pack.networks):
        with suppress(InputError):  # its options are gone, so nothing can ask for it
            yield pack.with_options(split_options(f"{pack.name}:{variant}")[1])


def _in_variant(variant: Pack, failure: Failure) -> Failure:
    return replace(failure, message=f"With the options {variant.variant}:\n{failure.message}")


@dataclass(frozen=True)
class _Check:
    """Of one variant."""

    pack: Pack
    truth: Truth
    seed: int
    transitions: int
    say: OnProgress

    def run(self) -> Report:
        pack, truth, seed = self.pack, self.truth, self.seed
        self.say("Checking the contract")
        breaches = check_properties(pack, seed=seed)
        if hung(breaches):
            gap = "all else, because the model hangs or dies."
            return Report(failures=breaches, unverified=(gap,))
        # A planner is of use only on a sound model that can read the referee's observations.
        planned = truth.referee and not breaches and (truth.observations or not pack.hidden)
        searched: list[Failure] = []
        games = list(truth.records)
        if truth.referee:
            with _consulting(truth.referee) as engine:
                games += self._deal(engine, self.transitions, searched if planned else None)
        report = self._compare(games)
        failures = shortest(report.failures + breaches)
        if not (failures or planned):
            games += self._own_games(searched)
        failures = failures or [found for found in searched if found.kind not in set(Part)]
        lines = _lines(games)
        if lines and not failures:
            failures = check_properties(pack, seed=seed + 1, lines=lines)
        inference, parts, gaps = Report(), Report(), truth.gaps
        if pack.hidden and breaches:
            gaps += ("inference, because the model breaks the contract.",)
        elif pack.hidden and not hung(failures):
            self.say("Testing inference")
            inference = check_inference(pack, seed=seed, records=games, on_progress=self.say)
        if not failures:
            steps = self.transitions
            parts = check_parts(pack, seed=seed, steps=steps, lines=lines, on_progress=self.say)
            # A part's own check says more of a fault than the search can.
            known = [failure.kind for failure in parts.failures] + ["inference"] * (
                not inference.ok
            )
            failures = parts.failures + [found for found in searched if found.kind not in known]
        elif files := [
            part.file for part in pack.parts if part not in (Part.MODEL, Part.INFERENCE)
        ]:
            gaps += (f"{', '.join(files)}, because the model fails.",)
        endings = sum(not game.stopped for game in games)
        if not (endings or failures):
            gaps += ("how a game ends: every test game was stopped before that.",)
        return replace(
            report,
            inference=inference.inference,
            features=parts.features,
            scenes=parts.scenes,
            endings=endings,
            failures=failures + inference.failures,
            unverified=gaps + parts.unverified,
        )

    def _deal(
        self, engine: Engine, transitions: int, searched: list[Failure] | None
    ) -> list[Record]:
        """Test games. The pack's search plays in them if there is a list for its failures."""
        self.say("Playing test games")
        return sample_games(
            engine,
            self.pack.name,
            seed=self.seed,
            transitions=transitions,
            endings=endings_for(transitions),
            turn_cap=self.pack.settings.turn_cap,
            planner=None if searched is None else self.pack,
            on_failure=None if searched is None else searched.append,
            on_progress=self.say,
        )

    def _own_games(self, searched: list[Failure]) -> list[Record]:
        try:
            with open_model(self.pack) as model:
                return self._deal(model, min(self.transitions, _OWN_TRANSITIONS), searched)
        except PlayError as error:
            searched.append(error.failure)
            return []

    def _compare(self, games: list[Record]) -> Report:
        """Test `games`. Then look for a difference that they miss, or a shorter way to one."""
        pack, referee, observations = self.pack, self.truth.referee, self.truth.observations
        self.say("Comparing transitions")
        report = check_records(
            pack, games, observations=observations, seed=self.seed, on_progress=self.say
        )
        if referee is None or hung(report.failures):
            return report
        with _consulting(referee) as engine, open_model(pack) as model:
            found = find_difference(
                engine,
                model,
                seed=self.seed,
                lines=[failure.actions for failure in report.failures],
                observations=observations,
                turn_cap=pack.settings.turn_cap,
            )
        if found is None:
            return report
        others = [failure for failure in report.failures if failure.kind != found.kind]
        return replace(report, failures=[found, *others])


@contextmanager
def _consulting(referee: Referee) -> Iterator[Engine]:
    try:
        with closing(referee.open()) as engine:
            yield engine
    except ModelError as error:
        message = f"The referee {referee.spec} failed: {error}"
        raise ModelError(message, file=referee.spec) from error


def _lines(games: list[Record]) -> list[list[str]]:
    """The games that random play would not give: each check plays random ones of its own."""
    played = [game for game in games if set(game.agents or ()) != {"random"}]
    distinct = dict.fromkeys(tuple(game.actions) for game in played if game.viewer is None)
    return [list(line) for line in distinct]
