"""Carry on when the model cannot explain what the player saw."""

import contextlib
from collections.abc import Iterator, Sequence

from cwm.game.contract import State
from cwm.worker.beliefs.worlds import Sighting, Witness, World, differences


def resynchronize(
    witness: Witness, worlds: Sequence[World], sighting: Sighting
) -> tuple[list[World], str]:
    """The successors of `worlds` that look most like the sighting, and what was wrong."""
    scored: list[tuple[int, World]] = []
    for world in worlds:
        for action, state in _successors(witness, world.state, sighting):
            for candidate in (state, _overlaid(state, sighting)):
                with contextlib.suppress(Exception):  # a made-up state may break the model
                    wrong = len(list(differences(witness.observe(candidate), sighting.observation)))
                    witness.model.get_legal_actions(candidate)
                    scored.append((wrong, World(candidate, (*world.history, action), 1.0)))
    least = min((wrong for wrong, _ in scored), default=0)
    nearest = {repr(world.state): world for wrong, world in scored if wrong == least}
    chosen = list(nearest.values())[: None if witness.hidden else 1]
    return chosen or list(worlds), _problem(witness, worlds[0].state, sighting)


def _successors(witness: Witness, state: State, sighting: Sighting) -> Iterator[tuple[str, State]]:
    """By the action taken, even if the model forbids it; by any other; or with no change."""
    model = witness.model
    taken = [] if sighting.action is None else [sighting.action]
    for action in (*taken, *([] if taken and witness.hidden else model.get_legal_actions(state))):
        try:
            successor = model.apply_action(state, action)
        except Exception:
            continue
        yield action, successor
    yield sighting.action or "", state


def _overlaid(state: State, sighting: Sighting) -> State:
    """`state` with the fields that the observation shows under the same name and type."""
    seen = sighting.observation
    return {
        key: seen[key] if key in seen and type(seen[key]) is type(value) else value
        for key, value in state.items()
    }


def _problem(witness: Witness, state: State, sighting: Sighting) -> str:
    if sighting.action is None:
        return "no action in the model leads to what the player saw"
    if not witness.options(state, sighting.action):
        return f"the model does not allow {sighting.action!r}"
    expected = witness.observe(witness.model.apply_action(state, sighting.action))
    path, ours, theirs = next(differences(expected, sighting.observation), ("", None, None))
    return f"after {sighting.action!r} the model shows {ours!r} at {path}, but it is {theirs!r}"
