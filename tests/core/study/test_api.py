from pathlib import Path

import pandas as pd
import pytest

from child_behavior.study import api
from support.story import LABELS


def test_data_frames_hold_what_the_command_writes(analyze, lab):
    (lab / "m.csv").write_text(
        "recording,participant,condition\nrecordings/rough.csv,007,NA\nrecordings/calm.csv,=1,NA\n"
    )
    analyze("--manifest", "m.csv")
    loaded, computed = api.load("results"), api.analyze(manifest="m.csv", jobs=1)
    for table in ("events", "engagement", "responses", "recordings", "study"):
        pd.testing.assert_frame_equal(getattr(loaded, table), getattr(computed, table))
    written = pd.read_csv("results/rough/events.csv")
    pd.testing.assert_frame_equal(computed.events[written.columns], written, check_dtype=False)
    assert computed.events[["name", "participant", "condition", "label"]].values.tolist() == [
        ["rough", "007", "NA", label] for label in LABELS
    ]
    assert computed.study["participant"].tolist() == ["007", "=1"]
    assert computed.summaries["rough"].totals.events["hit"] == 1


def test_reading_options_are_keywords_and_no_file_is_left(lab):
    before = set(lab.rglob("*"))
    assert api.analyze(Path("recordings/rough.csv"), end=5).events["label"].tolist() == ["pickup"]
    assert set(lab.rglob("*")) == before
    with pytest.raises(api.InputError, match=r"nearest is recording\.sample_rate"):
        api.analyze("recordings", sample_rat=30)


def test_a_failed_recording_warns_unless_all_fail(lab):
    with pytest.warns(UserWarning, match=r"absent\.csv: no such file"):
        results = api.analyze(["recordings/calm.csv", "absent.csv"], "results", jobs=1)
    assert results.recordings["status"].tolist() == ["done", "failed"]
    assert results.events.empty
    assert "label" in results.events
    with pytest.raises(api.InputError, match="no such file"):
        api.analyze("absent.csv")
    with pytest.raises(api.InputError, match="analyze` makes it"):
        api.load("recordings")


def test_a_file_for_out_and_a_table_saved_otherwise_are_input_errors(lab):
    with pytest.raises(api.InputError, match=r"calm\.csv"):
        api.analyze("recordings/rough.csv", out="recordings/calm.csv")
    api.analyze("recordings/rough.csv", out="results", time_column=1)
    table = Path("results/recordings.csv")
    table.write_text(table.read_text().replace(",", ";"))
    with pytest.raises(api.InputError, match="not as it was written"):
        api.load("results")
