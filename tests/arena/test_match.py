import psutil
import pytest

from cwm import play_match
from cwm.game.records import read_records
from cwm.game.store import save_pack
from support import PACKS, small_pack, with_edit
from support.bots import First
from support.cli import run_cwm

NIM, KUHN = PACKS / "nim", PACKS / "kuhn"


def test_seats_rotate_on_the_same_deals(tmp_path):
    out = tmp_path / "games.jsonl"
    play_match(NIM, ["random", "random"], games=1, out=out)  # to be replaced
    result = run_cwm("match", KUHN, "random", "random", "--games", 20, "--out", out, "--json")
    records = read_records(out)
    for first, second in zip(records[::2], records[1::2], strict=True):
        assert first.actions[:2] == second.actions[:2]
        assert first.agents == second.agents[::-1] == ["random", "random#2"]
    one, other = result.json["agents"]
    assert one["spec"] == other["spec"] == "random"
    assert one["wins"] == other["losses"] == 20 - one["losses"]
    earned = [record.returns[record.agents.index("random")] for record in records]
    assert one["mean_return"] == pytest.approx(sum(earned) / 20)
    assert one["return_interval"][0] < one["mean_return"] < one["return_interval"][1]


def test_jobs_change_neither_the_games_nor_their_order(tmp_path):
    for jobs in (1, 2):
        play_match(
            PACKS / "dice_race", ["random"] * 3, games=30, jobs=jobs, out=tmp_path / f"{jobs}"
        )
    one, two = ([(r.id, r.actions) for r in read_records(tmp_path / name)] for name in "12")
    assert one == two


def test_a_search_plays_the_same_games_whatever_it_played_before(tmp_path):
    for jobs in (1, 2):
        out = tmp_path / f"{jobs}"
        report = play_match(NIM, ["cwm:sims=8", "random"], games=20, jobs=jobs, out=out)
    one, two = ([record.actions for record in read_records(tmp_path / name)] for name in "12")
    assert one == two
    assert [agent.tier for agent in report.agents] == ["compiled", None]


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ("raise", "ValueError"),
        ("exit", "process ended"),
        ("die", "process ended with status 9"),
        ("hang", "Out of time"),
        ("illegal", "Illegal move"),
        ("none", "A move is a string"),
    ],
)
def test_a_failing_agent_forfeits_one_game_and_plays_the_next(how, reason):
    before = set(psutil.Process().children(recursive=True))
    agents = [f"py:support.bots:Failing,how={how}", "random"]
    report = play_match(NIM, agents, games=2, move_time=2 if how == "hang" else 60)
    failing = report.agents[0]
    assert (failing.games, failing.forfeits) == (2, 1)
    assert reason in failing.first_forfeit
    assert set(psutil.Process().children(recursive=True)) <= before


def test_start_up_is_off_the_clock():
    report = play_match(NIM, ["py:support.bots:SlowToStart", "random"], games=1, move_time=1)
    assert report.agents[0].forfeits == 0


def test_tokens_and_mismatches_are_counted_and_prints_stay_off_stdout(tmp_path, capfd):
    out = tmp_path / "games.jsonl"
    chatty = play_match(NIM, ["py:support.bots:Chatty,tokens=7", "random"], out=out).agents[0]
    records = read_records(out)
    moves = sum(r.agents[step.player] != "random" for r in records for step in r.steps)
    assert (chatty.mismatches, chatty.tokens) == (moves, 7 * moves)
    assert records[0].first_mismatch == {"seat": 0, "step": 0, "reason": "surprised"}
    printed = capfd.readouterr()
    assert not printed.out
    assert "thinking about nim" in printed.err


@pytest.mark.parametrize(
    ("game", "old", "new"),
    [("nim", "(1, 2, 3)", "(1, 2)"), ("kuhn", '["pass", "bet"]', '["pass"]')],
)
def test_a_search_on_a_wrong_model_plays_on_and_counts_its_mismatches(tmp_path, game, old, new):
    save_pack(with_edit(small_pack(game), old, new).with_files({"kernel.py": None}), tmp_path)
    report = play_match(PACKS / game, [f"cwm:pack={tmp_path},sims=10", "random"], games=6)
    wrong = report.agents[0]
    assert (wrong.games, wrong.forfeits) == (6, 0) and wrong.mismatches > 0


def test_an_agent_is_found_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "class Bot:\n    def act(self, turn):\n        return turn.legal_actions[-1]\n"
    (tmp_path / "mine.py").write_text(source)
    mine = run_cwm("match", NIM, "py:mine:Bot", "random", "--json").json["agents"][0]
    assert (mine["games"], mine["forfeits"]) == (10, 0)


def test_an_object_plays_too():
    report = play_match(small_pack("nim"), [First(), "random"], games=4)
    assert [(agent.name, agent.games) for agent in report.agents] == [("First", 4), ("random", 4)]


def test_a_failing_referee_is_nobodys_loss(monkeypatch, caplog):
    monkeypatch.setattr("cwm.arena.tables.runner.PAUSE_SECONDS", 0)
    old = "def apply_action(state, action):\n"
    pack = with_edit(small_pack("nim"), old, old + "    raise KeyError('bug')\n")
    report = play_match(pack, ["random", "random"], games=1000)
    assert (report.games, report.void) == (0, 1000)
    assert "referee of nim failed" in caplog.text


def test_an_agents_text_stays_text():
    result = run_cwm("match", NIM, "py:support.bots:Failing,how=raise", "random", "--games", 1)
    assert r"\x1b[31m<script>[bold]oops" in result.stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["random"], "2, not 1"),
        (["random", "random", "--games", 0], "games"),
        (["random", "random", "--jobs", 0], "jobs"),
        (["random", "random", "--move-time", "nan"], "move_time"),
        (["random", "random", "--protocol", "papr"], "paper"),
        (["random", "random", "--out", PACKS], "is a folder"),
    ],
)
def test_bad_input(args, message):
    result = run_cwm("match", NIM, *args)
    assert result.exit_code == 2
    assert message in result.stderr
