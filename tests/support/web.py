"""A real server on loopback, and a client that uses it as a page would."""

import contextlib
import html
import http.client
import json
import re
import threading
from dataclasses import dataclass
from urllib.parse import urlencode

from websockets.sync.client import connect

from cwm.agents.specs import parse_spec
from cwm.game.store import save_pack
from cwm.web.server import Server


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Site(Server):
    """A running server. `host=True` makes a request the host's."""

    def __init__(self, port=0, **more):
        super().__init__("127.0.0.1", port, **more)
        thread = threading.Thread(target=self.run, daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(self.stop)

    def request(self, path, form=None, *, host=False, headers=None):
        headers = dict(headers or {})
        if host:
            key = self.host_link().partition("key=")[2]
            headers["Cookie"] = f"cwm-host-{self.address.port}={key}"
        connection = http.client.HTTPConnection(self.address.ip, self.address.port, timeout=60)
        with contextlib.closing(connection):
            body = None if form is None else urlencode(form)
            connection.request("GET" if form is None else "POST", path, body, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode())

    def table(self, pack, *agents, seed=1, **more):
        """The booking of a new table, with no pauses between moves."""
        seats = [parse_spec(agent) for agent in agents]
        return self.hall.open(pack, seats, seed=seed, **{"pace": 0} | more).booking

    def url(self, secret):
        return f"{self.address.own}/t/{secret}"

    @contextlib.contextmanager
    def sit(self, secret, **more):
        with connect(f"ws{self.url(secret)[4:]}/live", proxy=None, **more) as socket:
            yield Sitter(self, secret, socket)


class Sitter:
    def __init__(self, site, secret, socket):
        self._site, self._secret, self._socket = site, secret, socket
        self.frame, self.received = {}, []

    def until(self, wanted):
        while not wanted(self.frame):
            self.received.append(self._socket.recv(timeout=60))
            self.frame = json.loads(self.received[-1])
        return self.frame

    def turn(self, after=None):
        """The next frame in which this seat is to move, or the game is over."""
        return self.until(lambda f: (f.get("moves") or f.get("over")) and f["stamp"] != after)

    def ask(self, act, **form):
        form = {"stamp": self.frame.get("stamp", "")} | form
        return self._site.request(f"/t/{self._secret}/{act}", form)

    def play(self, action=None):
        frame = self.turn()
        assert self.ask("move", action=action or frame["moves"][0]).status == 204
        return self.until(lambda later: later["stamp"] != frame["stamp"])


def followed_links(page):
    """The statuses of a report's first and last link to games, as `cwm serve` answers them."""
    with Site(shelves=[page]) as site:
        served = site.request(f"/files/0/{page.name}", host=True).text
        assert "<html data-served " in served
        links = re.findall(r'href="\./([^"]+)"', served)
        ends = [html.unescape(link) for link in (links[0], links[-1])]
        return {site.request(f"/files/0/{link}", host=True).status for link in ends}


def on_disk(pack, tmp_path):
    """A table keeps its pack's folder, and a report is written there."""
    return save_pack(pack, tmp_path / pack.name)
