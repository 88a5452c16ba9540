"""Cards that hardly ever come within reach, on which restricted play has nothing to go on."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from cwm.analysis.games.archive import Played
from cwm.analysis.games.families import Family, families_of
from cwm.analysis.stats.estimates import Estimate, share_of
from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.game.settings import PLAYERS
from cwm.library.actions import moves_met
from cwm.runtime.stepper import Stepper

RISK = 0.01  # shared among the cards of one kind
SELDOM = 0.25  # of the games: a card is surely taken in fewer
RARELY = 0.05  # and in at most so many of those that were played
SCARCE = 0.1  # of the offers that the middle card of its kind gets
FEWEST_ALIKE, MOST_ALIKE = 3, 40

logger = logging.getLogger("cwm")


@dataclass(frozen=True)
class Remote:
    family: Family
    name: str
    offered: Estimate  # shares of the skilled games
    taken: Estimate
    peer: str  # a card of the same kind that is often on offer


def usual_moves(pack: Pack) -> frozenset[str]:
    """Those of the default game, if an option may have put some of them out of reach."""
    if not pack.changed.keys() - {PLAYERS}:
        return frozenset()
    try:
        with closing(Stepper(replace(pack, changed={}))) as stepper:
            return frozenset(moves_met(stepper).names)
    except ModelError as error:
        logger.warning("Could not list the moves of %s: %s", pack.name, error)
        return frozenset()


def out_of_reach(games: Sequence[Played], others: Collection[str]) -> Iterator[Remote]:
    """Among the moves of these games and `others`. Cards of one kind share a verb, as `buy`."""
    members: dict[Family, set[str]] = defaultdict(set)
    offers, offering, taking = Counter[Family](), Counter[Family](), Counter[Family]()
    for game in games:
        offered = Counter(name for move in game.moves for name in move.menu)
        for name, times in offered.items():
            for family in _cards([name]):
                members[family].add(name)
                offers[family] += times
        offering.update(_cards(offered))
        taking.update(_cards({move.name for move in game.moves}))
    for name in others:
        for family in _cards([name]):
            members[family].add(name)
    for verb in sorted({family.verb for family in members}):
        kind = sorted((f for f in members if f.verb == verb), key=lambda f: (offers[f], f))
        middle = kind[len(kind) // 2]
        if not FEWEST_ALIKE <= len(kind) <= MOST_ALIKE or 2 * offering[middle] <= len(games):
            continue
        for family in kind:
            taken = taking[family] / len(games)
            # A card that is seldom bought is seldom played, which is no news.
            follows = any(f.noun == family.noun and offers[f] > offers[family] for f in members)
            rare = taken <= RARELY and share_of(taken, len(games), RISK / len(kind)).below(SELDOM)
            if rare and offers[family] <= SCARCE * offers[middle] and not follows:
                yield Remote(
                    family,
                    family.name(members[family]),
                    share_of(offering[family] / len(games), len(games)),
                    share_of(taken, len(games)),
                    middle.name(members[middle]),
                )


def _cards(names: Collection[str]) -> set[Family]:
    return {family for name in names for family in families_of(name) if family.noun}
