"""Put what a seat is told into the page's words. `viewer` is a seat or SPECTATOR."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cwm.agents.levels import LEVELS, level_number
from cwm.agents.specs import HUMAN, parse_spec
from cwm.errors import InputError
from cwm.game.contract import CHANCE
from cwm.game.pack import Pack
from cwm.play.seating import DEFAULT_AGENT
from cwm.play.views import Event, Result
from cwm.report.bills import itemized
from cwm.report.caveats import failures
from cwm.report.changes import changes
from cwm.report.text import counted, unnumbered


@dataclass(frozen=True)
class Entry:
    """A line of the log."""

    number: int  # of its action, or of the last of them
    kind: str  # mine, theirs or chance
    words: str
    action: str = ""
    note: str = ""
    fell_back: bool = False


def name_of(seat: int, viewer: int) -> str:
    return "You" if seat == viewer else f"Player {seat}"


def role_of(agent: str) -> str:
    """Who sits in a seat. A record may name its players in any way."""
    agent = unnumbered(agent)
    try:
        spec = parse_spec(agent)
        if spec.kind == "cwm" and spec.options.keys() == {"level"} and spec.name == spec.text:
            return f"Computer, {LEVELS[level_number(spec.options['level']) - 1].name}"
    except InputError:
        return agent
    known = {HUMAN: "Person", "random": "Random", DEFAULT_AGENT: "Computer, full"}
    return known.get(agent, spec.name)


def entry(event: Event, viewer: int) -> Entry | None:
    """None for chance that changed nothing in sight."""
    by_chance = event.player == CHANCE
    who = "Chance" if by_chance else name_of(event.player, viewer)
    words, action, note = event.words, "", ""
    if not words and event.action is not None:
        words, action = f"{who}:", event.action
    elif not words:
        words, note = who if by_chance else f"{who} moved", changes(event.before, event.after)
        if by_chance and not note:
            return None
    kind = "chance" if by_chance else "mine" if event.player == viewer else "theirs"
    return Entry(event.number, kind, words, action, note, event.fell_back)


def extend(log: list[Entry], new: Entry) -> None:
    """A run of chance's actions that have no words, such as a deal, takes one line."""
    if log and all(each.kind == "chance" and each.action for each in (log[-1], new)):
        new = replace(new, action=f"{log.pop().action}, {new.action}")
    log.append(new)


def verdict(pack: Pack, result: Result, viewer: int) -> str:
    lead = "The turn cap is reached. " * result.capped
    if result.forfeit:
        lead += f"Player {result.forfeit.seat} forfeits. "
    if result.outcomes is None:
        return f"{lead}The score is {result.returns[0]:g}."
    if len(pack.teams) == 1:
        return f"{lead}The game is {'won' if result.outcomes[0] == 'win' else 'lost'}."
    best = [seat for seat, outcome in enumerate(result.outcomes) if outcome != "loss"]
    names = " and ".join(name_of(seat, viewer) for seat in sorted(best, key=lambda s: s != viewer))
    if "draw" in result.outcomes:
        return f"{lead}A draw" + ("." if len(best) == pack.players else f": {names}.")
    if viewer in best:
        return f"{lead}{names} win!"
    return f"{lead}{names} win{'s' * (len(best) == 1)}."


def caveats(result: Result | None, faults: Mapping[str, int], undrawn: int) -> Iterator[str]:
    """What went wrong on the way, to stand beside the board."""
    if undrawn:
        yield f"board.py failed to draw {counted(undrawn, 'position')}, so text stood in."
    for cause, count in faults.items():
        yield f"At {counted(count, 'move')}: {cause}"
    if result is None:
        return
    if result.forfeit and result.forfeit.reason:
        yield f"Player {result.forfeit.seat} forfeited: {result.forfeit.reason}"
    for seat, usage in enumerate(result.usage):
        notes = dict(usage.notes or {})
        if usage.mismatches:
            notes["Its model disagreed with the referee."] = usage.mismatches
        yield from failures(f"Player {seat}", usage.fallbacks, None, notes)
        if usage.bill:
            yield f"Player {seat}’s LLM: {itemized(usage.bill)}."
