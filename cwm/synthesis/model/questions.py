"""Gaps in the rules, for their author, with the reading chosen and a position that shows it."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cwm.errors import ModelError
from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.runtime.untyped import Program
from cwm.synthesis import probes
from cwm.synthesis.summary import Question
from cwm.validation.replies import checked

MAX_QUESTIONS = 12
SAME_WORDS = 0.6  # the share of its words that a question may have in common with another
_MARK = re.compile(r"^[ \t]*# Unclear:(.*\n(?:[ \t]*#(?! Unclear:).*\n)*)", re.MULTILINE)


def marked(code: str) -> Iterator[tuple[Question, int]]:
    """The `# Unclear:` comments of a model, each with the line that runs when its case arises."""
    statements = sorted(
        (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.stmt)),
        key=lambda node: node.lineno,
    )
    for match in _MARK.finditer(code):
        text = " ".join(re.sub(r"\n[ \t]*#", " ", match[1]).split())
        question, _, reading = (part.strip() for part in text.partition("Reading:"))
        last = code.count("\n", 0, match.end())
        node = next((node for node in statements if node.lineno > last), None)
        line = node.body[0].lineno if isinstance(node, ast.If) else node.lineno if node else 0
        yield Question(question=question, reading=reading), line


def located(pack: Pack, lines: Sequence[list[str]]) -> list[Question]:
    """The model's own questions, each with the shortest start of a test game that raises it."""
    marks = list(marked(pack.model))[:MAX_QUESTIONS]
    numbers = [number for _, number in marks]
    with Program(pack.files, tools=[probes]) as program:
        for line in lines if marks else ():
            with suppress(ModelError):
                reply = program.call(probes.first_runs, line=line, numbers=numbers)
                counts = checked(list[int | None], reply)
                for (question, _), count in zip(marks, counts, strict=False):
                    known = question.actions
                    if count is not None and (known is None or count < len(known)):
                        question.actions = line[:count]
    return [question for question, _ in marks]


def merged(model: Engine, questions: Sequence[Question]) -> list[Question]:
    """The first of each question that is asked twice, with its board drawn."""
    kept: list[Question] = []
    for question in questions:
        twin = next((other for other in kept if _alike(question, other)), None)
        if twin is None:
            kept.append(question)
        elif twin.actions is None:
            twin.actions = question.actions
    for question in kept:
        with suppress(ModelError):
            if question.actions is not None:
                position = model.position(question.actions)
                question.board = model.render(position.observations[max(position.player, 0)])
    return kept[:MAX_QUESTIONS]


def _alike(first: Question, second: Question) -> bool:
    words, others = (set(re.findall(r"\w{4,}", q.question.lower())) for q in (first, second))
    same_position = bool(first.actions) and first.actions == second.actions
    return same_position or len(words & others) > SAME_WORDS * min(len(words), len(others))
