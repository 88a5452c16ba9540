"""The tests of a model that is learnt from the rules alone."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Self

from cwm.errors import ModelError
from cwm.game.code import Options
from cwm.game.engine import IllegalActionError
from cwm.game.pack import Pack
from cwm.synthesis.asking.refine import Grade
from cwm.synthesis.model.own_play import own_faults
from cwm.synthesis.model.scenarios import Dispute, Scenario, contradiction, place
from cwm.synthesis.model.variant_models import VariantModels
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.validation.games import PlayError


class CrashError(ModelError):
    """A model failed after `actions`, under these `options`."""

    def __init__(self, error: ModelError, actions: list[str], options: Options) -> None:
        super().__init__(f"With the options {json.dumps(options)}: " * bool(options) + str(error))
        self.line = (options, actions)


@contextmanager
def crashes_of(pack: Pack) -> Iterator[None]:
    try:
        yield
    except PlayError as error:
        raise CrashError(error, error.failure.actions, dict(pack.changed)) from error


@dataclass(frozen=True)
class RulesSuite:
    """A model must obey the verdicts, and keep the contract."""

    blueprint: Blueprint
    seed: int
    verdicts: tuple[Scenario, ...] = ()
    crashes: tuple[tuple[Options, list[str]], ...] = ()  # lines of play in which a model failed
    brief: bool = False  # for the second model
    # `own_faults` by code and number of crashes, which new verdicts do not change.
    _memo: dict[tuple[str, int, bool], list[str]] = field(default_factory=dict, compare=False)

    def grade(self, code: str) -> tuple[Grade, Self]:
        pack = self.blueprint.with_model(code)
        with VariantModels(pack) as models:
            # A verdict lapses if another one has ruled out a move that leads to its position.
            failures = [
                _explained(found)
                for test in self.verdicts
                if (found := contradiction(models.of(test.options), test))
                and found.actions == test.actions
            ]
            failures += self._crashes_in_variants(models)
        if (key := (code, len(self.crashes), self.brief)) not in self._memo:
            lines = [line for options, line in self.crashes if not options]
            self._memo[key] = own_faults(pack, self.seed, lines, brief=self.brief)
        failures += self._memo[key]
        return Grade(1 - len(failures) / (len(failures) + len(self.verdicts) + 1), failures), self

    def with_crash(self, error: CrashError) -> Self:
        return replace(self, crashes=(*self.crashes, error.line))

    def with_verdicts(self, tests: Sequence[Scenario]) -> Self:
        """A later verdict on the same position corrects an earlier one."""
        positions = [(test.options, test.actions) for test in tests]
        kept = [old for old in self.verdicts if (old.options, old.actions) not in positions]
        new = [test for number, test in enumerate(tests) if test not in tests[:number]]
        return replace(self, verdicts=(*kept, *new))

    def _crashes_in_variants(self, models: VariantModels) -> Iterator[str]:
        for options, line in self.crashes:
            try:
                with suppress(IllegalActionError):
                    if options:
                        models.of(options).position(line)
            except ModelError as error:
                yield str(CrashError(PlayError(error, line), line, options))


def _explained(dispute: Dispute) -> str:
    """A verdict that a model breaks, for its repair prompt."""
    test = dispute.scenario
    assert test is not None
    lines = [
        f"{place(dispute.actions, dispute.options)} this must hold: {dispute.theirs}",
        f"But the model has: {dispute.ours}",
        '("legal" and "illegal" name some actions; "returns" are the rewards so far, summed.)',
        f"The rule: {test.rule}" if test.rule else "",
        f"The rules leave this open: {test.question} Use this reading." if test.question else "",
        test.why,
    ]
    return "\n".join(filter(None, lines))
