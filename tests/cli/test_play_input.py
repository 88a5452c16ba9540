import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from cwm.cli.board import board_panel, move_list
from cwm.cli.moves import (
    COMMANDS,
    AmbiguousMoveError,
    Command,
    IllegalMoveError,
    interpret,
    quoted_in,
)
from cwm.cli.prompt import MoveCompleter
from cwm.report.changes import changes

moves = st.lists(
    st.text("abAB 12-,(/", min_size=1, max_size=6) | st.text(), min_size=1, unique=True
)


@pytest.mark.parametrize(
    ("line", "legal", "expected"),
    [
        ("  DRAW   Stock ", ["draw stock", "draw upcard"], "draw stock"),
        ("drawu", ["draw stock", "draw upcard"], "draw upcard"),
        ("1 2", ["x(1,2)", "x(2,1)"], "x(1,2)"),
        ("3", ["x2", "x3"], "x3"),
        ("call", ["call", "call all"], "call"),
        ("Bb5", ["bb5", "Bb5"], "Bb5"),
        ("hint", ["hint", "play"], "hint"),
        ("SAVE", ["save", "spend"], "save"),
        ("/hint", ["hint", "play"], Command("hint")),
        ("hint", ["hint red", "play"], Command("hint")),
        ("hint r", ["hint red", "play"], "hint red"),
        ("save  My Game.jsonl", ["a"], Command("save", "My Game.jsonl")),
        ("dr", ["draw", "pass"], "draw"),
        ("dr", ["DRAW", "PASS"], "DRAW"),
        ("13/8", ["13/8*"], "13/8*"),
        ("?", ["a"], Command("help")),
    ],
)
def test_forgiving_input(line, legal, expected):
    assert interpret(line, legal) == expected


@pytest.mark.parametrize(
    ("line", "legal"),
    [
        ("1", ["10", "2"]),
        ("11 1", ["1 11"]),
        ("-1", ["1"]),
        ("e4", ["e2e4"]),
        ("call", ["no call"]),
        ("O-O", ["O-O-O", "Kf1"]),
        ("oo", ["ooo"]),
        ("c3-e5", ["c3-e5-g7"]),
        ("e7e8", ["e7e8q"]),
        ("call", ["call all"]),
        ("play 3H", ["play 3H 3S"]),
        ("go n", ["go NE"]),
    ],
)
def test_an_illegal_move_is_not_taken_for_a_similar_one(line, legal):
    with pytest.raises(IllegalMoveError, match=f"'{line}' is not a legal move"):
        interpret(line, legal)


def test_what_is_known_to_be_a_move_is_not_completed():
    assert interpret("up", ["upleft"]) == "upleft"
    with pytest.raises(IllegalMoveError, match="Did you mean 'upleft'"):
        interpret("up", ["upleft"], known=quoted_in("Go `up` or `upleft`."))


def test_ambiguous_input_lists_what_it_fits():
    with pytest.raises(AmbiguousMoveError, match=r"fits 'take 2', 'take 10'\.$"):
        interpret("ta", ["pass", "take 10", "take 2"])


@given(moves, st.data())
def test_every_legal_move_can_be_typed(legal, data):
    move = data.draw(st.sampled_from(legal))
    assert interpret(move, legal) == move


@given(st.text("abAB 12-,(/", max_size=6) | st.text() | st.sampled_from(list(COMMANDS)), moves)
def test_any_line_is_a_legal_move_a_command_or_refused(line, legal):
    try:
        meant = interpret(line, legal)
    except (IllegalMoveError, AmbiguousMoveError) as error:
        assert repr(line.strip()[:80]) in str(error)
    else:
        assert meant in legal or meant.name in COMMANDS


def test_completion_offers_moves_then_commands():
    found = MoveCompleter(["hit", "stand"]).get_completions(Document("Hi"), CompleteEvent())
    assert [completion.text for completion in found] == ["hit", "hint"]


def test_a_long_list_is_cut_but_shows_every_kind_of_move():
    text = move_list([*(f"offer {n}" for n in range(500)), "walk away"], width=80, lines=3).plain
    assert len(text.splitlines()) <= 4
    assert "walk away" in text
    assert f"and {500 - text.count('offer')} more" in text


def test_pieces_are_coloured_but_not_the_letters_of_words():
    text = board_panel("x . o\nNext box: Qh", "game").renderable
    styled = {text.plain[span.start : span.end]: span.start for span in text.spans}
    assert styled == {"x": 0, ".": 2, "o": 4, "Next box:": 6, "Qh": 16}


def test_changes_name_only_what_is_new():
    before = {"card": "K", "bets": ["call"], "pot": 2}
    assert changes(before, before | {"bets": ["call", "raise"], "pot": 4}) == "bets + raise; pot: 4"
    before = {"tricks": [["2c"]], "my_hand": ["3c", "9c"], "points": [0, 0], "phase": "lead"}
    after = {"tricks": [["2c", "9c"]], "my_hand": ["3c"], "points": [0, 3], "phase": "follow"}
    assert changes(before, after) == "tricks + 9c; my hand − 9c; points: 0 3"
