"""`kernel.py`: the model over one flat array, and then faster versions of it."""

from dataclasses import replace

from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.runtime.kernels import check_kernel, measure_speed, trust_kernel
from cwm.synthesis.asking.refine import Grade, headline, refine
from cwm.synthesis.parts.recipe import Bench, PartSuite, Recipe
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.run import Run

CALLS_PER_FASTER_KERNEL = 3
VARIANT_SHARE = 4  # a variant is played for the default game's steps over this
SPEED_ROUNDS = 3
SPEED_SECONDS = 0.3
MIN_GAIN = 1.03  # below this, the difference is noise


def _prompt(pack: Pack, speed: int | None = None) -> str:
    """With a `speed`, the pack's kernel is the one to beat."""
    return render(
        "kernel",
        model=pack.model,
        setup=Setup.of(pack.settings),
        kernel=None if speed is None else pack.parts[Part.KERNEL],
        speed=speed,
        information=pack.information,
        players=pack.players,
        tier="compiled",
    )


def _check(bench: Bench, pack: Pack) -> Grade:
    run = bench.run
    steps = run.choices.transitions // (VARIANT_SHARE if pack.changed else 1)
    steps = max(steps - sum(map(len, bench.lines)), steps // VARIANT_SHARE)  # test games count too
    report = check_kernel(pack, seed=run.seed("kernel"), steps=steps, lines=bench.lines)
    return Grade(report.accuracy, [] if report.ok else [report.message or "The kernel fails."])


KERNEL = Recipe(
    part=Part.KERNEL,
    prompt=_prompt,
    check=_check,
    basis=lambda pack: pack.model,
    calls=5,
    install=trust_kernel,
)


def speed_up(bench: Bench, pack: Pack) -> tuple[Pack, list[dict[str, object]]]:
    """`pack` with the fastest kernel that passes, and what each round gave."""
    run = bench.run
    [speed] = _speeds(run, pack)
    rounds: list[dict[str, object]] = [{"round": 0, "simulations_per_second": speed, "kept": True}]
    for number in range(1, run.choices.faster + 1):
        suite = PartSuite(KERNEL, bench, pack, default_only=True)
        task = replace(
            KERNEL.task(bench, pack),
            label=f"kernel.py (faster, round {number})",
            prompt=_prompt(pack, speed),
            identity=digest("faster", pack.kernel_digest, number, *bench.occasion(Part.KERNEL)),
            calls=CALLS_PER_FASTER_KERNEL,
            suite=suite,
        )
        attempt = refine(run, task)
        if attempt.code is None:
            rounds.append({"round": number, "kept": False, "failure": attempt.shortfall})
            continue
        rival = KERNEL.with_code(pack, attempt.code)
        speed, rival_speed = _speeds(run, pack, rival)
        kept = rival_speed > speed * MIN_GAIN
        failures = []
        if kept and pack.options:
            with run.step(f"{task.label}: testing the variants"):
                failures = suite.on_variants(attempt.code).failures
        if failures:
            run.say(f"{task.label}: dropped. {headline(failures[0])}")
            rounds.append({"round": number, "kept": False, "failure": failures[0]})
            continue
        rounds.append(
            {"round": number, "simulations_per_second": rival_speed, "against": speed, "kept": kept}
        )
        verdict = "kept" if kept else "dropped"
        run.say(f"{task.label}: {rival_speed:,} simulations a second against {speed:,}, {verdict}")
        if kept:
            pack, speed = rival, rival_speed
    return pack, rounds


def _speeds(run: Run, *packs: Pack) -> list[int]:
    """Each kernel's best rate over rounds taken in turn, so that a busy moment decides nothing."""

    def measure() -> list[int]:
        rounds = [
            [measure_speed(pack, seconds=SPEED_SECONDS) for pack in packs]
            for _ in range(SPEED_ROUNDS if len(packs) > 1 else 1)
        ]
        return [round(max(rates)) for rates in zip(*rounds, strict=True)]

    with run.step("kernel.py: timing the search"):
        speeds: list[int] = run.measured(digest([pack.kernel_digest for pack in packs]), measure)
    return speeds
