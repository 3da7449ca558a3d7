"""Keeps Fast DDS's shared memory away from the nodes that stop the robot.

After a process is killed, shared memory can block its peers for seconds and leave its successor
unheard (Fast DDS issue 5053). Only pictures are large enough to need it.
"""

from collections.abc import Mapping
from pathlib import Path

PROFILE, TRANSPORTS = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_BUILTIN_TRANSPORTS"


def without_shared_memory(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables to change. A user's own profile or choice of transports stands."""
    if profile := environment.get(PROFILE):
        twin = Path(profile).with_name("loopback_udp.xml")
        is_ours = Path(profile).name == "loopback.xml" and twin.exists()
        return {PROFILE: str(twin)} if is_ours else {}
    kind, mark, options = environment.get(TRANSPORTS, "DEFAULT").partition("?")
    return {TRANSPORTS: f"UDPv4{mark}{options}"} if kind == "DEFAULT" else {}
