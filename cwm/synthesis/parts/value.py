"""`value.py`: several are written, and one is kept only if it wins at equal time."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.runtime.kernels import check_value
from cwm.synthesis.asking.refine import Grade, Task, headline, refine
from cwm.synthesis.parts.duel import duel
from cwm.synthesis.parts.recipe import Bench, PartSuite, Recipe
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.run import Run, concurrently

SCREENING_SHARE = 0.6  # of the time; the rest confirms the leader on fresh deals
STANDARD_ERRORS = 2.0  # by which the leader must win those
APPROACHES = (
    "the judgement of a strong player, with the handful of features that matter most, weighted"
    " with care.",
    "the cheapest estimate that is still informative, from one or two quantities, so that the"
    " search runs as many simulations as it can.",
    "calculation. Look at immediate wins, threats and forced sequences, or compute the odds of"
    " the ways in which the game can end from here.",
)


def _prompt(pack: Pack, number: int = 1) -> str:
    return render(
        "value",
        rules=pack.rules,
        model=pack.model,
        setup=Setup.of(pack.settings),
        kernel=pack.parts[Part.KERNEL] if pack.tier == "compiled" else None,
        hint=APPROACHES[(number - 1) % len(APPROACHES)],
        information=pack.information,
        players=pack.players,
        tier=pack.tier,
    )


def _check(bench: Bench, pack: Pack) -> Grade:
    fault = check_value(pack, lines=bench.lines)
    return Grade(0.0, [fault]) if fault else Grade(1.0)


VALUE = Recipe(
    part=Part.VALUE, prompt=_prompt, check=_check, basis=lambda pack: pack.kernel_digest, calls=2
)


def choose_value(
    bench: Bench, pack: Pack, count: int, inherited: str | None = None
) -> tuple[str | None, dict[str, Any]]:
    """The one of `count` value functions that earned its place, if any, and the record of that.

    One that is `inherited` from other code enters last, and costs no call if it passes.
    """
    run = bench.run
    # A network would play in place of both sides.
    pack = pack.without(Part.VALUE, Part.FEATURES, Part.BOARD)
    starts = [None] * count + ([inherited] if inherited else [])
    jobs = [
        partial(refine, run, _task(bench, pack, number), start=start)
        for number, start in enumerate(starts, start=1)
    ]
    entries: list[dict[str, Any]] = []
    entrants: dict[int, Pack] = {}
    for number, attempt in enumerate(concurrently(*jobs), start=1):
        entries.append({"candidate": number})
        if attempt.code:
            entrants[number] = VALUE.with_code(pack, attempt.code)
        else:
            entries[-1]["failure"] = attempt.shortfall

    seconds = run.choices.value_seconds
    for number, entrant in entrants.items():
        share = seconds * SCREENING_SHARE / len(entrants)
        entries[number - 1] |= _against_rollouts(run, entrant, number, "screening", share)
    outcome: dict[str, Any] = {"tier": pack.tier, "candidates": entries, "chosen": None}
    leader = max(entries, key=lambda entry: entry.get("advantage", 0.0))
    if leader.get("advantage", 0.0) <= 0:
        return None, outcome
    number = leader["candidate"]
    share = seconds * (1 - SCREENING_SHARE)
    result = _against_rollouts(run, entrants[number], number, "confirmation", share)
    outcome["confirmation"] = {"candidate": number, **result}
    if "failure" in result or result["advantage"] <= STANDARD_ERRORS * result["standard_error"]:
        return None, outcome
    return entrants[number].parts[Part.VALUE], outcome | {"chosen": number}


def troubles(*matches: dict[str, Any]) -> str:
    """What went wrong in these matches, to follow their result. Empty if nothing did."""
    notes = sum((Counter(match.get("notes")) for match in matches), Counter[str]())
    found = [f"{note.rstrip('.')} ({moves:,} moves)" for note, moves in notes.most_common(3)]
    if fallbacks := sum(match.get("fallbacks", 0) for match in matches):
        found.insert(0, f"{fallbacks:,} moves were fallbacks, made without a search")
    return "".join(f"; {text}" for text in found)


def _task(bench: Bench, pack: Pack, number: int) -> Task[PartSuite]:
    label = f"value.py (candidate {number})"
    return replace(VALUE.task(bench, pack, number), label=label, prompt=_prompt(pack, number))


def _against_rollouts(
    run: Run, pack: Pack, number: int, stage: str, seconds: float
) -> dict[str, Any]:
    label = f"value.py (candidate {number})"

    def play() -> dict[str, Any]:
        try:
            with run.step(f"{label}: {stage} match against random rollouts"):
                return duel(pack, seed=run.seed("value", stage), seconds=seconds)
        except ModelError as error:
            return {"failure": str(error)}

    code = {name: text for name, text in pack.files.items() if name.endswith(".py")}
    key = digest(stage, code, run.choices.seed, *Setup.of(pack.settings).key)
    result: dict[str, Any] = run.measured(key, play)
    if "failure" in result:
        run.say(f"{label}: {headline(result['failure'])}")
    else:
        run.say(
            f"{label}: {result['advantage']:+.3f} ± {result['standard_error']:.3f} a game over"
            f" {result['games']} games{troubles(result)}"
        )
    return result
