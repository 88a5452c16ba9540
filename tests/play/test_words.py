import re

import pytest

from cwm.game.records import read_records
from cwm.game.store import load_pack, save_pack
from cwm.play.seating import seating
from cwm.play.session import Session
from cwm.worker.calls.engine import Words
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm

SPYGLASS = small_pack("spyglass")
BURIES = '    if verb == "bury":\n'


def told(pack):
    """Seat 0's words for a whole game of first moves, the log's faults, and the returns."""
    with Session(pack, seating(pack, ["human"]), seed=1) as session:
        words, length = [], 0
        while not session.over:
            if (seat := session.waiting_for) is None:
                session.step()
            else:
                session.play(seat, session.view(seat).legal_actions[0])
            words += [event.words for event in session.events(0, length)]
            length = session.length
        return words, session.log_faults, session.result.returns


@pytest.fixture(scope="module")
def true():
    return told(SPYGLASS)


def test_a_seat_reads_the_game_in_its_words(true):
    words, faults, _ = true
    assert len(words) == 13 and words[0].startswith("You are dealt") and not faults
    assert words[2:4] == ["Player 1 buries a card.", "Player 2 buries a card."]
    assert words[-1].endswith("the trick.")


@pytest.mark.parametrize("fault", ["1 / 0", "state['hands'].clear(); return 7"])
def test_a_fault_costs_only_those_words(true, fault):
    words, faults, returns = told(with_edit(SPYGLASS, BURIES, f"{BURIES}        {fault}\n"))
    assert words == [true[0][0], None, None, None, *true[0][4:]] and returns == true[2]
    assert list(faults.values()) == [3]


def test_a_hang_is_waited_for_once(true, monkeypatch):
    monkeypatch.setattr(Words, "time_limit", 0.5)
    pack = with_edit(SPYGLASS, BURIES, f"{BURIES}        while True: pass\n")
    words, faults, returns = told(pack)
    assert words[1:] == [None] * 12 and list(faults.values()) == [12] and returns == true[2]


@pytest.mark.parametrize(
    ("old", "new", "missed"),
    [
        ("SEATS = range(3)", "SEATS = (0, 1, 2)", []),
        ("== max(trick)", "== min(trick)", [9, 12]),
        ("else 'play'}", "else 'lay'}", [7, 8, 9, 10, 11, 12]),
    ],
)
def test_a_model_that_strays_from_the_referee_is_not_quoted(true, tmp_path, old, new, missed):
    folder = save_pack(with_edit(SPYGLASS, old, new), tmp_path / "game").path
    (folder / "referee.py").write_text(SPYGLASS.model)
    with (folder / "game.toml").open("a") as settings:
        settings.write('referee = "referee.py"\n')
    words, faults, _ = told(load_pack(folder))
    assert words == [None if n in missed else line for n, line in enumerate(true[0])]
    assert sum(faults.values()) == len(missed) and all("referee" in cause for cause in faults)


def test_the_terminal_after_undo_and_on_resuming(tmp_path):
    game, saved = PACKS / "spyglass", tmp_path / "saved.jsonl"
    with Session(SPYGLASS, seating(SPYGLASS, ["human"]), seed=1) as session:
        while session.waiting_for is None:
            session.step()
        first, second, _ = session.view(0).legal_actions
    typed = f"{first}\nundo\n{second}\nspy 1\nsave {saved}\n"
    text = run_cwm("play", game, "--vs", "random", "--seed", 1, input=typed).stdout
    assert re.findall(r"You bury the (\d+)", text) == [first[5:], second[5:]]
    assert text.count("Player 1 buries a card.") == 2 and "moved" not in text
    text = run_cwm("play", game, "--resume", saved).stdout
    assert "You see player 1's" in text and "Player 2 spies" in text and "buries" not in text


def test_the_terminal_counts_faults_and_obeys_no_words(tmp_path):
    pack = with_edit(SPYGLASS, '"buries a card."', r'"\x1b[2J[red]\nburies."')
    folder = save_pack(with_edit(pack, "You are dealt {", "{1 / 0}{"), tmp_path / "game").path
    typed = "\n".join(f"bury {card}" for card in range(1, 13))
    result = run_cwm("play", folder, "--vs", "random", input=typed)
    assert r"Player 1 \x1b[2J[red] buries." in result.stdout
    assert "At 1 move: The model failed" in result.stdout and "could not describe" in result.stderr


def test_replay_tells_one_seat_or_all(tmp_path):
    path = tmp_path / "games.jsonl"
    run_cwm("record", PACKS / "spyglass", "--games", 1, "--out", path)
    action = read_records(path)[0].actions[10]
    text = run_cwm("replay", path, "--no-boards").stdout
    assert "Hand:" not in text
    assert (
        f"11. Player 1: {action}\n    To 0, 2: Player 1 buries a card.\n"
        f"    To 1: You bury the {action[5:]}.\n"
    ) in text
    text = run_cwm("replay", path, "--seat", 2).stdout
    assert "Hand:" in text and "11. Player 1 buries a card.\n" in text
    assert "unseen" not in text and text.count("You bury") == 1
