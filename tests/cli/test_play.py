import dataclasses
import errno
import json
import logging
import re
import threading
from pathlib import Path

import pytest

from cwm.agents.protocol import Decision
from cwm.cli import play
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.records import read_records
from cwm.game.staleness import stale_rules
from cwm.game.store import known_games, load_pack, save_pack
from cwm.llm.exchange import Exchange
from cwm.play import bots, seating
from support import PACKS, small_pack, with_edit
from support.cli import run_cwm
from support.tug import tug

NIM, KUHN, RACE = (PACKS / name for name in ("nim", "kuhn", "dice_race"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sit(game, lines, *options, vs="random"):
    opponent = ["--vs", vs] if vs else []
    result = run_cwm("play", game, *opponent, *options, input="\n".join(lines) + "\n")
    assert result.exit_code == 0, result.stderr
    return result.stdout + result.stderr


def saved(name):
    return read_records(Path(name))[0].actions


class Telltale:
    """Says all it can about its own observation."""

    def act(self, turn):
        logging.getLogger("cwm").warning("I hold %s", turn.observation)
        secret = sum(map(ord, json.dumps(turn.observation)))
        return Decision(turn.legal_actions[0], secret, secret, 1.0, mismatch=str(turn.observation))


def test_a_whole_game_against_the_default_agent(monkeypatch):
    monkeypatch.setattr(seating, "DEFAULT_AGENT", "cwm:sims=2000,tier=python")
    text = sit(NIM, ["hint", *["1"] * 7], vs=None)
    assert "Hint: take 1" in text
    assert re.search(r"cwm played take \d  \(expects", text)
    assert "Game over. cwm wins." in text


def test_two_people_share_the_keyboard():
    text = sit(NIM, ["3", "3", "3", "3", "1"], vs="human")
    assert "Player 1 played take 3" in text
    assert "Player 0 wins." in text


def test_mistakes_are_explained_and_the_end_of_input_keeps_the_game():
    text = sit(NIM, ["undo", "take", "take 4", "", "rules", "help", "2"])
    assert "no move to take back" in text
    assert "'take' is ambiguous" in text
    assert "'take 4' is not a legal move" in text
    assert "The input ended" in text
    assert saved(text.split("--resume ")[-1].strip())[0] == "take 2"


def test_undo_takes_back_the_replies_and_keeps_the_dice():
    rolls = set()
    for seed in range(4):
        names = [f"{seed}-{n}" for n in range(3)]
        lines = ["g", f"save {names[0]}", "undo", f"save {names[1]}", "g", f"save {names[2]}"]
        sit(RACE, lines, "--seed", seed)
        first, undone, again = map(saved, names)
        assert undone == [] and first == again
        rolls.add(tuple(first))
    assert len(rolls) > 1


def test_a_resumed_game_goes_on_as_an_unbroken_one():
    whole = sit(RACE, ["g", "g"], "--seed", 5, "--seat", 1)
    sit(RACE, ["g", "save", "quit"], "--seed", 5, "--seat", 1)
    resumed = sit(RACE, ["g"], "--resume", "dice_race-1.jsonl", vs=None)
    assert "Game over" in whole
    assert resumed.split("Your move>")[-1] == whole.split("Your move>")[-1]


def test_save_spares_other_files():
    Path("notes").write_text("mine")
    assert "already exists" in sit(NIM, ["save notes"])
    assert Path("notes").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": "chess"}, "a game of chess, not of nim"),
        ({"steps": [{"action": "take 9"}]}, "action 1 is not legal"),
        ({"agents": ["human", "py:mine:Agent"]}, "name it again with --vs"),
    ],
)
def test_a_saved_game_that_does_not_fit_is_refused(change, message):
    record = {"format": 1, "id": "a", "game": "nim", "returns": [0, 0], "steps": []}
    Path("saved").write_text(json.dumps(record | change))
    result = run_cwm("play", NIM, "--resume", "saved")
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seat", 2], "Choose from: 0, 1"),
        (["--vs", "random", "--vs", "random"], "give --vs once"),
        (["--vs", "randm"], "Did you mean 'random'?"),
    ],
)
def test_bad_seating_is_refused(options, message):
    result = run_cwm("play", NIM, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_screen_does_not_depend_on_the_opponents_card(monkeypatch):
    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: Telltale())
    screens = []
    for card in "JK":
        steps = [{"action": card}, {"action": "Q"}]
        record = {"format": 1, "id": "a", "game": "kuhn", "returns": [0, 0], "steps": steps}
        Path("saved").write_text(json.dumps(record))
        screen = sit(KUHN, ["hint", "save", "moves", "x"], "--resume", "saved", "--seat", 1)
        assert saved("saved") == [card, "Q", "bet"]
        screens.append(screen + run_cwm("replay", "saved", "--game", KUHN).stdout.split("\n", 1)[1])
    assert "random moved" in screens[0] and "Hint: bet" in screens[0]
    assert screens[0] == screens[1]


def test_the_board_comes_before_the_agent_is_ready(monkeypatch):
    release, closed = threading.Event(), threading.Event()

    class Slow(Telltale):
        prepare, close = staticmethod(lambda: release.wait(60)), staticmethod(closed.set)

    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: Slow())
    assert "13 left" in sit(NIM, ["quit"])
    assert not closed.is_set()
    release.set()
    assert closed.wait(60)


def test_an_agent_that_crashes_forfeits(monkeypatch):
    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: object())
    assert "random forfeits. Crashed: AttributeError" in sit(NIM, ["1"])


def test_a_report_keeps_the_position_and_the_words(monkeypatch):
    pack = save_pack(small_pack("nim"), Path("mine"))
    sit("mine", ["report", "report four should do", "2", "report me too"])
    first, second = read_records(pack.path / "reports.jsonl")
    assert (first.problem, first.unfinished, first.actions) == ("four should do", True, [])
    assert second.actions[0] == "take 2"

    monkeypatch.setattr(play, "load_pack", lambda _: dataclasses.replace(pack, bundled=True))
    sit("mine", ["report bundled"])
    assert read_records(Path("nim-reports.jsonl"))[0].problem == "bundled"


def test_the_referee_rules_and_the_model_draws_in_its_own_format():
    nim = small_pack("nim")
    referee = with_edit(nim, "[dict(state), dict(state)]", '[{"heap": state["stones"]}] * 2')
    referee = with_edit(referee, "(1, 2, 3) if", "(1, 2, 3, 4) if").files["model.py"]
    pack = with_edit(nim, "(1, 2, 3) if", "(1, 2, 3, 4)[: 3 + (state['stones'] > 11)] if")
    pack = pack.with_settings(referee="referee.py").with_files({"referee.py": referee})
    text = sit(save_pack(pack, Path("mine")).path, ["1", "1", "4"], vs="human")
    assert "(12 left)" in text
    assert "heap: 7" in text  # the model has lost the thread, and the game goes on


def test_a_games_text_stays_text():
    pack = with_edit(small_pack("nim"), '"o " *', '"[red]\\x1b[2J" + "o " *')
    text = sit(save_pack(pack, Path("mine")).path, ["\x1b[1m[bold]"])
    assert "\x1b" not in text
    assert "[red]\\x1b[2J" in text


def test_the_rules_keep_their_angle_brackets_and_hide_no_control():
    rules = "# Nim\n\nWrite move <from> <to>. &#x202e;\x1b[2J\n\n<pass>\n"
    pack = small_pack("nim").with_files({"rules.md": rules})
    text = sit(save_pack(pack, Path("mine")).path, ["rules"])
    assert "Write move <from> <to>. &#x202e;\\x1b[2J\n" in text and "<pass>" in text


def test_an_exchange_says_what_to_do_even_when_cards_are_hidden(monkeypatch):
    monkeypatch.setattr(Exchange, "_wait_for", lambda self, reply: "bet")
    text = sit(KUHN, ["bet"], vs="llm:exchange/chat")
    assert re.search(r"^Give chat/0001-\S+ to an LLM", text, re.MULTILINE)


def test_a_full_disk_spoils_no_file_and_the_game_goes_on(monkeypatch):
    pack = save_pack(small_pack("nim"), Path("mine"))
    sit("mine", ["1", "save kept", "report first"])
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def write_some(path, data):
        path.write_text("{")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_some)
    text = sit(pack.path, ["1", "save", "report second", *["1"] * 7], "--resume", "kept")
    assert "Cannot write kept: No space left on device." in text
    assert "reports.jsonl: No space left on device." in text
    assert "Game over" in text and "is kept" not in text
    assert text.count("The game is not being saved as you play. Cannot write") == 1
    assert re.search(r"\d+ autosaves failed. The latest moves are not saved.", text)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_an_impossible_file_name_does_not_end_the_game():
    text = sit(NIM, ["save a\0b", "save " + "x" * 300, "1"])
    assert "cannot be the name of a file" in text and "Cannot write xxx" in text
    assert "You played take 1" in text


def test_a_person_can_enter_a_match():
    result = run_cwm(
        "match", NIM, "human", "random", "--games", 1, "--json", input="?\n" + "1\n" * 7
    )
    person = result.json["agents"][0]
    assert (person["wins"] + person["losses"], person["forfeits"]) == (1, 0)
    assert "13 left" in result.stderr


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({"teams": [[0, 2], [1, 3]]}, "Game over, at the turn cap. You and random (player 2) win!"),
        ({"teams": "all"}, "You win together!"),
        ({"teams": "all", "win_above": 5}, "You lose together."),
    ],
)
def test_teams_the_cap_and_fallbacks_are_shown(monkeypatch, settings, ending):
    class Broken:
        def act(self, turn):
            return Decision("rest", fallback="Traceback\nIndexError: 7", notes=("It was slow.",))

    monkeypatch.setattr(bots, "make_agent", lambda spec, pack: Broken())
    save_pack(tug(turn_cap=2, **settings), Path("mine"))
    text = " ".join(sit("mine:pull=3", ["pull"]).split())
    assert ending in text and "You 3," in text and "Moves left before the turn cap: 2" in text
    assert re.search(r"played rest \(It was slow\) That move is a fallback.* IndexError: 7", text)
    assert "random (player 1), 1 move: Played at random or by a stand-in" in text


def test_play_and_check_say_that_the_rules_have_changed():
    pack = save_pack(small_pack("nim").without(Part.KERNEL), Path("mine"))
    Path("mine/synthesis.json").write_text(json.dumps({"rules_digest": digest(pack.rules)}))
    assert "changed" not in sit("mine", ["quit"])
    Path("mine/rules.md").write_text("The last stone now loses.")
    for text in sit("mine", ["quit"]), run_cwm("check", "mine", "--transitions", 10).stdout:
        assert "rules.md changed after the model was written" in text and "cwm repair mine" in text


def test_no_bundled_game_has_stale_rules():
    assert {stale_rules(load_pack(name)) for name in known_games()} == {None}


def test_games_explains_options():
    save_pack(tug(teams=[[0, 2], [1, 3]]), Path("mine"))
    text = " ".join(run_cwm("games", "mine:pull=3").stdout.split())
    assert "pull 3 an integer from 1 up to 9 Points for a pull" in text
    assert "Teams: 0+2 against 1+3" in text
    assert run_cwm("games", "mine", "--json").json["games"][0]["options"]["pull"]["value"] == 1
