"""Where packs and caches live."""

import os
from importlib import resources
from pathlib import Path

import platformdirs


def bundled_games() -> Path:
    return Path(str(resources.files("cwm.games")))


def user_games() -> Path:
    """The folder of the games that the user made, each playable by its folder's name."""
    return Path(os.environ.get("CWM_DATA_DIR") or platformdirs.user_data_dir("cwm")) / "games"


def cache_folder() -> Path:
    """Compiled code, solved policies and kernel verdicts. Safe to delete."""
    return Path(os.environ.get("CWM_CACHE_DIR") or platformdirs.user_cache_dir("cwm"))
