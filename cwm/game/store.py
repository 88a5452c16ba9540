"""Packs on disk: find one by what a person typed, open it, and save it."""

import re
from dataclasses import replace
from pathlib import Path

import tomli_w

from cwm.errors import InputError, unknown
from cwm.game.code import Part
from cwm.game.files import parse, read_bytes, read_text, read_toml, user_path, write_atomic
from cwm.game.folders import bundled_games, is_reserved, user_games
from cwm.game.limits import MAX_NETWORK_BYTES, MAX_RULES_BYTES
from cwm.game.pack import OPENSPIEL_PREFIX, RULES_FILE, Pack
from cwm.game.settings import Settings

SETTINGS_FILE = "game.toml"


def known_games() -> dict[str, Path]:
    """The folder of each game that has a name."""
    bundled, own = (
        {path.parent.name: path.parent for path in sorted(root.glob(f"*/{SETTINGS_FILE}"))}
        for root in (bundled_games(), user_games())
    )
    return bundled | {name: folder for name, folder in own.items() if not is_reserved(name)}


def load_pack(game: str | Path) -> Pack:
    """Open a bundled game, a game that the user made, or the pack in a folder.

    Options follow a colon, as in `hearts:players=3,target=50`.
    """
    place, options = split_options(game)
    folder = _find(place)
    settings = parse(Settings, read_toml(folder / SETTINGS_FILE), folder / SETTINGS_FILE)
    present = [part for part in Part if part is Part.MODEL or (folder / part.file).exists()]
    return Pack(
        settings,
        rules=read_text(folder / RULES_FILE, limit=MAX_RULES_BYTES),
        parts={part: read_text(folder / part.file) for part in present},
        referee_source=_referee_source(folder, settings),
        networks=_networks(folder),
        path=folder,
        bundled=folder.resolve().parent == bundled_games().resolve(),
    ).with_options(options)


def split_options(game: str | Path) -> tuple[str | Path, dict[str, str]]:
    """A game's name or path, and the options typed after it. A path that exists has none."""
    place, colon, rest = str(game).rpartition(":")
    if not colon or "=" not in rest or place + colon == OPENSPIEL_PREFIX or _exists(game):
        return game, {}
    options: dict[str, str] = {}
    for item in rest.split(","):
        name, _, value = (piece.strip() for piece in item.partition("="))
        if not (name and value):
            raise InputError(f"Write each option of a game as NAME=VALUE, not {item[:80]!r}.")
        if name in options:
            raise InputError(f"{str(game)[:80]!r} sets {name!r} twice.")
        options[name] = value
    return place if isinstance(game, str) else Path(place), options


def save_pack(pack: Pack, folder: Path) -> Pack:
    """Write `pack` into `folder`, removing optional code that it no longer has."""
    for name, text in pack.files.items():
        write_atomic(folder / name, text)
    for part in set(Part) - pack.parts.keys():
        (folder / part.file).unlink(missing_ok=True)
    for variant, weights in pack.networks.items():
        write_atomic(folder / network_file(variant), weights)
    write_atomic(folder / SETTINGS_FILE, tomli_w.dumps(pack.settings.model_dump(exclude_none=True)))
    return replace(pack, path=folder)


def network_file(variant: str) -> str:
    """`network.safetensors`, or for a variant `network.players=3.safetensors`."""
    return ".".join(filter(None, ["network", variant, "safetensors"]))


def _networks(folder: Path) -> dict[str, bytes]:
    return {
        variant: read_bytes(path, limit=MAX_NETWORK_BYTES)
        for path in sorted(folder.glob("network*.safetensors"))
        if path.name == network_file(variant := path.stem.partition(".")[2])
    }


def _referee_source(folder: Path, settings: Settings) -> str | None:
    if not settings.referee or settings.referee.startswith(OPENSPIEL_PREFIX):
        return None
    if not (folder / settings.referee).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder / SETTINGS_FILE}: a referee file must be inside the pack.")
    return read_text(folder / settings.referee)


def _exists(game: str | Path) -> bool:
    try:
        return user_path(game).exists()
    except OSError:  # a long list of options is too long a name for a file
        return False


def _find(game: str | Path) -> Path:
    known = known_games()
    if isinstance(game, str) and game in known:
        return known[game]
    path = user_path(game)
    if (path / SETTINGS_FILE).is_file():
        return path
    if path.name == SETTINGS_FILE and path.is_file():
        return path.parent
    if path.exists():
        raise InputError(f"{path} is not a game pack: a pack is a folder with a game.toml.")
    name, colon, rest = str(game).rpartition(":")
    if colon and (name in known or (user_path(name) / SETTINGS_FILE).is_file()) and name:
        raise InputError(f"Write each option of a game as NAME=VALUE, not {rest[:80]!r}.")
    if len(str(game)) < 200 and (call := re.fullmatch(r"([^(,]+?) ?[(,](.+=[^)]+)\)?", str(game))):
        raise InputError(f"A game's options follow a colon: write {call[1] + ':' + call[2]!r}.")
    raise unknown("game", str(game), known)
