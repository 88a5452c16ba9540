"""Tell quickly that a model and a referee write their actions differently."""

import random
from contextlib import closing, suppress

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, Engine
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import random_action
from cwm.referees.source import Referee
from cwm.runtime.engine import open_model
from cwm.validation.wording import after, show

_STEPS = 300  # of random play, in which a side shows what actions it knows
_SHOWN = 5


def notation_clash(pack: Pack, referee: Referee) -> str | None:
    """Where the two plainly part, if they do by the first decision.

    There, most of each side's actions must be illegal on the other, and most of one side's must
    not come up in the other's games at all. Anything less may be a difference in the rules.
    """
    rng = random.Random(0)
    # Code that fails is for the full check to report.
    with suppress(ModelError), closing(referee.open()) as engine, open_model(pack) as model:
        actions: list[str] = []
        while len(actions) < _STEPS:
            position = engine.position(actions)
            theirs, ours = position.legal_actions, model.position(actions).legal_actions
            if _mostly_outside(theirs, set(ours)) and _mostly_outside(ours, set(theirs)):
                if _unknown_to(model, theirs, rng) or _unknown_to(engine, ours, rng):
                    where = after(actions) if len(actions) <= _SHOWN else "After the first draws"
                    return (
                        f"{where} the referee offers actions such as {show(theirs[:_SHOWN])},"
                        f" and the model {show(ours[:_SHOWN])}."
                    )
                break
            shared = sorted(set(theirs) & set(ours))
            if position.player != CHANCE or not shared:
                break
            actions.append(rng.choice(shared))
    return None


def _mostly_outside(actions: list[str], others: set[str]) -> bool:
    return 2 * len(others.intersection(actions)) < len(actions)


def _unknown_to(engine: Engine, actions: list[str], rng: random.Random) -> bool:
    line, known = Line(engine), set[str]()
    for _ in range(_STEPS):
        if line.over:
            line.cut(0)
        known.update(line.position.legal_actions)
        line.push(random_action(line.position, rng))
    return _mostly_outside(actions, known)
