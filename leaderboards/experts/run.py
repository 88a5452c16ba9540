"""One agent's games in one row. Games and grades are kept as they come, so both can be resumed."""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from cwm.agents.specs import close_agent, make_agent, pack_for, parse_spec, prepare_agent
from cwm.errors import InputError
from cwm.game import cache
from cwm.game.files import write_atomic
from cwm.game.playout import derive_seed
from cwm.game.records import Record, parse_record
from cwm.game.store import load_pack
from cwm.play.loop import play_game
from cwm.referees.source import open_referee

from .measures import Share
from .rows import Row
from .table import Result


class Run:
    def __init__(self, row: Row, agent: str, seed: int, folder: Path) -> None:
        self.row, self.agent, self.seed = row, agent, seed
        self.opponent = row.opponent(agent)
        self.pack = load_pack(row.game)
        # A pack's digest covers its network, so games from before a training are not mixed in.
        self.digest = pack_for(parse_spec(agent), self.pack).digest
        key = cache.digest(agent, self.opponent, seed, self.digest)[:10]
        self.log = folder / f"{row.game}-{re.sub(r'[^a-z0-9]+', '_', agent)[:40]}-{key}.jsonl"
        self._grades_file = self.log.with_suffix(".grades.json")
        self.records: list[Record] = []
        self._grades: list[Share] = []

    def load(self) -> None:
        if self.log.exists():
            *lines, _unfinished = self.log.read_bytes().split(b"\n")
            self.records = [parse_record(line, self.log) for line in lines]
            if self._grades_file.exists():
                self._grades = json.loads(self._grades_file.read_bytes())[: len(lines)]

    def seat(self, number: int) -> int:
        return self.row.seats[number % len(self.row.seats)]

    def play(self, games: int) -> Generator[Record, None, None]:
        """Add games until there are `games`. Each deal is played from each of our seats."""
        if len(self.records) >= games:
            return
        with ExitStack() as stack:
            referee = stack.enter_context(closing(open_referee(self.pack)))
            agents = {}
            for side, spec in (("ours", self.agent), ("theirs", self.opponent)):
                agents[side] = make_agent(spec, self.pack)
                stack.callback(close_agent, agents[side])
                prepare_agent(agents[side])
            self.log.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(self._grades_file, json.dumps(self._grades))
            write_atomic(self.log, "".join(record.to_line() for record in self.records))
            log = stack.enter_context(self.log.open("a", encoding="utf-8", buffering=1))
            for number in range(len(self.records), games):
                ours = [seat == self.seat(number) for seat in range(self.pack.players)]
                record = play_game(
                    self.pack,
                    referee,
                    [agents["ours" if own else "theirs"] for own in ours],
                    seed=derive_seed(self.seed, number // len(self.row.seats)),
                    game_id=str(number),
                    names=[self.agent if own else self.opponent for own in ours],
                )
                log.write(record.to_line())
                self.records.append(record)
                yield record

    def grade(self) -> Iterator[Share]:
        """Grade the games that have no grade yet."""
        if not self.records:
            raise InputError(f"There are no games to grade: play them first, into {self.log}.")
        with closing(open_referee(self.pack)) as referee:
            for number in range(len(self._grades), len(self.records)):
                share = self.row.measure.share(self.records[number], self.seat(number), referee)
                self._grades.append(share)
                write_atomic(self._grades_file, json.dumps(self._grades))
                yield share

    def result(self) -> Result:
        size, records = len(self.row.seats), self.records
        deals = [self._grades[at : at + size] for at in range(0, len(self._grades), size)]
        value, interval = self.row.measure.estimate(deals)
        usage = [
            (seat == self.seat(number), spent)
            for number, record in enumerate(records)
            for seat, spent in enumerate(record.usage or ())
        ]
        ours = [spent for own, spent in usage if own]
        return Result(
            game=self.row.game,
            agent=self.agent,
            opponent=self.opponent,
            pack_digest=self.digest,
            seed=self.seed,
            games=len(records),
            distinct_games=len({(self.seat(n), *game.actions) for n, game in enumerate(records)}),
            value=value,
            interval=interval,
            seconds_per_move=sum(s.seconds for s in ours) / max(sum(s.moves for s in ours), 1),
            fallbacks=sum(spent.fallbacks for spent in ours),
            opponent_fallbacks=sum(spent.fallbacks for own, spent in usage if not own),
            mismatches=sum(spent.mismatches for _, spent in usage),
            forfeits=sum(record.forfeit is not None for record in records),
            capped=sum(bool(record.capped) for record in records),
        )
