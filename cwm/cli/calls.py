"""An LLM's call in the terminal."""

from collections.abc import Iterator

from rich.text import Text

from cwm.cli.console import plain
from cwm.game.calls import Call
from cwm.report.bills import itemized


def call_lines(call: Call, *, prompt: bool) -> Iterator[Text]:
    """Quoted behind a bar, so that nothing in a reply passes for a line of the game."""
    for title, text, style in (
        ("Prompt", call.prompt if prompt else "", "dim"),
        ("Reasoning", call.reasoning, "dim italic"),
        (f"Reply of {call.llm} ({itemized(call.bill)})", call.reply or "(empty)", ""),
    ):
        if text.strip():
            yield Text(plain(f"    {title}:"), style="dim")
            for line in text.strip().splitlines():
                yield Text.assemble(("    │ ", "dim"), (plain(line), style))
    if call.problem:
        yield Text(plain(f"    {call.problem}"), style="yellow")
