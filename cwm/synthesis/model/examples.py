"""Sample games as text for a prompt: every action, and the positions that show something new."""

import json
import re
from collections.abc import Hashable, Iterator, Sequence

from cwm.game.contract import CHANCE, Observation
from cwm.game.records import Record, Step

SAMPLE_GAMES = 5
ACTION_BUDGET = 12_000  # characters for the lists of actions
POSITION_BUDGET = 18_000  # and for the positions spelled out
ROUTINE_BUDGET = 6_000  # of which this much may go to positions that show nothing new
ACTIONS_LISTED = 40


def choose_samples(records: Sequence[Record]) -> list[Record]:
    """A few games that between them show the most kinds of event, short ones first."""
    unused = [(record, set().union(*_events(record))) for record in records]
    chosen: list[Record] = []
    seen: set[Hashable] = set()
    size = 0
    while unused and len(chosen) < SAMPLE_GAMES:
        best = max(unused, key=lambda item: (len(item[1] - seen), -len(item[0].steps)))
        unused = [item for item in unused if item is not best]
        record, events = best
        length = sum(len(_action_line(n, step)) + 1 for n, step in enumerate(record.steps))
        if not chosen or size + length <= ACTION_BUDGET:
            chosen.append(record)
            seen |= events
            size += length
    return chosen


def describe_samples(records: Sequence[Record]) -> str:
    shown = _positions_to_show(records)
    lines = []
    for game, record in enumerate(records):
        seen_by = "" if record.viewer is None else f", as player {record.viewer} saw it"
        lines.append(f"Game {game + 1}{seen_by}")
        for index, step in enumerate(record.steps):
            lines += [shown.get((game, index), ""), _action_line(index, step)]
        lines.append(shown.get((game, len(record.steps)), ""))
        stopped = record.stopped
        lines.append("The record stops here.\n" if stopped else f"Returns: {record.returns}\n")
    return "\n".join(filter(None, lines))


def _positions_to_show(records: Sequence[Record]) -> dict[tuple[int, int], str]:
    """By game and step: the start, an ending, both sides of each new event, then routine ones."""
    telling = [(0, 0), (0, len(records[0].steps))] if records else []
    routine = []
    seen: set[Hashable] = set()
    for game, record in enumerate(records):
        for index, events in enumerate(_events(record)):
            if events - seen:
                telling += [(game, index), (game, min(index + 1, len(record.steps)))]
            routine.append((game, index))
            seen |= events
    shown: dict[tuple[int, int], str] = {}
    size = 0
    for places, budget in ((telling, POSITION_BUDGET), (routine, ROUTINE_BUDGET)):
        for game, index in places:
            text = "" if (game, index) in shown else _position_text(records[game], index)
            if text and size + len(text) <= budget:
                shown[game, index] = text
                size += len(text)
            elif text and places is routine:
                break
    return shown


def _events(record: Record) -> Iterator[set[Hashable]]:
    """For each position, the kinds of thing that it and its action show."""
    for step in record.steps:
        words = re.sub(r"\w*\d\w*|\b\w{1,2}\b", "#", step.action or "")
        action = (step.player == CHANCE, re.sub(r"#[#\W]*#", "#", words), any(step.rewards or ()))
        yield {action, ("player", step.player), *_traits(step.observations)}
    signs = tuple((value > 0) - (value < 0) for value in record.returns)
    yield {("ending", signs), *_traits(record.final_observations)}


def _traits(observations: Sequence[Observation | None] | None) -> Iterator[Hashable]:
    """Each key with the type of its value, or with the value if that is a word such as a phase."""
    for observation in observations or ():
        for key, value in (observation or {}).items():
            word = isinstance(value, str) and re.fullmatch(r"[a-z_ ]{4,20}", value)
            yield key, value if word else (type(value).__name__, bool(value))


def _action_line(index: int, step: Step) -> str:
    if step.action is None:
        return f"{index + 1}. (unseen)"
    who = {None: "", CHANCE: "chance "}.get(step.player, f"P{step.player} ")
    rewards = f" rewards {step.rewards}" if any(step.rewards or ()) else ""
    return f"{index + 1}. {who}{_json(step.action)}{rewards}"


def _position_text(record: Record, index: int) -> str:
    step = record.steps[index] if index < len(record.steps) else None
    observations = (step.observations if step else record.final_observations) or []
    if len(observations) > 1 and all(item == observations[0] for item in observations):
        lines = [f"every player observes {_json(observations[0])}"] if observations[0] else []
    else:
        lines = [f"P{n} observes {_json(item)}" for n, item in enumerate(observations) if item]
    if step and step.chance_probabilities:
        odds = [f"{_json(name)}: {odds:.6g}" for name, odds in step.chance_probabilities.items()]
        lines.append(f"outcomes {_listed(odds, ACTIONS_LISTED // 2)}")
    elif step and step.legal_actions:
        lines.append(f"legal {_listed(list(map(_json, step.legal_actions)), ACTIONS_LISTED)}")
    return "\n".join(f"  = {line}" for line in lines)


def _listed(items: list[str], limit: int) -> str:
    more = f", and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
