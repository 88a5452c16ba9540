"""`cwm doctor`: what works on this machine."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from typing import Annotated, Any

import typer
from rich.table import Table

from cwm.cli.console import JsonOption, plain, print_json, print_trimmed
from cwm.cli.synthesis.flags import UrlOption
from cwm.errors import CwmError, InputError
from cwm.game.code import Code
from cwm.game.folders import cache_folder, user_games
from cwm.llm.options import key_variable
from cwm.llm.probe import Probe, probe
from cwm.llm.providers import DEFAULT_MODELS, configured_providers
from cwm.report.bills import itemized
from cwm.runtime.program import Program
from cwm.worker.calls.probes import DescribeCompiler
from cwm_sandbox import SandboxError, confinement


def command(
    llm: Annotated[
        str | None,
        typer.Option("--llm", metavar="LLM", help="Also make one small call to this LLM."),
    ] = None,
    url: UrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the confinement in force, the compiler, and which LLM providers are configured.

    The first two are tried in a real worker, and the exit status is 1 if either fails.
    No key is shown, and no provider is contacted without --llm.
    """
    if url and not llm:
        raise InputError("--url needs --llm, to name the model.")
    found = probe(llm, url) if llm else None
    sandbox, compiler, configured = _sandbox(), _compiler(), configured_providers()
    report = {
        "ok": sandbox["ok"] and compiler["ok"] and (found is None or found.ok),
        "version": version("cwm"),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.release()} {platform.machine()}",
        "confinement": sandbox,
        "compiler": compiler,
        "providers": {name: name in configured for name in DEFAULT_MODELS},
        "folders": {"games": str(user_games()), "cache": str(cache_folder())},
    }
    if as_json:
        print_json(report | ({"llm": found.model_dump()} if found else {}))
    else:
        print_trimmed(_table(report, found))
    if not report["ok"]:
        raise typer.Exit(1)


def _sandbox() -> dict[str, Any]:
    try:
        return {"ok": True, "mechanism": confinement(), "problem": None}
    except SandboxError as error:
        return {"ok": False, "mechanism": None, "problem": str(error)}


def _compiler() -> dict[str, Any]:
    try:
        with Program(Code({}, trusted=True), [DescribeCompiler]) as program:
            name = program.ask(DescribeCompiler())
    except CwmError as error:
        return {"ok": False, "name": None, "problem": str(error)}
    return {"ok": True, "name": name, "problem": None}


def _findings(found: Probe) -> Iterator[tuple[str, str, bool]]:
    yield "LLM", found.llm, True
    for name, works, yes, no in (
        ("Key", found.key, "accepted", "not accepted"),
        ("Model", found.model, "answers", "not found"),
        ("Streaming", found.streaming, "works", "no, so a long reply may time out"),
        ("Pictures", found.pictures, "seen", f"not seen. {found.pictures_problem}"),
    ):
        yield (
            f"  {name}",
            "not tested" if works is None else yes if works else no,
            works is not False,
        )
    if found.bill:
        yield "  This call", f"{itemized(found.bill)}, {found.seconds} s", True
    if found.problem:
        yield "  Problem", found.problem, False


def _table(report: dict[str, Any], found: Probe | None) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")

    def row(name: str, text: str, *, ok: bool = True) -> None:
        table.add_row(name, plain(text), style=None if ok else "red")

    row("cwm", f"{report['version']}, Python {report['python']}, {report['platform']}")
    sandbox, compiler = report["confinement"], report["compiler"]
    if sandbox["ok"]:
        row("Confinement", f"{sandbox['mechanism']}, self-check passed")
    else:
        advice = "Only bundled games run, unless you pass --allow-unconfined."
        row("Confinement", f"None. {sandbox['problem']} {advice}", ok=False)
    row("Compiler", compiler["name"] or f"Not working. {compiler['problem']}", ok=compiler["ok"])
    for name, is_set in report["providers"].items():
        state = "configured" if is_set else f"not configured: set {key_variable(name)}"
        row(f"LLM {name}", state)
    row("LLM exchange", "needs no key")
    row("Your games", report["folders"]["games"])
    row("Cache", report["folders"]["cache"])
    for name, text, ok in _findings(found) if found else ():
        row(name, text, ok=ok)
    return table
