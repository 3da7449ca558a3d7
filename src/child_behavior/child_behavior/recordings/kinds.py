"""Which files and folders are recordings."""

import re
from pathlib import Path

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"),
    *(".mpg", ".mpeg", ".mts", ".wmv", ".ogv", ".3gp"),
)
_BAG_SUFFIX = re.compile(r"(\.(mcap|db3)(\.zstd?)?|\.bag(\.active)?)$", re.IGNORECASE)
_SPLIT_NUMBER = re.compile(r"_(\d+)$")


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_bag_file(path: Path) -> bool:
    return bool(_BAG_SUFFIX.search(path.name))


def recording_name(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name if path.name in ("", "..") else path.name
    return _BAG_SUFFIX.sub("", path.name) if is_bag_file(path) else path.stem


def visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def bag_files(folder: Path) -> list[Path]:
    """The parts of a split bag, in order. A part that is also there compressed counts once."""
    files = [path for path in visible(folder) if is_bag_file(path) and path.is_file()]
    return sorted({recording_name(path): path for path in reversed(files)}.values(), key=_part)


def is_bag_folder(folder: Path) -> bool:
    """Without metadata.yaml, a bag is one file alone, or parts numbered from 0."""
    files, entries = bag_files(folder), visible(folder)
    if files and (folder / "metadata.yaml").exists():
        return True
    if not files or any(path.is_dir() or is_table(path) or is_video(path) for path in entries):
        return False
    stems, numbers = zip(*map(_part, files), strict=True)
    return len(files) == 1 or (len(set(stems)) == 1 and numbers[0] == 0)


def _part(path: Path) -> tuple[str, int]:
    name = recording_name(path)
    match = _SPLIT_NUMBER.search(name)
    return (name[: match.start()], int(match[1])) if match else (name, -1)
