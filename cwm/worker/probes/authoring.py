"""Look at a model that is being written: what it declares, draws and leaves in doubt."""

import ast
import re

from cwm.errors import ModelError
from cwm.game.contract import State
from cwm.game.position import describe
from cwm.worker.calls.authoring import (
    Declarations,
    Declare,
    Doubt,
    FindDoubts,
    FirstRuns,
    RenderAll,
)
from cwm.worker.loader import explain, module
from cwm.worker.probes.trace import watching
from cwm.worker.serve import answers

MAX_BOARD_WIDTH = 120
_DOUBT = re.compile(r"^[ \t]*# Unclear:(.*\n(?:[ \t]*#(?! Unclear:).*\n)*)", re.MULTILINE)


@answers
def declare(call: Declare) -> Declarations:
    model = module("model")
    information = getattr(model, "INFORMATION", None)
    read: set[str] = set()
    for node in ast.walk(ast.parse(call.source)):
        match node:
            case ast.ImportFrom(module="options", names=names):
                read |= {alias.name for alias in names}
            case ast.Attribute(value=ast.Name("options"), attr=name):
                read.add(name)
    return Declarations(
        players=len(describe(model, model.get_initial_state()).observations),
        information=information if isinstance(information, str) else None,
        options_read=sorted(read),
    )


@answers
def find_doubts(call: FindDoubts) -> list[Doubt]:
    statements = sorted(
        (node for node in ast.walk(ast.parse(call.source)) if isinstance(node, ast.stmt)),
        key=lambda node: node.lineno,
    )
    doubts = []
    for match in _DOUBT.finditer(call.source):
        text = " ".join(re.sub(r"\n[ \t]*#", " ", match[1]).split())
        question, _, reading = (part.strip() for part in text.partition("Reading:"))
        last = call.source.count("\n", 0, match.end())
        node = next((node for node in statements if node.lineno > last), None)
        line = node.body[0].lineno if isinstance(node, ast.If) else node.lineno if node else 0
        doubts.append(Doubt(question, reading, line))
    return doubts


@answers
def render_all(call: RenderAll) -> None:
    model = module("model")
    if not callable(getattr(model, "render", None)):
        raise ModelError("model.py must define render(observation).")
    for state in _states(call.line):
        for observation in model.get_observations(state):
            try:
                board = model.render(observation)
            except Exception as error:
                raise ModelError(f"render({observation}) fails:\n{explain(error)}") from error
            if not isinstance(board, str) or not board.strip():
                raise ModelError(f"render({observation}) must return text, not {board!r}.")
            if "\x1b" in board or max(map(len, board.splitlines())) > MAX_BOARD_WIDTH:
                raise ModelError(f"render must fit 80 columns, without escape codes:\n{board}")


@answers
def first_runs(call: FirstRuns) -> list[int | None]:
    model = module("model")
    first: dict[int, int] = {}
    played = 0

    def note(number: int) -> None:
        first[number] = played

    with watching(call.numbers, note) as waiting:
        state = model.get_initial_state()
        describe(model, state)
        for action in call.line:
            if not waiting:
                break
            played += 1
            state = model.apply_action(state, action)
            describe(model, state)
    return [first.get(number) for number in call.numbers]


def _states(line: list[str]) -> list[State]:
    model = module("model")
    states = [model.get_initial_state()]
    for action in line:
        states.append(model.apply_action(states[-1], action))
    return states
