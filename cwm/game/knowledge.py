"""Short names for what a player knows: equal views have equal keys, in any process."""

import hashlib
import json

from cwm.game.contract import Observation, View


def view_key(view: View) -> str:
    """The name of the information set that `view` leads to."""
    key = ""
    for observation, action in view:
        key = after_seeing(key, observation)
        if action is not None:
            key = after_doing(key, action)
    return key


def after_seeing(key: str, observation: Observation) -> str:
    """Equal observations count alike whether or not they came through JSON, with 1.0 as 1."""
    data = json.loads(
        json.dumps(observation),
        parse_float=lambda text: int(number) if (number := float(text)).is_integer() else number,
    )
    return after_doing(key, json.dumps(data, sort_keys=True))


def after_doing(key: str, action: str) -> str:
    return hashlib.blake2b(ascii((key, action)).encode(), digest_size=12).hexdigest()
