"""Choose how to learn the model, by the evidence that there is."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cwm.errors import InputError
from cwm.game.records import Record
from cwm.referees.source import Referee
from cwm.synthesis.choices import Choices
from cwm.synthesis.model.evidence import gather
from cwm.synthesis.model.from_games import FromGames
from cwm.synthesis.model.from_rules import FromRules
from cwm.synthesis.model.modeller import Modeller
from cwm.synthesis.model.scenarios import Scenario
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.rules.notation import with_notation
from cwm.synthesis.run import Run


def choose_modeller(
    name: str,
    referee: Referee | None,
    records: Sequence[Record],
    choices: Choices,
    *,
    repairing: bool = False,
) -> Callable[[Run, Blueprint, Sequence[Scenario]], Modeller]:
    """Unusable evidence is refused here, before anything is written or paid for.

    The result also takes the scenarios that a repair has inherited.
    """
    if not (referee or records):
        if choices.closed_deck:
            raise InputError("--closed-deck needs games to learn from: add --referee or --records.")
        return lambda run, blueprint, inherited: FromRules(
            run, blueprint if repairing else with_notation(run, blueprint), inherited=inherited
        )
    evidence = gather(name, referee, records, choices, hold_out=not repairing)

    def from_games(run: Run, blueprint: Blueprint, _: Sequence[Scenario]) -> Modeller:
        informed = replace(
            blueprint,
            settings={**blueprint.settings, **evidence.settings},
            referee_source=referee.source if referee else None,
        )
        return FromGames(run, informed, evidence)

    return from_games
