"""Translate the model to a kernel, then ask for faster ones."""

from collections.abc import Sequence
from dataclasses import replace

from cwm.game.cache import digest
from cwm.game.pack import Pack
from cwm.llm.templates import render
from cwm.runtime.kernels import check_kernel, measure_speed, trust_kernel
from cwm.synthesis.asking.refine import Grade, Task, refine, shortfall
from cwm.synthesis.run import Run

CALLS = 5
CALLS_PER_FASTER_KERNEL = 3
SPEED_ROUNDS = 3
SPEED_SECONDS = 0.3
MIN_GAIN = 1.03  # below this, the difference is noise

Lines = Sequence[Sequence[str]]


def add_kernel(run: Run, pack: Pack, lines: Lines) -> tuple[Pack, str | None]:
    """`pack` with a trusted kernel, or with none and the reason. Its old kernel is the start."""
    task = _task(run, pack, lines)
    best = refine(run, task, start=pack.files.get("kernel.py"))
    if best and best.passes:
        return _trusted(pack, best.code), None
    without = pack.with_files({"kernel.py": None}).with_settings(kernel_checked=None)
    return without, shortfall(run, task, best)


def speed_up(run: Run, pack: Pack, lines: Lines) -> tuple[Pack, list[dict[str, object]]]:
    """`pack` with the fastest kernel that passes, and what each round gave."""
    rounds: list[dict[str, object]] = []
    [speed] = _speeds(run, pack)
    rounds.append({"round": 0, "simulations_per_second": speed, "kept": True})
    for number in range(1, run.options.faster + 1):
        task = replace(
            _task(run, pack, lines, speed=speed),
            identity=digest("faster", pack.kernel_digest, number),
            calls=CALLS_PER_FASTER_KERNEL,
            label=f"kernel.py (faster, round {number})",
        )
        best = refine(run, task)
        if not (best and best.passes):
            rounds.append({"round": number, "kept": False, "failure": shortfall(run, task, best)})
            continue
        rival = _trusted(pack, best.code)
        speed, rival_speed = _speeds(run, pack, rival)
        kept = rival_speed > speed * MIN_GAIN
        rounds.append(
            {"round": number, "simulations_per_second": rival_speed, "against": speed, "kept": kept}
        )
        verdict = "kept" if kept else "dropped"
        run.say(f"{task.label}: {rival_speed:,} simulations a second against {speed:,}, {verdict}")
        if kept:
            pack, speed = rival, rival_speed
    return pack, rounds


def _task(run: Run, pack: Pack, lines: Lines, *, speed: int | None = None) -> Task:
    def grade(code: str) -> Grade:
        report = check_kernel(
            pack.with_files({"kernel.py": code}),
            seed=run.seed("kernel"),
            steps=run.options.transitions,
            lines=lines,
        )
        return Grade(report.accuracy, [] if report.ok else [report.message or "The kernel fails."])

    prompt = render(
        "kernel",
        model=pack.model,
        kernel=None if speed is None else pack.files["kernel.py"],
        speed=speed,
        information=pack.information,
        players=pack.players,
        tier="compiled",
    )
    identity = digest("kernel", pack.model)
    return Task(
        kind="kernel", file="kernel.py", prompt=prompt, identity=identity, grade=grade, calls=CALLS
    )


def _trusted(pack: Pack, kernel: str) -> Pack:
    return trust_kernel(pack.with_files({"kernel.py": kernel}))


def _speeds(run: Run, *packs: Pack) -> list[int]:
    """Each kernel's best rate over rounds taken in turn, so that a busy moment decides nothing."""

    def measure() -> list[int]:
        rounds = [
            [measure_speed(pack, seconds=SPEED_SECONDS) for pack in packs]
            for _ in range(SPEED_ROUNDS if len(packs) > 1 else 1)
        ]
        return [round(max(rates)) for rates in zip(*rounds, strict=True)]

    speeds: list[int] = run.measured(digest([pack.kernel_digest for pack in packs]), measure)
    return speeds
