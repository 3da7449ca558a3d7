"""The `main()` of every executable. It imports little, so that an early Ctrl-C is clean too."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from queue import SimpleQueue

from child_behavior.errors import InputError

BACKGROUND_NICENESS = 5


def run(*threads: Sequence[str], arguments: Sequence[str] | None = None) -> None:
    """Run nodes until a signal comes or one of them ends. Each thread is a list of "module:Class".

    Exits with status 1 and a plain message if a node cannot use an input. A crash has another
    status, since launch restarts a node after a crash but not after a mistake in its settings.
    """
    # Unlike an Event, a SimpleQueue may be used from a signal handler.
    endings: SimpleQueue[BaseException | None] = SimpleQueue()
    stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    for number in stop_signals:
        signal.signal(number, lambda *_: endings.put(None))
    try:
        from child_behavior_ros.spinning import spin

        spin([[_load(name) for name in thread] for thread in threads], arguments, endings)
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {where}{error.strerror or error}.")
    except Exception:
        traceback.print_exc()
        sys.exit(os.EX_SOFTWARE)
    finally:
        # Python restores the default handlers as it exits, and launch may repeat its signal.
        for number in stop_signals:
            signal.signal(number, signal.SIG_IGN)


def _load(name: str) -> type:
    module, _, attribute = name.partition(":")
    try:
        node_class: type = getattr(import_module(module), attribute)
    except ModuleNotFoundError as error:
        raise InputError(
            f"{sys.executable} has no module '{error.name}'. A node runs under the Python that "
            "ran colcon: build with the environment from the README."
        ) from None
    return node_class


def run_in_background(nodes: Sequence[str]) -> None:
    """For nodes that the stop after a hit must not wait for, where cores are few."""
    os.nice(BACKGROUND_NICENESS)
    run(nodes)
