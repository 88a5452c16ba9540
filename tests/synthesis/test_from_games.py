import json
import re

import pytest

from cwm.errors import InputError
from cwm.game.records import Record, read_records
from cwm.game.store import load_pack
from cwm.runtime.engine import open_model
from cwm.synthesis.model.examples import choose_samples, describe_samples
from cwm.synthesis.model.own_play import own_faults
from cwm.synthesis.new import synthesize
from cwm.validation.games import sample_games
from support import small_pack
from support.synthesis import QUICK, Replier, edited, make, source

NIM, NIM_KERNEL, KUHN = source("nim"), source("nim", "kernel.py"), source("kuhn")
RESAMPLE = """

def resample_history(view, player, rng):
    last = view[-1][0]
    other = rng.choice([card for card in "JQK" if card != last["card"]])
    cards = [last["card"], other] if player == 0 else [other, last["card"]]
    return (cards + ["pass" if bet == "p" else "bet" for bet in last["bets"]])[: len(view) - 1]
"""


def games_of(name, count):
    with open_model(small_pack(name)) as engine:
        return sample_games(engine, name, seed=1, games=count)


def test_a_model_and_a_kernel_are_repaired_and_a_rerun_pays_only_for_new_stages(tmp_path):
    llm = Replier(
        model=[edited(NIM, "[1.0, -1.0] if", "[2.0, -1.0] if"), NIM],
        kernel=["CONTRACT = 1\n", NIM_KERNEL],
    )
    made = make("nim", llm, tmp_path / "nim").model_dump()
    assert (made["ok"], made["name"], made["path"]) == (True, "nim", str(tmp_path / "nim"))
    assert "get_rewards: expected [1.0, -1.0], got [2.0, -1.0]" in llm.prompts["model"][1]
    pack = load_pack(tmp_path / "nim")
    assert (pack.tier, pack.players, pack.information) == ("compiled", 2, "perfect")
    assert pack.files["referee.py"] == small_pack("nim").files["model.py"]
    assert len(read_records(tmp_path / "nim/records.jsonl")) == 5

    more = Replier(kernel=["CONTRACT = 1\n"])
    make("nim", more, tmp_path / "nim", faster=1)
    assert list(more.prompts) == ["kernel", "features"]  # which get new tries
    assert re.search(r"runs [\d,]+ simulations a second", more.prompts["kernel"][0])
    summary = json.loads((tmp_path / "nim/synthesis.json").read_text())
    assert summary["calls_by_kind"] == {"features": 4, "kernel": 5, "model": 2}
    assert (summary["input_tokens"], summary["accuracy"]["transition"]) == (1100, 1)
    assert summary["transitions"] >= QUICK["transitions"]
    assert [row["kept"] for row in summary["kernel_speeds"]] == [True, False]
    assert load_pack(tmp_path / "nim").files["kernel.py"] == NIM_KERNEL


def test_what_the_final_test_finds_goes_back_to_the_model_and_then_the_kernel(
    tmp_path, monkeypatch, no_compiled_search
):
    from cwm.synthesis.model.from_games import GamesSuite

    # Only the final test gets to see the fault, as if just the compiled planner reached it.
    grade = GamesSuite.grade
    wrong = edited(NIM, "(1, 2, 3)", "(1, 2)")
    wrong_kernel = edited(NIM_KERNEL, "min(s[0], 3)", "min(s[0], 2)")
    monkeypatch.setattr(
        GamesSuite, "grade", lambda self, code: grade(self, code if self.lessons else NIM)
    )
    llm = Replier(model=[wrong, NIM], kernel=[wrong_kernel, NIM_KERNEL])
    result = make("nim", llm, tmp_path)
    assert result.ok and result.summary.accuracy.transition == 1 and result.pack.tier == "compiled"
    assert "min(s[0], 2)" in llm.prompts["kernel"][1] and "(1, 2, 3)" in llm.prompts["kernel"][1]


def test_a_model_that_falls_short_is_kept_with_what_fails(tmp_path):
    llm = Replier(model=[edited(NIM, '"stones": 13', '"stones": 14'), "import os\n"])
    result = make("nim", llm, tmp_path, max_calls=2)
    assert not result.ok and result.summary.accuracy.transition < 1
    assert "expected 13, got 14" in result.summary.failures[0]
    assert "14" in load_pack(tmp_path).files["model.py"]


def test_a_board_that_cannot_be_drawn_is_repaired_and_a_missing_kernel_is_no_failure(tmp_path):
    llm = Replier(
        model=[edited(NIM, '"o " * observation["stones"]', 'str(1 / observation["stones"])'), NIM]
    )
    result = make("nim", llm, tmp_path)
    assert "ZeroDivisionError" in llm.prompts["model"][1]
    assert result.ok and result.pack.tier == "python" and "kernel.py" in result.summary.shortfalls


def test_inference_that_ignores_the_odds_is_repaired(tmp_path):
    stuck = edited(RESAMPLE, "rng.choice(", "min(")
    llm = Replier(model=[KUHN], inference=[stuck, RESAMPLE])
    result = make("kuhn", llm, tmp_path)
    assert result.pack.information == "imperfect" and result.summary.accuracy.inference == 1
    assert "rng.choice(" in load_pack(tmp_path).files["inference.py"]


def test_inference_is_checked_again_along_the_games_of_the_final_test(tmp_path, monkeypatch):
    from cwm.synthesis.model.from_games import FromGames

    # Only the final test plays the line in which the first sampler fails.
    usual, rare = ["K", "J", "bet", "bet"], ["K", "J", "pass", "bet", "pass"]
    examine = FromGames.examine

    def final_test(self, pack, attempt):
        self.lines = [rare] * 6
        return examine(self, pack, attempt)

    def random_games(model, rng, cap):
        return [Record.of("g", "kuhn", usual, model.positions(usual))]

    monkeypatch.setattr(FromGames, "_note_lines", lambda self, games: None)
    monkeypatch.setattr(FromGames, "examine", final_test)
    monkeypatch.setattr("cwm.validation.inference.check._random_games", random_games)
    short = edited(RESAMPLE, 'in last["bets"]', 'in last["bets"][:1]')
    llm = Replier(model=[KUHN], inference=[short, RESAMPLE])
    result = make("kuhn", llm, tmp_path)
    assert len(llm.prompts["inference"]) == 2
    assert "[:1]" not in result.pack.files["inference.py"]


def test_nothing_hidden_reaches_a_prompt_in_a_closed_deck(tmp_path):
    # The referee calls the deals by names that no player ever sees.
    referee = edited(KUHN, "[card for card in CARDS if", '["secret " + card for card in CARDS if')
    referee = edited(
        referee,
        "    if action in CARDS:",
        '    action = action.removeprefix("secret ")\n    if action in CARDS:',
    )
    (tmp_path / "truth.py").write_text(referee)
    llm = Replier(model=[edited(KUHN, "stake = 2.0", "stake = 3.0") + RESAMPLE, KUHN + RESAMPLE])
    result = synthesize(
        small_pack("kuhn").rules,
        llm=llm,
        out=tmp_path / "out",
        referee=str(tmp_path / "truth.py"),
        closed_deck=True,
        **QUICK,
    )
    prompts = [prompt for asked in llm.prompts.values() for prompt in asked]
    assert len(llm.prompts["model"]) == 2 and llm.prompts["kernel"]
    assert not any("secret " in prompt for prompt in prompts)
    for game in re.split(r"^Game \d", llm.prompts["model"][0], flags=re.MULTILINE)[1:]:
        assert len(set(re.findall(r"P(\d) observes", game))) == 1
    assert "secret" not in (tmp_path / "out/records.jsonl").read_text()
    # The model cannot know those names. That lowers its accuracy, but is not held against it.
    assert result.ok and result.summary.accuracy.inference == 1
    assert result.summary.accuracy.transition < 1
    assert "from model import resample_history" in result.pack.files["inference.py"]


@pytest.mark.parametrize("count", [3, 12])
def test_records_alone_are_held_out_if_there_are_enough(tmp_path, count):
    games = games_of("dice_race", count)
    llm = Replier(model=[source("dice_race")])
    summary = make("dice_race", llm, tmp_path, referee=False, records=games).summary
    assert summary.ok and summary.evidence == "records"
    assert "beyond the recorded games" in summary.not_verified[0]
    if count == 3:
        assert summary.accuracy.transition is None and "held out" in summary.not_verified[-1]
    else:
        assert summary.transitions == sum(len(game.steps) for game in games[9:])


def nim_record(*takes):
    actions = [f"take {take}" for take in takes]
    with open_model(small_pack("nim")) as engine:
        return Record.of("g", "nim", actions, engine.positions(actions))


def test_a_held_out_record_that_fails_is_learnt_from_and_no_longer_counts_as_fresh(tmp_path):
    wrong = edited(NIM, "[1.0, -1.0] if", "[2.0, -1.0] if")
    second_wins, first_wins = nim_record(3, 3, 3, 2, 1, 1), nim_record(3, 3, 3, 3, 1)
    llm = Replier(model=[wrong, NIM])
    result = make("nim", llm, tmp_path, referee=False, records=[second_wins] * 7 + [first_wins])
    assert result.ok and "got [2.0, -1.0]" in llm.prompts["model"][1]
    assert result.summary.accuracy.transition is None


def test_with_records_alone_a_fault_that_only_the_planner_reaches_is_repaired(
    tmp_path, monkeypatch
):
    def faults(pack, seed, lines):
        return own_faults(pack, seed, lines) if lines else []  # as if random play missed it

    monkeypatch.setattr("cwm.synthesis.model.from_games.own_faults", faults)
    stuck = edited(NIM, 'count <= state["stones"]', 'count <= state["stones"] != 2')
    llm = Replier(model=[stuck, NIM])
    result = make("nim", llm, tmp_path, referee=False, records=[nim_record(3, 3, 3, 3, 1)])
    assert result.ok and "dead end" in llm.prompts["model"][1]


def test_an_openspiel_game_with_no_notation_needs_only_its_moves(tmp_path):
    llm = Replier()
    with pytest.raises(Exception, match="wrote no model"):
        synthesize("Kuhn poker.", llm=llm, out=tmp_path, referee="openspiel:kuhn_poker", **QUICK)
    assert '"Bet"' in llm.prompts["model"][0] and " observes " not in llm.prompts["model"][0]


def test_a_broken_referee_is_refused_before_any_call(tmp_path):
    (tmp_path / "truth.py").write_text(edited(NIM, "int(action[-1])", "int(action)"))
    llm = Replier()
    with pytest.raises(InputError, match="The referee does not work"):
        synthesize("Nim.", llm=llm, out=tmp_path / "out", referee=str(tmp_path / "truth.py"))
    assert not llm.prompts and not (tmp_path / "out").exists()


def test_long_sample_games_keep_every_action_and_stay_small():
    game = games_of("dice_race", 1)[0]
    game = game.model_copy(update={"steps": (game.steps * 500)[:500]})
    samples = choose_samples([game] * 9)
    text = describe_samples(samples)
    assert len(re.findall(r"^\d+\. ", text, flags=re.MULTILINE)) == 500 * len(samples)
    assert len(text) < 40_000
