"""How board.py is written, shown to its LLM, and kept through a repair."""

import shutil
from pathlib import Path

import pytest

from cwm.game.code import Part
from cwm.llm.client import pictures_in
from cwm.synthesis.extend import extend
from cwm.synthesis.new import synthesize
from cwm.synthesis.repair import repair
from support import PACKS
from support.synthesis import QUICK, Replier, edited, make, source

BOARD = """from table import Button, Column, Label, Row


def scene(observation, seat, legal):
    return Column([Label(str(observation)), Row([Button(a, id=a) for a in legal])])


def clicks(observation, seat, action):
    return [action]
"""
BETTER = edited(BOARD, "Button(a,", "Button(a.title(),")
BROKEN = edited(BOARD, "return [action]", "return []")
LONGER = edited(BOARD, "return [action]", "return [action] * 3")


class Seeing(Replier):
    sees_pictures = True

    def complete(self, messages, *, kind):
        self.pictures = pictures_in(messages)
        return super().complete(messages, kind=kind)


@pytest.mark.parametrize(("second", "kept"), [(BETTER, BETTER), (BROKEN, BOARD), (LONGER, BOARD)])
def test_a_second_version_is_kept_only_if_it_passes_and_is_no_worse(tmp_path, second, kept):
    folder = shutil.copytree(PACKS / "dice_race", tmp_path / "race")
    shutil.copy(Path(__file__).parents[1] / "compat/stored/race.jsonl", folder / "records.jsonl")
    llm = Seeing(board=[BOARD], look=[second])
    result = extend(folder, llm=llm, parts=["board"], **QUICK)
    assert result.ok and (folder / "board.py").read_text() == kept
    assert result.summary.calls_by_kind == {"board": 1, "look": 1}
    assert llm.pictures and all(picture.data.startswith(b"\x89PNG") for picture in llm.pictures)


def test_new_writes_a_board_and_a_repair_keeps_it(tmp_path):
    llm = Replier(model=[source("nim")], board=[BROKEN, BOARD])
    made = make("nim", llm, tmp_path, board=True)
    assert made.pack.parts[Part.BOARD] == BOARD and "look" not in llm.prompts
    assert "clicks must give a list" in llm.prompts["board"][1]

    llm = Replier(model=["# Another.\n" + source("nim")])
    mended = repair(tmp_path, llm=llm, problems=["Too plain."], **QUICK)
    assert "The model has changed since" in llm.prompts["board"][0]
    assert mended.ok and mended.pack.parts[Part.BOARD] == BOARD


def test_a_run_from_before_boards_is_asked_for_none(tmp_path):
    stored = shutil.copytree(Path(__file__).parents[1] / "compat/stored", tmp_path / "stored")
    llm, options = Replier(), QUICK | {"board": True, "name": "nim"}
    referee = str(stored / "nim_referee.py")
    made = synthesize(
        stored / "nim.md", llm=llm, out=stored / "refereed", referee=referee, **options
    )
    assert made.ok and set(llm.prompts) == {"kernel"}
    assert "cwm extend" in made.summary.shortfalls["board.py"]
