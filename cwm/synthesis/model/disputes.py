"""Find where two independent models differ, and have an LLM settle it from the rules."""

import json
import random
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.contract import Engine, Position
from cwm.game.engine import IllegalActionError
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.synthesis.asking.answers import NoAnswer, ask_for
from cwm.synthesis.model.scenarios import Claim, Dispute, Scenario
from cwm.synthesis.model.variant_models import VariantModels
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.run import Run, concurrently
from cwm.validation.transitions.difference import find_difference
from cwm.validation.wording import show

MAX_DIFFERENCES = 4  # between the models, in one round
MAX_DISPUTES = 12  # in one call


class _Verdict(BaseModel):
    dispute: int
    right: Literal["A", "B", "neither"]
    expect: Claim | None = None  # if neither is right
    rule: str | None = None
    why: str = ""
    question: str | None = None


class _Answer(BaseModel):
    verdicts: list[_Verdict]


def differences(
    ours: Engine, theirs: Engine, lines: Sequence[list[str]], *, seed: int, pack: Pack
) -> list[Dispute]:
    """One short example of each kind of difference in play. Observations are each model's own."""
    kinds: dict[Hashable, Dispute] = {}
    found = [dispute for line in lines if (dispute := _first_along(ours, theirs, line))]
    for dispute in sorted(found, key=lambda dispute: len(dispute.actions)):
        kinds.setdefault(_kind(dispute), dispute)
    starts = [[dispute.actions] for dispute in list(kinds.values())[:MAX_DIFFERENCES]]
    turn_cap = pack.settings.turn_cap
    for start in starts or [[]] * (not pack.changed):
        failure = find_difference(
            ours, theirs, seed=seed, lines=start, observations=False, turn_cap=turn_cap
        )
        if failure and (shrunk := _first_along(ours, theirs, failure.actions)):
            kinds[_kind(shrunk)] = shrunk
    chosen = list(kinds.values())[:MAX_DIFFERENCES]
    return [dispute.model_copy(update={"options": dict(pack.changed)}) for dispute in chosen]


def settle(
    run: Run,
    blueprint: Blueprint,
    models: VariantModels,
    disputes: Sequence[Dispute],
    questions: Sequence[str],
) -> list[tuple[Dispute, Scenario]]:
    """The test that each verdict gives. The judge is not told whose claim is whose."""
    disputes = disputes[:MAX_DISPUTES]
    rng = random.Random(run.seed("sides"))
    sides = [rng.sample([dispute.ours, dispute.theirs], 2) for dispute in disputes]
    cases = [
        {
            "actions": json.dumps(dispute.actions, ensure_ascii=False),
            "before": _before(models.of(dispute.options), dispute.actions),
            "claims": list(map(str, claims)),
        }
        | ({"options": json.dumps(dispute.options)} if dispute.options else {})
        for dispute, claims in zip(disputes, sides, strict=True)
    ]
    run.say(f"verdict: asking the rules about {len(cases)} dispute{'s' * (len(cases) > 1)}")
    facts = {"rules": blueprint.rules, "cases": cases, "questions": questions}
    prompt = render("verdict", setup=blueprint.setup, **facts)
    answer = ask_for(run, _Answer, "verdict", prompt, digest(facts, *blueprint.setup.key))
    if isinstance(answer, NoAnswer):
        return []
    verdicts = {verdict.dispute: verdict for verdict in answer.verdicts}
    settled = []
    for number, (dispute, (first, second)) in enumerate(zip(disputes, sides, strict=True), start=1):
        if verdict := verdicts.get(number):
            claim = {"A": first, "B": second}.get(verdict.right, verdict.expect or Claim())
            test = Scenario(
                rule=verdict.rule or "",
                why=verdict.why,
                actions=dispute.actions,
                expect=claim,
                question=verdict.question or None,
                options=dispute.options,
            )
            settled.append((dispute, test))
    return settled


def _first_along(ours: Engine, theirs: Engine, line: list[str]) -> Dispute | None:
    def as_far_as_theirs_goes() -> list[Position]:
        try:
            return theirs.positions(line)
        except IllegalActionError as error:
            return theirs.positions(line[: error.index])

    others, positions = concurrently(as_far_as_theirs_goes, lambda: ours.positions(line))
    for count, (position, other) in enumerate(zip(positions, others, strict=False)):
        if replace(other, observations=position.observations) == position:
            continue
        actions = line[:count]
        mine, yours = Claim.of(ours.positions(actions)), Claim.of(theirs.positions(actions))
        if (first := mine.objection(yours)) and (second := yours.objection(mine)):
            return Dispute(actions=actions, ours=first, theirs=second)
    return None


def _kind(dispute: Dispute) -> Hashable:
    """The same for disputes that differ only in squares, cards and numbers."""
    claims = (dispute.ours, dispute.theirs)
    named = {re.sub(r"\w*\d\w*|\b\w{1,2}\b", "#", a) for claim in claims for a in claim.legal}
    return str(
        [sorted(named), *(list(claim.model_dump(exclude_defaults=True)) for claim in claims)]
    )


def _before(model: Engine, actions: list[str]) -> str:
    """What the players saw before the last action, to spare the judge a long replay."""
    try:
        observations = model.position(actions[:-1]).observations
    except ModelError:
        return ""
    alike = all(item == observations[0] for item in observations)
    return show(observations[:1] if alike else observations, 3000) if actions else ""
