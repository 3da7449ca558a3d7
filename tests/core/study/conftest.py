import pytest

from support.recordings import resting, write_table
from support.story import story_samples


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """The working folder, with recordings/rough.csv (a pickup and a hit in 9 s) and calm.csv."""
    write_table(tmp_path / "recordings" / "rough.csv", story_samples())
    write_table(tmp_path / "recordings" / "calm.csv", resting(21))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def analyze(cli, lab):
    """Into results/, and in this process unless the options say otherwise."""

    def run(*arguments, status=0):
        outcome = cli("analyze", "--out", "results", "--jobs", 1, *arguments)
        assert outcome.status == status, outcome.err
        return outcome

    return run
