"""Worker side: turn a pack's files into modules, and report what goes wrong in them."""

import ast
import importlib
import linecache
import sys
import traceback
from types import ModuleType
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import REQUIRED_FUNCTIONS
from cwm.planner import bits

# This list keeps generated code self-contained. The sandbox is the boundary, not the list.
ALLOWED_IMPORTS = (
    "__future__",
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "json",
    "math",
    "operator",
    "random",
    "re",
    "string",
    "typing",
)
_ALSO_ALLOWED = {
    "model": (),
    "inference": ("model",),
    "kernel": ("bits", "numpy"),
    "value": ("bits", "kernel", "model", "numpy"),
}
CODE_FILES = tuple(f"{name}.py" for name in _ALSO_ALLOWED)

_files: dict[str, str] = {}
_modules: dict[str, ModuleType] = {}


def warm_up() -> None:
    """Import what a game may ask for, ahead of a confinement that lets no file be opened."""
    for name in ALLOWED_IMPORTS:
        importlib.import_module(name)


def install(files: dict[str, str]) -> None:
    _files.update(files)
    sys.modules["bits"] = bits


def optional_module(name: str) -> ModuleType | None:
    return module(name) if f"{name}.py" in _files else None


def module(name: str) -> Any:
    """The pack's `model`, `kernel`, `value` or `inference`, run on first use."""
    if name not in _modules:
        _modules[name] = _load(name)
    return _modules[name]


def invoke(target: str, args: dict[str, Any]) -> dict[str, Any]:
    """Call a tool. A failure comes back as text that shows only the game's own frames."""
    module_name, function = target.split(":")
    try:
        return {"result": getattr(sys.modules[module_name], function)(**args)}
    except MemoryError:
        raise  # the sandbox reports it, and replaces the worker
    except BaseException as error:
        return {"error": explain(error)}


def explain(error: BaseException) -> str:
    if isinstance(error, ModelError):
        return str(error)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in _files]
    lines = [*traceback.format_list(frames[-6:]), *traceback.format_exception_only(error)]
    return "".join(lines).rstrip()[:6000]


def _load(name: str) -> ModuleType:
    file = f"{name}.py"
    if file not in _files:
        raise ModelError(f"The pack has no {file}")
    source = _files[file]
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    tree = ast.parse(source, file)
    allowed = (*ALLOWED_IMPORTS, *_ALSO_ALLOWED[name])
    for line, imported in _imports(tree):
        if imported not in allowed:
            raise ModelError(
                f"{file}, line {line}: importing {imported!r} is not allowed. Write the logic in"
                f" the file itself, and import only from: {', '.join(allowed)}."
            )
        if imported in _ALSO_ALLOWED:
            module(imported)
    loaded = sys.modules[name] = ModuleType(name)
    exec(compile(tree, file, "exec"), vars(loaded))
    missing = [f for f in REQUIRED_FUNCTIONS if not callable(getattr(loaded, f, None))]
    if name == "model" and missing:
        raise ModelError(f"The game's code must define the functions {', '.join(missing)}")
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
