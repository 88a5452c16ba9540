"""`board.py`: what a seat sees in a browser, and where it clicks."""

from collections.abc import Sequence
from dataclasses import replace

from cwm.game.cache import digest
from cwm.game.code import ALLOWED_IMPORTS, Part
from cwm.game.pack import Pack
from cwm.game.scene import Scene
from cwm.llm.client import (
    BudgetError,
    Message,
    NoCodeError,
    Picture,
    PicturesRefusedError,
    UnfinishedReplyError,
    sees_pictures,
)
from cwm.llm.templates import render
from cwm.report.drawing.picture import png
from cwm.synthesis.asking.refine import Grade, code_in, headline
from cwm.synthesis.parts.recipe import Bench, Made, Recipe, write_part
from cwm.synthesis.rules.setup import Setup
from cwm.synthesis.run import Run
from cwm.validation.board.check import BoardReport, check_board
from cwm.validation.board.sights import Sight, sights_of
from cwm.validation.wording import show

LOOK = "look"  # the kind of the call that shows pictures
OUTDATED = (
    "The model has changed since this file was written. Bring every number, name and text that"
    " the board shows in line with it."
)
EARLIER_RUN = "an earlier release began this run. `cwm extend` adds one"
_MOVES_SHOWN = 8


def begun_with_boards(run: Run) -> bool:
    """False if a release without boards began the run. It must be asked before the first call."""
    return bool(run.measured("boards", lambda: not run.transcript.prompts("*")))


def write_board(bench: Bench, pack: Pack, old: Pack | None) -> Made:
    """A new pack's board, or the `old` pack's, which follows its model. Then it stays if it can."""
    if old is None:
        wanted = begun_with_boards(bench.run)
        return write_part(bench, BOARD, pack) if wanted else Made(BOARD, None, EARLIER_RUN)
    pack = pack.with_part(Part.BOARD, old.parts[Part.BOARD])
    made = write_part(bench, BOARD, pack, [OUTDATED] * (pack.model != old.model))
    return made if made.code else write_part(bench, replace(BOARD, calls=0), pack)


def _prompt(pack: Pack) -> str:
    sights = [sight for sight in sights_of(pack, 0, (), 40) if sight.legal]
    return render(
        "board",
        rules=pack.rules,
        model=pack.model,
        setup=Setup.of(pack.settings),
        players=pack.players,
        imports=sorted(ALLOWED_IMPORTS),
        examples=[
            f"scene({show(s.observation, 3000)}, {s.seat}, {show(s.legal, 600)})"
            for s in sights[len(sights) // 2 :][:1]
        ],
    )


def _report(bench: Bench, pack: Pack, *, brief: bool = False) -> BoardReport:
    return check_board(pack, seed=bench.run.seed("board"), lines=bench.lines, brief=brief)


def _check(bench: Bench, pack: Pack) -> Grade:
    report = _report(bench, pack)
    return Grade(len(report.drawn) / report.tried, [fault.message for fault in report.failures])


def _improved(bench: Bench, pack: Pack) -> str:
    """Show the LLM its board once. The new version must pass, and be no worse by any measure."""
    run, first = bench.run, pack.parts[Part.BOARD]
    if not sees_pictures(run.transcript.llm):
        return first
    with run.step("board.py: drawing pictures"):
        before = _report(bench, pack, brief=True)
        if not before.drawn:
            return first
        shown = _worth_seeing(before.drawn)
        pictures = [
            Picture(f"board-{n}.png", png(s), "image/png") for n, (_, s) in enumerate(shown)
        ]
    task = BOARD.task(bench, pack)
    notes = [(picture.name, _note(*pair)) for picture, pair in zip(pictures, shown, strict=True)]
    prompt = Message(
        "user", f"{task.prompt}\n{render(LOOK, code=first, notes=notes)}", (*pictures,)
    )
    run.say("board.py: asking for improvements, with pictures")
    try:
        second = code_in(
            run.transcript.ask(LOOK, [prompt], key=digest(task.identity, first)), first
        )
    except NoCodeError:
        run.say("board.py: the reply holds no second version")
        return first
    except (BudgetError, PicturesRefusedError, UnfinishedReplyError) as error:
        run.say(f"board.py: the first version stays. {error}")
        return first
    if second == first:
        return first
    with run.step("board.py: testing the second version"):
        after = _report(bench, pack.with_part(Part.BOARD, second), brief=True)
        faults = [fault.message for fault in after.failures]
        faults = faults or task.suite.grade(second)[0].failures
        fault = headline(faults[0]) if faults else after.quality.loss_from(before.quality)
    run.say(f"board.py: the first version stays: {fault}" if fault else "board.py: improved")
    return first if fault else second


def _worth_seeing(drawn: Sequence[tuple[Sight, Scene]]) -> list[tuple[Sight, Scene]]:
    """A first turn, a middle one, the tallest scene and the last."""
    turns = [pair for pair in drawn if pair[0].legal] or list(drawn)
    tallest = max(reversed(turns), key=lambda pair: (pair[1].height, len(pair[1].items)))
    chosen = [turns[0], turns[len(turns) // 2], tallest, drawn[-1]]
    return list({id(pair[0]): pair for pair in chosen}.values())


def _note(sight: Sight, scene: Scene) -> str:
    actions = sight.legal[:: max(1, len(sight.legal) // _MOVES_SHOWN)]
    clicks = show({action: scene.clicks[action] for action in actions})
    return (
        f"seat: {sight.seat}\nobservation: {show(sight.observation, 3000)}\nsome clicks: {clicks}"
    )


BOARD = Recipe(
    part=Part.BOARD,
    prompt=_prompt,
    check=_check,
    basis=lambda pack: pack.model,
    calls=4,
    improve=_improved,
)
