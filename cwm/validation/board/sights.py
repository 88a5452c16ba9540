"""What seats see in test games, chosen so that rare kinds of position are among them."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, zip_longest

from cwm.game.contract import Engine, Observation, Position
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, playout
from cwm.runtime.engine import open_model

_GAMES = (2, 40)  # random ones, at least and at most


@dataclass(frozen=True)
class Sight:
    seat: int
    observation: Observation
    legal: list[str]  # empty unless the seat is to move
    line: Sequence[str] = field(repr=False)  # the whole game
    step: int

    @property
    def actions(self) -> list[str]:
        return list(self.line[: self.step])


def sights_of(pack: Pack, seed: int, lines: Sequence[Sequence[str]], count: int) -> list[Sight]:
    """Every different sight along `lines` and in random games, or `count` of them. Early first."""
    rng = random.Random(derive_seed("board", seed))
    found: dict[str, tuple[Sight, object]] = {}
    with open_model(pack) as model:
        for line, positions in _games(model, pack, rng, lines, count):
            for step, position in enumerate(positions):
                last = _verbs(line[step - 1]) if step else ""
                for seat, observation in enumerate(position.observations):
                    legal = position.legal_actions * (position.player == seat)
                    kind = seat, position.terminal, last, frozenset(map(_verbs, legal))
                    sight = Sight(seat, observation, legal, line, step)
                    found.setdefault(json.dumps([seat, observation, legal]), (sight, kind))
    keys = list(found)
    fullest = [max(keys, key=len), max(keys, key=lambda key: len(found[key][0].legal))]
    kinds: dict[object, list[str]] = defaultdict(list)
    for key in [keys[0], *rng.sample(keys, len(keys))]:
        kinds[found[key][1]].append(key)
    in_turn = filter(None, chain.from_iterable(zip_longest(*kinds.values())))
    chosen = islice(dict.fromkeys(chain(fullest, in_turn)), count)
    return sorted((found[key][0] for key in chosen), key=lambda sight: sight.step)


def _games(
    model: Engine, pack: Pack, rng: random.Random, lines: Sequence[Sequence[str]], steps: int
) -> Iterator[tuple[Sequence[str], list[Position]]]:
    """Given games of about `steps` actions in all, those with new verbs first, and random ones."""
    verbs = {tuple(line): set(map(_verbs, line)) for line in lines}
    seen: set[str] = set()
    played = 0
    while verbs and played < steps:
        line = max(verbs, key=lambda line: len(verbs[line] - seen))
        seen |= verbs.pop(line)
        played += len(line) + 1
        yield line, model.positions(line)
    played = 0
    for number in range(_GAMES[1]):
        if number >= _GAMES[0] and played >= steps:
            break
        actions, positions = playout(model, rng, turn_cap=pack.settings.turn_cap)
        played += len(actions)
        yield actions, positions


@lru_cache(maxsize=4096)
def _verbs(action: str) -> str:
    """An action's first word, which tends to say what kind of move it is."""
    word = re.search(r"[^\W\d]{3,}", action)
    return word[0] if word else ""
