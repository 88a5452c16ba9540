"""Play paired games until the budget is spent."""

import random
import time
from contextlib import closing

from cwm.errors import CwmError, ModelError
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.referees.source import Referee
from cwm.runtime.engine import open_model
from cwm.runtime.translator import MappingError, Translator
from cwm.validation.mapped.findings import Example, Findings
from cwm.validation.mapped.game import PairedGame
from cwm.validation.mapped.track import Track
from cwm.validation.progress import Meter, OnProgress, quiet
from cwm.validation.wording import clip, show

SECONDS = 30.0
_LEAST_COST = 20  # in transitions, of a game
_EXPLORED_PER_TRANSITION = 5
_MOST_SKIPPED = 0.75  # of the decisions
_NEVER_COMPARED = [
    "the observations, the odds of chance, and outcomes of chance that only the model has.",
    "the contract, the pack's other files and other variants: run cwm check without --referee.",
]


def compare_mapped(
    pack: Pack,
    referee: Referee,
    mapping: str,
    *,
    seed: int = 0,
    transitions: int = 10_000,
    on_progress: OnProgress = quiet,
) -> Findings:
    """Raises `MappingError` for a fault of the mapping, and no `ModelError` for any other."""
    findings, spent = Findings(), 0
    meter = Meter("Comparing through the mapping", on_progress)
    deadline = time.monotonic() + SECONDS
    with (
        closing(referee.open()) as engine,
        open_model(pack) as model,
        closing(Translator(pack, mapping)) as translator,
    ):
        longer, declared = translator.declarations()
        while spent < transitions and time.monotonic() < deadline:
            game = None
            try:
                theirs = Track("referee", Line(engine), translator)
                ours = Track("model", Line(model, turn_cap=pack.settings.turn_cap), translator)
                rng = random.Random(derive_seed(seed, "mapped", findings.games))
                game = PairedGame(theirs, ours, translator, longer, findings, rng)
                findings.games += 1
                while game.advance() and (left := deadline - time.monotonic()) > 0:
                    meter.at(max(spent / transitions, 1 - left / SECONDS))
            except MappingError as error:
                assert game is not None
                raise MappingError(in_full(game.example(clip(str(error), 2500)))) from error
            except ModelError as error:
                where = f" after {show(ours.line.actions, 3000)}" if game else ""
                raise CwmError(f"The model or the referee failed{where}:\n{error}") from error
            explored = (theirs.explored + ours.explored) // _EXPLORED_PER_TRANSITION
            spent += max(len(theirs.line.actions) + explored, _LEAST_COST)
    if findings.skipped > _MOST_SKIPPED * findings.decisions:
        raise MappingError(
            f"Only {findings.compared:,} of {findings.decisions:,} decisions were compared."
            ' The mapping names the actions of all the others "".'
        )
    findings.remarks += [f"(says the mapping) {clip(text, 600)}" for text in declared]
    if spent < transitions:
        findings.remarks.append(f"further games: the comparison stops after {SECONDS:.0f} s.")
    if len(findings.outcomes) < 2:
        reason = "every result was the same" if findings.outcomes else "no game came to a result"
        findings.remarks.append(f"the scoring, since {reason}.")
    findings.remarks += _NEVER_COMPARED
    return findings


def in_full(example: Example) -> str:
    """With all that it takes to trace it."""
    state = example.referee_state
    return (
        f"{example.text}\n"
        f"The referee's actions so far: {show(example.referee_actions, 3000)}\n"
        f"The model's actions so far: {show(example.model_actions, 3000)}\n"
        f"The referee's state:\n{clip(state, 2500) if isinstance(state, str) else show(state)}\n"
        f"The model's observations: {show(example.model_observations, 2500)}"
    )
