"""Choose how to learn the model, by the evidence that there is."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cwm.errors import InputError
from cwm.game.records import Record
from cwm.referees.source import Referee
from cwm.synthesis.asking.answers import NoAnswer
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
    blueprint: Blueprint,
    referee: Referee | None,
    records: Sequence[Record],
    choices: Choices,
    *,
    inherited: Sequence[Scenario] | None = None,
) -> Callable[[Run], Modeller]:
    """Unusable evidence is refused here, before anything is written or paid for.

    A repair passes the scenarios that it has `inherited`.
    """
    if referee or records:
        name = blueprint.settings["name"]
        evidence = gather(name, referee, records, choices, hold_out=inherited is None)
        informed = replace(
            blueprint,
            settings={**blueprint.settings, **evidence.settings},
            referee_source=referee.source if referee else None,
        )
        return lambda run: FromGames(run, informed, evidence)
    if choices.closed_deck:
        raise InputError("--closed-deck needs games to learn from: add --referee or --records.")
    if inherited is not None:
        return lambda run: FromRules(run, blueprint, inherited=inherited)
    return lambda run: _from_new_rules(run, blueprint)


def _from_new_rules(run: Run, blueprint: Blueprint) -> Modeller:
    if isinstance(settled := with_notation(run, blueprint), NoAnswer):
        return FromRules(run, blueprint, no_notation=settled)
    return FromRules(run, settled)
