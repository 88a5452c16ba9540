"""The lines of a model that no test game ran."""

import ast
from collections.abc import Container, Iterable, Sequence

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.runtime.program import Program
from cwm.worker.calls.probes import LinesRun

_ACTIONS_A_CALL = 300  # tracing is slow, and each call must end within its timeout
# These compile to nothing, or guard against what legal play never does.
_IGNORED = (ast.Global, ast.Nonlocal, ast.Pass, ast.Raise)


def unrun_lines(
    pack: Pack, lines: Iterable[Sequence[str]], among: Container[int] | None = None
) -> list[tuple[int, str]]:
    """The number and text of each statement of model.py that these move lists do not reach.

    With `among`, only the statements that begin on those lines are looked for.
    """
    source = pack.model
    batches: list[list[list[str]]] = [[]]
    for line in dict.fromkeys(map(tuple, lines)):
        if sum(map(len, batches[-1])) >= _ACTIONS_A_CALL:
            batches.append([])
        batches[-1].append(list(line))
    unrun = [
        range(node.lineno, (node.end_lineno or node.lineno) + 1)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.stmt)
        and _does_something(node)
        and (among is None or node.lineno in among)
    ]
    with Program(pack.code(Part.MODEL), [LinesRun]) as program:
        for batch in batches:
            if unrun:
                ran = set(program.ask(LinesRun(source, batch, sorted(set().union(*unrun)))))
                unrun = [span for span in unrun if ran.isdisjoint(span)]
    text = source.split("\n")
    return [(number, text[number - 1].strip()) for number in sorted({span[0] for span in unrun})]


def _does_something(node: ast.stmt) -> bool:
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    declaration = isinstance(node, ast.AnnAssign) and node.value is None
    return not (docstring or declaration or isinstance(node, _IGNORED))
