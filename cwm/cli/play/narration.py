"""Tell a person what happened, from nothing but what their seat may know."""

import logging
from collections.abc import Sequence

from rich.text import Text

from cwm.agents.protocol import Decision
from cwm.cli.board import changes
from cwm.cli.console import plain
from cwm.cli.play.game import Game
from cwm.game.contract import CHANCE
from cwm.game.playout import returns_of


def name_of(game: Game, seat: int) -> str:
    if seat in game.people:
        return "You" if len(game.people) == 1 else f"Player {seat}"
    name = game.seats[seat].name
    if name == game.seats[seat].text:
        name = game.seats[seat].kind
    return name if game.pack.players == 2 else f"{name} (player {seat})"


def log(game: Game, viewer: int, start: int, decisions: dict[int, Decision]) -> list[Text]:
    """A line for each action from number `start` on. `decisions` are the agents', by number."""
    positions, lines, since = game.positions, [], start
    for index in range(start, len(game.actions)):
        mover = positions[index].player
        if game.hidden and mover == positions[index + 1].player == CHANCE:
            continue  # a deal of several cards makes one line
        before, after, since = positions[since], positions[index + 1], index + 1
        who = "Chance" if mover == CHANCE else name_of(game, mover)
        if game.hidden and mover != viewer:
            # Neither the action nor the agent's estimate and effort: each can betray its cards.
            seen = changes(before.observations[viewer], after.observations[viewer])
            if mover != CHANCE:
                lines.append(_line(f"{who} moved", "", seen))
            elif seen and any(position.player >= 0 for position in positions[:index]):
                lines.append(_line(who, "", seen))
        else:
            effort = thinking(decisions[index]) if index in decisions else ""
            lead = "Chance: " if mover == CHANCE else f"{who} played "
            lines.append(_line(lead, game.actions[index], effort))
    return lines


def thinking(decision: Decision) -> str:
    parts = [] if decision.value is None else [f"expects {decision.value:+.2f}"]
    if decision.simulations and decision.seconds:
        speed = decision.simulations / decision.seconds
        plural = "s" * (decision.simulations > 1)
        parts.append(f"{decision.simulations:,} simulation{plural} at {speed:,.0f}/s")
    if decision.tier == "python" and decision.simulations:
        parts.append("Python tier")
    if decision.tokens:
        parts.append(f"{decision.tokens:,} tokens")
    if decision.mismatch:
        parts.append("its model disagrees with the referee")
    return ", ".join(parts)


def hint(decision: Decision) -> Text:
    return _line("Hint: ", decision.action, thinking(decision))


def scores(game: Game, returns: Sequence[float]) -> str:
    return ", ".join(f"{name_of(game, seat)} {value:g}" for seat, value in enumerate(returns))


def result(game: Game) -> Text:
    returns = returns_of(game.positions)
    if len(returns) == 1:
        return Text(f"Game over. You scored {returns[0]:g}.", style="bold")
    best = [seat for seat, value in enumerate(returns) if value == max(returns)]
    names = [name_of(game, seat) for seat in best]
    if len(best) > 1:
        verdict = "A draw" + ("." if len(best) == len(returns) else f": {' and '.join(names)}.")
    else:
        verdict = "You win!" if names == ["You"] else f"{names[0]} wins."
    style = "bold green" if len(best) == 1 and best[0] in game.people else "bold"
    totals = f"  Returns: {scores(game, returns)}"
    return Text.assemble((plain(f"Game over. {verdict}"), style), (plain(totals), "dim"))


def _line(lead: str, action: str, note: str) -> Text:
    return Text.assemble(
        plain(lead), (plain(action), "bold"), (plain(f"  ({note})" if note else ""), "dim")
    )


def without_secrets(warning: logging.LogRecord) -> bool:
    """A log filter. What went wrong for an agent may quote its cards."""
    warning.msg = "An agent met a fault and plays on. `cwm check` shows faults in a game's code."
    warning.args = ()
    return True


def waiting(what: str) -> Text:
    return Text(plain(f"{what}…"), style="dim")
