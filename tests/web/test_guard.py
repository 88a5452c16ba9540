import socket
import subprocess
import sys
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from cwm.game.code import Part
from cwm.runtime.program import Program
from cwm.web import limits
from cwm.web.address import Address
from cwm.worker.calls.engine import HasWords
from support import PACKS, small_pack
from support.cli import run_cwm


def test_only_the_host_starts_tables_and_only_with_levels(site):
    form = {"game": "tic_tac_toe", "seat.0": "human", "seat.1": "random"}
    booking = site.table(small_pack("nim"), "human", "human")
    table = f"/tables/{booking.id}"
    assert "You need a link" in site.request("/?key=guess").text
    for path in ("/new?game=othello", "/cover?game=othello", table, f"{table}/replay", "/files/0/"):
        assert site.request(path).status == 403
    for path in ("/tables", f"{table}/close", f"{table}/again"):
        assert site.request(path, form).status == 403
    assert booking.links[1] not in site.request(f"/t/{booking.links[0]}").text
    assert site.request("/tables", form | {"seat.1": "py:bots:Mine"}, host=True).status == 400
    assert site.request("/tables", form, host=True).headers["location"].startswith("/t/")
    assert len(site.hall.tables) == 2


def test_a_wrong_option_shows_the_form_again_as_it_was(site):
    form = {"game": "lantern_fair", "option.purse_cost": "99", "option.chest_cost": "9"}
    reply = site.request("/tables", form, host=True)
    assert reply.status == 400 and "must be an integer from 1 up to 14" in reply.text
    assert 'name="option.chest_cost" value="9"' in reply.text


def test_other_names_other_sites_and_large_requests_are_refused(site, monkeypatch):
    booking = site.table(small_pack("nim"), "human", "human")
    secret, other_site = booking.links[0], "http://localhost:1"
    assert site.request("/", host=True, headers={"Host": "site.example"}).status == 400
    for origin in (other_site, "null"):
        assert site.request(f"/t/{secret}/undo", {}, headers={"Origin": origin}).status == 403
    with pytest.raises(InvalidStatus, match="403"), site.sit(secret, origin=other_site):
        pass
    assert site.request(f"/t/{secret}/report", {"problem": "x" * 40_000}).status == 413
    policy = site.request("/").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';") and "unsafe" not in policy
    monkeypatch.setattr(limits, "MAX_TABS", 1)
    with site.sit(secret) as first:
        first.turn()
        with site.sit(secret) as second:
            assert "open in 1 places" in second.until(lambda frame: frame)["fault"]


@pytest.mark.parametrize(
    ("ip", "header", "answered"),
    [
        ("127.0.0.1", "localhost:8642", True),
        ("127.0.0.1", "[::1]:8642", True),
        ("127.0.0.1", "192.168.1.5:8642", False),
        ("127.0.0.1", "localhost:1; script-src *", False),
        ("127.0.0.1", "site.example@localhost", False),
        ("127.0.0.1", "", False),
        ("0.0.0.0", "192.168.1.5:8642", True),
        ("0.0.0.0", "192.168.1.5.site.example", False),
    ],
)
def test_the_names_that_a_server_answers_to(ip, header, answered):
    assert Address(ip, ip, 8642).answers_to(header) == answered


def test_friends_get_the_address_on_the_home_network(monkeypatch):
    ips = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wifi": "192.168.1.5", "off": "10.0.0.2"}
    cards = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in ips.items()}
    states = {name: SimpleNamespace(isup=name != "off") for name in ips}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    address = Address("0.0.0.0", "0.0.0.0", 80)
    assert address.own == "http://127.0.0.1:80"
    assert address.shared == ["http://192.168.1.5:80", "http://172.17.0.1:80"]


def test_serve_prints_an_address_that_opens_the_lobby():
    command = [sys.executable, "-m", "cwm", "serve", "--port", "0", PACKS / "nim"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            lobby = build_opener(ProxyHandler({})).open(link, timeout=60).read().decode()
        finally:
            server.terminate()
    assert "Connect four" in lobby and "Nim" in lobby


def test_mistakes_at_the_command_line(site):
    for args, message in [
        (["serve", "--port", site.address.port], "the port is taken"),
        (["serve", "nowhere"], "no file or folder"),
        (["play", "tic_tac_toe", "--port", "0"], "--web"),
        (["play", "tic_tac_toe", "--web", "--port", "0", "--vs", "cwm:simz=1"], "simz"),
    ]:
        result = run_cwm(*args)
        assert result.exit_code == 2 and message in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness.")
def test_on_a_server_only_the_workers_that_show_a_move_keep_their_priority(monkeypatch):
    monkeypatch.setattr(Program, "people_first", True)
    code, niceness = small_pack("nim").code(Part.MODEL), {}
    for urgent in (True, False):
        with Program(code, [HasWords], urgent=urgent) as program:
            program.ask(HasWords())
            niceness[urgent] = psutil.Process(program._worker.pid).nice()
    own = psutil.Process().nice()
    assert niceness == {True: own, False: max(own, 10)}
