"""All the distinct states of a small game, so that stepping through it needs no worker."""

import json

from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.calls.stepping import Facts, MapStates
from cwm.worker.game_tree import plainly_too_big
from cwm.worker.serve import answers
from cwm.worker.stepping.states import facts_of, model

MOST_STEPS = 40_000


@answers
def map_states(call: MapStates) -> list[tuple[Facts, dict[str, int]]] | None:
    try:
        return None if plainly_too_big(model(), MAX_GAME_LENGTH) else _atlas()
    except Exception:  # it is reported if play ever gets there
        return None


def _atlas() -> list[tuple[Facts, dict[str, int]]] | None:
    states, steps = [model().get_initial_state()], 0
    places = {json.dumps(states[0]): 0}
    atlas = []
    for state in states:
        facts = facts_of(state)
        if (steps := steps + len(facts[1])) > MOST_STEPS:
            return None
        following = {}
        for action in facts[1]:
            after = model().apply_action(state, action)
            following[action] = places.setdefault(json.dumps(after), len(states))
            if following[action] == len(states):
                states.append(after)
        atlas.append((facts, following))
    return atlas
