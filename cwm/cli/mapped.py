"""The part of `cwm check` for a referee in another notation."""

from dataclasses import asdict

from cwm.cli.console import out, plain, print_json, share
from cwm.errors import CwmError, InputError
from cwm.report.text import counted
from cwm.runtime.translator import MappingError
from cwm.validation.mapped.compare import compare_mapped
from cwm.validation.mapped.findings import Findings
from cwm.validation.mapped.notation import notation_clash
from cwm.validation.mapped.store import Pairing
from cwm.validation.progress import OnProgress
from cwm.validation.wording import show

_LAST_ACTIONS = 8
_KINDS_SHOWN = 20


def require_one_notation(pairing: Pairing, spec: str) -> None:
    """Refuse a pairing that needs a mapping and has none that is current."""
    if pairing.file.is_file():
        raise InputError(
            f"The mapping {pairing.file} was not written for the model as it is now. Add"
            " --llm LLM to have it tried, and repaired if need be. To do without, delete it."
        )
    if clash := notation_clash(pairing.pack, pairing.referee):
        raise InputError(
            f"{pairing.pack.label} and {spec} do not share a notation. {clash}\n"
            "Add --llm LLM to have an LLM write a mapping between the two."
        )


def with_saved(
    pairing: Pairing, mapping: str, seed: int, transitions: int, say: OnProgress
) -> Findings:
    pack, referee = pairing.pack, pairing.referee
    try:
        return compare_mapped(
            pack, referee, mapping, seed=seed, transitions=transitions, on_progress=say
        )
    except MappingError as error:
        raise CwmError(
            f"The mapping {pairing.file} failed. Add --llm LLM to have it repaired.\n{error}"
        ) from error


def with_llm(
    pairing: Pairing, llm: str, url: str | None, max_calls: int, seed: int, transitions: int
) -> Findings:
    # Imported here, since a check without an LLM has no use for them.
    from cwm.cli.synthesis.progress import live_progress
    from cwm.llm.providers import open_llm
    from cwm.synthesis.choices import Choices
    from cwm.synthesis.mapping import write_mapping
    from cwm.synthesis.output import TRANSCRIPT
    from cwm.synthesis.run import Run

    choices = Choices(max_calls=max_calls, seed=seed, transitions=transitions)
    writer = open_llm(llm, url=url)
    with live_progress(max_calls, as_json=False) as on_progress:
        run = Run.start(writer, pairing.folder / TRANSCRIPT, choices, on_progress)
        return write_mapping(run, pairing)


def report(pairing: Pairing, findings: Findings, spec: str, *, as_json: bool) -> int:
    """Print the findings, and give the exit status."""
    if as_json:
        _print_json(pairing, findings)
    else:
        _print(pairing, findings, spec)
    return 0 if findings.ok else 1


def _print_json(pairing: Pairing, findings: Findings) -> None:
    print_json(
        {
            "ok": findings.ok,
            "mapping": str(pairing.file),
            "games": {
                "played": findings.games,
                "results": findings.results,
                "cut_short": findings.cut_short,
            },
            "decisions": {
                "met": findings.decisions,
                "compared": findings.compared,
                "agreed": findings.agreed,
            },
            "differences": [asdict(kind) for kind in findings.differences],
            "unverified": findings.unverified,
        }
    )


def _print(pairing: Pairing, findings: Findings, spec: str) -> None:
    def say(text: str, style: str | None = None) -> None:
        out.print(plain(text), style=style, soft_wrap=True)

    kinds = findings.differences
    for kind in kinds[:_KINDS_SHOWN]:
        example = kind.example
        say(f"Difference: {kind.heading}, {counted(kind.count, 'time')}", "bold red")
        if kind.explanation:
            say(f"The mapping says: {kind.explanation}")
        else:
            say("The mapping does not explain it, and may be at fault itself.")
        say(f"  referee: {_tail(example.referee_actions)}")
        say(f"  model:   {_tail(example.model_actions)}")
        say(f"  {example.text}\n")
    if len(kinds) > _KINDS_SHOWN:
        say(f"--json lists {len(kinds) - _KINDS_SHOWN:,} more kinds.\n")
    say(f"Mapping              {pairing.file}")
    say(
        f"Games                {findings.games:,}  ({findings.results:,} compared to the result,"
        f" {findings.cut_short:,} cut short by a difference)"
    )
    for title, part, whole in (
        ("Decisions compared", findings.compared, findings.decisions),
        ("Decisions agreed", findings.agreed, findings.compared),
    ):
        say(f"{title:21}{share(part / max(whole, 1))}  ({part:,} of {whole:,})")
    for gap in findings.unverified:
        say(f"Not verified: {gap}", "yellow")
    label = pairing.pack.label
    if findings.ok:
        say(f"{label} agrees with {spec} in all that was compared.", "bold green")
    elif kinds:
        say(f"{label} differs from {spec} in {counted(len(kinds), 'way')}.", "bold red")
    else:
        say(f"No decision of {label} could be compared with {spec}.", "bold red")


def _tail(actions: list[str]) -> str:
    if len(actions) <= _LAST_ACTIONS:
        return f"after {show(actions)}" if actions else "at the start"
    return f"after {len(actions)} actions that end {show(actions[-_LAST_ACTIONS:])}"
