"""The games that a model is learnt from: a referee's, recorded ones, or both."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from cwm.errors import InputError, ModelError
from cwm.game.cache import digest
from cwm.game.contract import Engine
from cwm.game.engine import IllegalActionError
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.referees.source import Referee
from cwm.synthesis.choices import Choices
from cwm.validation.contract.shape import measure_shape
from cwm.validation.games import SearchError, sample_games

MIN_RECORDS_TO_HOLD_OUT = 8
HELD_OUT_SHARE = 4  # one record in this many
TEST_SHARE = 4  # a referee's first test games have the final test's transitions over this


@dataclass(frozen=True, kw_only=True)
class Evidence:
    referee: Referee | None
    games: list[Record]  # may reach a prompt; in a closed deck, each holds one view
    held_out: list[Record]  # without a referee, the only fresh games there are
    settings: dict[str, Any]  # what the evidence tells of game.toml
    identity: str  # a digest of where the games came from
    closed_deck: bool
    observations: bool  # the evidence says what an observation looks like


def gather(
    name: str,
    referee: Referee | None,
    records: Sequence[Record],
    choices: Choices,
    *,
    hold_out: bool = True,
) -> Evidence:
    """Prepare the evidence, and refuse what is unusable before any call is paid for."""
    closed_deck = choices.closed_deck or any(record.viewer is not None for record in records)
    settings: dict[str, Any] = {"name": name}
    games, held_out = list(records), []
    if referee:
        games, facts = _consult(referee, name, games, choices)
        settings |= facts
    elif hold_out and len(games) >= MIN_RECORDS_TO_HOLD_OUT:
        split = len(games) - len(games) // HELD_OUT_SHARE
        games, held_out = games[:split], games[split:]
    counts = sorted({len(game.returns) for game in (*games, *held_out)})
    if len(counts) != 1 or counts[0] < 1:
        raise InputError(f"The records must be of one game, but have returns for {counts} players.")
    settings["players"] = counts[0]

    seen = [item for game in games for step in game.steps for item in step.observations or ()]
    # For a game that we have no notation for, OpenSpiel's own text is all that it offers.
    foreign = bool(referee and not referee.source and all(o.keys() == {"text"} for o in seen if o))
    if foreign:
        games = list(map(without_observations, games))
    if closed_deck:
        if foreign or settings.setdefault("information", "imperfect") == "perfect":
            reason = "has no observations to learn from" if foreign else "hides nothing"
            raise InputError(f"A closed deck needs players' views, but this referee {reason}.")
        games, held_out = one_view_each(games), one_view_each(held_out)
    if referee and not foreign:
        settings["referee"] = referee.spec
    return Evidence(
        referee=referee,
        games=games,
        held_out=held_out,
        settings=settings,
        identity=digest(
            referee and [referee.spec, referee.source],
            [record.to_line() for record in records],
            closed_deck,
            choices.seed,
        ),
        closed_deck=closed_deck,
        observations=any(seen) and not foreign,
    )


@contextmanager
def consulting(referee: Referee) -> Iterator[Engine]:
    """The referee's engine. Its faults are the user's to mend, and must not reach a prompt."""
    try:
        with closing(referee.open()) as engine:
            yield engine
    except SearchError:
        raise  # of the model that played in it
    except ModelError as error:
        raise InputError(f"The referee does not work: {error}") from error


def one_view_each(games: Sequence[Record]) -> list[Record]:
    """Each game as one player saw it, the seats taking turns."""
    return [
        game if game.viewer is not None else game.closed(number % len(game.returns))
        for number, game in enumerate(games)
    ]


def without_observations(game: Record) -> Record:
    steps = [step.model_copy(update={"observations": None}) for step in game.steps]
    return game.model_copy(update={"steps": steps, "final_observations": None})


def _consult(
    referee: Referee, name: str, records: list[Record], choices: Choices
) -> tuple[list[Record], dict[str, Any]]:
    """The referee's account of `records`, games of its own, and what it tells of the game."""
    seed = derive_seed(choices.seed, "samples")
    facts = referee.facts()
    with consulting(referee) as engine:
        games = sample_games(engine, name, seed=seed, transitions=choices.transitions // TEST_SHARE)
        if referee.source is not None:
            shape = measure_shape(referee.code, seed=seed)
            facts["information"] = shape.information
        for record in records:
            if record.viewer is not None:
                games.append(record)
                continue
            try:
                positions = engine.positions(record.actions)
            except IllegalActionError as error:
                raise InputError(f"The referee rejects record {record.id!r}: {error}.") from error
            games.append(Record.of(record.id, name, record.actions, positions))
    return games, facts
