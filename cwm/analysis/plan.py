"""Which games to play next: waves that grow, each planned from the results of those before.

Neither the clock nor the number of tables changes a wave, so a run that goes on from its file
comes to the same figures as one that was never stopped.
"""

import math
from collections.abc import Iterator

from cwm.analysis.games.orders import Assignment
from cwm.analysis.games.sample import Sample
from cwm.analysis.stats.choices import next_trials, weigh_choices
from cwm.analysis.stats.openings import next_openings, race_openings
from cwm.analysis.stats.uses import Uses
from cwm.analysis.stats.yardstick import Yardstick

# The most games for each planned game of skilled play.
RESTRICTED, OPENINGS, EACH_RUNG, AGAINST_RANDOM = 4, 1, 0.25, 0.5
COST = 8  # of them all, in skilled games: the ladder searches deeper, and restricted games less
HEAD_START = 1.6  # of skilled play, from which the openings and the restricted games branch off
LARGEST_STEP = 0.1
FEWEST_FOR_LUCK = 16
FIRST_RUNGS = 0.04  # of the plan: from there on, even a short run has a ladder


def waves(sample: Sample, uses: Uses) -> Iterator[tuple[float, list[Assignment]]]:
    """Each wave, after the share of the plan that it completes. Add its games to the sample."""
    planned, teams = sample.planned, len(sample.pack.teams)
    restricted = openings = 0
    share = 0.0
    while True:
        share = min(max(share + min(share, LARGEST_STEP), 1 / planned), 1)
        stick = Yardstick.of(sample.pack, sample.skilled() + sample.random())
        choices, race = weigh_choices(sample, uses, stick), race_openings(sample, stick)
        trials = next_trials(sample, choices, int(share * planned * RESTRICTED) - restricted)
        # What seldom gives a finding comes late, so that a short run spends its time on the rest.
        late = share**3
        tried = int((share if race.alike else max(late / 2, share / 4)) * planned * OPENINGS)
        imposed = next_openings(sample, race, tried - openings)
        restricted, openings = restricted + len(trials), openings + len(imposed)
        deals = range(min(math.ceil(share * planned * HEAD_START), planned))
        quotas = dict.fromkeys(sample.rungs, late * EACH_RUNG)
        if planned >= FEWEST_FOR_LUCK:
            quotas[sample.against_random] = share * AGAINST_RANDOM
        whole = math.ceil if share >= FIRST_RUNGS else int
        ladder = [
            task
            for levels, quota in quotas.items()
            for deal in range(whole(planned * quota / teams))
            for task in sample.ladder_games(levels, deal)
        ]
        equals = [make(n) for n in deals for make in (sample.skilled_game, sample.random_game)]
        wave = [t for t in (*equals, *trials, *imposed, *ladder) if t.id not in sample.games]
        if share == 1 and not wave:
            return
        yield share, wave
