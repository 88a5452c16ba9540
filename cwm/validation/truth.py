"""What a pack is held to: a referee, recorded games, both or neither."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from cwm.errors import InputError, ModelError
from cwm.game.pack import Pack
from cwm.game.records import Record, read_records, variant_played
from cwm.referees.source import Referee, find_referee, referee_of

_OWN_RECORDS = "records.jsonl"


@dataclass(frozen=True)
class Truth:
    referee: Referee | None = None
    records: Sequence[Record] = ()
    observations: bool = True  # whether they are compared
    sources: Sequence[str] = ()  # as a person knows them
    variant: str = ""  # the one that the referee was named for

    def for_variant(self, pack: Pack) -> Self:
        """The part that speaks of `pack` with its options. A file referees those that it reads."""
        referee = self.referee
        if referee and referee.source is not None:
            named = set(re.findall(r"\w+", referee.source))
            deaf = pack.variant != self.variant and not named >= {"options", *pack.changed}
            referee = None if deaf else replace(referee, options=pack.options)
        elif pack.variant != self.variant:
            referee = None
        default = replace(pack, changed={}).options
        records = [r for r in self.records if default | (r.options or {}) == pack.options]
        return replace(self, referee=referee, records=records)

    @property
    def gaps(self) -> tuple[str, ...]:
        """What agreeing with it does not show."""
        if self.referee is None and not self.records:
            return (
                "that the model follows the rules: there is no referee, and there are no records.",
            )
        gaps = () if self.observations else ("the observations, which were not compared.",)
        if self.referee:
            return gaps
        written = all("scenario" in (record.model_extra or {}) for record in self.records)
        tests = "model-written scenarios" if written else "recorded games"
        return (f"play beyond the {len(self.records)} {tests}: there is no referee.", *gaps)


def find_truth(
    pack: Pack,
    *,
    referee: str | None = None,
    records: Path | None = None,
    observations: bool = True,
) -> Truth:
    """What a person named, or else the pack's own. Whatever cannot serve is an `InputError`."""
    judge = _fitting(referee, pack) if referee is not None else referee_of(pack)
    own = records is None and judge is None and pack.path and (pack.path / _OWN_RECORDS).is_file()
    if own and pack.path:
        records = pack.path / _OWN_RECORDS
    games = read_records(records) if records else []
    if own and pack.changed:
        games = list(Truth(records=games).for_variant(pack).records)
    if not observations and any(record.viewer is not None for record in games):
        raise InputError(f"{records} is closed-deck, which is tested by its observations alone.")
    for record in games:
        if record.options is None and pack.changed:
            raise InputError(f"{records}: record {record.id!r} is not of {pack.label}.")
        if len(record.returns) != (variant := variant_played(pack, record)).players:
            raise InputError(
                f"{records}: record {record.id!r} is of a game for {len(record.returns)} players,"
                f" and {variant.label} is for {variant.players}."
            )
    sources = [str(source) for source in (referee or (judge and judge.spec), records) if source]
    return Truth(judge, games, observations, sources, pack.variant)


def _fitting(spec: str, pack: Pack) -> Referee:
    referee = find_referee(spec)
    if referee.source is not None:
        referee = replace(referee, options=pack.options)
    try:
        with closing(referee.open()) as engine:
            players = len(engine.position([]).observations)
    except ModelError as error:
        raise InputError(f"{spec} does not work as a referee:\n{error}") from error
    if players != pack.players:
        raise InputError(
            f"{spec} is a game for {players}, and {pack.label} is for {pack.players}. Where a"
            " side has a choice, set it: GAME:players=N, or 'openspiel:NAME(players=N)'."
        )
    return referee
