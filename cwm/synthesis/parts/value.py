"""Have the LLM write several value functions, and keep one only if it wins at equal time."""

from dataclasses import replace
from functools import partial
from typing import Any

from cwm.errors import ModelError
from cwm.game.cache import digest
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.runtime.kernels import check_value
from cwm.synthesis.asking.refine import Grade, Task, refine, shortfall
from cwm.synthesis.parts.duel import duel
from cwm.synthesis.run import Run, concurrently

CALLS = 2  # for each candidate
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


def add_value(run: Run, pack: Pack, inherited: str | None = None) -> tuple[Pack, dict[str, Any]]:
    """`pack` with the value function that earned its place, if any, and the tournament's record.

    One that is `inherited` from before a repair enters last, and costs no call.
    """
    tasks = [_task(run, pack, number) for number in range(1, run.options.values + 1)]
    written = concurrently(*(partial(refine, run, task) for task in tasks))
    if inherited:
        tasks.append(replace(_task(run, pack, len(tasks) + 1), calls=0))
        written.append(refine(run, tasks[-1], start=inherited))
    entries: list[dict[str, Any]] = []
    entrants: dict[int, Pack] = {}
    for number, (task, best) in enumerate(zip(tasks, written, strict=True), start=1):
        entries.append({"candidate": number})
        if best and best.passes:
            entrants[number] = pack.with_files({"value.py": best.code})
        else:
            entries[-1]["failure"] = shortfall(run, task, best)

    seconds = run.options.value_seconds
    for number, entrant in entrants.items():
        share = seconds * SCREENING_SHARE / len(entrants)
        entries[number - 1] |= _against_rollouts(run, entrant, number, "screening", share)
    outcome: dict[str, Any] = {"tier": pack.tier, "candidates": entries, "chosen": None}
    leader = max(entries, key=lambda entry: entry.get("advantage", 0.0))
    if leader.get("advantage", 0.0) <= 0:
        return pack, outcome
    number = leader["candidate"]
    share = seconds * (1 - SCREENING_SHARE)
    result = _against_rollouts(run, entrants[number], number, "confirmation", share)
    outcome["confirmation"] = {"candidate": number, **result}
    if "failure" in result or result["advantage"] <= STANDARD_ERRORS * result["standard_error"]:
        return pack, outcome
    return entrants[number], outcome | {"chosen": number}


def _task(run: Run, pack: Pack, number: int) -> Task:
    def grade(code: str) -> Grade:
        fault = check_value(pack.with_files({"value.py": code}))
        return Grade(0.0, [fault]) if fault else Grade(1.0)

    prompt = render(
        "value",
        rules=pack.rules,
        model=pack.model,
        kernel=pack.files["kernel.py"] if pack.tier == "compiled" else None,
        hint=APPROACHES[(number - 1) % len(APPROACHES)],
        information=pack.information,
        players=pack.players,
        tier=pack.tier,
    )
    return Task(
        kind="value",
        file="value.py",
        prompt=prompt,
        identity=digest("value", pack.kernel_digest, number),
        grade=grade,
        calls=CALLS,
        label=f"value.py (candidate {number})",
    )


def _against_rollouts(
    run: Run, pack: Pack, number: int, stage: str, seconds: float
) -> dict[str, Any]:
    def play() -> dict[str, Any]:
        run.say(f"value.py (candidate {number}): {stage} match against random rollouts")
        try:
            return duel(pack, seed=run.seed("value", stage), seconds=seconds)
        except ModelError as error:
            return {"failure": str(error)}

    code = {name: text for name, text in pack.files.items() if name.endswith(".py")}
    result: dict[str, Any] = run.measured(digest(stage, code, run.options.seed), play)
    if "failure" not in result:
        run.say(
            f"value.py (candidate {number}): {result['advantage']:+.3f}"
            f" ± {result['standard_error']:.3f} a game over {result['games']} games"
        )
    return result
