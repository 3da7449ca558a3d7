"""The launch files as their users start them."""

import os
import signal

import psutil
import pytest

from support.graph import wait_for
from support.sensors import Statuses
from support.story import column, responses_in, write_story

ONLY_MOTION = {"engagement": False, "response": False, "monitor": False}


def launch(graph, name, **arguments):
    pairs = [f"{key}:={value}" for key, value in arguments.items()]
    return graph.run("ros2", "launch", "child_behavior_bringup", f"{name}.launch.py", *pairs)


def test_real_play_gives_the_same_as_analyze(graph, cli, shared_data, tmp_path):
    bag = shared_data / "bags" / "playtime"
    process = launch(graph, "replay", recording=bag, out=tmp_path / "live")
    assert process.wait(200) == 0
    assert process.output.count("finished cleanly") == 6
    assert cli("analyze", bag, "--out", tmp_path / "offline").status == 0
    live, offline = tmp_path / "live" / "playtime", tmp_path / "offline" / "playtime"
    assert column(live / "events.csv", "label") == ["pickup", "hit", "shake", "drop", "throw"]
    assert (live / "events.csv").read_bytes() == (offline / "events.csv").read_bytes()
    assert responses_in(live) == responses_in(offline)


def test_a_killed_node_is_restarted_and_ctrl_c_leaves_no_orphan(graph):
    process = launch(graph, "pipeline", local_only=True, **ONLY_MOTION)
    Statuses(graph).wait_for("imu_feature_node", "behavior_classifier_node")
    launcher = psutil.Process(process.pid)
    launcher.children()[0].kill()
    wait_for(lambda: process.output.count("process started") == 3, "the restart")
    children = launcher.children()
    Statuses(graph).wait_for("imu_feature_node", "behavior_classifier_node")
    for _ in range(2):
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert process.wait(60) == 0
    assert "Traceback" not in process.output
    assert not any(child.is_running() for child in children)


@pytest.mark.parametrize("namespace", ["", "bear"])
def test_an_argument_beats_the_parameter_file(graph, tmp_path, namespace):
    file = tmp_path / "mine.yaml"
    file.write_text(
        "/**:\n  ros__parameters:\n    motion.model: nowhere\n"
        "/**/behavior_classifier_node:\n  ros__parameters:\n    motion.model: nowhere\n"
    )
    named = {"namespace": namespace} if namespace else {}
    arguments = {"params_file": file, "motion_model": "paper", "local_only": True}
    process = launch(graph, "pipeline", **arguments, **named, **ONLY_MOTION)
    Statuses(graph).wait_for("imu_feature_node", "behavior_classifier_node")
    assert process.stop() == 0


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"recording": "nowhere"}, "nowhere: no such file"),
        ({"rate": "fast"}, "rate is 'fast'"),
        ({"motion_model": "nowhere"}, "nowhere"),
        ({"params_file": "bare.yaml"}, "Write '/**/monitor:'"),
    ],
)
def test_a_mistake_ends_the_launch_and_is_named(graph, tmp_path, monkeypatch, arguments, named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bare.yaml").write_text("monitor:\n  ros__parameters:\n    monitor.page: false\n")
    process = launch(graph, "replay", **{"recording": write_story(tmp_path / "story")} | arguments)
    assert process.wait(100) == 1
    assert named in process.output
    assert "Traceback" not in process.output
