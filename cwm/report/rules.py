"""A game's rules, read as Markdown."""

from markdown_it import MarkdownIt


def rules_parser() -> MarkdownIt:
    """HTML stays text, so that `move <from> <to>` is shown whole and no entity hides a control."""
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("entity")
