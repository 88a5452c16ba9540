"""Put what a seat is told into words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.text import Text

from cwm.agents.levels import LEVELS, level_number
from cwm.agents.protocol import Decision
from cwm.agents.specs import AgentSpec
from cwm.cli.board import fault_lines
from cwm.cli.console import plain
from cwm.game.contract import CHANCE
from cwm.play.session import Session
from cwm.play.views import Event, Result
from cwm.report.bills import itemized
from cwm.report.changes import changes

_MAX_REASON = 200


def name_of(session: Session, seat: int) -> str:
    if seat in session.people:
        return "You" if len(session.people) == 1 else f"Player {seat}"
    spec = session.seats[seat]
    name = spec.kind if spec.name == spec.text else spec.name
    return name if session.pack.players == 2 else f"{name} (player {seat})"


def _role(spec: AgentSpec) -> str:
    if spec.kind == "cwm" and spec.options.keys() == {"level"} and spec.name == spec.text:
        return f"cwm ({LEVELS[level_number(spec.options['level']) - 1].name})"
    return spec.name


def greeting(session: Session) -> str:
    pack = session.pack
    seats = ", ".join(
        f"player {seat} is {'you' if session.people == [seat] else _role(spec)}"
        for seat, spec in enumerate(session.seats)
    )
    sides = ""
    if pack.cooperative:
        sides = f" You win together, with a return above {pack.settings.win_above or 0:g}."
    elif len(pack.teams) < pack.players:
        sides = f" Teams: {' against '.join('+'.join(map(str, team)) for team in pack.teams)}."
    return f"{pack.label}: {seats}.{sides}"


def log(session: Session, events: Sequence[Event]) -> Iterator[Text]:
    """Once play has gone round the table, a blank line sets off each turn of several lines."""
    figures, turns = _wants_figures(session), _turns(events)
    long = len(turns) > len({event.player for event in events} - {CHANCE})
    before: list[Text] = []
    for turn in turns:
        lines = [line for event in turn for line in _told(session, event, figures=figures)]
        if long and before and lines and max(len(before), len(lines)) > 1:
            yield Text()
        yield from lines
        before = lines or before


def _turns(events: Sequence[Event]) -> list[list[Event]]:
    """A turn is one player's run of moves, from the draw or the roll that comes before them."""
    starts, mover = [], None
    for number, event in enumerate(events):
        if event.player not in (CHANCE, mover):
            starts.append(number - (number > 0 and events[number - 1].player == CHANCE))
            mover = event.player
    return [list(events[start:end]) for start, end in pairwise([0, *starts[1:], len(events)])]


def _told(session: Session, event: Event, *, figures: bool) -> Iterator[Text]:
    who = "Chance" if event.player == CHANCE else name_of(session, event.player)
    thought = thinking(event.decision, figures=figures) if event.decision else ""
    if event.words:
        yield _line(event.words, "", thought)
    elif event.action is not None:
        lead = "Chance: " if event.player == CHANCE else f"{who} played "
        yield _line(lead, event.action, thought)
    elif (seen := changes(event.before, event.after)) or event.player != CHANCE:
        yield _line(who if event.player == CHANCE else f"{who} moved", "", seen)
    if event.fell_back:
        yield _fallback(event.decision)


def _wants_figures(session: Session) -> bool:
    """Whoever asks for a level below the highest is after a game, and not the engine's figures."""
    levels = (spec.options.get("level") for spec in session.seats if spec.kind == "cwm")
    return all(level is None or level_number(level) == len(LEVELS) for level in levels)


def _figures(decision: Decision) -> list[str]:
    parts = [] if decision.value is None else [f"expects {decision.value:+.2f}"]
    if decision.simulations and decision.seconds:
        speed = decision.simulations / decision.seconds
        plural = "s" * (decision.simulations > 1)
        parts.append(f"{decision.simulations:,} simulation{plural} at {speed:,.0f}/s")
    if decision.tier == "python" and decision.simulations:
        parts.append("Python tier")
    if decision.tokens:
        parts.append(f"{decision.tokens:,} tokens")
    return parts


def thinking(decision: Decision, *, figures: bool) -> str:
    parts = _figures(decision) if figures else []
    if decision.mismatch and decision.fallback is None:
        parts.append("its model disagrees with the referee")
    return ", ".join([*parts, *(note.rstrip(".") for note in decision.notes)])


def hint(session: Session, decision: Decision) -> Iterator[Text]:
    yield _line("Hint: ", decision.action, thinking(decision, figures=_wants_figures(session)))
    if decision.fallback is not None:
        yield _fallback(decision)


def scores(session: Session, returns: Sequence[float]) -> str:
    return ", ".join(f"{name_of(session, seat)} {value:g}" for seat, value in enumerate(returns))


def ending(session: Session, result: Result) -> Iterator[Text]:
    lead = "Game over, at the turn cap." if result.capped else "Game over."
    if forfeit := result.forfeit:
        words = f"{lead} {name_of(session, forfeit.seat)} forfeits. {forfeit.reason}"
        yield Text(plain(words.strip()), style="bold")
    elif result.outcomes is None:
        yield Text(f"{lead} You scored {result.returns[0]:g}.", style="bold")
    else:
        won = any(result.outcomes[seat] == "win" for seat in session.people)
        verdict = plain(f"{lead} {_verdict(session, result.outcomes)}")
        totals = plain(f"  Returns: {scores(session, result.returns)}")
        yield Text.assemble((verdict, "bold green" if won else "bold"), (totals, "dim"))
    for seat, usage in enumerate(result.usage):
        yield from fault_lines(name_of(session, seat), usage)
        if usage.bill:
            yield Text(plain(f"{name_of(session, seat)}: {itemized(usage.bill)}"), style="dim")


def _verdict(session: Session, outcomes: Sequence[str]) -> str:
    if len(session.pack.teams) == 1:
        together = " together" * (len(outcomes) > 1)
        return f"You win{together}!" if outcomes[0] == "win" else f"You lose{together}."
    names = [name_of(session, seat) for seat, outcome in enumerate(outcomes) if outcome != "loss"]
    if "draw" in outcomes:
        return "A draw" + ("." if len(names) == len(outcomes) else f": {' and '.join(names)}.")
    if "You" in names:
        return f"{' and '.join(sorted(names, key=lambda name: name != 'You'))} win!"
    return f"{' and '.join(names)} win{'s' * (len(names) == 1)}."


def _fallback(decision: Decision | None) -> Text:
    reason = ((decision and decision.fallback) or "").strip().rpartition("\n")[2][:_MAX_REASON]
    words = f"That move is a fallback: the agent failed, and did not choose it. {reason}"
    return Text(plain(words.strip()), style="yellow")


def _line(lead: str, action: str, note: str) -> Text:
    return Text.assemble(
        plain(lead), (plain(action), "bold"), (plain(f"  ({note})" if note else ""), "dim")
    )


def waiting(what: str) -> Text:
    return Text(plain(f"{what}…"), style="dim")
