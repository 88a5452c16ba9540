"""Tests that come from the rules alone: some actions, and what must hold after them."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.code import Options
from cwm.game.contract import CHANCE, TERMINAL, Engine, Position
from cwm.game.engine import IllegalActionError
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import returns_of
from cwm.game.records import Record, Step
from cwm.game.settings import spell
from cwm.llm.templates import render
from cwm.synthesis.asking.answers import NoAnswer, ask_for
from cwm.synthesis.rules.account import words
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run
from cwm.validation.wording import after

MAX_SCENARIOS = 60
ACTIONS_NAMED = 12  # of those on which two sides differ
_MOVERS: dict[int, Literal["chance", "over"]] = {CHANCE: "chance", TERMINAL: "over"}


def _fraction(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,18} ?/ ?[1-9]\d{0,17}", value):
        return float(Fraction(value.replace(" ", "")))
    return value


Number = Annotated[float, BeforeValidator(_fraction)]


class Claim(BaseModel):
    """Facts about one position. Only those that are given count."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, extra="forbid")

    to_move: int | Literal["chance", "over"] | None = None
    all_legal: list[str] | None = None
    legal: list[str] = []
    illegal: list[str] = []
    odds: dict[str, Number] = {}
    returns: list[Number] | None = None  # the rewards so far, added up

    @classmethod
    def of(cls, positions: Sequence[Position]) -> Self:
        """Everything about the last of `positions`."""
        now = positions[-1]
        return cls(
            to_move=_MOVERS.get(now.player, now.player),
            all_legal=now.legal_actions,
            odds=now.chance_probabilities or {},
            returns=returns_of(positions),
        )

    def objection(self, other: "Claim") -> "Claim | None":
        """What this complete claim says on the points where `other` departs from it."""
        mine = set(self.all_legal or ())
        allowed = {*other.legal, *(other.all_legal or ())}
        barred = set(other.illegal) if other.all_legal is None else mine - allowed
        odds = {
            outcome: self.odds.get(outcome, 0.0)
            for outcome, chance in other.odds.items()
            if outcome in mine and not _close([chance], [self.odds.get(outcome, 0.0)])
        }
        found = Claim(
            to_move=None if other.to_move in (None, self.to_move) else self.to_move,
            legal=sorted(mine & barred)[:ACTIONS_NAMED],
            illegal=sorted(allowed - mine)[:ACTIONS_NAMED],
            odds=dict(list(odds.items())[:ACTIONS_NAMED]),
            returns=None
            if other.returns is None or _close(other.returns, self.returns)
            else self.returns,
        )
        if found == Claim():
            return None
        return Claim(to_move="over", returns=self.returns) if self.to_move == "over" else found

    def __str__(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True), ensure_ascii=False)


class Scenario(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    rule: str = ""  # quoted from the rules
    why: str = ""
    actions: list[str] = Field(max_length=MAX_GAME_LENGTH)
    expect: Claim
    question: str | None = None  # if the rules leave the case open; `why` is then the reading
    options: Options = {}  # that differ from their defaults
    covers: list[str] = []  # the rules of the reading that it tests

    def still_applies(self, rules: str) -> bool:
        """Whether it rests on words that the rules still have."""
        parts = [words(part) for part in re.split(r"\.\.\.|…", self.rule)]
        return not self.question and any(parts) and all(part in words(rules) for part in parts)


class Dispute(BaseModel):
    """Two accounts of the position after `actions`."""

    actions: list[str]
    ours: Claim  # the model's
    theirs: Claim  # a scenario's, or the second model's
    scenario: Scenario | None = None
    options: Options = {}


class _Answer(BaseModel):
    scenarios: list[Any] = Field(min_length=1)


def write_scenarios(run: Run, blueprint: Blueprint) -> list[Scenario] | NoAnswer:
    """Scenarios from a call that sees the rules and no code. Malformed ones are left out."""
    run.say("scenarios: asking for tests from the rules")
    rules, setup = blueprint.rules, blueprint.setup
    listed = [rule.rule for rule in blueprint.reading.rules] if blueprint.reading else []
    prompt = render("scenarios", rules=rules, setup=setup, listed=listed)
    answer = ask_for(run, _Answer, "scenarios", prompt, digest({"rules": rules}, *setup.key))
    if isinstance(answer, NoAnswer):
        return answer
    scenarios = []
    for item in answer.scenarios[:MAX_SCENARIOS]:
        with suppress(ValidationError, InputError):
            test = Scenario.model_validate(_tidied(item))
            covers = [rule for number, rule in enumerate(listed, 1) if str(number) in test.covers]
            changes = {"covers": covers, "options": setup.changed(test.options)}
            scenarios.append(test.model_copy(update=changes))
    if lost := len(answer.scenarios) - len(scenarios):
        run.say(f"scenarios: {lost} of {len(answer.scenarios)} are malformed or too many")
    return scenarios


def _tidied(item: Any) -> Any:
    """Without its nulls, and with a lone rule's number in a list."""
    if not isinstance(item, dict):
        return item
    given = {key: value for key, value in item.items() if value is not None}
    covers = given.get("covers", [])
    return given | {"covers": covers if isinstance(covers, list) else [covers]}


def place(actions: Sequence[str], options: Options) -> str:
    """Where in which game something happens, to begin a sentence."""
    chosen = ", ".join(f"{name}={spell(value)}" for name, value in options.items())
    return after(actions) + (f", with {chosen}," if chosen else "")


def contradiction(model: Engine, scenario: Scenario) -> Dispute | None:
    """Where `model` first departs from `scenario`."""
    actions, claim = scenario.actions, scenario.expect
    try:
        model.position(actions)
    except IllegalActionError as error:
        actions, claim = actions[: error.index], Claim(legal=[error.action])
    ours = Claim.of(model.positions(actions)).objection(claim)
    if ours is None:
        return None
    options = scenario.options
    return Dispute(actions=actions, ours=ours, theirs=claim, scenario=scenario, options=options)


def as_record(model: Engine, scenario: Scenario, pack: Pack, number: int) -> Record:
    """A scenario that `model` passes, as a record, so that `cwm check` runs it too."""
    positions = model.positions(scenario.actions)
    steps = [Step(action=action) for action in scenario.actions]
    if not (now := positions[-1]).terminal:
        odds, legal = now.chance_probabilities, now.legal_actions
        steps.append(
            Step(action=legal[0], player=now.player, legal_actions=legal, chance_probabilities=odds)
        )
    return Record(
        format=1,
        id=f"scenario-{number}",
        game=pack.name,
        options=pack.options | scenario.options if scenario.options else None,
        returns=returns_of(positions),
        steps=steps,
        unfinished=None if now.terminal else True,
    ).model_copy(update={"scenario": scenario.model_dump(exclude_defaults=True)})


def scenario_in(record: Record) -> Scenario | None:
    try:
        return Scenario.model_validate((record.model_extra or {}).get("scenario"))
    except ValidationError:
        return None


def _close(first: Sequence[float], second: Sequence[float] | None) -> bool:
    """Loosely, since an LLM writes a third as 0.3333."""
    return len(first) == len(second or ()) and all(
        math.isclose(a, b, abs_tol=1e-4) for a, b in zip(first, second or (), strict=True)
    )
