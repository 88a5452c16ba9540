"""What to try next about a move that is too strong or unused: the option that names it."""

import shlex

from cwm.analysis.games.families import Family, words_in
from cwm.game.pack import Pack
from cwm.game.settings import spell


def command_to_try(pack: Pack, family: Family) -> str | None:
    """It varies that option: back to its default if it was changed, and else a step each way."""
    for name, option in (pack.settings.options or {}).items():
        now, usual = pack.options[name], option.default
        if type(now) is not int or type(usual) is not int or not family.named_in(words_in(name)):
            continue
        step = max(1, abs(now) // 3)
        wanted = {now, (now + usual) // 2, usual} if now != usual else {now - step, now, now + step}
        if (values := sorted(filter(option.allows, wanted)))[1:]:
            kept = ",".join(f"{n}={spell(value)}" for n, value in pack.changed.items() if n != name)
            place = pack.name if pack.bundled or not pack.path else str(pack.path)
            game = ":".join(filter(None, ["./" * place.startswith("-") + place, kept]))
            vary = f"{name}={','.join(map(str, values))}"
            return shlex.join(["cwm", "analyze", game, "--vary", vary])
    return None
