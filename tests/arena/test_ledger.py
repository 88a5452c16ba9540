"""An `llm:` player's calls are kept and shown, and none is paid for twice."""

import json
import re

import pytest

import cwm
from cwm.agents.specs import build_agent
from cwm.game.calls import Call, calls_by_step, calls_file
from cwm.game.records import read_records
from support import PACKS
from support.cli import run_cwm
from support.llm import THOUGHT, Answer, LLMServer

NIM, KUHN = PACKS / "nim", PACKS / "kuhn"
TAKE = Answer("Move: TAKE 1!")
PRICE = ",price=0/100000,name=bot"  # 70 cents a call


@pytest.fixture
def in_process(monkeypatch):
    """An agent's own process would load an SDK afresh."""
    monkeypatch.setattr(
        "cwm.arena.tables.table._host", lambda spec, pack, _: build_agent(spec, pack)
    )


def player(server, options=""):
    return f"llm:{server.llm('openai')}{PRICE}{options}"


def test_a_match_stops_at_its_limit_and_goes_on_in_mid_game(tmp_path, in_process):
    out, whole = tmp_path / "games.jsonl", tmp_path / "whole.jsonl"
    with LLMServer(TAKE) as server:
        command = ["match", NIM, player(server), "random", "--games", 2, "--protocol", "paper"]
        report = run_cwm(*command, "--out", whole, "--json").json["agents"][0]
        calls = len(server.requests)
        server.requests.clear()
        for made in (2, 2, calls - 1):
            stopped = run_cwm(*command, "--out", out, "--max-cost", 0.7 * made - 0.1)
            assert stopped.exit_code == 1 and "higher --max-cost" in stopped.stderr
            assert len(server.requests) == made
        result = run_cwm(*command, "--out", out)
        assert (result.exit_code, len(server.requests)) == (0, calls)
        assert [(r.actions, r.usage[0].bill) for r in read_records(out)] == [
            (r.actions, r.usage[0].bill) for r in read_records(whole)
        ]
        run_cwm(*command, "--out", out)
    assert len(server.requests) == 2 * len(calls_file(out).read_text().splitlines()) == 2 * calls
    counts = {"input": 11, "cached": 6, "output": 7, "reasoning": 4}
    expected = {f"{kind}_tokens": count * calls for kind, count in counts.items()}
    assert report["bill"] == expected | {"calls": calls, "cost": round(0.7 * calls, 2)}
    assert report["forfeits"] == 0 and f"${0.7 * calls:.2f}" in result.stdout


def test_with_no_moves_shown_a_spelling_is_forgiven_and_an_illegal_move_is_not(
    tmp_path, in_process
):
    with LLMServer(Answer("Move: TAKE 1!"), Answer("Move: take 9")) as server:
        command = ["match", NIM, player(server), "random", "--games", 1, "--protocol", "paper"]
        run_cwm(*command, "--out", tmp_path / "games.jsonl")
    (record,) = read_records(tmp_path / "games.jsonl")
    assert (record.actions[0], len(record.actions), len(server.requests)) == ("take 1", 2, 2)
    assert record.forfeit.reason == "Illegal move 'take 9'"


def test_a_tournament_stops_at_a_refusal_and_loses_no_call(tmp_path):
    answers = [TAKE, Answer("Your credit balance is too low", status=400), TAKE]
    with LLMServer(*answers) as server:
        command = ["tournament", "--game", NIM, "--agent", player(server), "--agent", "random"]
        command += ["--games", 2, "--out", tmp_path]
        refused = run_cwm(*command)
        assert refused.exit_code == 2 and "Your credit balance is too low" in refused.stderr
        assert len(server.requests) == 2
        assert run_cwm(*command).exit_code == 0
    paid = len(server.requests) - 1
    assert f"${0.7 * paid:.2f}" in (tmp_path / "leaderboard.md").read_text()
    board = json.loads((tmp_path / "leaderboard.json").read_text())
    assert [a["bill"]["calls"] for a in board["agents"] if a["name"] == "bot"] == [paid]


def test_an_outage_voids_a_game_which_then_goes_on(tmp_path, in_process):
    with LLMServer(TAKE, Answer("Down", status=500), TAKE) as server:
        report = cwm.play_match(NIM, [player(server, ",attempts=1"), "random"], games=1)
    assert report.games == 1 and report.agents[0].bill.calls == len(server.requests) - 1


def test_a_limit_needs_a_price(tmp_path):
    result = run_cwm("match", NIM, f"llm:exchange/{tmp_path}", "random", "--max-cost", 1)
    assert result.exit_code == 2 and "none is known for exchange" in result.stderr


def test_replay_shows_every_try_as_text_and_keeps_a_seats_secrets(tmp_path, in_process):
    out = tmp_path / "games.jsonl"
    with LLMServer(Answer("\x1b[2J[red]Hmm"), Answer("Move: nonsense")) as server:
        cwm.play_match(KUHN, [player(server, ",retries=1"), "random"], games=1, out=out)
    shown = run_cwm("replay", out).stdout
    order = [THOUGHT, "$0.70", "│ \\x1b[2J[red]Hmm", "│ Move: nonsense", "not a legal", "forfeits"]
    assert re.search(".*".join(map(re.escape, order)), shown, re.DOTALL)
    assert "Legal moves" not in shown
    assert "Legal moves" in run_cwm("replay", out, "--prompts", "--seat", 0).stdout
    for flags in (["--seat", 1, "--prompts"], ["--no-replies"]):
        assert THOUGHT not in run_cwm("replay", out, *flags).stdout


def test_of_a_game_that_was_begun_again_the_last_playing_is_shown(tmp_path, caplog):
    out = tmp_path / "games.jsonl"
    cwm.play_match(NIM, ["random", "random"], games=1, out=out)
    (record,) = read_records(out)
    said = [(0, "old", None), (2, "old", None), (0, "a", "No move."), (0, "b", None)]
    lines = [
        Call(id=record.id, step=step, llm="m", prompt="", reply=reply, problem=problem, bill={})
        for step, reply, problem in said
    ]
    calls_file(out).write_text("".join(call.model_dump_json() + "\n" for call in lines) + '{"for')
    assert calls_by_step(out, record) == {0: lines[2:]}
    assert "line 5 is damaged" in caplog.text


def test_paid_games_are_kept_when_their_file_is_written_anew(tmp_path, in_process):
    out = tmp_path / "games.jsonl"
    free = ["match", NIM, "random", "random", "--games", 1, "--out", out]
    with LLMServer(TAKE) as server:
        paid = [*free[:2], player(server), *free[3:]]
        for number, command in enumerate([paid, free, ["record", NIM, *free[4:]]], start=1):
            if not calls_file(out).exists():
                assert "backup" not in run_cwm(*paid).stderr
            before = out.read_bytes(), calls_file(out).read_bytes()
            backup = tmp_path / f"games.backup-{number}.jsonl"
            assert backup.name in run_cwm(*command).stderr
            assert (backup.read_bytes(), calls_file(backup).read_bytes()) == before
            assert (len(read_records(out)), calls_file(out).exists()) == (1, command is paid)
    assert "no prompts to show" in run_cwm("replay", out, "--prompts").stdout
    out.write_bytes(backup.read_bytes())  # paid for, with no calls beside it
    assert "games.backup-4.jsonl" in run_cwm(*free).stderr


def test_replay_shows_a_stopped_game_and_its_cost(tmp_path, in_process):
    out = tmp_path / "games.jsonl"
    with LLMServer(TAKE) as server:
        cwm.play_match(NIM, [player(server), "random"], games=1, out=out, max_cost=1)
    result = run_cwm("replay", out)
    assert "stopped before any game ended" in result.stderr
    assert result.stdout.count("Move: TAKE 1!") == 2
    assert re.search(r"unfinished.\nPlayer 0.*: 2 calls, .*\$1.40", result.stdout)
    assert f"Give {out}," in run_cwm("replay", calls_file(out)).stderr
