"""Choosing among value functions and among sampled models."""

import pytest

from cwm.llm.transcript import Transcript
from cwm.runtime.kernels import check_value
from cwm.synthesis.choices import Choices
from cwm.synthesis.model import crossplay
from cwm.synthesis.parts import value as values
from cwm.synthesis.parts.duel import duel
from cwm.synthesis.parts.recipe import Bench
from cwm.synthesis.run import Run
from cwm.worker.calls.search import SearchOptions
from support import small_pack, with_edit
from support.synthesis import Replier, edited, make, source

PERFECT = """def value_function(state, player):
    mover_wins = state["stones"] % 4 != 0
    return 0.9 if mover_wins == (state["turn"] == player) else -0.9
"""


def value_fault(pack, lines):
    """The real check, spared for the function that is known to pass it."""
    return None if pack.files["value.py"].startswith(PERFECT) else check_value(pack)


def long_nim():
    """Too long for a short search to solve."""
    return with_edit(small_pack("nim"), "13", "49").with_files({"kernel.py": None})


def test_a_perfect_heuristic_beats_rollouts(monkeypatch):
    counted = SearchOptions(simulations=10)  # a timed search would differ on a busy machine
    monkeypatch.setattr("cwm.play.duel.SearchOptions", lambda seconds: counted)
    result = duel(long_nim().with_files({"value.py": PERFECT}), seed=0, seconds=0)
    assert result["advantage"] > 0 and result["standard_error"] > 0 and result["games"] >= 6


@pytest.mark.parametrize(("confirmed", "chosen"), [(0.5, 2), (0.15, None)])
def test_the_leader_is_kept_only_if_fresh_games_confirm_it(
    tmp_path, monkeypatch, confirmed, chosen
):
    results = iter([0.1, 0.9, confirmed])
    seeds = []

    def scripted_duel(pack, *, seed, seconds):
        seeds.append(seed)
        return {"advantage": next(results), "standard_error": 0.1, "games": 40}

    def answer(prompt):
        hint = next(n for n, text in enumerate(values.APPROACHES) if text in prompt)
        return f"{PERFECT}# {hint + 1}\n" if hint < 2 else "def value_function(s, p):\n    1 / 0\n"

    monkeypatch.setattr(values, "duel", scripted_duel)
    monkeypatch.setattr(values, "check_value", value_fault)
    transcript = Transcript(Replier(value=[answer] * 4), tmp_path, max_calls=30)
    code, outcome = values.choose_value(Bench(Run(transcript, Choices())), long_nim(), 3)
    assert outcome["chosen"] == chosen
    assert code == (chosen and f"{PERFECT}# 2\n")
    assert "ZeroDivisionError" in outcome["candidates"][2]["failure"]
    assert seeds[0] == seeds[1] != seeds[2]


def test_cross_play_drops_a_model_that_has_the_goal_backwards(monkeypatch):
    monkeypatch.setattr(crossplay, "GAMES_WANTED", 1)
    good = small_pack("nim").with_files({"kernel.py": None})
    backwards = with_edit(good, 'state["turn"] == 1', 'state["turn"] == 0')
    results = crossplay.cross_play([good, backwards, good], seed=0)
    assert results[0]["kept"] and not results[1]["kept"]


def test_of_several_samples_one_that_passes_is_chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(crossplay, "GAMES_WANTED", 1)
    good = source("nim")
    llm = Replier(model=[edited(good, "(1, 2, 3)", "(1, 2)"), good])
    result = make("nim", llm, tmp_path, samples=2, max_calls=2)
    assert result.ok and result.pack.files["model.py"] == good
    assert sorted(row["passes"] for row in result.summary.samples) == [False, True]
    assert all(row["mean_return"] is not None for row in result.summary.samples)
