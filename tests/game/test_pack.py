import pytest

from cwm.errors import InputError
from cwm.game.folders import user_games
from cwm.game.store import load_pack, save_pack
from support import small_pack

NIM = small_pack("nim")


def test_a_saved_pack_opens_by_name_with_the_same_content():
    save_pack(NIM, user_games() / "stones")
    assert load_pack("stones").digest == NIM.digest
    assert not load_pack("stones").bundled
    with pytest.raises(InputError, match="Did you mean 'stones'"):
        load_pack("stone")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2\nnew = 1", "Format 2 is not one"),
        ("players", "player", "Did you mean 'players'"),
        ("players = 2", "players = 0", "players: .* not 0"),
        ('"perfect"', '"full"', "'perfect' or 'imperfect'"),
        ("format = 1", "format = ", "not valid TOML"),
        ("format = 1", "format = 1\nreferee = '../other.py'", "inside the pack"),
        ("format = 1", 'format = 1\nreferee = "a\\u0000"', "referee: "),
        ("format = 1", 'format = "1"', "format: Input should be 1, not '1'"),
        ("min_return = -1.0", "min_return = 5", "max_return: .* at least min_return"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, old, new, message):
    settings = save_pack(NIM, tmp_path).path / "game.toml"
    settings.write_text(settings.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_pack(tmp_path)


@pytest.mark.parametrize(("name", "own"), [("othello", True), ("connect_four", False)])
def test_a_users_game_keeps_a_name_that_was_bundled_after_it(name, own):
    save_pack(small_pack("nim"), user_games() / name)
    assert (load_pack(name).name == "nim") == own
