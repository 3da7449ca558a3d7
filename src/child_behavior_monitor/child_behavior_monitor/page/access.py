"""Who may use the page, and by which link."""

import fcntl
import re
import secrets
import socket
import struct
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from yarl import URL

from child_behavior.files import replacing

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
_HOME_DOMAINS = ("", ".local", ".lan", ".home.arpa")  # no outsider can register a name in these
_TOKEN = re.compile(r"[\w-]{22,}", re.ASCII)
_SIOCGIFADDR = 0x8915


@dataclass(frozen=True, slots=True)
class Access:
    """With a token the page is open to the network, and the token begins each of its paths."""

    address: str = LOOPBACK
    token: str = ""

    def has_token(self, path: str) -> bool:
        given = path.removeprefix("/").partition("/")[0]
        return not self.token or (given.isascii() and secrets.compare_digest(given, self.token))

    def is_own_host(self, host: str) -> bool:
        """A stranger's name that resolves to this machine would make their site our origin."""
        try:
            name = URL(f"http://{host}").host or ""
            if name == "localhost" or (self.token and name in _own_names()):
                return True
            return ip_address(name).is_loopback or bool(self.token)
        except ValueError:
            return False

    def links(self, port: int) -> list[str]:
        hosts = [self.address]
        if self.address == EVERY_ADDRESS:
            hosts = _network_addresses() or [f"{_short_name()}.local"]
        return [f"http://{host}:{port}/{self.token}".rstrip("/") + "/" for host in hosts]


def saved_token(path: Path) -> str:
    """The same after a restart, so that a phone's link goes on working."""
    with suppress(FileNotFoundError):
        if _TOKEN.fullmatch(token := path.read_text(errors="replace").strip()):
            return token
    token = new_token()
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(f"{token}\n")
    return token


def new_token() -> str:
    return secrets.token_urlsafe(16)


def _short_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def _own_names() -> set[str]:
    return {socket.gethostname().lower(), *(_short_name() + domain for domain in _HOME_DOMAINS)}


def _network_addresses() -> list[str]:
    """Asked of the kernel, since a toy's own name usually resolves to loopback."""
    addresses = []
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        for _, interface in socket.if_nameindex():
            with suppress(OSError):  # it has no IPv4 address
                reply = fcntl.ioctl(handle, _SIOCGIFADDR, struct.pack("256s", interface.encode()))
                addresses.append(socket.inet_ntoa(reply[20:24]))
    return [address for address in addresses if not ip_address(address).is_loopback]
