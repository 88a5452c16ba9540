"""The `py:module:Class` agent: the user's own code, trusted, in a process of its own."""

import hashlib
import importlib
import inspect
import sys
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path

from cwm.agents.child import ChildError
from cwm.agents.hosted import HostedAgent
from cwm.agents.options import POSITIONAL
from cwm.agents.protocol import Agent
from cwm.errors import InputError, unknown
from cwm.game.pack import Pack


def from_spec(pack: Pack, options: dict[str, str]) -> Agent:
    agent = HostedAgent(partial(instantiate, pack, options))
    try:
        agent.start()
    except ChildError as error:
        raise InputError(f"Agent py:{options[POSITIONAL]} could not start: {error}") from error
    return agent


def instantiate(pack: Pack, options: dict[str, str]) -> Agent:
    """Import the class into this process, and call it with the spec's options."""
    module_name, class_name = _target(options)
    sys.path.insert(0, str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise
        missing = unknown("module", module_name, (path.stem for path in Path().glob("*.py")))
        raise InputError(f"{missing} It must be installed, or in {Path.cwd()}.") from error
    if not callable(factory := getattr(module, class_name, None)):
        agents = (name for name, value in vars(module).items() if hasattr(value, "act"))
        raise unknown(f"class in {module_name}:", class_name, agents)

    parameters = inspect.signature(factory).parameters
    arguments: dict[str, object] = {k: v for k, v in options.items() if k != POSITIONAL}
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters.values()):
        for key in arguments.keys() - parameters.keys():
            raise unknown(f"{class_name} option", key, parameters.keys() - {"game"})
    if "game" in parameters:
        arguments["game"] = pack
    agent: Agent = factory(**arguments)
    if not callable(getattr(agent, "act", None)):
        raise InputError(f"{module_name}:{class_name} is no agent: it has no method act(turn).")
    return agent


def source_digest(options: dict[str, str]) -> str | None:
    """A fingerprint of the agent's module, if its file can be found without importing it."""
    folders, origin = [str(Path.cwd()), *sys.path], None
    importlib.invalidate_caches()
    for part in _target(options)[0].split("."):
        if (found := PathFinder.find_spec(part, folders)) is None:
            return None
        folders, origin = list(found.submodule_search_locations or []), found.origin
    if origin is None or not Path(origin).is_file():
        return None
    return hashlib.sha256(Path(origin).read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _target(options: dict[str, str]) -> tuple[str, str]:
    target = options.get(POSITIONAL, "")
    module, _, name = target.partition(":")
    if module.endswith(".py") or not all(map(str.isidentifier, [*module.split("."), name])):
        raise InputError(
            f"Write your own agent as py:MODULE:CLASS, not {'py:' + target[:80]!r}."
            " For the class Bot in ./my_bot.py, that is py:my_bot:Bot."
        )
    return module, name
