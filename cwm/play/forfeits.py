"""The returns of a game that one seat gave up."""

from weakref import WeakKeyDictionary

from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.game.playout import Payoffs, estimate_payoffs

_payoffs: WeakKeyDictionary[Engine, Payoffs] = WeakKeyDictionary()


def forfeited(pack: Pack, referee: Engine, earned: list[float], seat: int) -> list[float]:
    """The team of `seat` gets the lowest return, and in a zero-sum duel the other side gains it."""
    if (payoffs := _payoffs.get(referee)) is None:
        payoffs = _payoffs[referee] = estimate_payoffs(referee, turn_cap=pack.settings.turn_cap)
    team = next(team for team in pack.teams if seat in team)
    if (lowest := pack.min_return) is None:
        # An estimated bound may be too high, and giving up must never pay.
        lowest = min(payoffs.lowest, *(earned[mate] for mate in team))
    if len(pack.teams) == 2 and payoffs.zero_sum:
        earned = [0.0 - lowest * len(team) / (pack.players - len(team))] * pack.players
    return [lowest if other in team else value for other, value in enumerate(earned)]
