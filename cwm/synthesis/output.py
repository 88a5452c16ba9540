"""The output folder: one run at a time, no stranger's files overwritten, no pack lost."""

import re
import shutil
import threading
import tomllib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.files import read_text, user_path, write_atomic
from cwm.game.network import training_digest
from cwm.game.pack import RULES_FILE, Pack
from cwm.game.records import Record, write_records
from cwm.game.settings import Settings
from cwm.game.store import (
    SETTINGS_FILE,
    known_games,
    load_pack,
    network_file,
    save_pack,
    split_options,
)
from cwm.referees.source import REFEREE_FILE
from cwm.synthesis.summary import SUMMARY_FILE, Summary, read_summary

TRANSCRIPT = "transcript"
RECORDS_FILE = "records.jsonl"
MARKER = ".cwm-synthesis"
CODE_FILES = [part.file for part in Part]
PACK_FILES = (SETTINGS_FILE, RULES_FILE, *CODE_FILES, RECORDS_FILE, SUMMARY_FILE)
NETWORK_FILES = "network*.safetensors"
ACTIONS_FILES = "actions*.json"  # a learner depends on their numbers, so they follow the pack


class Output:
    def __init__(self, folder: Path, inputs: Collection[Path], source: Path | None) -> None:
        self.folder = folder
        self.transcript = folder / TRANSCRIPT
        self.backup: Path | None = None  # where the pack that was here has gone
        self.retired_networks = False
        self._source = source
        self._lock = threading.Lock()
        # The run's own inputs may be the pack's files. They are written only if we changed them.
        self._given = {
            name: "" if name == RECORDS_FILE else read_text(folder / name)
            for name in (RULES_FILE, REFEREE_FILE, RECORDS_FILE)
            if (folder / name).resolve() in inputs
        }
        old = read_summary(folder)
        # A finished pack stays as it is until its successor is finished too.
        precious = _same(source, folder) or old is None
        self._occupied = (folder / SETTINGS_FILE).exists() and (
            precious or bool(old and old.finished)
        )
        self._needs_ok = precious or bool(old and old.ok)

    def save(self, pack: Pack, summary: Summary, records: Sequence[Record] | None) -> Pack:
        """Store `pack`, unless it would push out a better one. The result's `path` says where.

        With `records` of None, those of the source pack stay.
        """
        with self._lock:
            pack = self._with_networks_that_fit(pack)
            draft = self._drafted(pack, summary, records)
            names = {*PACK_FILES, *pack.files, *map(network_file, pack.networks)}
            names |= {path.name for path in self.folder.glob(NETWORK_FILES)}
            names |= {path.name for path in draft.glob(ACTIONS_FILES)}
            changed = [
                name
                for name in sorted(names, key=lambda name: (name == SETTINGS_FILE, name))
                if self._given.get(name) != pack.files.get(name, "")
                and _content(draft / name) != _content(self.folder / name)
            ]
            if self._occupied and (not summary.finished or (self._needs_ok and not summary.ok)):
                return replace(pack, path=draft)
            lost = [name for name in changed if _is_work(name) and (self.folder / name).exists()]
            retiring = any(fnmatch(name, NETWORK_FILES) for name in lost)
            if retiring or (lost and self._occupied):
                self._back_up(names)
            self.retired_networks |= retiring
            # From here on there are only renames, which a full disk cannot stop halfway.
            for name in changed:
                if (draft / name).exists():
                    (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).replace(self.folder / name)
                else:
                    (self.folder / name).unlink(missing_ok=True)
            shutil.rmtree(draft)
            return replace(pack, path=self.folder)

    def earlier_rules(self, rules_digest: str | None) -> str | None:
        """The text that an earlier run worked from, if the transcript still has it."""
        path = self._rules_copy(rules_digest or "")
        return read_text(path) if path.is_file() else None

    def _rules_copy(self, rules_digest: str) -> Path:
        return self.transcript / f"rules-{digest(rules_digest)[:12]}.md"

    def _with_networks_that_fit(self, pack: Pack) -> Pack:
        """The folder's networks stay when a rerun arrives at the code that they were trained on."""
        if pack.networks or not any(self.folder.glob(NETWORK_FILES)):
            return pack
        with suppress(InputError):
            old = load_pack(self.folder)
            trained_on = old.settings.kernel_checked, training_digest(old)
            if trained_on == (pack.kernel_digest, training_digest(pack)):
                return replace(pack, networks=old.networks)
        return pack

    def _drafted(self, pack: Pack, summary: Summary, records: Sequence[Record] | None) -> Path:
        """A folder with the whole pack. What the source pack had already keeps its very bytes."""
        write_atomic(self._rules_copy(digest(pack.rules)), pack.rules)
        draft = self.transcript / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        save_pack(pack, draft)
        if records:
            write_records(draft / RECORDS_FILE, records)
        write_atomic(draft / SUMMARY_FILE, summary.model_dump_json(indent=2) + "\n")
        if source := self._source:
            kept = [
                name
                for name, text in pack.files.items()
                if (source / name).is_file() and read_text(source / name) == text
            ]
            kept += [path.name for path in source.glob(ACTIONS_FILES)]
            for name in kept + [RECORDS_FILE] * (records is None):
                if (content := _content(source / name)) is not None:
                    write_atomic(draft / name, content)
            if settings := _as_typed(source / SETTINGS_FILE, pack.settings):
                write_atomic(draft / SETTINGS_FILE, settings)
        return draft

    def _back_up(self, names: Collection[str]) -> None:
        found = {name: _content(self.folder / name) for name in sorted(names)}
        old = {name: content for name, content in found.items() if content is not None}
        self.backup = self.transcript / f"previous-{digest([old[n].hex() for n in old])[:8]}"
        for name, content in old.items():
            write_atomic(self.backup / name, content)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _is_work(name: str) -> bool:
    """Whether a file took somebody's time or money, and so is never replaced without a copy."""
    return name.endswith((".py", ".md", ".safetensors"))


def _same(first: Path | None, second: Path) -> bool:
    return first is not None and first.resolve() == second.resolve()


def _as_typed(path: Path, settings: Settings) -> bytes | None:
    """A `game.toml` with its layout and comments, if at most its kernel's digest has changed."""
    text = read_text(path)
    line = f'kernel_checked = "{settings.kernel_checked}"\n' if settings.kernel_checked else ""
    edited, found = re.subn(r"(?m)^kernel_checked *=.*\n?", line, text)
    if not found:
        edited = re.sub(r"(?m)^format *=.*\n", lambda match: match[0] + line, text)
    for candidate, content in ((text, path.read_bytes()), (edited, edited.encode())):
        with suppress(ValueError):
            if Settings(**tomllib.loads(candidate)) == settings:
                return content
    return None


def folder_for(game: str | Path, pack: Pack, out: str | Path | None, verb: str) -> Path:
    """Where a change to `pack` goes. A bundled game changes in place only if given by its path."""
    assert pack.path is not None
    place, options = split_options(game)
    if options:
        raise InputError(f"A pack's code serves all its variants. Give {place} without options.")
    if out is None and pack.bundled and isinstance(place, str) and place in known_games():
        raise InputError(f"{pack.name} is a bundled game. Add --out DIR to {verb} a copy.")
    return pack.path if out is None else user_path(out)


@contextmanager
def claim(
    folder: Path, inputs: Collection[Path] = (), *, source: Path | None = None
) -> Iterator[Output]:
    """Hold `folder` for one run. It may hold an earlier run, or the run's own `inputs`.

    `source` is the folder of the pack that the run starts from, which may be `folder` itself.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out takes a folder.")
    given = {path.resolve() for path in inputs}
    for name in CODE_FILES:
        if (folder / name).resolve() in given:
            raise InputError(f"{folder / name} would be overwritten. Rename it, or change --out.")
    marker = folder / TRANSCRIPT / MARKER
    ours = _same(source, folder) or marker.exists() or (folder / SUMMARY_FILE).exists()
    if folder.exists() and not ours:
        for path in sorted(folder.iterdir()):
            harmless = path.name.startswith((".", "__pycache__")) or (path / ".cwm").is_dir()
            if not harmless and path.resolve() not in given:
                raise InputError(
                    f"{folder} holds files that cwm new did not write, such as {path.name!r}."
                    " Choose a new or empty folder with --out."
                )
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.touch()
    lock = FileLock(marker.with_name(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is writing to {folder}. Wait, or stop it.") from error
    try:
        yield Output(folder, given, source)
    finally:
        lock.release()
