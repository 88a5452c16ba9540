"""Whether a game hides so little that its worlds can be listed."""

import random

from cwm.game.contract import TERMINAL, Model, View
from cwm.worker.beliefs.budget import Budget
from cwm.worker.beliefs.filter import Beliefs

GAMES = 4
STEPS = 200
STEP_WORK = 6000


def hides_little(model: Model, players: int) -> bool:
    """True if the filter stays exact, at a modest cost, through a few seeded random games."""
    return all(_stays_exact(model, game % players, random.Random(game)) for game in range(GAMES))


def _stays_exact(model: Model, player: int, rng: random.Random) -> bool:
    beliefs, state = Beliefs(model, player), model.get_initial_state()
    witness = beliefs.witness
    view: View = [(witness.observe(state), None)]
    while (mover := model.get_current_player(state)) != TERMINAL and len(view) <= STEPS:
        if mover == player:
            action = rng.choice(model.get_legal_actions(state))
            view[-1] = (view[-1][0], action)
        else:
            options = witness.options(state, None)
            [action] = rng.choices(list(options), list(options.values()))
        state = model.apply_action(state, action)
        view.append((witness.observe(state), None))
        beliefs.see(view, len(view) - 2)
        beliefs.advance(rng, Budget(work=STEP_WORK), to_move=False)
        if not beliefs.exact:
            return False
    return True
