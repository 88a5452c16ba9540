"""Play the games that have no result yet, in batches, and try void ones again."""

import itertools
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from cwm.arena.tables.ledger import Ledger
from cwm.arena.tables.pools import Pool
from cwm.arena.tables.schedule import Pairing, Played
from cwm.arena.tables.table import Batch, BatchResult, check_entrant

BATCH_SECONDS = 0.5  # long enough to hide the cost of sending it, and little to lose in a crash
MAX_BATCH = 500
MAX_VOIDS_IN_A_ROW = 5  # then the rest of the pairing waits for the next pass
MAX_FRUITLESS_PASSES = 3
PAUSE_SECONDS = 2.0
GRACE_SECONDS = 15.0  # for other tables to meet the same refusal, and hand in what was paid for

logger = logging.getLogger("cwm")


def check_entrants(pairings: Sequence[Pairing]) -> None:
    entrants = {(p.pack.label, entrant.name): entrant for p in pairings for entrant in p.entrants}
    for entrant in entrants.values():
        check_entrant(entrant)


def play_missing(
    pairings: Sequence[Pairing],
    played: Played,
    pool: Pool,
    keep: Callable[[list[str]], None],
    ledger: Ledger,
) -> int:
    """Hand each batch's record lines to `keep`, which adds them to `played`.

    Returns the number of games that stayed void, or that the `ledger` could not afford.
    """
    fruitless = 0
    missing = sum(map(played.missing, pairings))
    while missing:
        calls = ledger.calls
        with ledger:
            _Pass(played, ledger).run(pairings, pool, keep)
        before, missing = missing, sum(map(played.missing, pairings))
        fruitless = fruitless + 1 if (missing, calls) == (before, ledger.calls) else 0
        if not missing or ledger.spent or fruitless == MAX_FRUITLESS_PASSES:
            break
        time.sleep(PAUSE_SECONDS * fruitless)
    return missing


class _Pass:
    """One try at every missing game."""

    def __init__(self, played: Played, ledger: Ledger) -> None:
        self._ledger = ledger
        self._played = played
        self._sizes: dict[str, int] = {}
        self._voids: Counter[str] = Counter()

    def run(
        self, pairings: Sequence[Pairing], pool: Pool, keep: Callable[[list[str]], None]
    ) -> None:
        batches = itertools.chain.from_iterable(map(self._batches, pairings))
        running: dict[Future[BatchResult], Batch] = {}
        while True:
            capacity = pool.capacity()
            for batch in itertools.islice(batches, max(0, capacity - len(running))):
                self._ledger.issue(batch, capacity - len(running))
                running[pool.submit(batch)] = batch
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            if any(not future.exception() and future.result().error for future in done):
                done, _ = wait(running, timeout=GRACE_SECONDS)
            error = None
            # Results first, so that an error beside them loses nothing.
            for future in sorted(done, key=lambda future: future.exception() is not None):
                batch, result = running.pop(future), future.result()
                self._ledger.settle(batch, result.meter)
                keep(result.lines)
                self._learn(batch, result)
                error = error or result.error
            if error:
                raise error

    def _batches(self, pairing: Pairing) -> Iterator[Batch]:
        numbers = (n for n in range(pairing.games) if not self._played.has(pairing, n))
        while self._voids[pairing.id] < MAX_VOIDS_IN_A_ROW and self._ledger.affords(pairing):
            chosen = list(itertools.islice(numbers, self._sizes.get(pairing.id, 1)))
            if not chosen:
                return
            yield Batch(pairing, chosen)

    def _learn(self, batch: Batch, result: BatchResult) -> None:
        key = batch.pairing.id
        for reason in dict.fromkeys(result.voids):
            logger.warning("A game is void and counts for nobody. %s", reason)
        self._voids[key] = 0 if result.lines else self._voids[key] + len(result.voids)
        fitting = int(BATCH_SECONDS * len(result.lines) / max(result.seconds, 1e-6))
        # Growing by steps keeps one quick forfeit from making a huge batch of slow games.
        self._sizes[key] = max(1, min(fitting, 2 * len(batch.numbers), MAX_BATCH))
