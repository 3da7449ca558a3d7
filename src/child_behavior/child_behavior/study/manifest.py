"""The table that lists a study's recordings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from child_behavior.errors import InputError
from child_behavior.recordings import ReadOptions
from child_behavior.recordings.kinds import recording_name
from child_behavior.tables import Row, read_table

_COLUMNS = ("recording", "name", "participant", "condition", *ReadOptions.model_fields)
_TRIMMINGS = re.compile(r"^video_(?=offset)|_?[(\[].*|(_(s|sec|seconds|time|file|path|id|code))+$")


@dataclass(frozen=True)
class Entry:
    """One recording, or one span of it."""

    recording: Path
    name: str  # of its result folder
    participant: str = ""
    condition: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)  # with video, offset, start and end


def read_manifest(path: Path, options: ReadOptions | None = None) -> list[Entry]:
    """A column that is named as a reading option sets it for its row, on top of `options`."""
    rows = read_table(path, ["recording"])
    if not rows:
        raise InputError(f"{path}: lists no recordings.")
    _refuse_misspelt_columns(rows[0])
    for column in ("participant", "condition"):
        _refuse_two_spellings(rows, column)
    entries = [_entry(row, options or ReadOptions()) for row in rows]
    return with_distinct_names(entries)


def with_distinct_names(entries: Sequence[Entry]) -> list[Entry]:
    """Namesakes are told apart by their folder, their kind of file or their span."""
    entries = list(entries)
    for qualify in (_by_folder, _by_suffix, _by_span, _by_two_folders):
        for name in _clashes(entries):
            rows = [row for row, entry in enumerate(entries) if entry.name.casefold() == name]
            names = [qualify(entries[row]) for row in rows]
            if len({name.casefold() for name in names}) > 1:
                for row, new_name in zip(rows, names, strict=True):
                    entries[row] = replace(entries[row], name=new_name)
    if clashes := _clashes(entries):
        first, second, *_ = (e.recording for e in entries if e.name.casefold() == clashes[0])
        raise InputError(
            f"{first} and {second} would share the result folder '{clashes[0]}'. "
            "List each once, or give them a 'name' in a manifest."
        )
    return entries


def _refuse_misspelt_columns(row: Row) -> None:
    """Other columns are the lab's own, but an `offset (s)` passed over would shift every video."""
    absent = [column for column in _COLUMNS if column not in row.cells]
    for column in (column for column in row.cells if column not in _COLUMNS):
        if meant := get_close_matches(_TRIMMINGS.sub("", column), absent, n=1, cutoff=0.85):
            raise InputError(
                f"{row.path}: the column '{column}' would not be read. "
                f"Call it '{meant[0]}', or something less like that."
            )


def _refuse_two_spellings(rows: Sequence[Row], column: str) -> None:
    first: dict[str, Row] = {}
    for row in rows:
        code = _code(row, column)
        other = first.setdefault(code.casefold(), row)
        if _code(other, column) != code:
            raise row.error(
                f"the {column} '{code}' is '{_code(other, column)}' in line {other.line}. "
                "Spell it one way."
            )


def _code(row: Row, column: str) -> str:
    """Without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", row.text(column)).split())


def _entry(row: Row, options: ReadOptions) -> Entry:
    values: dict[str, object] = {
        name: row.number(name) if setting.annotation is float else row.text(name)
        for name, setting in ReadOptions.model_fields.items()
        if row.text(name)
    }
    if "video" in values:
        values["video"] = str(_path(row, "video"))
    recording = _path(row, "recording")
    name = row.text("name") or recording_name(recording)
    if row.text("name") and (name.startswith(".") or set(name) & set("/\\:\0")):
        raise row.error(f"'{name}' cannot be a folder's name. Use letters, digits, - and _.")
    try:
        options = options.changed(**values)
    except InputError as error:
        raise row.error(str(error).replace("recording.", "")) from None
    return Entry(recording, name, _code(row, "participant"), _code(row, "condition"), options)


def _path(row: Row, column: str) -> Path:
    """From the manifest's own folder, with either kind of slash."""
    return row.path.parent / row.required(column).replace("\\", "/")


def _clashes(entries: Sequence[Entry]) -> list[str]:
    # Letter case does not tell folders apart on macOS and Windows.
    counts = Counter(entry.name.casefold() for entry in entries)
    return [name for name, count in counts.items() if count > 1]


def _by_folder(entry: Entry) -> str:
    return f"{entry.recording.absolute().parent.name}_{entry.name}"


def _by_two_folders(entry: Entry) -> str:
    return f"{entry.recording.absolute().parent.parent.name}_{entry.name}"


def _by_suffix(entry: Entry) -> str:
    return f"{entry.name}_{entry.recording.suffix.lstrip('.') or 'bag'}"


def _by_span(entry: Entry) -> str:
    end = f"{entry.options.end:g}" if entry.options.end else "end"
    return f"{entry.name}_{entry.options.start:g}-{end}"
