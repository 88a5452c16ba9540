"""Reading people's files, and writing ours whole or not at all."""

import os
import re
import tomllib
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from cwm.errors import InputError, unknown
from cwm.game.encoding import decode
from cwm.game.limits import MAX_SOURCE_BYTES

Parsed = TypeVar("Parsed", bound=BaseModel)


def user_path(text: str | Path) -> Path:
    """The path that a person typed, with `~` as a shell reads it."""
    if "\0" in str(text):
        raise InputError(f"{str(text)[:80]!r} cannot be the name of a file.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's fails on an unknown user)


def file_stem(name: str) -> str:
    """A game's name, made fit to begin a file's."""
    return re.sub(r"\W+", "_", name)[:150]


def read_bytes(path: Path, *, limit: int) -> bytes:
    """The contents of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if max(size, len(data)) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    return data


def read_text(path: Path, *, limit: int = MAX_SOURCE_BYTES) -> str:
    return decode(read_bytes(path, limit=limit), path)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error


def parse(kind: type[Parsed], data: object, source: object) -> Parsed:
    """Validate `data` as one of our file formats, naming `source` and the first mistake."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        # A wrong version explains every other mistake, and a misspelt key a missing one.
        first = min(
            error.errors(), key=lambda e: (e["loc"] != ("format",), e["type"] != "extra_forbidden")
        )
        key = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            problem = str(unknown("key", key, kind.model_fields))
        elif first["type"] == "missing":
            problem = f"The key {key!r} is missing."
        elif first["type"] == "settings":
            problem = f"{key}{': ' * bool(key)}{first['msg'].rstrip('.')}."
        elif key == "format" and isinstance(first["input"], int):
            problem = (
                f"Format {repr(first['input'])[:40]} is not one that this release reads"
                f" ({first['msg'].lower()}). A later release of cwm may have written it."
            )
        else:
            problem = f"{key or 'Wrong content'}: {first['msg']}, not {repr(first['input'])[:80]}."
        raise InputError(f"{source}: {problem}") from error


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def destination(path: Path, *, holding: str, is_ours: Callable[[Path], bool]) -> Path:
    """The file behind `path`, if writing it would replace nothing but an earlier `holding`."""
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise InputError(f"{path} is {kind}. Give the name of a file.")
    if path.is_file() and path.stat().st_size and not is_ours(path):
        raise InputError(f"{path} exists and is not {holding}. Give another name, or delete it.")
    for parent in path.parents:
        if parent.exists() and not parent.is_dir():
            raise InputError(f"Cannot write {path}: {parent} is not a folder.")
    return Path(os.path.realpath(path))
