"""Have an LLM write the mapping between a pack's notation and a referee's."""

import random
from contextlib import closing
from dataclasses import dataclass, field
from typing import Self

from cwm.errors import CwmError
from cwm.game.cache import digest
from cwm.game.code import ALLOWED_IMPORTS, Aid, Part
from cwm.game.contract import CHANCE, Engine
from cwm.game.playout import playout, returns_of
from cwm.llm.templates import render
from cwm.referees.portrait import self_description, state_shown
from cwm.runtime.engine import open_model
from cwm.synthesis.asking.refine import Grade, Task, refine
from cwm.synthesis.run import Run
from cwm.validation.compare import some_actions
from cwm.validation.mapped.compare import compare_mapped, in_full
from cwm.validation.mapped.findings import Difference, Findings
from cwm.validation.mapped.store import Pairing
from cwm.validation.mapped.track import MAX_SPELLINGS, MAX_STEPS
from cwm.validation.wording import clip, show

SAMPLE_GAMES = 3
_FIRST, _LAST = 130, 6  # the actions that are shown of a long game
_SAMPLE_DECISIONS = 400
_UNEXPLAINED = (
    "If the translation is at fault, correct it. If the two games really differ here, leave the"
    " translation as it is, and have `explain` name the cause. Either settles it."
)


@dataclass(frozen=True)
class _Suite:
    """A mapping passes with any number of differences, once it has accounted for each."""

    run: Run
    pairing: Pairing
    found: dict[str, Findings] = field(default_factory=dict)  # by source

    def grade(self, code: str) -> tuple[Grade, Self]:
        choices = self.run.choices
        self.found[code] = findings = compare_mapped(
            self.pairing.pack,
            self.pairing.referee,
            code,
            seed=choices.seed,
            transitions=choices.transitions,
            on_progress=self.run.tell,
        )
        failures = [_question(kind) for kind in findings.differences if not kind.explanation]
        # A mapping that loses its way early meets few differences, and is none the better for it.
        reach = 1 - findings.cut_short / max(findings.games, 1)
        return Grade((reach + 1 / (1 + len(failures))) / 2, failures), self


def write_mapping(run: Run, pairing: Pairing) -> Findings:
    """Save the best mapping that runs, and give what it finds. A saved one is tried first."""
    pack, referee = pairing.pack, pairing.referee
    task = Task(
        part=Aid.MAPPING,
        kind=Aid.MAPPING.value,
        label=Aid.MAPPING.file,
        prompt=_prompt(pairing),
        identity=digest(pack.digest_of(Part.MODEL), referee.spec, referee.source),
        suite=_Suite(run, pairing),
    )
    attempt = refine(run, task, start=pairing.nearest())
    if attempt.best is None or not attempt.best.runs:
        raise CwmError(
            f"No mapping works yet: {attempt.shortfall}\n"
            "The same command with a higher --max-calls goes on from here."
        )
    pairing.save(attempt.best.code)
    return task.suite.found[attempt.best.code]


def _question(kind: Difference) -> str:
    opening = f'{kind.heading}, {kind.count} times: the aspect "{kind.aspect}", not explained.'
    return f"{opening}\n{in_full(kind.example)}\n{_UNEXPLAINED}"


def _prompt(pairing: Pairing) -> str:
    pack, referee = pairing.pack, pairing.referee
    rng = random.Random(0)
    with closing(referee.open()) as engine, open_model(pack) as model:
        games = [_sample(engine, rng, states=True) for _ in range(SAMPLE_GAMES)]
        own = _sample(model, rng, states=False)
    return render(
        "mapping",
        rules=pack.rules,
        model=pack.model,
        options=pack.options,
        own_game=own,
        referee=referee.spec,
        is_file=referee.source is not None,
        description=self_description(referee),
        games=games,
        imports=ALLOWED_IMPORTS,
        max_steps=MAX_STEPS,
        max_spellings=MAX_SPELLINGS,
    )


def _sample(engine: Engine, rng: random.Random, *, states: bool) -> str:
    """A random game, an action a line, with the legal actions and the state here and there."""
    actions, positions = playout(engine, rng, turn_cap=_SAMPLE_DECISIONS)
    end = len(actions)
    decisions = [at for at in range(min(end, _FIRST)) if positions[at].player != CHANCE]
    stops = {*decisions[:1], *rng.sample(decisions, min(2, len(decisions))), end}
    lines = []
    for at, position in enumerate(positions):
        if _FIRST <= at < end - _LAST:
            lines += ["[...]"] * (at == _FIRST)
            continue
        if states and at in stops:
            state = state_shown(engine, actions[:at])
            lines.append(f"state:\n{clip(state, 2500) if isinstance(state, str) else show(state)}")
        if at < end:
            who = "chance" if position.player == CHANCE else f"player {position.player}"
            listed = at in stops or at == 0 or at in decisions[:8]
            choice = f"  of {some_actions(position.legal_actions, 30)}" if listed else ""
            lines.append(f"{who}: {show(actions[at])}{choice}")
    ending = "over" if positions[-1].terminal else "stopped"
    return "\n".join([*lines, f"{ending} after {end} actions, returns {returns_of(positions)}"])
