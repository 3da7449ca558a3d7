"""A DDS domain that no other test run on this machine is using."""

import socket
from contextlib import contextmanager

FIRST_LOCK_PORT = 22000
DOMAINS = range(20, 100)  # their DDS ports lie below Linux's ephemeral range


@contextmanager
def private_domain():
    """A bound port is the lock, since the kernel frees it however the run ends."""
    for domain in DOMAINS:
        with socket.socket() as lock:
            try:
                lock.bind(("127.0.0.1", FIRST_LOCK_PORT + domain))
            except OSError:
                continue
            yield domain
            return
    raise RuntimeError("every DDS domain for tests is taken")
