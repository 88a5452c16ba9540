"""Two games of Spyglass that seat 0 cannot tell apart."""

from cwm.game.records import Record
from cwm.runtime.engine import open_model
from support import small_pack

SPYGLASS = small_pack("spyglass")


def record_of(pack, actions, **more):
    with open_model(pack) as model:
        return Record.of("a", pack.name, actions, model.positions(actions), **more)


def twins():
    """They differ in the cards that the others are dealt and bury."""
    for second, third in ((2, 3), (5, 11)):
        deal = [f"deal {card}" for card in (1, second, third, 6, 4, 7, 12, 9, 10)]
        buried = [f"bury {card}" for card in (12, second, third)]
        played = [f"play {card}" for card in (6, 9, 7, 1, 4, 10)]
        yield record_of(SPYGLASS, [*deal, *buried, "spy 1", "spy 2", "spy 0", *played])
