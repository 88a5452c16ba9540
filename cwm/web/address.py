"""Where the server listens, and the names by which it may be reached."""

import errno
import ipaddress
import logging
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

from cwm.errors import InputError

DEFAULT_PORT = 8642


@dataclass(frozen=True)
class Address:
    name: str  # as the host gave it
    ip: str
    port: int

    @property
    def private(self) -> bool:
        """Only this machine can connect."""
        return ipaddress.ip_address(self.ip).is_loopback

    @property
    def own(self) -> str:
        """For a browser on this machine."""
        if not self._everywhere:
            return self._url(self.name)
        return self._url("::1" if ":" in self.ip else "127.0.0.1")

    @property
    def shared(self) -> list[str]:
        """For friends, the likeliest first."""
        return [self._url(ip) for ip in _network_ips() if self._everywhere] or [self.own]

    def answers_to(self, header: str) -> bool:
        """Whether a `Host` is ours. A stranger's site can borrow our address, but only by name."""
        try:
            parts = urlsplit(f"//{header}")
            name, _ = parts.hostname or "", parts.port
        except ValueError:
            return False
        if parts.netloc != header or "@" in header:
            return False
        machine = socket.gethostname().lower()
        names = {"localhost", self.name.lower()}
        if not self.private:
            names |= {machine, f"{machine.partition('.')[0]}.local"}
        try:
            return ipaddress.ip_address(name).is_loopback or not self.private
        except ValueError:
            return name in names

    @property
    def _everywhere(self) -> bool:
        return ipaddress.ip_address(self.ip).is_unspecified

    def _url(self, name: str) -> str:
        return f"http://[{name}]:{self.port}" if ":" in name else f"http://{name}:{self.port}"


def listen(host: str, port: int | None) -> tuple[socket.socket, Address]:
    """Port 0 is any free one, and so is no port when the usual one is taken."""
    try:
        wanted = DEFAULT_PORT if port is None else port
        family, *_, place = socket.getaddrinfo(host, wanted, type=socket.SOCK_STREAM)[0]
        both = family == socket.AF_INET6 and place[0] == "::"
        listener = socket.create_server(place, family=family, dualstack_ipv6=both)
    except (OSError, ValueError) as error:
        taken = getattr(error, "errno", None) == errno.EADDRINUSE
        if taken and port is None:
            logging.getLogger("cwm.web").warning("Port %d is taken, so another is used.", wanted)
            return listen(host, 0)
        cause = "the port is taken" if taken else "it is not an address of this machine"
        if isinstance(error, PermissionError):
            cause = "permission denied"
        raise InputError(f"Cannot listen on {host[:80]!r}, port {wanted}: {cause}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, Address(host, *listener.getsockname()[:2])


def _network_ips() -> list[str]:
    """This machine's addresses on its networks. A home's come before a VPN's or a container's."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
