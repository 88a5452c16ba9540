"""Variants or packs side by side: what changed between them, on the same deals."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from cwm.analysis import words
from cwm.analysis.games.archive import Played
from cwm.analysis.results import Analysis
from cwm.analysis.stats.choices import FEWEST_GAMES
from cwm.analysis.stats.estimates import RISK, Estimate, mean
from cwm.analysis.stats.yardstick import first_place
from cwm.analysis.summary import Study
from cwm.analysis.words import listed, number, quoted, side
from cwm.errors import InputError
from cwm.game.outcome import has_winners, outcomes, team_scores
from cwm.game.pack import Pack
from cwm.game.settings import spell

MAX_VARIANTS = 16
MAX_FOLLOWED = 6  # families of moves
CHANGES_RISK = 0.02  # shared among all the differences
_VERDICTS = {"dominant": "too strong", "fair": "fair", "unused": "hardly ever worth taking"}


class Change(BaseModel):
    """A variant's figure less the first one's, over the deals that both played."""

    variant: str
    figure: str
    is_share: bool
    deals: int
    difference: Estimate
    sure: bool  # allowing for the number of figures that were compared


class Comparison(BaseModel):
    format: Literal[1] = 1
    conclusions: list[str]
    names: list[str]  # of the variants
    followed: list[str]  # the families of moves that are shown for each
    changes: list[Change]
    fallbacks: int
    variants: list[Analysis]


def variants_of(packs: Sequence[Pack], vary: Sequence[str]) -> list[Pack]:
    """Each pack with each combination of the values in texts such as `cost=2,3,4`."""
    values: dict[str, list[str]] = {}
    for text in vary:
        name, _, given = (part.strip() for part in text.partition("="))
        chosen = [value.strip() for value in given.split(",")]
        if not (name and all(chosen)) or "=" in given:
            raise InputError(f"Write --vary NAME=A,B,C once for each option, not {text[:80]!r}.")
        if name in values:
            raise InputError(f"--vary names {name[:80]!r} twice.")
        values[name] = chosen
    combinations = ((p, each) for p in packs for each in itertools.product(*values.values()))
    chosen_ones = list(itertools.islice(combinations, MAX_VARIANTS + 1))
    if len(chosen_ones) > MAX_VARIANTS:
        raise InputError(f"At most {MAX_VARIANTS} variants can be compared at once.")
    variants = [p.with_options(dict(zip(values, rest, strict=True))) for p, rest in chosen_ones]
    for one, other in itertools.combinations(variants, 2):
        if one == other:
            raise InputError(f"{one.label} is given twice.")
    return variants


def compare(studies: Sequence[Study]) -> Comparison:
    names = _names([study.evidence.sample.pack for study in studies])
    analyses = [study.analysis for study in studies]
    followed, changes = _followed(studies), _changes(studies, names)
    conclusions = [text for name in followed if (text := _verdicts(name, analyses, names))]
    conclusions += _other_findings(analyses, names)
    for figure in dict.fromkeys(change.figure for change in changes if change.sure):
        sure = [
            f"{difference(c)} with {c.variant}" for c in changes if c.sure and c.figure == figure
        ]
        conclusions.append(f"Next to {names[0]}, {figure} changes by {listed(sure, MAX_VARIANTS)}.")
    return Comparison(
        conclusions=conclusions,
        names=names,
        followed=followed,
        changes=changes,
        fallbacks=sum(analysis.fallbacks for analysis in analyses),
        variants=analyses,
    )


def _names(packs: Sequence[Pack]) -> list[str]:
    """Only what tells them apart: the pack, and the options that differ."""
    places = [pack.path for pack in packs]
    differing = [
        name
        for name in dict.fromkeys(name for pack in packs for name in pack.options)
        if len({pack.options[name] for pack in packs if name in pack.options}) > 1
    ]
    by_name = len({pack.name for pack in packs}) == len(set(places))

    def name_of(pack: Pack) -> str:
        place = pack.name if by_name or pack.bundled else str(pack.path)
        options = ",".join(f"{n}={spell(pack.options[n])}" for n in differing if n in pack.options)
        return ":".join(filter(None, [place * (len(set(places)) > 1), options])) or pack.label

    return list(map(name_of, packs))


def _followed(studies: Sequence[Study]) -> list[str]:
    """The moves that the changed options name, and those whose verdicts differ or are dominant."""
    ranks: dict[str, tuple[bool, bool, int]] = {}
    verdicts: dict[str, set[str]] = {}
    for study in studies:
        for choice in study.evidence.choices:
            verdicts.setdefault(choice.name, set()).add(choice.verdict)
    flagged = {finding.subject for study in studies for finding in study.analysis.findings}
    for study in studies:
        for choice in study.evidence.choices:
            named = study.evidence.sample.asks_about(choice.family) and not choice.follows
            seen = verdicts[choice.name] - {"open"}
            if named or (choice.name in flagged and ("dominant" in seen or len(seen) > 1)):
                rank = not named, "dominant" not in seen, -sum(choice.offered)
                ranks[choice.name] = min(rank, ranks.get(choice.name, rank))
    return sorted(ranks, key=ranks.__getitem__)[:MAX_FOLLOWED]


def _verdicts(name: str, analyses: Sequence[Analysis], names: Sequence[str]) -> str | None:
    groups: dict[str, list[str]] = {}
    for analysis, variant in zip(analyses, names, strict=True):
        found = [f.kind for f in analysis.findings if f.subject == name and f.kind in _VERDICTS]
        found += [choice.verdict for choice in analysis.choices if choice.name == name]
        groups.setdefault([*found, "absent"][0], []).append(variant)
    known = [
        f"{_VERDICTS[v]} with {words.variants(at)}" for v, at in groups.items() if v in _VERDICTS
    ]
    if not known:
        return None
    text = f"{quoted(name)} is {'; '.join(known)}."
    if "absent" in groups:
        text += f" It was seldom or never on offer with {words.variants(groups['absent'])}."
    if "open" in groups:
        text += f" More games are needed for {words.variants(groups['open'])}."
    return text


def _other_findings(analyses: Sequence[Analysis], names: Sequence[str]) -> Iterator[str]:
    where: dict[str, list[str]] = {}
    for analysis, name in zip(analyses, names, strict=True):
        for finding in analysis.findings:
            if finding.kind not in _VERDICTS:
                where.setdefault(finding.headline, []).append(name)
    for headline, found in where.items():
        variants = "every variant" if found == names else words.variants(found)
        yield f"{headline} This was found with {variants}."


def _changes(studies: Sequence[Study], names: Sequence[str]) -> list[Change]:
    first = studies[0].evidence
    before = {game.id: game for game in first.skilled}
    series = []
    for study, name in zip(studies[1:], names[1:], strict=True):
        pairs = [(before[game.id], game) for game in study.evidence.skilled if game.id in before]
        old, new = _figures(first.sample.pack), _figures(study.evidence.sample.pack)
        if study.analysis.teams != studies[0].analysis.teams:
            old = {key: old[key] for key in old if not key[1]}  # a fair share differs too
        for key in old if len(pairs) >= FEWEST_GAMES else ():
            if key in new:
                series.append((name, key, [new[key](b) - old[key](a) for a, b in pairs]))
    changes = []
    for name, (figure, is_share), values in series:
        reach = max(is_share, *map(abs, values))
        strict = mean(values, (-reach, reach), CHANGES_RISK / len(series))
        changes.append(
            Change(
                variant=name,
                figure=figure,
                is_share=is_share,
                deals=len(values),
                difference=mean(values, (-reach, reach), RISK),
                sure=strict.above(0) or strict.below(0),
            )
        )
    return changes


def _figures(pack: Pack) -> dict[tuple[str, bool], Callable[[Played], float]]:
    """What is compared, each with whether it is a share of the games."""
    team = pack.teams[0]
    figures: dict[tuple[str, bool], Callable[[Played], float]] = {}
    if has_winners(pack):
        whose = f"{side(team).lower()}'s" if pack.teams[1:] else "the"
        figures[f"{whose} share of wins", True] = lambda game: first_place(pack, game, team[0])
    if pack.teams[1:]:
        figures["the share of ties", True] = lambda game: "draw" in outcomes(pack, game.returns)
    else:
        figures["the average score", False] = lambda game: team_scores(pack, game.returns)[0]
    figures["the number of moves in a game", False] = lambda game: len(game.moves)
    return figures


def difference(change: Change) -> str:
    return number(change.difference, "+z.0%" if change.is_share else "+z.1f")
