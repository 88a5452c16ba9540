"""Which first choice is best: each is imposed on skilled games, and close rivals get most games."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from cwm.analysis.games.archive import Played
from cwm.analysis.games.orders import Assignment
from cwm.analysis.games.sample import Sample, opening_id
from cwm.analysis.stats.estimates import standard_error
from cwm.analysis.stats.yardstick import Yardstick
from cwm.game.playout import derive_seed

BEATEN = 3.3  # standard errors behind the best: enough for many openings and many looks
FEWEST_GAMES = 3  # for each opening, before any is favoured
SETTLED_GAMES = 6  # for each, before the race may stop


@dataclass
class Entry:
    move: str
    results: list[tuple[Played, int]] = field(default_factory=list)  # with the opener's seat
    merits: list[float] = field(default_factory=list)
    waiting: list[tuple[Played, int]] = field(default_factory=list)  # skilled games, and the step
    error: float = math.inf

    @property
    def value(self) -> float:
        return statistics.fmean(self.merits)


@dataclass
class Race:
    entries: list[Entry]  # best first by what is known for sure, so that a lucky few don't lead
    alike: bool  # every game starts with the same choices

    def lead(self, rival: Entry, more: Sequence[int] = (0, 0)) -> float:
        """The best's lead in standard errors, were each of the two to have `more` games."""
        best = self.entries[0]
        errors = (
            entry.error * math.sqrt(len(entry.merits) / (len(entry.merits) + extra))
            for entry, extra in zip((best, rival), more, strict=True)
        )
        return (best.value - rival.value) / (math.hypot(*errors) or 1e-9)

    @property
    def contenders(self) -> list[Entry]:
        """The best, and those that may yet prove as good."""
        return self.entries[:1] + [
            entry
            for entry in self.entries[1:]
            if len(entry.merits) < SETTLED_GAMES or self.lead(entry) < BEATEN
        ]


def race_openings(sample: Sample, stick: Yardstick) -> Race:
    entries: dict[str, Entry] = {}
    firsts = [(base, first) for base in sample.skilled() if (first := base.opening)]
    for base, first in firsts:
        for move in first.menu:
            entry = entries.setdefault(move, Entry(move))
            if game := sample.games.get(opening_id(base, move)):
                entry.results.append((game, first.seat))
                entry.merits.append(stick.merit(game, first.seat))
            else:
                entry.waiting.append((base, first.step))
    for entry in entries.values():
        entry.error = standard_error(entry.merits, stick.span) if entry.merits else math.inf

    def assured(entry: Entry) -> tuple[float, int | str]:
        if not entry.merits:  # there may be too many to try, so the order is mixed
            return math.inf, derive_seed(sample.seed, entry.move)
        return entry.error - entry.value, entry.move

    alike = len({frozenset(first.menu) for _, first in firsts}) == 1
    return Race(sorted(entries.values(), key=assured), alike)


def next_openings(sample: Sample, race: Race, games: int) -> list[Assignment]:
    """Up to `games` more: a few for every opening, then for the best and its closest rivals."""
    added = dict.fromkeys((entry.move for entry in race.entries), 0)
    contenders = race.contenders
    tasks: list[Assignment] = []

    def count(entry: Entry) -> int:
        return len(entry.merits) + added[entry.move]

    def ready(entry: Entry) -> bool:
        return added[entry.move] < len(entry.waiting)

    def closeness(rival: Entry) -> float:
        best = contenders[0]
        gap = race.lead(rival, (added[best.move], added[rival.move]))
        return max(gap, 0) + math.log(count(rival))  # so that an unlucky start is looked at again

    while len(tasks) < games:
        new = [entry for entry in race.entries if count(entry) < FEWEST_GAMES and ready(entry)]
        rivals = [entry for entry in contenders[1:] if entry.merits and ready(entry)]
        if new:
            entry = min(new, key=count)
        elif rivals:
            entry = min(filter(ready, (contenders[0], min(rivals, key=closeness))), key=count)
        else:
            break
        tasks.append(sample.opening_game(*entry.waiting[added[entry.move]], entry.move))
        added[entry.move] += 1
    return tasks
