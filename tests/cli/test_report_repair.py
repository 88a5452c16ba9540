"""From a `report` at the prompt to a repaired game, by the command that `cwm play` suggests."""

import shlex
from functools import partial
from pathlib import Path

import pytest

from cwm.cli import repair
from cwm.game import store
from cwm.game.store import load_pack, save_pack
from support import small_pack
from support.cli import run_cwm
from support.synthesis import Replier, edited, shorten_checks, source


@pytest.mark.parametrize("bundled", [False, True])
def test_a_report_reaches_the_llm_with_its_position(tmp_path, monkeypatch, bundled):
    monkeypatch.chdir(tmp_path)
    shorten_checks(monkeypatch)
    right = source("nim")
    files = {"model.py": edited(right, "(1, 2, 3)", "(1, 2)"), "referee.py": right}
    pack = small_pack("nim").with_settings(referee="referee.py")
    save_pack(pack.with_files(files | {"kernel.py": None}), Path("shelf/nim"))
    if bundled:
        monkeypatch.setattr(store, "bundled_games", lambda: tmp_path / "shelf")
    played = run_cwm("play", "shelf/nim", "--vs", "human", input="2\nreport it never takes three\n")
    command = played.stdout.split("To correct the game: cwm ")[1].split("\n")[0]

    llm = Replier(model=[right])
    monkeypatch.setattr(repair, "open_llm", lambda spec, url: llm)
    monkeypatch.setattr(repair, "repair", partial(repair.repair, transitions=100))
    result = run_cwm(*shlex.split(command), "--max-calls", 1, "--json")
    assert result.exit_code == 0, result.stderr
    assert '["take 2"]: it never takes three' in llm.prompts["model"][0]
    assert "(1, 2, 3)" in load_pack(result.json["path"]).files["model.py"]
    assert not Path("shelf/nim/reports.jsonl").exists()
