"""Writes a recording's results as the sheet that BORIS imports into an open observation."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from openpyxl import Workbook

from child_behavior.files import replacing
from child_behavior.pipeline.summary import read_summary
from child_behavior.report.tracks import Mark, read_tracks, xml_text

COLUMNS = ("time", "subject", "code", "modifier", "comment")
_SHORTEST_STATE_S = 0.001  # BORIS's own resolution

Boundary = tuple[float, str, str, str]


def write_boris_sheet(folder: Path) -> Path:
    """Times are the video's, if there is one. Cues are point events, and all else are states."""
    summary = read_summary(folder)
    tracks = read_tracks(folder, summary)
    rows = [
        *_states("child", [*tracks.handling, *tracks.engagement]),
        *_states("robot", tracks.modes),
        *((cue.start, "robot", "cue", f"{cue.label}: {cue.note}") for cue in tracks.cues),
    ]
    shift = summary.video_start_s if summary.video else 0.0
    book = Workbook()
    sheet = book.active
    sheet.append(COLUMNS)
    for t, subject, code, comment in sorted(rows, key=lambda row: row[0]):
        sheet.append((round(t - shift, 3), subject, xml_text(code), "", xml_text(comment)))
    for cells in sheet.iter_rows(min_col=2):
        for cell in cells:
            cell.data_type = "s"  # or =1+1 would be stored as a formula
    path = folder / f"{summary.name}.boris.xlsx"
    with replacing(path) as draft:
        book.save(draft)
    return path


def _states(subject: str, marks: Sequence[Mark]) -> Iterator[Boundary]:
    """BORIS takes a code's rows as start and stop in turn, so they must not meet or overlap."""
    free_from: dict[str, float] = {}
    for mark in sorted(marks, key=lambda mark: mark.start):
        start = max(round(mark.start, 3), free_from.get(mark.label, mark.start - 1))
        end = max(round(mark.end, 3), start + _SHORTEST_STATE_S)
        free_from[mark.label] = end + _SHORTEST_STATE_S
        yield start, subject, mark.label, mark.note
        yield end, subject, mark.label, ""
