"""How board.py is written, shown to its LLM, and kept through a repair."""

import shutil
from pathlib import Path

import pytest

from cwm.game.code import Part
from cwm.llm.client import pictures_in
from cwm.synthesis.choices import Choices
from cwm.synthesis.extend import extend
from cwm.synthesis.parts.board import write_board
from cwm.synthesis.parts.recipe import Bench
from cwm.synthesis.parts.stages import RECIPES
from cwm.synthesis.run import Run
from support import PACKS, small_pack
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


def bench(llm, folder):
    return Bench(Run.start(llm, folder, Choices()))


def test_new_repairs_a_board_and_improves_it_from_pictures(tmp_path):
    llm = Seeing(model=[source("nim")], board=[BROKEN, BOARD], look=[BETTER])
    assert make("nim", llm, tmp_path, board=True).ok
    assert (tmp_path / "board.py").read_text() == BETTER
    assert "clicks must give a list" in llm.prompts["board"][1]
    assert llm.pictures and all(picture.data.startswith(b"\x89PNG") for picture in llm.pictures)


@pytest.mark.parametrize("second", [BROKEN, LONGER])
def test_a_failing_or_worse_second_version_is_dropped(tmp_path, second):
    llm, pack = Seeing(look=[second]), small_pack("nim").with_part(Part.BOARD, BOARD)
    assert RECIPES[Part.BOARD].improve(bench(llm, tmp_path), pack) == BOARD
    assert len(llm.prompts["look"]) == 1


def test_a_board_that_still_passes_outlives_a_failed_update(tmp_path):
    llm, old = Replier(), small_pack("nim").with_part(Part.BOARD, BOARD)
    new = small_pack("nim").with_part(Part.MODEL, source("nim"))
    assert write_board(bench(llm, tmp_path), new, old).code == BOARD
    assert "The model has changed since" in llm.prompts["board"][0]


def test_extend_adds_a_board_and_shows_a_blind_llm_no_pictures(tmp_path):
    folder = shutil.copytree(PACKS / "dice_race", tmp_path / "race")
    shutil.copy(Path(__file__).parents[1] / "compat/stored/race.jsonl", folder / "records.jsonl")
    result = extend(folder, llm=Replier(board=[BOARD]), parts=["board"], **QUICK)
    assert result.ok and (folder / "board.py").read_text() == BOARD
    assert result.summary.calls_by_kind == {"board": 1}
