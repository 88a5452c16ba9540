"""An LLM made of files: we write a prompt, and a person or a script writes the reply.

A hidden folder holds, for each prompt, a lock that its asker keeps while it waits, and a mark once
the reply has been taken. A prompt with neither was left by an interrupted run.
"""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from cwm.errors import InputError
from cwm.game.files import read_text, write_atomic
from cwm.llm.client import Message, Reply, pictures_in
from cwm.llm.interrupts import POLL_SECONDS, Interrupts
from cwm.llm.numbering import PROMPT, REPLY, next_stem
from cwm.llm.prompt_files import prompt_files

SETTLE_SECONDS = 1.0  # how long a reply must stay unchanged

# At the level of warnings, so that a program that sets up no logging shows it too.
logger = logging.getLogger("cwm.exchange")


class Exchange:
    """Any number of threads and processes may share one folder."""

    name = "exchange"

    def __init__(
        self, folder: Path, *, pictures: bool = True, settle_seconds: float = SETTLE_SECONDS
    ) -> None:
        self.sees_pictures = pictures
        self._folder = folder
        self._state = folder / ".cwm"
        self._settle_seconds = settle_seconds
        self._interrupts = Interrupts()
        try:
            self._state.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot use {folder} as an exchange: {error.strerror}.") from error

    def complete(self, messages: Sequence[Message], *, kind: str) -> Reply:
        self._interrupts.check()
        stem, claim = self._post(kind, messages)
        prompt, reply = self._folder / (stem + PROMPT), self._folder / (stem + REPLY)
        try:
            if not reply.exists():
                given = f"{prompt}{' and the pictures that it names' * bool(pictures_in(messages))}"
                logger.warning("Give %s to an LLM. Waiting for its reply in %s", given, reply)
            text = self._wait_for(reply)
            self._taken(stem).touch()
        finally:
            claim.release()
        return Reply(text)

    def _post(self, kind: str, messages: Sequence[Message]) -> tuple[str, FileLock]:
        """Claim an abandoned prompt with this very text and pictures, or else write a new one."""
        with FileLock(self._state / "folder.lock"):
            for path in sorted(self._folder.glob(f"[0-9]*-{kind}{PROMPT}")):
                stem = path.name.removesuffix(PROMPT)
                if self._taken(stem).exists() or not self._holds(prompt_files(stem, messages)):
                    continue
                try:
                    claim = self._claim(stem)
                except Timeout:
                    continue
                if not self._taken(stem).exists():  # its asker may have finished just now
                    return stem, claim
                claim.release()
            stem = next_stem(kind, self._folder, self._state)
            for name, content in prompt_files(stem, messages).items():
                write_atomic(self._folder / name, content)
            return stem, self._claim(stem)

    def _holds(self, files: dict[str, bytes]) -> bool:
        paths = {self._folder / name: content for name, content in files.items()}
        return all(path.is_file() and path.read_bytes() == paths[path] for path in paths)

    def _claim(self, stem: str) -> FileLock:
        claim = FileLock(self._state / f"{stem}.lock")
        claim.acquire(blocking=False)
        return claim

    def _taken(self, stem: str) -> Path:
        return self._state / f"{stem}.taken"

    def _wait_for(self, reply: Path) -> str:
        """The text of `reply`, once it has some and has stopped changing."""
        seen = rejected = None
        changed = time.monotonic()
        while True:
            self._interrupts.check()
            version = _version(reply)
            if version != seen:
                seen, changed = version, time.monotonic()
            elif seen not in (None, rejected) and (
                time.monotonic() - changed >= self._settle_seconds
            ):
                try:
                    text = read_text(reply)
                    if text.strip() and _version(reply) == seen:
                        return text
                except InputError as error:
                    logger.warning("%s Waiting for it to be saved again.", error)
                rejected = seen
            time.sleep(POLL_SECONDS)


def _version(path: Path) -> tuple[int, int, int] | None:
    """Something that changes when the file does; None while it is missing or empty."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status.st_size else None
