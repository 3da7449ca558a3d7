"""The study's two tables: one row a recording, and one a participant and condition."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from child_behavior.engagement.types import Engagement
from child_behavior.pipeline.summary import Summary
from child_behavior.study.job import Outcome
from child_behavior.tables import write_table

STUDY, RECORDINGS = "study.csv", "recordings.csv"
LEADING_COLUMNS = {
    STUDY: ("participant", "condition", "recordings"),
    RECORDINGS: ("name", "participant", "condition", "status", "message", "recording"),
}
_COUNTS = ("invitations", "invitations_answered", "alerts")


def write_tables(out: Path, outcomes: Sequence[Outcome]) -> None:
    usable = [outcome.summary for outcome in outcomes if outcome.summary and not outcome.error]
    labels = list(dict.fromkeys(label for summary in usable for label in summary.totals.events))
    figures = list(_figures([], labels))
    write_table(
        out / RECORDINGS,
        [*LEADING_COLUMNS[RECORDINGS], *figures],
        [_recording_row(outcome, labels) for outcome in outcomes],
    )
    groups: dict[tuple[str, str], list[Summary]] = defaultdict(list)
    for summary in usable:
        groups[summary.participant or summary.name, summary.condition].append(summary)
    write_table(
        out / STUDY,
        [*LEADING_COLUMNS[STUDY], *figures],
        [[*key, len(group), *_figures(group, labels).values()] for key, group in groups.items()],
    )


def _recording_row(outcome: Outcome, labels: Sequence[str]) -> list[object]:
    entry, summary = outcome.entry, outcome.summary
    if summary is None or outcome.error:
        status, message = "failed", outcome.error
        figures = dict.fromkeys(_figures([], labels))
    else:
        status = "partial" if summary.partial else "done"
        message = " ".join(notice.message for notice in summary.warnings)
        figures = _figures([summary], labels)
    source = str(entry.recording.absolute())
    who = (entry.name, entry.participant, entry.condition)
    return [*who, status, message, source, *figures.values()]


def _figures(summaries: Sequence[Summary], labels: Sequence[str]) -> dict[str, float | None]:
    """Rates are of the pooled time. What no sensor measured is blank, which is not zero."""
    totals = [summary.totals for summary in summaries]
    imu_s = sum(total.imu_s for total in totals)
    counts = {label: sum(total.events.get(label, 0) for total in totals) for label in labels}
    figures: dict[str, float | None] = {
        "duration_s": sum(summary.duration_s for summary in summaries),
        "imu_s": imu_s,
    }
    figures |= {f"{label}_count": count if imu_s else None for label, count in counts.items()}
    figures |= {
        f"{label}_per_min": 60 * n / imu_s if imu_s else None for label, n in counts.items()
    }
    watched = any("engagement" in summary.models for summary in summaries)
    for state in Engagement:
        figures[f"{state}_s"] = sum(t.engagement_s[state] for t in totals) if watched else None
    for name in _COUNTS:
        figures[name] = sum(getattr(total, name) for total in totals) if imu_s else None
    return {name: value and round(value, 3) for name, value in figures.items()}
