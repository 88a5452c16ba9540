"""A run that began without a reading, as those of c9e7b13 did, goes on without one."""

import re
import unicodedata
from collections import Counter

from cwm.game.cache import digest
from cwm.llm.templates import fenced
from cwm.llm.transcript import Transcript
from cwm.synthesis.rules.reading import KIND
from cwm.synthesis.sources import Sources

_QUOTED_RULES = re.compile(r"^(`{3,})markdown\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
_PAGE_MARK = re.compile(r"^\[Page \d+\]$", re.MULTILINE)


def rules_begun_with(calls: Transcript, sources: Sources, *, alone: bool) -> str | None:
    """The text that such a run took from these files. `alone`: it had no true games."""
    if calls.prompts(KIND):
        return None
    for prompt in calls.prompts("notation" if alone else "model"):
        rules = _as_quoted(prompt, sources)
        waiting = prompt in calls.unanswered("notation")
        if rules and (not alone or waiting or calls.is_saved("notation", digest({"rules": rules}))):
            return rules
    return None


def _as_quoted(prompt: str, sources: Sources) -> str | None:
    if fenced(sources.text, "markdown") in prompt:
        return sources.text
    # That release read a PDF with another library, which spaces and orders its text otherwise.
    quoted = _QUOTED_RULES.search(prompt)
    same = sources.pictures and quoted and _letters(quoted[2]) == _letters(sources.text)
    return quoted[2] + "\n" if quoted and same else None


def _letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", _PAGE_MARK.sub("", text))))
