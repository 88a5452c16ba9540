"""An analysis as `--json` gives it."""

from typing import Literal

from pydantic import BaseModel

from cwm.analysis.stats.choices import Verdict
from cwm.analysis.stats.course import Course
from cwm.analysis.stats.estimates import Estimate
from cwm.game.code import Options
from cwm.game.contract import Tier
from cwm.game.settings import Teams


class KeptGame(BaseModel):
    file: str
    id: str
    command: str  # that replays it


class Finding(BaseModel):
    kind: str
    subject: str
    text: str  # the headline, and then the evidence
    headline: str
    weight: float
    estimate: Estimate  # the figure that it rests on
    game: KeptGame  # that shows it
    to_try: str | None = None  # a command that varies the option for its subject

    @property
    def evidence(self) -> str:
        return self.text.removeprefix(self.headline).strip()


class Seat(BaseModel):
    seat: int
    win_rate: Estimate | None  # None in a game that nobody wins, like every rate and score below
    mean_return: Estimate


class Play(BaseModel):
    """Games between equal players. Lengths count the players' moves, not chance."""

    games: int = 0
    capped: int = 0  # those that ended at the turn cap
    seats: list[Seat] = []
    draw_rate: Estimate | None = None
    length: Estimate | None = None
    lengths: dict[int, int] = {}  # how many games had each
    branching: Estimate | None = None  # legal moves at a decision, averaged over each game
    most_moves: int = 0
    branching_by_move: list[float] = []


class Restricted(BaseModel):
    games: int  # that were played for it
    deals: int  # that it rests on: on some the restriction changes no move
    change: Estimate  # in the restricted team's result, by the analysis's `measure`


class Choice(BaseModel):
    """A move, or a family of moves, in skilled play."""

    name: str
    moves: int  # that it stands for
    verdict: Verdict
    offered: int  # turns, in all the games
    taken: int
    take_rate: Estimate
    offered_by_stage: list[int]  # in each third of a game
    taken_by_stage: list[int]
    blind_rate: float  # what random picks would give
    barred: Restricted | None
    always: Restricted | None


class Opening(BaseModel):
    move: str
    games: int
    score: Estimate | None  # the opener's share of first place
    mean_return: Estimate
    contender: bool  # it is not known to be worse than the best


class Unchosen(BaseModel):
    move: str
    offered: int  # decisions at which it was legal


class Rung(BaseModel):
    """One team with `simulations` a move against any others with `against`; 0 is random play."""

    simulations: int
    against: int
    games: int
    score: Estimate | None
    mean_return: Estimate


class Analysis(BaseModel):
    format: Literal[1] = 1
    game: str  # with the options that are not at their default
    options: Options
    findings: list[Finding]  # weightiest first
    open_questions: list[str]  # what more games would settle
    players: int
    teams: Teams  # without any, each seat is its own
    cooperative: bool
    tier: Tier
    seed: int
    simulations: int
    network: bool  # whether one guides the search
    trained_seconds: float  # of a processor, if that network was made for the analysis
    measure: Literal["wins", "return"]
    par: float  # what equal players get by that measure
    skilled: Play
    random: Play
    choices: list[Choice]
    course: Course | None
    openings: list[Opening]  # best first
    never_chosen: list[Unchosen]  # most often offered first
    ladder: list[Rung]
    against_random: Rung | None
    exploitability: float | None  # of the equilibrium policy, where the game could be solved
    game_value: float | None  # player 0's return under that policy
    records: str  # the file that keeps the games
    games: int  # over all experiments
    planned: int  # games of skilled play
    cut_short: bool  # the time ran out before the plan was done
    capped: int  # over all experiments, like the next three
    fallbacks: int  # moves played at random or by a stand-in, because something failed
    mismatches: int
    notes: dict[str, int]  # what went wrong, with the number of moves that it touched
    caveats: list[str]  # what to know before trusting the figures
