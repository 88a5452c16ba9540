"""A prompt on disk: its text, and its pictures beside it."""

from collections.abc import Sequence

from cwm.llm.client import Message, flatten, pictures_in
from cwm.llm.numbering import PROMPT


def prompt_files(stem: str, messages: Sequence[Message]) -> dict[str, bytes]:
    """Contents by name, in the order to write them: whoever sees the prompt finds its pictures."""
    pictures = {f"{stem}.{picture.name}": picture.data for picture in pictures_in(messages)}
    text = flatten(messages)
    if pictures:
        names = "".join(f"- {name}\n" for name in pictures)
        text = (
            "These pictures are part of this prompt. They lie beside its file, to be attached or"
            f" opened:\n\n{names}\n{text}"
        )
    return pictures | {stem + PROMPT: text.encode(errors="replace")}
