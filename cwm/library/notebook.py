"""A position as a notebook shows it. A game's text stays text."""

from html import escape


def text(board: str) -> str:
    # The class keeps a notebook from reading dollar signs as mathematics.
    return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(board)}</pre>'


def figure(board: str, caption: str) -> str:
    """`board` is markup."""
    return f'<figure style="margin:0">{board}<figcaption>{escape(caption)}</figcaption></figure>'
