"""Where packs and caches live."""

import os
from importlib import resources
from pathlib import Path

import platformdirs

_ALWAYS_BUNDLED = {
    *("backgammon", "bargaining", "connect_four", "generalized_chess", "generalized_tic_tac_toe"),
    *("gin_rummy", "hand_of_war", "leduc_poker", "quadranto", "tic_tac_toe"),
}


def bundled_games() -> Path:
    return Path(str(resources.files("cwm.games")))


def is_reserved(name: str) -> bool:
    """Whether `name` means a bundled game. A user's game keeps a name that was bundled after it."""
    if name not in _ALWAYS_BUNDLED and (user_games() / name).is_dir():
        return False
    return (bundled_games() / name / "game.toml").exists()


def user_games() -> Path:
    """The folder of the games that the user made, each playable by its folder's name."""
    return Path(os.environ.get("CWM_DATA_DIR") or platformdirs.user_data_dir("cwm")) / "games"


def cache_folder() -> Path:
    """Compiled code, solved policies and kernel verdicts. Safe to delete."""
    return Path(os.environ.get("CWM_CACHE_DIR") or platformdirs.user_cache_dir("cwm"))
