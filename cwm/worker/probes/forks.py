"""Find hidden information by forking a game, and watching whether a player can tell."""

import random

from cwm.game.contract import Model, State
from cwm.game.playout import random_action
from cwm.game.position import describe
from cwm.worker.calls.probes import ForkGame, Forks, Twins
from cwm.worker.loader import module
from cwm.worker.probes.walk import walk
from cwm.worker.serve import answers

_FORKS = 12  # a game
_ACTIONS_A_FORK = 8  # in a long game, for as long as nothing hidden has shown
_TWIN_ACTIONS = 30


@answers
def fork_game(call: ForkGame) -> Forks:
    model, rng = module("model"), random.Random(call.seed)
    game = walk(model, rng, call.cap)
    actions, states, positions = game.actions, game.states, game.positions
    found = Forks(len(actions))
    forks = [at for at in range(len(actions)) if len(positions[at].legal_actions) > 1]
    chosen = rng.sample(forks, min(len(forks), max(_FORKS, len(actions) // _ACTIONS_A_FORK)))
    for number, at in enumerate([*sorted(chosen[:_FORKS]), *chosen[_FORKS:]]):
        if number >= _FORKS and found.hidden:
            break
        other = rng.choice([a for a in positions[at].legal_actions if a != actions[at]])
        twin = model.apply_action(states[at], other)
        for player in set(range(len(positions[0].rewards))) - {positions[at].player}:
            lines = [actions[: at + 1], [*actions[:at], other]]
            _follow(model, [states[at + 1], twin], lines, player, rng, found)
    return found


def _follow(
    model: Model,
    states: list[State],
    lines: list[list[str]],
    player: int,
    rng: random.Random,
    found: Forks,
) -> None:
    """Play two games on for as long as `player` has the same view of both."""
    for _ in range(_TWIN_ACTIONS):
        if states[0] == states[1]:
            break
        first, second = (describe(model, state) for state in states)
        both = lines[0], lines[1]
        alike = first.observations[player] == second.observations[player]
        if first != second and (alike or lines[0][-1] == lines[1][-1]):
            found.hidden = found.hidden or Twins(player, both)
        if not alike or first.player != second.player or first.terminal:
            break
        if first.player == player and first.legal_actions != second.legal_actions:
            legal = first.legal_actions, second.legal_actions
            found.leak = found.leak or Twins(player, both, legal)
            break
        action = random_action(first, rng)
        moves = [action, action if action in second.legal_actions else random_action(second, rng)]
        states = [model.apply_action(s, move) for s, move in zip(states, moves, strict=True)]
        lines = [[*line, move] for line, move in zip(lines, moves, strict=True)]
