"""How soon a person's move shows in Chromium: `python benchmarks/web.py`.

It times a move's last click to the next painted frame, first on an idle server and then while
full-strength agents play at the other tables. It takes about two minutes on an idle machine.
On a busy one the agents, which run at a low priority, are slow to get ready.
"""

import contextlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

import psutil
import typer
from playwright.sync_api import Page, sync_playwright
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from cwm.game.store import load_pack

_STOPWATCH = """
window.delays = [];
let clicked = null;
addEventListener("click", (event) => (clicked = event.timeStamp), true);
new MutationObserver(([change]) => {
  if (clicked === null || change.oldValue === change.target.dataset.stamp) return;
  const start = clicked;
  clicked = null;
  requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - start)));
}).observe(
  document.querySelector("main"), { attributeFilter: ["data-stamp"], attributeOldValue: true }
);
"""
_TARGETS = """(stamp) => [...document.querySelectorAll(`[data-stamp="${stamp}"] .target .halo`)]
  .map((halo) => halo.getBoundingClientRect())
  .map((box) => [box.x + box.width / 2, box.y + box.height / 2])"""
_GLANCE = 0.35  # seconds before a move, in which the last one's pieces come to rest
_MOST_CLICKS = 24


def main(
    game: str = "backgammon",
    others: str = typer.Option(
        "connect_four,backgammon,hearts", help="Played at the other tables."
    ),
    tables: int = 10,
    seconds: float = typer.Option(45, help="Of play among busy tables. Alone it is a third."),
    patience: float = typer.Option(300, help="Seconds to wait for the other tables' agents."),
    cold: bool = typer.Option(False, help="Start with no machine code, so that agents compile."),
) -> None:
    with _server(cold) as (process, link), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(link)
        base = link.partition("/?")[0]
        _say(f"Playing {game} alone for {seconds / 3:.0f} s")
        idle = _delays(page, base, game, seconds / 3)
        games = others.split(",")
        watchers = [
            _Watcher(_open(page, base, games[n % len(games)], "cwm:level=full"))
            for n in range(tables - 1)
        ]
        if not cold:
            _await_agents(watchers, patience)
        _say(f"Playing {game} among {tables} tables for {seconds:.0f} s")
        before, start = (_worked(process), sum(w.moves for w in watchers)), time.monotonic()
        busy = _delays(page, base, game, seconds)
        cores = (_worked(process) - before[0]) / (time.monotonic() - start)
        made = sum(watcher.moves for watcher in watchers) - before[1]
    typer.echo(f"{game} on {os.cpu_count()} cores. From click to paint, in ms:")
    for name, delays in {"1 table": idle, f"{tables} tables": busy}.items():
        tail = statistics.quantiles(delays, n=20, method="inclusive")[-1]
        figures = f"median {statistics.median(delays):.0f}, 95% {tail:.0f}, most {max(delays):.0f}"
        typer.echo(f"{name:>10}: {figures}, of {len(delays)} moves")
    typer.echo(
        f"Busy over idle, by the median: {statistics.median(busy) / statistics.median(idle):.2f}."
        f" Meanwhile the server and its workers used {cores:.1f} cores, and the other tables"
        f" showed {made} new positions."
    )


def _say(words: str) -> None:
    typer.echo(f"{time.strftime('%T')} {words}", err=True)


def _await_agents(watchers: Sequence["_Watcher"], patience: float) -> None:
    deadline, said = time.monotonic() + patience, None
    while (ready := sum(watcher.ready for watcher in watchers)) < len(watchers):
        if faults := [watcher.fault for watcher in watchers if watcher.fault]:
            sys.exit(f"A table failed: {faults[0]}")
        if time.monotonic() > deadline:
            sys.exit(f"After {patience:.0f} s, agents are thinking at only {ready} tables.")
        if ready != said:
            _say(f"Agents are thinking at {(said := ready)} of {len(watchers)} other tables")
        time.sleep(0.5)


@contextlib.contextmanager
def _server(cold: bool) -> Iterator[tuple[psutil.Process, str]]:
    with tempfile.TemporaryDirectory() as folder:
        places = {"CWM_DATA_DIR": folder} | ({"CWM_CACHE_DIR": folder} if cold else {})
        command = [sys.executable, "-m", "cwm", "serve", "--port", "0"]
        with subprocess.Popen(
            command,
            env=os.environ | places,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            try:
                assert server.stdout
                yield psutil.Process(server.pid), server.stdout.readline().strip()
            finally:
                server.terminate()


def _open(page: Page, base: str, game: str, first: str, rest: str | None = None) -> str:
    seats = {f"seat.{n}": rest if n and rest else first for n in range(load_pack(game).players)}
    return page.request.post(f"{base}/tables", form={"game": game, "pace": "normal", **seats}).url


def _delays(page: Page, base: str, game: str, seconds: float) -> list[float]:
    """At the usual pace, so most of the time goes in the opponent's turns."""
    rng = random.Random(0)
    page.goto(_open(page, base, game, "human", "random"))
    page.wait_for_selector("#status.mine")
    page.evaluate(_STOPWATCH)
    deadline = time.monotonic() + seconds
    while len(delays := page.evaluate("delays")) < 2 or time.monotonic() < deadline:
        page.wait_for_selector("#status:is(.mine, .over)")
        if page.is_visible("#again"):
            page.evaluate("document.getElementById('again').onclick()")
            page.wait_for_selector("#again", state="hidden")
            continue
        time.sleep(_GLANCE)
        stamp = page.get_attribute("main", "data-stamp")
        for _ in range(_MOST_CLICKS):
            if not (places := page.evaluate(_TARGETS, stamp)):
                break
            page.mouse.click(*rng.choice(places))
            time.sleep(_GLANCE)
        page.wait_for_function(f"() => delays.length > {len(delays)}")
    return list(delays)


class _Watcher(threading.Thread):
    """A spectator, so that the table is drawn at every move."""

    def __init__(self, link: str) -> None:
        super().__init__(daemon=True)
        self._address = f"ws://{urlsplit(link).netloc}{urlsplit(link).path}/live"
        self._stamps: set[str] = set()
        self.ready = False
        self.fault: str | None = None
        self.start()

    @property
    def moves(self) -> int:
        return len(self._stamps)

    def run(self) -> None:
        with contextlib.suppress(ConnectionClosed), connect(self._address, proxy=None) as socket:
            for frame in map(json.loads, socket):
                self._stamps.add(frame.get("stamp", ""))
                self.fault = frame["fault"]
                self.ready |= "thinking" in frame.get("status", "")


def _worked(server: psutil.Process) -> float:
    seconds = 0.0
    for process in [server, *server.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


if __name__ == "__main__":
    typer.run(main)
