import pytest

from cwm.analysis.review import text
from cwm.analysis.review.accounts import accounts
from cwm.analysis.review.curves import curves
from cwm.analysis.review.page import review_page
from cwm.analysis.review.results import Move, Point, Review, TurningPoint
from cwm.analysis.review.run import review
from cwm.errors import ModelError
from cwm.game.records import origin_of, write_records
from cwm.game.store import save_pack
from cwm.play.coach.coach import Coach
from cwm.play.coach.grades import grade_of
from cwm.play.coach.weighing import Weighed
from cwm.play.coach.yardstick import Yardstick
from cwm.play.replays import stage_for
from support import small_pack, with_edit
from support.cli import run_cwm
from support.spyglass import SPYGLASS, record_of, twins
from support.tables import LIFT, TUG

NIM = small_pack("nim").with_files({"kernel.py": None})
TAKEN = [f"take {count}" for count in (1, 1, 2, 2, 3, 3, 1)]


def reviewed(pack, record, **options):
    with stage_for(record, pack) as stage:
        return review(record, stage, **options)


def test_the_command_marks_the_moves_that_lose_a_won_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pack = save_pack(with_edit(NIM, '"o " *', r'"<b>\x1b" *'), tmp_path / "nim")
    record = record_of(pack, TAKEN, agents=["human", "random#2"], **origin_of(pack))
    write_records(tmp_path / "game.jsonl", [record])
    moves = run_cwm("review", "game.jsonl", "--json").json["moves"]
    blunders = [(m["step"], m["seat"], m["best"], m["loss"]) for m in moves if m["blunder"]]
    assert blunders == [(2, 0, "take 3", 2), (3, 1, "take 1", 2)]
    assert [move["action"] for move in moves] == TAKEN and moves[-1]["grade"] == "forced"

    monkeypatch.setattr(Coach, "weigh", None)  # the grades were kept
    text = run_cwm("review", "game.jsonl").stdout
    assert "Move 3: You played take 2, a blunder" in text and "from 100% to 0%" in text
    assert "You made 1 blunder in 3 choices." in text and "player 1 is random." in text
    assert "Player 1's winning chances fell" in text and "(11 left)" in text and "\x1b" not in text
    page = (tmp_path / "nim-review.html").read_text()
    assert "<svg" in page and "Better was take 3" in page and "<b>" not in page
    assert "not a review's page" in run_cwm("review", "game.jsonl", "--out", "game.jsonl").stderr
    (tmp_path / "nim").rename(tmp_path / "moved")
    assert "give its folder with --game" in run_cwm("review", "game.jsonl").stderr


def test_hidden_cards_change_nothing(tmp_path, monkeypatch):
    first, second = twins()
    reviews = []
    for number, (record, seat) in enumerate([(first, 0), (second, None), (second.closed(0), None)]):
        monkeypatch.setenv("CWM_CACHE_DIR", str(tmp_path / str(number)))
        if number == 1:  # a game that the person may still finish
            record = record.model_copy(update={"agents": ["human", "a", "b"], "unfinished": True})
        reviews.append(reviewed(SPYGLASS, record, seat=seat, effort=0.2))
    assert reviews[0].moves == reviews[1].moves == reviews[2].moves
    assert first.actions != second.actions and reviews[0].turning_points
    assert [(t.move, t.board) for t in reviews[0].turning_points] == [
        (t.move, t.board) for t in reviews[1].turning_points
    ]
    assert [move.seat for move in reviews[0].moves] == [0] * 4
    assert any(move.loss for move in reviews[0].moves) and not reviews[0].fallbacks


def test_a_bad_gamble_that_wins_is_a_mistake_and_good_luck():
    pack = small_pack("dice_race")
    result = reviewed(pack, record_of(pack, ["walk"] * 5 + ["gamble", "hit"]), seat=2)
    (account,) = result.accounts
    assert result.moves[-1].best == "walk" and account.others is None
    assert (account.own, account.luck, account.end) == pytest.approx((0.4, 2.4, 4), abs=0.25)


def test_small_slips_are_not_bad_luck():
    yardstick = Yardstick(spread=1, length=9, luck=True, pot=0, chances=True)
    slips = [(0.05, 0.01), (0.05, 0.01), (0.05, 0.06)]  # the last may be noise
    moves = [Move(step, 0, "a", "b", "good", *slip) for step, slip in enumerate(slips)]
    points = [Point(step, 0, 0, 0) for step in range(3)]
    (account,) = accounts(small_pack("kuhn"), yardstick, [0], moves, points, [-1, 1])
    assert (account.own, account.luck) == pytest.approx((0.1, -0.9))


def test_one_side_gains_what_the_other_gives_away():
    pack = small_pack("kuhn")
    result = reviewed(pack, record_of(pack, ["J", "K", "bet", "pass"]))
    assert [(move.grade, move.loss) for move in result.moves] == [("best", 0), ("blunder", 3)]
    assert [(account.own, account.others) for account in result.accounts] == [(0, 3), (3, 0)]


@pytest.mark.parametrize(
    ("pack", "said", "losses"), [(TUG, "1001", [0, 2, 2, 0]), (LIFT, "10", [0, 1])]
)
def test_a_loss_is_the_team_s(pack, said, losses):
    result = reviewed(pack, record_of(pack, list(said)))
    assert [move.loss for move in result.moves] == losses


@pytest.mark.parametrize(
    ("loss", "margin", "grade"),
    [(1, 0.1, "blunder"), (1, 0.99, "mistake"), (1, 1.1, "unclear"), (0.01, 0, "good")],
)
def test_noise_is_no_blunder(loss, margin, grade):
    yardstick = Yardstick(spread=1, length=9, luck=True, pot=0, chances=True)
    assert grade_of(Weighed("a", 0, loss, margin), yardstick) == grade


def test_a_failed_search_is_counted(monkeypatch):
    weigh = Coach.weigh

    def failing(coach, turn, played):
        if played == "take 3":
            raise ModelError("It broke")
        return weigh(coach, turn, played)

    monkeypatch.setattr(Coach, "weigh", failing)
    result = reviewed(NIM, record_of(NIM, TAKEN), effort=0.1)
    assert [move.step for move in result.moves if move.grade == "ungraded"] == [4, 5]
    assert result.caveats[0] == "2 moves of 7 could not be graded."
    assert "It broke" in result.caveats[1]


def test_where_two_searches_disagree_the_curve_and_the_words_say_so():
    points = [Point(0, 0, 0.9, -0.8), Point(1, 1, 0.0, -1.0), Point(2, 0, 0.5, 0.5)]
    slips = [Move(p.step, p.seat, "a", "b", "blunder", p.before - p.after) for p in points[:2]]
    turns = [TurningPoint(move, points[move.step], "", None) for move in slips]
    sides = {"names": ["You", "Player 1"], "teams": [[0], [1]], "seats": [0, 1], "agents": []}
    game = {"game": "nim", "id": "play", "hidden": False, "steps": 3, "ending": "", "scores": None}
    found = {"moves": slips, "points": points, "turning_points": turns, "accounts": []}
    told = Review(**sides, **game, **found, caveats=[], yardstick=Yardstick(1, 3, False, 0, True))
    assert curves(told)[0].jumps == [[(1, -0.8), (1, 0.0)], [(2, 1.0), (2, 0.5)]]
    mine, theirs = (text.turning_story(told, turn) for turn in turns)
    assert mine.endswith("from 95% to 10%. A search one move later says 50%.")
    assert theirs.endswith("from 50% to 0%. A search one move later says 25%.")
    assert "A dotted line is no move" in review_page(told)
