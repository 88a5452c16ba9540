"""What release c9e7b13 offered and stored still works. `produce.py` tells how it was stored."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import cwm
from cwm.game.records import read_records
from cwm.synthesis.summary import read_summary
from support.cli import run_cwm
from support.synthesis import QUICK, Replier, shorten_checks, source

HERE = Path(__file__).parent
SCRIPT = runpy.run_path(str(HERE / "script.py"))
COMMANDS = json.loads((HERE / "commands.json").read_text())
EXPECTED = json.loads((HERE / "stored" / "expected.json").read_text())


@pytest.fixture(autouse=True)
def among_the_stored_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "stored", tmp_path / "stored"))
    shorten_checks(monkeypatch)


def lines_of(path):
    return list(map(json.loads, Path(path).read_text().splitlines()))


def test_the_script_gets_the_same_values_and_keys():
    values, reports = SCRIPT["main"]()
    assert values == EXPECTED["values"]
    for name, report in reports.items():
        assert set(EXPECTED["keys"][name]) <= SCRIPT["keys"](report)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_keeps_its_flags_and_keys(name):
    result = run_cwm(*COMMANDS[name], "--json")
    assert result.exit_code == 0, result.stderr
    assert set(EXPECTED["keys"][name]) <= SCRIPT["keys"](result.json)


def test_the_pack_opens_whole_with_its_kernel_trusted():
    pack = cwm.load_game("kuhn")
    assert pack.settings.kernel_checked == pack.kernel_digest
    assert pack.files == {name: Path("kuhn", name).read_text() for name in pack.files}
    assert set(pack.files) == {"rules.md", "model.py", "kernel.py", "referee.py"}
    stored = json.loads(Path("kuhn/synthesis.json").read_text())
    assert stored.items() <= read_summary(Path("kuhn")).model_dump(mode="json").items()


@pytest.mark.parametrize("name", ["race.jsonl", "saved_game.jsonl", "kuhn/records.jsonl"])
def test_records_lose_nothing(name):
    assert [json.loads(record.to_line()) for record in read_records(Path(name))] == lines_of(name)


def test_a_record_replays():
    result = run_cwm("replay", "race.jsonl", "--game", "race")
    assert result.exit_code == 0
    assert all(step["action"] in result.stdout for step in lines_of("race.jsonl")[0]["steps"])


def test_the_saved_game_goes_on_from_where_it_was():
    run_cwm("play", "tic_tac_toe", "--resume", "saved_game.jsonl", input="save again.jsonl\nquit\n")
    before, after = (read_records(Path(name))[0] for name in ("saved_game.jsonl", "again.jsonl"))
    assert len(before.actions) == 2
    assert (after.actions, after.agents, after.seed) == (before.actions, before.agents, before.seed)


@pytest.mark.parametrize(
    ("name", "referee"), [("refereed", "nim_referee.py"), ("rules_alone", None)]
)
def test_an_unfinished_synthesis_pays_only_for_what_is_left(name, referee, monkeypatch):
    monkeypatch.setattr("cwm.synthesis.parts.kernel.measure_speed", lambda pack, seconds: 1.0)
    llm = Replier(kernel=[source("nim", "kernel.py")])
    options = QUICK | {"name": "nim", "board": True}
    made = cwm.synthesize(Path("nim.md"), llm=llm, out=name, referee=referee, **options)
    assert llm.prompts.keys() - {"features"} == {"kernel"}
    assert made.ok and made.pack.tier == "compiled"


@pytest.mark.parametrize("name", EXPECTED["tournaments"])
def test_an_unfinished_tournament_goes_on_with_its_seating(name):
    expected, log = EXPECTED["tournaments"][name], Path(name, "records.jsonl")
    played = lines_of(log)
    board = cwm.run_tournament(out=name, **expected["arguments"])
    records = lines_of(log)
    assert not board.missing and records[: len(played)] == played
    assert len(records) == 2 * len(played)
    assert {game["id"]: [game["agents"], game["seed"]] for game in records} == expected["games"]
