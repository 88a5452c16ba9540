import pytest

from cwm.cli.play import narration
from cwm.game.records import write_records
from cwm.play.saves import Saved
from cwm.play.seating import seating
from cwm.play.session import Session
from cwm.web.wording import role_of
from support import PACKS, small_pack
from support.cli import run_cwm
from support.spyglass import record_of

RACE = small_pack("dice_race")
PLAYED = ["walk", "walk", "gamble", "hit", "walk", "walk"]


@pytest.mark.parametrize(
    ("start", "shape"), [(0, "walk,walk,gamble,,hit,walk,,walk"), (2, "gamble,hit,walk,walk")]
)
def test_long_turns_are_set_off_once_play_has_gone_round(tmp_path, start, shape):
    saved = Saved(tmp_path / "game", record_of(RACE, PLAYED), RACE)
    with Session(RACE, seating(RACE, ["random"], 2), saved=saved) as session:
        lines = narration.log(session, session.events(2, start))
        assert ",".join(line.plain.rpartition(" ")[2] for line in lines) == shape


def test_a_seat_does_not_bear_its_agent_s_number_in_the_match(tmp_path):
    record = record_of(RACE, [*PLAYED, "walk"], agents=["random#3", "random", "random#2"])
    write_records(tmp_path / "games.jsonl", [record])
    text = run_cwm("replay", tmp_path / "games.jsonl", "--game", PACKS / "dice_race").stdout
    assert "Player 0 (random): walk" in text and "random#" not in text
    assert role_of("random#3") == role_of("random")
