"""Small games for tests: nim, Kuhn poker, and a three-player race with rewards on the way."""

from pathlib import Path

from cwm.game.store import load_pack

PACKS = Path(__file__).parent / "packs"


def small_pack(name):
    return load_pack(PACKS / name)


def with_edit(pack, old, new, file="model.py"):
    """The pack with one piece of a file replaced, to plant a fault."""
    assert pack.files[file].count(old) == 1
    return pack.with_files({file: pack.files[file].replace(old, new)})


def with_board(name):
    """Kuhn poker or spyglass, with its board.py. In spyglass, burying a card takes two clicks."""
    board = (PACKS.parent / "boards" / f"{name}.py").read_text()
    return small_pack(name).with_files({"board.py": board})
