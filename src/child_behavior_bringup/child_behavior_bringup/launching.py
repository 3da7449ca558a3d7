"""The processes that a launch file starts."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import yaml
from launch import Action, LaunchContext
from launch.actions import LogInfo, Shutdown
from launch_ros.actions import Node

from child_behavior.errors import InputError
from child_behavior_bringup import nodes
from child_behavior_bringup.launch_arguments import Arguments
from child_behavior_bringup.network import (
    config_file,
    how_to_join,
    loopback_environment,
    open_environment,
)

RESPAWN_DELAY_S = 1.0
UNUSABLE_INPUT = (1, 2)

_scratch = TemporaryDirectory(prefix="child_behavior_")  # removed when the launch process ends


@dataclass
class Suite:
    """What one launch file asks for. `overrides` go to every node and beat the parameter file."""

    arguments: Arguments
    namespace: str
    candidates: Sequence[nodes.NodeEntry]
    overrides: Mapping[str, object] = field(default_factory=dict)
    remappings: Sequence[tuple[str, str]] = ()
    ends_with: nodes.NodeEntry | None = None

    def actions(self) -> list[Action]:
        local_only = self.arguments.flag("local_only")
        environment = loopback_environment() if local_only else open_environment()
        chosen = self._chosen_nodes()
        shared = {
            "namespace": self.namespace or None,
            "additional_env": environment,
            "output": "screen",
        }
        parameters = [*self._users_parameters(), self._override_file(chosen)]
        groups = [chosen] if self.arguments.flag("one_process") else [[node] for node in chosen]
        actions = [LogInfo(msg=how_to_join(local_only=local_only))]
        actions += [self._process(group, parameters, shared) for group in groups if group]
        if self.arguments.flag("rviz"):
            view = ["-d", str(config_file("child_behavior.rviz"))]
            actions.append(Node(package="rviz2", executable="rviz2", arguments=view, **shared))
        return actions

    def _chosen_nodes(self) -> list[nodes.NodeEntry]:
        return [
            node
            for node in (*self.candidates, nodes.RECORDER)
            if node == self.ends_with or self.arguments.flag(node.switch)
        ]

    def _process(
        self, group: Sequence[nodes.NodeEntry], parameters: list[Path], shared: dict[str, Any]
    ) -> Node:
        alone = len(group) == 1
        return Node(
            package=group[0].package if alone else "child_behavior_bringup",
            executable=group[0].executable if alone else "suite",
            arguments=[] if alone else ["--nodes", *(node.name for node in group)],
            ros_arguments=nodes.replay_arguments(self.namespace) if self.ends_with else [],
            parameters=parameters,
            remappings=list(self.remappings),
            emulate_tty=True,
            respawn=self.ends_with is None,
            respawn_delay=RESPAWN_DELAY_S,
            on_exit=self._after_exit(is_last=self.ends_with in group),
            **shared,
        )

    def _after_exit(self, *, is_last: bool) -> Callable[[Any, LaunchContext], list[Action]]:
        def decide(exited: Any, context: LaunchContext) -> list[Action]:
            # A restart cannot mend a setting, nor bring back what a replay has lost.
            if exited.returncode in UNUSABLE_INPUT or (self.ends_with and exited.returncode > 0):
                raise InputError(f"{exited.process_name} failed; its reason is above.")
            if context.is_shutdown:
                return []
            if self.ends_with and exited.returncode < 0:
                raise InputError(f"{exited.process_name} was killed, so the replay is not whole.")
            return [Shutdown(reason="the recording has ended")] if is_last else []

        return decide

    def _users_parameters(self) -> list[Path]:
        if not self.arguments.path("params_file"):
            return []
        path = Path(self.arguments.path("params_file"))
        try:
            sections = yaml.safe_load(path.read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"params_file {path} cannot be read: {error}") from None
        for section in sections if self.namespace and isinstance(sections, dict) else ():
            if str(section).lstrip("/") in nodes.BY_NAME:
                raise InputError(
                    f"{path}: ROS ignores '{section}:' in the namespace {self.namespace}. "
                    f"Write '/**/{section.lstrip('/')}:'."
                )
        return [path]

    def _override_file(self, chosen: Sequence[nodes.NodeEntry]) -> Path:
        arguments = self.arguments
        transport = arguments.text("image_transport")
        values = {
            "motion.model": arguments.path("motion_model"),
            "engagement.model": arguments.path("engagement_model"),
            **{f"{group}.image_transport": transport for group in nodes.IMAGE_GROUPS},
            "monitor.page": arguments.text("page") and arguments.flag("page"),
            "recorder.folder": arguments.path("record_folder"),
            "recorder.pictures": arguments.flag("record_pictures") or "",
            "player.wait_for": ",".join(n.name for n in chosen if n != self.ends_with) or " ",
            **self.overrides,
        }
        given = {name: value for name, value in values.items() if value != ""}
        # rclpy applies sections in the order in which their keys first appear. The `/**` of a
        # plain dict could thus lose to the user's file; a key of our own always comes last.
        path = Path(mkdtemp(dir=_scratch.name), "launch_arguments.yaml")
        document = {"/**/*": {"ros__parameters": given}}
        path.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
        return path
