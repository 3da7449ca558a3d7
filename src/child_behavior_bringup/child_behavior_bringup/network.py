"""Keeping DDS on this machine, and two replays apart."""

import os
import shlex
import socket
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ament_index_python import get_package_share_directory

_claims: list[socket.socket] = []  # open for as long as this process lives


def config_file(name: str) -> Path:
    return Path(get_package_share_directory("child_behavior_bringup"), "config", name)


def loopback_environment() -> dict[str, str]:
    return {
        # Another middleware would ignore the profile, and talk to the whole network.
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(config_file("loopback.xml")),
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
    }


def open_environment() -> dict[str, str]:
    """Fast DDS waits in `publish` while a dead link fills its socket, which stalls the IMU chain.

    The size makes room for raw frames. A user's own choice of transports is left alone.
    """
    name = "FASTDDS_BUILTIN_TRANSPORTS"
    return {name: os.environ.get(name, "DEFAULT?non_blocking=true&sockets_size=8MB")}


def how_to_join(*, local_only: bool) -> str:
    values = {"ROS_DOMAIN_ID": _domain(), **(loopback_environment() if local_only else {})}
    exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in values.items())
    reach = "kept on this machine" if local_only else "open to the network, as your DDS is set up"
    return f"The topics are {reach}. To join from a second terminal: export {exports}"


def claim_replay_namespace() -> str:
    """`replay`, or `replay_2` and so on while other replays run in this DDS domain."""
    return next(name for name in _replay_namespaces() if _claim(name))


def _replay_namespaces() -> Iterator[str]:
    yield "replay"
    yield from (f"replay_{number}" for number in count(2))


def _claim(namespace: str) -> bool:
    # An abstract socket is a lock that leaves no file, however the process ends.
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0child-behavior/{_domain()}/{namespace}")
    except OSError:
        lock.close()
        return False
    _claims.append(lock)
    return True


def _domain() -> str:
    return os.environ.get("ROS_DOMAIN_ID") or "0"
