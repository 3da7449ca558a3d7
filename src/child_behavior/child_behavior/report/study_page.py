"""index.html: the overview of a study, drawn from its two tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from child_behavior.engagement.types import Engagement
from child_behavior.report import recording_page
from child_behavior.report.html import write_page
from child_behavior.tables import Row, read_table

FILE_NAME = "index.html"
MARK = '<meta name="generator" content="child-behavior">'
_COUNT = "_count"


@dataclass(frozen=True, slots=True)
class Figures:
    """The sum of some rows of either table."""

    duration_s: float
    imu_s: float
    counts: dict[str, float]
    engagement_s: dict[str, float]  # empty if nobody was ever seen or missed
    invitations: float
    answered: float
    alerts: float

    def per_minute(self, act: str) -> float | None:
        return 60 * self.counts[act] / self.imu_s if self.imu_s else None

    def percent(self, state: str) -> float | None:
        total = sum(self.engagement_s.values())
        return 100 * self.engagement_s[state] / total if total else None


def write_study_page(out: Path) -> Path:
    groups = read_table(out / "study.csv", ("participant", "condition"))
    recordings = read_table(out / "recordings.csv", ("name", "status"))
    acts = [
        key.removesuffix(_COUNT) for row in groups[:1] for key in row.cells if key.endswith(_COUNT)
    ]
    conditions = defaultdict(list)
    for row in groups:
        conditions[row.text("condition")].append(row)
    participants = [(row, _figures([row], acts)) for row in groups]
    return write_page(
        out / FILE_NAME,
        "study.html",
        title=out.resolve().name,
        acts=acts,
        states=list(Engagement),
        total=_figures(groups, acts),
        conditions=[(name, len(rows), _figures(rows, acts)) for name, rows in conditions.items()],
        participants=participants,
        participant_count=len({row.text("participant") for row in recordings} - {""}),
        highest_rate=max(
            (f.per_minute(act) or 0 for _, f in participants for act in acts), default=0
        ),
        recordings=[(row, _figures([row], acts), _report(out, row)) for row in recordings],
        troubled=[row for row in recordings if row.text("status") != "done" or row.text("message")],
    )


def _figures(rows: Sequence[Row], acts: Sequence[str]) -> Figures:
    def total(column: str) -> float:
        return sum(row.optional_number(column) or 0 for row in rows)

    engagement = {str(state): total(f"{state}_s") for state in Engagement}
    return Figures(
        total("duration_s"),
        total("imu_s"),
        {act: total(act + _COUNT) for act in acts},
        engagement if sum(engagement.values()) > engagement[Engagement.UNKNOWN] else {},
        total("invitations"),
        total("invitations_answered"),
        total("alerts"),
    )


def _report(out: Path, row: Row) -> str:
    page = f"{row.text('name')}/{recording_page.FILE_NAME}"
    return page if (out / page).is_file() else ""
