"""A whole study, from its entries to its tables and overview page."""

from collections.abc import Callable, Sequence

from child_behavior.pipeline.analysis import Listener
from child_behavior.report.study_page import write_study_page
from child_behavior.study.job import Job, Outcome
from child_behavior.study.table import write_tables
from child_behavior.study.workers import run_jobs


def run_study(
    jobs: Sequence[Job],
    workers: int | None = None,
    scheduler: str | None = None,
    on_outcome: Callable[[Outcome], None] = lambda _: None,
    listeners: Sequence[Listener] = (),
) -> list[Outcome]:
    """The jobs share their `out` and their configuration. The outcomes are in the same order."""
    out, configuration = jobs[0].out, jobs[0].configuration
    configuration.check()
    out.mkdir(parents=True, exist_ok=True)
    by_name = {}
    for outcome in run_jobs(jobs, workers, scheduler, listeners):
        by_name[outcome.entry.name] = outcome
        on_outcome(outcome)
    outcomes = [by_name[job.entry.name] for job in jobs]
    write_tables(out, outcomes)
    write_study_page(out)
    return outcomes
