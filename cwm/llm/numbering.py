"""The names of saved calls, such as `0001-model`."""

import re
from pathlib import Path

PROMPT = ".prompt.md"
REPLY = ".reply.md"
REASONING = ".reasoning.md"


def next_stem(kind: str, *folders: Path) -> str:
    """A name whose number is above that of every file in `folders`."""
    numbers = [
        int(match[1])
        for folder in folders
        for path in folder.iterdir()
        if (match := re.match(r"([0-9]{4,})-[a-z]", path.name))
    ]
    return f"{max(numbers, default=0) + 1:04d}-{kind}"
