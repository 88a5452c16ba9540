"""Training that is not in the pack yet, and the network that a run starts from."""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from cwm.errors import InputError, ModelError
from cwm.game.files import read_bytes, write_atomic
from cwm.game.limits import MAX_NETWORK_BYTES
from cwm.game.network import StoredNetwork, decode, encode, network_of, training_digest
from cwm.game.pack import Pack
from cwm.game.store import network_file

FOLDER = "training"
log = logging.getLogger("cwm")


class Checkpoint:
    """One variant's latest weights, in the pack's `training` folder until they have won."""

    def __init__(self, pack: Pack, folder: Path) -> None:
        self._pack = pack
        self.path = folder / FOLDER / network_file(pack.variant)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        self.path.parent.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.path.with_suffix(".lock")).acquire(blocking=False)
        except Timeout as error:
            message = f"Another run is training {self._pack.label}. Wait, or stop it."
            raise InputError(message) from error
        with lock:
            yield

    def save(self, network: StoredNetwork) -> None:
        write_atomic(self.path, encode(network))

    def starting_point(self) -> tuple[StoredNetwork | None, str]:
        """The best network to go on from, and what to call it."""
        pack = self._pack
        own = _usable(pack)
        saved = self._saved()
        if saved and (own is None or saved.schooling.games > own.schooling.games):
            return saved, "the last checkpoint"
        if own:
            return own, "the pack's network"
        default = _usable(replace(pack, changed={})) if pack.changed else None
        return default, "the default game's network"

    def _saved(self) -> StoredNetwork | None:
        if not self.path.exists():
            return None
        try:
            saved = decode(read_bytes(self.path, limit=MAX_NETWORK_BYTES))
        except ModelError as error:
            log.warning("%s %s, so it is not used.", self.path, error)
            return None
        if saved.trained_on != training_digest(self._pack):
            log.warning("%s was trained on other code, so it is not used.", self.path)
            return None
        return saved


def _usable(pack: Pack) -> StoredNetwork | None:
    try:
        return network_of(pack)
    except ModelError as error:
        log.warning("%s: %s", pack.label, error)
        return None
