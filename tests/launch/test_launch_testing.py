"""Runs each *_checks.py under launch_testing's own runner, in a DDS domain of its own."""

import os
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["replay", "pipeline", "toy"])
def test_the_launch_file_passes_its_checks(graph, monkeypatch, tmp_path, name):
    monkeypatch.setenv("PYTHONPATH", str(HERE.parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    checks = graph.run(
        sys.executable, "-m", "launch_testing.launch_test", HERE / f"{name}_checks.py"
    )
    assert checks.wait(200) == 0
    assert checks.output.count("\nOK") == 2  # while it runs, and afterwards
