"""The stored result of each row, and the README's table of them."""

from pathlib import Path

from pydantic import BaseModel

from cwm.game.files import write_atomic

from .measures import Interval
from .rows import ROWS, Row

HERE = Path(__file__).parent
MEASURED = HERE / "measured"
README = HERE / "README.md"
START, END = "<!-- table -->\n", "<!-- end of table -->\n"
TROUBLES = ("opponent_fallbacks", "mismatches", "forfeits", "capped")


class Result(BaseModel):
    game: str
    agent: str
    opponent: str
    pack_digest: str
    seed: int
    games: int
    distinct_games: int
    value: float
    interval: Interval | None  # 95%; none from a single deal
    seconds_per_move: float  # the agent's, forced moves included
    fallbacks: int  # the agent's moves made without its search, because something failed
    opponent_fallbacks: int
    mismatches: int
    forfeits: int  # by either side
    capped: int

    def figure(self, row: Row) -> str:
        ends = " to ".join(format(end, row.measure.style) for end in self.interval or ())
        return f"{self.value:{row.measure.style}} ({ends or 'no interval'})"

    def count(self) -> str:
        repeats = self.distinct_games < self.games
        return f"{self.games:,}" + f" ({self.distinct_games:,} distinct)" * repeats

    def troubles(self) -> str:
        counts = {name.replace("_", " "): getattr(self, name) for name in TROUBLES}
        return "; ".join([str(self.fallbacks), *(f"{k}: {n}" for k, n in counts.items() if n)])


def publish(result: Result) -> None:
    MEASURED.mkdir(exist_ok=True)
    write_atomic(MEASURED / f"{result.game}.json", result.model_dump_json(indent=2) + "\n")
    write_atomic(README, readme())


def readme() -> str:
    """The README, with its table made from the stored results."""
    lines = [
        "| game | against | measure | result (95% interval) | target | agent | games | fallbacks |",
        "|---|---|---|--:|--:|---|--:|--:|",
        *(f"| {' | '.join(_cells(row))} |" for row in ROWS),
    ]
    text = README.read_text(encoding="utf-8")
    return text.partition(START)[0] + START + "\n".join(lines) + "\n" + text[text.index(END) :]


def _cells(row: Row) -> list[str]:
    cells = [f"`{row.game}`", row.against, row.measure.words]
    if not (file := MEASURED / f"{row.game}.json").exists():
        return [*cells, "not measured", row.target, "", "", ""]
    result = Result.model_validate_json(file.read_bytes())
    figures = [result.figure(row), row.target, f"`{result.agent}`"]
    return [*cells, *figures, result.count(), result.troubles()]
