import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from scipy import stats

from cwm.errors import InputError
from cwm.exam.board import build_board
from cwm.exam.marking import Marker, _player
from cwm.exam.publish import publish, sections
from cwm.exam.run import run_exam
from cwm.exam.sitting import Call, Sitting, _brief
from cwm.exam.subjects import choose_subjects
from cwm.game.bill import Bill
from cwm.game.folders import bundled_games
from cwm.game.store import load_pack
from cwm.llm.client import ProviderError
from cwm.report.page import plot
from support.cli import run_cwm
from support.llm import Answer, LLMServer, ScriptedLLM
from support.referee_file import ROOT
from support.synthesis import edited, fenced, shorten_checks
from support.tournaments import wait_for

TIC_TAC_TOE = load_pack("tic_tac_toe").model
NO_DIAGONALS = edited(TIC_TAC_TOE, "    (0, 4, 8), (2, 4, 6),  # diagonals\n", "")
LILY_HOP = (ROOT / "rulebooks/referees/lily_hop.py").read_text()
LEAP_FROG = edited(LILY_HOP, "and mine + hop != theirs ", "")


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    shorten_checks(monkeypatch)
    monkeypatch.setattr("cwm.exam.marking.FRESH_TRANSITIONS", 600)
    monkeypatch.setattr("cwm.exam.marking._player", lambda subject: None)
    monkeypatch.setattr("cwm.exam.figures.plot", lambda draw, **size: "")
    monkeypatch.setattr("cwm.synthesis.model.evidence.TEST_SHARE", 100)


def writer(*answers, name="scripted"):
    replies = (answer if isinstance(answer, Exception) else fenced(answer) for answer in answers)
    return ScriptedLLM(*replies, name=name)


def exam(llms, game, out, **options):
    return run_exam(llms, games=[game], out=out, **{"seeds": 1, "jobs": 1} | options)


def test_tic_tac_toe_without_diagonals_is_not_exact_until_a_repair(tmp_path):
    def board(llm, max_calls):
        return exam([llm], "tic_tac_toe", tmp_path / "out", max_calls=max_calls).board

    first = board(writer(NO_DIAGONALS), 1)
    assert first.llms[0].exact_games == 0
    assert 0.9 < first.llms[0].accuracy.value < 1
    assert "get_current_player" in first.sittings[0].calls[0].difference
    assert first.famous == first.llms and not first.invented

    llm = writer(TIC_TAC_TOE)  # a higher limit pays only for the repair
    [standing] = board(llm, 3).llms
    assert "get_current_player: expected" in llm.asked[0][0].text
    assert [point.value for point in standing.exact_after] == [0, 1]
    assert [point.value for point in standing.accuracy_after] == [first.llms[0].accuracy.value, 1]
    assert (standing.bill.calls, standing.bill.tokens, standing.cost) == (2, 26, None)
    assert board(writer(), 1) == first


def test_a_fault_that_only_the_fresh_games_show_is_not_exact_and_not_told(tmp_path):
    exam([writer(None)], "lily_hop", tmp_path, max_calls=1)
    [file] = (tmp_path / "games").iterdir()
    games = json.loads(file.read_text())
    # The rewards are wrong at the end of one game, which is not among those for practice.
    rare = next(line for line in games["fresh"] if line not in games["practice"])
    model = LILY_HOP + (
        "\n_apply, _rewards, _observations = apply_action, get_rewards, get_observations\n"
        "def apply_action(s, a): return _apply(s, a) | {'line': [*s.get('line', []), a]}\n"
        f"def get_rewards(s): return [0.0, 0.0] if s.get('line') == {rare} else _rewards(s)\n"
        "def get_observations(s): return _observations({k: s[k] for k in s if k != 'line'})\n"
    )
    [sitting] = exam([writer(model, name="b")], "lily_hop", tmp_path).board.sittings
    [call] = sitting.calls
    assert sitting.passed and not call.exact and 0.99 < call.accuracy < 1


def test_one_llm_failing_leaves_the_other_and_the_next_run_finishes(tmp_path):
    name = "<b>|good"
    llms = [writer(LILY_HOP, name=name), writer(LEAP_FROG, ProviderError("Down."), name="b")]
    outcome = exam(llms, "lily_hop", tmp_path)
    assert list(outcome.stops) == ["b"] and outcome.board.missing == 1
    assert "b has finished 0 of 1 sitting" in outcome.board.caveats[0]

    llms = [writer(name=name), writer("def broken(:\n", None, name="b")]
    board = exam(llms, "lily_hop", tmp_path, max_calls=3).board
    good, bad = board.invented
    assert (good.llm, good.exact_games, bad.exact_games, board.missing) == (name, 1, 0, 0)
    assert len({point.value for point in bad.accuracy_after}) == 1  # its best model still counts
    assert json.loads((tmp_path / "leaderboard.json").read_text())["format"] == 1
    assert "| &lt;b>\\|good | 1 of 1 |" in (tmp_path / "leaderboard.md").read_text()
    page = (tmp_path / "leaderboard.html").read_text()
    assert "### b, lily_hop, seed 0\n\n    " in (tmp_path / "leaderboard.md").read_text()
    assert "<b>" not in page and "b, lily_hop, seed 0" in page


def test_the_cost_limit_covers_all_sittings_and_a_higher_one_goes_on(tmp_path):
    class Priced(ScriptedLLM):
        priced = True

        def complete(self, messages, *, kind):
            return replace(super().complete(messages, kind=kind), cost=0.25)

    def run(llm, max_cost):
        return exam([llm], "lily_hop", tmp_path, seeds=2, max_calls=2, max_cost=max_cost)

    with pytest.raises(InputError, match="needs a price"):
        run(writer(), 1)
    for llm in (Priced("No.", "No.", "No."), Priced()):  # it stops within the second sitting
        outcome = run(llm, 0.75)
        assert "$0.75" in str(outcome.stops["scripted"]) and outcome.board.missing == 1
    [standing] = run(Priced("No."), 5).board.llms
    assert (standing.sittings, standing.bill.cost, standing.cost.value) == (2, 1, 0.5)


def test_a_planner_plays_some_test_games_and_the_page_has_plots(tmp_path, monkeypatch):
    monkeypatch.setattr("cwm.exam.figures.plot", plot)
    [subject] = choose_subjects(["lily_hop"])
    at_random = Marker(subject, tmp_path / "random.json").games
    monkeypatch.setattr("cwm.exam.marking._player", _player)
    assert Marker(subject, tmp_path / "planned.json").games != at_random
    publish(build_board([sitting("lily_hop", 0, False)], ["a"], [subject], [0], 5), tmp_path)
    assert (tmp_path / "leaderboard.html").read_text().count("<svg") == 2


def test_every_first_prompt_waits_at_once_in_a_folder_of_its_own(tmp_path):
    chat, games = tmp_path / "chat", ["lily_hop", "orchard"]
    command = ["exam", "--llm", f"exchange/{chat},name=chat", "--seeds", 2, "--jobs", 1]
    command += [*(f"--game={game}" for game in games), "--out", tmp_path / "out", "--json"]

    def answer():
        try:
            wait_for(lambda: len(list(chat.glob("*/*.prompt.md"))) == 4)
        finally:
            for folder in chat.iterdir():
                code = (ROOT / f"rulebooks/referees/{folder.name[:-2]}.py").read_text()
                (folder / "0001-model.reply.md").write_text(fenced(code))

    with ThreadPoolExecutor(1) as pool:
        answered = pool.submit(answer)
        result = run_cwm(*command)
        answered.result()
    assert sorted(path.name for path in chat.iterdir()) == [f"{g}-{n}" for g in games for n in "01"]
    assert len(list(chat.glob("orchard-*/0001-model.*.png"))) == 2
    [standing] = result.json["llms"]
    assert (standing["llm"], standing["exact_games"], standing["tokens"]) == ("chat", 2, None)
    for phase in ("[4/4]", "orchard: building the test games", "seed 1: marking call 1"):
        assert phase in result.stderr

    shutil.rmtree(chat)
    assert run_cwm(*command).json == result.json and not chat.exists()
    command[2] = "openai/other,name=chat"
    assert "Give it a new name=" in run_cwm(*command).stderr


def test_an_llm_that_takes_no_pictures_is_asked_without_them_and_marked(tmp_path):
    board = exam([writer(None)], "orchard", tmp_path, max_calls=1).board
    assert board.caveats == ["scripted takes no pictures, so it saw only the text of orchard."]
    assert board.llms[0].accuracy.value == 0


def test_every_rulebook_with_a_referee_is_set():
    subjects = {subject.name: subject for subject in choose_subjects([])}
    samples = {path.stem for path in ROOT.glob("rulebooks/*.md")} - {"README"}
    bundled = {path.parent.name for path in bundled_games().glob("*/game.toml")}
    assert subjects.keys() == samples | {g for g in bundled if load_pack(g).settings.referee}
    assert subjects["undertow"].invented and not subjects["mancala"].invented
    assert "Salt" in subjects["caravan"].sources.text.partition("caravan_cards.xlsx\n")[2]


def sitting(game, seed, exact):
    call = Call(
        bill=Bill(calls=1, input_tokens=seed + 9), accuracy=0.5, exact=exact, difference=None
    )
    facts = {"transitions": 1, "test_games": "", "observations": True, "missed_pictures": False}
    facts |= {"format": 1, "llm": "a", "max_calls": 5, "passed": exact}
    return Sitting(game=game, seed=seed, calls=[call], **facts)


def test_games_weigh_equally_and_intervals_are_over_seeds():
    subjects = choose_subjects(["lily_hop", "pig"])
    sittings = [sitting("pig", seed, True) for seed in range(6)] + [sitting("lily_hop", 0, False)]
    board = build_board(sittings, ["a"], subjects, range(6), 5)
    assert (board.llms[0].exact.value, board.missing) == (0.5, 5)
    [famous], [invented] = board.famous, board.invented
    assert famous.exact.interval == pytest.approx(
        tuple(stats.binomtest(6, 6).proportion_ci(method="wilson")), abs=1e-6
    )
    assert famous.tokens.interval == pytest.approx(
        tuple(stats.ttest_1samp(range(9, 15), 0).confidence_interval())
    )
    assert invented.exact.interval[1] > 0.75 and invented.tokens.interval is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": ["undertoe"]}, "Did you mean 'undertow'"),
        ({"games": ["lantern_fair"]}, "has no referee"),
        ({"seeds": 0}, "--seeds must be from 1"),
        ({"llms": ["openai/m,url=http://a", "openai/m,url=http://b"]}, "named 'openai/m'"),
        ({"llms": ["exchange/x,name=a", "exchange/x,name=b"]}, "share an exchange"),
        ({"out": ROOT / "leaderboards/ten_games"}, "no exam's"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        run_exam(**{"llms": [writer()], "games": ["pig"], "out": tmp_path / "out"} | options)
    assert not (tmp_path / "out").exists()


def test_a_long_game_does_not_crowd_out_what_differs():
    brief = _brief(f"After {'a1 ' * 900}:\nget_rewards: expected 1, got 0\n{'state ' * 900}")
    assert "expected 1, got 0" in brief and len(brief) < 1_500


def test_only_an_option_that_can_change_a_reply_is_paid_for_again(tmp_path, caplog):
    with LLMServer(Answer("No.")) as server:

        def cost(options, max_calls=1):
            llm = server.llm("openai") + options
            return exam([llm], "lily_hop", tmp_path, max_calls=max_calls).board.llms[0].bill.cost

        assert cost(",temperature=1,max_tokens=99,price=0/100000") == 0.7
        same = ",timeout=60,max_tokens=99,wait=1,attempts=2,temperature=1,price=0/200000"
        assert (cost(same), len(server.requests)) == (1.4, 1)
        assert (cost(same, max_calls=2), len(server.requests)) == (2.8, 2)
        assert "another LLM" not in caplog.text
        cost(",temperature=0")
        assert len(server.requests) == 3 and "counts as another LLM" in caplog.text


def test_tables_count_sittings_and_show_the_range_of_accuracy_over_seeds():
    sittings = [sitting(game, seed, not seed) for game in ("pig", "mancala") for seed in (0, 1)]
    sittings[0].calls[0].accuracy = 1
    board = build_board(sittings, ["a"], choose_subjects(["pig", "mancala"]), [0, 1], 5)
    [section] = sections(board)
    row = dict(zip(section.writers.header, *section.writers.rows, strict=True))
    assert (row["Exact sittings"], row["Accuracy"]) == ("2 of 4", "0.6250")
    assert row["Range over seeds"] == "0.5000 to 0.7500"
    assert section.details[1].rows[1] == ["pig", "a", "1 of 2", "0.7500", "1.0"]
