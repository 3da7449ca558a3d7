"""Replacing a result folder, so that it is never half new and looks finished."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from child_behavior.pipeline import summary as summary_file

BAG_FOLDER, FACES_FOLDER = "results_bag", "faces"


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """A hidden folder whose files move into `folder` when all are written."""
    draft = folder.with_name(f".{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed
    draft.mkdir(parents=True)
    try:
        yield draft
        _publish(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _publish(draft: Path, folder: Path) -> None:
    """Files that the user has put into the folder stay. summary.json goes first and comes last."""
    folder.mkdir(exist_ok=True)
    marker = folder / summary_file.FILE_NAME
    if marker.exists():
        _keep_edited_coding(draft, folder, marker.stat().st_mtime)
        marker.unlink()
        for name in (BAG_FOLDER, FACES_FOLDER):
            shutil.rmtree(folder / name, ignore_errors=True)
    (draft / marker.name).touch()
    for path in sorted(draft.iterdir(), key=lambda path: path.name == marker.name):
        if path.is_dir():
            shutil.rmtree(folder / path.name, ignore_errors=True)
        path.replace(folder / path.name)


def _keep_edited_coding(draft: Path, folder: Path, finished_at: float) -> None:
    """ELAN saves in place, so a file that is newer than the results holds a person's work."""
    for name in (path.name for path in draft.glob("*.eaf")):
        with suppress(FileNotFoundError):
            if (edited_at := (folder / name).stat().st_mtime) > finished_at:
                (folder / name).rename((folder / name).with_suffix(f".edited-{edited_at:.0f}.eaf"))
