"""Worlds that only resemble the view, for when none is known that fits it."""

import contextlib
import random
from collections.abc import Iterator, Sequence

from cwm.game.contract import State
from cwm.worker.beliefs.budget import OVERTIME, Budget
from cwm.worker.beliefs.clues import WORD, differences, likeliest_first, shared_words, words
from cwm.worker.beliefs.worlds import Sighting, Trail, Witness, World

STAND_INS = 4
FRESH_START = 12  # stand-ins start anew from worlds that fit up to this many steps before them
TRIED_ACTIONS = 24  # in a hidden game, for one step of one world
ACTIONS_TO_OWN_TURN = 50


def follow_loosely(
    witness: Witness, world: World, trail: Trail, steps: range, rng: random.Random
) -> World:
    """`world` after these steps, each by an action that fits or else by what comes nearest."""
    for step in steps:
        sighting, clues = trail.sightings[step], trail.clues(step)
        following = None
        with contextlib.suppress(Exception):  # a made-up state may break the model
            options = list(witness.options(world.state, sighting.action))
            rng.shuffle(options)
            # A counter may read like a card's name, so a random action gets the first try.
            tries = [*options[:1], *likeliest_first(options, clues)]
            fitting = (witness.after(world, action, 1.0, sighting) for action in tries)
            following = next(filter(None, fitting), None)
        world = following or nearest(witness, [world], sighting, clues)[0]
    return world


def at_own_turn(witness: Witness, world: World, sighting: Sighting, rng: random.Random) -> World:
    """`world`, played on at random if it does not have the player to move."""
    model, state = witness.model, world.state
    with contextlib.suppress(Exception):
        for _ in range(ACTIONS_TO_OWN_TURN):
            if witness.to_move(state):
                overlaid = _overlaid(state, sighting)
                usable = witness.to_move(overlaid) and model.get_legal_actions(overlaid)
                return World(overlaid if usable else state, world.parent, world.action)
            state = model.apply_action(state, rng.choice(model.get_legal_actions(state)))
    return world


def nearest(
    witness: Witness, worlds: Sequence[World], sighting: Sighting, clues: frozenset[str]
) -> list[World]:
    """The successors of `worlds` that look most like the sighting."""
    scored: list[tuple[int, World]] = []
    for world in worlds:
        for action, state in _successors(witness, world.state, sighting, clues):
            for candidate in (state, _overlaid(state, sighting)):
                with contextlib.suppress(Exception):
                    wrong = len(list(differences(witness.observe(candidate), sighting.observation)))
                    witness.model.get_legal_actions(candidate)
                    scored.append((wrong, World(candidate, world, action)))
            if witness.hidden and scored and scored[-1][0] == 0 and scored[-1][1].parent is world:
                break
    least = min((wrong for wrong, _ in scored), default=0)
    found = {repr(world.state): world for wrong, world in scored if wrong == least}
    chosen = list(found.values())[: None if witness.hidden else 1]
    return chosen or [World(world.state, world, sighting.action or "") for world in worlds]


def disagreement(witness: Witness, state: State, sighting: Sighting) -> str:
    if sighting.action is None:
        return "no action in the model leads to what the player saw"
    if not witness.options(state, sighting.action):
        return f"the model does not allow {sighting.action!r}"
    expected = witness.observe(witness.model.apply_action(state, sighting.action))
    path, ours, theirs = next(differences(expected, sighting.observation), ("", None, None))
    return f"after {sighting.action!r} the model shows {ours!r} at {path}, but it is {theirs!r}"


def _successors(
    witness: Witness, state: State, sighting: Sighting, clues: frozenset[str]
) -> Iterator[tuple[str, State]]:
    """By the action taken, a legal one or a guess, even if the model forbids it; or by none."""
    model = witness.model
    actions = [] if sighting.action is None else [sighting.action]
    with contextlib.suppress(Exception):
        if not witness.hidden:
            actions += model.get_legal_actions(state)
        elif not actions:
            legal = likeliest_first(model.get_legal_actions(state), clues)
            actions = [*legal[:TRIED_ACTIONS], *_guesses(legal, clues)[:TRIED_ACTIONS]]
    for action in actions:
        try:
            successor = model.apply_action(state, action)
        except Exception:
            continue
        yield action, successor
    yield sighting.action or "", state


def _guesses(legal: list[str], clues: frozenset[str]) -> list[str]:
    """A legal action with a clue for its last telling word: `play 7h` from `play 2c`."""
    telling = words(legal[0]) - shared_words(legal) or words(legal[0])
    start, end = [found for found in WORD.finditer(legal[0]) if found[0] in telling][-1].span()
    return [legal[0][:start] + clue + legal[0][end:] for clue in sorted(clues)]


def _overlaid(state: State, sighting: Sighting) -> State:
    """`state` with the fields that the observation shows under the same name and type."""
    if not isinstance(state, dict):
        return state
    seen = sighting.observation
    return {
        key: seen[key] if key in seen and type(seen[key]) is type(value) else value
        for key, value in state.items()
    }


class StandIns:
    """A few worlds that follow the view loosely, kept from move to move while they are needed."""

    def __init__(self, witness: Witness, trail: Trail, rng: random.Random) -> None:
        self._witness = witness
        self._trail = trail
        self._rng = rng
        self._worlds: list[World] = []
        self._steps = 0

    def of(
        self, fitting: Sequence[World], steps: int, budget: Budget, to_move: bool
    ) -> list[World]:
        """Stand-ins for now, given worlds that fit the first `steps` sightings."""
        witness, sightings, rng = self._witness, self._trail.sightings, self._rng
        if steps + FRESH_START >= self._steps:
            self._worlds, self._steps = list(fitting[:STAND_INS]), steps
        ahead, followed = range(self._steps, len(sightings)), []
        for world in self._worlds:
            followed.append(follow_loosely(witness, world, self._trail, ahead, rng))
            if budget.timed and budget.over(OVERTIME + 0.3):
                break
        self._worlds, self._steps = followed, len(sightings)
        if not to_move:
            return followed
        return [at_own_turn(witness, world, sightings[-1], rng) for world in followed]
