"""Which variants of a game with options are worth checking."""

import random
from collections.abc import Sequence

from cwm.game.code import OptionValue
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record, variant_played
from cwm.game.settings import PLAYERS, Option

_MIXED = 3  # variants in which every other option is off its default


def variants_to_check(pack: Pack, records: Sequence[Record] = (), *, seed: int) -> list[Pack]:
    """Each other player count, those of `records`, and a few with other values, extremes first.

    A pack that is a variant already stands for itself alone.
    """
    if pack.changed or not pack.settings.options:
        return []
    rng, counts = random.Random(derive_seed("variants", seed)), pack.settings.player_counts
    found = [pack.with_options({PLAYERS: count}) for count in counts if count != pack.players]
    found += [variant_played(pack, record) for record in records]
    others = {
        name: values
        for name, option in pack.settings.options.items()
        if name != PLAYERS and (values := _other_values(option, rng))
    }
    for turn in range(min(max(map(len, others.values()), default=0), _MIXED)):
        chosen = {name: values[turn % len(values)] for name, values in others.items()}
        seats = {PLAYERS: rng.choice(counts)} if len(counts) > 1 else {}
        found.append(pack.with_options(chosen | seats))
    return list({variant.variant: variant for variant in found if variant.changed}.values())


def fewest_variants(pack: Pack, *, seed: int) -> list[Pack]:
    """For checks that compile each: every count and both ends, with a count joined to a mix."""
    variants = variants_to_check(pack, seed=seed)
    counts = [variant for variant in variants if variant.changed.keys() == {PLAYERS}]
    mixes = [variant for variant in variants if variant not in counts][: max(len(counts), 2)]
    joined = [
        mix.with_options(count.changed) for mix, count in zip(mixes, counts[::-1], strict=False)
    ]
    return joined + mixes[len(joined) :] + counts[: len(counts) - len(joined)]


def _other_values(option: Option, rng: random.Random) -> list[OptionValue]:
    """The two ends of what it allows, in either order, and then a value from between."""
    default = option.default
    values: list[OptionValue] = []
    if option.values:
        values = [min(option.values), max(option.values)]
        values += rng.sample(option.values, len(option.values))
    elif isinstance(default, bool):
        values = [not default]
    elif isinstance(default, int):  # an end that is not stated stays near the default
        low = min(default, max(default - 1, 1)) if option.min is None else option.min
        high = default + 1 if option.max is None else option.max
        values = [low, high, rng.randint(low, high)]
    values[:2] = rng.sample(values[:2], len(values[:2]))
    return [value for value in dict.fromkeys(values) if value != default and option.allows(value)]
