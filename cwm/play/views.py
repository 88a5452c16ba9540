"""All that a seat is told. Whatever a front end shows of a game passes through here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cwm.agents.protocol import Decision
from cwm.game.contract import CHANCE, Observation, Position
from cwm.game.outcome import Outcome, has_winners, outcomes, standing
from cwm.game.records import Forfeit, Usage
from cwm.play.loop import Game

SPECTATOR = -2  # in place of a seat: someone who is told only what is public


@dataclass(frozen=True)
class Event:
    """One action as a seat knows it. Without words, a hidden deal of several cards is one."""

    player: int  # or CHANCE
    action: str | None  # None if the seat did not see it
    words: str | None  # the game's own, if it has any for this action. The text is untrusted
    before: Observation
    after: Observation
    decision: Decision | None  # an agent's, unless the game has secrets that it could betray
    fell_back: bool  # the agent failed, and the move is random or a stand-in's
    number: int  # of the action, or the last of a deal


@dataclass(frozen=True)
class Result:
    returns: list[float]
    outcomes: list[Outcome] | None  # None in a game that has only a score
    capped: bool
    forfeit: Forfeit | None  # its reason is empty in a game with secrets
    usage: list[Usage]  # by seat: only fallbacks, mismatches, notes and an LLM's bill


@dataclass(frozen=True)
class SeatView:
    seat: int  # or SPECTATOR
    observation: Observation
    board: str
    legal_actions: list[str]  # empty unless this seat is to move
    scores: list[float] | None  # the rewards so far, where they are public
    decisions_left: int | None
    result: Result | None
    mover: int


def events(
    game: Game,
    seat: int,
    sees: Callable[[Position], Observation],
    start: int,
    decisions: Mapping[int, Decision],
    told: Sequence[str | None],
) -> list[Event]:
    """The actions from number `start` on, of which the narrator has `told` the seat.

    `decisions` are the agents', by number.
    """
    line, hidden = game.line, game.pack.hidden
    positions, since, found = line.positions, start, []
    for index, words in enumerate(told, start):
        mover, after = positions[index].player, positions[index + 1]
        unworded_deal = hidden and mover == CHANCE and words is None
        if unworded_deal and after.player == CHANCE:
            continue
        before, since = positions[since], index + 1
        if unworded_deal and all(positions[n].player < 0 for n in range(index)):
            continue  # the opening deal is the first board
        seen, decision = not hidden or mover == seat, decisions.get(index)
        fell_back = decision is not None and decision.fallback is not None
        if words == "" and not fell_back:
            continue
        found.append(
            Event(
                mover,
                line.actions[index] if seen else None,
                words or None,
                sees(before),
                sees(after),
                decision if seen else None,
                fell_back,
                index,
            )
        )
    return found


def result_of(game: Game) -> Result | None:
    if not game.over:
        return None
    pack, record = game.pack, game.record()
    forfeit = record.forfeit
    if forfeit and pack.hidden:
        forfeit = Forfeit(seat=forfeit.seat, reason="")
    return Result(
        record.returns,
        outcomes(pack, standing(record)) if has_winners(pack) else None,
        bool(record.capped),
        forfeit,
        [spent.shown() for spent in game.spent],
    )
