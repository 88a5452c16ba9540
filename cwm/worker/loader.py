"""Turn a pack's files into modules, and report what goes wrong in them."""

import ast
import importlib
import linecache
import sys
import traceback
from types import ModuleType
from typing import Any

from cwm.errors import ModelError
from cwm.game.code import ALLOWED_IMPORTS
from cwm.game.contract import REQUIRED_FUNCTIONS
from cwm.worker.compiler import bits

_ALSO_ALLOWED = {
    "model": (),
    "inference": ("model",),
    "mapping": ("model",),
    "board": ("model", "table"),
    "kernel": ("bits", "numpy"),
    "value": ("bits", "kernel", "model", "numpy"),
    "features": ("bits", "kernel", "numpy"),
}

_sources: dict[str, str] = {}  # by part
_files: dict[str, str] = {}  # what errors call each part
_modules: dict[str, ModuleType] = {}


def warm_up() -> None:
    """Import what a game may ask for, ahead of a confinement that lets no file be opened."""
    for name in ALLOWED_IMPORTS:
        importlib.import_module(name)


def install(sources: dict[str, str], options: dict[str, Any], model_name: str) -> None:
    _sources.update(sources)
    _files.update({part: model_name if part == "model" else f"{part}.py" for part in sources})
    constants = sys.modules["options"] = ModuleType("options")
    vars(constants).update(options)
    sys.modules["bits"] = bits


def has(name: str) -> bool:
    return name in _sources


def optional_module(name: str) -> ModuleType | None:
    return module(name) if has(name) else None


def module(name: str) -> Any:
    """The pack's `model`, `kernel` or another part, run on first use."""
    if name not in _modules:
        _modules[name] = _load(name)
    return _modules[name]


def explain(error: BaseException) -> str:
    if isinstance(error, ModelError):
        return str(error)
    lines = [*traceback.format_list(_frames(error)[-6:]), *traceback.format_exception_only(error)]
    return "".join(lines).rstrip()[:6000]


def blame(error: BaseException) -> str | None:
    """The file whose code the harness had called when `error` arose, if that can be told."""
    if isinstance(error, ModelError):
        return error.file
    if frames := _frames(error):
        return frames[0].filename
    return error.filename if isinstance(error, SyntaxError) else None


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    files = _files.values()
    return [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]


def _load(name: str) -> ModuleType:
    if name not in _sources:
        raise ModelError(f"The pack has no {name}.py")
    file, source = _files[name], _sources[name]
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    tree = ast.parse(source, file)
    allowed = (*ALLOWED_IMPORTS, "options", *_ALSO_ALLOWED[name])
    for line, imported in _imports(tree):
        if imported not in allowed:
            raise ModelError(
                f"{file}, line {line}: importing {imported!r} is not allowed. Write the logic in"
                f" the file itself, and import only from: {', '.join(allowed)}.",
                file=file,
            )
        if imported in _ALSO_ALLOWED:
            module(imported)
    loaded = sys.modules[name] = ModuleType(name)
    exec(compile(tree, file, "exec"), vars(loaded))
    missing = [f for f in REQUIRED_FUNCTIONS if not callable(getattr(loaded, f, None))]
    if name == "model" and missing:
        raise ModelError(f"{file} must define the functions {', '.join(missing)}", file=file)
    return loaded


def _imports(tree: ast.AST) -> list[tuple[int, str]]:
    found: list[tuple[int, str]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(node.lineno, alias.name.split(".")[0]) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found.append((node.lineno, "." if node.level else str(node.module).split(".")[0]))
        elif isinstance(node, ast.Name) and node.id == "__import__":
            found.append((node.lineno, "__import__"))
    return found
