"""Whether a pack's code was written for the rules that it now holds."""

import json
import shlex

from cwm.errors import InputError
from cwm.game.cache import digest
from cwm.game.files import read_text
from cwm.game.pack import RULES_FILE, Pack

SUMMARY_FILE = "synthesis.json"


def stale_rules(pack: Pack) -> str | None:
    """A warning, if the rules changed after the model was written or may have."""
    if pack.path is None or not (path := pack.path / SUMMARY_FILE).exists():
        return None
    try:
        written_for = json.loads(read_text(path)).get("rules_digest")
    except (InputError, ValueError, RecursionError, AttributeError):
        return f"{path} is damaged, so nothing shows that the model was written for these rules."
    if written_for in (None, digest(pack.rules)):
        return None
    return (
        f"{RULES_FILE} changed after the model was written, so the game still follows the earlier"
        f" rules. To bring it up to date: cwm repair {shlex.quote(str(pack.path))}"
    )
