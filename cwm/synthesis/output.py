"""The output folder: one run at a time, no stranger's files overwritten, no pack lost."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.code import Part
from cwm.game.files import read_text, write_atomic
from cwm.game.pack import Pack
from cwm.game.records import Record, write_records
from cwm.game.store import save_pack
from cwm.referees.source import REFEREE_FILE
from cwm.synthesis.summary import SUMMARY_FILE, Summary, read_summary

TRANSCRIPT = "transcript"
RECORDS_FILE = "records.jsonl"
MARKER = ".cwm-synthesis"
CODE_FILES = [part.file for part in Part]
PACK_FILES = ("game.toml", "rules.md", *CODE_FILES, RECORDS_FILE, SUMMARY_FILE)


class Output:
    def __init__(self, folder: Path, inputs: Collection[Path], *, repairing: bool) -> None:
        self.folder = folder
        self.transcript = folder / TRANSCRIPT
        self.backup: Path | None = None  # where the pack that was here has gone
        # The run's own inputs may be the pack's files. They are written only if we changed them.
        self._given = {
            name: "" if name == RECORDS_FILE else read_text(folder / name)
            for name in ("rules.md", REFEREE_FILE, RECORDS_FILE)
            if (folder / name).resolve() in inputs
        }
        old = read_summary(folder)
        # A finished pack stays as it is until its successor is finished too.
        precious = repairing or old is None
        self._occupied = (folder / "game.toml").exists() and (
            precious or bool(old and old.finished)
        )
        self._needs_ok = precious or bool(old and old.ok)

    def save(self, pack: Pack, summary: Summary, records: Sequence[Record]) -> Pack:
        """Store `pack`, unless it would push out a better one. The result's `path` says where."""
        write_atomic(self._rules_copy(digest(pack.rules)), pack.rules)
        draft = self.transcript / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        save_pack(pack, draft)
        if records:
            write_records(draft / RECORDS_FILE, records)
        write_atomic(draft / SUMMARY_FILE, summary.model_dump_json(indent=2) + "\n")
        if self._occupied:
            if not summary.finished or (self._needs_ok and not summary.ok):
                return replace(pack, path=draft)
            self._back_up(pack)
        # From here on there are only renames, which a full disk cannot stop halfway.
        for name in sorted({*PACK_FILES, *pack.files}, key=lambda name: name == "game.toml"):
            target = self.folder / name
            if self._given.get(name) == pack.files.get(name, ""):
                continue
            if (draft / name).exists():
                (draft / name).replace(target)
            else:
                target.unlink(missing_ok=True)
        shutil.rmtree(draft)
        return replace(pack, path=self.folder)

    def earlier_rules(self, rules_digest: str | None) -> str | None:
        """The text that an earlier run worked from, if the transcript still has it."""
        path = self._rules_copy(rules_digest or "")
        return read_text(path) if path.is_file() else None

    def _rules_copy(self, rules_digest: str) -> Path:
        return self.transcript / f"rules-{digest(rules_digest)[:12]}.md"

    def _back_up(self, successor: Pack) -> None:
        paths = [self.folder / name for name in sorted({*PACK_FILES, *successor.files})]
        old = {path.name: path.read_bytes() for path in paths if path.is_file()}
        code = [name for name in old if name.endswith((".py", ".md"))]
        if all(old[name] == successor.files.get(name, "").encode() for name in code):
            return
        self.backup = self.transcript / f"previous-{digest([old[n].hex() for n in old])[:8]}"
        for name, content in old.items():
            write_atomic(self.backup / name, content)


@contextmanager
def claim(
    folder: Path, inputs: Collection[Path] = (), *, repairing: bool = False
) -> Iterator[Output]:
    """Hold `folder` for one run. It may hold an earlier run, or the run's own `inputs`."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out takes a folder.")
    given = {path.resolve() for path in inputs}
    for name in CODE_FILES:
        if (folder / name).resolve() in given:
            raise InputError(f"{folder / name} would be overwritten. Rename it, or change --out.")
    marker = folder / TRANSCRIPT / MARKER
    if folder.exists() and not (repairing or marker.exists() or (folder / SUMMARY_FILE).exists()):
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
        yield Output(folder, given, repairing=repairing)
    finally:
        lock.release()
