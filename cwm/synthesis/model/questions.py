"""Gaps in the rules, for their author, with the reading chosen and a position that shows it."""

import re
from collections.abc import Sequence
from contextlib import suppress

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import Engine
from cwm.game.pack import Pack
from cwm.runtime.program import Program
from cwm.synthesis.summary import Question
from cwm.worker.calls.authoring import FindDoubts, FirstRuns

MAX_QUESTIONS = 12
SAME_WORDS = 0.6  # the share of its words that a question may have in common with another


def located(pack: Pack, lines: Sequence[list[str]] = ()) -> list[Question]:
    """The model's `# Unclear:` comments, each with the shortest start of a line that raises it."""
    with Program(pack.code(Part.MODEL), [FindDoubts]) as program:
        doubts = program.ask(FindDoubts(pack.model))
        questions = [Question(question=doubt.question, reading=doubt.reading) for doubt in doubts]
        numbers = [doubt.line for doubt in doubts[:MAX_QUESTIONS]]
        for line in lines if doubts else ():
            with suppress(ModelError):
                # Nothing is gained past the longest start that is known for any question.
                starts = [question.actions for question in questions[:MAX_QUESTIONS]]
                longest = max(len(line if start is None else start) for start in starts)
                counts = program.ask(FirstRuns(line[:longest], numbers))
                for question, count in zip(questions, counts, strict=False):
                    known = question.actions
                    if count is not None and (known is None or count < len(known)):
                        question.actions = line[:count]
    return questions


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
