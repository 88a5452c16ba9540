"""The flags of the commands that ask an LLM for code."""

from typing import Annotated

import typer

LlmOption = Annotated[
    str | None,
    typer.Option(
        "--llm",
        metavar="LLM",
        help="anthropic/MODEL, openai/MODEL or exchange/DIR. Default: the one whose key is set.",
    ),
]
UrlOption = Annotated[
    str | None, typer.Option("--url", metavar="URL", help="A compatible server's base URL.")
]
MaxCallsOption = Annotated[int, typer.Option(metavar="N", help="The most LLM calls to make.")]
FasterOption = Annotated[
    int, typer.Option(metavar="N", help="Rounds of asking for a faster kernel.")
]
ValuesOption = Annotated[int, typer.Option(metavar="N", help="Value functions to try.")]
ConversationOption = Annotated[
    bool, typer.Option("--conversation", help="Repair in one chat, not in a tree of fresh prompts.")
]
