"""What else a game could have paid, where all its results are the same."""

from contextlib import closing, suppress

from cwm.arena.scoring.tally import GameTally
from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.game.playout import estimate_payoffs
from cwm.referees.source import open_referee


def find_bounds(tally: GameTally, pack: Pack) -> None:
    """Tell `tally` the stated returns, or else random play's. With neither there is no interval."""
    lowest, highest = tally.bounds
    if lowest != highest:
        return
    if pack.min_return is not None and pack.max_return is not None:
        tally.allow(pack.min_return, pack.max_return)
        return
    with suppress(ModelError), closing(open_referee(pack)) as referee:
        payoffs = estimate_payoffs(referee, turn_cap=pack.settings.turn_cap)
        tally.allow(payoffs.lowest, payoffs.highest)
