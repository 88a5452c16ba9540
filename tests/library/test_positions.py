import sys
from collections import Counter

import pytest

import cwm
from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.worker.calls.stepping import KEPT_STATES
from support import small_pack, with_board, with_edit

KUHN = small_pack("kuhn").without(Part.KERNEL)
NIM = small_pack("nim").without(Part.KERNEL)
ONLY_KINGS = """
def resample_history(view, player, rng):
    return [view[-1][0]["card"], "K"]
"""


@pytest.fixture(scope="module")
def kuhn():
    with cwm.open_game(KUHN) as game:
        yield game


def test_a_position_is_a_value(kuhn):
    start = kuhn.start()
    dealt = start.play("K").play("J")
    dealt.legal_actions.clear()
    dealt.observation(0).clear()
    assert (start.player, start.chance_probabilities) == (-1, dict.fromkeys("JKQ", 1 / 3))
    assert (dealt.player, dealt.legal_actions, dealt.chance_probabilities) == (
        0,
        ["bet", "pass"],
        None,
    )
    assert dealt.observation(0) == {"card": "K", "bets": ""}
    end = dealt.play("bet", "bet")
    assert (end.is_terminal, end.returns, dealt.returns) == (True, [2, -2], [0, 0])
    assert len({dealt, start.play("K", "J"), start.play("J", "K")}) == 2
    with pytest.raises(AttributeError):
        dealt.player = 1
    assert "model" not in sys.modules


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda game, dealt: dealt.play("raise"), "'raise' is not legal here. The moves are 'bet'"),
        (lambda game, dealt: dealt.play(0), "0 is not a string"),
        (lambda game, dealt: dealt.play("bet", "bet", "bet"), "The game is over"),
        (lambda game, dealt: dealt.observation(-1), "no seat -1"),
        (lambda game, dealt: game.sample_worlds(dealt, seat=2), "no seat 2"),
        (lambda game, dealt: game.sample_worlds(dealt, 0, 10**9), "count must be"),
        (lambda game, dealt: game.evaluate(game.start()), "chance is to move"),
        (lambda game, dealt: game.evaluate(dealt, time=float("nan")), "time must be"),
        (lambda game, dealt: game.evaluate("K J"), "not a position"),
    ],
)
def test_mistakes_are_named(kuhn, mistake, message):
    with pytest.raises(cwm.InputError, match=message):
        mistake(kuhn, kuhn.start().play("K", "J"))


def test_an_evaluation_knows_only_the_movers_view(kuhn):
    weak, strong = (kuhn.evaluate(kuhn.start().play(card, "Q", "bet"), sims=200) for card in "JK")
    assert weak == strong
    assert [(move.action, round(move.value)) for move in weak] == [("bet", 0), ("pass", -1)]


@pytest.mark.parametrize(
    "moves", [("Q",), ("Q", "J"), ("Q", "J", "bet"), ("Q", "J", "bet", "pass")]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_worlds_are_drawn_by_their_odds_for_any_seat_and_moment(kuhn, moves, seat):
    position = kuhn.start().play(*moves)
    worlds = kuhn.sample_worlds(position, seat, 120)
    assert {world.observation(seat) == position.observation(seat) for world in worlds} == {True}
    counts = Counter(worlds)
    assert len(counts) == (2 if len(moves) > 1 else 1 + 2 * seat)
    assert all(count == pytest.approx(120 / len(counts), abs=18) for count in counts.values())


def test_worlds_do_not_depend_on_the_true_secret(kuhn):
    first, second = (kuhn.sample_worlds(kuhn.start().play("Q", card), 0, 20) for card in "JK")
    assert first == second != kuhn.sample_worlds(kuhn.start().play("Q", "J"), 0, 20, seed=1)


def test_inference_gives_the_worlds_until_it_fails(caplog):
    with cwm.open_game(KUHN.with_part(Part.INFERENCE, ONLY_KINGS)) as game:
        worlds = game.sample_worlds(game.start().play("Q", "J"), 0, 20)
        assert {tuple(world.history) for world in worlds} == {("Q", "K")} and not caplog.text
        worlds = game.sample_worlds(game.start().play("K", "J"), 0, 20)
        assert {world.history[1] for world in worlds} == {"J", "Q"}
        assert "inference.py gave no line that fits" in caplog.text


def test_states_that_the_worker_has_lost_are_played_again():
    with cwm.open_game(with_edit(NIM, '"stones": 13', '"stones": 9000')) as game:
        early = game.start().play("take 1", "take 2")
        late = early.play(*["take 1"] * KEPT_STATES)
        assert early.play("take 3").observation(0)["stones"] == 8994
        game._stepper._program.close()
        assert late.play("take 2").observation(0)["stones"] == 8995 - KEPT_STATES


def test_the_cap_ends_a_game_and_a_crash_spares_other_positions():
    pack = with_edit(NIM, "int(action[-1])", "int(action[-1]) + 0 // (action != 'take 3')")
    with cwm.open_game(pack.with_settings(turn_cap=2)) as game:
        first = game.start().play("take 1")
        with pytest.raises(ModelError, match="ZeroDivisionError"):
            first.play("take 3")
        last = first.play("take 2")
    assert (last.is_terminal, last.legal_actions, last.returns) == (True, [], [0, 0])
    with pytest.raises(cwm.InputError, match="closed"):
        first.play("take 2")


def test_a_notebook_shows_a_games_text_as_text():
    with cwm.open_game(with_edit(NIM, '"o " *', '"<b>\\x1b" *')) as game:
        page = game.start()._repr_html_()
    assert "&lt;b&gt;\\x1b" in page and "<b>" not in page and "player 0 to move" in page


def test_a_notebook_draws_a_board_from_the_movers_side():
    with cwm.open_game(with_board("kuhn")) as game:
        first, second = (game.start().play("Q", card)._repr_html_() for card in "JK")
    assert "<svg" in first and first == second


def test_a_small_game_is_the_same_once_all_its_states_are_mapped(monkeypatch):
    def every_end(position):
        ends = [end for move in position.legal_actions for end in every_end(position.play(move))]
        return ends or [(position.history, position.returns, position.observation(1))]

    with cwm.open_game(KUHN) as game:
        stepped = every_end(game.start())
        game._stepper._map_states()
        monkeypatch.setattr(game._stepper._program, "ask_short", None)
        assert every_end(game.start()) == stepped and len(stepped) == 30


@pytest.mark.parametrize("space", ["\\t", "\\n", "é  "])
def test_a_name_may_hold_any_character(space):
    with cwm.open_game(with_edit(NIM, 'f"take {count}"', f'f"take{space}{{count}}"')) as game:
        position, names = game.start(), game.start().legal_actions
        for name in names:
            position = position.play(name)
            assert position.legal_actions == names and len(names) == 3
        assert position.observation(0)["stones"] == 7


@pytest.mark.parametrize("name", ["lantern_fair(players=3)", "lantern_fair,players=3"])
def test_options_without_their_colon_are_put_right(name):
    with pytest.raises(cwm.InputError, match="write 'lantern_fair:players=3'"):
        cwm.open_game(name)


def test_a_slow_first_search_is_explained_once(monkeypatch, caplog):
    monkeypatch.setattr("cwm.library.game.SLOW_START", 0)
    with cwm.open_game(small_pack("nim").without(Part.KERNEL)) as game:
        for _ in range(2):
            game.evaluate(game.start(), sims=5)
    assert caplog.text.count("compiling the search") == 1
