"""The rows of the table: a game, who is met there, and what is measured."""

from dataclasses import dataclass

from cwm.agents.specs import parse_spec
from cwm.errors import InputError, unknown

from .measures import EQUITY_LOST, PENALTIES_SAVED, POINTS, SCORE, WINS, Measure

ODDS = 10  # how many times our budget the search without a network gets


@dataclass(frozen=True)
class Row:
    game: str
    against: str  # in words
    bot: str | None  # MODULE:CLASS in `bots`; without one, the search with no network
    measure: Measure
    target: str
    seats: tuple[int, ...] = (0, 1)  # ours, in the games of one deal

    def opponent(self, agent: str) -> str:
        """The spec of the agent in every other seat."""
        if self.bot:
            return f"py:{__package__}.bots.{self.bot}"
        options = parse_spec(agent).options
        try:
            if "time" in options:
                return f"cwm:network=off,time={ODDS * float(options['time']):g}"
            return f"cwm:network=off,sims={ODDS * int(options['sims'])}"
        except (KeyError, ValueError):
            raise InputError(
                f"In {self.game} the opponent gets {ODDS} times the agent's budget, so the agent"
                " needs a number for time= or sims=."
            ) from None


_UNTRAINED = "`cwm:network=off` at ten times the time"
ROWS = [
    Row(
        "connect_four", "a perfect solver, moving second", "connect_four:Solver", WINS, "95%", (0,)
    ),
    Row("backgammon", "GNU Backgammon", "backgammon:Gnubg", EQUITY_LOST, "0.005 or less"),
    Row("gin_rummy", "OpenSpiel's rule bot", "gin_rummy:SimpleBot", POINTS, "+5"),
    Row("hearts", "three rule bots", "hearts:RuleBot", PENALTIES_SAVED, "25%", (0, 1, 2, 3)),
    Row("lantern_fair", "the best money bot", "lantern_fair:MoneyBot", SCORE, "80%"),
    Row("othello", _UNTRAINED, None, SCORE, "70%"),
    Row("generalized_tic_tac_toe", _UNTRAINED, None, SCORE, "70%"),
    Row("generalized_chess", _UNTRAINED, None, SCORE, "70%"),
]


def find_row(game: str) -> Row:
    rows = {row.game: row for row in ROWS}
    if game not in rows:
        raise unknown("row", game, rows)
    return rows[game]
