import pandas as pd
import pympi
import pytest

from child_behavior.report.boris import write_boris_sheet
from child_behavior.report.elan import write_eaf
from support.result_folder import make_results

EVENTS = [
    (5, 8, 6, "shake"),
    (7.5, 7.5, 8.1, "hit"),
    (9, 9.5, 9.2, "=1+1"),
    (12, 13, 12, "<b>\x07"),
]
STATES = [(2, 10, "engaged"), (10, 12, "disengaged"), (15, 20, "engaged")]
RESPONSES = [(0, "play", "", "Ready."), (6, "pause", "ouch", "Shaken."), (8, "pause", "", "Hit.")]


@pytest.fixture
def folder(tmp_path):
    video = str(tmp_path / "videos" / "mia & ben.mp4")
    details = {"video": video, "video_start_s": 2, "participant": "<P1>", "name": "mia"}
    return make_results(tmp_path / "draft", EVENTS, STATES, RESPONSES, seconds=20, **details)


def test_an_independent_reader_finds_everything_in_the_elan_file(folder):
    path = write_eaf(folder)
    document = pympi.Eaf(str(path), suppress_version_warning=True)
    tiers = {
        name: document.get_annotation_data_for_tier(name) for name in document.get_tier_names()
    }
    assert path.name == "mia.eaf"
    assert tiers == {
        "handling": [(5000, 8000, "shake"), (9000, 9500, "=1+1"), (12000, 13000, "<b>\ufffd")],
        "handling 2": [(7500, 7540, "hit")],
        "engagement": [
            (2000, 10000, "engaged"),
            (10000, 12000, "disengaged"),
            (12000, 15000, "unknown"),
            (15000, 20000, "engaged"),
        ],
        "robot mode": [(0, 6000, "play"), (6000, 20000, "pause")],
        "robot cue": [(6000, 6040, "ouch")],
    }
    (video,) = document.get_linked_files()
    assert video["RELATIVE_MEDIA_URL"] == "../videos/mia & ben.mp4"
    assert (video["MIME_TYPE"], video["TIME_ORIGIN"]) == ("video/mp4", "-2000")
    assert document.get_parameters_for_tier("handling")["PARTICIPANT"] == "<P1>"


def test_times_that_elan_cannot_hold_stay_out(tmp_path):
    folder = make_results(
        tmp_path / "mia", [(-3, -2, -2, "hit"), (1, 2, 2, "hit"), (5, 5e6, 6, "hit")]
    )
    document = pympi.Eaf(str(write_eaf(folder)), suppress_version_warning=True)
    assert document.get_annotation_data_for_tier("handling") == [(1000, 2000, "hit")]


def test_the_boris_sheet_reads_as_boris_reads_it(folder):
    """With pandas and openpyxl, where a formula would come back empty."""
    sheet = pd.read_excel(write_boris_sheet(folder), sheet_name=0, engine="openpyxl")
    assert list(sheet.columns) == ["time", "subject", "code", "modifier", "comment"]
    assert sheet["time"].is_monotonic_increasing
    assert sheet.groupby(["subject", "code"])["time"].agg(list).to_dict() == {
        ("child", "shake"): [3, 6],
        ("child", "hit"): [5.5, 5.501],
        ("child", "=1+1"): [7, 7.5],
        ("child", "<b>\ufffd"): [10, 11],
        ("child", "engaged"): [0, 8, 13, 18],
        ("child", "disengaged"): [8, 10],
        ("child", "unknown"): [10, 13],
        ("robot", "play"): [-2, 4],
        ("robot", "pause"): [4, 18],
        ("robot", "cue"): [4],
    }


def test_overlapping_acts_of_one_kind_still_start_and_stop_in_turn(tmp_path):
    folder = make_results(tmp_path / "mia", [(1, 3, 2, "hit"), (2.5, 4, 3.5, "hit")])
    assert pd.read_excel(write_boris_sheet(folder))["time"].tolist() == [1, 3, 3.001, 4]
