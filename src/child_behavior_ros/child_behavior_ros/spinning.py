"""One single-threaded executor for each thread, so that slow frames never delay the IMU."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

import rclpy
from rclpy.signals import SignalHandlerOptions

from child_behavior.errors import InputError
from child_behavior_ros.executor import LeanExecutor
from child_behavior_ros.node import Finished, SuiteNode
from child_behavior_ros.parameters import drop_foreign_settings
from child_behavior_ros.transport import without_shared_memory

Endings = SimpleQueue[BaseException | None]
SIGNAL_POLL_S = 0.2


def spin(
    threads: Sequence[Sequence[type[SuiteNode]]], arguments: Sequence[str] | None, endings: Endings
) -> None:
    if not any(node.CARRIES_PICTURES for thread in threads for node in thread):
        os.environ.update(without_shared_memory(os.environ))
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except Exception as error:  # rclpy's errors for bad arguments have no public names
        cause = " ".join(str(error).split()).partition(", at ")[0]
        raise InputError(f"{cause}. Check the ROS arguments and the parameter file.") from None
    with ExitStack() as cleanup:
        cleanup.callback(rclpy.try_shutdown)
        executors = [_executor_for(node_classes, cleanup) for node_classes in threads]
        for executor in executors:
            cleanup.callback(_Spinner(executor, endings).stop)
        ending = _wait(endings)
    if ending is not None:
        raise ending


def _executor_for(node_classes: Sequence[type[SuiteNode]], cleanup: ExitStack) -> LeanExecutor:
    executor = LeanExecutor()
    for node_class in node_classes:
        node = node_class()
        cleanup.callback(node.destroy_node)
        cleanup.callback(node.close)
        drop_foreign_settings(node)
        executor.add_node(node)
    return executor


def _wait(endings: Endings) -> BaseException | None:
    # A signal that the kernel gives to another thread does not interrupt an endless wait.
    while True:
        with suppress(Empty):
            return endings.get(timeout=SIGNAL_POLL_S)


class _Spinner:
    def __init__(self, executor: LeanExecutor, endings: Endings) -> None:
        self._executor = executor
        self._endings = endings
        self._stopping = Event()
        self._thread = Thread(target=self._spin)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        # wake() would not do: spin_once returns only after a callback.
        self._executor.get_nodes()[0].create_guard_condition(lambda: None).trigger()
        self._thread.join()
        self._executor.shutdown()

    def _spin(self) -> None:
        try:
            while not self._stopping.is_set():
                self._executor.spin_once()
        except Finished:
            self._endings.put(None)
        except BaseException as error:
            self._endings.put(error)
