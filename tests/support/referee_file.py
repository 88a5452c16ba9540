"""Play one of the repository's own referee files in this process."""

import importlib.util
import json
import re
from pathlib import Path

from cwm.game.engine import LocalEngine

ROOT = Path(__file__).parents[2]


def load_referee(path):
    spec = importlib.util.spec_from_file_location("referee", ROOT / path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return LocalEngine(module)


def example_observation(path):
    """The JSON example in a rulebook."""
    text = (ROOT / path).read_text(encoding="utf-8")
    return json.loads(re.search(r"```json\n(.*?)```", text, re.DOTALL)[1])
