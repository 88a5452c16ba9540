from support.referee_file import example_observation, load_referee

game = load_referee("games/hand_of_war/referee.py")
# Player 0 wins three battles and player 1 two, which leaves one card in each draw pile.
FIVE_BATTLES = "+AAA +KQJ AK +A +K AQ +J +Q AJ +Q +K JK +K +J QK"


def after(script):
    """`+AK` draws two cards, `-AK` burns two, and `AK` plays two."""
    verbs = {"+": "draw ", "-": "burn "}
    words = script.split()
    return game.position([verbs.get(w[0], "") + rank for w in words for rank in w.lstrip("+-")])


def seen(script, *keys):
    return [after(script).observations[0][key] for key in keys]


def test_the_odds_follow_the_cards_left():
    assert after("+AAA +AK").chance_probabilities == {
        "draw K": 3 / 11,
        "draw Q": 4 / 11,
        "draw J": 4 / 11,
    }
    assert after("+AAK +AKQ AA -A").chance_probabilities == {
        "burn K": 2 / 9,
        "burn Q": 3 / 9,
        "burn J": 4 / 9,
    }


def test_the_moves_are_the_ranks_in_hand():
    assert after("+JAJ +QQQ").legal_actions == ["A", "J"]
    assert after("+JAJ +QQQ J").legal_actions == ["Q"]


def test_the_higher_card_takes_both_and_player_0_refills_first():
    assert seen("+JAJ +QQQ JQ +K", "win_piles", "hand", "draw_piles") == [[0, 2], "AKJ", [4, 5]]
    assert after("+JAJ +QQQ JQ +K +K").player == 0


def test_a_war_takes_six_cards_and_hands_refill_afterwards():
    war = "+AKJ +KQQ KK -AJ AQ"
    assert seen(war, "win_piles", "stake", "hand_sizes") == [[6, 0], 0, [1, 1]]
    assert seen(war + " +QK +J", "hand", "hand_sizes", "phase") == ["KQJ", [3, 2], "draw"]


def test_hands_face_down_cards_and_burned_cards_are_hidden():
    assert after("+AKJ +KQQ A").observations[1] == after("+JJJ +KQQ J").observations[1]
    assert after("+AKJ +KQQ KK -AJ").observations == after("+AKJ +KQQ KK -QK").observations


def test_a_tie_with_empty_hands_ends_the_game():
    ties = "+AKQ +AKQ AA -JJ KK -JJ QQ"
    assert seen(ties, "phase", "stake", "draw_piles") == ["over", 10, [3, 3]]
    assert after(ties).rewards == [0, 0]


def test_play_goes_on_until_a_card_is_needed_from_an_empty_pile():
    script = FIVE_BATTLES + " +Q +J"
    assert seen(script, "phase", "draw_piles", "win_piles") == ["play", [0, 0], [6, 4]]
    assert after(script).rewards == [0, 0]
    assert after(script + " AQ").rewards == [1, -1]


def test_a_tie_with_empty_piles_counts_for_nobody():
    script = FIVE_BATTLES + " +Q +J QQ"
    assert seen(script, "phase", "stake", "win_piles") == ["over", 2, [6, 4]]
    assert after(script).rewards == [1, -1]


def test_too_few_cards_to_refill_ends_the_game_without_drawing():
    script = "+AKJ +AKQ JQ +J +Q AA -AA KK -KK JQ"
    assert seen(script, "phase", "draw_piles", "win_piles") == ["over", [2, 2], [0, 12]]
    assert after(script).rewards == [-1, 1]


def test_the_rulebooks_example():
    mine, theirs = after("+KJA +QKQ KK -AJ J").observations
    assert mine == example_observation("games/hand_of_war/rules.md")
    assert "face down J" in game.render(mine)
    assert "face down ?" in game.render(theirs)
