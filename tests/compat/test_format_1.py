"""Files as the first release wrote them. Every later release must open them: never regenerate."""

import json
import shutil
from pathlib import Path

import pytest

from cwm.game.records import read_records
from cwm.game.store import load_pack
from cwm.runtime.kernels import check_kernel
from cwm.synthesis.summary import read_summary
from cwm.validation.transitions.records import check_records
from support.cli import run_cwm

FOLDER = Path(__file__).parents[1] / "fixtures" / "format_1"
KUHN = FOLDER / "kuhn"
RECORDS = ["match", "closed_deck", "saved_game", "kuhn/records", "kuhn/reports"]


def test_the_pack_opens_with_its_kernel_trusted_and_working():
    pack = load_pack(KUHN)
    assert (pack.name, pack.players, pack.information) == ("kuhn", 2, "imperfect")
    assert set(pack.files) == {"rules.md", "model.py", "kernel.py", "referee.py"}
    assert pack.settings.kernel_checked == pack.kernel_digest
    assert check_kernel(pack, steps=50).ok


def test_the_summary_keeps_every_key():
    stored = json.loads((KUHN / "synthesis.json").read_text())
    assert stored.items() <= read_summary(KUHN).model_dump(mode="json").items()


@pytest.mark.parametrize("name", RECORDS)
def test_records_lose_nothing_and_replay(name):
    path = FOLDER / f"{name}.jsonl"
    stored = list(map(json.loads, path.read_text().splitlines()))
    assert [json.loads(record.to_line()) for record in read_records(path)] == stored
    assert "card" in run_cwm("replay", path, "--game", KUHN).stdout


@pytest.mark.parametrize("name", ["closed_deck", "kuhn/records"])
def test_records_still_test_the_pack(name):
    report = check_records(load_pack(KUHN), read_records(FOLDER / f"{name}.jsonl"))
    assert (report.ok, report.transition) == (True, 1)


def test_the_saved_game_goes_on(tmp_path):
    saved = shutil.copy(FOLDER / "saved_game.jsonl", tmp_path)
    result = run_cwm("play", KUHN, "--resume", saved, input="bet\n")
    assert "Returns: random 2, You -2" in result.stdout
